#include "fs/caller/repo_notes.h"

#include <fcntl.h>
#include <unistd.h>

#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/plain/file.h"

#define MAX_BYTES ((gsize)128 << 10)
#define MAX_MATCHES 16

static const struct source {
    enum repo_note_file_kind kind;
    const char *folder, *name;
    guint newest; /* if the name is a pattern: how many of those that match it */
} sources[] = {
    {PROJECT_HANDOFF, "docs/session", "SESSION_HANDOFF*.md", MAX_MATCHES},
    {PROJECT_HANDOFF, "", "HANDOFF.md", 0},
    {PROJECT_HANDOFF, ".handoffs", "*.md", 1},
    {PROJECT_TASK, "", "TASK.md", 0},
    {PROJECT_TODO, "tasks", "todo.md", 0},
    {PROJECT_LESSONS, "tasks", "lessons.md", 0},
};

static void file_free(gpointer data)
{
    struct repo_note_file *file = data;

    g_free(file->path);
    g_clear_pointer(&file->text, g_bytes_unref);
    g_free(file);
}

static void consider(GPtrArray *found, const struct source *source, int folder, const char *name)
{
    struct plain_stat stat;

    if (!plain_stat(folder, name, &stat, NULL) || !S_ISREG(stat.mode) || stat.size == 0)
        return;

    struct repo_note_file file = {source->kind, path_join(source->folder, name), stat.mtime, NULL};
    g_ptr_array_add(found, g_memdup2(&file, sizeof file));
}

static void consider_matches(GPtrArray *found, const struct source *source, int folder)
{
    g_autofree char *path = fd_path(folder);
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);

    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (*name != '.' && g_pattern_match_simple(source->name, name) &&
            g_ascii_strcasecmp(name, "README.md") != 0 && g_ascii_strcasecmp(name, "INDEX.md") != 0)
            consider(found, source, folder, name);
}

/* A clone gives all its files about one time, and names that hold dates sort by them. */
static int newest_first(gconstpointer a, gconstpointer b)
{
    const struct repo_note_file *one = *(struct repo_note_file *const *)a;
    const struct repo_note_file *other = *(struct repo_note_file *const *)b;
    gint64 gap = other->mtime / SECOND - one->mtime / SECOND;

    return gap ? (gap > 0) - (gap < 0) : strcmp(other->path, one->path);
}

/* It may have become a link or a FIFO since it was looked at. */
static GBytes *read_start(int folder, const char *name)
{
    g_auto(Fd) fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    char *data = g_malloc(MAX_BYTES);
    ssize_t size = fd < 0 ? -1 : pread(fd, data, MAX_BYTES, 0);

    if (size > 0)
        return g_bytes_new_take(g_realloc(data, (gsize)size), (gsize)size);
    g_free(data);
    return NULL;
}

static void read_source(GPtrArray *files, const struct source *source, int root, gboolean earlier)
{
    g_auto(Fd) folder = plain_open_folder(root, source->folder, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(file_free);

    if (folder < 0)
        return;
    if (source->newest)
        consider_matches(found, source, folder);
    else
        consider(found, source, folder, source->name);
    g_ptr_array_sort(found, newest_first);
    for (guint i = 0; i < (earlier ? MAX_MATCHES : MAX(source->newest, 1)) && found->len > 0; i++) {
        struct repo_note_file *file = g_ptr_array_steal_index(found, 0);

        file->text = read_start(folder, path_name(file->path));
        if (file->text)
            g_ptr_array_add(files, file);
        else
            file_free(file);
    }
}

GPtrArray *repo_notes_read(const char *root, gboolean earlier)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(file_free);
    g_auto(Fd) fd = fd_pin(AT_FDCWD, root, O_DIRECTORY | O_NOFOLLOW);

    for (gsize i = 0; fd >= 0 && i < G_N_ELEMENTS(sources); i++)
        read_source(files, &sources[i], fd, earlier);
    return files;
}
