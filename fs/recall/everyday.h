/*
 * What a word is worth before anything is counted. In a folder of five notes every word is rare, so
 * counts alone cannot tell "fix the test" from "deploy to staging".
 */
#pragma once

#include <glib.h>

enum everyday {
    EVERYDAY_NOT,
    EVERYDAY_WORK, /* any request about code may have it: "fix", "function" */
    EVERYDAY_TALK, /* it says nothing of the subject: "thanks", "remind" */
};

/* `word` is as from search_words(). */
enum everyday everyday_kind(const char *word);

/* How much of a word two neighbouring characters of Chinese or Japanese are, from 0 to 1. */
double everyday_share_of_pair(gunichar first, gunichar second);
