#include "tools/cli/file_batch.h"

#include <unistd.h>

#include "store/base/path.h"

/* The server serves nobody else during a batch. */
#define BATCH_FILES 16
#define BATCH_BYTES ((gsize)2 << 20)

void file_batch_init(struct file_batch *batch, const struct invocation *invocation,
                     const char *done)
{
    *batch = (struct file_batch){invocation, done, json_array(), json_array(), 0, FALSE};
}

void file_batch_refuse(struct file_batch *batch, const char *source, const GError *error)
{
    command_warn("cannot %s %s: %s", batch->invocation->command->name, source, error->message);
    json_array_append_new(batch->told, json_pack("{s:o, s:o}", "file", wire_from_text(source),
                                                 "error", wire_from_text(error->message)));
    batch->failed = TRUE;
}

static void tell(struct file_batch *batch, const json_t *file, const char *source,
                 const json_t *outcome)
{
    const struct invocation *invocation = batch->invocation;
    g_autofree char *shown = command_show_path(invocation, outcome);
    const char *explanation = wire_get_text(outcome, "explanation");
    g_autofree char *project = wire_get_string(json_object_get(file, "checkout"), "root");
    gboolean is_twin = json_object_get(file, "staged") && !wire_get_flag(outcome, "is_new");

    if (is_twin)
        command_say(invocation, "%s is already there, as %s", source, shown);
    else
        command_say(invocation, "%s %s", batch->done, shown);
    command_say(invocation, "  %s", *explanation ? explanation : "Consumed, as its name says.");
    json_array_append_new(batch->told,
                          json_pack("{s:o, s:o, s:b, s:o}", "file", wire_from_text(source), "path",
                                    wire_from_text(wire_get_text(outcome, "path")), "changed",
                                    !is_twin, "project", wire_from_text(is_twin ? NULL : project)));
}

static void remove_staged(const struct paths *paths, const json_t *file)
{
    g_autofree char *name = wire_get_string(file, "staged");
    g_autofree char *path = name ? path_join(paths->data_dir, name) : NULL;

    if (path)
        unlink(path);
}

static void send_batch(struct file_batch *batch)
{
    struct paths *paths = batch->invocation->paths;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = client_new_request(batch->invocation->command->name);
    const json_t *file;
    size_t i;

    json_object_set(request, "files", batch->files);
    g_autoptr(json_t) reply = client_change(paths, request, ASK_AGAIN, &error);
    json_array_foreach (batch->files, i, file) {
        const json_t *outcome = json_array_get(json_object_get(reply, "files"), i);
        g_autofree char *source = wire_get_string(file, "source");
        g_autoptr(GError) cause = NULL;

        if (reply && wire_check(outcome, &cause))
            tell(batch, file, source, outcome);
        else
            file_batch_refuse(batch, source, reply ? cause : error);
        remove_staged(paths, file);
    }
    json_array_clear(batch->files);
    batch->bytes = 0;
}

void file_batch_add(struct file_batch *batch, json_t *file, const struct checkout *checkout,
                    gsize bytes)
{
    json_object_set_new(file, "checkout", handoff_batch_from_checkout(checkout));
    json_array_append_new(batch->files, file);
    batch->bytes += bytes;
    if (json_array_size(batch->files) >= BATCH_FILES || batch->bytes >= BATCH_BYTES)
        send_batch(batch);
}

int file_batch_finish(struct file_batch *batch)
{
    if (json_array_size(batch->files))
        send_batch(batch);
    if (batch->invocation->json)
        command_print_json(json_pack("{s:O}", "files", batch->told));
    json_decref(batch->files);
    json_decref(batch->told);
    return batch->failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
