#include "support/project.h"

#include "fs/core/hooks.h"
#include "fs/core/project_folders.h"

int project_setup(void **state)
{
    struct world *w = world_new(NULL, FOLDER_HANDOFFS);

    go_to_memory(w);
    go_to_handoffs(w);
    *state = w;
    return 0;
}

void go_to_handoffs(struct world *w)
{
    w->folder = project_first_handoffs(w->tree);
}

void go_to_memory(struct world *w)
{
    struct tree_call call = world_call(w, named(w, "anyone")), there;

    w->folder = project_in_memory(&call, &there)
                    ? there.folder
                    : tree_attach(w->tree, "/src/ledger/memory", FOLDER_MEMORY, NULL);
    assert_non_null(w->folder);
}

struct caller *named(struct world *w, const char *name)
{
    return world_named(w, name, w->ledger);
}

/* The world answers at once. */
static void go_on(gpointer data G_GNUC_UNUSED)
{
}

static const char *read_prefetched(struct world *w, const struct caller *parent, const char *path)
{
    struct tree_call call = world_call(w, world_run(w, parent, "cat"));

    tree_prefetch(&call, path, TREE_TO_READ, go_on, NULL);
    return get(w, call.caller, path);
}

static const char *view_path(struct world *w, const char *name)
{
    return world_keep(w, path_join(BATON, name));
}

const char *view(struct world *w, const struct caller *parent, const char *name)
{
    return read_prefetched(w, parent, view_path(w, name));
}

const char *pick_up(struct world *w, const struct caller *parent)
{
    return read_prefetched(w, parent, "latest.md");
}

int view_check(struct world *w, struct caller *caller, const char *name, const char *text,
               gboolean at_end)
{
    struct tree_call call = world_call(w, caller);
    const char *path = view_path(w, name);
    g_autoptr(GBytes) nothing = bytes_from_text("");
    g_autoptr(GBytes) bytes = bytes_from_text(text);
    struct tree_change piece = {bytes, at_end, {0, TREE_KEEP_MTIME}};
    g_autoptr(GError) error = NULL;

    tree_prefetch(&call, path, TREE_TO_WRITE, go_on, NULL);
    return tree_check_write(&call, path, nothing, &piece, &error) ? 0 : error->code;
}

int view_put(struct world *w, struct caller *caller, const char *name, const char *text)
{
    int code = view_check(w, caller, name, text, FALSE);

    return code ? code : try_put(w, caller, view_path(w, name), text);
}

int view_append(struct world *w, struct caller *caller, const char *name, const char *text)
{
    int code = view_check(w, caller, name, text, TRUE);

    return code ? code : try_append(w, caller, view_path(w, name), text);
}

static void keep_reply(const struct hook_reply *reply, gpointer kept)
{
    *(char **)kept = g_strdup(reply->for_model->str);
}

const char *send_hook(struct world *w, const struct caller *caller, enum hook_kind kind,
                      const char *path, const char *text)
{
    struct hook_event event = {kind, (char *)"", (char *)"", (char *)path, (char *)text};
    char *reply = NULL;

    w->now += SECOND / 1000;
    tree_hook(w->tree, caller, &event, w->now, keep_reply, &reply);
    assert_non_null(reply);
    return world_keep(w, reply);
}

const char *matches_of(struct world *w, const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *out = g_string_new(NULL);

    assert_non_null(regex);
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_string_append_printf(out, "%s;", world_keep(w, g_match_info_fetch(match, 1)));
    return world_keep(w, g_string_free(out, FALSE));
}

const char *part_of(struct world *w, const char *latest, const char *title)
{
    g_autofree char *separator = g_strdup_printf("=== %s #", title);
    g_auto(GStrv) lines = g_strsplit(latest, "\n", -1);
    GString *out = g_string_new(NULL);
    gboolean inside = FALSE;

    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "=== ") || g_str_has_prefix(*line, "````"))
            inside = g_str_has_prefix(*line, separator);
        else if (inside && **line)
            g_string_append_printf(out, "%s\n", *line);
    }
    return world_keep(w, g_string_free(out, FALSE));
}

const char *replaced(struct world *w, const char *text, const char *old, const char *new)
{
    GString *out = g_string_new(text);

    assert_contains(text, old);
    g_string_replace(out, old, new, 0);
    return world_keep(w, g_string_free(out, FALSE));
}
