/* The state that the files of this folder share, and the table through which they are called. */
#pragma once

#include <sys/stat.h>

#include "fs/core/import.h"
#include "fs/core/names.h"
#include "store/base/bytes.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/db/content.h"
#include "store/db/entry.h"

/* The folders and files of .baton, which cannot be written and say so. */
#define BATON_FOLDER_MODE (S_IFDIR | 0555)
#define BATON_FILE_MODE (S_IFREG | 0444)

/* As old as an empty latest.md, and as constant. */
#define BATON_MTIME SECOND

struct tree {
    struct db *db;
    struct tree_settings settings;
    struct tree_host host;
    const struct feature *const *features; /* ends with NULL */
    const struct rules *view_rules;        /* those for .baton */
    GPtrArray *folders;
    struct caller *nobody; /* acts for the plain copy and for upkeep */
    gint64 serial;         /* makes the generations of what has no stored one */
    GData *caches;         /* the features', by name; any may be dropped between calls */
    struct render_cache *render_cache; /* or NULL */

    gint64 change_time; /* the last change that upkeep has not followed, or 0 */
    gint64 sweep_time;
    gsize churn;                    /* bytes written since the last sweep */
    gint64 next_name, next_content; /* where the sweep goes on, or 0 */
};

struct tree_folder {
    struct tree *tree;
    gint64 id;
    char *path;
    enum folder_kind kind;
    const struct rules *rules;
    GHashTable *caller_views; /* see caller_view.h */
    gpointer state;           /* the rules' own */
    struct caller *mover;     /* NULL unless a long move may be under way; see long_move.h */
    gboolean move_has_failed;
};

/* What a path shows to one caller. */
struct item {
    struct tree_stat stat;
    struct db_entry *entry; /* or NULL if the store has no such file */
    GBytes *bytes;          /* or NULL if they are stat.content */

    /* The rules' own: what reading these bytes will do. A GRcBox and what clears it, or NULL. */
    gpointer effect;
    GDestroyNotify clear_effect;
};

void item_clear(struct item *item);
typedef struct item Item;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Item, item_clear)

/* Takes the entry. */
void item_from_entry(struct item *item, struct db_entry *entry);

/* Something that only exists for this request. Takes the bytes, which a folder has none of. */
void item_generate(struct item *item, const char *path, guint32 mode, GBytes *bytes, gint64 mtime);

/* The inode numbers of a stored file, and of a generated one. */
guint64 item_stored_inode(const struct db_entry *entry);
guint64 item_generated_inode(const char *path);

/* Makes it show `bytes`, if those are not what it has. A stored file then has that generation. */
gboolean item_cover(const struct tree_call *call, struct item *item, GBytes *bytes,
                    gint64 generation, GError **error);

GBytes *item_bytes(const struct tree_call *call, const struct item *item, GError **error);

typedef gboolean (*reading_func)(const struct tree_call *call, struct tree_reading *reading,
                                 GError **error);

struct tree_reading {
    struct tree_folder *folder;
    struct caller *opener;
    char *path;
    int flags;
    struct item item;     /* `bytes` is set once it is open */
    gint64 version;       /* the newest in the store when it was opened */
    gint64 store_changes; /* db_changes() at that time */
    gsize served;         /* so many bytes from the start, with no gap */

    /* Set by the rules' open(), and each called at most once, with the reader as the caller. */
    reading_func started;                          /* some of it has been served */
    reading_func finished;                         /* all of it has */
    void (*release)(struct tree_reading *reading); /* then, or else when it is closed */

    reading_func taken_in; /* the same as `finished`, for the features' text_read() */
};

/* Adds to the query what the path needs to know of the caller's project. */
typedef gboolean ask_func(const struct tree_call *call, const char *path,
                          struct repo_query *repo_query, GError **error);

struct needs {
    ask_func *ask;                /* or NULL */
    gboolean memory;              /* the project's memory folder must be there, and be served */
    gboolean global_memory;       /* the same of that for all projects */
    tree_catch_up_func *catch_up; /* or NULL */
};

/*
 * The meaning of one part of the name space: handoffs, memory or .baton. The members answer to the
 * functions of tree.h and import.h, which check the path, apply the callers' views and hold the
 * transaction. Where a part has no rule of its own, the function from files.h stands.
 */
