#include "tools/cli/project_arg.h"

#include "fs/control/client.h"
#include "store/os/mountinfo.h"

struct checkout *project_arg_of_folder(const struct paths *paths, const char *folder)
{
    g_autofree char *real = paths_resolve(folder);

    return real && !mountinfo_is_inside(real) ? checkout_find(real, paths->home) : NULL;
}

/* Worktrees go by their repository's name, so a name means the main one. */
static struct checkout *find_by_name(const struct paths *paths, const char *name, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) request = client_new_request("projects");
    g_autoptr(Checkout) found = NULL;
    const json_t *project;
    size_t i;

    json_object_set_new(request, "name", wire_from_string(name));
    g_autoptr(json_t) reply = client_read(paths, request, &cause);
    if (!reply && cause->code != ENOENT) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    json_array_foreach (json_object_get(reply, "projects"), i, project) {
        g_autofree char *root = wire_get_path(project);
        g_autoptr(Checkout) here = project_arg_of_folder(paths, root);

        if (here && found && !g_str_equal(here->root, found->root)) {
            error_set(error, EINVAL, "both %s and %s are called \"%s\"; give the folder",
                      found->root, here->root, name);
            return NULL;
        }
        if (!found)
            found = g_steal_pointer(&here);
    }
    if (!found)
        error_set(error, ENOENT,
                  "\"%s\" is neither a folder nor a project that batonfs has seen; give the "
                  "project's folder",
                  name);
    return g_steal_pointer(&found);
}

struct checkout *project_arg_parse(const struct paths *paths, const char *word, GError **error)
{
    gboolean is_folder = g_file_test(word, G_FILE_TEST_IS_DIR);
    struct checkout *checkout = is_folder ? project_arg_of_folder(paths, word) : NULL;

    /* Among the handoffs, a project's name is often that of a folder too. */
    if (!checkout && (!is_folder || (!strchr(word, '/') && *word != '.')))
        return find_by_name(paths, word, error);
    if (!checkout)
        error_set(error, EINVAL,
                  "%s is no project: the home folder, / and the inside of a mount never are", word);
    return checkout;
}
