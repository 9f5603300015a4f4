/* What the programs of a session were last served of a file, which a write is a change to. */
#pragma once

#include "store/db/db.h"

/* These numbers are stored. */
enum last_read_kind {
    LAST_READ = 0,    /* by a program that may have only looked */
    LAST_SHOWN = 1,   /* to the session's person or model */
    LAST_WRITTEN = 2, /* by the session */
    LAST_COPIED = 3,  /* to a file, which may come back changed */
    LAST_MOVED = 4,   /* the session has put all its text elsewhere, so to it the file is empty */
};

struct db_last_read {
    gint64 id; /* a later record has a higher one */
    gint64 session;
    char *program;
    char *process; /* one that may write the file back itself; or "" */
    enum last_read_kind kind;
    gint64 content;
    gint64 version; /* changes after this one are not in the content */
};

/* Arrays that own their struct db_last_read, oldest first. */
GPtrArray *db_last_read_list(struct db *db, gint64 folder, const char *path, gint64 session,
                             GError **error);
GPtrArray *db_last_read_list_old(struct db *db, int but_newest, GError **error);

gboolean db_last_read_add(struct db *db, gint64 folder, const char *path,
                          const struct db_last_read *base, GError **error);
gboolean db_last_read_set_content(struct db *db, gint64 id, gint64 content, GError **error);
gboolean db_last_read_delete(struct db *db, gint64 id, GError **error);

/* Deletes all records of the path; or with NULL those of what is generated, which may quote any. */
gboolean db_last_read_forget(struct db *db, gint64 folder, const char *path, GError **error);
