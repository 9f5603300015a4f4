#include "test.h"

#include "fs/handoffs/format/title.h"
#include "store/text/markdown.h"
#include "store/text/slug.h"
#include "support/samples.h"

static void assert_made(char *made, const char *expected)
{
    assert_string_equal(made ? made : "(none)", expected);
    g_free(made);
}

static void assert_in_every_form(char *(*read)(GBytes *), const char *text, const char *expected)
{
    g_autoptr(GPtrArray) samples = samples_of(text);

    for (guint i = 0; i < samples->len; i++)
        assert_made(read(samples->pdata[i]), expected);
}

static void assert_project(const char *text, const char *expected)
{
    assert_in_every_form(handoff_labelled_project, text, expected);
}

static void assert_excerpt(const char *text, gsize room, const char *expected)
{
    g_autoptr(GPtrArray) samples = samples_of(text);

    for (guint i = 0; i < samples->len; i++) {
        g_autoptr(GBytes) excerpt = handoff_excerpt(samples->pdata[i], room, NULL);

        assert_bytes_equal(excerpt, expected);
    }
}

static void the_title_is_from_the_frontmatter_or_the_first_heading(void **state G_GNUC_UNUSED)
{
    assert_in_every_form(handoff_title, "---\ntitle: Résumé\n---\n# Other\n", "Résumé");
    assert_in_every_form(handoff_title, "```\n# no\n```\n## Fix **`login`** ##\n", "Fix login");
    assert_in_every_form(handoff_title, "Just words.\n", "");
}

static void dates_and_times_do_not_tell_titles_apart(void **state G_GNUC_UNUSED)
{
    static const char *const titles[] = {
        "FIX: login!",
        "Fix login 2026-03-14",
        "2026-03-14_093022 fix login",
        "20260502-1830 Fix login",
        "Fix login (2026-01-27T14:39:08.920Z)",
        "Fix login 2026-01-27T14-39-08-920Z",
        "Fix login — Saturday, March 14th, 2026 at 9:30 PM",
        "Fix login 14 Mar 2026, 09:30 UTC",
        "Fix login 14.03.2026",
        "Fix login 3/14/26 4pm",
        "Fix login 2026年3月14日 9時30分",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(titles); i++)
        assert_made(slug_title_key(titles[i]), "fix-login");
}

static void other_numbers_do_tell_titles_apart(void **state G_GNUC_UNUSED)
{
    assert_made(slug_title_key("LED-2026 v1.2.3 step 2, port 8080"),
                "led-2026-v1-2-3-step-2-port-8080");
}

static void a_slug_is_a_short_safe_name_in_any_script(void **state G_GNUC_UNUSED)
{
    assert_made(slug_from_title("../Cafe\xcc\x81 / 引き継ぎ_done"), "café-引き継ぎ-done");
    assert_made(slug_from_title("🎉 2026-03-14"), "handoff");
    assert_made(slug_from_title("alpha bravo charlie delta echo foxtrot golf hotel india juliett"),
                "alpha-bravo-charlie-delta-echo-foxtrot-golf-hotel-india");
    assert_made(slug_from_title("a一二三四五六七八九十一二三四五六七八九十"),
                "a一二三四五六七八九十一二三四五六七八九");
}

static void every_shape_of_label_gives_the_path(void **state G_GNUC_UNUSED)
{
    assert_project("# A\n**Project:** /srv/ledger\n", "/srv/ledger");
    assert_project("**Working directory:** `~/my code/ledger` (main)\n", "~/my code/ledger");
    assert_project("- **Directory**: /srv/my ledger — a worktree\n", "/srv/my ledger");
    assert_project("**Git:** main | **CWD:** /srv/ledger | **Day:** 3\n", "/srv/ledger");
    assert_project("| Field | Value |\n|---|---|\n| **Project** | `/srv/ledger` |\n",
                   "/srv/ledger");
    assert_project("| Branch | Project |\n|---|---|\n| main | /srv/ledger |\n", "/srv/ledger");
    assert_project("---\nworking_directory: \"/srv/ledger\"\n---\n", "/srv/ledger");
}

