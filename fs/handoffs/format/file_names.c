#include "fs/handoffs/format/file_names.h"

#include "fs/handoffs/format/outline.h"
#include "store/base/path.h"
#include "store/text/regex.h"

GPtrArray *file_names_in(GBytes *text, const char *root)
{
    GPtrArray *names = outline_file_names(text);

    for (guint i = 0; root && i < names->len; i++) {
        char *name = names->pdata[i];
        const char *inside = path_below(name, root);

        if (inside)
            memmove(name, inside, strlen(inside) + 1);
    }
    return names;
}

gboolean file_names_is_certain(const char *name)
{
    static struct regex file = {.pattern =
                                    "[^\\s./]\\.[a-z][a-z0-9]{0,5}$|(?:^|/)[A-Z][a-z]+file$"};
    /* Abbreviations, products, hosts, and the files that any handoff may mention. */
    static struct regex other = {
        .pattern =
            "^(?:e\\.g|i\\.e|[ap]\\.m|console\\.log|(?:Node|Next|Nuxt|Vue|React)\\.js)$"
            "|\\.(?:com|org|net|io|dev)$|(?:^|/)(?:latest|draft|MEMORY|CLAUDE|AGENTS)\\.md$"};

    return g_regex_match(regex_get(&file), name, 0, NULL) &&
           !g_regex_match(regex_get(&other), name, 0, NULL);
}

static gboolean is_end_of(const char *end, const char *path)
{
    gsize size = strlen(end), length = strlen(path);

    return g_str_has_suffix(path, end) && (size == length || path[length - size - 1] == '/');
}

gboolean file_names_include(const GPtrArray *names, const char *name)
{
    for (guint i = 0; i < names->len; i++)
        if (is_end_of(names->pdata[i], name) || is_end_of(name, names->pdata[i]))
            return TRUE;
    return FALSE;
}
