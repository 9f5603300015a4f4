/*
 * The form of an edit that adds one string to an array in TOML. The text is a table's header and
 * the array with that string. Every other byte stays.
 *
 * `created` says whether the array and the table were made, and so go when they are empty again.
 */
#include "store/base/bytes.h"
#include "store/text/regex.h"
#include "store/text/utf8.h"
#include "tools/setup/edit_form.h"

/* TOML's syntax, as far as it takes to tell where each statement and each value ends. */
#define GAP "(?:\\s++|#[^\\r\\n]*+)*+"
#define STRING "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'[^'\\n]*+'"
#define LONG_STRING "\"{3}(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+\"{3,5}|'{3}(?:[^']++|'(?!''))*+'{3,5}"
#define NAME "[ \\t]*+(?:[\\w-]++|" STRING ")[ \\t]*+"
#define KEY NAME "(?:\\." NAME ")*+"
#define ARRAY "\\[(?:" GAP "(?&value)" GAP "(?:,|(?=])))*+" GAP "]"
#define INLINE_TABLE "\\{(?:" GAP KEY "=[ \\t]*+(?&value)" GAP "(?:,|(?=})))*+" GAP "}"
#define VALUE                                                     \
    "(?<value>" LONG_STRING "|" STRING "|" ARRAY "|" INLINE_TABLE \
    "|[\\w+.:-]++(?: \\d[\\w+.:-]++)?)"
#define SYNTAX_FLAGS (G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED)

static struct regex gap_syntax = {.pattern = GAP, .flags = SYNTAX_FLAGS};
static struct regex element_syntax = {.pattern = GAP VALUE GAP ",?", .flags = SYNTAX_FLAGS};
static struct regex statement_syntax = {.pattern = "(?<all>\\[\\[?(?<table>" KEY ")]]?|(?<key>" KEY
                                                   ")=[ \\t]*+" VALUE
                                                   ")[ \\t]*+(?:#[^\\r\\n]*+)?(?=\\r?\\n|\\z)",
                                        .flags = SYNTAX_FLAGS};

struct span {
    gsize start, end; /* `end` is 0 if there is no such thing */
};

struct statement {
    struct span all, value;
    gsize line_end;
};

/* What a text has of one table and one of its keys. */
struct survey {
    struct statement header, array;
    struct statement other;  /* another of the table's keys */
    struct statement closed; /* the whole table as a value, to which no line can add */
};

/* An edit's text, in its parts. */
struct wish {
    char table[64], key[64], element[PATH_MAX];
};

static struct wish wish_of(const char *text)
{
    struct wish wish = {0};
    g_auto(GStrv) parts = g_regex_split_simple("^\\[(.*)]\\n(.*) = \\[(.*)]\\n", text, 0, 0);

    if (g_strv_length(parts) > 3) {
        g_strlcpy(wish.table, parts[1], sizeof wish.table);
        g_strlcpy(wish.key, parts[2], sizeof wish.key);
        g_strlcpy(wish.element, parts[3], sizeof wish.element);
    }
    return wish;
}

/* NULL unless it matches just there. */
static GMatchInfo *match_at(struct regex *syntax, const GString *content, gsize at)
{
    g_autoptr(GMatchInfo) match = NULL;

    return g_regex_match_full(regex_get(syntax), content->str, (gssize)content->len, (int)at, 0,
                              &match, NULL)
               ? g_steal_pointer(&match)
               : NULL;
}

/* Of a group, or with no name of the whole match. */
static struct span span_of(const GMatchInfo *match, const char *name)
{
    int start = -1, end = -1;

    if (name)
        g_match_info_fetch_named_pos(match, name, &start, &end);
    else
        g_match_info_fetch_pos(match, 0, &start, &end);
    return start < 0 ? (struct span){0} : (struct span){(gsize)start, (gsize)end};
}

static gsize skip_gap(const GString *content, gsize at)
{
    g_autoptr(GMatchInfo) match = match_at(&gap_syntax, content, at);

    return match ? span_of(match, NULL).end : at;
}

/* A dotted key without its quotes and spaces, and with a dot at its end. NULL if there is none. */
static char *name_of(const GString *content, struct span key, const char *table)
{
    if (!key.end)
        return NULL;

    GString *name = g_string_new(table);
    gboolean is_quoted = FALSE;
    for (const char *at = content->str + key.start; at < content->str + key.end; at++) {
        if (*at == '"' || *at == '\'')
            is_quoted = !is_quoted;
        else if (is_quoted || !g_ascii_isspace(*at))
            g_string_append_c(name, is_quoted && *at == '.' ? '?' : *at); /* that parts nothing */
    }
    return g_string_free(g_string_append_c(name, '.'), FALSE);
}

static gboolean refuse_line(const GString *content, gsize at, GError **error)
{
    guint line = 1;

    while (at-- > 0)
        line += content->str[at] == '\n';
    return failure(error, EINVAL, "it is not valid TOML at line %u", line);
}

