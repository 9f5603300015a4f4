/* Only the named files are looked at on the disk, however large the worktree is. */
#include "store/git/drift_files.h"

#include <sys/stat.h>

#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/git/name_cache.h"
#include "store/git/trees.h"
#include "store/git/worktree.h"

/* "index.ts" may be the end of hundreds of paths. */
#define MAX_CANDIDATES 400

struct search {
    const struct uncommitted_scope *scope;
    struct repository *repository;
    struct drift *drift;
    GHashTable *ends;  /* the names that are no path from the root */
    GTree *candidates; /* a set that owns its paths */
};

/* A tracked file whose last name is one that was asked for. */
struct namesake {
    char *path;
    gint64 changed;
};

#define NEVER_LOOK G_MININT64

/* When the file last changed: NEVER_LOOK for one on our own mounts, and G_MAXINT64 if it is gone.
 */
static gint64 change_time(const struct uncommitted_scope *scope, const char *path)
{
    g_autofree char *file = g_build_filename(scope->root, path, NULL);
    struct stat status;

    if (path_is_below_any(file, scope->mounts))
        return NEVER_LOOK;
    return lstat(file, &status) == 0 ? time_from_spec(status.st_ctim) : G_MAXINT64;
}

/* Besides saving a read, this holds where bytes cannot be compared, as with Git LFS. */
static gboolean is_untouched(const struct drift *drift, gint64 changed)
{
    return changed == NEVER_LOOK || time_stamp_precedes(changed, drift->written);
}

static void add_candidate(struct search *s, const char *path)
{
    if (g_tree_nnodes(s->candidates) < MAX_CANDIDATES &&
        !is_untouched(s->drift, change_time(s->scope, path)))
        g_tree_insert(s->candidates, g_strdup(path), NULL);
}

static void add_if_named(struct search *s, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (g_hash_table_contains(s->ends, slash + 1))
            add_candidate(s, path);
}

static const char *blob_then(const struct drift *drift, GHashTable *committed, const char *path)
{
    const struct uncommitted_file *file = uncommitted_file(drift->work, path);

    return file ? file->blob : blob_at(committed, path);
}

static gboolean sort_names(struct search *s, const char *head)
{
    const struct drift *drift = s->drift;
    g_autoptr(GHashTable) then = trees_blobs(s->repository, drift->commit, drift->names);
    g_autoptr(GHashTable) now = then ? trees_blobs(s->repository, head, drift->names) : NULL;

    for (guint i = 0; now && i < drift->names->len; i++) {
        const char *name = drift->names->pdata[i];

        if (!g_str_equal(blob_then(drift, then, name), NO_BLOB) || g_hash_table_contains(now, name))
            add_candidate(s, name);
        else if (strpbrk(name, "./"))
            g_hash_table_add(s->ends, (gpointer)name);
    }
    return now != NULL;
}

static void namesake_clear(gpointer namesake)
{
    g_free(((struct namesake *)namesake)->path);
}

/* An array of struct namesake, borrowed; or NULL. There may be a thousand, for each handoff. */
static const GArray *find_namesakes(const struct search *s, const char *name)
{
    GArray *found = g_hash_table_lookup(s->repository->namesakes, name);
    g_autoptr(GPtrArray) paths = found ? NULL : name_cache_find(s->repository, name);

    if (!paths)
        return found;
    found = g_array_sized_new(FALSE, FALSE, sizeof(struct namesake), paths->len);
    g_array_set_clear_func(found, namesake_clear);
    for (guint i = 0; i < paths->len; i++) {
        struct namesake file = {.changed = change_time(s->scope, paths->pdata[i])};

        file.path = g_steal_pointer(&paths->pdata[i]);
        g_array_append_val(found, file);
    }
    g_hash_table_insert(s->repository->namesakes, g_strdup(name), found);
    return found;
}

static gboolean search_ends(struct search *s, const char *head)
{
    g_autoptr(GPtrArray) committed = trees_differences(s->repository, s->drift->commit, head);
    g_autofree gpointer *ends = g_hash_table_get_keys_as_array(s->ends, NULL);

    if (!committed)
        return FALSE;
    for (guint i = 0; s->drift->work && i < s->drift->work->files->len; i++)
        add_if_named(s, uncommitted_at(s->drift->work, i)->path);
    for (guint i = 0; i < committed->len; i++)
        add_if_named(s, committed->pdata[i]);
    for (gpointer *end = ends; *end; end++) {
        const GArray *files = find_namesakes(s, *end);

        if (!files)
            return FALSE;
        for (guint i = 0; i < files->len; i++)
            if (!is_untouched(s->drift, g_array_index(files, struct namesake, i).changed))
                add_if_named(s, g_array_index(files, struct namesake, i).path);
    }
    return TRUE;
}

gboolean drift_files_are_untouched(const struct uncommitted_scope *scope, const struct drift *drift)
{
    for (guint i = 0; i < drift->names->len; i++) {
        const char *name = drift->names->pdata[i];

        if (*name && *name != '/' &&
            (strstr(name, "..") || !is_untouched(drift, change_time(scope, name))))
            return FALSE;
    }
    return TRUE;
}

static gboolean judge(struct repository *repository, struct drift *drift, const GPtrArray *paths)
{
    g_autoptr(GHashTable) then = trees_blobs(repository, drift->commit, paths);
    g_autoptr(GHashTable) now = then ? worktree_blobs(repository, paths) : NULL;

    for (guint i = 0; now && i < paths->len; i++) {
        const char *path = paths->pdata[i];

        if (!g_str_equal(blob_then(drift, then, path), blob_at(now, path)))
            g_ptr_array_add(g_hash_table_contains(now, path) ? drift->changed : drift->gone,
                            g_strdup(path));
    }
    return now != NULL;
}

gboolean drift_find_files(const struct uncommitted_scope *scope, struct repository *repository,
                          const char *head, struct drift *drift)
{
    g_autoptr(GHashTable) ends = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GTree) candidates = g_tree_new_full(path_compare, NULL, g_free, NULL);
    g_autoptr(GPtrArray) touched = g_ptr_array_new();
    struct search s = {scope, repository, drift, ends, candidates};

    if (!sort_names(&s, head) || (g_hash_table_size(ends) > 0 && !search_ends(&s, head)))
        return FALSE;
    for (GTreeNode *node = g_tree_node_first(candidates); node; node = g_tree_node_next(node))
        g_ptr_array_add(touched, g_tree_node_key(node));
    return judge(repository, drift, touched);
}
