/*
 * The steps of index_render(), a file each.
 *
 *   index_content_new()     what there is to show: the visible notes and the generated lines
 *   index_entries_new()     the same cut into entries, the pieces that move between pages
 *   index_front_page_choose()    which entries stay on the index
 *   index_paging_cut()      which page each of the others goes to
 *   index_placement_keep()  the same two, where the pages can stay as they were
 *   index_page_titles_*()      what the index says about those pages
 */
#pragma once

#include "fs/memory/format/index.h"
#include "fs/memory/format/link_line.h"
#include "store/text/lines.h"
#include "store/text/markdown.h"

struct index_size {
    gsize lines;
    gsize chars; /* in UTF-16 code units */
};

static inline struct index_size index_size_add(struct index_size a, struct index_size b)
{
    return (struct index_size){a.lines + b.lines, a.chars + b.chars};
}

static inline struct index_size index_size_max(struct index_size a, struct index_size b)
{
    return (struct index_size){MAX(a.lines, b.lines), MAX(a.chars, b.chars)};
}

static inline struct index_size index_size_part(struct index_size whole, gsize parts, gsize of)
{
    return (struct index_size){whole.lines * parts / of, whole.chars * parts / of};
}

static inline gboolean index_size_fits(struct index_size size, struct index_size room)
{
    return size.lines <= room.lines && size.chars <= room.chars;
}

struct index_content {
    const struct notes *notes;
    GBytes *text;    /* the notes, less hidden lines */
    GArray *origins; /* guint for each of its lines: which line of the notes that is */
    GString *hidden;
    struct markdown *markdown;
    GArray *link_lines; /* struct link_line */
    GArray *topics;     /* those of the source */
    GPtrArray *notices; /* lines, each with its '\n' */
    GPtrArray *listed;  /* the struct index_topic that get their generated line */
};

/* The result points into `source`. */
struct index_content *index_content_new(const struct index_source *source, gboolean with_held);
void index_content_free(struct index_content *content);

/* NULL if there is none at the path. */
const struct index_topic *index_content_topic(const struct index_content *content,
                                              const char *path);

typedef struct index_content IndexContent;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IndexContent, index_content_free)

/* An entry that is of several kinds counts as the first. */
enum index_kind {
    INDEX_KIND_PINNED,
    INDEX_KIND_NOTICE,
    INDEX_KIND_PERSONAL, /* it links to a topic of type user or feedback */
    INDEX_KIND_TOPIC,    /* it is only the link to a topic, and a hook */
    INDEX_KIND_NOTE,
    INDEX_KIND_RETIRED, /* it is superseded or archived, which only a pin overrules */
};

#define NO_ENTRY (-1)

/* A heading, block or list item of the notes with the blank lines after it, or a generated line. */
struct index_entry {
    guint start, end;      /* its lines in the notes; none if it is generated */
    const char *generated; /* or NULL */
    struct index_size size;

    guint level;     /* of a heading, else 0 */
    char *title;     /* of a heading, as plain text */
    char *continued; /* the line that repeats a heading on a page */
    int parent;      /* the heading that it is under, or NO_ENTRY */

    const struct index_topic *topic; /* the first that it links to */
    const struct link_line *link;    /* if it starts with such a line */
    gint64 time;                     /* of its last change, or its topic's */
    gint64 used;                     /* as in struct index_topic */
    enum index_kind kind;
    gboolean is_behind; /* a topic that it links to has changed since it was written */

    gboolean in_front;
    guint page; /* its number, once the pages are cut */
};

/* An array of struct index_entry in the order of the text. It points into `content`. */
GArray *index_entries_new(const struct index_content *content, struct index_size limit);

static inline struct index_entry *index_entry_at(GArray *entries, int at)
{
    return &g_array_index(entries, struct index_entry, at);
}

/* Whether it is a heading with something under it. */
static inline gboolean index_entry_has_children(GArray *entries, int at)
{
    return at + 1 < (int)entries->len && index_entry_at(entries, at + 1)->parent == at;
}

/* The size of one line with its line end, which `text` need not have. */
struct index_size index_size_of_line(const char *text, gsize size);

/* Sets `in_front`, so that those entries and their share of the runs fit `room`. Returns their
 * size. */
struct index_size index_front_page_choose(GArray *entries, struct index_size room,
                                          struct index_size page);

/* The entries of one page, in order, are those in [start, end) that are not in front. */
struct index_span {
    int start, end;
    guint page; /* once it has a number: then only the entries that have it too */
};

/* At most `max_pages` struct index_span, which are larger than `page` only if they must be. */
GArray *index_paging_cut(GArray *entries, struct index_size page, guint max_pages);

/*
 * Given entries with the pages of a new layout, gives them those that they had instead, and returns
 * the spans of these. Returns NULL if the new layout is due, and the entries are then of no use.
 */
GArray *index_placement_keep(const struct index_source *source, const struct index_content *content,
                             GArray *entries, struct index_size limit);

/*
 * For each span a text such as "deploys, flaky tests, +17". Apart from those counts, they take at
 * most `*chars` UTF-16 code units together, which is then set to what they did take.
 */
GStrv index_page_titles_list(const struct index_content *content, GArray *entries, GArray *spans,
                             gsize *chars);

/* Such as " (61 sections, 9 topics)", for everything that is not in front. May be empty. */
char *index_page_titles_count(GArray *entries);
