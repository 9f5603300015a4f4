/*
 * Whether a passage clearly bears on a prompt. Search always has a best passage; this says whether
 * that is good enough to be given unasked.
 *
 * Each word of the prompt has a weight, which is lower the more passages have it, and low for an
 * everyday word. A passage must have enough of that weight, and a large enough share of it: either
 * of the whole prompt, or of one of its sentences.
 *
 * Make it, search for bearing_query(), pass the answer's terms to bearing_weigh(), and then judge.
 */
#pragma once

#include "fs/history/search_terms.h"

struct bearing *bearing_new(struct db *db, const char *prompt, GError **error);
void bearing_free(struct bearing *bearing);

/* The words that are worth looking up. Empty for "yes, go on". */
char *bearing_query(const struct bearing *bearing);

void bearing_weigh(struct bearing *bearing, const struct search_terms *counted);

/* A quick look at a text that has not been indexed. FALSE if it can hardly bear on the prompt. */
gboolean bearing_is_possible(const struct bearing *bearing, const char *text);

/* 0 unless the text clearly bears on the prompt, and else more for a better one. */
double bearing_judge(struct bearing *bearing, const char *text);

/* Where the text has the weightiest of the prompt's words; 0 if that is not seen at a glance. */
gsize bearing_focus(const struct bearing *bearing, const char *text);

typedef struct bearing Bearing;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bearing, bearing_free)
