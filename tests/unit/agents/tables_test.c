#include "fs/agents/claude_folders.h"
#include "fs/agents/clients.h"
#include "fs/agents/programs.h"

#include "test.h"

static unsigned traits(const char *command)
{
    g_auto(GStrv) argv = g_strsplit(command, " ", -1);

    return program_traits((const char *const *)argv);
}

static const char *client(const char *command, const char *executable)
{
    g_auto(GStrv) argv = g_strsplit(command, " ", -1);
    const struct client *found = client_of_command((const char *const *)argv, executable);

    return found ? found->name : "none";
}

static void programs_are_known_however_they_are_invoked(G_GNUC_UNUSED void **state)
{
    const char *const electron[] = {"/usr/share/code/code --type=utility --dir=/a/b", NULL};

    assert_int_equal(traits("/usr/bin/cat a.md"), PROGRAM_SHOWS);
    assert_int_equal(traits("busybox cat a.md"), PROGRAM_SHOWS);
    assert_int_equal(traits("coreutils --coreutils-prog-shebang=head"), PROGRAM_LOOKS);
    assert_int_equal(traits("sed -n 1,20p a.md"), PROGRAM_CUTS);
    assert_int_equal(traits("-bash"), PROGRAM_LISTS);
    assert_int_equal(traits("mv a.md b.md"), PROGRAM_LOOKS | PROGRAM_COPIES | PROGRAM_MOVES);
    assert_int_equal(traits("git status"), PROGRAM_LOOKS | PROGRAM_TRACKS);
    assert_int_equal(traits("/bin/rm -rf a"), PROGRAM_REMOVES);
    assert_int_equal(traits("claude purge -y a"), PROGRAM_REMOVES);
    assert_int_equal(traits("/opt/2.1.358 project purge -y a"), PROGRAM_REMOVES);
    assert_int_equal(traits("vim.basic a.md"), PROGRAM_LOOKS | PROGRAM_EDITS);
    assert_int_equal(program_traits(electron), PROGRAM_LOOKS | PROGRAM_EDITS);
}

static void other_programs_have_no_trait(G_GNUC_UNUSED void **state)
{
    static const char *const commands[] = {"perl",
                                           "python3 cat",
                                           "claude -p purge",
                                           "claude project",
                                           "catalog",
                                           "ca",
                                           "-",
                                           "/",
                                           "busybox",
                                           ""};

    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        assert_int_equal(traits(commands[i]), 0);
}

static void a_glob_lists_but_a_search_only_looks(G_GNUC_UNUSED void **state)
{
    assert_int_equal(traits("rg --files --glob *.md"), PROGRAM_LOOKS | PROGRAM_LISTS);
    assert_int_equal(traits("rg --files-with-matches word"), PROGRAM_LOOKS);
    assert_int_equal(traits("grep -r word"), PROGRAM_LOOKS);
}

static void clients_are_known_however_they_are_installed(G_GNUC_UNUSED void **state)
{
    assert_string_equal(client("claude", "/usr/bin/node"), "claude");
    assert_string_equal(client("cc -p", "/h/.local/share/claude/versions/2.1.358"), "claude");
    assert_string_equal(client("node /lib/@anthropic-ai/claude-code/cli.js", NULL), "claude");
    assert_string_equal(client("/v/codex-x86_64-unknown-linux-musl exec", NULL), "codex");
    assert_string_equal(client("node --no-warnings /usr/bin/gemini", NULL), "gemini");
    assert_string_equal(client("opencode", NULL), "opencode");
}

static void tools_and_namesakes_are_not_clients(G_GNUC_UNUSED void **state)
{
    assert_string_equal(client("rg --files", "/opt/claude"), "none");
    assert_string_equal(client("ugrep -G word", "/opt/claude"), "none");
    assert_string_equal(client("bfs .", "/opt/claude"), "none");
    assert_string_equal(client("bash /usr/bin/claude", "/usr/bin/bash"), "none");
    assert_string_equal(client("codex-linux-sandbox", "/usr/bin/codex"), "none");
    assert_string_equal(client("node", "/usr/bin/node"), "none");
    assert_string_equal(client("", NULL), "none");
}

static void a_slug_has_a_dash_for_each_other_utf16_unit(G_GNUC_UNUSED void **state)
{
    g_autofree char *slug = claude_project_slug("/a/My_app.2/é😀\xff");

    assert_string_equal(slug, "-a-My-app-2-----");
}

static void a_long_slug_is_cut_and_ends_in_a_hash(G_GNUC_UNUSED void **state)
{
    g_autofree char *name = g_strnfill(199, 'a');
    g_autofree char *fits = g_strconcat("/", name, NULL);
    g_autofree char *whole = claude_project_slug(fits);

    assert_int_equal(strlen(whole), 200);

    /* The first has a hash below zero, and the second above. */
    static const char *const cases[][2] = {{"/ledger", "-o622fu"}, {"/app", "-rr65c4"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat(fits, cases[i][0], NULL);
        g_autofree char *slug = claude_project_slug(path);

        assert_true(g_str_has_prefix(slug, whole));
        assert_string_equal(slug + 200, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_are_known_however_they_are_invoked),
        cmocka_unit_test(other_programs_have_no_trait),
        cmocka_unit_test(a_glob_lists_but_a_search_only_looks),
        cmocka_unit_test(clients_are_known_however_they_are_installed),
        cmocka_unit_test(tools_and_namesakes_are_not_clients),
        cmocka_unit_test(a_slug_has_a_dash_for_each_other_utf16_unit),
        cmocka_unit_test(a_long_slug_is_cut_and_ends_in_a_hash),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
