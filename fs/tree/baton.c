/* .baton/: an unlisted folder of views at the root of each mount. */
#include "fs/tree/baton.h"

#include "fs/tree/latest.h"

#define BATON ".baton"

/* As old as an empty latest.md, and as constant. */
#define FIXED_MTIME SECOND

struct view {
    const char *name;
    guint32 mode;
    const char *usage, *purpose; /* for README.md */
    gboolean (*look)(const struct tree_call *call, const char *path, const char *rest,
                     struct item *item, GError **error);
    gboolean (*list)(const struct tree_call *call, const char *path, const char *rest,
                     GPtrArray *names, GError **error); /* optional */
};

static gboolean readme_look(const struct tree_call *call, const char *path, const char *rest,
                            struct item *item, GError **error);

/* In a memory folder too, this is about the handoffs. */
static gboolean peek_look(const struct tree_call *call, const char *path,
                          const char *rest G_GNUC_UNUSED, struct item *item, GError **error)
{
    GPtrArray *folders = call->folder->tree->folders;
    struct tree_call there = *call;

    for (guint i = 0; there.folder->kind != FOLDER_HANDOFFS && i < folders->len; i++)
        there.folder = folders->pdata[i];
    if (there.folder->kind != FOLDER_HANDOFFS)
        return failure_on(error, ENOENT, path);
    return latest_peek(&there, "", path, item, error);
}

/* An agent that has no memory folder of its own must be able to write through the link. */
static gboolean memory_look(const struct tree_call *call, const char *path,
                            const char *rest G_GNUC_UNUSED, struct item *item, GError **error)
{
    const struct tree_host *host = &call->folder->tree->host;
    const struct caller *caller = call->caller;
    gboolean create = !(caller->traits & PROGRAM_LOOKS);
    g_autofree char *target =
        caller->place ? host->memory_folder(caller->place->main_root, create, host->data) : NULL;

    if (!target)
        return failure_on(error, ENOENT, path);
    item_generate(item, path, S_IFLNK | 0777, bytes_from_text(target), FIXED_MTIME);
    return TRUE;
}

static const struct view views[] = {
    {"README.md", BATON_FILE_MODE, "README.md", "this page", readme_look, NULL},
    {"history", BATON_FOLDER_MODE, "history/PATH/",
     "every version of a file, oldest first, deleted files too; cp one over the file to restore it",
     history_look, history_list},
    {"memory", S_IFLNK | 0777, "memory/", "your project's memory folder; start at MEMORY.md",
     memory_look, NULL},
    {"peek.md", BATON_FILE_MODE, "peek.md", "what latest.md holds for you, without consuming it",
     peek_look, NULL},
    {"search", BATON_FOLDER_MODE, "search/WORDS",
     "ranked passages from your project's handoffs and memory, as in cat '.baton/search/token "
     "refresh'",
     search_look, NULL},
};

static gboolean readme_look(const struct tree_call *call G_GNUC_UNUSED, const char *path,
                            const char *rest G_GNUC_UNUSED, struct item *item,
                            GError **error G_GNUC_UNUSED)
{
    GString *text = g_string_new(
        "# batonfs\n\n"
        "This folder is served by batonfs. Use it as plain files.\n\n"
        "- In the handoffs folder, read `latest.md` to get your project's pending handoffs, which "
        "marks them done. Write it to leave your own.\n"
        "- In a memory folder, add topic files and lines to `MEMORY.md` freely. What does not fit "
        "moves to `MEMORY-2.md` and on, so never shorten it to make room.\n\n"
        "In `.baton/`, all read-only:\n\n");

    for (gsize i = 0; i < G_N_ELEMENTS(views); i++)
        g_string_append_printf(text, "- `%s`: %s.\n", views[i].usage, views[i].purpose);
    item_generate(item, path, BATON_FILE_MODE, g_string_free_to_bytes(text), FIXED_MTIME);
    return TRUE;
}

static const struct view *find_view(const char *path, const char **rest, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
        *rest = path_below(path_below(path, BATON), views[i].name);
        if (*rest && (!**rest || S_ISDIR(views[i].mode)))
            return &views[i];
    }
    failure_on(error, ENOENT, path);
    return NULL;
}

static gboolean look(const struct tree_call *call, const char *path, struct item *item,
                     GError **error)
{
    const char *rest = "";
    const struct view *view = g_str_equal(path, BATON) ? NULL : find_view(path, &rest, error);

    if (view && (*rest || !S_ISDIR(view->mode)))
        return view->look(call, path, rest, item, error);
    if (!view && !g_str_equal(path, BATON))
        return FALSE;
    item_generate(item, path, BATON_FOLDER_MODE, NULL, FIXED_MTIME);
    return TRUE;
}

static GPtrArray *list(const struct tree_call *call, const char *path, GError **error)
{
    g_autoptr(GPtrArray) names = names_new();

    if (g_str_equal(path, BATON)) {
        for (gsize i = 0; i < G_N_ELEMENTS(views); i++)
            if (call->caller->place || views[i].look != memory_look)
                names_add_generated(names, path, views[i].name, views[i].mode);
        return g_steal_pointer(&names);
    }

    const char *rest;
    const struct view *view = find_view(path, &rest, error);
    return view && (!view->list || view->list(call, path, rest, names, error))
               ? g_steal_pointer(&names)
               : NULL;
}

const struct rules baton_rules = {.look = look, .list = list};
