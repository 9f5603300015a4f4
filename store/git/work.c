#include "store/git/work.h"

#include <sys/stat.h>

#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/git/repository.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_patch, git_patch_free)

struct finding {
    const struct work_scope *scope;
    git_repository *repository;
    git_tree *head; /* NULL before the first commit */
    git_index *index;
    struct work *work;
    GString *patch; /* or NULL */
    guint left_out; /* of the patch */
};

static void file_clear(gpointer file)
{
    g_free(((struct work_file *)file)->path);
}

static struct work *work_new(void)
{
    struct work *work = g_new0(struct work, 1);

    work->files = g_array_new(FALSE, FALSE, sizeof(struct work_file));
    g_array_set_clear_func(work->files, file_clear);
    return work;
}

void work_free(struct work *work)
{
    if (!work)
        return;
    g_array_unref(work->files);
    g_clear_pointer(&work->patch, g_bytes_unref);
    g_free(work);
}

const struct work_file *work_file(const struct work *work, const char *path)
{
    for (guint i = 0; work && i < work->files->len; i++)
        if (g_str_equal(work_at(work, i)->path, path))
            return work_at(work, i);
    return NULL;
}

static int give_up_when_late(const git_diff *diff G_GNUC_UNUSED, const char *old G_GNUC_UNUSED,
                             const char *new G_GNUC_UNUSED, void *deadline)
{
    return g_get_monotonic_time() > *(const gint64 *)deadline ? GIT_EUSER : 0;
}

/* Of all files, by way of the index; or of the one at `path`, whatever the index says of it. */
static git_diff *compare(const struct finding *f, const char *path)
{
    gint64 deadline = f->scope->deadline;
    git_diff_options options;
    git_diff *diff;

    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS |
                    GIT_DIFF_SHOW_UNTRACKED_CONTENT | GIT_DIFF_SHOW_BINARY |
                    GIT_DIFF_IGNORE_SUBMODULES | GIT_DIFF_DISABLE_PATHSPEC_MATCH;
    options.pathspec = (git_strarray){(char **)&path, path != NULL};
    /* Whatever the user's settings say. */
    options.old_prefix = "a/";
    options.new_prefix = "b/";
    options.progress_cb = give_up_when_late;
    options.payload = &deadline;

    int status = path
                     ? git_diff_tree_to_workdir(&diff, f->repository, f->head, &options)
                     : git_diff_tree_to_workdir_with_index(&diff, f->repository, f->head, &options);
    return status == 0 ? diff : NULL;
}

/* libgit2 takes what a sparse checkout leaves out, and what it cannot look at, for deleted. */
static gboolean is_real(const struct finding *f, const git_diff_delta *delta, const char *file)
{
    const git_index_entry *entry = git_index_get_bypath(f->index, delta->new_file.path, 0);

    return !path_is_below_any(file, f->scope->mounts) && delta->status != GIT_DELTA_UNMODIFIED &&
           delta->new_file.mode != GIT_FILEMODE_TREE &&
           delta->new_file.mode != GIT_FILEMODE_COMMIT &&
           delta->old_file.mode != GIT_FILEMODE_COMMIT &&
           !(entry && (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE));
}

/* A deleted file has no time of its own, so that of the nearest folder above it stands in. */
static gint64 change_time(const char *file, gint64 *size)
{
    g_autofree char *path = g_strdup(file);
    struct stat status;

    while (lstat(path, &status) != 0) {
        char *slash = strrchr(path, '/');

        if (!slash)
            return 0;
        *slash = '\0';
    }
    *size = status.st_size;
    return time_from_spec(status.st_ctim);
}

/* Returns FALSE for a file that was staged and then put back as it was. */
static gboolean list_file(struct finding *f, const git_diff_delta *delta)
{
    git_oid blob = repository_hash_file(f->repository, delta->new_file.path);
    struct work_file file = {.status = git_oid_is_zero(&blob)                 ? 'D'
                                       : git_oid_is_zero(&delta->old_file.id) ? 'A'
                                                                              : 'M'};

    if (git_oid_equal(&blob, &delta->old_file.id) && delta->old_file.mode == delta->new_file.mode)
        return FALSE;
    git_oid_tostr(file.base, sizeof file.base, &delta->old_file.id);
    git_oid_tostr(file.blob, sizeof file.blob, &blob);
    file.path = g_strdup(delta->new_file.path);
    g_array_append_val(f->work->files, file);
    return TRUE;
}

static gboolean add_to_patch(struct finding *f, git_diff *diff, gsize index, gint64 size)
{
    gsize room = WORK_MAX_PATCH_BYTES - f->patch->len;
    g_autoptr(git_patch) patch = NULL;
    git_buf text = {0};
    gboolean fits = (gsize)size <= room && g_get_monotonic_time() < f->scope->deadline &&
                    git_patch_from_diff(&patch, diff, index) == 0 && patch &&
                    git_patch_to_buf(&text, patch) == 0 && text.size <= room;

    if (fits)
        g_string_append_len(f->patch, text.ptr, (gssize)text.size);
    git_buf_dispose(&text);
    return fits;
}

