/* What depends on the clock: two-second overlays, the hold on an index line, old history. */
#include <unistd.h>

#include "store/db/content.h"
#include "support/world.h"

#define LOGIN "# Login\n\nThe token expires early.\n"
#define TOPIC "---\nname: Taxes\ndescription: round half up\n---\nAlways.\n"
#define TOPIC_LINE "- [Taxes](taxes.md) — round half up"
#define ALMOST(duration) ((duration)-SECOND / 100)

static void writer_alone_sees_its_own_bytes_for_two_seconds(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", w->ledger);

    put(w, a, "latest.md", LOGIN);
    world_wait(w, ALMOST(2 * SECOND));
    assert_string_equal(get(w, a, "latest.md"), LOGIN);
    assert_int_equal(stat_of(w, a, "latest.md").size, strlen(LOGIN));
    assert_contains(cat(w, a, "latest.md"), "# Handoffs");
    world_wait(w, SECOND / 100);
    assert_contains(get(w, a, "latest.md"), "# Handoffs");
}

static void writer_of_the_index_sees_generated_lines_after_two_seconds(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "taxes.md", TOPIC);
    put(w, a, "MEMORY.md", "A note.\n");
    assert_string_equal(get(w, a, "MEMORY.md"), "A note.\n");
    world_wait(w, 2 * SECOND);
    assert_contains(get(w, a, "MEMORY.md"), TOPIC_LINE);
}

static void agent_reads_back_what_it_wrote_to_latest_and_its_children_do_not(void **state)
{
    struct world *w = *state;
    struct caller *agent = world_agent(w, "one", w->ledger);

    put(w, agent, "latest.md", LOGIN);
    world_wait(w, DAY);
    assert_string_equal(drain(w, open_as(w, agent, "latest.md", O_NOFOLLOW)), LOGIN);
    assert_contains(get(w, agent, "latest.md"), "# Handoffs"); /* as an import opens it */
    assert_contains(cat(w, agent, "latest.md"), "# Handoffs");
}

static void removed_latest_is_absent_for_that_session_for_two_seconds(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", w->ledger);

    erase(w, a, "latest.md");
    world_wait(w, ALMOST(2 * SECOND));
    assert_false(exists(w, world_run(w, a, "ln"), "latest.md"));
    assert_true(exists(w, world_named(w, "b", w->ledger), "latest.md"));
    world_wait(w, SECOND / 100);
    assert_true(exists(w, a, "latest.md"));
}

static void removed_latest_is_back_as_soon_as_it_is_created(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", w->ledger);

    erase(w, a, "latest.md");
    assert_int_equal(try_create(w, a, "latest.md", S_IFREG | 0644, NULL), 0);
    assert_true(exists(w, a, "latest.md"));
}

static void index_renamed_away_leaves_a_copy_and_is_unlisted_for_two_seconds(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "MEMORY.md", "A note.\n");
    move(w, a, "MEMORY.md", "MEMORY.md.bak");
    assert_string_equal(list(w, a, ""), "MEMORY.md.bak");
    assert_string_equal(get(w, a, "MEMORY.md.bak"), "A note.\n");
    world_wait(w, 2 * SECOND);
    assert_string_equal(get(w, a, "MEMORY.md"), "A note.\n");
}

static void agents_topic_gets_its_line_after_ten_minutes(void **state)
{
    struct world *w = *state;
    struct caller *reader = world_named(w, "reader", NULL);

    put(w, reader, "MEMORY.md", "A note.\n");
    gint64 mtime = stat_of(w, reader, "MEMORY.md").mtime;
    put(w, world_agent(w, "one", NULL), "taxes.md", TOPIC);
    world_wait(w, ALMOST(10 * MINUTE));
    assert_lacks(cat(w, reader, "MEMORY.md"), TOPIC_LINE);
    world_wait(w, 3 * SECOND);
    assert_contains(stored_text(w, "MEMORY.md"), TOPIC_LINE);
    assert_int_equal(stat_of(w, reader, "MEMORY.md").mtime, mtime);
}

static void agents_topic_gets_its_line_when_the_session_ends(void **state)
{
    struct world *w = *state;
    struct caller *agent = world_agent(w, "one", NULL);

    put(w, agent, "taxes.md", TOPIC);
    world_restart(w);
    assert_false(exists(w, agent, "MEMORY.md"));
    world_exit(agent);
    assert_contains(cat(w, world_named(w, "reader", NULL), "MEMORY.md"), TOPIC_LINE);
}

static void topic_from_an_agents_shell_gets_its_line_at_once(void **state)
{
    struct world *w = *state;
    struct caller *agent = world_agent(w, "one", NULL);

    put(w, world_run(w, agent, "sh"), "taxes.md", TOPIC);
    assert_contains(get(w, agent, "MEMORY.md"), TOPIC_LINE);
}

static void hold_on_a_topic_follows_an_agent_into_its_resumed_session(void **state)
{
    struct world *w = *state;
    struct caller *first = world_agent(w, "one", NULL);

    list(w, first, "");
    world_exit(first);

    struct caller *nameless = world_agent(w, NULL, NULL);
    put(w, nameless, "taxes.md", TOPIC);
    assert_false(exists(w, world_switch(w, nameless, "one"), "MEMORY.md"));
}