static void a_path_is_preferred_to_a_name(void **state G_GNUC_UNUSED)
{
    assert_project("**Project:** ledger\n**CWD:** /srv/ledger\n", "/srv/ledger");
    assert_project("Project: ledger (/srv/ledger)\n", "/srv/ledger");
    assert_project("**Project:** `café` (main)\n", "café");
}

static void prose_code_and_placeholders_name_no_project(void **state G_GNUC_UNUSED)
{
    assert_project(
        "The project: /srv/a\n```\ncwd: /srv/b\n```\n**Project:** none\nRepo: https://x.test/c\n",
        "(none)");
}

static void sections_are_chosen_by_importance_and_given_in_order(void **state G_GNUC_UNUSED)
{
    const char *text =
        "# T\n## Current state\nhalf\n## Done\nlots\n## Blockers\nkey\n## Next\n- a\n- b\n";

    assert_excerpt(text, 1000, "## Current state\nhalf\n\n## Blockers\nkey\n## Next\n- a\n- b\n");
    assert_excerpt(text, 40, "## Blockers\nkey\n## Next\n- a\n- b\n");
    assert_excerpt(text, 12, "## Next\n- a\n");
    assert_excerpt(text, 11, "");
}

static void without_sections_the_opening_is_given(void **state G_GNUC_UNUSED)
{
    assert_excerpt("---\na: b\n---\n\n# T\n\none\ntwo\n", 10, "# T\n\none\n");
}

static void a_code_block_is_given_whole_or_not_at_all(void **state G_GNUC_UNUSED)
{
    assert_excerpt("## Next\nrun\n```\nmake\n```\n", 25, "## Next\nrun\n```\nmake\n```\n");
    assert_excerpt("## Next\nrun\n```\nmake\n```\n", 24, "## Next\nrun\n");
    assert_excerpt("## Next\nrun\n````\nmake\n```\n", 1000, "## Next\nrun\n");
}

static void a_huge_line_hides_nothing_after_it(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text =
        sample_repeating("", "log ", LONG_LINE_SIZE, "\n# T\nCWD: /srv/a\n## Next\nship\n");
    g_autoptr(GBytes) excerpt = handoff_excerpt(text, 1000, NULL);

    assert_made(handoff_title(text), "T");
    assert_made(handoff_labelled_project(text), "/srv/a");
    assert_bytes_equal(excerpt, "## Next\nship\n");
}

static void any_bytes_give_a_valid_excerpt_within_its_room(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (int round = 0; round < 2000; round++) {
        g_autoptr(GBytes) text = sample_noise(random, 120);
        gsize room = (gsize)g_rand_int_range(random, 0, 200), size;
        g_autoptr(GBytes) excerpt = handoff_excerpt(text, room, NULL);
        const char *data = bytes_data(excerpt, &size);
        g_autofree char *project = handoff_labelled_project(text);

        assert_in_range(size, 0, room);
        assert_true(g_utf8_validate_len(data, size, NULL));
        assert_true(!project || g_utf8_validate(project, -1, NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_title_is_from_the_frontmatter_or_the_first_heading),
        cmocka_unit_test(dates_and_times_do_not_tell_titles_apart),
        cmocka_unit_test(other_numbers_do_tell_titles_apart),
        cmocka_unit_test(a_slug_is_a_short_safe_name_in_any_script),
        cmocka_unit_test(every_shape_of_label_gives_the_path),
        cmocka_unit_test(a_path_is_preferred_to_a_name),
        cmocka_unit_test(prose_code_and_placeholders_name_no_project),
        cmocka_unit_test(sections_are_chosen_by_importance_and_given_in_order),
        cmocka_unit_test(without_sections_the_opening_is_given),
        cmocka_unit_test(a_code_block_is_given_whole_or_not_at_all),
        cmocka_unit_test(a_huge_line_hides_nothing_after_it),
        cmocka_unit_test(any_bytes_give_a_valid_excerpt_within_its_room),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
