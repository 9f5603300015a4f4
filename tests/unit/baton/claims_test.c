/* Who may claim a file, and how long a claim lasts. */
#include "support/project.h"

static int try_claim(struct world *w, struct caller *caller, const char *line)
{
    return view_append(w, caller, "claims.md", world_keep(w, g_strconcat(line, "\n", NULL)));
}

#define claim(w, name, line) assert_int_equal(try_claim(w, named(w, name), line), 0)
#define assert_refused(w, name, line, code) \
    assert_int_equal(view_check(w, named(w, name), "claims.md", line, TRUE), code)
#define assert_claims(w, expected) assert_string_equal(claims(w), expected)

static const char *claims(struct world *w)
{
    return matches_of(w, view(w, named(w, "reader"), "claims.md"), "^- (.*) since ");
}

static void a_path_folder_or_glob_is_refused_where_it_overlaps_anothers(void **state)
{
    static const char *const overlapping[] = {"./src/auth.c",
                                              "/src/ledger/src/auth.c",
                                              "src",
                                              "src/*.c",
                                              "**/auth.?",
                                              "src/{db,auth}.[ch]",
                                              ".",
                                              "docs",
                                              "docs/a/b.md",
                                              "*/index.md",
                                              "tests/unit/x_test.c",
                                              "tests/unit/"};
    static const char *const apart[] = {"src/auth.h",     "src/auth.cc", "src/*.h",   "docs2",
                                        "tests/unit/x.c", "*.md",        "a file.txt"};
    struct world *w = *state;

    claim(w, "a", "src/auth.c");
    claim(w, "a", "docs/");
    claim(w, "a", "tests/**/*_test.c");
    for (gsize i = 0; i < G_N_ELEMENTS(overlapping); i++)
        assert_refused(w, "b", overlapping[i], EBUSY);
    for (gsize i = 0; i < G_N_ELEMENTS(apart); i++)
        claim(w, "b", apart[i]);
    claim(w, "a", "src/auth.c");
    assert_string_equal(matches_of(w, claims(w), "held by (.)"), "a;a;a;b;b;b;b;b;b;b;");
}

static void names_tell_apart_the_subagents_of_one_session(void **state)
{
    struct world *w = *state;

    claim(w, "a", "src/auth.c @ann");
    assert_refused(w, "a", "src/auth.c @bob", EBUSY);
    assert_refused(w, "b", "src/auth.c @ann", EBUSY);
    claim(w, "a", "packages/@app/x.ts @bob");
    claim(w, "a", "src/ @ann");
    claim(w, "b", "release @ann");
    assert_claims(w, "src/auth.c @ann | held by a;packages/@app/x.ts @bob | held by a;"
                     "src/ @ann | held by a;");
    claim(w, "a", "release @ann");
    assert_claims(w, "packages/@app/x.ts @bob | held by a;");
}

static void a_rewrite_adds_and_removes_only_the_writers_own(void **state)
{
    struct world *w = *state;
    struct caller *agent = world_agent(w, "one", w->ledger);
    const char *owners = "(\\w\\.c \\| held by \\w+)";

    assert_int_equal(try_claim(w, world_run(w, agent, "bash"), "a.c\nb.c"), 0);
    claim(w, "b", "c.c");

    const char *shown = view(w, agent, "claims.md");
    const char *line = replaced(w, matches_of(w, shown, "^(- a\\.c.*\n)"), "\n;", "\n");
    g_autofree char *edited = g_strconcat(replaced(w, shown, line, ""), "d.c\n", NULL);
    assert_int_equal(view_put(w, agent, "claims.md", edited), 0);
    assert_int_equal(stat_of(w, agent, ".baton/claims.md").size, strlen(edited));
    assert_int_equal(view_put(w, agent, "claims.md", "c.c"), EBUSY);
    assert_string_equal(matches_of(w, claims(w), owners),
                        "b.c | held by claude;c.c | held by b;d.c | held by claude;");
}

static void the_end_of_a_session_of_any_kind_releases_its_claims(void **state)
{
    struct world *w = *state;
    struct caller *agent = world_agent(w, "one", w->ledger);
    struct caller *terminal = world_terminal(w, w->ledger);

    assert_int_equal(try_claim(w, agent, "a.c"), 0);
    assert_refused(w, "b", "a.c", EBUSY);
    agent = world_switch(w, agent, "two");
    assert_int_equal(try_claim(w, agent, "b.c"), 0);
    claim(w, "b", "a.c");
    assert_refused(w, "b", "b.c", EBUSY);
    world_exit(agent);
    claim(w, "b", "b.c");
    assert_int_equal(try_claim(w, terminal, "c.c"), 0);
    assert_refused(w, "b", "c.c", EBUSY);
    world_exit(terminal);
    claim(w, "b", "c.c");
    send_hook(w, named(w, "b"), HOOK_END, "", "");
    assert_claims(w, "");
}