struct rules {
    gboolean (*look)(const struct tree_call *call, const char *path, struct item *item,
                     GError **error);
    GPtrArray *(*list)(const struct tree_call *call, const char *path, GError **error);

    /* These four are optional. The first is for tree_lookup(), and may decline with FALSE. */
    gboolean (*quick_stat)(const struct tree_call *call, const char *path, struct item *item);
    struct needs (*needs)(const char *path, enum tree_intent intent);
    gboolean (*may_write)(const struct tree_call *call, const char *path, GError **error);
    gboolean (*check_write)(const struct tree_call *call, const char *path, GBytes *before,
                            const struct tree_change *piece, GError **error);

    reading_func open; /* the item is what look() gave, and may be replaced */
    gboolean (*create)(const struct tree_call *call, const char *path, guint32 mode,
                       const char *target, GError **error);
    gboolean (*write)(const struct tree_call *call, const char *path,
                      const struct tree_change *change, GError **error);
    gboolean (*set_attributes)(const struct tree_call *call, const char *path,
                               struct tree_attributes attributes, GError **error);
    gboolean (*remove)(const struct tree_call *call, const char *path, GError **error);
    /* Renames what is stored; a generated `from` has become a copy before this. */
    gboolean (*rename)(const struct tree_call *call, const char *from, const char *to,
                       GError **error);
    gboolean (*is_generated)(const struct tree_call *call, const char *path);

    /* Optional. Where the history keeps a draft that was never committed; FALSE for nowhere. */
    gboolean (*find_keeper)(const struct tree_call *call, const char *path, struct tree_call *there,
                            char **kept_path);

    /* Optional. The members above, for a caller that must find files as it left them. */
    const struct rules *for_git;

    /* Make and free the folder's `state`. Here and below, only a folder's own rules are asked. */
    gboolean (*attach)(const struct tree_call *call, GError **error);
    void (*detach)(struct tree_folder *folder);

    /* Optional. The first two answer to tree.h; the third is told of a use through another mount.
     */
    gboolean (*settle)(const struct tree_call *call, gboolean final, GError **error);
    gboolean (*may_add)(const char *path, const char *data, gsize size, guint *lines,
                        GError **error);
    void (*enter)(const struct tree_call *call);

    gboolean (*import)(const struct tree_call *call, const struct tree_import *change,
                       GError **error);
    gboolean (*finish_import)(const struct tree_call *call, GError **error);

    /* Whether the name is always generated, so that nothing is stored there. */
    gboolean (*is_reserved)(const char *path);

    /* For tree_is_common(). */
    gboolean (*is_common)(const struct tree_folder *folder, const char *path);

    /* Sets the role of an entry that files.h is about to save. */
    gboolean (*classify)(const struct tree_call *call, struct db_entry *entry, GError **error);
    /* Optional. Told when an entry has its new path and role, and before it is saved. */
    gboolean (*renamed)(const struct tree_call *call, struct db_entry *entry, enum entry_role was,
                        GError **error);
    /* Optional. Told of each file that has followed its folder in a long move. */
    gboolean (*followed)(const struct tree_call *call, const char *from, const char *to,
                         GError **error);
    /* Optional. Told when files.h has saved or deleted an entry that has or had a role. */
    gboolean (*changed)(const struct tree_call *call, const struct db_entry *entry,
                        gboolean deleted, GError **error);
};

const struct rules *rules_for(const struct tree_call *call, const char *path);

/* What the path shows to the caller, its own views included. */
gboolean tree_look(const struct tree_call *call, const char *path, struct item *item,
                   GError **error);

/* Asks for a tick no later than `time`. */
void tree_wake(struct tree *tree, gint64 time);

/* Has upkeep follow a change that stored so many bytes. */
void tree_note_change(struct tree *tree, gint64 now, gsize bytes);

/* A call by nobody. */
struct tree_call tree_own_call(struct tree_folder *folder, gint64 now);

static inline struct db *call_db(const struct tree_call *call)
{
    return call->folder->tree->db;
}

static inline const struct tree_settings *call_settings(const struct tree_call *call)
{
    return &call->folder->tree->settings;
}

static inline gint64 tree_stale_before(const struct tree *tree, gint64 now)
{
    return now - (gint64)tree->settings.stale_days * DAY;
}

static inline gint64 call_stale_before(const struct tree_call *call)
{
    return tree_stale_before(call->folder->tree, call->now);
}
