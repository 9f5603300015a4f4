#include "store/git/commits.h"

#include "store/base/limits.h"
#include "store/git/trees.h"
#include "store/git/worktree.h"

struct commits *commits_new(const char *from, const char *to, gint64 since)
{
    struct commits commits = {g_strdup(from), g_strdup(to), since,
                              .lines = g_ptr_array_new_with_free_func(g_free),
                              .paths = g_ptr_array_new_with_free_func(g_free)};

    return g_memdup2(&commits, sizeof commits);
}

void commits_free(struct commits *commits)
{
    g_free(commits->from);
    g_free(commits->to);
    g_ptr_array_unref(commits->lines);
    g_ptr_array_unref(commits->paths);
    g_free(commits);
}

/* As struct commits asks, or along first parents only. */
struct range {
    const char *from, *to;
    gint64 since;
    gboolean first_parents;
};

struct step {
    char *line;
    char *parent; /* the first, or "" */
    char *id;
    gint64 seconds;
    gboolean is_merge;
};

static void step_clear(gpointer data)
{
    struct step *step = data;

    g_free(step->line);
    g_free(step->parent);
    g_free(step->id);
}

/* Returns whether the walk is to go on. */
static gboolean take(GArray *steps, const struct range *range, const char *id, gint64 seconds,
                     const char *parents, gboolean is_merge, const char *subject)
{
    if (seconds < range->since / SECOND)
        return FALSE;

    struct step step = {g_strdup_printf("%.*s %s", COMMITS_SHORT_ID, id, subject ? subject : ""),
                        g_strndup(parents, strcspn(parents, " ")), g_strdup(id), seconds, is_merge};
    g_array_append_val(steps, step);
    return steps->len < COMMITS_MAX_COUNTED;
}

/* Before 1.7, libgit2 fails at the edge of a shallow clone, even if it need not go there. */
static gboolean walk_by_library(git_repository *library, const struct range *range, GArray *steps)
{
    g_autoptr(git_revwalk) walk = NULL;
    git_oid id;
    int result;

    if (!library || git_revwalk_new(&walk, library) != 0 || git_oid_fromstr(&id, range->to) != 0 ||
        git_revwalk_push(walk, &id) != 0 ||
        (*range->from &&
         (git_oid_fromstr(&id, range->from) != 0 || git_revwalk_hide(walk, &id) != 0)))
        return FALSE;
    if (range->first_parents)
        git_revwalk_simplify_first_parent(walk);
    while ((result = git_revwalk_next(&id, walk)) == 0) {
        g_autoptr(git_commit) commit = NULL;
        char parent[GIT_OID_HEXSZ + 1];

        if (git_commit_lookup(&commit, library, &id) != 0)
            return FALSE;
        git_oid_tostr(parent, sizeof parent, git_commit_parent_id(commit, 0));
        if (!take(steps, range, git_oid_tostr_s(&id), git_commit_time(commit), parent,
                  git_commit_parentcount(commit) > 1, git_commit_summary(commit)))
            return TRUE;
    }
    return result == GIT_ITEROVER;
}

static gboolean walk_by_program(struct program *program, const struct range *range, GArray *steps)
{
    static const char most[] = "--max-count=" G_STRINGIFY(COMMITS_MAX_COUNTED);
    g_autofree char *span = g_strconcat(range->from, *range->from ? ".." : "", range->to, NULL);
    g_autoptr(GPtrArray) no_paths = g_ptr_array_new();
    struct program_call call = {.words = WORDS("rev-list", most, "--no-commit-header",
                                               "--encoding=UTF-8", "--format=%H,%ct,%P,%s", span,
                                               range->first_parents ? "--first-parent" : NULL),
                                .paths = no_paths};
    g_autoptr(GPtrArray) lines = program_list(program, &call, '\n');

    g_array_set_size(steps, 0);
    for (guint i = 0; lines && i < lines->len; i++) {
        g_auto(GStrv) fields = g_strsplit(lines->pdata[i], ",", 4);

        if (g_strv_length(fields) < 4 ||
            !take(steps, range, fields[0], g_ascii_strtoll(fields[1], NULL, 10), fields[2],
                  strchr(fields[2], ' ') != NULL, fields[3]))
            break;
    }
    return lines != NULL;
}

/* An array of struct step, newest first. NULL if it is unknown. */
static GArray *walk(struct repository *repository, const struct range *range)
{
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(struct step));

    g_array_set_clear_func(steps, step_clear);
    return g_str_equal(range->from, range->to) ||
                   walk_by_library(repository->library, range, steps) ||
                   walk_by_program(repository->program, range, steps)
               ? g_steal_pointer(&steps)
               : NULL;
}

gint commits_count(struct repository *repository, const char *from, const char *to)
{
    g_autoptr(GArray) steps = walk(repository, &(struct range){.from = from, .to = to});

    return steps ? (gint)steps->len : -1;
}

gboolean commits_came_by_merge(struct repository *repository, const char *tip, const char *commit)
{
    g_autoptr(GArray) steps = walk(repository, &(struct range){commit, tip, 0, TRUE});

    return steps && steps->len > 0 && steps->len < COMMITS_MAX_COUNTED &&
           !g_str_equal(g_array_index(steps, struct step, steps->len - 1).parent, commit);
}

char *commits_merge_base(struct repository *repository, const char *one, const char *other)
{
    git_oid first, second, base;

    if (repository->library && git_oid_fromstr(&first, one) == 0 &&
        git_oid_fromstr(&second, other) == 0 &&
        git_merge_base(&base, repository->library, &first, &second) == 0)
        return g_strdup(git_oid_tostr_s(&base));
    return repository_ask(repository, WORDS("merge-base", one, other));
}

static void add_paths(struct repository *repository, const struct step *step, GPtrArray *paths)
{
    g_autoptr(GPtrArray) changed = *step->parent
                                       ? trees_differences(repository, step->parent, step->id)
                                       : worktree_tracked(repository);

    for (guint i = 0; changed && i < changed->len; i++)
        g_ptr_array_add(paths, g_strdup(changed->pdata[i]));
}

static void find(struct repository *repository, struct commits *commits)
{
    g_autofree char *to = g_str_equal(commits->to, "HEAD") ? repository_resolve(repository, "HEAD")
                                                           : g_strdup(commits->to);

    if (!to || !repository_has_commit(repository, to) ||
        (*commits->from && !repository_has_commit(repository, commits->from)))
        return;

    g_autoptr(GArray) steps =
        walk(repository, &(struct range){commits->from, to, commits->since, FALSE});
    commits->known = steps != NULL;
    commits->count = steps ? steps->len : 0;
    for (guint i = 0; i < MIN(commits->count, COMMITS_MAX_LISTED); i++) {
        const struct step *step = &g_array_index(steps, struct step, i);

        g_ptr_array_add(commits->lines, g_strdup(step->line));
        if (commits->until && !step->is_merge && step->seconds <= commits->until / SECOND)
            add_paths(repository, step, commits->paths);
    }
}

void commits_find_all(const char *root, gint64 deadline, GPtrArray *questions)
{
    g_autoptr(Repository) repository = questions->len ? repository_open(root, deadline) : NULL;

    for (guint i = 0; repository && i < questions->len; i++)
        find(repository, questions->pdata[i]);
}
