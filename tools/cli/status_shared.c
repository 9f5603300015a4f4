#include "tools/cli/status_shared.h"

#include "store/git/checkout.h"
#include "tools/cli/wording.h"

gboolean summary_is_handoffs(const json_t *folder)
{
    return strcmp(wire_get_text(folder, "kind"), "handoffs") == 0;
}

char *summary_of_mounts(const struct invocation *invocation, const json_t *survey)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    gint64 memory = 0;
    const json_t *folder;
    size_t i;

    json_array_foreach (json_object_get(survey, "folders"), i, folder) {
        if (!wire_get_flag(folder, "mounted"))
            continue;
        if (summary_is_handoffs(folder)) {
            g_autofree char *shown = command_show_folder(invocation, folder);
            g_strv_builder_add(builder, shown);
        } else {
            memory++;
        }
    }
    if (memory) {
        g_autofree char *count = say_count(memory, "memory folder");
        g_strv_builder_add(builder, count);
    }

    g_auto(GStrv) parts = g_strv_builder_end(builder);
    return parts[0] ? g_strjoinv(", ", parts) : g_strdup("nothing");
}

void summary_tell_tracked_pages(const struct invocation *invocation, const json_t *folder,
                                const char *verb)
{
    g_autofree char *path = wire_get_string(folder, "path");
    gint64 count = wire_get_number(folder, "pages");

    if (count == 0 || !path || !checkout_is_tracked(path))
        return;
    g_autofree char *shown = command_show_folder(invocation, folder);
    g_autofree char *pages = say_count(count, "page");
    command_say(invocation,
                "%s: git tracks this folder, and its MEMORY.md %s onto %s (MEMORY-2.md and on), "
                "which git will see as new files after your next write there. `batonfs export "
                "--whole DIR` joins them.",
                shown, verb, pages);
}

gboolean summary_is_outdated(const struct settings *settings, const json_t *survey)
{
    return !g_str_equal(wire_get_text(survey, "settings"), settings->checksum) ||
           !g_str_equal(wire_get_text(survey, "version"), BATONFS_VERSION);
}

json_t *summary_pick(const json_t *object, const char *const *keys)
{
    json_t *picked = json_object();

    for (; *keys; keys++)
        json_object_set(picked, *keys, json_object_get(object, *keys));
    return picked;
}

json_t *summary_as_json(const json_t *survey)
{
    static const char *const top_keys[] = {
        "version", "running", "server_pid", "supervisor_pid", "copy_up_to_date", "needs_you", NULL,
    };
    static const char *const folder_keys[] = {
        "path",    "kind",     "mounted", "problem", "files",
        "pending", "consumed", "topics",  "pages",   NULL,
    };
    json_t *summary = summary_pick(survey, top_keys), *folders = json_array();
    const json_t *item;
    size_t i;

    json_array_foreach (json_object_get(survey, "folders"), i, item) {
        json_t *folder = summary_pick(item, folder_keys);

        json_object_set_new(folder, "path", command_json_path(item, "path"));
        json_array_append_new(folders, folder);
    }
    json_object_set_new(summary, "folders", folders);
    return summary;
}
