#include "fs/caller/survey.h"

#include "store/base/limits.h"
#include "store/base/path.h"

struct survey *survey_new(const char *path, const char *home, GPtrArray *mounts,
                          struct stall *stall)
{
    struct survey *survey = g_new0(struct survey, 1);

    survey->path = g_strdup(path);
    survey->home = g_strdup(home);
    survey->mounts = g_ptr_array_ref(mounts);
    survey->stall = stall;
    return survey;
}

void survey_free(gpointer data)
{
    struct survey *survey = data;

    g_clear_pointer(&survey->stall, stalls_leave);
    place_free(survey->place);
    g_ptr_array_unref(survey->mounts);
    g_free(survey->home);
    g_free(survey->path);
    g_free(survey);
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

static struct place *find_place(const struct survey *survey, const char *real)
{
    g_autofree char *home = resolve(survey->home, survey->mounts);
    g_autofree char *folder =
        g_file_test(real, G_FILE_TEST_IS_REGULAR) ? g_path_get_dirname(real) : g_strdup(real);

    return place_find(folder, home ? home : survey->home);
}

void survey_caller(gpointer data)
{
    struct survey *survey = data;
    g_autofree char *real = resolve(survey->path, survey->mounts);

    survey->in_mount = real && path_is_below_any(real, survey->mounts);
    if (real && !survey->in_mount)
        survey->place = find_place(survey, real);
    g_clear_pointer(&survey->stall, stalls_leave);
}
