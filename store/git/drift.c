#include "store/git/drift.h"

#include "store/git/commits.h"
#include "store/git/drift_files.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reflog, git_reflog_free)

struct drift *drift_new(const char *branch, const char *commit, struct work *work, GPtrArray *names)
{
    struct drift drift = {.branch = g_strdup(branch),
                          .commit = g_strdup(commit),
                          .work = work,
                          .names = names,
                          .changed = g_ptr_array_new_with_free_func(g_free),
                          .gone = g_ptr_array_new_with_free_func(g_free)};

    return g_memdup2(&drift, sizeof drift);
}

void drift_free(struct drift *drift)
{
    g_free(drift->branch);
    g_free(drift->commit);
    work_free(drift->work);
    g_ptr_array_unref(drift->names);
    g_free(drift->merged_into);
    g_ptr_array_unref(drift->changed);
    g_ptr_array_unref(drift->gone);
    g_free(drift);
}

static gint count_between(git_repository *repository, const git_commit *from, const git_commit *to)
{
    char from_id[WORK_ID_SIZE], to_id[WORK_ID_SIZE];
    g_autoptr(Commits) commits =
        commits_new(git_oid_tostr(from_id, sizeof from_id, git_commit_id(from)),
                    git_oid_tostr(to_id, sizeof to_id, git_commit_id(to)), 0);

    commits_find(repository, commits);
    return commits->known ? (gint)commits->count : -1;
}

static gboolean contains(git_repository *repository, const git_commit *tip, const git_commit *old)
{
    return count_between(repository, tip, old) == 0;
}

static gboolean has_logged(git_repository *repository, const char *reference, const char *action)
{
    g_autoptr(git_reflog) log = NULL;

    if (git_reflog_read(&log, repository, reference) != 0)
        return FALSE;
    for (gsize i = 0; i < git_reflog_entrycount(log); i++) {
        const char *message = git_reflog_entry_message(git_reflog_entry_byindex(log, i));

        if (message && g_str_has_prefix(message, action))
            return TRUE;
    }
    return FALSE;
}

/* Whether `commit`, which `tip` contains, came in by a merge rather than lying on its own line. */
static gboolean came_by_merge(git_commit *tip, const git_commit *commit)
{
    g_autoptr(git_commit) at = NULL;

    git_commit_dup(&at, tip);
    for (guint i = 0; i < COMMITS_MAX_COUNTED; i++) {
        g_autoptr(git_commit) child = g_steal_pointer(&at);

        if (git_oid_equal(git_commit_id(child), git_commit_id(commit)))
            return FALSE;
        if (git_commit_time(child) < git_commit_time(commit) ||
            git_commit_parent(&at, child, 0) != 0)
            return TRUE;
    }
    return FALSE;
}

/* The default branch also contains a branch that was just made from it, and that is not merged. */
static gboolean is_merged_into(git_repository *repository, const char *target, const char *branch,
                               const git_commit *then)
{
    g_autofree char *reference = g_strconcat("refs/heads/", branch, NULL);
    g_autoptr(git_commit) tip = repository_tip(repository, reference);
    g_autoptr(git_commit) main = repository_tip(repository, target);
    g_autofree char *merge = g_strconcat("merge ", branch, ":", NULL);

    return main && contains(repository, main, tip ? tip : then) &&
           (came_by_merge(main, tip ? tip : then) ||
            (tip ? has_logged(repository, reference, "commit")
                 : has_logged(repository, target, merge)));
}

static char *find_merge(git_repository *repository, const char *branch, const git_commit *then)
{
    static const char *const prefixes[] = {"refs/heads/", "refs/remotes/origin/"};
    g_autofree char *chosen =
        repository_symbolic_target(repository, "refs/remotes/origin/HEAD", prefixes[1]);
    const char *const defaults[] = {chosen ? chosen : "main", chosen ? NULL : "master", NULL};

    if (!*branch || g_strv_contains(defaults, branch))
        return NULL;
    for (const char *const *name = defaults; *name; name++) {
        for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
            g_autofree char *target = g_strconcat(prefixes[i], *name, NULL);

            if (is_merged_into(repository, target, branch, then))
                return g_strdup(*name);
        }
    }
    return NULL;
}

/*
 * A file also differs after a reset or on another branch, so other bytes count only in new commits.
 */
static gboolean has_landed(const struct work *work, const git_commit *head, gboolean has_grown)
{
    g_autoptr(git_tree) tree = NULL;

    if (!work || git_commit_tree(&tree, head) != 0)
        return FALSE;
    for (guint i = 0; i < work->files->len; i++) {
        const struct work_file *file = work_at(work, i);
        git_oid blob = repository_blob_in(tree, file->path);
        gboolean is_as_left = git_oid_streq(&blob, file->blob) == 0;
        gboolean is_new = git_oid_streq(&blob, file->base) != 0;

        if (has_grown ? is_as_left || is_new : is_as_left && is_new)
            return TRUE;
    }
    return FALSE;
}

static void find(const struct work_scope *scope, git_repository *repository, const git_commit *head,
                 struct drift *drift)
{
    g_autoptr(git_commit) then = repository_commit(repository, drift->commit);

    if (!then) {
        drift->state = *drift->commit ? DRIFT_NO_COMMIT : DRIFT_UNKNOWN;
        drift->landed = has_landed(drift->work, head, !*drift->commit);
        return;
    }
    if (!drift_find_files(scope, repository, then, head, drift))
        return;
    drift->state = DRIFT_KNOWN;
    if (drift->unmoved)
        return;

    g_autofree char *branch = repository_symbolic_target(repository, "HEAD", "refs/heads/");
    gboolean is_same_branch = g_strcmp0(branch ? branch : "", drift->branch) == 0;
    drift->ahead = count_between(repository, then, head);
    drift->behind = count_between(repository, head, then);
    drift->landed = has_landed(drift->work, head, drift->ahead > 0 && is_same_branch);
    drift->merged_into = find_merge(repository, drift->branch, then);
}

void drift_find_all(const struct work_scope *scope, GPtrArray *questions)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();

    /* Opening the repository takes longer than all else that a session's start does. */
    for (guint i = 0; i < questions->len; i++) {
        struct drift *drift = questions->pdata[i];

        if (drift->unmoved && drift_files_are_untouched(scope, drift))
            drift->state = DRIFT_KNOWN;
        else
            g_ptr_array_add(open, drift);
    }

    g_autoptr(git_repository) repository = open->len ? repository_open(scope->root) : NULL;
    g_autoptr(git_commit) head = repository ? repository_tip(repository, "HEAD") : NULL;
    for (guint i = 0; head && i < open->len && g_get_monotonic_time() < scope->deadline; i++)
        find(scope, repository, head, open->pdata[i]);
}
