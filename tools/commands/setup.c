/* batonfs setup: mounts now and at login, and offers to connect the agents. --undo takes it back.
 */
#include <unistd.h>

#include "fs/config/settings.h"
#include "fs/control/socket.h"
#include "fs/daemon/launch.h"
#include "store/base/path.h"
#include "store/text/utf8.h"
#include "tools/cli/command.h"
#include "tools/cli/say.h"
#include "tools/cli/status_shared.h"
#include "tools/cli/terminal.h"
#include "tools/commands/mount.h"
#include "tools/setup/integrations.h"
#include "tools/setup/login.h"
#include "tools/setup/systemd.h"
#include "tools/setup/templates.h"

struct setup {
    struct invocation *invocation;
    struct edit_record *record;
    json_t *told; /* for --json: the outcome of each edit */
    gboolean failed;
};

/* The parts of --claude, each of which is an item of edits and has a flag of its own. */
static const struct {
    const char *name, *help;
} parts[] = {
    {"claude-md", "Only start each Claude Code session with its handoffs"},
    {"hooks", "Only run batonfs's hooks in Claude Code"},
    {"commands", "Only add /handoff and /handoff-resume to Claude Code"},
};

struct choices {
    gboolean agents[AGENT_COUNT], parts[G_N_ELEMENTS(parts)];
    gboolean all, no_input, undo;
    char *login;
};

static const struct {
    const char *name;     /* for --json */
    const char *sentence; /* before the file's name */
} outcomes[] = {
    [EDIT_FAILED] = {"failed", NULL},
    [EDIT_ABSENT] = {"absent", NULL},
    [EDIT_ADDED] = {"added", "Added to"},
    [EDIT_UPDATED] = {"updated", "Updated"},
    [EDIT_PRESENT] = {"present", "Already in"},
    [EDIT_THEIRS] = {"yours", "Left your own text in"},
    [EDIT_REMOVED] = {"removed", "Took back from"},
};

static void setup_fail(struct setup *setup, const GError *error)
{
    command_failed(error);
    setup->failed = TRUE;
}

static enum edit_outcome tell(struct setup *setup, const struct edit *edit,
                              enum edit_outcome outcome, const GError *error)
{
    g_autofree char *shown = paths_show(setup->invocation->paths, edit->path);

    json_array_append_new(setup->told,
                          json_pack("{s:s, s:o, s:s}", "item", edit->item, "path",
                                    wire_from_text(edit->path), "outcome", outcomes[outcome].name));
    if (outcome == EDIT_FAILED) {
        command_warn("left %s as it is: %s. Mend that, and run this again", shown, error->message);
        setup->failed = TRUE;
    } else if (outcomes[outcome].sentence) {
        command_say(setup->invocation, "%s %s (%s)", outcomes[outcome].sentence, shown, edit->item);
    }
    return outcome;
}

static gboolean was_told(const struct setup *setup, const struct edit *edit)
{
    const json_t *told;
    size_t i;

    json_array_foreach (setup->told, i, told)
        if (g_str_equal(wire_get_text(told, "item"), edit->item) &&
            g_str_equal(wire_get_text(told, "path"), edit->path) &&
            !g_str_equal(wire_get_text(told, "outcome"), outcomes[EDIT_ABSENT].name))
            return TRUE;
    return FALSE;
}

/* An edit that several agents share is made once. */
static enum edit_outcome setup_make(struct setup *setup, const struct edit *edit, gboolean wanted)
{
    g_autoptr(GError) error = NULL;

    if (was_told(setup, edit))
        return EDIT_PRESENT;

    enum edit_outcome outcome = edit_make(setup->record, edit, wanted, &error);
    return tell(setup, edit, outcome, error);
}

static enum edit_outcome setup_take_back(struct setup *setup, const struct edit *edit)
{
    g_autoptr(GError) error = NULL;
    enum edit_outcome outcome = edit_take_back(setup->record, edit, &error);

    return tell(setup, edit, outcome, error);
}

