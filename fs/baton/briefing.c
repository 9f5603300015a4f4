#include "fs/baton/briefing.h"

#include <fcntl.h>

#include "fs/core/project_folders.h"

/* Counts as a cat of the session's, so that its next write is merged with what came since. */
static GBytes *read_as_shown(const struct tree_call *there, const char *path, GError **error)
{
    g_autoptr(Caller) cat = caller_copy(there->caller);
    struct tree_call call = {there->folder, cat, there->now};

    cat->traits = PROGRAM_SHOWS;
    cat->is_client = FALSE;
    tree_register(call.folder->tree, cat, call.now);

    struct tree_reading *reading = tree_open(&call, path, NULL, O_RDONLY, error);
    if (!reading)
        return NULL;

    GBytes *text = g_bytes_ref(tree_reading_bytes(reading, FALSE));
    tree_served(reading, cat, 0, g_bytes_get_size(text), call.now);
    tree_close(reading);
    return text;
}

static void note_read(const struct tree_call *call, const char *file)
{
    struct tree_call there;
    const char *path =
        project_in_memory(call, &there) ? path_below(file, there.folder->path) : NULL;

    /* It may be a folder, or be gone by now. */
    if (path && path_is_markdown(path))
        g_bytes_unref(read_as_shown(&there, path, NULL));
}

/* The folder is made if there is none, since the agent may write there by its real path. */
static void say_where_to_remember(const struct tree_call *call, GString *text)
{
    const struct tree_host *host = &call->folder->tree->host;
    const struct client *client = call->caller->client;
    g_autofree char *real =
        host->memory_folder(call->caller->checkout->main_root, TRUE, host->data);
    g_autofree char *link = project_show_path(call, BATON "/memory");

    g_string_append_printf(
        text,
        "This project's memory is the folder %s. To remember something, write one fact in a file "
        "there%s%s, with `name` and `description` in its frontmatter. It is then added to the "
        "index, " INDEX_NAME ".\n",
        client->needs_real_paths ? real : link, client->memory_tool ? " with " : "",
        client->memory_tool ? client->memory_tool : "");
}

static gboolean add_front_page(const struct tree_call *call, GString *text, GError **error)
{
    g_autoptr(DbEntry) index = NULL;
    struct tree_call there;

    if (!project_find(call, INDEX_NAME, &index, error))
        return FALSE;
    if (!index || !project_in_memory(call, &there))
        return TRUE;

    g_autoptr(GBytes) page = read_as_shown(&there, INDEX_NAME, error);
    if (!page || bytes_are_blank(page))
        return page != NULL;

    g_autofree char *lines = bytes_to_text(page);
    g_string_append_printf(text,
                           "Here is the index; read a file when it bears on your work.\n\n%s\n",
                           g_strchomp(lines));
    return TRUE;
}

static gboolean answer(const struct tree_call *call, const struct hook_event *event,
                       struct hook_reply *reply, GError **error)
{
    const struct client *client = call->caller->client;
    GString *text = reply->for_model;

    if (!client || client->loads_memory)
        return TRUE;
    if (event->kind == HOOK_READ)
        note_read(call, event->path);
    if (event->kind != HOOK_START && event->kind != HOOK_RESUMED && event->kind != HOOK_COMPACTED)
        return TRUE;

    g_autofree char *latest = project_show_path(call, "latest.md");
    g_string_append_printf(
        text,
        "%s# Shared with the user's other agents\n"
        "To hand off unfinished work, write a note to %s with a shell command.\n",
        text->len ? "\n" : "", latest);
    if (!call->caller->checkout)
        return TRUE;
    say_where_to_remember(call, text);
    return add_front_page(call, text, error);
}

const struct feature briefing_feature = {.hook_answer = answer};
