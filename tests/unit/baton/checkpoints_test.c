/* Whose a checkpoint is, who is shown it, and when it retires. */
#include "support/project.h"

#include "store/db/checkpoint.h"

#define STATE "wip-state.json"
#define checkpoint(w, caller, json) assert_int_equal(view_put(w, caller, STATE, json), 0)

/* Makes this the only uncommitted file. Its blob is named after the text, which is one word. */
static void change_file(struct world *w, const char *path, const char *text)
{
    w->uncommitted = world_keep(w, g_strdup_printf("1\nM base %s %s", text, path));
    w->patch = world_keep(w, g_strdup_printf("+%s\n", text));
}

static void clean_worktree(struct world *w, gboolean by_commit)
{
    w->uncommitted = "0";
    w->patch = "";
    w->landed = by_commit;
}

/* An agent takes a checkpoint of a changed file, and ends. */
static void leave_work(struct world *w, const char *name)
{
    struct caller *agent = world_agent(w, name, w->ledger);

    change_file(w, "export.ts", name);
    checkpoint(w, agent, world_keep(w, g_strdup_printf("{\"work_id\": \"%s\"}", name)));
    world_exit(agent);
}

static const char *left(struct world *w)
{
    return part_of(w, pick_up(w, named(w, "reader")), "Left uncommitted, with no handoff");
}

static const char *work_id(struct world *w, const struct caller *caller)
{
    return matches_of(w, view(w, caller, STATE), "\"work_id\": \"(.*)\"");
}

static void there_is_one_for_each_checkout_and_session(void **state)
{
    struct world *w = *state;
    struct caller *there = world_named(w, "a", world_clone(w, "ledger", "/src/wt", "feature"));

    change_file(w, "here.c", "x");
    checkpoint(w, named(w, "a"), "{\"work_id\": \"a here\"}");
    checkpoint(w, named(w, "b"), "{\"work_id\": \"b here\"}");
    change_file(w, "there.c", "x");
    checkpoint(w, there, "{\"work_id\": \"a there\"}");
    assert_string_equal(work_id(w, there), "a there;");
    assert_string_equal(matches_of(w, view(w, there, STATE), "(\\w+\\.c)"), "there.c;");
    assert_string_equal(work_id(w, named(w, "a")), "a here;");
    assert_string_equal(matches_of(w, view(w, named(w, "a"), STATE), "(\\w+\\.c)"), "here.c;");
    assert_string_equal(work_id(w, named(w, "b")), "b here;");
    assert_true(g_str_has_prefix(work_id(w, named(w, "c")), "main-"));
}

static void what_cannot_start_an_object_is_refused_at_the_write(void **state)
{
    struct world *w = *state;

    assert_int_equal(view_check(w, named(w, "a"), STATE, "hello", FALSE), EINVAL);
    assert_int_equal(view_check(w, named(w, "a"), STATE, "{\"a\": tr", FALSE), 0);
    assert_int_equal(view_put(w, named(w, "a"), STATE, "{\"a\": tr"), EINVAL);
}

static void a_session_that_ends_with_everything_committed_leaves_nothing(void **state)
{
    struct world *w = *state;
    struct caller *agent = world_agent(w, "one", w->ledger);

    checkpoint(w, agent, "{\"work_id\": \"clean\"}");
    world_exit(agent);
    assert_string_equal(left(w), "");
    change_file(w, "README.md", "later");
    assert_string_equal(left(w), "");
}

static void it_retires_when_its_work_is_committed_and_not_when_thrown_away(void **state)
{
    struct world *w = *state;

    leave_work(w, "one");
    assert_lacks(left(w), "no longer has these changes");
    clean_worktree(w, FALSE);
    assert_contains(left(w), "no longer has these changes");
    assert_string_equal(view(w, named(w, "reader"), "wip.patch"), "+one\n");
    clean_worktree(w, TRUE);
    assert_string_equal(left(w), "");
}

static void it_retires_when_a_later_session_hands_off(void **state)
{
    struct world *w = *state;

    leave_work(w, "one");
    assert_contains(left(w), "work_id: one");
    put(w, named(w, "b"), "latest.md", "# Later\n");
    assert_string_equal(left(w), "");
}

static void that_of_a_running_session_retires_only_at_its_own_handoff(void **state)
{
    struct world *w = *state;
    struct caller *agent = world_agent(w, "two", w->ledger);

    change_file(w, "export.ts", "two");
    checkpoint(w, agent, "{\"work_id\": \"two\"}");
    put(w, named(w, "b"), "latest.md", "# Beside\n");
    assert_contains(view(w, agent, "wip.md"), "Checkpoint: two");
    put(w, agent, "latest.md", "# Done for today\n");
    world_exit(agent);
    assert_string_equal(left(w), "");
}

static void it_retires_after_stale_days_and_not_because_its_checkout_moved(void **state)
{
    struct world *w = *state;

    leave_work(w, "old");
    world_wait(w, 13 * DAY);
    leave_work(w, "fresh");
    clean_worktree(w, FALSE);
    assert_string_equal(matches_of(w, left(w), "^work_id: (\\w+)"), "fresh;old;");
    world_wait(w, 2 * DAY);
    assert_string_equal(matches_of(w, left(w), "^work_id: (\\w+)"), "fresh;");
    text_replace(&w->ledger->root, g_strdup("/src/moved"));
    put(w, world_named(w, "a", NULL), "a-change", "");
    world_wait(w, MINUTE);

    g_autoptr(GPtrArray) stored = db_checkpoint_list(w->db, -1, NULL);
    assert_int_equal(stored->len, 1);
    assert_contains(((struct db_checkpoint *)stored->pdata[0])->state, "fresh");
}

static void sessions_that_end_in_turn_on_the_same_work_leave_one_note(void **state)
{
    struct world *w = *state;

    change_file(w, "export.ts", "x");
    send_hook(w, named(w, "a"), HOOK_END, "", "");
    send_hook(w, named(w, "b"), HOOK_END, "", "");
    send_hook(w, named(w, "c"), HOOK_END, "", "");
    assert_string_equal(matches_of(w, left(w), "Uncommitted: (.*)"), "export.ts;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(there_is_one_for_each_checkout_and_session),
        project_test(what_cannot_start_an_object_is_refused_at_the_write),
        project_test(a_session_that_ends_with_everything_committed_leaves_nothing),
        project_test(it_retires_when_its_work_is_committed_and_not_when_thrown_away),
        project_test(it_retires_when_a_later_session_hands_off),
        project_test(that_of_a_running_session_retires_only_at_its_own_handoff),
        project_test(it_retires_after_stale_days_and_not_because_its_checkout_moved),
        project_test(sessions_that_end_in_turn_on_the_same_work_leave_one_note),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