/* Takes back what earlier runs did for the login, but for the files in `kept`. */
static void drop_others(struct setup *setup, GPtrArray *kept)
{
    g_autoptr(GPtrArray) made = edit_record_edits(setup->record);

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

/* Mounts now and at each login. Returns whether a server runs. */
static gboolean setup_start(struct setup *setup, struct settings *settings,
                            enum login_method method)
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

/* These say whose they are, so they go even if the record was lost with the data folder. */
static void drop_unrecorded(struct setup *setup, const char *folder)
{
    g_autoptr(GPtrArray) edits = edits_new();

    systemd_plan(setup->invocation->paths, folder, edits);
    login_plan_profile(setup->invocation->paths, edits);
    for (guint i = 0; i < edits->len; i++)
        if (edit_find(edits->pdata[i], NULL) == PRESENCE_EXACT)
            setup_take_back(setup, edits->pdata[i]);
}

/* Ends both. Returns whether the plain copy is complete. */
static gboolean setup_stop(struct setup *setup)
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

static gboolean any_missing(GPtrArray *edits)
{
    for (guint i = 0; i < edits->len; i++) {
        enum presence presence = edit_find(edits->pdata[i], NULL);

        if (presence == PRESENCE_NONE || presence == PRESENCE_UNREADABLE)
            return TRUE;
    }
    return FALSE;
}

static gboolean wants_any(const struct choices *choices)
{
    gboolean any = choices->all;

    for (gsize i = 0; i < AGENT_COUNT; i++)
        any |= choices->agents[i];
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        any |= choices->parts[i];
    return any;
}

static gboolean wants_part(const struct choices *choices, const char *item)
{
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (g_str_equal(parts[i].name, item))
            return choices->parts[i];
    return FALSE;
}

static gboolean ask_about(const struct agent *agent, const struct paths *paths)
{
    g_autofree char *folder = agent_folder(agent, paths);
    g_autofree char *shown = paths_show(paths, folder);
    g_autofree char *question =
        g_strdup_printf("Connect %s (%s)? This adds %s.", agent->title, shown, agent->adds);

    return terminal_suggest(question);
}

/* Adds the agents that --all stands for, or those that the user says yes to. */
static void choose(const struct invocation *invocation, const struct settings *settings,
                   struct choices *choices)
{
    gboolean may_ask =
        !wants_any(choices) && !choices->no_input && !invocation->json && terminal_can_ask();

    for (int i = 0; i < AGENT_COUNT; i++) {
        g_autoptr(GPtrArray) edits = agent_plan(&agents[i], settings);
        gboolean is_installed = agent_is_installed(&agents[i], invocation->paths);

        if (choices->all)
            choices->agents[i] |= is_installed || i == AGENT_CLAUDE || i == AGENT_CODEX;
        else if (may_ask && is_installed && any_missing(edits))
            choices->agents[i] = ask_about(&agents[i], invocation->paths);
    }
}

/* What was accepted before is brought up to date unasked. */
static void connect_agent(struct setup *setup, const struct settings *settings,
                          const struct choices *choices, int agent)
{
    g_autoptr(GPtrArray) edits = agent_plan(&agents[agent], settings);

    for (guint i = 0; i < edits->len; i++) {
        const struct edit *edit = edits->pdata[i];
        gboolean wanted = choices->agents[agent] || wants_part(choices, edit->item);

        if (wanted || edit_find(edit, NULL) != PRESENCE_UNREADABLE)
            setup_make(setup, edit, wanted);
    }
}

/* Names the agents that are not connected: those that are installed, or all if none is. */
static void list_unconnected(const struct invocation *invocation, const struct settings *settings)
{
    const char *heading = "\nNot connected, but each is one command away:";
    gboolean any_installed = FALSE;

    for (int i = 0; i < AGENT_COUNT; i++)
        any_installed |= agent_is_installed(&agents[i], invocation->paths);
    for (int i = 0; i < AGENT_COUNT && !invocation->json; i++) {
        g_autoptr(GPtrArray) edits = agent_plan(&agents[i], settings);

        if (!any_missing(edits) ||
            (any_installed && !agent_is_installed(&agents[i], invocation->paths)))
            continue;
        if (heading)
            puts(g_steal_pointer(&heading));
        command_print("  batonfs setup --%-9s # %s: %s", agents[i].name, agents[i].title,
                      agents[i].adds);
    }
}

static void offer_agents(struct setup *setup, const struct settings *settings,
                         struct choices *choices)
{
    choose(setup->invocation, settings, choices);
    for (int i = 0; i < AGENT_COUNT; i++)
        connect_agent(setup, settings, choices, i);
    if (codex_awaits_trust(settings))
        command_say(setup->invocation, "%s", CODEX_TRUST_ADVICE);
    list_unconnected(setup->invocation, settings);
}

static void explain_approval(const struct invocation *invocation, const struct settings *settings)
{
    g_autofree char *folder = template_folder(settings);
    g_autofree char *word = say_shell_path(invocation->paths, folder);
    g_autofree char *shown = text_escape(word);
    g_autofree char *config = paths_show(invocation->paths, invocation->paths->config);

    if (invocation->json ||
        (!strstr(folder, "/.claude/") && !path_below(folder, invocation->paths->client_dir)))
        return;
    printf("\nClaude Code asks before each write under ~/.claude, whatever its allow rules say.\n"
           "Setup changes no permission rule. To be spared the prompt, mount elsewhere:\n"
           "  1. batonfs unmount && mv -T %s ~/.handoffs\n"
           "  2. Put \"folder = ~/.handoffs\" under [handoffs] in %s\n"
           "  3. Run `batonfs setup` again, and allow Edit(~/.handoffs/**) in Claude Code.\n",
           shown, config);
}

static void suggest_trial(const struct invocation *invocation, const struct settings *settings)
{
    g_autofree char *folder = template_folder(settings);
    g_autofree char *word = say_shell_path(invocation->paths, folder);
    g_autofree char *script = g_strdup_printf("echo \"# Fix login\" > %s/latest.md", word);
    g_autofree char *quoted = g_shell_quote(script);

    if (invocation->json)
        return;
    puts("\nTo try it, hand off from one session to the next:");
    command_print("  BATONFS_SESSION=a sh -c %s", quoted);
    command_print("  BATONFS_SESSION=b cat %s/latest.md", word);
}

static void set_up(struct setup *setup, struct choices *choices, enum login_method method)
{
    static const char *const at_login[] = {
        [LOGIN_NONE] = "It does not mount at login.",
        [LOGIN_SYSTEMD] = "It mounts at each login, through the systemd user unit batonfs.service.",
        [LOGIN_PROFILE] = "It mounts at each login, through your shell's login profile.",
    };
    const struct invocation *invocation = setup->invocation;
    g_autoptr(GError) error = NULL;
    g_autoptr(Settings) settings = settings_load(invocation->paths, &error);

    if (!settings || !launch_prepare(settings, &error)) {
        setup_fail(setup, error);
        return;
    }
    if (setup_start(setup, settings, method)) {
        command_say(invocation, "%s", at_login[login_find(invocation->paths)]);
        offer_agents(setup, settings, choices);
        explain_approval(invocation, settings);
        suggest_trial(invocation, settings);
    }
    if (!invocation->json)
        puts("\n`batonfs setup --undo` takes all this back, and leaves plain Markdown.");
}

/* Without the record, only a marked block is known to be setup's. */
static void take_back_unrecorded(struct setup *setup, GPtrArray *recorded)
{
    g_autoptr(Settings) settings = settings_load(setup->invocation->paths, NULL);
    g_autoptr(GPtrArray) edits = edits_new();

    for (int i = 0; settings && i < AGENT_COUNT; i++)
        g_ptr_array_extend_and_steal(edits, agent_plan(&agents[i], settings));
    for (guint i = 0; i < edits->len; i++) {
        const struct edit *edit = edits->pdata[i];

        if (edit_find(edit, NULL) != PRESENCE_EXACT || edits_have_path(recorded, edit->path) ||
            was_told(setup, edit))
            continue;
        if (edit->form == &markdown_form)
            setup_take_back(setup, edit);
        else
            tell(setup, edit, EDIT_THEIRS, NULL);
    }
}

static void undo(struct setup *setup)
{
    const struct invocation *invocation = setup->invocation;
    g_autofree char *store = paths_show(invocation->paths, invocation->paths->store);
    g_autoptr(GPtrArray) made = edit_record_edits(setup->record);

    for (guint i = made->len; i-- > 0;)
        if (!g_str_equal(((const struct edit *)made->pdata[i])->item, LOGIN_ITEM))
            setup_take_back(setup, made->pdata[i]);
    take_back_unrecorded(setup, made);
    if (setup_stop(setup))
        command_say(invocation, "%s", "Unmounted. The handoffs and memory are plain Markdown.");
    if (g_file_test(invocation->paths->store, G_FILE_TEST_EXISTS))
        command_say(invocation, "The store, with their history, stays at %s", store);
}

static gboolean parse(struct invocation *invocation, struct choices *choices)
{
    const GOptionEntry others[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &choices->all,
         "Connect Claude Code, Codex and the other agents that are installed", NULL},
        {"no-input", 0, 0, G_OPTION_ARG_NONE, &choices->no_input,
         "Ask nothing; any of the above implies this", NULL},
        {"login", 0, 0, G_OPTION_ARG_FILENAME, &choices->login,
         "How to mount at login: systemd, profile, none or auto", "HOW"},
        {"undo", 0, 0, G_OPTION_ARG_NONE, &choices->undo,
         "Unmount, and take back all that setup did", NULL},
        COMMAND_JSON_OPTION(invocation),
        G_OPTION_ENTRY_NULL,
    };
    GOptionEntry options[AGENT_COUNT + G_N_ELEMENTS(parts) + G_N_ELEMENTS(others)], *next = options;
    g_autoptr(GPtrArray) help = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < AGENT_COUNT; i++) {
        g_ptr_array_add(help, g_strdup_printf("Connect %s: %s", agents[i].title, agents[i].adds));
        *next++ = (GOptionEntry){agents[i].name, .arg_data = &choices->agents[i],
                                 .description = help->pdata[i]};
    }
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        *next++ = (GOptionEntry){parts[i].name, .arg_data = &choices->parts[i],
                                 .description = parts[i].help};
    memcpy(next, others, sizeof others);
    return command_parse(invocation, options, 0);
}

