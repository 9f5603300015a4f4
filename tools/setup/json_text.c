#include "tools/setup/json_text.h"

#include "store/text/regex.h"
#include "store/text/utf8.h"

#define SPACE " \t\r\n"
#define USUAL_INDENT "  "

/* Numbers are never written back, so none is too large. */
#define DECODING (JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL)

/* Starts a pattern that matches nothing inside a string. */
#define OUTSIDE_STRINGS "\"(?:[^\"\\\\]++|\\\\.)*+\"(*SKIP)(*FAIL)|"

static struct regex comments = {.pattern = OUTSIDE_STRINGS "//[^\\r\\n]*|/\\*.*?\\*/",
                                .flags = G_REGEX_RAW | G_REGEX_DOTALL};
static struct regex trailing_commas = {.pattern = OUTSIDE_STRINGS "[[{,]\\s*,(*SKIP)(*FAIL)|"
                                                                  ",(?=\\s*[]}])",
                                       .flags = G_REGEX_RAW};

/* A member or an element, as offsets. */
struct part {
    gsize start, value, end;
    gsize comma; /* the one after it, or 0 */
};

/* A copy with spaces in the place of each match, so that offsets and lines are those of `text`. */
static GString *without(const GString *text, struct regex *regex)
{
    GString *copy = g_string_new_len(text->str, (gssize)text->len);
    g_autoptr(GMatchInfo) match = NULL;
    int start, end;

    g_regex_match(regex_get(regex), text->str, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        for (g_match_info_fetch_pos(match, 0, &start, &end); start < end; start++)
            if (copy->str[start] != '\n')
                copy->str[start] = ' ';
    return copy;
}

static GString *as_standard(const GString *text)
{
    g_autoptr(GString) uncommented = without(text, &comments);

    return without(uncommented, &trailing_commas);
}

static gsize skip_space(const GString *text, gsize at)
{
    return at + strspn(text->str + at, SPACE);
}

static gsize skip_space_backwards(const GString *text, gsize at)
{
    while (at > 0 && strchr(SPACE, text->str[at - 1]))
        at--;
    return at;
}

gboolean json_text_is_blank(const GString *text)
{
    return skip_space(text, text_mark_size(text->str, text->len)) == text->len;
}

gsize json_text_root(const GString *text)
{
    g_autoptr(GString) standard = as_standard(text);

    return skip_space(standard, text_mark_size(text->str, text->len));
}

json_t *json_text_parse(const GString *text, gboolean may_have_comments, GError **error)
{
    g_autoptr(GString) standard = as_standard(text);
    gsize mark = text_mark_size(text->str, text->len);
    json_error_t mistake;
    g_autoptr(json_t) root = json_loads((may_have_comments ? standard : text)->str + mark,
                                        DECODING | JSON_REJECT_DUPLICATES, &mistake);

    if (json_is_object(root))
        return g_steal_pointer(&root);
    if (root)
        error_set(error, EINVAL, "it is not a JSON object");
    else
        error_set(error, EINVAL, "it is not valid JSON at line %d: %s", mistake.line, mistake.text);
    return NULL;
}

/* The value that starts at `*at`, which is moved past it. */
static json_t *take_value(const GString *standard, gsize *at)
{
    json_error_t progress;
    json_t *value = json_loadb(standard->str + *at, standard->len - *at,
                               DECODING | JSON_DISABLE_EOF_CHECK, &progress);

    g_assert(value);
    *at += (gsize)progress.position;
    return value;
}

json_t *json_text_value(const GString *text, gsize value)
{
    g_autoptr(GString) standard = as_standard(text);

    return take_value(standard, &value);
}

/* Also sets `*closer`, if it is given, to the offset of the closing bracket. */
static GArray *list_parts(const GString *text, gsize container, gsize *closer)
{
    g_autoptr(GString) uncommented = without(text, &comments);
    g_autoptr(GString) standard = without(uncommented, &trailing_commas);
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    gsize at = skip_space(standard, container + 1);

    while (!strchr("]}", standard->str[at])) {
        struct part part = {.start = at};

        if (standard->str[container] == '{') {
            json_decref(take_value(standard, &at));
            at = skip_space(standard, skip_space(standard, at) + strlen(":"));
        }
        part.value = at;
        json_decref(take_value(standard, &at));
        part.end = at;
        at = skip_space(uncommented, at);
        part.comma = uncommented->str[at] == ',' ? at : 0;
        g_array_append_val(parts, part);
        at += strspn(standard->str + at, SPACE ",");
    }
    if (closer)
        *closer = at;
    return parts;
}

static struct part part_at(GArray *parts, guint index)
{
    g_assert(index < parts->len);
    return g_array_index(parts, struct part, index);
}

gsize json_text_member(const GString *text, gsize object, const char *key)
{
    g_autoptr(GArray) parts = list_parts(text, object, NULL);

    for (guint i = 0; i < parts->len; i++) {
        struct part part = part_at(parts, i);
        g_autoptr(json_t) name = take_value(text, &part.start);

        if (g_str_equal(json_string_value(name), key))
            return part.value;
    }
    return 0;
}

gsize json_text_element(const GString *text, gsize array, guint index)
{
    g_autoptr(GArray) parts = list_parts(text, array, NULL);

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

/* It goes after any comments, so that they stay with what they are about. */
void json_text_append(GString *text, gsize container, const char *key, const json_t *value)
{
    gsize closer;
    g_autoptr(GArray) parts = list_parts(text, container, &closer);
    g_autofree char *step = indent_step(text);
    g_autofree char *outer = line_break_at(text, container);
    g_autofree char *inner = g_strconcat(outer, step, NULL);
    g_autoptr(GString) addition = g_string_new(NULL);
    struct part last = parts->len ? part_at(parts, parts->len - 1) : (struct part){0};

    append_part(addition, key, value, inner, step);
    g_string_append(addition, !parts->len ? outer : last.comma ? "," : "");
    g_string_insert(text, (gssize)skip_space_backwards(text, closer), addition->str);
    if (parts->len && !last.comma)
        g_string_insert_c(text, (gssize)last.end, ',');
}

/* What must stay of a stretch of the text: its comments, each on a line of its own. */
static GString *comments_in(const GString *text, gsize start, gsize end, const char *line_break)
{
    GString *kept = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;

    g_regex_match_full(regex_get(&comments), text->str, (gssize)end, (int)start, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *comment = g_match_info_fetch(match, 0);

        g_string_append_printf(kept, "%s%s", line_break, comment);
    }
    return kept;
}

/* Whether what follows `end` on its line would be part of a comment, after `start` and `kept`. */
static gboolean would_be_comment(const GString *text, gsize start, gsize end, const GString *kept)
{
    g_autoptr(GString) joined = g_string_new_len(text->str, (gssize)start);
    char next = text->str[end + strspn(text->str + end, " \t")];

    g_string_append_printf(joined, "%s%c", kept->str, next);

    g_autoptr(GString) uncommented = without(joined, &comments);
    return uncommented->str[joined->len - 1] != next;
}

void json_text_remove(GString *text, gsize container, gsize value)
{
    g_autoptr(GArray) parts = list_parts(text, container, NULL);
    g_autofree char *outer = line_break_at(text, container);
    guint index = 0;

    while (part_at(parts, index).value != value)
        index++;

    struct part gone = part_at(parts, index);
    g_autofree char *inner = line_break_at(text, gone.start);
    gsize start = skip_space_backwards(text, gone.start);
    gsize end = gone.comma ? gone.comma + 1 : gone.end;
    g_autoptr(GString) kept = comments_in(text, start, end, inner);

    if (parts->len == 1 && g_str_has_prefix(text->str + end, outer))
        end += strlen(outer);
    if (would_be_comment(text, start, end, kept))
        g_string_append(kept, outer);
    g_string_erase(text, (gssize)start, (gssize)(end - start));
    g_string_insert(text, (gssize)start, kept->str);
    if (!gone.comma && index > 0)
        g_string_erase(text, (gssize)part_at(parts, index - 1).comma, 1);
}
