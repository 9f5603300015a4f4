/* What a session finds on the index of a folder that is over its budget, and how use changes it. */
#include "store/db/memory.h"
#include "support/index_folder.h"
#include "support/world.h"

#define FORMAT(...) world_keep(w, g_strdup_printf(__VA_ARGS__))

static const char *topic_text(struct world *w, const char *name, const char *type)
{
    return FORMAT("---\nname: %s\ndescription: about it\ntype: %s\n---\nFact.\n", name, type);
}

/* Topics PREFIX-0.md and on, a day apart and ending yesterday. Their links go to `index`, if any.
 */
static void adopt_days(struct world *w, const char *prefix, const char *type, guint count,
                       GString *index)
{
    for (guint i = 0; i < count; i++) {
        const char *name = FORMAT("%s-%u", prefix, i);

        adopt(w, FORMAT("%s.md", name), topic_text(w, name, type), w->now - (count - i) * DAY);
        if (index)
            g_string_append_printf(index, "- [%s](%s.md) — my hook\n", name, name);
    }
}

static void adopt_linked_days(struct world *w, const char *type, guint count)
{
    g_autoptr(GString) index = g_string_new(NULL);

    adopt_days(w, "day", type, count, index);
    adopt(w, "MEMORY.md", index->str, w->now);
    finish_adopting(w);
}

static const char *front(struct world *w)
{
    return cat(w, world_terminal(w, NULL), "MEMORY.md");
}

static struct caller *new_agent(struct world *w)
{
    return world_agent(w, FORMAT("id-%d", w->last_pid), NULL);
}

static void show_to_agent(struct world *w, const char *path)
{
    drain(w, open_as(w, new_agent(w), path, O_RDONLY | O_NOFOLLOW));
}

static void add_entry(struct world *w)
{
    append(w, world_terminal(w, NULL), "MEMORY.md", "- one more\n");
}

static guint readers(struct world *w, const char *path)
{
    struct db_topic_use use;

    assert_true(db_topic_use(w->db, tree_folder_id(w->folder), path, &use, NULL));
    return use.sessions;
}

static void adopting_a_topic_a_day_keeps_the_last_days_and_names_the_rest(void **state)
{
    struct world *w = *state;

    adopt_linked_days(w, "project", 260);

    const char *index = front(w);
    assert_int_equal(folder_text_count(index, "\n"), 180);
    for (guint day = 0; day < 260; day++) {
        gboolean is_linked = strstr(index, FORMAT("(day-%u.md)", day)) != NULL;

        assert_int_equal(is_linked, day >= 85);
        if (!is_linked)
            assert_contains(index, FORMAT(" day-%u%s", day, day == 84 ? "\n" : ","));
    }
}

static void long_lines_fill_nine_tenths_of_the_characters(void **state)
{
    struct world *w = *state;
    g_autoptr(GString) index = g_string_new(NULL);

    for (guint i = 0; i < 150; i++)
        g_string_append_printf(index, "- fact %u is this long: %0250d\n", i, 0);
    adopt(w, "MEMORY.md", index->str, w->now);
    finish_adopting(w);
    assert_in_range(g_utf8_strlen(front(w), -1), 22000, 22500);
}

static void todays_fact_is_in_front_behind_any_number_of_feedback_topics(void **state)
{
    struct world *w = *state;

    adopt_days(w, "old", "project", 100, NULL);
    adopt_days(w, "rule", "feedback", 168, NULL);
    finish_adopting(w);
    put(w, world_terminal(w, NULL), "today.md", topic_text(w, "today", "project"));
    assert_contains(front(w), "(today.md)");
    assert_in_range(folder_text_count(front(w), "(rule-"), 110, 120);
}

static void no_kind_crowds_out_another(void **state)
{
    struct world *w = *state;
    g_autofree char *notes = folder_sample_notes(1, 200);

    adopt(w, "MEMORY.md", notes, w->now - 900 * DAY);
    adopt_days(w, "pin", "project\npinned: true", 200, NULL);
    adopt_days(w, "rule", "user", 200, NULL);
    adopt_days(w, "day", "project", 200, NULL);
    finish_adopting(w);
    assert_in_range(folder_text_count(front(w), "(pin-"), 130, 150);
    assert_contains(front(w), "(rule-190.md)");
    assert_contains(front(w), "(day-195.md)");
    assert_contains(front(w), "- fact 0.5\n");
}

