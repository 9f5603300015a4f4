#include "fs/sync/check_remote.h"

struct sync_check {
    GPtrArray *checkouts;
    gboolean is_new;
    char *root;
};

struct sync_check *sync_check_new(struct db *db, gboolean is_new, const char *root, GError **error)
{
    GPtrArray *checkouts = db_checkout_list(db, error);

    return checkouts ? g_memdup2(&(struct sync_check){checkouts, is_new, g_strdup(root)},
                                 sizeof(struct sync_check))
                     : NULL;
}

void sync_check_free(struct sync_check *check)
{
    g_ptr_array_unref(check->checkouts);
    g_free(check->root);
    g_free(check);
}

/* A user may well clone the notes to look at them, which makes them no project. */
static gboolean shows_notes(const char *root)
{
    g_autofree char *path = g_build_filename(root, LAYOUT_README, NULL);
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    g_autoptr(GBytes) readme = file ? g_mapped_file_get_bytes(file) : NULL;

    return layout_check(readme, "", NULL);
}

/* A project that is no longer here stops no sync that runs: its user could do nothing about it. */
static const char *find_project(const struct sync_check *check, const struct remote *remote)
{
    if (check->root && remote_is_of(remote, check->root) && !shows_notes(check->root))
        return check->root;
    for (guint i = 0; i < check->checkouts->len; i++) {
        const struct db_checkout *checkout = check->checkouts->pdata[i];

        if (((check->is_new && (remote_has_key(remote, checkout->project) ||
                                remote_has_key(remote, checkout->alias))) ||
             (*checkout->root == '/' && remote_is_of(remote, checkout->root))) &&
            !shows_notes(checkout->root))
            return checkout->root;
    }
    return NULL;
}

gboolean sync_check_run(const struct sync_check *check, const struct remote *remote, gboolean fetch,
                        GError **error)
{
    const char *root = find_project(check, remote);
    g_autofree char *code = NULL;

    if (root)
        return failure(error, EPERM, "%s belongs to the project in %s, " SYNC_CHECK_ADVICE,
                       remote->url, root);
    if (fetch && !remote_find_code(remote, &code, error))
        return FALSE;
    return !code || failure(error, EPERM, "%s holds a project's files (%s), " SYNC_CHECK_ADVICE,
                            remote->url, code);
}
