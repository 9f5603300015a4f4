#include "store/git/worktree.h"

#include <sys/stat.h>
#include <unistd.h>

#include "store/base/path.h"
#include "store/git/trees.h"

/* Reading more would take longer than a caller waits. */
#define MAX_HASHED_BYTES (16 << 20)

/* About 10,000 files. git lists a larger index sooner than libgit2 has loaded it. */
#define MAX_LIBRARY_INDEX_BYTES (1 << 20)

struct listing {
    const char *root;
    const GPtrArray *mounts;
    GPtrArray *changes;
    GHashTable *seen; /* borrows their paths */
};

/* NULL for a split or a sparse one too. */
static git_index *library_index(struct repository *repository)
{
    git_index *index = NULL;

    if (repository->library && !repository->index_is_refused)
        repository->index_is_refused = git_repository_index(&index, repository->library) != 0;
    return index;
}

static void change_free(gpointer change)
{
    g_free(((struct change *)change)->path);
    g_free(change);
}

/* A file comes twice if it became a link, or if `git rm --cached` has left it. */
static void add_change(struct listing *listing, const char *path, guint32 old_mode, guint32 mode)
{
    g_autofree char *file = g_build_filename(listing->root, path, NULL);

    if (g_str_has_suffix(path, "/") || old_mode == GIT_FILEMODE_COMMIT ||
        mode == GIT_FILEMODE_COMMIT || path_is_below_any(file, listing->mounts) ||
        g_hash_table_contains(listing->seen, path))
        return;

    struct change change = {g_strdup(path), mode, old_mode && mode && old_mode != mode};
    g_hash_table_add(listing->seen, change.path);
    g_ptr_array_add(listing->changes, g_memdup2(&change, sizeof change));
}

static int give_up_when_late(const git_diff *diff G_GNUC_UNUSED, const char *old G_GNUC_UNUSED,
                             const char *new G_GNUC_UNUSED, void *deadline)
{
    return g_get_monotonic_time() > *(const gint64 *)deadline ? GIT_EUSER : 0;
}

/* libgit2 takes what a sparse checkout leaves out for deleted. */
static void add_delta(struct listing *listing, git_index *index, const git_diff_delta *delta)
{
    const git_index_entry *entry = git_index_get_bypath(index, delta->new_file.path, 0);

    if (delta->status != GIT_DELTA_UNMODIFIED &&
        !(entry && (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE)))
        add_change(listing, delta->new_file.path, delta->old_file.mode, delta->new_file.mode);
}

static gboolean changes_by_library(struct repository *repository, const char *head,
                                   struct listing *listing)
{
    g_autoptr(git_index) index = library_index(repository);
    g_autoptr(git_tree) tree = index && head ? trees_library_tree(repository, head) : NULL;
    g_autoptr(git_diff) diff = NULL;
    git_diff_options options;

    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS |
                    GIT_DIFF_IGNORE_SUBMODULES | GIT_DIFF_INCLUDE_TYPECHANGE;
    options.progress_cb = give_up_when_late;
    options.payload = &repository->deadline;
    if (!index || (head && !tree) ||
        git_diff_tree_to_workdir_with_index(&diff, repository->library, tree, &options) != 0)
        return FALSE;
    for (int untracked = 0; untracked <= 1; untracked++)
        for (gsize i = 0; i < git_diff_num_deltas(diff); i++)
            if ((git_diff_get_delta(diff, i)->status == GIT_DELTA_UNTRACKED) == untracked)
                add_delta(listing, index, git_diff_get_delta(diff, i));
    return TRUE;
}

/* The kinds of line that name a file, and which of their fields have the modes and the path. */
static void add_status_line(struct listing *listing, const char *line)
{
    static const struct {
        char kind;
        guint old_mode, mode, path;
    } forms[] = {{'1', 3, 5, 8}, {'u', 4, 6, 10}, {'?', 0, 0, 1}};

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_auto(GStrv) fields =
            *line == forms[i].kind ? g_strsplit(line, " ", (int)forms[i].path + 1) : NULL;

        /* Read as a mode, "?" is 0. */
        if (fields && g_strv_length(fields) > forms[i].path)
            add_change(listing, fields[forms[i].path],
                       (guint32)g_ascii_strtoull(fields[forms[i].old_mode], NULL, 8),
                       (guint32)g_ascii_strtoull(fields[forms[i].mode], NULL, 8));
    }
}

static gboolean changes_by_program(struct program *program, struct listing *listing)
{
    struct program_call call = {.words = WORDS("status", "--porcelain=v2", "-z", "--no-renames",
                                               "--untracked-files=all", "--ignore-submodules=all")};
    g_autoptr(GPtrArray) lines = program_list(program, &call, '\0');

    for (guint i = 0; lines && i < lines->len; i++)
        add_status_line(listing, lines->pdata[i]);
    return lines != NULL;
}

