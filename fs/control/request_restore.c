#include "fs/control/restore.h"

#include "fs/history/restore.h"
#include "store/base/limits.h"
#include "store/db/version.h"
#include "store/db/waiting.h"

static gboolean hold_touched_folders(struct action_call *call, gint64 session, GError **error)
{
    for (guint i = 0; i < call->engine->folders->len; i++) {
        struct served_folder *folder = call->engine->folders->pdata[i];

        if (!folder->tree || folder->refusal)
            continue;
        struct db_version_filter filter = {
            .folder = tree_folder_id(folder->tree), .session = session, .newest = 1};
        g_autoptr(GPtrArray) versions = db_version_list(call->engine->context.db, filter, error);
        if (!versions)
            return FALSE;
        if (versions->len)
            action_hold(call, folder);
    }
    return TRUE;
}

gboolean control_restore_prepare(struct action_call *call, GError **error)
{
    if (action_has(call, "session")) {
        gint64 session = action_find_session(call, error);

        return session && hold_touched_folders(call, session, error);
    }

    g_autofree char *inside = NULL;
    struct served_folder *folder = action_find_path(call, &inside, error);
    if (folder)
        action_hold(call, folder);
    return folder != NULL;
}

static gboolean restore_in(struct action_call *call, struct served_folder *folder,
                           struct tree_told *told, GError **error)
{
    struct tree_call tree_call = {folder->tree, call->caller, time_now()};

    if (!action_check_open(folder, error))
        return FALSE;
    if (action_has(call, "session")) {
        gint64 session = action_find_session(call, error);

        return session && tree_restore_session(&tree_call, session, told, error);
    }

    g_autofree char *inside = NULL;
    return action_find_path(call, &inside, error) &&
           tree_restore(&tree_call, inside, wire_get_number(call->body, "version"), told, error);
}

/* Each folder has its own outcome, so that a failure does not hide what was done in the others. */
gboolean control_restore_run(struct action_call *call, GError **error)
{
    struct db *db = call->engine->context.db;
    gint64 before;

    if (!db_version_newest(db, &before, error))
        return FALSE;

    json_t *outcomes = json_array();

    for (guint i = 0; i < call->held->len; i++) {
        struct served_folder *folder = call->held->pdata[i];
        g_autoptr(GPtrArray) sentences = g_ptr_array_new_with_free_func(g_free);
        struct tree_told told = {.lines = sentences};
        g_autoptr(GError) cause = NULL;
        gboolean ok = restore_in(call, folder, &told, &cause);
        json_t *outcome = ok ? json_object() : wire_from_error(cause);
        json_t *lines = json_array();

        for (guint j = 0; ok && j < sentences->len; j++)
            json_array_append_new(lines, wire_from_text(sentences->pdata[j]));
        json_object_set_new(outcome, "path", wire_from_string(folder->path));
        json_object_set_new(outcome, "told", lines);
        json_object_set_new(outcome, "left", json_integer(ok ? told.left : 0));
        json_array_append_new(outcomes, outcome);
    }
    json_object_set_new(call->reply, "folders", outcomes);
    /* However much it took back, sync need not ask whether that was meant. */
    return db_waiting_confirm_since(db, before, error);
}
