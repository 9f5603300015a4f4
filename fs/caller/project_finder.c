#include "fs/caller/project_finder.h"

#include "store/base/limits.h"
#include "store/base/path.h"

struct terrain *terrain_new(const char *home, const char *const *mounts, struct places *places)
{
    struct terrain *terrain = g_atomic_rc_box_new(struct terrain);

    *terrain = (struct terrain){g_strdup(home), g_ptr_array_new_with_free_func(g_free),
                                places_ref(places)};
    for (; mounts && *mounts; mounts++)
        g_ptr_array_add(terrain->mounts, g_strdup(*mounts));
    return terrain;
}

struct terrain *terrain_ref(struct terrain *terrain)
{
    return g_atomic_rc_box_acquire(terrain);
}

static void terrain_clear(gpointer data)
{
    struct terrain *terrain = data;

    g_free(terrain->home);
    g_ptr_array_unref(terrain->mounts);
    places_unref(terrain->places);
}

void terrain_unref(struct terrain *terrain)
{
    g_atomic_rc_box_release_full(terrain, terrain_clear);
}

gboolean terrain_may_have_project(const struct terrain *terrain, const char *folder)
{
    return folder && *folder == '/' && !g_str_equal(folder, "/") &&
           !g_str_equal(folder, terrain->home) && !path_is_below_any(folder, terrain->mounts);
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

static struct place *find_place(const struct terrain *terrain, const char *real)
{
    /* What a real path lies below is real too. */
    g_autofree char *home =
        path_below(real, terrain->home) ? NULL : resolve(terrain->home, terrain->mounts);
    g_autofree char *folder =
        g_file_test(real, G_FILE_TEST_IS_REGULAR) ? g_path_get_dirname(real) : g_strdup(real);

    return places_find(terrain->places, folder, home ? home : terrain->home);
}

struct place *terrain_survey(const struct terrain *terrain, const char *path, gboolean *in_mount)
{
    g_autofree char *real = resolve(path, terrain->mounts);
    gboolean is_inside = real && path_is_below_any(real, terrain->mounts);

    if (in_mount)
        *in_mount = is_inside;
    return real && !is_inside ? find_place(terrain, real) : NULL;
}