GPtrArray *worktree_changes(struct repository *repository, const char *head,
                            const GPtrArray *mounts)
{
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(change_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    struct listing listing = {repository->root, mounts, changes, seen};

    return changes_by_library(repository, head, &listing) ||
                   changes_by_program(repository->program, &listing)
               ? g_steal_pointer(&changes)
               : NULL;
}

/* A link's target. For a file that is huge or unreadable, its size and mtime stand for its bytes.
 */
static char *hash_stand_in(const struct repository *repository, const char *file,
                           const struct stat *status)
{
    g_autofree char *text =
        S_ISLNK(status->st_mode)
            ? g_file_read_link(file, NULL)
            : g_strdup_printf("%jd %jd", (intmax_t)status->st_size, (intmax_t)status->st_mtime);

    return repository_hash(repository, "blob", text ? text : "");
}

/* libgit2 looks for attributes in the index, and leaks if it cannot read that. */
static gboolean library_can_hash(struct repository *repository)
{
    g_autoptr(git_index) index = library_index(repository);

    return index != NULL;
}

/* Returns FALSE if it takes the git program. */
static gboolean hash_here(struct repository *repository, const char *path, GHashTable *blobs)
{
    g_autofree char *file = g_build_filename(repository->root, path, NULL);
    struct stat status;
    git_oid id;

    if (lstat(file, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)))
        return TRUE;
    if (S_ISLNK(status.st_mode) || status.st_size > MAX_HASHED_BYTES || access(file, R_OK) != 0)
        g_hash_table_insert(blobs, g_strdup(path), hash_stand_in(repository, file, &status));
    else if (library_can_hash(repository) &&
             git_repository_hashfile(&id, repository->library, file, GIT_OBJECT_BLOB, path) == 0)
        g_hash_table_insert(blobs, g_strdup(path), g_strdup(git_oid_tostr_s(&id)));
    return g_hash_table_contains(blobs, path);
}

GHashTable *worktree_blobs(struct repository *repository, const GPtrArray *paths)
{
    g_autoptr(GHashTable) blobs = blobs_new();
    g_autoptr(GPtrArray) rest = g_ptr_array_new();

    for (guint i = 0; i < paths->len; i++)
        if (!hash_here(repository, paths->pdata[i], blobs))
            g_ptr_array_add(rest, paths->pdata[i]);
    for (guint start = 0; start < rest->len; start += PROGRAM_MAX_PATHS) {
        g_autoptr(GPtrArray) batch = program_batch(rest, start);
        struct program_call call = {.words = WORDS("hash-object"), .paths = batch};
        g_autoptr(GPtrArray) ids = program_list(repository->program, &call, '\n');

        if (!ids || ids->len != batch->len)
            return NULL;
        for (guint i = 0; i < batch->len; i++)
            g_hash_table_insert(blobs, g_strdup(batch->pdata[i]), g_strdup(ids->pdata[i]));
    }
    return g_steal_pointer(&blobs);
}

static GPtrArray *tracked_by_library(struct repository *repository)
{
    g_autofree char *file = g_build_filename(repository->git_dir, "index", NULL);
    struct stat status;
    gboolean is_large = stat(file, &status) == 0 && status.st_size > MAX_LIBRARY_INDEX_BYTES;
    g_autoptr(git_index) index = is_large ? NULL : library_index(repository);
    GPtrArray *paths = index ? g_ptr_array_new_with_free_func(g_free) : NULL;

    for (gsize i = 0; index && i < git_index_entrycount(index); i++) {
        const git_index_entry *entry = git_index_get_byindex(index, i);

        if (!(entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE))
            g_ptr_array_add(paths, g_strdup(entry->path));
    }
    return paths;
}

static GPtrArray *tracked_by_program(struct program *program)
{
    struct program_call call = {.words = WORDS("ls-files", "-z", "-t")};
    g_autoptr(GPtrArray) lines = program_list(program, &call, '\0');
    GPtrArray *paths = lines ? g_ptr_array_new_with_free_func(g_free) : NULL;

    for (guint i = 0; lines && i < lines->len; i++)
        if (!g_str_has_prefix(lines->pdata[i], "S "))
            g_ptr_array_add(paths, g_strdup((char *)lines->pdata[i] + strlen("H ")));
    return paths;
}

GPtrArray *worktree_tracked(struct repository *repository)
{
    if (!repository->tracked)
        repository->tracked = tracked_by_library(repository);
    if (!repository->tracked)
        repository->tracked = tracked_by_program(repository->program);
    return repository->tracked ? g_ptr_array_ref(repository->tracked) : NULL;
}
