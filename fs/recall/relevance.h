/*
 * Whether a passage clearly bears on a prompt. Search always has a best passage; this says whether
 * that is good enough to be given unasked.
 *
 * Each word of the prompt has a weight, which is lower the more passages have it, and low for an
 * everyday word. A passage must have enough of that weight, and a large enough share of it: either
 * of the whole prompt, or of one of its sentences.
 *
 * Make it, search for relevance_query(), pass the answer's terms to relevance_weigh(), and then
 * judge.
 */
#pragma once

#include "fs/history/search_terms.h"

struct relevance *relevance_new(struct db *db, const char *prompt, GError **error);
void relevance_free(struct relevance *relevance);

/* The words that are worth looking up. Empty for "yes, go on". */
char *relevance_query(const struct relevance *relevance);

void relevance_weigh(struct relevance *relevance, const struct search_terms *counted);

/* A quick look at a text that has not been indexed. FALSE if it can hardly bear on the prompt. */
gboolean relevance_is_possible(const struct relevance *relevance, const char *text);

/* 0 unless the text clearly bears on the prompt, and else more for a better one. */
double relevance_judge(struct relevance *relevance, const char *text);

/* Where the text has the weightiest of the prompt's words; 0 if that is not seen at a glance. */
gsize relevance_focus(const struct relevance *relevance, const char *text);

typedef struct relevance Bearing;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bearing, relevance_free)
