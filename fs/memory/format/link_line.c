#include "fs/memory/format/link_line.h"

#include "fs/memory/format/index_lines.h"
#include "fs/memory/format/markers.h"
#include "store/text/items.h"
#include "store/text/utf8.h"

#define NAME_CHARS 80
#define DESCRIPTION_CHARS 200

char *link_line_prose(const char *text, gsize max_chars)
{
    g_autofree char *abridged = text_abridge(text, max_chars);

    if (!strchr(abridged, '<'))
        return g_steal_pointer(&abridged);

    GString *prose = g_string_new(abridged);
    g_string_replace(prose, "<!--", "<\\!--", 0);
    return g_string_free(prose, FALSE);
}

static void append_title(GString *out, const char *name)
{
    g_autofree char *title = text_abridge(name, NAME_CHARS);

    for (const char *at = title; *at; at++) {
        if (strchr("[]\\`<", *at) || (*at == '!' && at > title && at[-1] == '<'))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

/* The size of the character at `at` if it can stand in a destination as it is, else 0. */
static gsize literal_size(const char *at)
{
    if (g_ascii_isalnum(*at))
        return 1;

    gunichar c = g_utf8_get_char_validated(at, -1);
    if (!g_unichar_validate(c) || (c != ' ' && !g_unichar_isgraph(c)))
        return 0;
    if (c < 0x80 ? strchr("%#?:<>\\`", (int)c) != NULL : g_unichar_isspace(c))
        return 0;
    if (c == '&' && strchr(at, ';'))
        return 0;
    return (gsize)(g_utf8_next_char(at) - at);
}

/* Agents pass a destination to their tools as they see it, so as little as possible is encoded. */
static void append_destination(GString *out, const char *path, struct line anchor)
{
    gboolean bracketed = strpbrk(path, " ()") != NULL;

    if (bracketed)
        g_string_append_c(out, '<');
    for (const char *at = path; *at;) {
        gsize size = at == path && *at == ' ' ? 0 : literal_size(at);

        if (size > 0)
            g_string_append_len(out, at, (gssize)size);
        else
            g_string_append_printf(out, "%%%02X", (guchar)*at);
        at += MAX(size, 1);
    }
    g_string_append_len(out, anchor.text, (gssize)anchor.size);
    if (bracketed)
        g_string_append_c(out, '>');
}

static void append_link(GString *out, const char *name, const char *path)
{
    g_string_append_c(out, '[');
    append_title(out, name);
    g_string_append(out, "](");
    append_destination(out, path, (struct line){"", 0});
    g_string_append_c(out, ')');
}

char *link_line_format(const char *name, const char *path, const char *description)
{
    g_autofree char *hook = link_line_prose(description, DESCRIPTION_CHARS);
    g_autoptr(GString) link = g_string_new(NULL);

    append_link(link, name, path);
    return g_strconcat("- ", link->str, *hook ? INDEX_HOOK : "", hook, "\n", NULL);
}

static void advance(struct line *rest, gsize count)
{
    *rest = line_skip(*rest, count);
}

/* Takes what comes before the `close` that matches an `open` already taken, and that `close`. */
static gboolean take_until(struct line *rest, char open, char close, struct line *inside)
{
    guint depth = 0;

    for (gsize i = 0; i < rest->size; i++) {
        if (rest->text[i] == '\\') {
            i++;
        } else if (rest->text[i] == close && depth-- == 0) {
            *inside = (struct line){rest->text, i};
            advance(rest, i + 1);
            return TRUE;
        } else if (rest->text[i] == open) {
            depth++;
        }
    }
    return FALSE;
}

static gboolean take_destination(struct line *rest, struct line *destination)
{
    const char *start = rest->text;
    struct line inside;
    gsize size = 0;

    if (line_take_prefix(rest, "<")) {
        if (!take_until(rest, '<', '>', &inside))
            return FALSE;
        *destination = (struct line){start, inside.size + 2};
        return take_until(rest, '(', ')', &inside);
    }
    if (!take_until(rest, '(', ')', &inside))
        return FALSE;
    /* A space ends the destination only where a quoted title follows. */
    while (size < inside.size &&
           !(start[size] == ' ' && (start[size + 1] == '"' || start[size + 1] == '\'')))
        size++;
    *destination = (struct line){start, size};
    return TRUE;
}

static gboolean take_link(struct line *rest, struct link_line *link)
{
    if (line_take_prefix(rest, "`")) {
        link->style = INDEX_LINK_CODE;
        return take_until(rest, '`', '`', &link->destination) &&
               link->destination.size > strlen(".md") &&
               g_ascii_strncasecmp(rest->text - strlen(".md`"), ".md", strlen(".md")) == 0;
    }
    if (line_take_prefix(rest, "[[")) {
        link->style = INDEX_LINK_WIKI;
        return take_until(rest, '[', ']', &link->destination) && line_take_prefix(rest, "]");
    }
    link->style = INDEX_LINK_INLINE;
    return line_take_prefix(rest, "[") && take_until(rest, '[', ']', &link->title) &&
           line_take_prefix(rest, "(") && take_destination(rest, &link->destination) &&
           !memmem(link->destination.text, link->destination.size, "://", strlen("://"));
}

/* A sentence that merely starts with a link says something of its own, and has no such start. */
static gboolean is_hook(struct line rest)
{
    static const char *const separators[] = {"—", "–", "-", ":", "："};

    advance(&rest, line_indent(rest));
    if (memmem(rest.text, rest.size, "](", strlen("](")))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(separators); i++)
        if (line_take_prefix(&rest, separators[i]))
            return TRUE;
    return rest.size == 0;
}

static gboolean parse_line(struct line line, struct link_line *link)
{
    struct line rest = line_chomp(line);

    rest = items_skip_bullet(rest);
    line_take_prefix(&rest, "**");
    link->whole.text = rest.text;
    if (!take_link(&rest, link))
        return FALSE;
    link->whole.size = (gsize)(rest.text - link->whole.text);
    line_take_prefix(&rest, "**");
    return is_hook(rest);
}

GArray *link_line_find_all(const struct markdown *markdown)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(struct link_line));
    guint previous = NO_LINE;

    for (guint i = 0; i < markdown->links->len; i++) {
        const struct markdown_link *first =
            &g_array_index(markdown->links, struct markdown_link, i);
        struct link_line link = {.line = first->line, .target = first->target};

        if (link.line != previous && parse_line(*lines_at(markdown->lines, link.line), &link))
            g_array_append_val(found, link);
        previous = link.line;
    }
    return found;
}