static void use_reorders_only_when_the_index_is_next_written(void **state)
{
    struct world *w = *state;

    adopt_linked_days(w, "project", 260);
    adopt_days(w, "unlinked", "project", 260, NULL);

    const char *before = front(w);
    show_to_agent(w, "day-3.md");
    show_to_agent(w, "unlinked-3.md");
    assert_string_equal(front(w), before);
    world_wait(w, DAY);
    world_restart(w);
    assert_string_equal(front(w), before);

    /* The agent's Write of the index would fail if its topic had changed that. */
    put(w, new_agent(w), "new.md", "New.\n");
    assert_string_equal(front(w), before);
    append(w, world_terminal(w, NULL), "MEMORY.md", "- [New](new.md)\n");

    const char *after = front(w);
    assert_contains(after, "(day-3.md)");
    assert_contains(after, "(unlinked-3.md)");
    show_to_agent(w, "day-4.md");
    world_wait(w, DAY);
    world_restart(w);
    assert_string_equal(front(w), after);
}

static void a_topics_own_line_is_a_write_of_the_index_too(void **state)
{
    struct world *w = *state;

    adopt_linked_days(w, "project", 260);
    show_to_agent(w, "day-3.md");
    put(w, world_terminal(w, NULL), "by-hand.md", "New.\n");
    assert_contains(front(w), "(day-3.md)");

    show_to_agent(w, "day-4.md");
    put(w, new_agent(w), "by-agent.md", "New.\n");
    assert_lacks(front(w), "(day-4.md)");
    world_wait(w, DAY);
    assert_contains(front(w), "(day-4.md)");
}

static void use_moves_no_line_under_a_loop_over_the_pages(void **state)
{
    struct world *w = *state;
    struct caller *person = world_terminal(w, NULL);

    adopt_linked_days(w, "project", 260);
    show_to_agent(w, "day-3.md");

    const char *page = cat(w, person, "MEMORY-2.md");
    g_autofree char *edited = folder_text_replace(cat(w, person, "MEMORY.md"), "my hook", "other");
    put(w, person, "MEMORY.md", edited);
    assert_string_equal(cat(w, person, "MEMORY-2.md"), page);
}

static void only_a_topic_shown_to_an_agent_counts_and_once_a_session(void **state)
{
    struct world *w = *state;
    struct caller *agent = new_agent(w);

    adopt_linked_days(w, "project", 30);
    cat(w, world_terminal(w, NULL), "day-0.md");
    get(w, world_run(w, agent, "grep"), "day-0.md");
    get(w, world_run(w, agent, "rsync"), "day-0.md");
    drain(w, open_as(w, agent, "day-0.md", O_RDONLY | O_NOFOLLOW | O_NONBLOCK));
    drain(w, open_as(w, agent, "day-0.md", O_RDONLY));
    assert_int_equal(readers(w, "day-0.md"), 0);
    for (guint i = 0; i < 10; i++)
        cat(w, agent, "day-0.md");
    assert_int_equal(readers(w, "day-0.md"), 1);
    show_to_agent(w, "day-0.md");
    assert_int_equal(readers(w, "day-0.md"), 2);

    struct caller *cat_all = world_run(w, agent, "cat");
    for (guint day = 1; day < 30; day++)
        get(w, cat_all, FORMAT("day-%u.md", day));
    assert_int_equal(readers(w, "day-1.md"), 1);
    assert_int_equal(readers(w, "day-29.md"), 0);
}

static void what_many_have_read_outlasts_later_reads_but_not_for_ever(void **state)
{
    struct world *w = *state;

    w->settings.index_lines = 20;
    world_restart(w);
    adopt_days(w, "day", "project", 60, NULL);
    for (guint i = 0; i < 3; i++)
        show_to_agent(w, "day-0.md");
    for (guint round = 0; round < 2; round++) {
        world_wait(w, 10 * DAY);
        for (guint day = 1; day <= 20; day++)
            show_to_agent(w, FORMAT("day-%u.md", 20 * round + day));
        put(w, world_terminal(w, NULL), "today.md", FORMAT("Round %u.\n", round));
        assert_int_equal(strstr(front(w), "(day-0.md)") != NULL, round == 0);
        assert_contains(front(w), "(today.md)");
    }
}

