/* What a memory folder's index is generated from: its notes, and a summary of each topic. */
#pragma once

#include "store/db/db.h"

/* What the pages among the entries need. Each includes those before it. These numbers are stored.
 */
enum memory_stale {
    MEMORY_FRESH = 0,
    MEMORY_STALE = 1,  /* to be generated again, with each line where it is */
    MEMORY_RERANK = 2, /* and with the topics ranked anew, by the reads so far too */
    MEMORY_AFRESH = 3, /* a new layout */
};

struct db_memory {
    gint64 notes;  /* a content, or 0 if nobody has written an index */
    GArray *times; /* gint64 for each line of the notes */
    guint32 mode;  /* of the index; 0 if the folder has no record yet */
    gint64 mtime;
    char *mark;      /* tells this folder's pages from those copied in */
    gint64 checkout; /* the repository that was last seen using the folder, or 0 */
    char *notice;    /* a line for the index, or NULL */
    gint64 notice_time;
};

struct db_memory *db_memory_get(struct db *db, gint64 folder, GError **error);
gboolean db_memory_save(struct db *db, gint64 folder, const struct db_memory *memory,
                        GError **error);
void db_memory_free(struct db_memory *memory);

typedef struct db_memory DbMemory;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbMemory, db_memory_free)

/* These numbers are stored. */
enum memory_git {
    MEMORY_GIT_NONE = 0,
    MEMORY_GIT_SEEN = 1,  /* git has used the folder */
    MEMORY_GIT_HOLDS = 2, /* and nothing else has written there since */
};

struct db_memory_status {
    enum memory_stale stale;
    enum memory_git git;
};

gboolean db_memory_status(struct db *db, gint64 folder, struct db_memory_status *status,
                          GError **error);

/* Only MEMORY_FRESH lowers it. */
gboolean db_memory_set_stale(struct db *db, gint64 folder, enum memory_stale stale, GError **error);
gboolean db_memory_set_git(struct db *db, gint64 folder, enum memory_git git, GError **error);

/* The use of a topic. It is kept by path, so it outlasts any way of rewriting the file. */
struct db_topic_use {
    guint sessions;   /* how many were shown it */
    gint64 last_read; /* or 0 */
};

struct db_topic {
    gint64 entry;
    char *name, *description, *type;
    gboolean pinned;
    gboolean superseded; /* by its own account */
    gint64 held_by;      /* the session that is about to link to it, or 0 */
    gint64 since; /* when the record was made: the hold, and the counting of reads, began then */

    char *path; /* from the entry, when read */
    gint64 mtime;
};

/* A topic that has a record already keeps its hold, or its lack of one. */
gboolean db_topic_save(struct db *db, const struct db_topic *topic, GError **error);
gboolean db_topic_delete(struct db *db, gint64 entry, GError **error);
gboolean db_topic_release(struct db *db, gint64 entry, GError **error);

/* Sets `*topic` to NULL if the folder has none with that entry. */
gboolean db_topic_get(struct db *db, gint64 folder, gint64 entry, struct db_topic **topic,
                      GError **error);
void db_topic_free(struct db_topic *topic);

typedef struct db_topic DbTopic;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbTopic, db_topic_free)

gboolean db_topic_any(struct db *db, gint64 folder, gboolean *found, GError **error);

/* Arrays that own their topics. The first is by path, and the last newest first. */
GPtrArray *db_topic_list(struct db *db, gint64 folder, GError **error);
GPtrArray *db_topic_list_held(struct db *db, gint64 folder, GError **error);
GPtrArray *db_topic_list_of_type(struct db *db, gint64 folder, const char *type, GError **error);

/* Those that an older release summarized, until they are saved again. */
GPtrArray *db_topic_list_outdated(struct db *db, gint64 folder, GError **error);

gboolean db_topic_note_read(struct db *db, gint64 folder, const char *path, gint64 session,
                            gint64 time, GError **error);
gboolean db_topic_use(struct db *db, gint64 folder, const char *path, struct db_topic_use *use,
                      GError **error);

/* Lets the reads so far count for the index. Returns the topics that had new ones. */
GPtrArray *db_topic_rank_reads(struct db *db, gint64 folder, GError **error);

/* db_topic_use() as it was at the last such call. */
gboolean db_topic_ranked_use(struct db *db, gint64 folder, const char *path,
                             struct db_topic_use *use, GError **error);

/* The paths that have any reads, whether or not a topic is there now. */
GPtrArray *db_topic_list_read(struct db *db, gint64 folder, GError **error);

/* After the rename of a topic, or of a folder with topics in it. */
gboolean db_topic_move_reads(struct db *db, gint64 folder, const char *from, const char *to,
                             GError **error);
