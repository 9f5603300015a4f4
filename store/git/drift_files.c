/* Only the named files are looked at, so the cost does not grow with the size of the worktree. */
#include "store/git/drift_files.h"

#include <sys/stat.h>

#include "store/base/limits.h"
#include "store/base/path.h"

/* About 10,000 files. A larger index takes longer to load than a reader should wait. */
#define MAX_INDEX_BYTES (1 << 20)

/* "index.ts" may be the end of hundreds of paths. */
#define MAX_CANDIDATES 400

struct search {
    const struct work_scope *scope;
    git_repository *repository;
    struct drift *drift;
    GHashTable *ends;  /* the names that are no path from the root */
    GTree *candidates; /* a set that owns its paths */
};

static void add_candidate(struct search *s, const char *path)
{
    if (g_tree_nnodes(s->candidates) < MAX_CANDIDATES)
        g_tree_insert(s->candidates, g_strdup(path), NULL);
}

static void add_if_named(struct search *s, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (g_hash_table_contains(s->ends, slash + 1))
            add_candidate(s, path);
}

static git_oid blob_then(const struct search *s, const git_tree *then, const char *path)
{
    const struct work_file *file = work_file(s->drift->work, path);
    git_oid blob;

    return file && git_oid_fromstr(&blob, file->blob) == 0 ? blob : repository_blob_in(then, path);
}

static void sort_names(struct search *s, const git_tree *then, const git_tree *now)
{
    for (guint i = 0; i < s->drift->names->len; i++) {
        const char *name = s->drift->names->pdata[i];
        git_oid old = blob_then(s, then, name), new = repository_blob_in(now, name);

        if (!git_oid_is_zero(&old) || !git_oid_is_zero(&new))
            add_candidate(s, name);
        else if (strpbrk(name, "./"))
            g_hash_table_add(s->ends, (gpointer)name);
    }
}

static git_tree *subtree(git_repository *repository, const git_tree_entry *entry)
{
    git_tree *tree;

    return entry && git_tree_entry_type(entry) == GIT_OBJECT_TREE &&
                   git_tree_lookup(&tree, repository, git_tree_entry_id(entry)) == 0
               ? tree
               : NULL;
}

/* Unlike libgit2's own comparison, this does not go into folders that are equal. */
static void search_differences(struct search *s, const git_tree *one, const git_tree *other,
                               const char *folder, guint depth)
{
    for (gsize i = 0; i < git_tree_entrycount(one) && depth < LIMIT_DEPTH; i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(one, i);
        const char *name = git_tree_entry_name(entry);
        const git_tree_entry *twin = other ? git_tree_entry_byname(other, name) : NULL;

        if (twin && git_oid_equal(git_tree_entry_id(entry), git_tree_entry_id(twin)))
            continue;

        g_autofree char *path = path_join(folder, name);
        g_autoptr(git_tree) below = subtree(s->repository, entry);
        g_autoptr(git_tree) twin_below = subtree(s->repository, twin);
        if (below)
            search_differences(s, below, twin_below, path, depth + 1);
        else
            add_if_named(s, path);
    }
}

static void search_index(struct search *s)
{
    g_autofree char *path = g_strconcat(git_repository_path(s->repository), "index", NULL);
    g_autoptr(git_index) index = NULL;
    struct stat status;

    if (stat(path, &status) != 0 || status.st_size > MAX_INDEX_BYTES ||
        git_repository_index(&index, s->repository) != 0)
        return;
    for (gsize i = 0; i < git_index_entrycount(index); i++)
        add_if_named(s, git_index_get_byindex(index, i)->path);
}

static void search_ends(struct search *s, const git_tree *then, const git_tree *now)
{
    for (guint i = 0; s->drift->work && i < s->drift->work->files->len; i++)
        add_if_named(s, work_at(s->drift->work, i)->path);
    search_differences(s, then, now, "", 0);
    search_differences(s, now, then, "", 0);
    search_index(s);
}

/* Besides saving a read, this holds where bytes cannot be compared, as with Git LFS. */
static gboolean is_untouched(const struct work_scope *scope, const struct drift *drift,
                             const char *path)
{
    g_autofree char *file = g_build_filename(scope->root, path, NULL);
    struct stat status;

    if (path_is_below_any(file, scope->mounts))
        return TRUE;
    return lstat(file, &status) == 0 &&
           time_stamp_precedes(time_from_spec(status.st_ctim), drift->written);
}

gboolean drift_files_are_untouched(const struct work_scope *scope, const struct drift *drift)
{
    for (guint i = 0; i < drift->names->len; i++) {
        const char *name = drift->names->pdata[i];

        if (*name && *name != '/' && (strstr(name, "..") || !is_untouched(scope, drift, name)))
            return FALSE;
    }
    return TRUE;
}

static void judge(const struct search *s, const git_tree *then, const char *path)
{
    if (is_untouched(s->scope, s->drift, path))
        return;

    git_oid old = blob_then(s, then, path), new = repository_hash_file(s->repository, path);
    if (!git_oid_equal(&old, &new))
        g_ptr_array_add(git_oid_is_zero(&new) ? s->drift->gone : s->drift->changed, g_strdup(path));
}

gboolean drift_find_files(const struct work_scope *scope, git_repository *repository,
                          const git_commit *then, const git_commit *head, struct drift *drift)
{
    g_autoptr(git_tree) old = NULL;
    g_autoptr(git_tree) new = NULL;
    g_autoptr(GHashTable) ends = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GTree) candidates = g_tree_new_full(path_compare, NULL, g_free, NULL);
    struct search s = {scope, repository, drift, ends, candidates};

    if (git_commit_tree(&old, then) != 0 || git_commit_tree(&new, head) != 0)
        return FALSE;
    sort_names(&s, old, new);
    if (g_hash_table_size(ends) > 0)
        search_ends(&s, old, new);
    for (GTreeNode *node = g_tree_node_first(candidates); node; node = g_tree_node_next(node))
        judge(&s, old, g_tree_node_key(node));
    return TRUE;
}
