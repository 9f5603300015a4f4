/* batonfs mount --dry-run: adopts into a copy of the store, and says what came of it. */
#include "tools/cli/status_shared.h"
#include "tools/cli/terminal.h"
#include "tools/cli/wording.h"
#include "tools/commands/mount.h"

static char *describe_content(const json_t *folder)
{
    g_autofree char *files = say_count(wire_get_number(folder, "files"), "file");

    if (summary_is_handoffs(folder)) {
        g_autofree char *pending = say_count(wire_get_number(folder, "pending"), "pending handoff");

        return g_strdup_printf("%s: %s, %" G_GINT64_FORMAT " consumed", files, pending,
                               wire_get_number(folder, "consumed"));
    }

    gint64 page_count = wire_get_number(folder, "pages");
    g_autofree char *topics = say_count(wire_get_number(folder, "topics"), "topic");
    g_autofree char *lines = say_count(wire_get_number(folder, "note_lines"), "line");
    g_autofree char *pages = say_count(page_count, "page");
    return g_strdup_printf("%s: %s, %s of notes%s%s", files, topics, lines,
                           page_count ? "; MEMORY.md would overflow onto " : "",
                           page_count ? pages : "");
}

static void preview_folder(const struct invocation *invocation, const json_t *folder)
{
    g_autofree char *shown = command_show_folder(invocation, folder);
    const char *problem = wire_get_text(folder, "problem");

    if (*problem) {
        command_say(invocation, "Would leave %s plain: %s", shown, problem);
    } else if (wire_get_flag(folder, "covered")) {
        command_say(invocation, "Already mounted: %s", shown);
    } else if (wire_get_flag(folder, "wanted")) {
        g_autofree char *content = describe_content(folder);

        command_say(invocation, "Would mount %s, with %s", shown, content);
        summary_tell_tracked_pages(invocation, folder, "would overflow");
    }
}

static void preview_creation(const struct invocation *invocation, const struct settings *settings,
                             const char *path)
{
    g_autofree char *real = paths_resolve(path);
    g_autofree char *shown = paths_show(settings->paths, path);

    if (!real && !settings_exclude(settings, path))
        command_say(invocation, "Would make and mount %s", shown);
}

static json_t *adopt_in_scratch(struct paths *paths, GError **error)
{
    g_autoptr(Progress) progress = progress_start("Reading the folders", NULL, NULL);
    g_autoptr(json_t) request = client_new_request("mount");

    return client_scratch(paths, request, error);
}

int mount_preview(const struct invocation *invocation, const struct settings *settings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) survey = adopt_in_scratch(invocation->paths, &error);
    int status = EXIT_SUCCESS;
    const json_t *folder;
    size_t i;

    if (!survey)
        return command_failed(error);
    preview_creation(invocation, settings, settings->handoffs_folder);
    for (char **path = settings->more_handoffs; *path; path++)
        preview_creation(invocation, settings, *path);
    json_array_foreach (json_object_get(survey, "folders"), i, folder) {
        preview_folder(invocation, folder);
        if (wire_get_flag(folder, "failed"))
            status = EXIT_FAILURE;
    }
    if (invocation->json)
        command_print_json(summary_as_json(survey));
    else
        puts("Nothing was changed.");
    return status;
}
