#include "store/git/commits.h"

#include "store/base/limits.h"
#include "store/git/repository.h"

struct commits *commits_new(const char *from, const char *to, gint64 since)
{
    struct commits commits = {g_strdup(from), g_strdup(to), since,
                              .lines = g_ptr_array_new_with_free_func(g_free)};

    return g_memdup2(&commits, sizeof commits);
}

void commits_free(struct commits *commits)
{
    g_free(commits->from);
    g_free(commits->to);
    g_ptr_array_unref(commits->lines);
    g_free(commits);
}

/* Returns whether the walk is to go on. */
static gboolean take(struct commits *commits, git_commit *commit)
{
    const char *subject = git_commit_summary(commit);

    if (git_commit_time(commit) < commits->since / SECOND)
        return FALSE;
    if (commits->lines->len < COMMITS_MAX_LISTED)
        g_ptr_array_add(commits->lines, g_strdup_printf("%.*s %s", COMMITS_SHORT_ID,
                                                        git_oid_tostr_s(git_commit_id(commit)),
                                                        subject ? subject : ""));
    return ++commits->count < COMMITS_MAX_COUNTED;
}

static gboolean walk_graph(git_repository *repository, struct commits *commits,
                           const git_commit *from, const git_commit *to)
{
    g_autoptr(git_revwalk) walk = NULL;
    git_oid id;
    int result;

    if (git_revwalk_new(&walk, repository) != 0 || git_revwalk_push(walk, git_commit_id(to)) != 0 ||
        (from && git_revwalk_hide(walk, git_commit_id(from)) != 0))
        return FALSE;
    while ((result = git_revwalk_next(&id, walk)) == 0) {
        g_autoptr(git_commit) commit = NULL;

        if (git_commit_lookup(&commit, repository, &id) != 0)
            return FALSE;
        if (!take(commits, commit))
            return TRUE;
    }
    return result == GIT_ITEROVER;
}

/* Before 1.7, libgit2's walk fails at the edge of a shallow clone, even if it need not go there. */
static gboolean walk_first_parents(struct commits *commits, const git_commit *from, git_commit *to)
{
    g_autoptr(git_commit) commit = NULL;

    commits->count = 0;
    g_ptr_array_set_size(commits->lines, 0);
    git_commit_dup(&commit, to);
    while (!(from && git_oid_equal(git_commit_id(commit), git_commit_id(from))) &&
           take(commits, commit)) {
        g_autoptr(git_commit) child = g_steal_pointer(&commit);

        if (git_commit_parent(&commit, child, 0) != 0)
            return FALSE;
    }
    return TRUE;
}

void commits_find(git_repository *repository, struct commits *commits)
{
    g_autoptr(git_commit) from = repository_commit(repository, commits->from);
    g_autoptr(git_commit) to = repository_commit(repository, commits->to);

    commits->known =
        to && (from || !*commits->from) &&
        (g_str_equal(commits->from, commits->to) || walk_graph(repository, commits, from, to) ||
         walk_first_parents(commits, from, to));
}

void commits_find_all(const char *root, GPtrArray *questions)
{
    g_autoptr(git_repository) repository = questions->len ? repository_open(root) : NULL;

    for (guint i = 0; repository && i < questions->len; i++)
        commits_find(repository, questions->pdata[i]);
}
