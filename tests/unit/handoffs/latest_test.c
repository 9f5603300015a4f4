/* What latest.md holds: each kind of handoff, how it is shown, and whether the read consumes it. */
#include "support/project.h"

#define LOGIN "# Login\n\nThe token expires early.\n"

static void hand_off(struct world *w, const struct checkout *checkout)
{
    put(w, world_named(w, "writer", checkout), "login.md", LOGIN);
}

static const char *latest_in(struct world *w, const struct checkout *checkout)
{
    return cat(w, world_named(w, "reader", checkout), "latest.md");
}

static void pending_handoff_is_shown_whole_with_provenance_and_consumed(void **state)
{
    struct world *w = *state;

    hand_off(w, w->ledger);
    const char *shown = latest_in(w, w->ledger);
    assert_contains(shown, LOGIN);
    assert_contains(shown, "login_done.md | writer, main@0123456, 2024-01-01");
    assert_stored(w, "login_done.md");
}

static void open_sees_what_changed_since_the_stat_before_it(void **state)
{
    struct world *w = *state;
    struct caller *reader = world_named(w, "reader", w->ledger);

    stat_of(w, reader, "latest.md");
    hand_off(w, w->ledger);
    assert_contains(cat(w, reader, "latest.md"), LOGIN);
}

static void stat_by_one_caller_serves_no_other(void **state)
{
    struct world *w = *state;
    struct caller *other = world_named(w, "other", w->shop);

    hand_off(w, w->ledger);
    cat(w, other, "latest.md");
    stat_of(w, world_named(w, "reader", w->ledger), "latest.md");
    assert_null(strstr(cat(w, other, "latest.md"), LOGIN));
    assert_stored(w, "login.md");
}

static void newest_handoff_comes_first(void **state)
{
    struct world *w = *state;

    hand_off(w, w->ledger);
    put(w, world_named(w, "later", w->ledger), "taxes.md", "# Taxes\n");
    const char *shown = latest_in(w, w->ledger);
    assert_contains(shown, "# Taxes");
    assert_contains(strstr(shown, "# Taxes"), LOGIN);
}

static void handoff_from_no_project_is_for_any_reader(void **state)
{
    struct world *w = *state;

    hand_off(w, NULL);
    assert_contains(latest_in(w, w->shop), LOGIN);
    assert_stored(w, "login_done.md");
}

static void handoff_follows_its_branch_to_another_checkout(void **state)
{
    struct world *w = *state;

    hand_off(w, world_clone(w, "ledger", "/src/one", "fix"));
    assert_contains(latest_in(w, world_clone(w, "ledger", "/src/two", "fix")), LOGIN);
}

static void default_branch_counts_only_once_the_writers_checkout_is_gone(void **state)
{
    struct world *w = *state;
    struct checkout *clone = world_clone(w, "ledger", "/src/clone", "main");

    hand_off(w, clone);
    assert_lacks(latest_in(w, w->ledger), LOGIN);
    world_delete_clone(w, clone);
    assert_contains(latest_in(w, w->ledger), LOGIN);
}

static void handoff_too_large_gives_its_next_steps_and_stays_pending(void **state)
{
    struct world *w = *state;

    put(w, world_named(w, "writer", w->ledger), "big.md", long_text(w, "Big", 30000));
    const char *shown = latest_in(w, w->ledger);
    assert_true(strlen(shown) <= w->settings.latest_bytes);
    assert_contains(shown, "- finish Big");
    assert_contains(shown, "big.md");
    assert_stored(w, "big.md");
}

static void handoff_that_did_not_fit_is_delivered_by_the_next_read(void **state)
{
    struct world *w = *state;
    struct caller *writer = world_named(w, "writer", w->ledger);

    put(w, writer, "old.md", long_text(w, "Old", 15000));
    put(w, writer, "new.md", long_text(w, "New", 15000));
    latest_in(w, w->ledger);
    assert_stored(w, "new_done.md old.md");
    assert_contains(latest_in(w, w->ledger), long_text(w, "Old", 15000));
    assert_stored(w, "new_done.md old_done.md");
}

