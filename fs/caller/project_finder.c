#include "fs/caller/project_finder.h"

#include "store/base/limits.h"
#include "store/base/path.h"

struct project_finder *project_finder_new(const char *home, const char *const *mounts,
                                          struct project_cache *cache)
{
    struct project_finder *project_finder = g_atomic_rc_box_new(struct project_finder);

    *project_finder = (struct project_finder){
        g_strdup(home), g_ptr_array_new_with_free_func(g_free), project_cache_ref(cache)};
    for (; mounts && *mounts; mounts++)
        g_ptr_array_add(project_finder->mounts, g_strdup(*mounts));
    return project_finder;
}

struct project_finder *project_finder_ref(struct project_finder *project_finder)
{
    return g_atomic_rc_box_acquire(project_finder);
}

static void project_finder_clear(gpointer data)
{
    struct project_finder *project_finder = data;

    g_free(project_finder->home);
    g_ptr_array_unref(project_finder->mounts);
    project_cache_unref(project_finder->cache);
}

void project_finder_unref(struct project_finder *project_finder)
{
    g_atomic_rc_box_release_full(project_finder, project_finder_clear);
}

gboolean project_finder_may_have_project(const struct project_finder *project_finder,
                                         const char *folder)
{
    return folder && *folder == '/' && !g_str_equal(folder, "/") &&
           !g_str_equal(folder, project_finder->home) &&
           !path_is_below_any(folder, project_finder->mounts);
}

/* Like realpath(), but stops at the edge of a mount, and what it gives need not exist. */
static char *resolve(const char *path, const GPtrArray *mounts)
{
    g_autoptr(GString) rest = g_string_new(path);
    g_autofree char *real = g_strdup("/");
    int links = 0;

    while (rest->len) {
        gsize length = strcspn(rest->str, "/");
        g_autofree char *name = g_strndup(rest->str, length);
        g_autofree char *next = g_canonicalize_filename(name, real);

        g_string_erase(rest, 0, (gssize)MIN(length + 1, rest->len));
        if (path_is_below_any(next, mounts))
            return g_steal_pointer(&next);

        g_autofree char *target = g_file_read_link(next, NULL);
        if (target && ++links > LIMIT_LINKS)
            return NULL;
        if (!target) {
            g_free(real);
            real = g_steal_pointer(&next);
            continue;
        }
        if (*target == '/')
            real[1] = '\0';
        g_string_prepend(g_string_prepend_c(rest, '/'), target);
    }
    return g_steal_pointer(&real);
}

static struct checkout *find_place(const struct project_finder *project_finder, const char *real)
{
    /* What a real path lies below is real too. */
    g_autofree char *home = path_below(real, project_finder->home)
                                ? NULL
                                : resolve(project_finder->home, project_finder->mounts);
    g_autofree char *folder =
        g_file_test(real, G_FILE_TEST_IS_REGULAR) ? g_path_get_dirname(real) : g_strdup(real);

    return project_cache_find(project_finder->cache, folder, home ? home : project_finder->home);
}

struct checkout *project_finder_find(const struct project_finder *project_finder, const char *path,
                                     gboolean *in_mount)
{
    g_autofree char *real = resolve(path, project_finder->mounts);
    gboolean is_inside = real && path_is_below_any(real, project_finder->mounts);

    if (in_mount)
        *in_mount = is_inside;
    return real && !is_inside ? find_place(project_finder, real) : NULL;
}