static void two_idle_hours_release_them_and_any_request_puts_that_off(void **state)
{
    struct world *w = *state;

    claim(w, "a", "a.c");
    claim(w, "b", "b.c");
    world_wait(w, 119 * MINUTE);
    world_restart(w);
    assert_claims(w, "a.c | held by a;b.c | held by b;");
    list(w, named(w, "a"), "");
    world_wait(w, 2 * MINUTE);
    list(w, named(w, "b"), "");
    assert_claims(w, "a.c | held by a;");
}

static void the_list_follows_the_clock_while_the_store_stands_still(void **state)
{
    struct world *w = *state;
    struct caller *reader = named(w, "reader");

    claim(w, "a", "a.c");
    gint64 size = stat_of(w, reader, ".baton/claims.md").size;
    w->now += 120 * MINUTE;
    assert_true(stat_of(w, reader, ".baton/claims.md").size < size);
}

static void a_holders_requests_do_not_each_write_the_store(void **state)
{
    struct world *w = *state;

    claim(w, "a", "a.c");
    world_wait(w, 30 * SECOND);
    gint64 changes = db_changes(w->db);
    list(w, named(w, "a"), "");
    assert_int_equal(db_changes(w->db), changes);
}

static void each_checkout_has_its_own_even_one_within_another(void **state)
{
    struct world *w = *state;
    struct caller *b = world_named(w, "b", world_clone(w, "ledger", "/src/ledger/wt", "feature"));

    claim(w, "a", "**/*.c");
    assert_int_equal(try_claim(w, b, "src/auth.c"), 0);
    assert_string_equal(send_hook(w, b, HOOK_BEFORE_EDIT, "/src/ledger/wt/src/auth.c", ""), "");
    assert_contains(send_hook(w, b, HOOK_BEFORE_EDIT, "/src/ledger/src/auth.c", ""), "held by a");
}

static void a_path_outside_the_checkout_or_none_is_refused(void **state)
{
    struct world *w = *state;
    g_autoptr(GString) endless = g_string_new(NULL);

    assert_refused(w, "a", "../other/a.c\n", EINVAL);
    assert_refused(w, "a", "/etc/passwd\n", EINVAL);
    assert_refused(w, "a", "~/a.c\n", EINVAL);
    assert_refused(w, "a", "@ann\n", EINVAL);
    for (int i = 0; i < 30; i++)
        g_string_append(endless, "{a,b}");
    assert_refused(w, "a", endless->str, E2BIG);
    assert_claims(w, "");
}

static void a_line_may_have_several_paths_or_a_remark_but_must_be_clear(void **state)
{
    static const char *const taken[] = {"src/a.c", "src/b.c", "src/c.c",
                                        "src/d.c", "src/e.c", "docs/My Notes.md"};
    struct world *w = *state;

    claim(w, "a", "src/a.c src/b.c @x");
    claim(w, "a", "src/c.c, src/d.c");
    claim(w, "a", "src/e.c  # fixing");
    claim(w, "a", "docs/My Notes.md");
    for (gsize i = 0; i < G_N_ELEMENTS(taken); i++)
        assert_refused(w, "b", taken[i], EBUSY);
    assert_refused(w, "a", "src/f.c @auth refactoring\n", EINVAL);
    assert_refused(w, "a", "@bob src/f.c\n", EINVAL);
    assert_refused(w, "a", "src/f.c for now\n", EINVAL);
    assert_refused(w, "a", "release\n", EINVAL);
    claim(w, "a", "release src/a.c");
    claim(w, "b", "src/a.c");
    assert_refused(w, "b", "src/b.c", EBUSY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(a_path_folder_or_glob_is_refused_where_it_overlaps_anothers),
        project_test(names_tell_apart_the_subagents_of_one_session),
        project_test(a_rewrite_adds_and_removes_only_the_writers_own),
        project_test(the_end_of_a_session_of_any_kind_releases_its_claims),
        project_test(two_idle_hours_release_them_and_any_request_puts_that_off),
        project_test(the_list_follows_the_clock_while_the_store_stands_still),
        project_test(a_holders_requests_do_not_each_write_the_store),
        project_test(each_checkout_has_its_own_even_one_within_another),
        project_test(a_path_outside_the_checkout_or_none_is_refused),
        project_test(a_line_may_have_several_paths_or_a_remark_but_must_be_clear),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
