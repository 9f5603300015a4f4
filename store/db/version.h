/* History: what happened to each path, in order. */
#pragma once

#include "store/db/db.h"

/* These numbers are stored. */
enum version_action {
    VERSION_WRITE = 0,
    VERSION_APPEND = 1,
    VERSION_DELETE = 2,
    VERSION_MOVE_IN = 3,  /* renamed from `other` */
    VERSION_MOVE_OUT = 4, /* renamed to `other` */
    VERSION_CONSUME = 5,  /* renamed to `other`, which marks it as taken or closed */
    VERSION_ADOPT = 6,    /* found in the plain copy */
    VERSION_RESTORE = 7,
    VERSION_ABANDON = 8, /* a draft that never became the file: its writer was killed */
    VERSION_CLOSE = 9,   /* a taken handoff was closed, which keeps its name */
};

struct db_version {
    gint64 id;
    gint64 folder;
    char *path; /* the notes of a memory folder are "MEMORY.md" */
    enum version_action action;
    gint64 time;
    gint64 origin;  /* who did this */
    gint64 content; /* 0 if the action left the path empty */
    gint64 size;
    guint32 mode;
    gint64 mtime;
    char *other;
    gint64 author; /* the entry's origin and its hint, then */
    char *hint;

    /* From the origin, when read. Each may be 0 or NULL. */
    gint64 session; /* the ID that users see */
    char *label, *project, *branch, *commit;
};

void db_version_free(struct db_version *version);

struct db_version_filter {
    gint64 folder;    /* or 0 for all */
    const char *path; /* or NULL for all */
    gint64 session;   /* or 0 for all */
    gint64 since;     /* a time, or 0 for all */
    int newest;       /* only so many, or 0 for all */
};

/* Oldest first. The array owns its versions. */
GPtrArray *db_version_list(struct db *db, struct db_version_filter filter, GError **error);

/* The content that the version's path had just before it, or 0. */
gboolean db_version_previous_content(struct db *db, const struct db_version *version,
                                     gint64 *content, GError **error);

/* "wrote", "deleted" and so on. */
const char *db_version_verb(enum version_action action);

/* Sets its id. Only the fields up to `other` are stored. */
gboolean db_version_add(struct db *db, struct db_version *version, GError **error);

/* Each sets `*version` to NULL if there is none. The second passes over abandoned drafts. */
gboolean db_version_get(struct db *db, gint64 id, struct db_version **version, GError **error);
gboolean db_version_before(struct db *db, gint64 folder, const char *path, gint64 id,
                           struct db_version **version, GError **error);

/* The highest id so far. */
gboolean db_version_newest(struct db *db, gint64 *id, GError **error);

/* Whether anyone but `session` has changed the path after the version `id`. */
gboolean db_version_by_others(struct db *db, gint64 folder, const char *path, gint64 id,
                              gint64 session, gboolean *found, GError **error);

/* The paths below `path` that have a history, sorted. */
GPtrArray *db_version_paths(struct db *db, gint64 folder, const char *path, GError **error);

/* The same, with those that have an entry. */
GPtrArray *db_version_paths_with_present(struct db *db, gint64 folder, const char *path,
                                         GError **error);

/* Those anywhere in the folder that contain this text, and those that have had this content. */
GPtrArray *db_version_paths_containing(struct db *db, gint64 folder, const char *text,
                                       GError **error);
GPtrArray *db_version_paths_of_content(struct db *db, gint64 folder, gint64 content,
                                       GError **error);

/* Whether `path`, or a path below it, has a history. */
gboolean db_version_any(struct db *db, gint64 folder, const char *path, gboolean *found,
                        GError **error);

/* With its path, if that has no other. */
gboolean db_version_delete(struct db *db, const struct db_version *version, GError **error);

/*
 * Forgets a path whose whole history is by `session` and from `since` to `now`, unless sync has
 * sent it. Says whether it did.
 */
gboolean db_version_forget_temporary(struct db *db, gint64 folder, const char *path, gint64 session,
                                     gint64 since, gint64 now, gboolean *forgotten, GError **error);

/*
 * Of the versions before `time`, keeps for each path the last with content in every 30 days, and
 * every deletion and rename with the version just before it. Does some paths, and moves `*next` as
 * db_content_collect() does.
 */
gboolean db_version_thin(struct db *db, gint64 time, gint64 *next, GError **error);

/*
 * For a folder whose plain copy is gone: lets go of the old versions that are known as that copy's
 * and would be until it was written again.
 */
gboolean db_version_release_copies(struct db *db, gint64 folder, GError **error);

typedef struct db_version DbVersion;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbVersion, db_version_free)
