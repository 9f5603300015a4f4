/* The state behind struct db. For this folder only. */
#pragma once

#include <sqlite3.h>

#include "store/db/db.h"

struct db {
    sqlite3 *handle;
    GHashTable *statements; /* the address of the SQL -> sqlite3_stmt */
    guint depth;            /* of nested transactions */
    enum db_durability durability;
    gboolean damaged;
    guint64 rollbacks;

    GHashTable *contents; /* id -> GBytes: recent ones, so that chains are seldom walked */
    gsize content_bytes;
    GBytes *large; /* the last one that was too large for that table, or NULL */
    gint64 large_id;

    void (*changed)(gint64 folder, gpointer data);
    gpointer changed_data;
};

/* Reports SQLite's last error. Returns FALSE. */
gboolean connection_fail(struct db *db, GError **error);

void connection_forget_contents(struct db *db);
