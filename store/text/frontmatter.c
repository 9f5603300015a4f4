#include "store/text/frontmatter.h"

#include <yaml.h>

#include "store/text/lines.h"
#include "store/text/utf8.h"

enum {
    MAX_KEY_SIZE = 64,
    /* libyaml takes quadratic time in the depth of nesting. */
    MAX_DEPTH = 16,
    /* How many levels of mappings have their fields kept. */
    KEPT_DEPTH = 2,
};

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

static void add_field(GHashTable *fields, const char *parent, const char *key, const char *value)
{
    g_autofree char *path = parent ? g_strconcat(parent, ".", key, NULL) : g_strdup(key);

    g_hash_table_insert(fields, g_ascii_strdown(path, -1), g_strstrip(g_strdup(value)));
}

/* Where libyaml's stream of events has got to. */
struct reader {
    GHashTable *fields;
    guint depth;
    struct {
        gboolean is_mapping;
        char *key; /* of the value that is being read, or NULL while a key is due */
    } levels[MAX_DEPTH + 1];
};

/* Takes a finished node, which is a key or a value. `scalar` is NULL for other kinds of node. */
static void reader_take_node(struct reader *reader, const char *scalar)
{
    guint depth = reader->depth;
    char **key = &reader->levels[depth].key;

    if (!reader->levels[depth].is_mapping)
        return;
    if (!*key) {
        *key = g_strndup(scalar ? scalar : "", MAX_KEY_SIZE);
        return;
    }
    if (scalar && depth <= KEPT_DEPTH)
        add_field(reader->fields, reader->levels[depth - 1].key, *key, scalar);
    g_clear_pointer(key, g_free);
}

static const char *scalar_value(const yaml_event_t *event)
{
    const char *value = (const char *)event->data.scalar.value;
    gboolean is_null = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                       (g_str_equal(value, "~") || g_str_equal(value, "null"));

    return is_null ? "" : value;
}

static gboolean reader_take_event(struct reader *reader, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        if (reader->depth == MAX_DEPTH)
            return FALSE;
        reader->levels[++reader->depth].is_mapping = event->type == YAML_MAPPING_START_EVENT;
        return TRUE;
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        reader->depth--;
        reader_take_node(reader, NULL);
        return TRUE;
    case YAML_ALIAS_EVENT:
        reader_take_node(reader, NULL);
        return TRUE;
    case YAML_SCALAR_EVENT:
        reader_take_node(reader, scalar_value(event));
        return reader->depth > 0;
    default:
        return TRUE;
    }
}

static gboolean read_yaml(GHashTable *fields, struct line yaml)
{
    struct reader reader = {.fields = fields};
    gboolean valid = TRUE, ended = FALSE;
    yaml_parser_t parser;
    yaml_event_t event;

    if (!yaml_parser_initialize(&parser))
        return FALSE;
    yaml_parser_set_input_string(&parser, (const guchar *)yaml.text, yaml.size);
    while (valid && !ended && yaml_parser_parse(&parser, &event)) {
        valid = reader_take_event(&reader, &event);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(reader.levels); i++)
        g_free(reader.levels[i].key);
    yaml_parser_delete(&parser);
    return ended;
}

static struct line unquote(struct line text)
{
    if (text.size >= 2 && line_span(text, "\"'") > 0 && text.text[text.size - 1] == text.text[0])
        return (struct line){text.text + 1, text.size - 2};
    return text;
}

static char *copy_unquoted(struct line text)
{
    text = unquote(line_strip(text));
    return g_strndup(text.text, text.size);
}

static gsize indent_of(GArray *lines, guint index)
{
    return line_indent(*lines_at(lines, index));
}

/* The value that starts as `start` on the line `*at`, which moves to its last line. */
static char *read_value(GArray *lines, guint *at, guint end, struct line start)
{
    gsize indent = indent_of(lines, *at);
    g_autoptr(GString) value = g_string_new(NULL);

    if (line_span(start, "|>+-") < start.size)
        g_string_append_len(value, start.text, (gssize)start.size);
    while (*at + 1 < end && indent_of(lines, *at + 1) > indent) {
        struct line more = trimmed_line(lines, ++*at);

        g_string_append_c(value, ' ');
        g_string_append_len(value, more.text, (gssize)more.size);
    }
    return copy_unquoted((struct line){value->str, value->len});
}

static void read_lines(GHashTable *fields, GArray *lines, guint first, guint end)
{
    g_autofree char *parent = NULL;

    for (guint at = first; at < end; at++) {
        struct line line = trimmed_line(lines, at), rest;
        gsize size = key_size(line);
        g_autofree char *key = NULL;

        if (size == 0)
            continue;
        key = copy_unquoted((struct line){line.text, size});
        rest = line_strip(line_skip(line, size + 1));
        if (indent_of(lines, at) == 0)
            g_clear_pointer(&parent, g_free);
        if (rest.size == 0 && at + 1 < end && key_size(trimmed_line(lines, at + 1)) > 0) {
            if (!parent)
                parent = g_steal_pointer(&key);
        } else {
            g_autofree char *value = read_value(lines, &at, end, rest);

            add_field(fields, parent, key, value);
        }
    }
}

GHashTable *frontmatter_read(GArray *lines)
{
    GHashTable *fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct frontmatter_span span = frontmatter_find(lines);

    if (span.end - span.first > 2 &&
        !read_yaml(fields, lines_range(lines, span.first + 1, span.end - 1))) {
        g_hash_table_remove_all(fields);
        read_lines(fields, lines, span.first + 1, span.end - 1);
    }
    return fields;
}
