#include "store/git/uncommitted.h"

#include <sys/stat.h>

#include "store/base/limits.h"
#include "store/git/patch.h"
#include "store/git/trees.h"
#include "store/git/worktree.h"

static void file_clear(gpointer file)
{
    g_free(((struct uncommitted_file *)file)->path);
}

static struct uncommitted *work_new(void)
{
    struct uncommitted *work = g_new0(struct uncommitted, 1);

    work->files = g_array_new(FALSE, FALSE, sizeof(struct uncommitted_file));
    g_array_set_clear_func(work->files, file_clear);
    return work;
}

void uncommitted_free(struct uncommitted *work)
{
    if (!work)
        return;
    g_array_unref(work->files);
    g_clear_pointer(&work->patch, g_bytes_unref);
    g_free(work);
}

const struct uncommitted_file *uncommitted_file(const struct uncommitted *work, const char *path)
{
    for (guint i = 0; work && i < work->files->len; i++)
        if (g_str_equal(uncommitted_at(work, i)->path, path))
            return uncommitted_at(work, i);
    return NULL;
}

/* A deleted file has no time of its own, so that of the nearest folder above it stands in. */
static gint64 change_time(const char *root, const char *name)
{
    g_autofree char *path = g_build_filename(root, name, NULL);
    struct stat status;

    while (lstat(path, &status) != 0) {
        char *slash = strrchr(path, '/');

        if (!slash)
            return 0;
        *slash = '\0';
    }
    return time_from_spec(status.st_ctim);
}

/* Returns FALSE for a file that is as in HEAD after all, such as one staged and then put back. */
static gboolean list_file(struct uncommitted *work, const struct change *change, const char *base,
                          const char *blob)
{
    struct uncommitted_file file = {.status = g_str_equal(blob, NO_BLOB)   ? 'D'
                                              : g_str_equal(base, NO_BLOB) ? 'A'
                                                                           : 'M'};

    if (g_str_equal(blob, base) && !change->has_new_mode)
        return FALSE;
    g_strlcpy(file.base, base, sizeof file.base);
    g_strlcpy(file.blob, blob, sizeof file.blob);
    file.path = g_strdup(change->path);
    g_array_append_val(work->files, file);
    return TRUE;
}

/* Lists the next of `changes` that there is room for, and removes those that are no change. */
static gboolean list_more(struct repository *repository, const char *head, GPtrArray *changes,
                          struct uncommitted *work)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();

    for (guint i = work->files->len; i < MIN(changes->len, WORK_MAX_FILES); i++)
        g_ptr_array_add(paths, ((struct change *)changes->pdata[i])->path);

    g_autoptr(GHashTable) bases = trees_blobs(repository, head, paths);
    g_autoptr(GHashTable) blobs = bases ? worktree_blobs(repository, paths) : NULL;
    for (guint i = 0; blobs && i < paths->len; i++)
        if (!list_file(work, changes->pdata[work->files->len], blob_at(bases, paths->pdata[i]),
                       blob_at(blobs, paths->pdata[i])))
            g_ptr_array_remove_index(changes, work->files->len);
    return blobs != NULL;
}

struct uncommitted *uncommitted_find(const struct uncommitted_scope *scope,
                                     const struct uncommitted_secrets *secrets)
{
    g_autoptr(Repository) repository = repository_open(scope->root, scope->deadline);
    g_autofree char *head = repository ? repository_resolve(repository, "HEAD") : NULL;
    g_autoptr(GPtrArray) changes = repository && !repository->unsure
                                       ? worktree_changes(repository, head, scope->mounts)
                                       : NULL;
    g_autoptr(Uncommitted) work = work_new();

    if (!changes)
        return NULL;
    while (work->files->len < MIN(changes->len, WORK_MAX_FILES))
        if (!list_more(repository, head, changes, work))
            return NULL;
    work->count = changes->len;
    for (guint i = 0; i < changes->len; i++) {
        gint64 time = change_time(scope->root, ((struct change *)changes->pdata[i])->path);

        work->newest = MAX(work->newest, time);
    }
    if (secrets)
        work->patch = patch_make(repository, head, changes, secrets);
    return g_steal_pointer(&work);
}

/* The count, then a line "STATUS BASE BLOB PATH" for each file, with C's escapes in the path. */
char *uncommitted_encode(const struct uncommitted *work)
{
    if (!work)
        return NULL;

    GString *out = g_string_new(NULL);
    g_string_printf(out, "%u", work->count);
    for (guint i = 0; i < work->files->len; i++) {
        const struct uncommitted_file *file = uncommitted_at(work, i);
        g_autofree char *path = g_strescape(file->path, NULL);

        g_string_append_printf(out, "\n%c %s %s %s", file->status, file->base, file->blob, path);
    }
    return g_string_free(out, FALSE);
}

struct uncommitted *uncommitted_decode(const char *text)
{
    if (!text)
        return NULL;

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    struct uncommitted *work = work_new();
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, " ", 4);

        if (g_strv_length(fields) < 4)
            continue;

        struct uncommitted_file file = {.path = g_strcompress(fields[3]), .status = fields[0][0]};
        g_strlcpy(file.base, fields[1], sizeof file.base);
        g_strlcpy(file.blob, fields[2], sizeof file.blob);
        g_array_append_val(work->files, file);
    }
    work->count = MAX(work->files->len, (guint)g_ascii_strtoull(text, NULL, 10));
    return work;
}