static void use_survives_a_rewrite_and_a_rename(void **state)
{
    struct world *w = *state;
    struct caller *person = world_terminal(w, NULL);

    put(w, person, "a.md", "One.\n");
    show_to_agent(w, "a.md");
    put(w, person, "a.tmp", "Two.\n");
    move(w, person, "a.tmp", "a.md");
    move(w, person, "a.md", "a.md~");
    put(w, person, "a.md", "Three.\n");
    erase(w, person, "a.md");
    put(w, person, "a.md", "Four.\n");
    assert_int_equal(readers(w, "a.md"), 1);

    assert_int_equal(try_create(w, person, "sub", S_IFDIR | 0755, NULL), 0);
    move(w, person, "a.md", "sub/b.md");
    move(w, person, "sub", "other");
    move(w, world_run(w, person, "git"), "other/b.md", "c.md");
    assert_int_equal(readers(w, "c.md"), 1);
    assert_int_equal(readers(w, "a.md"), 0);
}

static void what_is_superseded_leaves_however_new_and_used(void **state)
{
    struct world *w = *state;

    adopt_linked_days(w, "feedback", 260);
    show_to_agent(w, "day-259.md");
    put(w, new_agent(w), "day-259.md", "---\ntype: feedback\n---\nSuperseded by day-258.md.\n");
    put(w, new_agent(w), "day-258.md", "---\ntype: feedback\n---\nSupersedes day-259.md.\n");
    assert_lacks(front(w), "(day-259.md)");
    assert_contains(front(w), "(day-258.md)");
    assert_contains(cat(w, new_agent(w), "MEMORY-2.md"), "(day-259.md)");
}

static void a_rewritten_topic_brings_its_link_forward(void **state)
{
    struct world *w = *state;

    adopt_linked_days(w, "project", 260);
    world_wait(w, SECOND);
    put(w, world_terminal(w, NULL), "day-3.md", "News.\n");
    assert_contains(front(w), "- [day-3](day-3.md) — my hook\n");
}

static void an_archived_topic_has_no_line_until_it_is_back(void **state)
{
    struct world *w = *state;
    struct caller *person = world_terminal(w, NULL);

    adopt_linked_days(w, "project", 2);
    assert_int_equal(try_create(w, person, "archive", S_IFDIR | 0755, NULL), 0);
    put(w, person, "archive/unlinked.md", topic_text(w, "x", "user\npinned: true"));
    move(w, person, "day-0.md", "archive/day-0.md");
    assert_string_equal(front(w), "- [day-1](day-1.md) — my hook\n");
    move(w, person, "archive/day-0.md", "day-0.md");
    assert_string_equal(front(w), "- [day-0](day-0.md) — my hook\n- [day-1](day-1.md) — my hook\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        memory_test(adopting_a_topic_a_day_keeps_the_last_days_and_names_the_rest),
        memory_test(long_lines_fill_nine_tenths_of_the_characters),
        memory_test(todays_fact_is_in_front_behind_any_number_of_feedback_topics),
        memory_test(no_kind_crowds_out_another),
        memory_test(use_reorders_only_when_the_index_is_next_written),
        memory_test(a_topics_own_line_is_a_write_of_the_index_too),
        memory_test(use_moves_no_line_under_a_loop_over_the_pages),
        memory_test(only_a_topic_shown_to_an_agent_counts_and_once_a_session),
        memory_test(what_many_have_read_outlasts_later_reads_but_not_for_ever),
        memory_test(use_survives_a_rewrite_and_a_rename),
        memory_test(what_is_superseded_leaves_however_new_and_used),
        memory_test(a_rewritten_topic_brings_its_link_forward),
        memory_test(an_archived_topic_has_no_line_until_it_is_back),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