static gboolean take_survey(const GString *content, const struct wish *wish, struct survey *survey,
                            GError **error)
{
    g_autofree char *our_table = g_strconcat(wish->table, ".", NULL);
    g_autofree char *our_key = g_strconcat(our_table, wish->key, ".", NULL);
    g_autofree char *table = g_strdup("");
    gsize at = text_mark_size(content->str, content->len);

    *survey = (struct survey){0};
    while ((at = skip_gap(content, at)) < content->len) {
        g_autoptr(GMatchInfo) match = match_at(&statement_syntax, content, at);

        if (!match)
            return refuse_line(content, at, error);
        at = span_of(match, NULL).end;

        struct statement statement = {span_of(match, "all"), span_of(match, "value"), at};
        g_autofree char *key = name_of(content, span_of(match, "key"), table);
        if (!key) {
            text_replace(&table, name_of(content, span_of(match, "table"), ""));
            if (g_str_equal(table, our_table))
                survey->header = statement;
        } else if (g_str_equal(key, our_key)) {
            survey->array = statement;
        } else if (g_str_equal(key, our_table)) {
            survey->closed = statement;
        } else if (g_str_has_prefix(key, our_table) && strlen(table) <= strlen(our_table)) {
            survey->other = statement;
        }
    }
    return TRUE;
}

/* Where the array has the wish's string, between either kind of quotes. */
static struct span find_element(const GString *content, struct span array, const struct wish *wish)
{
    gsize size = strlen(wish->element);

    for (gsize at = array.start + 1; at < array.end;) {
        g_autoptr(GMatchInfo) match = match_at(&element_syntax, content, at);

        if (!match)
            break;

        struct span value = span_of(match, "value");
        if (value.end - value.start == size &&
            memcmp(content->str + value.start + 1, wish->element + 1, size - 2) == 0)
            return value;
        at = span_of(match, NULL).end;
    }
    return (struct span){0};
}

static enum presence toml_find(const GString *content, const char *text, GError **error)
{
    struct wish wish = wish_of(text);
    struct survey survey;

    if (!take_survey(content, &wish, &survey, error))
        return PRESENCE_UNREADABLE;
    if (survey.closed.all.end)
        error_set(error, EINVAL, "its %s is in braces; write it as a table, under [%s]", wish.table,
                  wish.table);
    else if (survey.array.all.end && content->str[survey.array.value.start] != '[')
        error_set(error, EINVAL, "its %s is not an array", wish.key);
    else
        return find_element(content, survey.array.value, &wish).end ? PRESENCE_EXACT
                                                                    : PRESENCE_NONE;
    return PRESENCE_UNREADABLE;
}

static gsize before_line_break(const GString *content, gsize at)
{
    if (at == 0 || content->str[at - 1] != '\n')
        return at;
    return at > 1 && content->str[at - 2] == '\r' ? at - 2 : at - 1;
}

/* With up to so many line breaks before it, or with its own if it is the first line. */
static void erase_statement(GString *content, struct statement statement, guint breaks)
{
    struct span gone = statement.all;

    if (gone.end == statement.line_end && gone.start == text_mark_size(content->str, content->len))
        gone.end += strspn(content->str + gone.end, "\r\n");
    while (gone.end == statement.line_end && breaks-- > 0)
        gone.start = before_line_break(content, gone.start);
    g_string_erase(content, (gssize)gone.start, (gssize)(gone.end - gone.start));
}

static void toml_remove(GString *content, const char *text, const json_t *created)
{
    struct wish wish = wish_of(text);
    struct survey survey;

    take_survey(content, &wish, &survey, NULL);

    struct span element = find_element(content, survey.array.value, &wish);
    if (!element.end)
        return;

    gsize after = skip_gap(content, element.end);
    if (content->str[after] == ',')
        g_string_erase(content, (gssize)after, content->str[after + 1] == ' ' ? 2 : 1);
    g_string_erase(content, (gssize)element.start, (gssize)(element.end - element.start));

    take_survey(content, &wish, &survey, NULL);
    if (!wire_get_flag(created, wish.key) ||
        !g_str_has_prefix(content->str + survey.array.value.start, "[]"))
        return;
    erase_statement(content, survey.array, 1);
    if (wire_get_flag(created, wish.table) && survey.header.all.end && !survey.other.all.end)
        erase_statement(content, survey.header, 2);
}

/* The lines that make the array, each after a line break, and where they go. */
static GString *new_lines(const GString *content, const struct survey *survey,
                          const struct wish *wish, gsize *at)
{
    GString *lines = g_string_new("\n");

    if (survey->header.all.end) {
        *at = survey->header.line_end;
    } else if (survey->other.all.end) {
        *at = survey->other.line_end;
        g_string_append_printf(lines, "%s.", wish->table);
    } else {
        *at = before_line_break(content, content->len);
        g_string_append_printf(lines, "\n[%s]\n", wish->table);
    }
    g_string_append_printf(lines, "%s = [%s]", wish->key, wish->element);
    if (strstr(content->str, "\r\n"))
        g_string_replace(lines, "\n", "\r\n", 0);
    return lines;
}

static gboolean toml_add(GString *content, const char *old, const char *text, json_t *created,
                         G_GNUC_UNUSED GError **error)
{
    struct wish wish = wish_of(text);
    struct survey survey;
    gsize at;

    if (old)
        toml_remove(content, old, created);
    take_survey(content, &wish, &survey, NULL);
    if (survey.array.all.end) {
        at = survey.array.value.start + 1;
        if (content->str[skip_gap(content, at)] != ']')
            g_string_insert(content, (gssize)at, ", ");
        g_string_insert(content, (gssize)at, wish.element);
        return TRUE;
    }

    g_autoptr(GString) lines = new_lines(content, &survey, &wish, &at);
    g_string_insert(content, (gssize)at, content->len ? lines->str : text);
    json_object_set_new(created, wish.key, json_true());
    if (!survey.header.all.end)
        json_object_set_new(created, wish.table, json_true());
    return TRUE;
}

const struct edit_form toml_form = {"toml", toml_find, toml_add, toml_remove, NULL};
