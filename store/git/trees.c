#include "store/git/trees.h"

#include <limits.h>

#include "store/base/limits.h"
#include "store/base/path.h"

git_tree *trees_library_tree(const struct repository *repository, const char *commit)
{
    g_autoptr(git_commit) found = repository_commit(repository->library, commit);
    git_tree *tree;

    return found && git_commit_tree(&tree, found) == 0 ? tree : NULL;
}

static gboolean blobs_by_library(const git_tree *tree, const GPtrArray *paths, GHashTable *blobs)
{
    for (guint i = 0; tree && i < paths->len; i++) {
        git_oid blob = repository_blob_in(tree, paths->pdata[i]);

        if (!git_oid_is_zero(&blob))
            g_hash_table_insert(blobs, g_strdup(paths->pdata[i]), g_strdup(git_oid_tostr_s(&blob)));
    }
    return tree != NULL;
}

/* git refuses all paths for one that is empty or leads out of the worktree. */
static gboolean can_be_in_tree(const char *path)
{
    g_autofree char *plain = g_canonicalize_filename(path, "/");

    return *path && strlen(path) < PATH_MAX && g_str_equal(plain + 1, path);
}

static gboolean blobs_by_program(struct program *program, const char *commit,
                                 const GPtrArray *paths, GHashTable *blobs)
{
    g_autoptr(GPtrArray) possible = g_ptr_array_new();

    for (guint i = 0; i < paths->len; i++)
        if (can_be_in_tree(paths->pdata[i]))
            g_ptr_array_add(possible, paths->pdata[i]);
    for (guint start = 0; start < possible->len; start += PROGRAM_MAX_PATHS) {
        g_autoptr(GPtrArray) batch = program_batch(possible, start);
        struct program_call call = {.words = WORDS("ls-tree", "-z", commit), .paths = batch};
        g_autoptr(GPtrArray) entries = program_list(program, &call, '\0');

        if (!entries)
            return FALSE;
        for (guint i = 0; i < entries->len; i++) {
            /* The mode, the type, the id and the path. */
            g_auto(GStrv) fields = g_strsplit_set(entries->pdata[i], " \t", 4);

            if (g_strv_length(fields) == 4 && g_str_equal(fields[1], "blob"))
                g_hash_table_insert(blobs, g_strdup(fields[3]), g_strdup(fields[2]));
        }
    }
    return TRUE;
}

GHashTable *trees_blobs(struct repository *repository, const char *commit, const GPtrArray *paths)
{
    g_autoptr(GHashTable) blobs = blobs_new();

    if (!commit || paths->len == 0)
        return g_steal_pointer(&blobs);

    g_autoptr(git_tree) tree = trees_library_tree(repository, commit);
    return blobs_by_library(tree, paths, blobs) ||
                   blobs_by_program(repository->program, commit, paths, blobs)
               ? g_steal_pointer(&blobs)
               : NULL;
}

static git_tree *subtree(git_repository *library, const git_tree_entry *entry)
{
    git_tree *tree;

    return entry && git_tree_entry_type(entry) == GIT_OBJECT_TREE &&
                   git_tree_lookup(&tree, library, git_tree_entry_id(entry)) == 0
               ? tree
               : NULL;
}

/* Unlike libgit2's own comparison, this does not go into folders that are equal. */
static void add_unmatched(const git_tree *one, const git_tree *other, const char *folder,
                          GHashTable *paths)
{
    for (gsize i = 0; i < git_tree_entrycount(one) && path_depth(folder) < LIMIT_DEPTH; i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(one, i);
        const char *name = git_tree_entry_name(entry);
        const git_tree_entry *twin = other ? git_tree_entry_byname(other, name) : NULL;

        if (twin && git_oid_equal(git_tree_entry_id(entry), git_tree_entry_id(twin)) &&
            git_tree_entry_filemode(entry) == git_tree_entry_filemode(twin))
            continue;

        g_autofree char *path = path_join(folder, name);
        g_autoptr(git_tree) below = subtree(git_tree_owner(one), entry);
        g_autoptr(git_tree) sha256_remote_below = subtree(git_tree_owner(one), twin);
        if (below)
            add_unmatched(below, sha256_remote_below, path, paths);
        else
            g_hash_table_add(paths, g_steal_pointer(&path));
    }
}

static GPtrArray *differences_by_library(const git_tree *one, const git_tree *other)
{
    g_autoptr(GHashTable) set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter each;
    gpointer path;

    add_unmatched(one, other, "", set);
    add_unmatched(other, one, "", set);
    for (g_hash_table_iter_init(&each, set); g_hash_table_iter_next(&each, &path, NULL);)
        g_ptr_array_add(paths, g_strdup(path));
    path_sort(paths);
    return paths;
}

GPtrArray *trees_differences(struct repository *repository, const char *one, const char *other)
{
    if (g_str_equal(one, other))
        return g_ptr_array_new();

    g_autoptr(git_tree) first = trees_library_tree(repository, one);
    g_autoptr(git_tree) second = trees_library_tree(repository, other);
    struct program_call call = {
        .words = WORDS("diff-tree", "-r", "-z", "--name-only", one, other, "--")};

    return first && second ? differences_by_library(first, second)
                           : program_list(repository->program, &call, '\0');
}
