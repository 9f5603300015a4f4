#include "test.h"

#include "fs/baton/format/plan.h"
#include "fs/handoffs/format/outline.h"
#include "fs/handoffs/format/title.h"
#include "support/samples.h"

static struct outline *outline_of(const char *text)
{
    g_autoptr(GBytes) bytes = bytes_from_text(text);

    return outline_new(bytes, NULL);
}

static void assert_title(const char *text, const char *expected)
{
    g_autoptr(GPtrArray) samples = samples_of(text);

    for (guint i = 0; i < samples->len; i++) {
        g_autofree char *title = handoff_title(samples->pdata[i]);
        g_autoptr(Outline) outline = outline_new(samples->pdata[i], NULL);

        assert_string_equal(title, expected);
        assert_string_equal(outline->first_line, expected);
    }
}

static void assert_step(const char *text, const char *expected)
{
    g_autoptr(Outline) outline = outline_of(text);
    const char *step = outline_next_step(outline);

    assert_string_equal(step ? step : "(none)", expected);
}

/* `expected` has a ';' after each item. */
static void assert_items(const char *text, enum section_kind kind, const char *expected)
{
    g_autoptr(Outline) outline = outline_of(text);
    g_autoptr(GString) actual = g_string_new(NULL);

    for (guint i = 0; i < outline->items[kind]->len; i++)
        g_string_append_printf(actual, "%s;", items_at(outline->items[kind], i)->text);
    assert_string_equal(actual->str, expected);
}

static void a_templates_heading_gives_way_to_the_subject(void **state G_GNUC_UNUSED)
{
    assert_title("# Context Handoff\nDate: 2026-03-14\nSession: CSV export\n", "CSV export");
    assert_title("# Handoff — My Shop — 09:30\n**Session label:** `vat-rates`\n", "vat-rates");
    assert_title("# Handoff: ledger\n## Current task\nRound refunds. It is slow.\n",
                 "Round refunds");
    assert_title("---\ntitle: Handoff\ntopic: Retries\n---\n# Session notes\n", "Retries");
    assert_title("# Handoff: where things stand\n## Goal\nShip\n", "Ship");
    assert_title("## Current task\n- Cap the backoff\n## Next\n- a\n", "Cap the backoff");
    assert_title("# 引き継ぎ\n**Topic**: 請求書\n", "請求書");
}

static void an_id_a_date_or_a_placeholder_is_no_subject(void **state G_GNUC_UNUSED)
{
    assert_title(
        "# Handoff\nSession: 4be91c0a-17d2\nLabel: {{label}}\nTopic: none\n## Goal\nShip\n",
        "Ship");
    assert_title("# Handoff — ledger\nSession: 2026-03-14 09:30\n", "ledger");
}

static void a_heading_with_a_subject_keeps_it(void **state G_GNUC_UNUSED)
{
    assert_title("# Fix login: step 2\nSession: other\n", "Fix login: step 2");
    assert_title("# Handoff: Fix login (2026-03-14)\n## Goal\nOther\n", "Fix login");
    assert_title("# Speed up handoff delivery\nSession: other\n", "Speed up handoff delivery");
    assert_title("# Handoff: port 8080 - step 2\n", "port 8080 - step 2");
    assert_title("# Handoff: Fix login — 2\n", "Fix login — 2");
}

static void without_a_subject_it_is_shown_by_its_summary(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text =
        bytes_from_text("# Handoff\nBy: me\n## Summary\nTax is **off**. Why?\n");
    g_autoptr(Outline) outline = outline_new(text, NULL);
    g_autofree char *title = handoff_title(text);

    assert_string_equal(outline->first_line, "Tax is off");
    assert_string_equal(title, "Handoff");
    assert_true(handoff_title_is_generic(title));
}

static void a_project_and_a_time_are_no_subject(void **state G_GNUC_UNUSED)
{
    g_autoptr(Outline) outline = outline_of("# Handoff — shop — 09:30\n## Done\n- Fixed the tax\n");

    assert_string_equal(outline->first_line, "shop: Fixed the tax");
    assert_true(handoff_title_is_generic("Handoff — shop — 09:30"));
    assert_false(handoff_title_is_generic("Handoff: fix the tax"));
}

