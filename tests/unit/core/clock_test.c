/* What must hold when the wall clock is set. */
#include "support/world.h"

#include "fs/history/restore.h"
#include "store/db/content.h"

#define CLAIMS ".baton/claims.md"

static void upkeep_goes_on_after_the_clock_is_set_back(void **state)
{
    struct world *w = *state;
    g_autoptr(GBytes) text = bytes_from_text("of no file");

    put(w, world_named(w, "a", NULL), "file", "one");
    world_wait(w, MINUTE);
    put(w, world_named(w, "a", NULL), "file", "two");
    gint64 unused = db_content_put(w->db, text, 0, NULL);

    /* The host's timer runs out when it would have. */
    w->now -= DAY;
    w->wake_time -= DAY;
    world_wait(w, MINUTE);
    assert_null(db_content_get(w->db, unused, NULL));
}

static void a_change_is_followed_soon_after_the_clock_is_set_forward(void **state)
{
    struct world *w = *state;

    put(w, world_named(w, "a", NULL), "file", "one");
    w->now += DAY;
    w->wake_time = w->now + MINUTE;
    put(w, world_named(w, "a", NULL), "file", "two");
    assert_true(w->wake_time <= w->now + 2 * SECOND);
}

static void a_cleared_agent_is_in_its_new_session_after_the_clock_is_set_back(void **state)
{
    struct world *w = *state;
    struct caller *old = world_agent(w, "old", w->ledger);

    append(w, old, CLAIMS, "old.c\n");
    w->now -= DAY;
    append(w, world_switch(w, old, "new"), CLAIMS, "new.c\n");

    const char *claims = get(w, world_named(w, "other", w->ledger), CLAIMS);
    assert_contains(claims, "new.c");
    assert_lacks(claims, "old.c");
}

static void an_idle_claim_lapses_in_two_hours_after_the_clock_is_set_back(void **state)
{
    struct world *w = *state;

    append(w, world_named(w, "a", w->ledger), CLAIMS, "a.c\n");
    w->now -= DAY;
    assert_int_equal(try_append(w, world_named(w, "b", w->ledger), CLAIMS, "a.c\n"), EBUSY);
    w->now += 121 * MINUTE;
    append(w, world_named(w, "b", w->ledger), CLAIMS, "a.c\n");
}

static void an_old_file_is_no_temporary_after_the_clock_is_set_back(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "draft", "one");
    put(w, a, "draft", "# Two");
    w->now -= DAY;
    move(w, a, "draft", "latest.md");
    assert_contains(history(w, "draft"), "wrote one;");
}

static void deletions_on_both_sides_of_a_step_are_two_removals(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);

    put(w, a, "early", "one");
    put(w, a, "late", "two");
    erase(w, a, "early");
    w->now -= DAY;
    erase(w, a, "late");

    struct tree_call call = world_call(w, a);
    assert_true(history_restore(&call, "", 0, &(struct restore_told){.lines = lines}, NULL));
    assert_stored(w, "late");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        handoffs_test(upkeep_goes_on_after_the_clock_is_set_back),
        handoffs_test(a_change_is_followed_soon_after_the_clock_is_set_forward),
        handoffs_test(a_cleared_agent_is_in_its_new_session_after_the_clock_is_set_back),
        handoffs_test(an_idle_claim_lapses_in_two_hours_after_the_clock_is_set_back),
        handoffs_test(an_old_file_is_no_temporary_after_the_clock_is_set_back),
        handoffs_test(deletions_on_both_sides_of_a_step_are_two_removals),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
