/*
 * Comparing every shared file with what is agreed on it, a turn at a time. A round then looks only
 * at the paths that differed, and at those that have changed since the survey began.
 */
#pragma once

#include "fs/sync/selection.h"

struct survey;

struct survey *survey_new(const struct sync_state *state, GError **error);
void survey_free(struct survey *survey);

gboolean survey_take_turn(struct survey *survey, gboolean *complete, GError **error);

/* Lends each share its `differing`. Returns the `since` for selection_compare(). */
gint64 survey_apply(const struct survey *survey, GPtrArray *shares);
