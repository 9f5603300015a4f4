/* The subfolder of a folder that has been renamed, and whose entries have yet to follow. */
#pragma once

#include "store/db/db.h"

struct db_move {
    char *source, *target;
};

void db_move_clear(struct db_move *move);

/* Leaves `move` alone if there is none. */
gboolean db_move_get(struct db *db, gint64 folder, struct db_move *move, GError **error);

gboolean db_move_begin(struct db *db, gint64 folder, const char *source, const char *target,
                       GError **error);
gboolean db_move_end(struct db *db, gint64 folder, GError **error);

typedef struct db_move DbMove;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DbMove, db_move_clear)
