/* Removes the past of a "path". With "dry_run", it only tells what would be forgotten. */
#include "fs/control/request.h"
#include <sys/stat.h>

#include "fs/agents/claude_folders.h"
#include "fs/history/forget.h"
#include "store/base/bytes.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/db/version.h"

/* Rewriting more would hold the server up for so long that its supervisor ends it. */
#define MAX_MOUNTED_STORE_BYTES (200 << 20)
#define MAX_MOUNTED_FILES 1000

static gboolean check_size(const struct engine *engine, GError **error)
{
    struct stat store;

    return engine->mode != ENGINE_SERVE || stat(engine->context.paths->store, &store) != 0 ||
           store.st_size <= MAX_MOUNTED_STORE_BYTES ||
           failure(error, EBUSY,
                   "the store is too large to rewrite while it is mounted; run `batonfs unmount` "
                   "first");
}

static gboolean is_dry_run(const struct request *request)
{
    return wire_get_flag(request->body, "dry_run");
}

static gboolean check_count(const struct engine *engine, gint64 folder, const char *inside,
                            GError **error)
{
    g_autoptr(GPtrArray) paths = db_version_paths(engine->context.db, folder, inside, error);

    return paths && (engine->mode != ENGINE_SERVE || paths->len <= MAX_MOUNTED_FILES ||
                     failure(error, EBUSY,
                             "the folder has too many files to forget while it is mounted; run "
                             "`batonfs unmount` first"));
}

/* The request's path. The client's folder for a project stands for the memory folder in it. */
static char *find_path(const struct request *request)
{
    g_autofree char *path = wire_get_string(request->body, "path");
    g_autofree char *projects =
        path_join(request->engine->context.paths->client_dir, CLAUDE_PROJECTS);
    const char *project = path ? path_below(path, projects) : NULL;

    return project && path_depth(project) == 1 ? path_join(path, CLAUDE_MEMORY)
                                               : g_strdup(path ? path : "");
}

static gboolean prepare(struct request *request, GError **error)
{
    g_autofree char *path = find_path(request);
    struct served_folder *folder = engine_find_folder(request->engine, path, NULL, NULL);

    if (!check_size(request->engine, error))
        return FALSE;
    if (folder)
        request_open(request, folder);
    /* A round holds contents that it has yet to record. */
    if (!is_dry_run(request))
        sync_interrupt(request->engine->sync);
    return TRUE;
}

static void on_copied(const GError *cause, gpointer data)
{
    struct request *request = data;
    g_autoptr(GError) error = NULL;

    if (cause)
        error_set(&error, EIO,
                  "the plain copy is not complete, so the store still has the last version: %s; "
                  "run this again once that is over",
                  cause->message);
    sync_interrupt(request->engine->sync); /* one may have begun meanwhile */
    request_resume(request, error);
}

static gboolean forget_in(const struct request *request, struct tree_folder *folder,
                          const char *inside, enum history_forget_flags flags,
                          struct history_forgetting *result, GError **error)
{
    if (wire_get_flag(request->body, "all"))
        flags |= FORGET_FILES;
    if (is_dry_run(request))
        flags |= FORGET_DRY_RUN;
    return check_count(request->engine, tree_folder_id(folder), inside, error) &&
           history_forget(&(struct tree_call){folder, request->caller, time_now()}, inside, flags,
                          result, error);
}

/* Whatever the store has of a folder that is gone is its past, so the files go too. */
static gboolean forget_unserved(const struct request *request, const struct db_folder *record,
                                const char *inside, struct history_forgetting *result,
                                GError **error)
{
    struct tree_folder *folder =
        tree_attach(request->engine->context.tree, record->path, record->kind, error);

    if (!folder)
        return FALSE;

    gboolean ok = forget_in(request, folder, inside, FORGET_FILES | FORGET_NO_COPY, result, error);
    tree_detach(folder);
    return ok;
}

static gboolean is_open(const struct engine *engine, const struct db_folder *record)
{
    for (guint i = 0; i < engine->folders->len; i++) {
        const struct served_folder *folder = engine->folders->pdata[i];

        if (folder->mirror && folder->tree && tree_folder_id(folder->tree) == record->id)
            return TRUE;
    }
    return FALSE;
}

