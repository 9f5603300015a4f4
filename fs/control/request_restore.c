/* Brings back a "path", or undoes all that a "session" did. */
#include "fs/control/request.h"
#include "fs/history/restore.h"
#include "store/base/limits.h"
#include "store/db/version.h"
#include "store/db/waiting.h"

static gboolean open_touched_folders(struct request *request, gint64 session, GError **error)
{
    for (guint i = 0; i < request->engine->folders->len; i++) {
        struct served_folder *folder = request->engine->folders->pdata[i];

        if (!folder->tree || folder->refusal)
            continue;
        struct db_version_filter filter = {
            .folder = tree_folder_id(folder->tree), .session = session, .newest = 1};
        g_autoptr(GPtrArray) versions = db_version_list(request->engine->context.db, filter, error);
        if (!versions)
            return FALSE;
        if (versions->len)
            request_open(request, folder);
    }
    return TRUE;
}

static gboolean prepare(struct request *request, GError **error)
{
    if (request_has(request, "session")) {
        gint64 session = request_find_session(request, error);

        return session && open_touched_folders(request, session, error);
    }

    g_autofree char *inside = NULL;
    struct served_folder *folder = request_find_path(request, &inside, error);
    if (folder)
        request_open(request, folder);
    return folder != NULL;
}

static gboolean restore_in(struct request *request, struct served_folder *folder,
                           struct restore_told *told, GError **error)
{
    struct tree_call tree_call = {folder->tree, request->caller, time_now()};

    if (!request_check_open(folder, error))
        return FALSE;
    if (request_has(request, "session")) {
        gint64 session = request_find_session(request, error);

        return session && history_restore_session(&tree_call, session, told, error);
    }

    g_autofree char *inside = NULL;
    return request_find_path(request, &inside, error) &&
           history_restore(&tree_call, inside, wire_get_number(request->body, "version"), told,
                           error);
}

/* Each folder has its own outcome, so that a failure does not hide what was done in the others. */
static gboolean run(struct request *request, GError **error)
{
    struct db *db = request->engine->context.db;
    gint64 before;

    if (!db_version_newest(db, &before, error))
        return FALSE;

    json_t *outcomes = json_array();

    for (guint i = 0; i < request->opened->len; i++) {
        struct served_folder *folder = request->opened->pdata[i];
        g_autoptr(GPtrArray) sentences = g_ptr_array_new_with_free_func(g_free);
        struct restore_told told = {.lines = sentences};
        g_autoptr(GError) cause = NULL;
        gboolean ok = restore_in(request, folder, &told, &cause);
        json_t *outcome = wire_new_with_path(folder->path);
        json_t *lines = json_array();

        for (guint j = 0; ok && j < sentences->len; j++)
            json_array_append_new(lines, wire_from_text(sentences->pdata[j]));
        json_object_set_new(outcome, "told", lines);
        json_object_set_new(outcome, "left", json_integer(ok ? told.left : 0));
        json_object_set_new(outcome, "error", wire_from_text(ok ? NULL : cause->message));
        json_array_append_new(outcomes, outcome);
    }
    json_object_set_new(request->reply, "folders", outcomes);
    /* However much it took back, sync need not ask whether that was meant. */
    return db_waiting_confirm_since(db, before, error);
}

const struct request_type restore_request = {
    .command = "restore",
    .effect = EFFECT_ON_OPENED,
    .prepare = prepare,
    .run = run,
    .conclude = request_check_opened_plain,
};
