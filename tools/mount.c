/* batonfs mount: starts the server unless it runs, and says what became of each folder. */
#include <unistd.h>

#include "command.h"
#include "fs/server/launch.h"
#include "fs/server/log.h"
#include "fs/server/supervisor.h"
#include "store/git/place.h"
#include "summary.h"

static void announce_tracked_pages(const struct invocation *invocation, const json_t *folder,
                                   const char *verb)
{
    g_autofree char *path = wire_get_string(folder, "path");
    gint64 count = wire_get_number(folder, "pages");

    if (count == 0 || !path || !place_is_tracked(path))
        return;
    g_autofree char *shown = command_show_folder(invocation, folder);
    g_autofree char *pages = command_count(count, "page");
    command_print("%s: git tracks this folder, and its MEMORY.md %s onto %s (MEMORY-2.md and on), "
                  "which git sees as new files. `batonfs export --whole DIR` joins them.",
                  shown, verb, pages);
}

static int report(const struct invocation *invocation, const struct settings *settings,
                  const json_t *survey)
{
    g_autofree char *mounted = summary_of_mounts(invocation, survey);
    int status = EXIT_SUCCESS;
    const json_t *item;
    size_t i;

    command_print("Mounted %s", mounted);
    json_array_foreach (json_object_get(survey, "folders"), i, item) {
        if (wire_get_flag(item, "mounted"))
            announce_tracked_pages(invocation, item, "overflows");
        if (wire_get_flag(item, "failed"))
            status = EXIT_FAILURE;
    }
    json_array_foreach (json_object_get(survey, "needs_you"), i, item)
        command_warn("%s", json_string_value(item));
    if (status != EXIT_SUCCESS)
        command_warn(
            "a folder that cannot be served stays plain; run `batonfs mount` to try again");
    if (strcmp(wire_get_text(survey, "settings"), settings->checksum) != 0 ||
        strcmp(wire_get_text(survey, "version"), BATONFS_VERSION) != 0)
        command_warn("the running server has other settings or is another version; to restart it, "
                     "run `batonfs unmount`, then `batonfs mount`");
    return status;
}

/* Reports on a server that this command has just started. */
static int await_server(const struct invocation *invocation, const struct settings *settings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = ask_new_request("mount");
    int lock;
    g_autoptr(json_t) survey = ask_or_lock(invocation->paths, request, ASK_AGAIN, &lock, &error);

    if (survey)
        return report(invocation, settings, survey);
    if (lock >= 0) {
        close(lock);
        error_set(&error, EIO, "the server did not stay up; see %s", invocation->paths->log);
    }
    return command_failed(error);
}

static int start_in_background(const struct invocation *invocation, struct settings *settings,
                               int lock, int listener)
{
    g_autoptr(GError) error = NULL;
    gboolean started = launch_daemon(settings, lock, listener, &error);

    close(listener);
    close(lock);
    return started ? await_server(invocation, settings) : command_failed(error);
}

/* This process becomes the supervisor, which must not touch a mount, so another reports. */
static int start_in_foreground(const struct invocation *invocation, struct settings *settings,
                               int lock, int listener)
{
    g_autoptr(GError) error = NULL;
    int forked = launch_fork_orphan(&error);
    gboolean ok = FALSE;

    if (forked > 0) {
        log_everything();
        ok = chdir("/") == 0 && supervisor_run(settings, listener);
    }
    close(listener);
    close(lock);
    if (forked == 0)
        return await_server(invocation, settings);
    if (forked < 0)
        return command_failed(error);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int mount_all(const struct invocation *invocation, struct settings *settings,
                     gboolean foreground)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = ask_new_request("mount");
    int lock;

    if (!launch_prepare(settings, &error))
        return command_failed(error);
    g_autoptr(json_t) survey = ask_or_lock(invocation->paths, request, ASK_AGAIN, &lock, &error);
    if (survey)
        return report(invocation, settings, survey);
    if (lock < 0)
        return command_failed(error);

    int listener = launch_claim(settings, &error);
    if (listener < 0) {
        close(lock);
        return command_failed(error);
    }
    return foreground ? start_in_foreground(invocation, settings, lock, listener)
                      : start_in_background(invocation, settings, lock, listener);
}

static char *describe_content(const json_t *folder)
{
    g_autofree char *files = command_count(wire_get_number(folder, "files"), "file");

    if (summary_is_handoffs(folder)) {
        g_autofree char *pending =
            command_count(wire_get_number(folder, "pending"), "pending handoff");

        return g_strdup_printf("%s: %s, %" G_GINT64_FORMAT " consumed", files, pending,
                               wire_get_number(folder, "consumed"));
    }

    gint64 page_count = wire_get_number(folder, "pages");
    g_autofree char *topics = command_count(wire_get_number(folder, "topics"), "topic");
    g_autofree char *lines = command_count(wire_get_number(folder, "note_lines"), "line");
    g_autofree char *pages = command_count(page_count, "page");
    return g_strdup_printf("%s: %s, %s of notes%s%s", files, topics, lines,
                           page_count ? "; MEMORY.md would overflow onto " : "",
                           page_count ? pages : "");
}

static void preview_folder(const struct invocation *invocation, const json_t *folder)
{
    g_autofree char *shown = command_show_folder(invocation, folder);
    const char *problem = wire_get_text(folder, "problem");

    if (*problem) {
        command_print("Would leave %s plain: %s", shown, problem);
    } else if (wire_get_flag(folder, "covered")) {
        command_print("Already mounted: %s", shown);
    } else if (wire_get_flag(folder, "wanted")) {
        g_autofree char *content = describe_content(folder);

        command_print("Would mount %s, with %s", shown, content);
        announce_tracked_pages(invocation, folder, "would overflow");
    }
}

static void preview_creation(const struct settings *settings, const char *path)
{
    g_autofree char *real = paths_resolve(path);
    g_autofree char *shown = paths_show(settings->paths, path);

    if (!real && !settings_exclude(settings, path))
        command_print("Would make and mount %s", shown);
}

static int preview(const struct invocation *invocation, const struct settings *settings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = ask_new_request("mount");
    g_autoptr(json_t) survey = ask_scratch(invocation->paths, request, &error);
    int status = EXIT_SUCCESS;
    const json_t *folder;
    size_t i;

    if (!survey)
        return command_failed(error);
    preview_creation(settings, settings->handoffs_folder);
    for (char **path = settings->more_handoffs; *path; path++)
        preview_creation(settings, *path);
    json_array_foreach (json_object_get(survey, "folders"), i, folder) {
        preview_folder(invocation, folder);
        if (wire_get_flag(folder, "failed"))
            status = EXIT_FAILURE;
    }
    puts("Nothing was changed.");
    return status;
}

static int run(struct invocation *invocation)
{
    gboolean foreground = FALSE, dry_run = FALSE;
    const GOptionEntry options[] = {
        {"foreground", 'f', 0, G_OPTION_ARG_NONE, &foreground,
         "Stay until unmounted, and log to standard error", NULL},
        {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &dry_run,
         "Say what would be adopted, and change nothing", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;

    if (!command_parse(invocation, options, 0))
        return EXIT_USAGE;
    g_autoptr(Settings) settings = settings_load(invocation->paths, &error);
    if (!settings)
        return command_failed(error);
    return dry_run ? preview(invocation, settings) : mount_all(invocation, settings, foreground);
}

const struct command mount_command = {
    .name = "mount",
    .synopsis = "[--foreground] [--dry-run]",
    .summary = "Mount the handoffs and memory folders, adopting what they hold.",
    .run = run,
};
