#include "test.h"

#include "store/text/sections.h"

static void assert_kind(enum section_kind kind, const char *titles)
{
    g_auto(GStrv) each = g_strsplit(titles, ";", -1);

    for (char **title = each; *title; title++) {
        struct line text = {*title, strlen(*title)};
        enum section_kind actual = section_title_read(text, SECTION_OTHER, NULL).kind;

        if (actual != kind)
            fail_msg("\"%s\" is of kind %d, not %d", *title, actual, kind);
    }
}

static void assert_sections(const char *text, const char *expected)
{
    static const char *const names[] = {"other", "next",      "blocked", "questions",
                                        "task",  "progress",  "dead",    "constraints",
                                        "done",  "decisions", "files"};
    g_autoptr(GBytes) bytes = bytes_from_text(text);
    g_autoptr(Markdown) markdown = markdown_parse(bytes);
    g_autoptr(GArray) sections = sections_find(markdown, NULL);
    g_autoptr(GString) actual = g_string_new(NULL);

    for (guint i = 0; i < sections->len; i++) {
        struct section section = g_array_index(sections, struct section, i);

        g_string_append_printf(actual, "%s:%u-%u ", names[section.title.kind], section.first,
                               section.end);
    }
    assert_string_equal(g_strchomp(actual->str), expected);
}

static void the_titles_that_people_use_are_known(void **state G_GNUC_UNUSED)
{
    assert_kind(
        SECTION_NEXT,
        "Next Steps;What's Next;What’s next?;Pending Work;Remaining work;13. Open threads;"
        "✅ PRÓXIMOS PASSOS;Offene Punkte;下一步;次のステップ;다음 단계;Immediate next steps;TODO");
    assert_kind(SECTION_BLOCKED,
                "Blocked Items;Blockers / open questions;Known issues;미결 문제;Blocked on;"
                "Blocked / questions for a human");
    assert_kind(SECTION_IN_PROGRESS,
                "Work In Progress;Current State;In flight;ONDE PARAMOS;当前状态;현재 상태");
    assert_kind(SECTION_TASK, "Current task");
    assert_kind(SECTION_QUESTIONS, "Open Questions;Questions for a human;Questions / blockers");
    assert_kind(SECTION_SUMMARY, "Summary;Context;Overview");
    assert_kind(SECTION_HOOKS, "Workflow hooks");
    assert_kind(SECTION_DEAD_ENDS, "Dead ends;What Didn't Work;Failed approaches (do not repeat)");
    assert_kind(SECTION_CONSTRAINTS, "Constraints;⚠️ Gotchas");
    assert_kind(
        SECTION_DONE,
        "Work Completed;What Was Done This Session;Completed this session;What We Accomplished");
    assert_kind(SECTION_DECISIONS,
                "Key Decisions;Key Decisions Made;Settled decisions;Decision ledger;關鍵決策");
    assert_kind(SECTION_FILES, "Files to Read First;Key Files;Key context");
}

static void a_title_is_known_by_its_key_word(void **state G_GNUC_UNUSED)
{
    assert_kind(SECTION_NEXT,
                "MONDAY TODO;Where to go next;Loose ends;Prossimi passi;次にやること");
    assert_kind(SECTION_DONE,
                "What's Done;Shipped on Friday;Bugs fixed;Code changes;Was wurde erledigt;已完成");
    assert_kind(SECTION_BLOCKED, "THE ONE BLOCKER;Unresolved problems");
    assert_kind(SECTION_QUESTIONS, "Open pricing questions;Things to clarify;Preguntas abiertas");
    assert_kind(SECTION_FILES, "Files for the next session");
    assert_kind(SECTION_DONE, "Status: what is done");
}

static void the_words_around_a_key_word_can_turn_it_round(void **state G_GNUC_UNUSED)
{
    assert_kind(SECTION_QUESTIONS,
                "Open decisions;Decisions needed;Decisions to make;Still to be decided;Undecided;"
                "Not yet decided;Decisions (pending);Decisions for the user;Offene Entscheidungen;"
                "待决策;Decisions you need to make;Open questions that Ops hasn't answered");
    assert_kind(SECTION_DECISIONS, "Answered questions;Decisions not to revisit");
    assert_kind(SECTION_NEXT, "Not done yet;Changes needed;Suggested fixes;What did not get "
                              "done;What needs to be done;未完成;미완료");
    assert_kind(SECTION_DEAD_ENDS, "What did not work");
    assert_kind(SECTION_CONSTRAINTS, "What not to do");
    assert_kind(SECTION_OTHER,
                "Definition of done;Decision engine;Status bar;File upload;Test suite");
}

static void a_shared_word_does_not_make_a_title(void **state G_GNUC_UNUSED)
{
    assert_kind(SECTION_OTHER,
                "Skills To Use Next;Deferred, NOT blocking;Next.js upgrade;How to do it;");
}

static void a_heading_covers_deeper_headings_but_not_the_closing_rule(void **state G_GNUC_UNUSED)
{
    assert_sections("## Next\n### One\na\n```\n## Done\n```\n\n---\n## Other\nb\n", "next:0-6");
}

static void a_label_in_a_list_covers_its_item(void **state G_GNUC_UNUSED)
{
    assert_sections("- **Next:** a\n  - b\n- **Blocked on**: c\n- plain\n1. **Blocked / questions "
                    "for a human:** d\n\ne\n",
                    "next:0-2 blocked:2-3 blocked:4-5");
}

static void a_label_on_its_own_covers_what_follows_up_to_the_next(void **state G_GNUC_UNUSED)
{
    assert_sections(
        "**Next steps**\n1. a\n2. b\n\n**Mood:** fine\n🚧 **Blockers:** c\n[DECISION] d\nDone: e\n",
        "next:0-3 blocked:5-6 decisions:6-7 done:7-8");
}

static void emphasis_and_links_in_prose_are_not_labels(void **state G_GNUC_UNUSED)
{
    assert_sections(
        "**Next** we tried a.\n\n[Next](b.md)\n\nHere is a list of all the known issues: c\n", "");
}

static void a_section_that_says_none_is_left_out(void **state G_GNUC_UNUSED)
{
    assert_sections("## Blockers\nNone.\n## Next\n- _none yet._\n## Dead ends\n\n## Notes\n- "
                    "**Blocked on**: n/a\n- **Next:** nothing\n",
                    "");
    assert_sections("## Blockers\nNone of the builds pass.\n", "blocked:0-2");
}

static void the_name_of_a_handoff_is_not_a_section(void **state G_GNUC_UNUSED)
{
    assert_sections("# Next steps for billing\n## Done\na\n", "done:1-3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_titles_that_people_use_are_known),
        cmocka_unit_test(a_title_is_known_by_its_key_word),
        cmocka_unit_test(the_words_around_a_key_word_can_turn_it_round),
        cmocka_unit_test(a_shared_word_does_not_make_a_title),
        cmocka_unit_test(a_heading_covers_deeper_headings_but_not_the_closing_rule),
        cmocka_unit_test(a_label_in_a_list_covers_its_item),
        cmocka_unit_test(a_label_on_its_own_covers_what_follows_up_to_the_next),
        cmocka_unit_test(emphasis_and_links_in_prose_are_not_labels),
        cmocka_unit_test(a_section_that_says_none_is_left_out),
        cmocka_unit_test(the_name_of_a_handoff_is_not_a_section),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
