/* batonfs doctor: runs every check, changes nothing, and says how to mend what it finds. */
#include "tools/doctor/doctor.h"

#include "store/base/path.h"
#include "tools/cli/say.h"
#include "tools/cli/terminal.h"

#define LEVEL_COLUMN 9
#define NAME_COLUMN 13

/* Of one check's findings at one level. The rest are counted, and are all in the JSON. */
#define MOST_PRINTED 5

static const struct check {
    const char *name;
    const char *passed;
    void (*run)(struct doctor *doctor);
    void (*run_on_folder)(struct doctor *doctor, const json_t *folder);
} checks[] = {
    {"fuse", "/dev/fuse and fusermount3 are usable", .run = doctor_check_fuse},
    {"settings", "valid", .run = doctor_check_settings},
    {"login", NULL, .run = doctor_check_login},
    {"agents", "none is installed", .run = doctor_check_agents},
    {"dead-mounts", "none", .run = doctor_check_dead_mounts},
    {"store", "sound", .run = doctor_check_store},
    {"server", "running", .run = doctor_check_server},
    {"plain-copy", "agrees with the store", .run_on_folder = doctor_check_copy},
    {"dead-links", "none", .run_on_folder = doctor_check_links},
    {"conflicts", "none", .run_on_folder = doctor_check_conflicts},
    {"unassigned", "none", .run_on_folder = doctor_check_unassigned},
    {"memory", "every index loads whole", doctor_check_agent_budgets, doctor_check_budget},
    {"backups", NULL, .run = doctor_check_backups},
};

static const struct {
    const char *name;
    enum tone tone;
} levels[] = {
    [LEVEL_OK] = {"ok", TONE_GOOD},
    [LEVEL_NOTE] = {"note", TONE_PLAIN},
    [LEVEL_WARNING] = {"warning", TONE_WARNING},
    [LEVEL_PROBLEM] = {"problem", TONE_BAD},
};

static void print_finding(const struct doctor *doctor, enum level level, const char *message)
{
    const char *name = levels[level].name;

    terminal_paint(levels[level].tone, name);
    command_print("%*s%-*s%s", LEVEL_COLUMN - (int)strlen(name), "", NAME_COLUMN, doctor->check,
                  message);
}

static void print_unprinted(const struct doctor *doctor)
{
    for (enum level level = LEVEL_OK; level <= LEVEL_PROBLEM; level++) {
        g_autofree char *more = say_number((gint64)doctor->counts[level] - MOST_PRINTED);
        g_autofree char *message =
            g_strdup_printf("and %s more; `batonfs doctor --json` has them all", more);

        if (doctor->counts[level] > MOST_PRINTED)
            print_finding(doctor, level, message);
    }
}

void doctor_report(struct doctor *doctor, enum level level, const char *mend, const char *format,
                   ...)
{
    const char *name = levels[level].name;
    va_list args;

    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);

    json_array_append_new(doctor->findings,
                          json_pack("{s:s, s:s, s:o, s:o}", "check", doctor->check, "level", name,
                                    "message", wire_from_text(message), "mend",
                                    wire_from_text(mend)));
    if (doctor->invocation->json || ++doctor->counts[level] > MOST_PRINTED)
        return;
    print_finding(doctor, level, message);
    if (mend)
        command_print("%*s$ %s", LEVEL_COLUMN + NAME_COLUMN, "", mend);
}

char *doctor_shell_path(const struct doctor *doctor, const json_t *folder, const char *inside)
{
    g_autofree char *root = wire_get_path(folder);
    g_autofree char *path = path_join(root, inside);

    return say_shell_path(doctor->paths, path);
}

static void run_check(struct doctor *doctor, const struct check *check)
{
    size_t before = json_array_size(doctor->findings), i;
    const json_t *folder;

    doctor->check = check->name;
    memset(doctor->counts, 0, sizeof doctor->counts);
    if (check->run_on_folder && !doctor->status) {
        doctor_report(doctor, LEVEL_NOTE, NULL, "not checked, for the problem above");
        return;
    }
    if (check->run_on_folder)
        json_array_foreach (json_object_get(doctor->status, "folders"), i, folder)
            check->run_on_folder(doctor, folder);
    if (check->run)
        check->run(doctor);
    if (json_array_size(doctor->findings) == before)
        doctor_report(doctor, LEVEL_OK, NULL, "%s", check->passed);
    print_unprinted(doctor);
}

static gboolean is_healthy(const json_t *findings)
{
    const json_t *finding;
    size_t i;

    json_array_foreach (findings, i, finding)
        if (g_str_equal(wire_get_text(finding, "level"), levels[LEVEL_PROBLEM].name))
            return FALSE;
    return TRUE;
}

static int run(struct invocation *invocation)
{
    const GOptionEntry options[] = {COMMAND_JSON_OPTION(invocation), G_OPTION_ENTRY_NULL};
    g_autoptr(json_t) findings = json_array();
    struct doctor doctor = {invocation, invocation->paths, .findings = findings};

    if (!command_parse(invocation, options, 0))
        return EXIT_USAGE;
    for (gsize i = 0; i < G_N_ELEMENTS(checks); i++)
        run_check(&doctor, &checks[i]);
    g_clear_pointer(&doctor.settings, settings_unref);
    db_close(doctor.db);
    json_decref(doctor.status);

    gboolean healthy = is_healthy(findings);
    if (invocation->json)
        command_print_json(json_pack("{s:b, s:O}", "healthy", healthy, "findings", findings));
    return healthy ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command doctor_command = {
    .name = "doctor",
    .synopsis = "[--json]",
    .summary = "Check the installation, the store and the files, and say how to mend them.",
    .run = run,
};
