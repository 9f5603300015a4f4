#include "store/base/path.h"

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
