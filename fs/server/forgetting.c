#include "fs/server/forgetting.h"

#include <sys/stat.h>

#include "fs/tree/forget.h"
#include "store/base/limits.h"
#include "store/base/path.h"

/* Rewriting more would hold the server up for so long that its supervisor ends it. */
#define MAX_MOUNTED_STORE_BYTES (200 << 20)

static gboolean check_size(const struct engine *engine, GError **error)
{
    struct stat store;

    return engine->mode != ENGINE_SERVE || stat(engine->context.paths->store, &store) != 0 ||
           store.st_size <= MAX_MOUNTED_STORE_BYTES ||
           failure(error, EBUSY,
                   "the store is too large to rewrite while it is mounted; run `batonfs unmount` "
                   "first");
}

static gboolean is_dry_run(const struct action_call *call)
{
    return wire_get_flag(call->body, "dry_run");
}

gboolean forgetting_prepare(struct action_call *call, GError **error)
{
    g_autofree char *inside = NULL;
    struct folder *folder =
        check_size(call->engine, error) ? action_find_path(call, &inside, error) : NULL;

    if (folder)
        action_hold(call, folder);
    /* A round holds contents that it has yet to record. */
    if (folder && !is_dry_run(call))
        sync_interrupt(call->engine->sync);
    return folder != NULL;
}

static void on_copied(const GError *cause, gpointer data)
{
    struct action_call *call = data;
    g_autoptr(GError) error = NULL;

    if (cause)
        error_set(&error, EIO,
                  "the plain copy is not complete, so the store still has the last version: %s; "
                  "run this again once that is over",
                  cause->message);
    sync_interrupt(call->engine->sync); /* one may have begun meanwhile */
    action_resume(call, error);
}

gboolean forgetting_run(struct action_call *call, GError **error)
{
    g_autofree char *inside = NULL;
    struct folder *folder = action_find_path(call, &inside, error);
    struct tree_forgetting result = {0};

    if (!folder || !action_check_open(folder, error) ||
        (!is_dry_run(call) && !sync_check_idle(call->engine->sync, error)))
        return FALSE;

    gboolean ok = tree_forget(&(struct tree_call){folder->tree, call->caller, time_now()}, inside,
                              wire_get_flag(call->body, "all"), is_dry_run(call), &result, error);
    g_autofree char *followed = result.path;
    if (!ok)
        return FALSE;

    g_autofree char *path = path_join(folder->path, followed);
    json_object_update_new(call->reply,
                           json_pack("{s:o, s:b, s:I, s:I, s:I}", "path", wire_from_string(path),
                                     "found", result.found, "versions", (json_int_t)result.versions,
                                     "synced", (json_int_t)result.shared, "synced_time",
                                     (json_int_t)result.shared_time));
    if (!is_dry_run(call)) {
        action_wait(call);
        mirror_flush(folder->mirror, MIRROR_COPIED, on_copied, call);
    }
    return TRUE;
}

/* Also if nothing was found, which finishes a forgetting that was cut short. */
gboolean forgetting_conclude(struct action_call *call, GError **error)
{
    return is_dry_run(call) || (sync_delete_depot(call->engine->sync, error) &&
                                tree_scrub(call->engine->context.tree, error));
}