static int run(struct invocation *invocation)
{
    struct choices choices = {0};
    gboolean parsed = parse(invocation, &choices);
    g_autofree char *login = choices.login;
    enum login_method method = login_recall_choice(invocation->paths);

    if (!parsed)
        return EXIT_USAGE;
    if (choices.undo && (login || wants_any(&choices)))
        return command_misused(invocation, "--undo takes everything back, so it takes no choices");
    if (login && !login_parse(login, &method))
        return command_misused(invocation, "--login takes systemd, profile, none or auto");

    g_autoptr(GError) error = NULL;
    g_autoptr(EditRecord) record = edit_record_open(invocation->paths, &error);
    g_autoptr(json_t) told = json_array();
    struct setup setup = {invocation, record, told, FALSE};
    if (!record)
        return command_failed(error);
    if (choices.undo)
        undo(&setup);
    else
        set_up(&setup, &choices, method);
    if (invocation->json)
        command_print_json(json_pack("{s:s, s:O, s:o}", "login",
                                     login_name(login_find(invocation->paths)), "edits", told,
                                     "store", wire_from_text(invocation->paths->store)));
    return setup.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command setup_command = {
    .name = "setup",
    .synopsis = "[--all | --AGENT...] [--login HOW] | --undo",
    .summary = "Mount now and at every login, and offer to connect your agents.",
    .run = run,
};
