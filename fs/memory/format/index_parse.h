/*
 * Parts the notes of an index or page from its generated lines.
 *
 * Markers, intact blocks and the fixed wording in its usual place are known from the text alone.
 * Whatever else a writer carried along is known only by comparing, which is what the known lines
 * are for.
 */
#pragma once

#include "fs/memory/format/markers.h"

/* Lines known to be generated, in tables from index_lines_table_new(). */
struct index_known_lines {
    GHashTable *anywhere;
    GHashTable *in_broken_block;
    gboolean knows_headings; /* on a page, a continued heading that is unknown is a note */
};

struct index_parsed {
    GBytes *text;             /* what the lines point into */
    GArray *notes;            /* struct line */
    GArray *generated;        /* struct line */
    GArray *after_generated;  /* gboolean for each note: the line before it was generated */
    struct index_marker page; /* the first marker that names a page, or zeroes */
};

/* Converts UTF-16, and keeps all other bytes as they are. `known` may be NULL. */
struct index_parsed *index_parse(GBytes *text, const struct index_known_lines *known);
void index_parsed_free(struct index_parsed *parsed);

typedef struct index_parsed IndexParsed;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IndexParsed, index_parsed_free)

/* An index with its pages, parsed and put back in order. */
struct index_gathered {
    GPtrArray *pages; /* struct index_parsed, by number; page.page is set even without a marker */
    GArray *notes;    /* struct line, of all pages */
    GArray *origins;  /* guint for each note: which element of `pages` it is from */
    gboolean adds_up; /* the index's runs count just the notes that there are */
};

/* The number of the page that the note `at` is from. */
static inline guint index_gathered_page(const struct index_gathered *gathered, guint at)
{
    const struct index_parsed *page =
        gathered->pages->pdata[g_array_index(gathered->origins, guint, at)];

    return page->page.page;
}

struct index_gathered *index_gather(GPtrArray *pages);
void index_gathered_free(struct index_gathered *gathered);

typedef struct index_gathered IndexGathered;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IndexGathered, index_gathered_free)