static void a_file_that_is_renamed_over_the_index_keeps_its_history_unless_it_is_new(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "draft", "two");
    world_wait(w, 10 * MINUTE);
    put(w, a, "temporary", "three");
    move(w, a, "draft", "MEMORY.md");
    move(w, a, "temporary", "MEMORY.md");
    assert_contains(history(w, "draft"), "wrote two;");
    assert_string_equal(history(w, "temporary"), "");
}

static void a_later_copy_of_another_folders_page_is_no_edit_of_the_first(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "MEMORY-2.md", "<!-- batonfs: mark=0c1d2e3f page=2 -->\n- spring\n");
    world_wait(w, 10 * MINUTE);
    put(w, a, "MEMORY-2.md", "<!-- batonfs: mark=0c1d2e3f page=2 -->\n- autumn\n");
    assert_contains(cat(w, a, "MEMORY.md"), "- spring\n");
    assert_contains(cat(w, a, "MEMORY.md"), "- autumn\n");
}

static void upkeep_waits_until_changes_pause(void **state)
{
    struct world *w = *state;

    put(w, world_named(w, "a", NULL), "notes.md", LOGIN);
    gint64 changes = db_changes(w->db);
    world_wait(w, ALMOST(2 * SECOND));
    assert_int_equal(db_changes(w->db), changes);
    world_wait(w, SECOND);
    assert_true(db_changes(w->db) > changes);
}

static void an_agent_counts_as_begun_at_the_end_of_the_tick_that_it_started_in(void **state)
{
    struct world *w = *state;
    struct caller *agent = world_agent(w, "one", w->ledger);

    list(w, agent, "");
    assert_int_equal(agent->began, agent->started + SECOND / sysconf(_SC_CLK_TCK));
}

/* Upkeep follows a change, so one is made. */
static void come_back_after(struct world *w, gint64 duration)
{
    world_wait(w, duration);
    put(w, world_named(w, "later", NULL), "unrelated", "x");
    world_wait(w, MINUTE);
}

static void thin_after_90_days(struct world *w)
{
    w->settings.history_days = 90;
    world_restart(w);
}

static void every_version_is_kept_by_default(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "file", "one");
    put(w, a, "file", "two");
    put(w, a, "file", "three");
    come_back_after(w, 10000 * DAY);
    assert_string_equal(history(w, "file"), "wrote one;wrote two;wrote three;");
}

static void versions_are_thinned_only_after_history_days(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    thin_after_90_days(w);
    put(w, a, "file", "one");
    gint64 first = stat_of(w, a, "file").content;
    put(w, a, "file", "two");
    put(w, a, "file", "three");
    come_back_after(w, 89 * DAY);
    assert_string_equal(history(w, "file"), "wrote one;wrote two;wrote three;");
    come_back_after(w, 2 * DAY);
    assert_string_equal(history(w, "file"), "wrote three;");
    assert_null(db_content_get(w->db, first, NULL));
    assert_string_equal(get(w, a, "file"), "three");
}

static void last_version_of_a_deleted_file_outlasts_thinning(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);
    g_autoptr(GBytes) draft = bytes_from_text("draft");

    thin_after_90_days(w);
    struct tree_call call = world_call(w, a);
    put(w, a, "file", "one");
    put(w, a, "file", "two");
    tree_abandon(&call, "file", draft);
    erase(w, a, "file");
    come_back_after(w, 1000 * DAY);
    assert_string_equal(history(w, "file"), "wrote two;abandoned draft;deleted;");
}

static void rename_outlasts_thinning(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    thin_after_90_days(w);
    put(w, a, "old", "one");
    come_back_after(w, DAY);
    move(w, a, "old", "new");
    put(w, a, "new", "two");
    put(w, a, "new", "three");
    come_back_after(w, 1000 * DAY);
    assert_string_equal(history(w, "new"), "moved in one;wrote three;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        handoffs_test(writer_alone_sees_its_own_bytes_for_two_seconds),
        memory_test(writer_of_the_index_sees_generated_lines_after_two_seconds),
        handoffs_test(agent_reads_back_what_it_wrote_to_latest_and_its_children_do_not),
        handoffs_test(removed_latest_is_absent_for_that_session_for_two_seconds),
        handoffs_test(removed_latest_is_back_as_soon_as_it_is_created),
        memory_test(index_renamed_away_leaves_a_copy_and_is_unlisted_for_two_seconds),
        memory_test(agents_topic_gets_its_line_after_ten_minutes),
        memory_test(agents_topic_gets_its_line_when_the_session_ends),
        memory_test(topic_from_an_agents_shell_gets_its_line_at_once),
        memory_test(hold_on_a_topic_follows_an_agent_into_its_resumed_session),
        memory_test(a_file_that_is_renamed_over_the_index_keeps_its_history_unless_it_is_new),
        memory_test(a_later_copy_of_another_folders_page_is_no_edit_of_the_first),
        handoffs_test(upkeep_waits_until_changes_pause),
        handoffs_test(an_agent_counts_as_begun_at_the_end_of_the_tick_that_it_started_in),
        handoffs_test(every_version_is_kept_by_default),
        handoffs_test(versions_are_thinned_only_after_history_days),
        handoffs_test(rename_outlasts_thinning),
        handoffs_test(last_version_of_a_deleted_file_outlasts_thinning),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
