/* Removes the past of a "path". With "dry_run", it only tells what would be forgotten. */
#include "fs/control/request.h"

#include "fs/agents/claude_folders.h"
#include "fs/history/forget.h"
#include "store/base/bytes.h"
#include "store/base/limits.h"
#include "store/base/path.h"

/* The folders that once held the path have their turns, and then the one that holds it now. */
struct forgetting {
    struct request *request;
    char *path;
    GPtrArray *records; /* struct db_folder: those yet to be looked at, the next one last */
    char *top;          /* the last folder that had its turn, or NULL */
    struct history_forgetting result;
};

static gboolean is_dry_run(const struct request *request)
{
    return wire_get_flag(request->body, "dry_run");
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

static gboolean prepare(struct request *request, G_GNUC_UNUSED GError **error)
{
    g_autofree char *path = find_path(request);
    struct served_folder *folder = engine_find_folder(request->engine, path, NULL, NULL);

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

static gboolean forget_in(struct forgetting *f, struct tree_folder *folder,
                          enum history_forget_flags flags, gboolean *complete, GError **error)
{
    const struct request *request = f->request;

    if (wire_get_flag(request->body, "all"))
        flags |= FORGET_FILES;
    if (is_dry_run(request))
        flags |= FORGET_DRY_RUN;
    return history_forget(&(struct tree_call){folder, request->caller, time_now()},
                          path_below(f->path, f->top), flags, &f->result, complete, error);
}

/* Whatever the store has of a folder that is gone is its past, so the files go too. */
static gboolean forget_unserved(struct forgetting *f, const struct db_folder *record,
                                gboolean *complete, GError **error)
{
    struct tree_folder *folder =
        tree_attach(f->request->engine->context.tree, record->path, record->kind, error);

    if (!folder)
        return FALSE;

    gboolean ok = forget_in(f, folder, FORGET_FILES | FORGET_NO_COPY, complete, error);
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

static gboolean forget_in_former(struct forgetting *f, GError **error)
{
    const struct db_folder *record = f->records->pdata[f->records->len - 1];
    g_autofree char *was = last_path(record);
    gboolean is_passed = !path_below(f->path, was) || is_open(f->request->engine, record);

    if (is_passed && f->result.left)
        return failure(error, EBUSY, "%s has come back meanwhile; try again", was);
    if (!is_passed) {
        text_replace(&f->top, g_steal_pointer(&was));
        if (!request_check_writable(f->request, f->top, error) ||
            !forget_unserved(f, record, &is_passed, error))
            return FALSE;
    }
    if (is_passed)
        g_ptr_array_remove_index(f->records, f->records->len - 1);
    return TRUE;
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

static struct served_folder *served_folder(const struct request *request)
{
    return request->opened->len ? request->opened->pdata[0] : NULL;
}

static gboolean forget_slice(gpointer data, gboolean *complete, GError **error)
{
    struct forgetting *f = data;
    struct served_folder *folder = served_folder(f->request);

    if (!is_dry_run(f->request))
        sync_interrupt(f->request->engine->sync);
    if (folder && !request_check_open(folder, error))
        return FALSE;
    if (f->records->len > 0)
        return forget_in_former(f, error);
    if (folder && path_below(f->path, folder->path)) {
        text_replace(&f->top, g_strdup(folder->path));
        return forget_in(f, folder->tree, 0, complete, error);
    }
    *complete = TRUE;
    return f->top || failure(error, ENOENT,
                             "%s is not in a handoffs or memory folder. For what checkpoints hold "
                             "of a project's files, run this in the project on the handoffs "
                             "folder's .baton/wip.patch",
                             f->path);
}

static void on_forgotten(const GError *error, gpointer data)
{
    g_autofree struct forgetting *f = data;
    struct request *request = f->request;
    struct served_folder *folder = served_folder(request);

    if (!error)
        describe(request, f->top, folder && path_below(f->path, folder->path), &f->result);
    history_forgetting_clear(&f->result);
    g_ptr_array_unref(f->records);
    g_free(f->path);
    g_free(f->top);
    if (!error && folder && !is_dry_run(request))
        mirror_flush(folder->mirror, MIRROR_COPIED, on_copied, request);
    else
        request_resume(request, error);
}

static gboolean run(struct request *request, GError **error)
{
    struct forgetting f = {request, .records = db_folder_list(request->db, error)};

    if (!f.records)
        return FALSE;
    f.path = find_path(request);
    request_wait(request);
    tree_in_slices(request->engine->context.tree, forget_slice, on_forgotten,
                   g_memdup2(&f, sizeof f));
    return TRUE;
}

static void resume(const GError *error, gpointer request)
{
    request_resume(request, error);
}

static void on_repo_deleted(const GError *error, gpointer data)
{
    struct request *request = data;

    if (error)
        request_resume(request, error);
    else
        history_scrub(request->engine->context.tree, resume, request);
}

/* Also if nothing was found, which finishes a forgetting that was cut short. */
static gboolean conclude(struct request *request, GError **error)
{
    if (is_dry_run(request))
        return TRUE;
    if (!sync_check_idle(request->engine->sync, error))
        return FALSE;
    request_wait(request);
    sync_delete_sync_repo(request->engine->sync, on_repo_deleted, request);
    return TRUE;
}

const struct request_type forget_request = {
    .command = "forget",
    .effect = EFFECT_ON_OPENED,
    .prepare = prepare,
    .run = run,
    .conclude = conclude,
};
