#include "tools/setup/json_text.h"

#include "store/text/utf8.h"

#define SPACE " \t\r\n"
#define USUAL_INDENT "  "

/* Numbers are never written back, so none is too large. */
#define DECODING (JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL)

/* A member or an element, as offsets. */
struct part {
    gsize start, value, end;
};

static gsize skip_space(const GString *text, gsize at)
{
    return at + strspn(text->str + at, SPACE);
}

gsize json_text_root(const GString *text)
{
    return skip_space(text, text_mark_size(text->str, text->len));
}

json_t *json_text_parse(const GString *text, GError **error)
{
    gsize mark = text_mark_size(text->str, text->len);
    json_error_t mistake;
    g_autoptr(json_t) root =
        json_loadb(text->str + mark, text->len - mark, DECODING | JSON_REJECT_DUPLICATES, &mistake);

    if (json_is_object(root))
        return g_steal_pointer(&root);
    if (root)
        error_set(error, EINVAL, "it is not a JSON object");
    else
        error_set(error, EINVAL, "it is not valid JSON at line %d: %s", mistake.line, mistake.text);
    return NULL;
}

/* The value that starts at `*at`, which is moved past it. */
static json_t *take_value(const GString *text, gsize *at)
{
    json_error_t progress;
    json_t *value =
        json_loadb(text->str + *at, text->len - *at, DECODING | JSON_DISABLE_EOF_CHECK, &progress);

    g_assert(value);
    *at += (gsize)progress.position;
    return value;
}

static GArray *list_parts(const GString *text, gsize container)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    gsize at = skip_space(text, container + 1);

    while (!strchr("]}", text->str[at])) {
        struct part part = {.start = at};

        if (text->str[container] == '{') {
            json_decref(take_value(text, &at));
            at = skip_space(text, skip_space(text, at) + strlen(":"));
        }
        part.value = at;
        json_decref(take_value(text, &at));
        part.end = at;
        g_array_append_val(parts, part);
        at += strspn(text->str + at, SPACE ",");
    }
    return parts;
}

static struct part part_at(GArray *parts, guint index)
{
    g_assert(index < parts->len);
    return g_array_index(parts, struct part, index);
}

gsize json_text_member(const GString *text, gsize object, const char *key)
{
    g_autoptr(GArray) parts = list_parts(text, object);

    for (guint i = 0;; i++) {
        struct part part = part_at(parts, i);
        g_autoptr(json_t) name = take_value(text, &part.start);

        if (g_str_equal(json_string_value(name), key))
            return part.value;
    }
}

gsize json_text_element(const GString *text, gsize array, guint index)
{
    g_autoptr(GArray) parts = list_parts(text, array);

    return part_at(parts, index).value;
}

/* The indentation of the line that has this offset. */
static char *indent_at(const GString *text, gsize at)
{
    const char *end = memrchr(text->str, '\n', at);
    const char *line = end ? end + 1 : text->str;

    return g_strndup(line, strspn(line, " \t"));
}

/* What starts a new line that is indented like the one with this offset. */
static char *line_break_at(const GString *text, gsize at)
{
    g_autofree char *indent = indent_at(text, at);

    return g_strconcat(strstr(text->str, "\r\n") ? "\r\n" : "\n", indent, NULL);
}

static char *indent_step(const GString *text)
{
    g_autofree char *first = indent_at(text, skip_space(text, json_text_root(text) + 1));

    return g_strdup(*first ? first : USUAL_INDENT);
}

static void append_part(GString *out, const char *key, const json_t *value, const char *line_break,
                        const char *step)
{
    g_autoptr(json_t) name = key ? json_string(key) : NULL;
    g_autofree char *label = name ? json_dumps(name, JSON_ENCODE_ANY) : NULL;
    g_autofree char *dump = json_dumps(value, JSON_INDENT(1) | JSON_ENCODE_ANY);
    g_auto(GStrv) lines = g_strsplit(dump, "\n", -1);

    for (char **line = lines; *line; line++) {
        const char *rest = *line;

        g_string_append(out, line_break);
        if (label && line == lines)
            g_string_append_printf(out, "%s: ", label);
        for (; *rest == ' '; rest++)
            g_string_append(out, step);
        g_string_append(out, rest);
    }
}

void json_text_append(GString *text, gsize container, const char *key, const json_t *value)
{
    g_autoptr(GArray) parts = list_parts(text, container);
    g_autofree char *step = indent_step(text);
    g_autofree char *outer = line_break_at(text, container);
    g_autofree char *inner = g_strconcat(outer, step, NULL);
    g_autoptr(GString) addition = g_string_new(parts->len ? "," : "");
    gsize at = parts->len ? part_at(parts, parts->len - 1).end : container + 1;

    append_part(addition, key, value, inner, step);
    if (!parts->len)
        g_string_append(addition, outer);
    g_string_insert(text, (gssize)at, addition->str);
}

void json_text_remove(GString *text, gsize container, gsize value)
{
    g_autoptr(GArray) parts = list_parts(text, container);
    g_autofree char *outer = line_break_at(text, container);
    guint index = 0;

    while (part_at(parts, index).value != value)
        index++;

    struct part gone = part_at(parts, index);
    if (index > 0) {
        gone.start = part_at(parts, index - 1).end;
    } else if (parts->len > 1) {
        gone.end = part_at(parts, 1).start;
    } else {
        gone.start = container + 1;
        gone.end += g_str_has_prefix(text->str + gone.end, outer) ? strlen(outer) : 0;
    }
    g_string_erase(text, (gssize)gone.start, (gssize)(gone.end - gone.start));
}
