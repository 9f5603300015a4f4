#include "store/base/path.h"

#include "store/base/limits.h"

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

char *path_parent(const char *path)
{
    const char *slash = strrchr(path, '/');

    return g_strndup(path, slash ? (gsize)(slash - path) : 0);
}

gboolean path_is_markdown(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot && g_ascii_strcasecmp(dot, ".md") == 0;
}

guint path_depth(const char *path)
{
    guint depth = *path != '\0';

    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

char *path_join(const char *parent, const char *name)
{
    return g_strconcat(parent, *parent && *name ? "/" : "", name, NULL);
}

const char *path_below(const char *path, const char *root)
{
    gsize length = strlen(root);

    if (strncmp(path, root, length) != 0)
        return NULL;
    if (length == 0 || path[length] == '\0')
        return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
}

gboolean path_is_below_any(const char *path, const GPtrArray *roots)
{
    for (guint i = 0; i < roots->len; i++)
        if (path_below(path, roots->pdata[i]))
            return TRUE;
    return FALSE;
}

char *path_abbreviate(const char *path, const char *home)
{
    const char *rest = path_below(path, home);

    return rest ? path_join("~", rest) : g_strdup(path);
}

char *path_numbered(const char *stem, guint number, const char *suffix)
{
    g_autofree char *tail =
        number > 1 ? g_strdup_printf("-%u%s", number, suffix) : g_strdup(suffix);
    const char *name = path_name(stem);
    gsize length = MIN(strlen(name), LIMIT_NAME_BYTES - strlen(tail));

    while (length > 0 && ((guchar)name[length] & 0xc0) == 0x80)
        length--;
    return g_strdup_printf("%.*s%s", (int)(name - stem + (gssize)length), stem, tail);
}

int path_compare(gconstpointer one, gconstpointer other, gpointer unused G_GNUC_UNUSED)
{
    return strcmp(one, other);
}

static int compare_elements(gconstpointer one, gconstpointer other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

void path_sort(GPtrArray *paths)
{
    g_ptr_array_sort(paths, compare_elements);
}