static void the_first_step_is_the_surest_that_is_not_finished(void **state G_GNUC_UNUSED)
{
    assert_step("## Still open\n- docs\n## Next\n- [x] a\n- ✅ b\n- ~~c~~\n- ship\n", "ship");
    assert_step("## Notes\n- **Open:** typo\n## Remaining\n**Urgent**\n- ship\n", "ship");
    assert_step("## Status\n- [x] plan\n- [ ] build\n", "build");
    assert_step("## Next: ship it\n", "ship it");
    assert_step("## Next session — ship it\n", "ship it");
    assert_step("## Remaining\n### Task 4: ship\n", "Task 4: ship");
    assert_step("## Next: sprint 2\n- ship\n", "ship");
    assert_step("## Done\n- all\n", "(none)");
}

static void what_only_introduces_the_steps_is_none(void **state G_GNUC_UNUSED)
{
    assert_step("## Next\n> Keep this short.\n\n- ship\n", "ship");
    assert_step("## Next\nSorted by worth.\n\n1. ship\n", "ship");
    assert_step("## Good to know next time\n- it is slow\n", "(none)");
    assert_step("## Next\nOne of these:\n### Ship\nat once\n", "Ship: at once");
    assert_step("## Next\nBy rank:\n\n| n | What |\n|---|---|\n| 1 | ship |\n", "ship");
    assert_step("## Next\nShip it. It needs:\n- a key\n", "Ship it. It needs:");
    assert_step("## Invoice export follow-up\nIt works.\n## Remaining\n- ship\n", "ship");
    assert_step("## Signature required for every change\n- use gpg\n", "(none)");
}

static void a_box_tells_what_an_item_is_under_any_title(void **state G_GNUC_UNUSED)
{
    const char *text = "# Tax\n## Milestone 2\n- [x] plan\n- [ ] build\n- a remark\n"
                       "## Status\n- [x] draft\n## Decisions\n- [x] cents\n";

    assert_items(text, SECTION_DONE, "plan;draft;");
    assert_items(text, SECTION_DECISIONS, "cents;");
    assert_step(text, "build");
    assert_items("## Next\n1. Done. Plan\n2. ✅ Draft\n3. Done deals: sort\n", SECTION_NEXT,
                 "Done deals: sort;");
}

static void the_first_step_has_no_bold_or_code_block(void **state G_GNUC_UNUSED)
{
    assert_step("## Next\n1. **Lint** `**/a` and b/**/c/**:\n   ```\n   make\n   ```\n",
                "Lint `**/a` and b/**/c/**");
}

static void a_key_word_in_a_step_starts_no_section(void **state G_GNUC_UNUSED)
{
    assert_items("## Next\n1. **Archive completed orders:** all\n2. Status: ask\n", SECTION_NEXT,
                 "**Archive completed orders:** all;Status: ask;");
    assert_items("## Next\n- Round\n  - Changes: a.c\n", SECTION_NEXT, "Round - Changes: a.c;");
    assert_items("## Questions\n- v1?\n  - Suggested: no\n", SECTION_QUESTIONS,
                 "v1? - Suggested: no;");
    assert_items("## Next\n### Sort the blocked users\nby name\n", SECTION_NEXT,
                 "Sort the blocked users: by name;");
}

static void what_is_still_to_be_decided_is_a_question(void **state G_GNUC_UNUSED)
{
    const char *text = "## Decisions\n- Use cents\n- Currency: TBD\n- Keep v1?\n- [ ] Pick a font\n"
                       "### Pending\n- the name\n";

    assert_items(text, SECTION_DECISIONS, "Use cents;");
    assert_items(text, SECTION_QUESTIONS, "Currency: TBD;Keep v1?;Pick a font;the name;");
    assert_items("## Open\n- Ship\n- Whether to keep v1\n", SECTION_QUESTIONS,
                 "Whether to keep v1;");
}

static void questions_and_steps_under_one_title_are_told_apart(void **state G_GNUC_UNUSED)
{
    const char *text = "## Open questions / next steps\n- Keep v1?\n- Ship\n";

    assert_items(text, SECTION_QUESTIONS, "Keep v1?;");
    assert_step(text, "Ship");
}

