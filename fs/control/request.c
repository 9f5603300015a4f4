#include "fs/control/request.h"

#include "fs/control/forget.h"
#include "fs/control/hook.h"
#include "fs/control/import_assign.h"
#include "fs/control/report.h"
#include "fs/control/restore.h"
#include "fs/control/status.h"
#include "fs/control/sync.h"
#include "fs/control/unmount.h"
#include "fs/history/restore.h"
#include "fs/history/search.h"
#include "fs/memory/index.h"
#include "store/base/limits.h"

/* A question is answered even while some folder is stuck. */
#define QUESTION_PATIENCE_MS 3000
#define NO_PATIENCE_MS 1

void action_wait(struct action_call *call)
{
    call->waits++;
}

void action_resume(struct action_call *call, const GError *error)
{
    if (error && !call->error)
        call->error = g_error_copy(error);
    if (--call->waits == 0)
        call->after_step(call);
}

void action_hold(struct action_call *call, struct served_folder *folder)
{
    if (folder->state == STATE_PLAIN && folder->failure) {
        folder->wanted = FALSE;
        folder_forgive(folder);
    }
    engine_hold(call->engine, folder);
    g_ptr_array_add(call->held, folder_ref(folder));
}

gboolean action_check_writable(const struct action_call *call, const char *path, GError **error)
{
    return !call->mounts ||
           permission_check(call->engine->context.paths, path,
                            peer_mounts_allow(call->mounts, path), PERMISSION_WRITE, error);
}

static gboolean is_hidden(const struct action_call *call, const struct served_folder *folder)
{
    return call->mounts && peer_mounts_allow(call->mounts, folder->path) == PERMISSION_NONE;
}

gboolean action_check_open(const struct served_folder *folder, GError **error)
{
    return folder->mirror || failure(error, EIO, "%s: %s", folder->path,
                                     folder->failure ? folder->failure : "cannot open it");
}

struct served_folder *action_find_path(struct action_call *call, char **inside, GError **error)
{
    g_autofree char *path = wire_get_string(call->body, "path");
    const char *rest = NULL;
    struct served_folder *folder = engine_find_folder(call->engine, path ? path : "", &rest, error);

    *inside = g_strdup(rest);
    return folder;
}

gboolean action_has(const struct action_call *call, const char *key)
{
    const json_t *value = json_object_get(call->body, key);

    return json_is_string(value);
}

gint64 action_find_session(struct action_call *call, GError **error)
{
    g_autofree char *name = wire_get_string(call->body, "session");
    g_autoptr(GError) cause = NULL;
    gint64 session = tree_find_session(call->engine->context.tree, name ? name : "", &cause);

    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (!session)
        error_set(error, ENOENT, "no session is known as \"%s\"; `batonfs log` shows them", name);
    return session;
}

gboolean action_check_plain(GPtrArray *folders, GError **error)
{
    g_autoptr(GString) message = g_string_new(NULL);

    for (guint i = 0; i < folders->len; i++) {
        const struct served_folder *folder = folders->pdata[i];

        if (folder->failure && (folder->behind || folder->stuck))
            g_string_append_printf(message, "%s%s%s: %s", message->len ? "; " : "",
                                   folder->stuck ? "" : "the plain copy is not complete in ",
                                   folder->path, folder->failure);
    }
    if (message->len)
        return failure(error, EIO, "%s. The store keeps everything for the next mount",
                       message->str);
    return TRUE;
}

static gboolean mount_prepare(struct action_call *call, GError **error)
{
    return engine_resume(call->engine, error);
}

static gboolean mount_run(struct action_call *call, GError **error)
{
    if (call->engine->stopping)
        return failure(error, ECANCELED, "the server was stopped meanwhile");
    status_engine(call->engine, call->reply);
    return TRUE;
}

static gboolean progress_run(struct action_call *call, G_GNUC_UNUSED GError **error)
{
    guint wanted = 0, mounted = 0, taken = 0, found = 0;

    for (guint i = 0; i < call->engine->folders->len; i++) {
        const struct served_folder *folder = call->engine->folders->pdata[i];

        wanted += folder->wanted ? 1 : 0;
        mounted += folder->state == STATE_MOUNTED;
        if (folder->state == STATE_ADOPTING)
            mirror_add_progress(folder->mirror, &taken, &found);
    }
    json_object_set_new(call->reply, "folders", json_integer(wanted));
    json_object_set_new(call->reply, "mounted", json_integer(mounted));
    json_object_set_new(call->reply, "taken", json_integer(taken));
    json_object_set_new(call->reply, "found", json_integer(found));
    return TRUE;
}

