#include "store/git/merged.h"

#include "store/git/commits.h"
#include "store/git/trees.h"

/* How many of `paths` differ between two commits; -1 if that is unknown. */
static gint count_differing(struct repository *repository, const GPtrArray *paths, const char *one,
                            const char *other)
{
    g_autoptr(GHashTable) first = trees_blobs(repository, one, paths);
    g_autoptr(GHashTable) second = first ? trees_blobs(repository, other, paths) : NULL;
    gint count = 0;

    for (guint i = 0; second && i < paths->len; i++)
        count += !g_str_equal(blob_at(first, paths->pdata[i]), blob_at(second, paths->pdata[i]));
    return second ? count : -1;
}

/* For each line of `commits`, as `git diff-tree` reads them, a line "PATCH-ID COMMIT"; or NULL. */
static GString *patch_ids(struct program *program, const GString *commits, const GPtrArray *paths)
{
    struct program_call diff = {.words = WORDS("diff-tree", "--stdin", "-r", "-U0", "--full-index",
                                               "--no-ext-diff", "--no-textconv"),
                                .paths = paths,
                                .input = commits};
    g_autoptr(GString) patches = commits ? program_run(program, &diff) : NULL;
    struct program_call hash = {.words = WORDS("patch-id", "--stable"), .input = patches};

    return patches ? program_run(program, &hash) : NULL;
}

static GString *patch_ids_between(struct program *program, const char *from, const char *to,
                                  const GPtrArray *paths)
{
    struct program_call list = {.words = WORDS("rev-list", "--no-merges", to, "--not", from),
                                .paths = paths};
    g_autoptr(GString) commits = program_run(program, &list);

    return patch_ids(program, commits, paths);
}

/* Both are from patch_ids(). */
static gboolean has_all(const GString *found, const GString *wanted)
{
    if (!wanted || wanted->len == 0)
        return FALSE;

    g_auto(GStrv) lines = g_strsplit(wanted->str, "\n", -1);
    for (char **line = lines; *line; line++)
        if (!memmem(found->str, found->len, *line, strcspn(*line, " ")))
            return FALSE;
    return TRUE;
}

/* Whether `main` has the changes from `base` to `tip` in one commit, or commit for commit. */
static gboolean has_same_patches(struct program *program, const char *main, const char *base,
                                 const char *tip, const GPtrArray *changed)
{
    g_autoptr(GPtrArray) paths =
        changed->len <= PROGRAM_MAX_PATHS ? program_batch(changed, 0) : NULL;
    g_autoptr(GString) found = patch_ids_between(program, base, main, paths);
    g_autoptr(GString) whole = g_string_new(NULL);

    if (!found)
        return FALSE;
    g_string_printf(whole, "%s %s\n", tip, base);

    g_autoptr(GString) squashed = patch_ids(program, whole, paths);
    if (has_all(found, squashed))
        return TRUE;

    g_autoptr(GString) rebased = patch_ids_between(program, base, tip, paths);
    return has_all(found, rebased);
}

/* Starting git takes long, so it is only asked if `main` has changed all the files that `tip` has.
 */
static gboolean is_copied(struct repository *repository, const char *main, const char *tip)
{
    g_autofree char *base = commits_merge_base(repository, main, tip);
    g_autoptr(GPtrArray) paths =
        base && !g_str_equal(base, main) ? trees_differences(repository, base, tip) : NULL;
    gint changed = paths ? count_differing(repository, paths, base, tip) : -1;

    return changed > 0 && count_differing(repository, paths, base, main) >= changed &&
           (count_differing(repository, paths, tip, main) == 0 ||
            has_same_patches(repository->program, main, base, tip, paths));
}

/* The default branch also contains a branch that was just made from it, and that is not merged. */
static gboolean is_merged_into(struct repository *repository, const char *target,
                               const char *branch, const char *then)
{
    g_autofree char *main = repository_resolve(repository, target);

    if (!main)
        return FALSE;

    g_autofree char *reference = g_strconcat("refs/heads/", branch, NULL);
    g_autofree char *tip = repository_resolve(repository, reference);
    g_autofree char *merge = g_strconcat("merge ", branch, ":", NULL);
    const char *last = tip ? tip : then;

    if (commits_count(repository, main, last) != 0)
        return is_copied(repository, main, last);
    return commits_came_by_merge(repository, main, last) ||
           (tip ? repository_has_logged(repository, reference, "commit")
                : repository_has_logged(repository, target, merge));
}

char *merged_into(struct repository *repository, const char *branch, const char *then)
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
