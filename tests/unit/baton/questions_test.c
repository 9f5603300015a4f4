/* Which questions are open, and which session is told an answer. */
#include "support/project.h"

#define QUESTIONS "questions.md"

static void ask_in(struct world *w, const struct checkout *checkout)
{
    put(w, world_named(w, "a", checkout), "latest.md",
        "# Export\n## Blockers\n- CI is down\n"
        "## Open questions\n- Which delimiter?\n- Quote always?\n");
}

static const char *questions(struct world *w)
{
    return view(w, named(w, "person"), QUESTIONS);
}

static void answer_last(struct world *w, const char *line)
{
    assert_int_equal(view_append(w, named(w, "person"), QUESTIONS, line), 0);
}

static void edit(struct world *w, const char *old, const char *new)
{
    const char *text = replaced(w, questions(w), old, new);

    assert_int_equal(view_put(w, named(w, "person"), QUESTIONS, text), 0);
}

static const char *told(struct world *w, const struct caller *caller)
{
    return part_of(w, pick_up(w, caller), "Answers to open questions");
}

static void it_has_the_questions_and_blockers_of_this_projects_handoffs(void **state)
{
    struct world *w = *state;

    ask_in(w, w->ledger);
    put(w, named(w, "b"), "latest.md",
        "# Settled\n## Open questions\nNone.\n## Blockers\n- [x] Was down\n- Port? Answer: 80\n");
    put(w, world_named(w, "c", w->shop), "latest.md", "# Shop\n## Questions\n- Elsewhere?\n");
    assert_string_equal(matches_of(w, questions(w), "^- (.*)"),
                        "Blocker: CI is down;Question: Which delimiter?;Question: Quote always?;");
}

static void a_handoff_stays_current_until_its_taker_hands_off(void **state)
{
    struct world *w = *state;

    ask_in(w, w->ledger);
    assert_contains(pick_up(w, named(w, "b")), "# Export");
    assert_contains(questions(w), "Which delimiter?");
    put(w, named(w, "b"), "latest.md", "# Export again\n");
    assert_string_equal(questions(w), "No open questions for ledger.\n");
}

static void neither_its_giver_nor_an_idle_agent_uses_an_answer_up(void **state)
{
    struct world *w = *state;

    ask_in(w, w->ledger);
    answer_last(w, "Answer: never\n");
    assert_contains(told(w, named(w, "person")), "Answer: never");

    struct caller *idle = world_agent(w, "idle", w->ledger);
    assert_contains(get(w, idle, "latest.md"), "Answer: never");
    assert_string_equal(told(w, named(w, "b")), "");
    world_exit(idle);
    assert_contains(told(w, named(w, "c")), "Answer: never");
}

static void an_answer_waits_for_the_checkout_that_asked(void **state)
{
    struct world *w = *state;
    struct checkout *feature = world_clone(w, "ledger", "/src/feature", "feature");

    text_replace(&feature->main_root, g_strdup(w->ledger->root));
    ask_in(w, feature);
    answer_last(w, "Answer: never\n");
    assert_string_equal(told(w, named(w, "b")), "");
    assert_contains(told(w, world_named(w, "c", feature)), "Answer: never");
}

static void a_question_asked_again_after_its_answer_was_told_is_open(void **state)
{
    struct world *w = *state;

    put(w, named(w, "a"), "latest.md", "# First\n## Questions\n- OK to deploy?\n");
    answer_last(w, "Answer: yes\n");
    assert_contains(told(w, named(w, "b")), "Answer: yes");
    put(w, named(w, "b"), "latest.md", "# Risky\n## Questions\n- OK to deploy?\n");
    assert_lacks(questions(w), "Answered");
    answer_last(w, "Answer: yes\n");
    assert_string_equal(told(w, named(w, "c")), "- Question: OK to deploy?\n  Answer: yes\n");
}

static void only_the_answer_that_stands_is_told(void **state)
{
    struct world *w = *state;

    ask_in(w, w->ledger);
    edit(w, "delimiter?\n", "delimiter?\nAnswer: comma\n");
    edit(w, "comma", "semicolon");
    assert_string_equal(told(w, named(w, "b")),
                        "- Question: Which delimiter?\n  Answer: semicolon\n");
}

static void an_answer_is_not_told_after_stale_days(void **state)
{
    struct world *w = *state;

    ask_in(w, w->ledger);
    answer_last(w, "Answer: never\n");
    world_wait(w, 13 * DAY);
    assert_contains(view(w, named(w, "b"), "peek.md"), "Answer: never");
    world_wait(w, 2 * DAY);
    assert_string_equal(told(w, named(w, "b")), "");
}

static void ways_to_say_none_are_no_questions_unless_they_say_more(void **state)
{
    struct world *w = *state;

    put(w, named(w, "a"), "latest.md",
        "# Quiet\n## Blockers\nNone currently.\n## Questions\n- No open questions.\n"
        "- None at this time\n- None of the tests pass: why?\n");
    assert_string_equal(matches_of(w, questions(w), "^- (.*)"),
                        "Question: None of the tests pass: why?;");
}

static void a_deleted_answer_is_taken_back_and_a_stale_copy_undoes_no_newer(void **state)
{
    struct world *w = *state;

    put(w, named(w, "a"), "latest.md",
        "# Asking\n## Open questions\n- Which port?\n- Which host?\n");
    edit(w, "port?\n", "port?\nAnswer: 80\n");
    edit(w, "host?\n", "host?\nAnswer: this\n");
    edit(w, "Answer: 80", "Answer: 81");

    const char *stale = replaced(w, view(w, named(w, "b"), QUESTIONS), "  Answer: 81\n", "");
    edit(w, "Answer: this", "Answer: that");
    assert_int_equal(view_put(w, named(w, "b"), QUESTIONS, stale), 0);
    assert_string_equal(matches_of(w, questions(w), "^ *Answer: (.*)"), "that;");
    assert_contains(questions(w), "Which port?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(it_has_the_questions_and_blockers_of_this_projects_handoffs),
        project_test(a_handoff_stays_current_until_its_taker_hands_off),
        project_test(neither_its_giver_nor_an_idle_agent_uses_an_answer_up),
        project_test(an_answer_waits_for_the_checkout_that_asked),
        project_test(a_question_asked_again_after_its_answer_was_told_is_open),
        project_test(only_the_answer_that_stands_is_told),
        project_test(an_answer_is_not_told_after_stale_days),
        project_test(ways_to_say_none_are_no_questions_unless_they_say_more),
        project_test(a_deleted_answer_is_taken_back_and_a_stale_copy_undoes_no_newer),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
