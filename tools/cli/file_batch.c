#include "tools/cli/file_batch.h"

#include <unistd.h>

#include "store/base/path.h"

/* The server serves nobody else during a batch. */
#define BATCH_FILES 16
#define BATCH_BYTES ((gsize)2 << 20)

void filer_init(struct filer *filer, const struct invocation *invocation, const char *done)
{
    *filer = (struct filer){invocation, done, json_array(), json_array(), 0, FALSE};
}

void filer_refuse(struct filer *filer, const char *source, const GError *error)
{
    command_warn("cannot %s %s: %s", filer->invocation->command->name, source, error->message);
    json_array_append_new(filer->told, json_pack("{s:o, s:o}", "file", wire_from_text(source),
                                                 "error", wire_from_text(error->message)));
    filer->failed = TRUE;
}

static void tell(struct filer *filer, const json_t *file, const char *source, const json_t *outcome)
{
    const struct invocation *invocation = filer->invocation;
    g_autofree char *shown = command_show_folder(invocation, outcome);
    const char *explanation = wire_get_text(outcome, "explanation");
    gboolean is_twin = json_object_get(file, "staged") && !wire_get_flag(outcome, "is_new");

    if (is_twin)
        command_say(invocation, "%s is already there, as %s", source, shown);
    else
        command_say(invocation, "%s %s", filer->done, shown);
    command_say(invocation, "  %s", *explanation ? explanation : "Consumed, as its name says.");
    json_array_append_new(
        filer->told,
        json_pack("{s:o, s:o, s:b, s:o}", "file", wire_from_text(source), "path",
                  command_json_path(outcome, "path"), "changed", !is_twin, "project",
                  is_twin ? json_null()
                          : command_json_path(json_object_get(file, "place"), "root")));
}

static void remove_staged(const struct paths *paths, const json_t *file)
{
    g_autofree char *name = wire_get_string(file, "staged");
    g_autofree char *path = name ? path_join(paths->data_dir, name) : NULL;

    if (path)
        unlink(path);
}

static void send_batch(struct filer *filer)
{
    struct paths *paths = filer->invocation->paths;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = client_new_request(filer->invocation->command->name);
    const json_t *file;
    size_t i;

    json_object_set(request, "files", filer->batch);
    g_autoptr(json_t) reply = client_change(paths, request, ASK_AGAIN, &error);
    json_array_foreach (filer->batch, i, file) {
        const json_t *outcome = json_array_get(json_object_get(reply, "files"), i);
        g_autofree char *source = wire_get_string(file, "source");
        g_autoptr(GError) cause = NULL;

        if (reply && wire_check(outcome, &cause))
            tell(filer, file, source, outcome);
        else
            filer_refuse(filer, source, reply ? cause : error);
        remove_staged(paths, file);
    }
    json_array_clear(filer->batch);
    filer->bytes = 0;
}

void filer_add(struct filer *filer, json_t *file, const struct checkout *checkout, gsize bytes)
{
    json_object_set_new(file, "place", control_import_assign_from_place(checkout));
    json_array_append_new(filer->batch, file);
    filer->bytes += bytes;
    if (json_array_size(filer->batch) >= BATCH_FILES || filer->bytes >= BATCH_BYTES)
        send_batch(filer);
}

int filer_finish(struct filer *filer)
{
    if (json_array_size(filer->batch))
        send_batch(filer);
    if (filer->invocation->json)
        command_print_json(json_pack("{s:O}", "files", filer->told));
    json_decref(filer->batch);
    json_decref(filer->told);
    return filer->failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
