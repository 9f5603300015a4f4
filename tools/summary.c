#include "summary.h"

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
        g_autofree char *count = command_count(memory, "memory folder");
        g_strv_builder_add(builder, count);
    }

    g_auto(GStrv) parts = g_strv_builder_end(builder);
    return parts[0] ? g_strjoinv(", ", parts) : g_strdup("nothing");
}
