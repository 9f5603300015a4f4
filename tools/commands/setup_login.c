/* The part of setup that starts batonfs, now and at each login, and that stops it for good. */
#include <unistd.h>

#include "fs/control/socket.h"
#include "tools/cli/status_shared.h"
#include "tools/commands/mount.h"
#include "tools/commands/setup.h"
#include "tools/setup/systemd.h"

/* Takes back what earlier runs did for the login, but for the files in `kept`. */
static void drop_others(struct setup *setup, GPtrArray *kept)
{
    g_autoptr(GPtrArray) made = ledger_edits(setup->ledger);

    for (guint i = made->len; i-- > 0;) {
        const struct edit *edit = made->pdata[i];

        if (g_str_equal(edit->item, LOGIN_ITEM) && !edits_have_path(kept, edit->path))
            setup_take_back(setup, edit);
    }
}

/* By hand, as `systemctl disable` would, since the manager may be out of reach. */
static gboolean disable_unit(const struct paths *paths)
{
    g_autofree char *folder = systemd_known_folder(paths);
    g_autofree char *link = systemd_link(folder);
    g_autofree char *wants = g_path_get_dirname(link);
    g_autofree char *asked = NULL;

    if (unlink(link) != 0)
        return FALSE;
    rmdir(wants);
    asked = systemd_ask_folder(paths);
    return asked && systemd_control("stop", NULL);
}

static gboolean stop_server(struct setup *setup)
{
    struct paths *paths = setup->invocation->paths;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = client_new_request("unmount");
    g_autoptr(json_t) reply = client_change(paths, request, ASK_AGAIN, &error);

    if (!reply)
        setup_fail(setup, error);
    else if (wire_get_flag(reply, "running"))
        client_await_exit(paths);
    return reply != NULL;
}

/* Returns whether any file changed. */
static gboolean make_all(struct setup *setup, GPtrArray *edits)
{
    gboolean changed = FALSE;

    drop_others(setup, edits);
    for (guint i = 0; i < edits->len; i++) {
        enum edit_outcome outcome = setup_make(setup, edits->pdata[i], TRUE);

        changed |= outcome == EDIT_ADDED || outcome == EDIT_UPDATED;
    }
    return changed;
}

static void use_unit(struct setup *setup, const char *folder)
{
    g_autoptr(GPtrArray) edits = edits_new();
    g_autoptr(GError) error = NULL;

    systemd_plan(setup->invocation->paths, folder, edits);

    gboolean changed = make_all(setup, edits);
    if (!systemd_control("daemon-reload", &error) || !systemd_control("enable", &error) ||
        !mount_by_unit(setup->invocation, changed ? "restart" : "start", &error))
        setup_fail(setup, error);
}

static void use_profile(struct setup *setup, gboolean wanted)
{
    const struct paths *paths = setup->invocation->paths;
    g_autoptr(GPtrArray) edits = edits_new();
    gboolean had_unit = disable_unit(paths);

    if (wanted)
        login_plan_profile(paths, edits);
    make_all(setup, edits);
    if (had_unit)
        systemd_control("daemon-reload", NULL);
}

static gboolean arrange_login(struct setup *setup, enum login_method method, GError **error)
{
    const struct paths *paths = setup->invocation->paths;
    g_autofree char *folder =
        method == LOGIN_AUTO || method == LOGIN_SYSTEMD ? systemd_ask_folder(paths) : NULL;

    if (folder)
        use_unit(setup, folder);
    else if (method == LOGIN_NONE || method == LOGIN_PROFILE)
        use_profile(setup, method == LOGIN_PROFILE);
    else if (systemd_is_enabled(paths))
        return TRUE; /* the manager is only out of reach, as under su */
    else if (method == LOGIN_AUTO)
        use_profile(setup, TRUE);
    else
        return failure(error, ENOTSUP, "no systemd user manager answers here; try --login profile");
    return login_keep_choice(paths, method, error);
}

gboolean setup_start(struct setup *setup, struct settings *settings, enum login_method method)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = client_new_request("status");
    g_autoptr(json_t) running = control_ask(settings->paths, request, NULL);
    g_autoptr(json_t) status = NULL;

    if (running && status_is_outdated(settings, running))
        stop_server(setup);
    if (!arrange_login(setup, method, &error))
        setup_fail(setup, error);
    setup->failed |= mount_now(setup->invocation, settings, &status) != EXIT_SUCCESS;
    return status != NULL;
}

/* These say whose they are, so they go even if the ledger was lost with the data folder. */
static void drop_unrecorded(struct setup *setup, const char *folder)
{
    g_autoptr(GPtrArray) edits = edits_new();

    systemd_plan(setup->invocation->paths, folder, edits);
    login_plan_profile(setup->invocation->paths, edits);
    for (guint i = 0; i < edits->len; i++)
        if (edit_find(edits->pdata[i]) == PRESENCE_EXACT)
            setup_take_back(setup, edits->pdata[i]);
}

gboolean setup_stop(struct setup *setup)
{
    const struct paths *paths = setup->invocation->paths;
    g_autofree char *folder = systemd_known_folder(paths);
    g_autoptr(GPtrArray) none = edits_new();
    gboolean had_unit = disable_unit(paths);
    gboolean complete = stop_server(setup);

    drop_others(setup, none);
    drop_unrecorded(setup, folder);
    login_keep_choice(paths, LOGIN_AUTO, NULL);
    if (had_unit)
        systemd_control("daemon-reload", NULL);
    return complete;
}
