/* The separate things that some Markdown says: list items, paragraphs, table rows, subheadings. */
#pragma once

#include "store/text/lines.h"
#include "store/text/markdown.h"

enum item_box {
    BOX_NONE,
    BOX_OPEN,
    BOX_TICKED,
};

struct text_item {
    char *text; /* one line of valid UTF-8, without its bullet and box; nested items are in it */
    enum item_box box;
    guint first, end; /* from items_read(): its lines, without the blank ones after it */
};

/* An empty array that owns its struct text_item. */
GPtrArray *items_new(void);

/* Adds `text` as an item, cut to about a page, unless it says nothing. */
void items_add(GPtrArray *items, const char *text, gsize size);

/* Adds those of the lines [first, end). Code, comments and rules are none. */
void items_read(GPtrArray *items, const struct markdown *markdown, guint first, guint end);

/* The line without white space around it and without its bullet or number, if it has one. */
struct line items_skip_bullet(struct line line);

/* The box that `*line`, which has no bullet, starts with. Moves `*line` past it. */
enum item_box items_take_box(struct line *line);

/* The same for a whole line of a text: BOX_NONE unless it starts a list item, at any depth. */
enum item_box items_box_at(const struct markdown *markdown, guint index, struct line *rest);

/*
 * Reads "name: value" in any letter case, with or without a bullet, emoji and bold. '_' matches ' '
 * too.
 */
gboolean items_read_field(struct line line, const char *name, struct line *value);

static inline const struct text_item *items_at(const GPtrArray *items, guint index)
{
    return items->pdata[index];
}