static void stale_handoffs_are_entries_up_to_five_and_then_counted(void **state)
{
    struct world *w = *state;
    struct caller *writer = world_named(w, "writer", w->ledger);
    const char *names[] = {"a.md", "b.md", "c.md", "d.md", "e.md", "f.md"};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        put(w, writer, names[i], LOGIN);
    world_wait(w, 14 * DAY - MINUTE);
    assert_contains(cat(w, world_named(w, "early", w->ledger), ".baton/peek.md"), LOGIN);
    world_wait(w, 2 * MINUTE);
    const char *shown = latest_in(w, w->ledger);
    assert_lacks(shown, LOGIN);
    assert_string_equal(matches_of(w, shown, "^- Login \\(2 weeks, main\\) ~/notes/(.*)"),
                        "f.md;e.md;d.md;c.md;b.md;");
    assert_contains(shown, "\n1 more: batonfs list\n");
    assert_stored(w, "a.md b.md c.md d.md e.md f.md");
}

static void own_handoff_is_shown_as_waiting_until_taken(void **state)
{
    struct world *w = *state;

    hand_off(w, w->ledger);
    const char *shown = cat(w, world_named(w, "writer", w->ledger), "latest.md");
    assert_contains(shown, LOGIN);
    assert_contains(shown, "waiting for the next session");
    assert_stored(w, "login.md");

    cat(w, world_terminal(w, w->ledger), "latest.md");
    assert_contains(cat(w, world_named(w, "writer", w->ledger), "latest.md"), "yours, taken by");
}

static void holder_is_shown_the_handoff_again_also_after_a_restart(void **state)
{
    struct world *w = *state;

    hand_off(w, w->ledger);

    struct caller *agent = world_agent(w, "one", w->ledger);
    cat(w, agent, "latest.md");
    world_restart(w);
    const char *shown = cat(w, agent, "latest.md");
    assert_contains(shown, LOGIN);
    assert_contains(shown, "| taken by this session");
}

static void script_gets_a_handoff_once_and_nobody_hears_of_it_again(void **state)
{
    struct world *w = *state;

    hand_off(w, w->ledger);
    assert_contains(latest_in(w, w->ledger), LOGIN);
    world_restart(w);
    assert_string_equal(latest_in(w, w->ledger), "No pending handoffs for ledger (main).\n");
    assert_string_equal(cat(w, world_agent(w, "one", w->ledger), "latest.md"),
                        "No pending handoffs for ledger (main).\n");
}

static void handoff_taken_by_another_is_an_entry_until_it_is_stale(void **state)
{
    struct world *w = *state;

    put(w, world_named(w, "writer", w->ledger), "login.md", LOGIN "\n## Next steps\n- renew it\n");
    cat(w, world_terminal(w, w->ledger), "latest.md");
    world_wait(w, 14 * DAY - MINUTE);
    const char *shown = latest_in(w, w->ledger);
    assert_lacks(shown, LOGIN);
    assert_contains(shown, "- Login (13 days, main; taken by shell session 2, 2024-01-01 00:00) "
                           "~/notes/login_done.md\n  Next: renew it\n");
    world_wait(w, 2 * MINUTE);
    assert_lacks(latest_in(w, w->ledger), "login");
}

static void handoff_of_another_checkout_is_an_entry(void **state)
{
    struct world *w = *state;

    hand_off(w, world_clone(w, "ledger", "/src/ledger-fix", "fix"));
    const char *shown = latest_in(w, w->ledger);
    assert_lacks(shown, LOGIN);
    assert_contains(shown, "- Login (under a day, fix, in /src/ledger-fix) ~/notes/login.md\n");
    assert_stored(w, "login.md");
}

