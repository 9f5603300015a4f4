#include "fs/control/import_assign.h"

#include "fs/control/report.h"
#include "fs/handoffs/assign.h"
#include "store/base/limits.h"
#include "store/base/path.h"

/* One file of a request. */
struct filing {
    struct tree_call call;
    struct served_folder *folder;
    const json_t *file;
    const struct checkout *checkout;
    const char *inside;
    gboolean is_new;
};

/* Returns the handoff's path in the folder. */
typedef char *(*filing_func)(struct filing *filing, GError **error);

json_t *control_import_assign_from_place(const struct checkout *checkout)
{
    if (!checkout)
        return json_null();
    return json_pack(
        "{s:b, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "is_git", checkout->is_git, "project",
        wire_from_string(checkout->project), "alias", wire_from_string(checkout->alias), "name",
        wire_from_string(checkout->name), "checkout", wire_from_string(checkout->key), "birthmark",
        wire_from_string(checkout->reflog_hash), "root", wire_from_string(checkout->root),
        "main_root", wire_from_string(checkout->main_root));
}

static struct checkout *get_place(const json_t *file)
{
    const json_t *given = json_object_get(file, "place");
    g_autoptr(Checkout) checkout = g_new0(struct checkout, 1);

    checkout->is_git = wire_get_flag(given, "is_git");
    checkout->project = wire_get_string(given, "project");
    checkout->alias = wire_get_string(given, "alias");
    checkout->name = wire_get_string(given, "name");
    checkout->key = wire_get_string(given, "checkout");
    checkout->reflog_hash = wire_get_string(given, "birthmark");
    checkout->root = wire_get_string(given, "root");
    checkout->main_root = wire_get_string(given, "main_root");
    if (!checkout->project || !checkout->name || !checkout->key || !checkout->root ||
        !checkout->main_root)
        return NULL;
    return g_steal_pointer(&checkout);
}

gboolean control_import_assign_prepare(struct action_call *call, G_GNUC_UNUSED GError **error)
{
    const json_t *file;
    size_t i;

    json_array_foreach (json_object_get(call->body, "files"), i, file) {
        g_autofree char *path = wire_get_string(file, "path");
        struct served_folder *folder =
            engine_find_folder(call->engine, path ? path : "", NULL, NULL);

        if (folder && !g_ptr_array_find(call->held, folder, NULL))
            action_hold(call, folder);
    }
    return TRUE;
}

static json_t *file_one(struct action_call *call, const json_t *file, filing_func act,
                        GError **error)
{
    g_autofree char *path = wire_get_string(file, "path");
    g_autoptr(Checkout) checkout = get_place(file);
    struct filing filing = {.file = file, .checkout = checkout};

    filing.folder = engine_find_folder(call->engine, path ? path : "", &filing.inside, error);
    if (!filing.folder || !action_check_open(filing.folder, error))
        return NULL;
    filing.call = (struct tree_call){filing.folder->tree, call->caller, time_now()};

    g_autofree char *inside = act(&filing, error);
    if (!inside)
        return NULL;
    g_autofree char *whole = path_join(filing.folder->path, inside);
    g_autofree char *explanation = tree_explain(filing.folder->tree, inside, time_now(), NULL);
    return json_pack("{s:o, s:b, s:o}", "path", wire_from_string(whole), "is_new", filing.is_new,
                     "explanation", wire_from_text(explanation));
}

/* Each has its own outcome, so that a failure does not hide what was done with the others. */
static gboolean file_all(struct action_call *call, filing_func act)
{
    json_t *outcomes = json_array();
    const json_t *file;
    size_t i;

    json_array_foreach (json_object_get(call->body, "files"), i, file) {
        g_autoptr(GError) cause = NULL;
        json_t *outcome = file_one(call, file, act, &cause);

        json_array_append_new(outcomes, outcome ? outcome : wire_from_error(cause));
    }
    json_object_set_new(call->reply, "files", outcomes);
    return TRUE;
}

static char *import_one(struct filing *filing, GError **error)
{
    g_autofree char *name = wire_get_string(filing->file, "staged");
    g_autofree char *source = wire_get_string(filing->file, "source");
    g_autofree char *staged =
        path_join(filing->folder->context->paths->data_dir, name ? path_name(name) : "");
    char *data;
    gsize size;

    if (!source || !g_file_get_contents(staged, &data, &size, NULL)) {
        error_set(error, EIO, "cannot read its copy, %s", staged);
        return NULL;
    }

    g_autoptr(GBytes) text = g_bytes_new_take(data, size);
    struct tree_arrival arrival = {source, text, wire_get_number(filing->file, "mtime"),
                                   filing->checkout};
    return tree_take_in(&filing->call, &arrival, &filing->is_new, error);
}

static char *assign_one(struct filing *filing, GError **error)
{
    gboolean ok = (filing->checkout || failure(error, EINVAL, "no project was given")) &&
                  tree_assign(&filing->call, filing->inside, filing->checkout, error) &&
                  mirror_relabel(filing->folder->mirror, filing->inside, error);

    return ok ? g_strdup(filing->inside) : NULL;
}

gboolean control_import_assign_import(struct action_call *call, G_GNUC_UNUSED GError **error)
{
    return file_all(call, import_one);
}

gboolean control_import_assign_assign(struct action_call *call, G_GNUC_UNUSED GError **error)
{
    sync_nudge(call->engine->sync, TRUE);
    return file_all(call, assign_one);
}
