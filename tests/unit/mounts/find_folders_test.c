#include "support/home.h"

#include <unistd.h>

#include "fs/mounts/watch_folders.h"
#include "store/os/process.h"

/* From a project's folder to the memory folder that its settings name. */
static GHashTable *named;

static struct scan *scan_with(const struct home *home, const char *config, const char *open_path)
{
    g_autoptr(Settings) settings = home_settings(home, config);
    char *open[] = {open_path ? (char *)home_path(home, open_path) : NULL, NULL};

    return scan_run(settings, &(struct scan_known){open, named}, -1);
}

static const struct scan_finding *find(const struct home *home, const struct scan *scan,
                                       const char *path)
{
    for (guint i = 0; scan && i < scan->findings->len; i++) {
        const struct scan_finding *finding = scan->findings->pdata[i];

        if (strcmp(finding->path, home_path(home, path)) == 0)
            return finding;
    }
    return NULL;
}

static void every_kind_of_folder_is_found(void **state)
{
    struct home *home = *state;

    home_mkdir(home, ".claude/handoffs");
    home_write(home, ".claude/projects/-a/memory/x.md", "x");
    home_write(home, ".claude/projects/-b/transcript.jsonl", "x");
    home_mkdir(home, ".claude/agent-memory/reviewer");
    home_write(home, ".claude/settings.json", "{\"autoMemoryDirectory\": \"~/auto\"}");
    home_mkdir(home, "auto");
    home_mkdir(home, "added");
    g_autoptr(Scan) scan = scan_with(home, "[memory]\nadd=~/added;~/missing", NULL);

    assert_int_equal(scan->findings->len, 5);
    assert_int_equal(find(home, scan, ".claude/handoffs")->kind, FOLDER_HANDOFFS);
    assert_true(find(home, scan, ".claude/projects/-a/memory")->has_files);
    assert_false(find(home, scan, ".claude/agent-memory/reviewer")->has_files);
    assert_non_null(find(home, scan, "added"));

    g_autofree char *memory = scan_memory_folder(scan, home->paths, named, "/a");
    assert_string_equal(memory, home_path(home, "auto"));
}

static void a_linked_folder_is_found_once_at_its_target(void **state)
{
    struct home *home = *state;

    home_mkdir(home, "dotfiles/memory");
    home_link(home, ".claude/projects/-a/memory", "dotfiles/memory");
    home_link(home, ".claude/projects/-b/memory", "dotfiles/memory");
    g_autoptr(Scan) scan = scan_with(home, "", NULL);
    g_autofree char *memory = scan_memory_folder(scan, home->paths, named, "/b");

    assert_int_equal(scan->findings->len, 1);
    assert_string_equal(memory, home_path(home, "dotfiles/memory"));
}

static void a_folder_is_excluded_by_either_of_its_names(void **state)
{
    struct home *home = *state;

    home_mkdir(home, "dotfiles/memory");
    home_link(home, ".claude/projects/-a/memory", "dotfiles/memory");
    g_autoptr(Scan) by_link = scan_with(home, "[mounts]\nexclude=*/projects/-a", NULL);
    g_autoptr(Scan) by_target = scan_with(home, "[mounts]\nexclude=~/dotfiles", NULL);

    assert_int_equal(by_link->findings->len, 0);
    assert_int_equal(by_target->findings->len, 0);
}

static void of_nested_folders_the_open_one_wins_else_the_outer(void **state)
{
    struct home *home = *state;
    const char *config = "[memory]\nadd=~/outer/inner;~/outer;~";

    home_mkdir(home, "outer/inner");
    g_autoptr(Scan) fresh = scan_with(home, config, NULL);
    assert_null(find(home, fresh, "outer")->refusal);
    assert_contains(find(home, fresh, "outer/inner")->refusal, "is inside ~/outer");
    assert_contains(find(home, fresh, "")->refusal, "home folder");

    g_autoptr(Scan) later = scan_with(home, config, "outer/inner");
    assert_contains(find(home, later, "outer")->refusal, "holds ~/outer/inner");
    assert_null(find(home, later, "outer/inner")->refusal);
}

static void an_open_folder_is_not_looked_into(void **state)
{
    struct home *home = *state;

    home_write(home, ".claude/handoffs/x.md", "x");
    g_autoptr(Scan) scan = scan_with(home, "", ".claude/handoffs");
    assert_true(find(home, scan, ".claude/handoffs")->covered);
    assert_false(find(home, scan, ".claude/handoffs")->has_files);
}

/* Why the folder is refused when the settings of ~/src/app name it. */
static char *refusal_of_named(const struct home *home, const char *path, const char *config)
{
    g_hash_table_insert(named, (char *)home_path(home, "src/app"), (char *)home_path(home, path));
    g_autoptr(Scan) scan = scan_with(home, config, NULL);

    g_hash_table_remove_all(named);
    return g_strdup(find(home, scan, path)->refusal);
}

