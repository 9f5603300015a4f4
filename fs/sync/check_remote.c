#include "fs/sync/check_remote.h"

struct check_remote {
    GPtrArray *checkouts;
    gboolean is_new;
    char *root;
};

struct check_remote *check_remote_new(struct db *db, gboolean is_new, const char *root,
                                      GError **error)
{
    GPtrArray *checkouts = db_checkout_list(db, error);

    return checkouts ? g_memdup2(&(struct check_remote){checkouts, is_new, g_strdup(root)},
                                 sizeof(struct check_remote))
                     : NULL;
}

void check_remote_free(struct check_remote *check)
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
static const char *find_project(const struct check_remote *check, const struct remote *remote)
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

/* A remote_tip_func. It lets through only what a forge puts into a new repository, and notes. */
static gboolean check_tip(struct sync_repo *sync_repo, const char *commit, const char *name,
                          gpointer url, GError **error)
{
    static const char fresh[] =
        "^(?:\\.git(?:ignore|attributes|keep)|(?:readme|(?:un)?licen[cs]e|copying)"
        "(?:[-.](?:md|markdown|txt|rst|adoc|org|en|mit|apache))*)$";
    static const char of_notes[] = "^(?:projects|agents|no-project)/$";
    g_autoptr(GBytes) readme = sync_repo_read_file(sync_repo, commit, LAYOUT_README);
    g_autoptr(GPtrArray) files = sync_repo_top_names(sync_repo, commit, error);
    gboolean is_notes = layout_check(readme, "", NULL);

    for (guint i = 0; files && i < files->len; i++) {
        const char *file = files->pdata[i];

        if (!g_regex_match_simple(fresh, file, G_REGEX_CASELESS | G_REGEX_RAW, 0) &&
            !(is_notes && g_regex_match_simple(of_notes, file, G_REGEX_RAW, 0)))
            return failure(error, EPERM,
                           "%s holds a project's files (%s on %s), " SYNC_CHECK_ADVICE,
                           (const char *)url, file, name);
    }
    return files != NULL;
}

gboolean check_remote_run(const struct check_remote *check, const struct remote *remote,
                          gboolean fetch, GError **error)
{
    const char *root = find_project(check, remote);

    if (root)
        return failure(error, EPERM, "%s belongs to the project in %s, " SYNC_CHECK_ADVICE,
                       remote->url, root);
    return !fetch || remote_visit_others(remote, check_tip, (gpointer)remote->url, error);
}