static void append_between(GString *out, const char *start, const char *end)
{
    g_string_append_len(out, start, end - start);
}

/* The end of `text` from the first of `marks`, which may be empty. */
static struct line tail_from(struct line text, const char *marks)
{
    while (text.size > 0 && !(*text.text && strchr(marks, *text.text)))
        advance(&text, 1);
    return text;
}

static void append_inline(GString *out, const struct link_line *link, const char *path)
{
    struct line anchor = tail_from(link->destination, "#");

    g_string_append_c(out, '[');
    if (line_equals(link->title, link->target))
        append_title(out, path);
    else
        g_string_append_len(out, link->title.text, (gssize)link->title.size);
    g_string_append(out, "](");
    line_take_suffix(&anchor, ">");
    append_destination(out, path, anchor);
    append_between(out, link->destination.text + link->destination.size,
                   link->whole.text + link->whole.size);
}

/* Whether the path can be written where nothing can be escaped. */
static gboolean is_plain(const char *path)
{
    for (const char *at = path; *at; at = g_utf8_next_char(at))
        if (literal_size(at) == 0)
            return FALSE;
    return g_str_has_suffix(path, ".md") && !strpbrk(path, " []|");
}

void link_line_append_retargeted(GString *out, struct line line, const struct link_line *link,
                                 const char *path)
{
    append_between(out, line.text, link->whole.text);
    if (link->style == INDEX_LINK_INLINE) {
        append_inline(out, link, path);
    } else if (!is_plain(path)) {
        append_link(out, path, path);
    } else if (link->style == INDEX_LINK_CODE) {
        g_string_append_printf(out, "`%s`", path);
    } else {
        g_string_append_printf(out, "[[%.*s", (int)(strlen(path) - strlen(".md")), path);
        append_between(out, tail_from(link->destination, "#|").text,
                       link->whole.text + link->whole.size);
    }
    append_between(out, link->whole.text + link->whole.size, line.text + line.size);
}

/* What a link that stands alone points at; or NULL. */
static char *find_target(struct line link)
{
    g_autoptr(GBytes) text = g_bytes_new_static(link.text, link.size);
    g_autoptr(Markdown) markdown = markdown_parse(text);

    return markdown->links->len > 0
               ? g_strdup(g_array_index(markdown->links, struct markdown_link, 0).target)
               : NULL;
}

void link_line_append_located(GString *out, struct line line,
                              char *(*locate)(const char *target, gconstpointer data),
                              gconstpointer data)
{
    while (line.size > 0) {
        /* With no target to match, a title that is the file's name stays as short as that. */
        struct link_line link = {.target = "", .whole = line};
        struct line rest = line;
        gboolean is_link = take_link(&rest, &link);

        link.whole.size = is_link ? line.size - rest.size : 1;

        g_autofree char *target = is_link ? find_target(link.whole) : NULL;
        g_autofree char *path = target ? locate(target, data) : NULL;
        if (!path)
            g_string_append_len(out, link.whole.text, (gssize)link.whole.size);
        else if (link.style == INDEX_LINK_WIKI)
            append_link(out, target, path);
        else
            link_line_append_retargeted(out, link.whole, &link, path);
        advance(&line, link.whole.size);
    }
}