static gboolean status_run(struct action_call *call, G_GNUC_UNUSED GError **error)
{
    const struct caller *caller = call->caller;
    const struct checkout *checkout = caller->checkout;

    status_engine(call->engine, call->reply);
    json_object_set_new(call->reply, "you",
                        json_pack("{s:o, s:o, s:o}", "label", wire_from_text(caller->label),
                                  "project", wire_from_text(checkout ? checkout->name : NULL),
                                  "branch", wire_from_text(checkout ? checkout->branch : NULL)));
    return TRUE;
}

static gboolean check_held(struct action_call *call, GError **error)
{
    return action_check_plain(call->held, error);
}

static json_t *describe_match(const struct search_result *match)
{
    g_autofree char *date = search_result_date(match);

    return json_pack("{s:o, s:I, s:s, s:s}", "path", wire_from_text(match->path), "line",
                     (json_int_t)match->line, "date", date, "text", match->snippet);
}

static gboolean search_run(struct action_call *call, GError **error)
{
    g_autofree char *given = wire_get_string(call->body, "words");
    const char *words = given ? given : "";
    g_autoptr(GPtrArray) hidden = g_ptr_array_new();

    for (guint i = 0; i < call->engine->folders->len; i++) {
        struct served_folder *folder = call->engine->folders->pdata[i];

        if (is_hidden(call, folder))
            g_ptr_array_add(hidden, folder->tree);
    }

    g_autoptr(SearchResults) matches =
        search_tree(call->engine->context.tree, call->caller, words,
                    wire_get_flag(call->body, "all"), hidden, time_now(), error);
    if (!matches)
        return FALSE;

    g_autoptr(GBytes) text =
        search_results_render(matches, words, call->engine->context.paths->home);
    json_t *described = json_array();
    for (guint i = 0; i < matches->best->len; i++)
        json_array_append_new(
            described, describe_match(&g_array_index(matches->best, struct search_result, i)));
    json_object_set_new(call->reply, "text", wire_from_bytes(text));
    json_object_set_new(call->reply, "matches", described);
    json_object_set_new(call->reply, "found", json_integer(matches->best->len));
    return TRUE;
}

static gboolean explain_run(struct action_call *call, GError **error)
{
    g_autofree char *inside = NULL;
    struct served_folder *folder = action_find_path(call, &inside, NULL);

    if (!folder || !folder->tree)
        return TRUE;
    g_autofree char *text = tree_explain(folder->tree, inside, time_now(), error);
    if (text)
        json_object_set_new(call->reply, "text", wire_from_text(text));
    return text != NULL;
}

static gboolean session_run(struct action_call *call, GError **error)
{
    gint64 session = action_find_session(call, error);

    json_object_set_new(call->reply, "session", json_integer(session));
    return session != 0;
}

static const struct action actions[] = {
    {"mount", EFFECT_ON_ALL, .prepare = mount_prepare, .run = mount_run},
    {"unmount", EFFECT_ON_ALL, .prepare = control_unmount_prepare, .run = control_unmount_run,
     .conclude = control_unmount_conclude},
    {"restore", EFFECT_ON_HELD, .prepare = control_restore_prepare, .run = control_restore_run,
     .conclude = check_held},
    {"import", EFFECT_ON_HELD, .prepare = control_import_assign_prepare,
     .run = control_import_assign_import, .conclude = check_held},
    {"assign", EFFECT_ON_HELD, .prepare = control_import_assign_prepare,
     .run = control_import_assign_assign, .conclude = check_held},
    {"forget", EFFECT_ON_HELD, .prepare = control_forget_prepare, .run = control_forget_run,
     .conclude = control_forget_conclude},
    {"sync", EFFECT_ON_ALL, .prepare = control_sync_prepare, .run = control_sync_run},
    {HOOK_COMMAND, EFFECT_ON_SESSION, NO_PATIENCE_MS, .run = hook_run},
    {"progress", EFFECT_NONE, NO_PATIENCE_MS, .run = progress_run},
    {"status", EFFECT_NONE, QUESTION_PATIENCE_MS, .run = status_run},
    {"search", EFFECT_NONE, QUESTION_PATIENCE_MS, .run = search_run},
    {"explain", EFFECT_NONE, QUESTION_PATIENCE_MS, .run = explain_run},
    {"session", EFFECT_NONE, QUESTION_PATIENCE_MS, .run = session_run},
};

const struct action *action_find(const char *command)
{
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        if (strcmp(actions[i].command, command) == 0)
            return &actions[i];
    return NULL;
}

enum action_effect action_effect(const struct action *action, const json_t *body)
{
    /* Asking whether a file is claimed is a reading of claims.md. */
    if (action->run == hook_run && wire_get_number(body, "kind") == HOOK_BEFORE_EDIT)
        return EFFECT_NONE;
    return action->effect;
}