/* Where the folder was last, also if another has taken its place. */
static char *last_path(const struct db_folder *record)
{
    g_autofree char *mark = g_strdup_printf(".replaced-%" G_GINT64_FORMAT, record->id);

    return g_strndup(record->path, strlen(record->path) -
                                       (g_str_has_suffix(record->path, mark) ? strlen(mark) : 0));
}

/* In every folder that once held the path. Sets `*top` to one of those, if there is any. */
static gboolean forget_in_former(const struct request *request, const char *path, char **top,
                                 struct history_forgetting *result, GError **error)
{
    g_autoptr(GPtrArray) records = db_folder_list(request->engine->context.db, error);

    for (guint i = 0; records && i < records->len; i++) {
        const struct db_folder *record = records->pdata[i];
        g_autofree char *was = last_path(record);
        const char *inside = path_below(path, was);

        if (!inside || is_open(request->engine, record))
            continue;
        if (!request_check_writable(request, was, error) ||
            !forget_unserved(request, record, inside, result, error))
            return FALSE;
        text_replace(top, g_steal_pointer(&was));
    }
    return records != NULL;
}

static void describe(struct request *request, const char *top, gboolean served,
                     const struct history_forgetting *result)
{
    g_autofree char *path = *result->path ? path_join(top, result->path) : g_strdup(top);
    const struct checkout *checkout = request->caller->checkout;

    json_object_update_new(request->reply, wire_new_with_path(path));
    json_object_update_new(
        request->reply,
        json_pack("{s:I, s:I, s:I, s:I, s:o, s:b, s:b, s:b, s:b, s:o}", "versions",
                  (json_int_t)result->versions, "files", (json_int_t)result->files, "checkpoints",
                  (json_int_t)result->checkpoints, "synced", (json_int_t)result->shared,
                  "last_synced", wire_from_time(result->shared_time), "_found", result->found,
                  "_served", served, "_is_folder", result->is_folder, "_is_checkpoint",
                  result->is_checkpoint, "_checkout",
                  wire_from_string(checkout ? checkout->root : NULL)));
}

static gboolean forget(struct request *request, struct served_folder *folder,
                       struct history_forgetting *result, GError **error)
{
    g_autofree char *path = find_path(request);
    const char *inside = folder ? path_below(path, folder->path) : NULL;
    g_autofree char *top = NULL;

    if ((folder && !request_check_open(folder, error)) ||
        !forget_in_former(request, path, &top, result, error) ||
        (inside && !forget_in(request, folder->tree, inside, 0, result, error)))
        return FALSE;
    if (!inside && !top)
        return failure(error, ENOENT,
                       "%s is not in a handoffs or memory folder. For what checkpoints hold of a "
                       "project's files, run this in the project on the handoffs folder's "
                       ".baton/wip.patch",
                       path);
    describe(request, inside ? folder->path : top, inside != NULL, result);
    return TRUE;
}

static gboolean run(struct request *request, GError **error)
{
    struct served_folder *folder = request->opened->len ? request->opened->pdata[0] : NULL;
    struct history_forgetting result = {0};
    gboolean ok = (is_dry_run(request) || sync_check_idle(request->engine->sync, error)) &&
                  forget(request, folder, &result, error);

    g_free(result.path);
    if (ok && folder && !is_dry_run(request)) {
        request_wait(request);
        mirror_flush(folder->mirror, MIRROR_COPIED, on_copied, request);
    }
    return ok;
}

/* Also if nothing was found, which finishes a forgetting that was cut short. */
static gboolean conclude(struct request *request, GError **error)
{
    return is_dry_run(request) || (sync_delete_sync_repo(request->engine->sync, error) &&
                                   history_scrub(request->engine->context.tree, error));
}

const struct request_type forget_request = {
    .command = "forget",
    .effect = EFFECT_ON_OPENED,
    .prepare = prepare,
    .run = run,
    .conclude = conclude,
};
