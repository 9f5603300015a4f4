/*
 * Takes in a batch of handoffs. A file's "path" is the handoffs folder's, and it has a "source", an
 * "mtime", and "staged": a copy of the text in the data folder, since a request is small and the
 * source could block.
 */
#include "fs/control/handoff_batch.h"
#include "fs/control/request.h"
#include "fs/handoffs/assign.h"
#include "store/base/path.h"

static char *import_one(struct batch_file *one, GError **error)
{
    g_autofree char *name = wire_get_string(one->given, "staged");
    g_autofree char *source = wire_get_string(one->given, "source");
    g_autofree char *staged =
        path_join(one->folder->context->paths->data_dir, name ? path_name(name) : "");
    char *data;
    gsize size;

    if (!source || !g_file_get_contents(staged, &data, &size, NULL)) {
        error_set(error, EIO, "cannot read its copy, %s", staged);
        return NULL;
    }

    g_autoptr(GBytes) text = g_bytes_new_take(data, size);
    struct imported_handoff imported = {source, text, wire_get_number(one->given, "mtime"),
                                        one->checkout};
    return tree_take_in(&one->call, &imported, &one->is_new, error);
}

static gboolean run(struct request *request, G_GNUC_UNUSED GError **error)
{
    return handoff_batch_run(request, import_one);
}

const struct request_type import_request = {
    .command = "import",
    .effect = EFFECT_ON_OPENED,
    .prepare = handoff_batch_prepare,
    .run = run,
    .conclude = request_check_opened_plain,
};
