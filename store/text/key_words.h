/* The words by which the title of a handoff's section is understood, in several languages. */
#pragma once

#include <glib.h>

enum word_sense {
    WORD_UNKNOWN,
    WORD_FILLER,  /* common in titles, and says nothing of their kind */
    WORD_FOR,     /* what follows says whom the section is for: "Files for the next session" */
    WORD_NOT,     /* turns the next key word round */
    WORD_TO_BE,   /* puts the next key word into the future */
    WORD_ASIDE,   /* the title is about something else: "Definition of done" */
    WORD_NEXT,    /* what comes first */
    WORD_OPEN,    /* what is left, be it work, a problem or a decision */
    WORD_WANTED,  /* a person has to act */
    WORD_SETTLED, /* no longer open */
    WORD_WORK,
    WORD_PROBLEM,
    WORD_KNOWN,
    WORD_WORKS,
    WORD_CHANGES,
    WORD_DONE,
    WORD_BLOCKED,
    WORD_QUESTION,
    WORD_DECISION,
    WORD_TASK,
    WORD_STATE,
    WORD_FAILED,
    WORD_RULE,
    WORD_FILES,
    WORD_HOOKS,
    WORD_SUMMARY,
};

struct key_word {
    enum word_sense sense;
    gboolean can_qualify; /* before an unknown word it only qualifies that: "Status bar" */
};

/*
 * Reads the longest known phrase at `*words`, which are as text_words() gives them with spaces, or
 * else one unknown word, and moves past it. In a script without spaces, a word is a character.
 */
struct key_word key_words_next(const char **words);
