#include "store/text/items.h"

#include "store/text/regex.h"
#include "store/text/sections.h"
#include "store/text/utf8.h"

#define MAX_ITEM_CHARS 4000
#define MAX_ITEM_BYTES (8 * MAX_ITEM_CHARS)
#define MAX_NUMBER_DIGITS 9

static void item_free(gpointer data)
{
    struct text_item *item = data;

    g_free(item->text);
    g_free(item);
}

GPtrArray *items_new(void)
{
    return g_ptr_array_new_with_free_func(item_free);
}

struct line items_skip_bullet(struct line line)
{
    line = line_strip(line);

    gsize digits = line_span(line, "0123456789");
    struct line mark = line_skip(line, digits);
    if (digits > MAX_NUMBER_DIGITS || line_span(mark, digits ? ".)" : "-*+") != 1)
        return line;
    mark = line_skip(mark, 1);
    return mark.size == 0 || line_span(mark, " \t") ? line_strip(mark) : line;
}

enum item_box items_take_box(struct line *line)
{
    const gsize size = strlen("[x]");
    const char *text = line->text;

    if (line->size < size || text[0] != '[' || text[2] != ']' ||
        !line_span(line_skip(*line, 1), " xX") ||
        (line->size > size && !g_ascii_isspace(text[size])))
        return BOX_NONE;
    *line = line_strip(line_skip(*line, size));
    return text[1] == ' ' ? BOX_OPEN : BOX_TICKED;
}

enum item_box items_box_at(const struct markdown *markdown, guint index, struct line *rest)
{
    *rest = items_skip_bullet(*lines_at(markdown->lines, index));
    return markdown_shape(markdown, index).flags & MARKDOWN_ITEM ? items_take_box(rest) : BOX_NONE;
}

/* Moves past the markup and emoji before a label. */
static struct line skip_decoration(struct line line)
{
    while (line.size > 0) {
        gunichar c = g_utf8_get_char_validated(line.text, (gssize)line.size);

        if (c < 0x80 ? !line_span(line, "*_` ") : !g_unichar_validate(c) || g_unichar_isalnum(c))
            break;
        line = line_skip(line, (gsize)g_unichar_to_utf8(c, NULL));
    }
    return line;
}

gboolean items_read_field(struct line line, const char *name, struct line *value)
{
    line = skip_decoration(items_skip_bullet(line));
    for (; *name; name++, line = line_skip(line, 1))
        if (line.size == 0 ||
            (*name == '_' ? !line_span(line, "_- ") : g_ascii_tolower(line.text[0]) != *name))
            return FALSE;
    line = line_skip(line, line_span(line, "*_` \t"));
    if (!line_take_prefix(&line, ":") && !line_take_prefix(&line, "："))
        return FALSE;
    /* The end of "**name:**", and not the start of a glob. */
    if (line_span(line, "*_") == 2 && (line.size == 2 || g_ascii_isspace(line.text[2])))
        line = line_skip(line, 2);
    *value = line_strip(line);
    return TRUE;
}

void items_add(GPtrArray *items, const char *text, gsize size)
{
    struct line line = items_skip_bullet((struct line){text, size});
    struct text_item item = {.box = items_take_box(&line)};

    if (sections_says_nothing(line.text, line.size))
        return;

    g_autofree char *start = g_strndup(line.text, text_cut(line.text, line.size, MAX_ITEM_BYTES));
    item.text = text_abridge(start, MAX_ITEM_CHARS);
    g_ptr_array_add(items, g_memdup2(&item, sizeof item));
}

static void add_lines(GPtrArray *items, struct line text, const struct markdown *markdown,
                      guint first, guint end)
{
    guint count = items->len;

    items_add(items, text.text, text.size);
    if (items->len == count)
        return;

    struct text_item *item = items->pdata[count];
    while (end > first + 1 && line_is_blank(*lines_at(markdown->lines, end - 1)))
        end--;
    item->first = first;
    item->end = end;
}

static gboolean is_prose(const struct markdown *markdown, guint index)
{
    struct markdown_line shape = markdown_shape(markdown, index);

    return !shape.heading && !(shape.flags & (MARKDOWN_CODE | MARKDOWN_FRONTMATTER)) &&
           !line_starts(line_strip(*lines_at(markdown->lines, index)), "<!--");
}

/* The list under a label that is itself an item is nested, so the first item sets the depth. */
static guint item_end(const struct markdown *markdown, guint first, guint end)
{
    gboolean is_item = markdown_shape(markdown, first).flags & MARKDOWN_ITEM;
    gsize depth = line_indent(*lines_at(markdown->lines, first));

    for (guint i = first + 1; i < end; i++) {
        guint8 flags = markdown_shape(markdown, i).flags;

        if ((flags & MARKDOWN_BLOCK) ||
            ((flags & MARKDOWN_ITEM) &&
             (!is_item || line_indent(*lines_at(markdown->lines, i)) <= depth)))
            return i;
    }
    return end;
}

