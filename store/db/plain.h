/*
 * What is known of the plain copy of each path. Any change of an entry makes its path dirty, and it
 * stays so until it is saved as copied, or cleaned. Nothing here calls the function of db_watch().
 */
#pragma once

#include "store/db/db.h"

struct db_plain_state {
    guint32 mode; /* with the S_IF* bits; 0 is absent */
    gint64 content, mtime;
};

struct db_plain {
    char *path;
    struct db_plain_state wanted; /* the entry; it is not saved from here */
    struct db_plain_state copied;
    gint64 disk_inode, disk_size, disk_mtime, disk_ctime; /* the signature of `copied` */
    gboolean is_sending;                                  /* the disk may hold `sending` instead */
    struct db_plain_state sending;                        /* without an mtime */
};

void db_plain_free(struct db_plain *plain);
typedef struct db_plain DbPlain;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbPlain, db_plain_free)

/* A path that nothing is known of is absent in every state. */
struct db_plain *db_plain_get(struct db *db, gint64 folder, const char *path, GError **error);

/* These return arrays that own their rows, at most `limit`. By path: those that follow `after`. */
GPtrArray *db_plain_below(struct db *db, gint64 folder, const char *path, const char *after,
                          guint limit, GError **error);

/* The dirty paths whose entries can be put in place, by path. */
GPtrArray *db_plain_to_put(struct db *db, gint64 folder, guint limit, GError **error);

/* The other dirty paths, deepest first: deleted, or a folder that must make way for a file. */
GPtrArray *db_plain_to_remove(struct db *db, gint64 folder, guint limit, GError **error);

/* The path is dirty afterwards, unless `copied` is the very state of its entry. */
gboolean db_plain_save(struct db *db, gint64 folder, const struct db_plain *plain, GError **error);

/* Says that the entry has the copied bytes. A path that is absent from both is forgotten. */
gboolean db_plain_clean(struct db *db, gint64 folder, const struct db_plain *plain, GError **error);

/* Says that the disk has nothing below the root, so that every entry is to be copied. */
gboolean db_plain_forget_copies(struct db *db, gint64 folder, GError **error);

/* Says that the disk no longer has the folder itself. */
gboolean db_plain_forget_root(struct db *db, gint64 folder, GError **error);
