#include "tools/cli/status_shared.h"

#include "store/git/checkout.h"
#include "tools/cli/say.h"

char *status_describe_rest(gsize count)
{
    if (count <= STATUS_LONGEST_LIST)
        return NULL;

    g_autofree char *rest = say_number((gint64)(count - STATUS_LONGEST_LIST));
    return g_strdup_printf("and %s more, which `batonfs status --json` lists", rest);
}

char **status_list_needs(const json_t *status)
{
    const json_t *needs = json_object_get(status, "needs_you");
    g_autofree char *rest = status_describe_rest(json_array_size(needs));
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();

    for (size_t i = 0; i < MIN(json_array_size(needs), STATUS_LONGEST_LIST); i++)
        g_strv_builder_add(lines, json_string_value(json_array_get(needs, i)));
    if (rest)
        g_strv_builder_add(lines, rest);
    return g_strv_builder_end(lines);
}

void status_tell_unsynced(const json_t *reply, const char *indent)
{
    const json_t *names = json_object_get(reply, "no_remote");
    g_autofree char *rest = status_describe_rest(json_array_size(names));

    for (size_t i = 0; i < MIN(json_array_size(names), STATUS_LONGEST_LIST); i++)
        command_print("%sNot synced: %s, which has no git remote to know it by", indent,
                      json_string_value(json_array_get(names, i)));
    if (rest)
        command_print("%s%s", indent, rest);
}

gboolean status_is_handoffs(const json_t *folder)
{
    return strcmp(wire_get_text(folder, "kind"), "handoffs") == 0;
}

char *status_describe_mounts(const struct invocation *invocation, const json_t *status)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    gint64 memory = 0;
    const json_t *folder;
    size_t i;

    json_array_foreach (json_object_get(status, "folders"), i, folder) {
        if (!wire_get_flag(folder, "mounted"))
            continue;
        if (status_is_handoffs(folder)) {
            g_autofree char *shown = command_show_path(invocation, folder);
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

void status_tell_tracked_pages(const struct invocation *invocation, const json_t *folder,
                               const char *verb)
{
    g_autofree char *path = wire_get_path(folder);
    gint64 count = wire_get_number(folder, "pages");

    if (count == 0 || !checkout_is_tracked(path))
        return;
    g_autofree char *shown = command_show_path(invocation, folder);
    g_autofree char *pages = say_count(count, "page");
    command_say(invocation,
                "%s: git tracks this folder, and its MEMORY.md %s onto %s (MEMORY-2.md and on), "
                "which git will see as new files after your next write there. `batonfs export "
                "--whole DIR` joins them.",
                shown, verb, pages);
}

gboolean status_is_outdated(const struct settings *settings, const json_t *status)
{
    return !g_str_equal(wire_get_text(status, "_settings"), settings->checksum) ||
           !g_str_equal(wire_get_text(status, "version"), BATONFS_VERSION);
}
