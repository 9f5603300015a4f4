#include "fs/control/handoff_batch.h"

#include "fs/control/report.h"
#include "store/base/path.h"

json_t *handoff_batch_from_checkout(const struct checkout *checkout)
{
    if (!checkout)
        return json_null();
    return json_pack(
        "{s:b, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "is_git", checkout->is_git, "project",
        wire_from_string(checkout->project), "alias", wire_from_string(checkout->alias), "name",
        wire_from_string(checkout->name), "key", wire_from_string(checkout->key), "reflog_hash",
        wire_from_string(checkout->reflog_hash), "root", wire_from_string(checkout->root),
        "main_root", wire_from_string(checkout->main_root));
}

struct checkout *handoff_batch_get_checkout(const json_t *object)
{
    const json_t *given = json_object_get(object, "checkout");
    g_autoptr(Checkout) checkout = g_new0(struct checkout, 1);

    checkout->is_git = wire_get_flag(given, "is_git");
    checkout->project = wire_get_string(given, "project");
    checkout->alias = wire_get_string(given, "alias");
    checkout->name = wire_get_string(given, "name");
    checkout->key = wire_get_string(given, "key");
    checkout->reflog_hash = wire_get_string(given, "reflog_hash");
    checkout->root = wire_get_string(given, "root");
    checkout->main_root = wire_get_string(given, "main_root");
    if (!checkout->project || !checkout->name || !checkout->key || !checkout->root ||
        !checkout->main_root)
        return NULL;
    return g_steal_pointer(&checkout);
}

gboolean handoff_batch_prepare(struct request *request, G_GNUC_UNUSED GError **error)
{
    const json_t *file;
    size_t i;

    json_array_foreach (json_object_get(request->body, "files"), i, file) {
        g_autofree char *path = wire_get_string(file, "path");
        struct served_folder *folder =
            engine_find_folder(request->engine, path ? path : "", NULL, NULL);

        if (folder && !g_ptr_array_find(request->opened, folder, NULL))
            request_open(request, folder);
    }
    return TRUE;
}

static json_t *run_one(struct request *request, const json_t *file, batch_func act, GError **error)
{
    g_autofree char *path = wire_get_string(file, "path");
    g_autoptr(Checkout) checkout = handoff_batch_get_checkout(file);
    struct batch_file one = {.given = file, .checkout = checkout};

    one.folder = engine_find_folder(request->engine, path ? path : "", &one.inside, error);
    if (!one.folder || !request_check_open(one.folder, error))
        return NULL;
    one.call = (struct tree_call){one.folder->tree, request->caller, time_now()};

    g_autofree char *inside = act(&one, error);
    if (!inside)
        return NULL;
    g_autofree char *whole = path_join(one.folder->path, inside);
    g_autofree char *explanation = tree_explain(one.folder->tree, inside, time_now(), NULL);
    json_t *outcome = wire_new_with_path(whole);
    json_object_set_new(outcome, "is_new", json_boolean(one.is_new));
    json_object_set_new(outcome, "explanation", wire_from_text(explanation));
    return outcome;
}

/* Each has its own outcome, so that a failure does not hide what was done with the others. */
gboolean handoff_batch_run(struct request *request, batch_func act)
{
    json_t *outcomes = json_array();
    const json_t *file;
    size_t i;

    json_array_foreach (json_object_get(request->body, "files"), i, file) {
        g_autoptr(GError) cause = NULL;
        json_t *outcome = run_one(request, file, act, &cause);

        json_array_append_new(outcomes, outcome ? outcome : wire_from_error(cause));
    }
    json_object_set_new(request->reply, "files", outcomes);
    return TRUE;
}
