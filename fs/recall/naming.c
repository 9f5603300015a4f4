#include "fs/recall/naming.h"

#include "store/base/path.h"

static void add_absolute(struct named_file *file, const char *path, const char *home)
{
    g_ptr_array_add(file->whole, g_strdup(path));
    g_ptr_array_add(file->whole, path_abbreviate(path, home));
}

void named_file_init(struct named_file *file, const char *path, const char *root,
                     const char *main_root, const char *home)
{
    file->whole = g_ptr_array_new_with_free_func(g_free);
    file->inside = root ? g_strdup(path_below(path, root)) : NULL;
    add_absolute(file, path, home);
    if (!file->inside)
        return;

    g_autofree char *in_main = path_join(main_root, file->inside);
    add_absolute(file, in_main, home);
    g_ptr_array_add(file->whole, g_strdup(file->inside));
}

void named_file_clear(struct named_file *file)
{
    g_clear_pointer(&file->whole, g_ptr_array_unref);
    g_clear_pointer(&file->inside, g_free);
}

/* Only ASCII, since Chinese and Japanese prose touches a name with no space between. */
static gboolean is_in_name(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '-' || c == '/';
}

static gboolean stands_alone(const char *text, const char *start, const char *name)
{
    const char *end = start + strlen(name);
    gboolean from_here = start - text >= 2 && g_str_has_prefix(start - 2, "./");

    start -= from_here ? 2 : 0;
    if ((start > text && (is_in_name(start[-1]) || strchr(".~", start[-1]))) || is_in_name(*end) ||
        (*end == '.' && g_ascii_isalnum(end[1])))
        return FALSE;
    /* A script called "build" is not named by every note that has the word. */
    return from_here || strpbrk(name, "./") || g_str_has_suffix(name, "file") ||
           (*end == '`' && start > text && start[-1] == '`');
}

static const char *find_name(const char *text, const char *name)
{
    for (const char *at = text; *name && (at = strstr(at, name)); at++)
        if (stands_alone(text, at, name))
            return at;
    return NULL;
}

const char *named_file_find(const struct named_file *file, const char *text,
                            const char **short_name)
{
    const char *found = NULL;

    *short_name = NULL;
    for (guint i = 0; i < file->whole->len && !found; i++)
        found = find_name(text, file->whole->pdata[i]);
    for (const char *end = file->inside; !found && end && (end = strchr(end, '/'));) {
        found = find_name(text, ++end);
        *short_name = found ? end : NULL;
    }
    return found;
}

gboolean named_file_is_meant(const struct named_file *file, const char *short_name,
                             const GPtrArray *namesakes)
{
    g_autofree char *end = g_strconcat("/", short_name, NULL);

    for (guint i = 0; i < namesakes->len; i++) {
        const char *path = namesakes->pdata[i];

        if (!g_str_equal(path, file->inside) &&
            (g_str_equal(path, short_name) || g_str_has_suffix(path, end)))
            return FALSE;
    }
    return TRUE;
}
