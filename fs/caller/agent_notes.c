#include "fs/caller/agent_notes.h"

#include "fs/agents/claude_folders.h"
#include "store/base/path.h"
#include "store/plain/list.h"

/* Of one project. It is more than a search takes, which then says that it left some out. */
#define MAX_BYTES ((gint64)4 << 20)
#define MAX_FILES 2000

/* The second is for subagents whose memory is not to be checked in. */
static const char *const parents[] = {
    CLAUDE_FOLDER "/" CLAUDE_AGENT_MEMORY,
    CLAUDE_FOLDER "/" CLAUDE_AGENT_MEMORY "-local",
};

static void add_children(GPtrArray *folders, int root, const char *parent)
{
    g_auto(Fd) fd = plain_open_folder(root, parent, NULL);
    g_autofree char *path = fd >= 0 ? fd_path(fd) : NULL;
    g_autoptr(GDir) dir = path ? g_dir_open(path, 0, NULL) : NULL;

    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (*name != '.')
            g_ptr_array_add(folders, path_join(parent, name));
}

GPtrArray *agent_notes_folders(const char *root)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_auto(Fd) fd = fd_pin(AT_FDCWD, root, O_DIRECTORY | O_NOFOLLOW);

    for (gsize i = 0; fd >= 0 && i < G_N_ELEMENTS(parents); i++)
        add_children(folders, fd, parents[i]);
    path_sort(folders);
    return folders;
}

gboolean agent_notes_has_folder(const char *root, const char *path)
{
    const char *inside = path_below(path, root);

    for (gsize i = 0; inside && i < G_N_ELEMENTS(parents); i++)
        if (path_below(inside, parents[i]))
            return TRUE;
    return FALSE;
}

struct reading {
    const char *root;
    int fd;
    GPtrArray *notes;
    gint64 bytes;
};

static void note_free(gpointer data)
{
    struct agent_note *note = data;

    g_free(note->path);
    g_bytes_unref(note->text);
    g_free(note);
}

static void on_found(const char *path, const struct plain_stat *stat, const GError *obstacle,
                     gpointer data)
{
    struct reading *reading = data;
    struct plain_file file = {0};
    gboolean is_hidden = strstr(path, "/.") != NULL;

    if (obstacle || !S_ISREG(stat->mode) || !path_is_markdown(path) || is_hidden ||
        reading->bytes + stat->size > MAX_BYTES || reading->notes->len == MAX_FILES)
        return;
    if (plain_read(reading->fd, path, &file, NULL) && S_ISREG(file.stat.mode)) {
        struct agent_note note = {path_join(reading->root, path), file.stat.mtime,
                                  g_steal_pointer(&file.content)};

        reading->bytes += file.stat.size;
        g_ptr_array_add(reading->notes, g_memdup2(&note, sizeof note));
    }
    plain_file_clear(&file);
}

GPtrArray *agent_notes_read(const char *root, const GPtrArray *mounts)
{
    g_autoptr(GPtrArray) folders = agent_notes_folders(root);
    g_auto(Fd) fd = fd_pin(AT_FDCWD, root, O_DIRECTORY | O_NOFOLLOW);
    struct reading reading = {root, fd, g_ptr_array_new_with_free_func(note_free), 0};
    struct plain_listing listing = {.root = fd, .found = on_found, .data = &reading};

    for (guint i = 0; fd >= 0 && i < folders->len; i++) {
        g_autofree char *folder = path_join(root, folders->pdata[i]);

        if (!path_is_below_any(folder, mounts))
            plain_list(&listing, folders->pdata[i], TRUE);
    }
    return reading.notes;
}
