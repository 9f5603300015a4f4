/* The state behind struct db. For this folder only. */
#pragma once

#include <sqlite3.h>

#include "store/db/db.h"

#define APPLICATION_ID 0x6261746e /* "batn" */

struct db {
    sqlite3 *handle;
    struct wal *wal;               /* the writer's, or NULL */
    GHashTable *statements;        /* the address of the SQL -> sqlite3_stmt */
    guint depth;                   /* of nested transactions */
    GSList *undos;                 /* see db_on_rollback(); the latest first */
    enum db_durability durability; /* of the outermost */
    gint64 changes_at_begin;
    gboolean damaged;
    gint64 born; /* when its file was made; 0 if the filesystem does not tell */
    guint64 rollbacks, entry_changes;

    GHashTable *contents; /* id -> GBytes: recent ones, so that chains are seldom walked */
    gsize content_bytes;
    GQueue large;        /* the last ones that were too large for that table: see content.c */
    GHashTable *origins; /* id -> struct db_origin, until a session or a checkout is changed */
    sqlite3_stmt *pin; /* the writer's: left in mid-step, it keeps the read lock between queries */

    void (*changed)(gint64 folder, gpointer data);
    gpointer changed_data;
};

/* Reports SQLite's last error. Returns FALSE. */
gboolean connection_fail(struct db *db, GError **error);

/* Call before each statement. Only the writer changes the store, so its snapshot never ages. */
void connection_pin(struct db *db, gboolean is_read);

void connection_forget_contents(struct db *db);