static void handoffs_of_other_projects_are_only_counted(void **state)
{
    struct world *w = *state;

    hand_off(w, w->shop);
    put(w, world_named(w, "later", w->shop), "taxes.md", "# Taxes\n");
    const char *shown = latest_in(w, w->ledger);
    assert_lacks(shown, "login");
    assert_contains(shown, "other projects: shop 2");
    assert_stored(w, "login.md taxes.md");
}

static void scope_all_delivers_across_projects(void **state)
{
    struct world *w = *state;

    w->settings.scope_all = TRUE;
    world_restart(w);
    hand_off(w, w->shop);
    assert_string_equal(list(w, world_named(w, "reader", w->ledger), ""), "login.md");
    assert_contains(latest_in(w, w->ledger), LOGIN);
}

static void latest_covers_its_folder_and_those_below_in_any_letter_case(void **state)
{
    struct world *w = *state;
    struct caller *writer = world_named(w, "writer", w->ledger);

    put(w, writer, "top.md", "# Top\n");
    put(w, writer, "api/auth/login.md", LOGIN);
    assert_contains(cat(w, world_named(w, "reader", w->ledger), "api/LATEST.md"), LOGIN);
    assert_stored(w, "api/auth/login_done.md top.md");
    assert_false(exists(w, writer, "missing/latest.md"));
}

static void files_that_are_no_handoffs_are_left_out(void **state)
{
    struct world *w = *state;
    struct caller *writer = world_named(w, "writer", w->ledger);
    const char *names[] = {"README.md", "INDEX.md",  ".hidden.md", ".git/x.md",    "x.txt",
                           "x_done.md", "x.used.md", "done/x.md",  "archive/x.md", "consumed/x.md"};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        put(w, writer, names[i], LOGIN);
    put(w, writer, "empty.md", "");
    assert_string_equal(latest_in(w, w->ledger), "No pending handoffs for ledger (main).\n");
}

static void mtime_is_fixed_for_an_agent_and_follows_the_newest_for_others(void **state)
{
    struct world *w = *state;
    struct caller *agent = world_agent(w, "one", w->ledger);
    struct caller *person = world_terminal(w, w->ledger);
    gint64 first = stat_of(w, agent, "latest.md").mtime;

    hand_off(w, w->ledger);
    world_wait(w, 60 * MINUTE);
    assert_int_equal(stat_of(w, agent, "latest.md").mtime, first);
    assert_int_equal(stat_of(w, person, "latest.md").mtime, stat_of(w, person, "login.md").mtime);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        handoffs_test(pending_handoff_is_shown_whole_with_provenance_and_consumed),
        handoffs_test(open_sees_what_changed_since_the_stat_before_it),
        handoffs_test(stat_by_one_caller_serves_no_other),
        handoffs_test(newest_handoff_comes_first),
        handoffs_test(handoff_from_no_project_is_for_any_reader),
        handoffs_test(handoff_follows_its_branch_to_another_checkout),
        handoffs_test(default_branch_counts_only_once_the_writers_checkout_is_gone),
        handoffs_test(handoff_too_large_gives_its_next_steps_and_stays_pending),
        handoffs_test(handoff_that_did_not_fit_is_delivered_by_the_next_read),
        handoffs_test(stale_handoffs_are_entries_up_to_five_and_then_counted),
        handoffs_test(own_handoff_is_shown_as_waiting_until_taken),
        handoffs_test(holder_is_shown_the_handoff_again_also_after_a_restart),
        handoffs_test(script_gets_a_handoff_once_and_nobody_hears_of_it_again),
        handoffs_test(handoff_taken_by_another_is_an_entry_until_it_is_stale),
        handoffs_test(handoff_of_another_checkout_is_an_entry),
        handoffs_test(handoffs_of_other_projects_are_only_counted),
        handoffs_test(scope_all_delivers_across_projects),
        handoffs_test(latest_covers_its_folder_and_those_below_in_any_letter_case),
        handoffs_test(files_that_are_no_handoffs_are_left_out),
        handoffs_test(mtime_is_fixed_for_an_agent_and_follows_the_newest_for_others),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
