#include "store/text/frontmatter.h"

#include "store/text/lines.h"
#include "store/text/utf8.h"

#define MAX_KEY_SIZE 64

static struct line trimmed_line(GArray *lines, guint index)
{
    struct line line = *lines_at(lines, index);

    return line_strip(index == 0 ? line_skip(line, text_mark_size(line.text, line.size)) : line);
}

/* The size of the key in a stripped line "key: value", or 0 if it is some other line. */
static gsize key_size(struct line line)
{
    for (gsize i = 0; i < MIN(line.size, MAX_KEY_SIZE); i++) {
        char c = line.text[i];

        if (c == ':')
            return i;
        if (!g_ascii_isalnum(c) && (guchar)c < 0x80 && (c == '\0' || !strchr("_\"'$", c)) &&
            (i == 0 || c == '\0' || !strchr("-. ", c)))
            return 0;
    }
    return 0;
}

static gboolean is_closing_fence(GArray *lines, guint index)
{
    struct line line = trimmed_line(lines, index);

    return line.text == lines_at(lines, index)->text &&
           (line_equals(line, "---") || line_equals(line, "..."));
}

/* Tells frontmatter from a text that opens with a rule, then has a heading or prose. */
static gboolean opens_with_field(GArray *lines, guint first, guint end)
{
    while (first < end && line_is_blank(*lines_at(lines, first)))
        first++;
    if (first == end)
        return TRUE;
    while (first < end && lines_at(lines, first)->text[0] == '#')
        first++;
    return first < end && key_size(trimmed_line(lines, first)) > 0;
}

struct frontmatter_span frontmatter_find(GArray *lines)
{
    const struct frontmatter_span none = {0, 0};
    guint first = 0, last;

    while (first < lines->len && trimmed_line(lines, first).size == 0)
        first++;
    if (first == lines->len || !line_equals(trimmed_line(lines, first), "---"))
        return none;
    for (last = first + 1; last < lines->len && !is_closing_fence(lines, last);)
        last++;
    if (last == lines->len || !opens_with_field(lines, first + 1, last))
        return none;
    return (struct frontmatter_span){first, last + 1};
}

/* Appends what the escape after a backslash stands for, and returns the text that follows it. */
static const char *unescape(GString *out, const char *text)
{
    gsize digits = *text == 'x' ? 2 : *text == 'u' ? 4 : *text == 'U' ? 8 : 0;
    g_autofree char *hex = g_strndup(text + 1, digits);
    guint64 code;

    if (strlen(hex) == digits && g_ascii_string_to_unsigned(hex, 16, 1, 0x10ffff, &code, NULL) &&
        g_unichar_validate((gunichar)code)) {
        g_string_append_unichar(out, (gunichar)code);
        return text + 1 + digits;
    }
    /* One that YAML does not have, as in "C:\Users", is meant as it stands. */
    if (!strchr("\"\\/ nrt", *text))
        g_string_append_c(out, '\\');
    g_string_append_c(out, strchr("nrt", *text) ? ' ' : *text);
    return text + 1;
}

/* NULL unless the text is one quoted string, with at most a comment after it. */
static char *unquote(const char *text)
{
    g_autoptr(GString) out = g_string_new(NULL);
    char quote = *text++;

    if (quote != '"' && quote != '\'')
        return NULL;
    while (*text && (*text != quote || (quote == '\'' && text[1] == quote))) {
        if (quote == '"' && *text == '\\' && text[1]) {
            text = unescape(out, text + 1);
        } else {
            g_string_append_c(out, *text);
            text += *text == quote ? 2 : 1;
        }
    }
    if (!*text)
        return NULL;
    text += 1 + strspn(text + 1, " \t");
    return !*text || *text == '#' ? g_strdup(g_strstrip(out->str)) : NULL;
}

/* Prose keeps its '#', as in "PR #41 broke it". Only a single word can have a comment after it. */
static char *read_scalar(struct line line)
{
    g_autofree char *text = g_strstrip(g_strndup(line.text, line.size));
    char *unquoted = unquote(text);
    char *word_end = text + strcspn(text, " \t");

    if (unquoted)
        return unquoted;
    if (g_str_has_prefix(word_end + strspn(word_end, " \t"), "# "))
        *word_end = '\0';
    return g_str_equal(text, "~") || g_str_equal(text, "null") ? g_strdup("")
                                                               : g_steal_pointer(&text);
}

static gboolean is_comment(struct line line)
{
    return line_starts(line_strip(line), "# ");
}

/* The line after `first` and those that are indented under it. */
static guint field_end(GArray *lines, guint first, guint end)
{
    gsize indent = line_indent(*lines_at(lines, first));

    for (guint i = first + 1; i < end; i++) {
        struct line line = *lines_at(lines, i);

        if (line_indent(line) <= indent && !line_is_blank(line) && !is_comment(line))
            return i;
    }
    return end;
}

/* The value that starts as `start` and goes on in the lines [first, end), as one line. */
static char *read_value(struct line start, GArray *lines, guint first, guint end)
{
    gboolean is_block = line_span(start, "|>") == 1 &&
                        line_span(line_skip(start, 1), "+-123456789") == start.size - 1;
    g_autoptr(GString) text = g_string_new(NULL);

    if (!is_block && !is_comment(start))
        g_string_append_len(text, start.text, (gssize)start.size);
    for (guint i = first; i < end; i++) {
        struct line line = trimmed_line(lines, i);

        if (line.size > 0 && !is_comment(line))
            g_string_append_len(g_string_append_c(text, ' '), line.text, (gssize)line.size);
    }
    return is_block ? g_strdup(g_strstrip(text->str))
                    : read_scalar((struct line){text->str, text->len});
}

/* The fields of "{a: b, c: [d, e]}", each as a line. */
static GArray *split_braces(struct line text)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct line));
    int depth = 0;

    for (gsize i = 0, start = 1; i < text.size; i++) {
        char c = text.text[i];

        if (depth == 1 && (c == ',' || c == '}') && i >= start) {
            struct line field = line_strip((struct line){text.text + start, i - start});

            g_array_append_val(lines, field);
            start = i + 1;
        }
        depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    }
    return lines;
}

/* Adds the fields in the lines [first, end). At the top, where `parent` is NULL, also theirs. */
static void read_fields(GHashTable *fields, const char *parent, GArray *lines, guint first,
                        guint end)
{
    for (guint at = first, next; at < end; at = next) {
        struct line line = trimmed_line(lines, at);
        gsize size = key_size(line);

        next = line.size == 0 || line.text[0] == '#' ? at + 1 : field_end(lines, at, end);
        if (size == 0)
            continue;

        struct line rest = line_strip(line_skip(line, size + 1));
        g_autofree char *key = read_scalar((struct line){line.text, size});
        g_autofree char *path = parent ? g_strconcat(parent, ".", key, NULL) : g_strdup(key);
        g_hash_table_insert(fields, g_ascii_strdown(path, -1),
                            read_value(rest, lines, at + 1, next));
        if (!parent && line_starts(rest, "{")) {
            g_autoptr(GArray) inner = split_braces(rest);

            read_fields(fields, key, inner, 0, inner->len);
        } else if (!parent && (rest.size == 0 || is_comment(rest))) {
            read_fields(fields, key, lines, at + 1, next);
        }
    }
}

GHashTable *frontmatter_read(GArray *lines)
{
    GHashTable *fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct frontmatter_span span = frontmatter_find(lines);

    if (span.end > 0)
        read_fields(fields, NULL, lines, span.first + 1, span.end - 1);
    return fields;
}