static void take_delta(struct finding *f, git_diff *diff, gsize index)
{
    const git_diff_delta *delta = git_diff_get_delta(diff, index);
    g_autofree char *file = g_build_filename(f->scope->root, delta->new_file.path, NULL);
    /* A file that became a link is a deletion and an addition. */
    gboolean listed = work_file(f->work, delta->new_file.path) != NULL;
    gint64 size = 0;

    if (!is_real(f, delta, file) ||
        (!listed && f->work->files->len < WORK_MAX_FILES && !list_file(f, delta)))
        return;

    gint64 time = change_time(file, &size);
    f->work->count += !listed;
    f->work->newest = MAX(f->work->newest, time);
    if (f->patch && !add_to_patch(f, diff, index, size))
        f->left_out++;
}

/* The index has no blob of a file that is in conflict, or that `git rm --cached` has left. */
static void take_file(struct finding *f, git_diff *diff, gsize index)
{
    const git_diff_delta *delta = git_diff_get_delta(diff, index);
    const char *path = delta->new_file.path;
    g_autofree char *file = g_build_filename(f->scope->root, path, NULL);
    gboolean is_unindexed =
        delta->status == GIT_DELTA_CONFLICTED ||
        (delta->status == GIT_DELTA_DELETED && !git_index_get_bypath(f->index, path, 0) &&
         !path_is_below_any(file, f->scope->mounts) && g_file_test(file, G_FILE_TEST_IS_REGULAR));

    if (!is_unindexed) {
        take_delta(f, diff, index);
        return;
    }

    g_autoptr(git_diff) direct = compare(f, path);
    f->left_out += !direct;
    for (gsize i = 0; direct && i < git_diff_num_deltas(direct); i++)
        take_delta(f, direct, i);
}

/* git apply passes over what precedes the first file. */
static GBytes *finish_patch(GString *patch, guint left_out)
{
    g_autofree char *note = g_strdup_printf(
        "# Incomplete. Files left out, as too large, too many or unreadable: %u\n", left_out);

    return g_string_free_to_bytes(g_string_prepend(patch, left_out ? note : ""));
}

struct work *work_find(const struct work_scope *scope, gboolean with_patch)
{
    g_autoptr(git_repository) repository = repository_open(scope->root);
    g_autoptr(git_commit) head = repository ? repository_tip(repository, "HEAD") : NULL;
    g_autoptr(git_tree) tree = NULL;
    g_autoptr(git_index) index = NULL;

    if (!repository || git_repository_index(&index, repository) != 0 ||
        (head ? git_commit_tree(&tree, head) != 0 : git_repository_head_unborn(repository) != 1))
        return NULL;

    struct finding f = {scope, repository, tree, .index = index};
    g_autoptr(git_diff) diff = compare(&f, NULL);
    if (!diff)
        return NULL;
    f.work = work_new();
    f.patch = with_patch ? g_string_new(NULL) : NULL;
    /* A heap of new files, such as a build's, must not crowd out the edits. */
    for (int untracked = 0; untracked <= 1; untracked++)
        for (gsize i = 0; i < git_diff_num_deltas(diff); i++)
            if ((git_diff_get_delta(diff, i)->status == GIT_DELTA_UNTRACKED) == untracked)
                take_file(&f, diff, i);
    if (f.patch)
        f.work->patch = finish_patch(f.patch, f.left_out);
    return f.work;
}

/* The count, then a line "STATUS BASE BLOB PATH" for each file, with C's escapes in the path. */
char *work_encode(const struct work *work)
{
    if (!work)
        return NULL;

    GString *out = g_string_new(NULL);
    g_string_printf(out, "%u", work->count);
    for (guint i = 0; i < work->files->len; i++) {
        const struct work_file *file = work_at(work, i);
        g_autofree char *path = g_strescape(file->path, NULL);

        g_string_append_printf(out, "\n%c %s %s %s", file->status, file->base, file->blob, path);
    }
    return g_string_free(out, FALSE);
}

struct work *work_decode(const char *text)
{
    if (!text)
        return NULL;

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    struct work *work = work_new();
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, " ", 4);

        if (g_strv_length(fields) < 4)
            continue;

        struct work_file file = {.path = g_strcompress(fields[3]), .status = fields[0][0]};
        g_strlcpy(file.base, fields[1], sizeof file.base);
        g_strlcpy(file.blob, fields[2], sizeof file.blob);
        g_array_append_val(work->files, file);
    }
    work->count = MAX(work->files->len, (guint)g_ascii_strtoull(text, NULL, 10));
    return work;
}
