#include "tools/cli/project_arg.h"

#include "store/os/mountinfo.h"
#include "store/db/session.h"

struct place *project_of_folder(const struct paths *paths, const char *folder)
{
    g_autofree char *real = paths_resolve(folder);

    return real && !mountinfo_is_inside(real) ? place_find(real, paths->home) : NULL;
}

/* Worktrees go by their repository's name, so a name means the main one. */
static struct place *find_by_name(const struct paths *paths, const char *name, GError **error)
{
    g_autoptr(Db) db = db_open(paths->store, DB_READ, NULL);
    g_autoptr(GPtrArray) known = db ? db_checkout_list(db, NULL) : NULL;
    g_autoptr(Place) found = NULL;

    for (guint i = 0; known && i < known->len; i++) {
        const struct db_checkout *checkout = known->pdata[i];
        g_autoptr(Place) place = g_str_equal(checkout->name, name)
                                     ? project_of_folder(paths, checkout->main_root)
                                     : NULL;

        if (place && found && !g_str_equal(place->root, found->root)) {
            error_set(error, EINVAL, "both %s and %s are called \"%s\"; give the folder",
                      found->root, place->root, name);
            return NULL;
        }
        if (!found)
            found = g_steal_pointer(&place);
    }
    if (!found)
        error_set(error, ENOENT,
                  "\"%s\" is neither a folder nor a project that batonfs has seen; give the "
                  "project's folder",
                  name);
    return g_steal_pointer(&found);
}

struct place *project_parse(const struct paths *paths, const char *word, GError **error)
{
    gboolean is_folder = g_file_test(word, G_FILE_TEST_IS_DIR);
    struct place *place = is_folder ? project_of_folder(paths, word) : NULL;

    /* Among the handoffs, a project's name is often that of a folder too. */
    if (!place && (!is_folder || (!strchr(word, '/') && *word != '.')))
        return find_by_name(paths, word, error);
    if (!place)
        error_set(error, EINVAL,
                  "%s is no project: the home folder, / and the inside of a mount never are", word);
    return place;
}