static void none_with_a_remark_is_no_question(void **state G_GNUC_UNUSED)
{
    static const char *const empty[] = {
        "None — all were answered",
        "- None (see above)",
        "**None.** We know enough.",
        "None at this time; ask Ops",
        "No open questions. Go.",
        "N/A - a small fix",
        "None.\n\nAll is settled.",
        "Nothing blocking, I think",
        "なし（確認済み）",
        "1. None. Go on.",
        "- None - all clear\n  - as agreed",
    };
    static const char *const real[] = {"None of it builds", "None values crash the parser",
                                       "No key for staging", "None, but is v1 to stay?"};

    for (gsize i = 0; i < G_N_ELEMENTS(empty); i++) {
        g_autofree char *text = g_strconcat("## Open questions\n", empty[i], "\n", NULL);

        assert_items(text, SECTION_QUESTIONS, "");
    }
    for (gsize i = 0; i < G_N_ELEMENTS(real); i++) {
        g_autofree char *text = g_strconcat("## Open questions\n", real[i], "\n", NULL);
        g_autofree char *expected = g_strconcat(real[i], ";", NULL);

        assert_items(text, SECTION_QUESTIONS, expected);
    }
    assert_items("## Questions\n- None blocking.\n- Keep v1?\n", SECTION_QUESTIONS, "Keep v1?;");
}

static void titles_count_as_people_type_them(void **state G_GNUC_UNUSED)
{
    static const char *const texts[] = {
        "##\u00a0Next\u00a0steps\n-\u00a0ship\n",
        "##\u3000Next\u200b steps\n• ship\n",
        "\033[1;32m## Next steps\033(B\033[m\n- \033[1mship\033[0m\n",
        "##Next steps\nship\n",
        "NEXT STEPS\nship\n",
        "> **Next** — ship\n",
        "<next_action>\nship\n</next_action>\n",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_step(texts[i], "ship");
    assert_step("```\n##Next\nship\n```\n<next>\nship\n", "(none)");
}

static void so_do_those_of_a_plan(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = bytes_from_text(
        "\033[1m###\u00a0🔧 Task\u20091：Parse\033[0m\n-\u00a0📝 __files_to_write__：\u00a0a.c\n"
        "files\u00a0to\u00a0read: None, it is new\n### 2. Task: Print\n");
    struct plan *plan = plan_parse(text, "/srv");

    assert_int_equal(plan->tasks->len, 2);

    const struct task *task = plan->tasks->pdata[0];
    assert_string_equal(task->title, "Parse");
    assert_int_equal(task->writes->len, 1);
    assert_string_equal(task->writes->pdata[0], "a.c");
    assert_int_equal(task->reads->len, 0);
    plan_free(plan);
}

static void a_users_own_title_comes_before_the_key_words(void **state G_GNUC_UNUSED)
{
    char *titles[] = {(char[]){"done wish list"}, NULL};
    struct section_titles own = {.of[SECTION_NEXT] = titles};
    g_autoptr(GBytes) text = bytes_from_text("# T\n## 3. Done / wish list\n- ship\n");
    g_autoptr(Outline) outline = outline_new(text, &own);

    assert_string_equal(outline_next_step(outline), "ship");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_templates_heading_gives_way_to_the_subject),
        cmocka_unit_test(an_id_a_date_or_a_placeholder_is_no_subject),
        cmocka_unit_test(a_heading_with_a_subject_keeps_it),
        cmocka_unit_test(without_a_subject_it_is_shown_by_its_summary),
        cmocka_unit_test(a_project_and_a_time_are_no_subject),
        cmocka_unit_test(the_first_step_is_the_surest_that_is_not_finished),
        cmocka_unit_test(what_only_introduces_the_steps_is_none),
        cmocka_unit_test(a_box_tells_what_an_item_is_under_any_title),
        cmocka_unit_test(the_first_step_has_no_bold_or_code_block),
        cmocka_unit_test(a_key_word_in_a_step_starts_no_section),
        cmocka_unit_test(what_is_still_to_be_decided_is_a_question),
        cmocka_unit_test(questions_and_steps_under_one_title_are_told_apart),
        cmocka_unit_test(none_with_a_remark_is_no_question),
        cmocka_unit_test(titles_count_as_people_type_them),
        cmocka_unit_test(so_do_those_of_a_plan),
        cmocka_unit_test(a_users_own_title_comes_before_the_key_words),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
