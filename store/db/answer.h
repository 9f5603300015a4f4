/* Who gave an answer, and who has been told it. Its text is in a memory folder. */
#pragma once

#include "store/db/db.h"

struct db_answer {
    gint64 author, taker; /* origins, or 0 */
    gint64 time;          /* of the later of the two */
};

/* All zero if nothing is known of it. */
gboolean db_answer_get(struct db *db, const char *key, struct db_answer *answer, GError **error);
gboolean db_answer_put(struct db *db, const char *key, const struct db_answer *answer,
                       GError **error);

/* Forgets those from before `time`. */
gboolean db_answer_prune(struct db *db, gint64 time, GError **error);