static void a_project_can_name_only_what_looks_like_memory(void **state)
{
    static const struct {
        const char *folder, *files[2], *config, *refusal;
    } cases[] = {
        {"empty", {0}, "", NULL},
        {"topics", {"a.md", ".gitignore"}, "", NULL},
        {"indexed", {"MEMORY.md", "data.json"}, "", NULL},
        {"src/app/.claude/memory", {"a.md"}, "", NULL},
        {".ssh", {"id_ed25519", "README.md"}, "", "other files"},
        {"dotted", {".env"}, "", "other files"},
        {"documents", {"tax/2026.md"}, "", "other files"},
        {"documents", {0}, "[memory]\nadd=~/documents", NULL},
        {"src/app", {"MEMORY.md"}, "", "holds that project"},
        {"src", {"MEMORY.md"}, "", "holds that project"},
        {".claude", {"MEMORY.md"}, "", "the client's folder"},
    };
    struct home *home = *state;

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        home_mkdir(home, cases[i].folder);
        for (gsize j = 0; j < G_N_ELEMENTS(cases[i].files) && cases[i].files[j]; j++) {
            g_autofree char *file = g_build_filename(cases[i].folder, cases[i].files[j], NULL);

            home_write(home, file, "x");
        }

        g_autofree char *refusal = refusal_of_named(home, cases[i].folder, cases[i].config);
        if (cases[i].refusal)
            assert_contains(refusal, cases[i].refusal);
        else
            assert_null(refusal);
    }
}

static void write_session_file(const struct home *home, guint64 ticks_late)
{
    struct process self;

    assert_true(process_read(getpid(), &self));
    g_autofree char *name = g_strdup_printf(".claude/sessions/%d.json", self.pid);
    g_autofree char *text = g_strdup_printf(
        "{\"pid\":%d,\"sessionId\":\"s\",\"cwd\":\"%s\",\"procStart\":\"%" G_GUINT64_FORMAT "\"}",
        self.pid, home_path(home, "app"), self.ticks + ticks_late);
    home_write(home, name, text);
}

static void only_a_running_agent_puts_its_folder_in_use(void **state)
{
    struct home *home = *state;
    g_autofree char *slug = claude_project_slug(home_path(home, "app"));
    g_autofree char *memory = g_build_filename(".claude/projects", slug, "memory", NULL);

    home_mkdir(home, "app");
    home_mkdir(home, memory);
    write_session_file(home, 0);
    g_autoptr(Scan) running = scan_with(home, "", NULL);
    assert_true(find(home, running, memory)->in_use);

    write_session_file(home, 1);
    g_autoptr(Scan) ended = scan_with(home, "", NULL);
    assert_false(find(home, ended, memory)->in_use);
}

struct observer {
    guint scans, sessions;
};

static struct scan_known know_none(G_GNUC_UNUSED gpointer data)
{
    return (struct scan_known){g_new0(char *, 1), g_hash_table_ref(named)};
}

static void count_scan(gpointer data)
{
    ((struct observer *)data)->scans++;
}

static void count_session(pid_t pid, gpointer data)
{
    assert_int_equal(pid, getpid());
    ((struct observer *)data)->sessions++;
}

static const struct scan_finding *await_finding(const struct home *home,
                                                struct watch_folders *watch_folders,
                                                struct observer *observer, const char *path)
{
    do
        run_until(&observer->scans, observer->scans + 1);
    while (watch_folders_is_busy(watch_folders));
    return find(home, watch_folders_latest(watch_folders), path);
}

static void discovery_sees_folders_files_and_sessions_come(void **state)
{
    struct home *home = *state;
    const char *memory = ".claude/projects/-a/memory";
    struct observer observer = {0};
    struct watch_folders_hooks hooks = {know_none, count_scan, count_session, &observer};
    g_autoptr(Settings) settings = home_settings(home, "");
    struct watch_folders *watch_folders = watch_folders_new(settings, TRUE, &hooks);

    watch_folders_scan_soon(watch_folders);
    assert_null(await_finding(home, watch_folders, &observer, memory));
    home_mkdir(home, memory);
    home_mkdir(home, ".claude/sessions");
    assert_false(await_finding(home, watch_folders, &observer, memory)->has_files);
    home_write(home, ".claude/projects/-a/memory/x.md", "x");
    assert_true(await_finding(home, watch_folders, &observer, memory)->has_files);

    assert_int_equal(observer.sessions, 0);
    write_session_file(home, 0);
    await_finding(home, watch_folders, &observer, memory);
    assert_in_range(observer.sessions, 1, 2); /* by its event, by a scan, or by both */
    watch_folders_free(watch_folders);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        home_test(every_kind_of_folder_is_found),
        home_test(a_linked_folder_is_found_once_at_its_target),
        home_test(a_folder_is_excluded_by_either_of_its_names),
        home_test(of_nested_folders_the_open_one_wins_else_the_outer),
        home_test(an_open_folder_is_not_looked_into),
        home_test(a_project_can_name_only_what_looks_like_memory),
        home_test(only_a_running_agent_puts_its_folder_in_use),
        home_test(discovery_sees_folders_files_and_sessions_come),
    };

    named = g_hash_table_new(g_str_hash, g_str_equal);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
