/*
 * MEMORY.md and its overflow pages, laid out from the notes and the topics.
 *
 * The layout depends on nothing but `struct index_source`. Generated text is marked by HTML
 * comments, with enough in them for index_assemble() to get the notes back from the files alone.
 */
#pragma once

#include "fs/memory/format/notes.h"

/* The least limits within which an index can still link to its pages. */
#define INDEX_MIN_LINES 20
#define INDEX_MIN_CHARS 2000

#define INDEX_MARK_LENGTH 8

struct index_topic {
    char *path; /* relative to the folder; any bytes */
    char *name;
    char *line;  /* the one that is generated for it, with its '\n' */
    gsize chars; /* of that line, in UTF-16 code units */
    guint32 path_sum;
    gboolean archived;

    gboolean pinned;
    gboolean personal; /* of type user or feedback */
    gboolean superseded;
    gboolean held; /* gets no generated line yet */
    gint64 mtime;
    gint64 used; /* ranks the topics that agents have read, as a time; 0 for the others */
};

/* Sets the members above `pinned`. The result can serve any number of layouts. */
void index_topic_init(struct index_topic *topic, const char *path, const char *name,
                      const char *description);
void index_topic_clear(struct index_topic *topic);

/* Whether a sorted array of struct index_topic has the path, and where it is or belongs. */
gboolean index_topics_find(GArray *topics, const char *path, guint *at);

struct index_page {
    guint number; /* 1 is MEMORY.md, n is MEMORY-n.md */
    GBytes *text;
};

struct index_source {
    const struct notes *notes;
    GArray *topics;     /* struct index_topic, sorted by path */
    GHashTable *taken;  /* GUINT_TO_POINTER(n) where MEMORY-n.md is a user's own file */
    GPtrArray *notices; /* single lines of text for the index itself, such as a conflict */
    const char *mark;   /* INDEX_MARK_LENGTH hex digits that tell this folder's pages apart */
    guint max_lines;
    guint max_chars; /* in UTF-16 code units */

    /* Optional. Whether a link's target, which is none of the topics, once was one. */
    gboolean (*is_deleted)(const char *path, gpointer data);
    gpointer data;
    GBytes *hidden; /* optional: lines that stay hidden for as long as their topics are missing */

    /* Optional, so that lines stay where they are: see index_placement.c. */
    GPtrArray *previous; /* struct index_page, as last laid out */
    guint edited;        /* the page whose edit is all that has happened since, or 0 */
    gboolean reranks;    /* the lines of topics may move all the same */
};

/* An empty array that owns its struct index_page, and the way to add one (by reference). */
GPtrArray *index_pages_new(void);
void index_pages_add(GPtrArray *pages, guint number, GBytes *text);

/* The text of that page, borrowed; or NULL, as when `pages` is. */
GBytes *index_pages_find(GPtrArray *pages, guint number);

/*
 * The index, then its pages by number. The index is within both limits, comments included. The
 * lines of deleted and archived topics are on none of them, and are appended to `hidden` if that is
 * not NULL.
 */
GPtrArray *index_render(const struct index_source *source, GString *hidden);

/* The index as it would be with no limits, and with no line held back. */
GBytes *index_render_whole(const struct index_source *source);

/*
 * The entries that matter most, in their order, as strings that take at most `bytes` with a line
 * end after each. Their links lead into `folder` from anywhere. `left_out` counts the others.
 */
GPtrArray *index_render_digest(const struct index_source *source, const char *folder, gsize bytes,
                               guint *left_out);

/*
 * If `text` is a paged index or one of its pages, from any folder, sets that folder's mark and
 * the number that the page had.
 */
gboolean index_identify(GBytes *text, char mark[INDEX_MARK_LENGTH + 1], guint *number);

/*
 * The notes that an index and its pages show, in their first order. Pages may come in any order,
 * be missing or have been edited: every note on those given comes back once.
 */
GBytes *index_assemble(GPtrArray *pages);

/*
 * The same, or NULL if the order would have to be guessed. Beside an index that is not paged, pages
 * are leftovers, and give only the lines that it lacks.
 */
GBytes *index_assemble_exactly(GPtrArray *pages);

/* The pages in a text that was made by putting some one after the other. Else it is the only one.
 */
GPtrArray *index_split(GBytes *text);

char *index_page_name(guint number);

/* 1 for "MEMORY.md", n for "MEMORY-n.md" with n from 2, else 0. */
guint index_page_number(const char *name);
