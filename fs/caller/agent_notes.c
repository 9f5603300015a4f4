#include "fs/caller/agent_notes.h"

#include "fs/agents/claude_folders.h"
#include "store/base/path.h"
#include "store/plain/list.h"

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
