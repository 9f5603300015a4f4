/*
 * How generated text is written, and so how it is known again: the markers and the fixed wording.
 *
 * A marker is an HTML comment on a line of its own, which agent clients do not show to a model:
 *
 *   <!-- batonfs: mark=0c1d2e3f page=2 -->       opens a page
 *   <!-- batonfs: generated=9a41c7e0 -->         opens a block, whose lines have that checksum
 *   <!-- batonfs: mark=0c1d2e3f page=1 runs=12,300,40,7 generated=9a41c7e0 -->
 *                                                opens the block that ends a paged index
 *   <!-- batonfs: note -->                       the next line only looks generated
 *
 * `runs` counts the lines of the notes in their order: so many on the index, so many on pages, and
 * so on in turn. `unended` is the checksum of the note before a block, if that lacked its '\n'.
 *
 * Plain copies outlive the program that wrote them, so every form here must stay readable.
 */
#pragma once

#include "fs/memory/format/index.h"
#include "store/text/lines.h"

#define INDEX_MORE_HEADING "## More memory, not loaded"
#define INDEX_MORE_HINT "Before working on these subjects, grep MEMORY-*.md in this folder."
#define INDEX_MORE_ADVICE \
    "Add entries as usual. Overflow moves to these pages, so do not shorten this file."
#define INDEX_CONTINUED " (continued)"
#define INDEX_HOOK " — "

/* The one comment that is for people to write. */
#define INDEX_PIN "<!-- pin -->"

/* The longest that a marker can be, apart from the value of `runs`. */
#define INDEX_MARKER_CHARS 96

struct index_marker {
    char mark[INDEX_MARK_LENGTH + 1];
    guint page;       /* 0 if the marker names no page, and then there is no mark */
    struct line runs; /* numbers with commas between them */
    gboolean opens_block;
    guint32 block_sum;
    gboolean follows_unended;
    guint32 unended_sum;
    gboolean vouches; /* for the next line being a note */
};

gboolean index_marker_parse(struct line line, struct index_marker *marker);
void index_marker_append(GString *out, const struct index_marker *marker);

/* Appends `lines` as a block, if there are any. `marker` has what else its opening is to say. */
void markers_append_block(GString *out, struct index_marker marker, const GString *lines);

enum index_wording {
    INDEX_WORDING_NONE,
    INDEX_WORDING_MORE, /* the three fixed lines around the links to pages */
    INDEX_WORDING_PAGE_LINK,
    INDEX_WORDING_CONTINUED,
};

enum index_wording markers_wording(struct line line);

/* Whether the line is a pin and nothing else, and so belongs to the note below it. */
gboolean markers_is_pin(struct line line);
