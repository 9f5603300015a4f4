#include "fs/baton/format/claims.h"

#include "fs/baton/format/path_glob.h"
#include "store/text/items.h"
#include "store/text/regex.h"
#include "store/text/time_text.h"
#include "store/text/utf8.h"
#include "store/text/wording.h"

#define OWNER_LABEL " | held by "
#define RELEASE "release"
#define MAX_NAME_BYTES 80

static void claim_line_free(gpointer data)
{
    struct claim_line *line = data;

    g_free(line->pattern);
    g_free(line->name);
    g_free(line);
}

static void add(GPtrArray *lines, enum claim_verb verb, const char *pattern, const char *name)
{
    struct claim_line line = {verb, g_strdup(pattern), g_strdup(name)};

    g_ptr_array_add(lines, g_memdup2(&line, sizeof line));
}

/* Cuts " @name" off the end. A path may have an '@' too, as in "packages/@app/x". */
static const char *take_name(char *text)
{
    char *at = strrchr(text, '@');

    if (!at || at == text || !g_ascii_isspace(at[-1]) || strpbrk(at, " \t/"))
        return "";
    *at = '\0';
    g_strchomp(text);
    return at + 1;
}

static gboolean is_quoted(const char *text)
{
    return *text && strchr("`\"'", *text) && strchr(text + 1, *text) == text + strlen(text) - 1;
}

static char *unquote(char *text)
{
    if (!is_quoted(text))
        return text;
    text[strlen(text) - 1] = '\0';
    return text + 1;
}

static gboolean add_claims(GPtrArray *lines, enum claim_verb verb, const char *path,
                           const char *name, const char *root, GError **error)
{
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(g_free);

    if (strlen(path) > PATH_GLOB_MAX_BYTES + strlen(root) || strlen(name) > MAX_NAME_BYTES)
        return failure_on(error, ENAMETOOLONG, "a claim");
    if (!*path || (*path == '@' && !strchr(path, '/')))
        return failure(error, EINVAL, "a claim starts with a path");
    if (!path_glob_expand(path, patterns, CLAIM_LINES_MAX))
        return failure(error, E2BIG, "braces stand for more than %d claims", CLAIM_LINES_MAX);
    for (guint i = 0; i < patterns->len; i++) {
        g_autofree char *pattern = path_glob_normalise(patterns->pdata[i], root, error);

        if (!pattern)
            return FALSE;
        add(lines, verb, pattern, name);
    }
    return TRUE;
}

/* One path, which may hold spaces, or several. What could be either would protect nothing. */
static gboolean add_paths(GPtrArray *lines, enum claim_verb verb, char *text, const char *name,
                          const char *root, GError **error)
{
    static struct regex gap = {.pattern = ",?\\s+"};
    g_auto(GStrv) words = g_regex_split(regex_get(&gap), text, 0);

    if (is_quoted(text) || g_strv_length(words) < 2)
        return add_claims(lines, verb, unquote(text), name, root, error);
    if (!path_glob_looks_whole(words[0]) && !strpbrk(text, "@,`"))
        return add_claims(lines, verb, text, name, root, error);
    for (char **word = words; *word; word++) {
        if (!is_quoted(*word) && !path_glob_looks_whole(*word))
            return failure(error, EINVAL,
                           "a claim is a path and an @name; quote a path that has spaces");
        if (!add_claims(lines, verb, unquote(*word), name, root, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean parse_line(GPtrArray *lines, struct line line, const char *root, GError **error)
{
    struct line rest = items_skip_bullet(line);
    g_autofree char *text = g_strndup(rest.text, rest.size);
    char *owner = strstr(text, OWNER_LABEL), *end = owner ? owner : strstr(text, " # ");

    if (!*text || line_starts(line, "# "))
        return TRUE;
    if (end)
        *end = '\0';

    const char *name = take_name(g_strchomp(text));
    if (owner)
        return add_claims(lines, CLAIM_KEEP, text, name, root, error);
    if (g_str_has_prefix(text, RELEASE " "))
        return add_paths(lines, CLAIM_RELEASE, g_strchug(text + strlen(RELEASE)), name, root,
                         error);
    if (!g_str_equal(text, RELEASE))
        return add_paths(lines, CLAIM_TAKE, text, name, root, error);
    if (!*name)
        return failure(error, EINVAL, "release takes a path or an @name");
    add(lines, CLAIM_RELEASE, NULL, name);
    return TRUE;
}

GPtrArray *claim_lines_parse(GBytes *written, const char *root, GError **error)
{
    g_autoptr(GBytes) text = text_decode(written, NULL);
    g_autoptr(GArray) lines = lines_split(text);
    g_autoptr(GPtrArray) parsed = g_ptr_array_new_with_free_func(claim_line_free);

    for (guint i = 0; i < lines->len; i++) {
        if (!parse_line(parsed, *lines_at(lines, i), root, error))
            return NULL;
        if (parsed->len > CLAIM_LINES_MAX) {
            error_set(error, E2BIG, "more than %d claims in one write", CLAIM_LINES_MAX);
            return NULL;
        }
    }
    return g_steal_pointer(&parsed);
}

void claim_lines_append(GString *out, const char *pattern, const char *name, const char *session,
                        gboolean own, gint64 time)
{
    g_autofree char *since = time_text(time, TIME_FOR_PEOPLE);

    wording_name(g_string_append(out, "- "), pattern);
    if (*name)
        wording_name(g_string_append(out, " @"), name);
    wording_name(g_string_append(out, OWNER_LABEL), session);
    g_string_append_printf(out, "%s since %s\n", own ? " (this session)" : "", since);
}