static guint skip_blank(const struct markdown *markdown, guint index, guint end)
{
    while (index < end && line_is_blank(*lines_at(markdown->lines, index)))
        index++;
    return index;
}

static gboolean is_listed(const struct markdown *markdown, guint index, guint end)
{
    index = skip_blank(markdown, index, end);
    return index < end && markdown_shape(markdown, index).flags & MARKDOWN_ITEM;
}

/* "### 1. Deploy" is an item, with the prose under it. "### Urgent", over a list, only groups. */
static guint read_subheading(GPtrArray *items, const struct markdown *markdown, guint at, guint end)
{
    g_autofree char *title = markdown_heading_text(markdown, at);
    guint next = markdown_solid_end(markdown, at);

    if (markdown_shape(markdown, at).heading == 1 || section_title_is_bare(title, NULL) ||
        (is_listed(markdown, next, end) && !strpbrk(title, "0123456789")))
        return next;

    g_autoptr(GString) text = g_string_new(title);
    const char *joint = g_str_has_suffix(title, ":") || g_str_has_suffix(title, ".") ? " " : ": ";
    for (; next < end && !markdown_shape(markdown, next).heading; next++) {
        struct line line = *lines_at(markdown->lines, next), rest;

        /* A box is a step of its own. */
        if (items_box_at(markdown, next, &rest) != BOX_NONE)
            break;
        if (!is_prose(markdown, next) ||
            line_span(line_strip(line), "-_*") == line_strip(line).size)
            continue;
        g_string_append_len(g_string_append(text, joint), line.text, (gssize)line.size);
        joint = "";
    }
    add_lines(items, (struct line){text->str, text->len}, markdown, at, next);
    return next;
}

/* Each row under the head is an item. */
static void read_table(GPtrArray *items, const struct markdown *markdown, guint head, guint end)
{
    static struct regex bar = {.pattern = "(?<!\\\\)\\|", .flags = G_REGEX_RAW};

    for (guint i = head + 2; i < end; i++) {
        struct line row = line_strip(*lines_at(markdown->lines, i));
        g_autofree char *text = g_strndup(row.text, row.size);
        g_auto(GStrv) cells = g_regex_split(regex_get(&bar), text, 0);
        g_autoptr(GString) joined = g_string_new(NULL);

        for (char **cell = cells; *cell; cell++)
            if (*g_strstrip(*cell) && (joined->len || (*cell)[strspn(*cell, "0123456789")]))
                g_string_append_printf(joined, "%s%s", joined->len ? "; " : "", *cell);
        add_lines(items, (struct line){joined->str, joined->len}, markdown, i, i + 1);
    }
}

/* Whether a list, a table or a subheading is next. */
static gboolean starts_items(const struct markdown *markdown, guint index, guint end)
{
    index = skip_blank(markdown, index, end);
    return is_listed(markdown, index, end) ||
           (index < end && markdown_shape(markdown, index).heading) ||
           (index + 1 < end && markdown_is_delimiter_row(markdown, index + 1));
}

/* "In this order:" and "**Urgent**" only lead into a list. "Ship it. It needs:" says more. */
static gboolean leads_in(struct line text, const struct markdown *markdown, guint next, guint end)
{
    if (line_take_suffix(&text, ":") || line_take_suffix(&text, "：") ||
        line_take_suffix(&text, ":**"))
        return !memmem(text.text, text.size, ". ", 2) && starts_items(markdown, next, end);
    return line_take_prefix(&text, "**") && line_take_suffix(&text, "**") &&
           !memchr(text.text, '*', text.size) && !memchr(text.text, '.', text.size) &&
           is_listed(markdown, next, end);
}

static guint read_block(GPtrArray *items, const struct markdown *markdown, guint at, guint end)
{
    guint next = item_end(markdown, at, end);
    struct line text = line_strip(lines_range(markdown->lines, at, next));
    gboolean is_item = markdown_shape(markdown, at).flags & MARKDOWN_ITEM;

    if (!is_item && at + 1 < next && markdown_is_delimiter_row(markdown, at + 1))
        read_table(items, markdown, at, next);
    else if (is_item || !leads_in(text, markdown, next, end))
        add_lines(items, text, markdown, at, next);
    return next;
}

void items_read(GPtrArray *items, const struct markdown *markdown, guint first, guint end)
{
    for (guint at = first; at < end;) {
        if (markdown_shape(markdown, at).heading)
            at = read_subheading(items, markdown, at, end);
        else if (is_prose(markdown, at) && !line_is_blank(*lines_at(markdown->lines, at)))
            at = read_block(items, markdown, at, end);
        else
            at = markdown_solid_end(markdown, at);
    }
}
