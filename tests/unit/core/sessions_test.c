/* An agent's sessions over time: before its id is known, across /clear, and resumed. */
#include "support/world.h"

#define LOGIN "# Login\n\nThe token expires early.\n"

static void clear_begins_a_session_that_takes_the_last_ones_handoff(void **state)
{
    struct world *w = *state;
    struct caller *before = world_agent(w, "one", w->ledger);

    put(w, before, "latest.md", LOGIN);
    const char *shown = get(w, world_switch(w, before, "two"), "latest.md");
    assert_contains(shown, "1 delivered");
    assert_contains(shown, LOGIN);
    assert_stored(w, "*_login_done.md");
}

static void handoff_that_arrives_after_clear_stays_pending(void **state)
{
    struct world *w = *state;
    struct caller *before = world_agent(w, "one", w->ledger);

    get(w, before, "latest.md");
    struct caller *after = world_switch(w, before, "two");
    put(w, world_named(w, "other", w->ledger), "login.md", LOGIN);
    get(w, after, "latest.md");
    assert_stored(w, "login.md");
}

static void job_left_over_from_before_clear_does_not_end_the_new_session(void **state)
{
    struct world *w = *state;

    put(w, world_named(w, "writer", w->ledger), "login.md", LOGIN);
    struct caller *before = world_agent(w, "one", w->ledger);
    list(w, before, "");
    get(w, world_switch(w, before, "two"), "latest.md");
    list(w, world_run(w, before, "ls"), "");
    assert_lacks(cat(w, world_named(w, "other", w->ledger), "latest.md"), LOGIN);
}

static void resumed_session_does_not_take_its_own_handoff(void **state)
{
    struct world *w = *state;
    struct caller *first = world_agent(w, "one", w->ledger);

    put(w, first, "login.md", LOGIN);
    world_exit(first);
    put(w, world_named(w, "other", w->ledger), "taxes.md", "# Taxes\n");
    assert_contains(get(w, world_agent(w, "one", w->ledger), "latest.md"), "yours, waiting");
    assert_stored(w, "login.md taxes_done.md");
}

static void what_a_resumed_agent_took_of_its_own_is_given_back_with_its_id(void **state)
{
    struct world *w = *state;
    struct caller *first = world_agent(w, "one", w->ledger);

    put(w, first, "login.md", LOGIN);
    world_exit(first);

    struct caller *nameless = world_agent(w, NULL, w->ledger);
    get(w, nameless, "latest.md");
    assert_stored(w, "login_done.md");
    struct caller *resumed = world_switch(w, nameless, "one");
    assert_stored(w, "login.md");
    assert_contains(get(w, resumed, "latest.md"), "yours, waiting");
}

static void learning_the_id_is_no_new_session(void **state)
{
    struct world *w = *state;
    struct caller *nameless = world_agent(w, NULL, w->ledger);

    put(w, nameless, "own.md", "# Own\n");
    put(w, world_named(w, "other", w->ledger), "late.md", "# Late\n");
    get(w, world_switch(w, nameless, "one"), "latest.md");
    assert_stored(w, "late.md own.md");
}

static void agent_whose_id_goes_missing_stays_in_its_session(void **state)
{
    struct world *w = *state;
    struct caller *agent = world_agent(w, "one", w->ledger);

    put(w, agent, "login.md", LOGIN);
    put(w, world_switch(w, agent, NULL), "login.md", LOGIN "More.\n");
    assert_stored(w, "login.md");
}

static void job_started_before_the_id_was_known_writes_for_the_resumed_session(void **state)
{
    struct world *w = *state;
    struct caller *first = world_agent(w, "one", w->ledger);

    put(w, first, "login.md", LOGIN);
    world_exit(first);

    struct caller *nameless = world_agent(w, NULL, w->ledger);
    struct caller *job = world_run(w, nameless, "sh");
    list(w, job, "");
    world_switch(w, nameless, "one");
    put(w, job, "login.md", LOGIN "More.\n");
    assert_stored(w, "login.md");
    assert_contains(cat(w, world_named(w, "other", w->ledger), "latest.md"), "| claude, ");
}

static void version_records_who_wrote_and_where(void **state)
{
    struct world *w = *state;

    put(w, world_named(w, "a", w->ledger), "login.md", LOGIN);
    g_autoptr(GPtrArray) versions = db_version_list(w->db, (struct db_version_filter){0}, NULL);
    assert_int_equal(versions->len, 1);

    const struct db_version *version = versions->pdata[0];
    assert_int_equal(version->time, w->now);
    assert_string_equal(version->label, "a");
    assert_string_equal(version->project, "ledger");
    assert_string_equal(version->branch, "main");
    assert_string_equal(version->commit, w->ledger->commit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        handoffs_test(clear_begins_a_session_that_takes_the_last_ones_handoff),
        handoffs_test(handoff_that_arrives_after_clear_stays_pending),
        handoffs_test(job_left_over_from_before_clear_does_not_end_the_new_session),
        handoffs_test(resumed_session_does_not_take_its_own_handoff),
        handoffs_test(what_a_resumed_agent_took_of_its_own_is_given_back_with_its_id),
        handoffs_test(learning_the_id_is_no_new_session),
        handoffs_test(agent_whose_id_goes_missing_stays_in_its_session),
        handoffs_test(job_started_before_the_id_was_known_writes_for_the_resumed_session),
        handoffs_test(version_records_who_wrote_and_where),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
