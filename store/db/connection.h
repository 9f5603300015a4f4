/* The state behind struct db. For this folder only. */
#pragma once

#include <sqlite3.h>

#include "store/db/db.h"

#define APPLICATION_ID 0x6261746e /* "batn" */
#define REWRITE_SUFFIX "-new"     /* of the file that is to take the place of the store */

struct db {
    sqlite3 *handle;
    struct wal *wal;               /* the writer's, or NULL */
    GHashTable *statements;        /* the address of the SQL -> sqlite3_stmt */
    guint depth;                   /* of nested transactions */
    GSList *undos;                 /* see db_on_rollback(); the latest first */
    enum db_durability durability; /* of the outermost */
    gint64 changes_at_begin;
    gboolean damaged, is_rewriting;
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

/* A connection with SQLite's own settings to a file that is made if need be. */
struct db *connection_create(const char *path, GError **error);

/* When the file was made; 0 if the filesystem does not tell. */
gint64 connection_file_birth(const char *path);

/*
 * Closes the writer, whose `wal` has been freed, and opens whatever is at its path by then. To its
 * users that looks like a rollback. If it cannot be opened, the process ends.
 */
void connection_close(struct db *db);
void connection_reopen(struct db *db, const char *path);
