#include "test.h"

#include "fs/history/passages.h"
#include "support/samples.h"

static struct passage passage_at(GArray *passages, guint index)
{
    assert_true(index < passages->len);
    return g_array_index(passages, struct passage, index);
}

static char *snippet_for(GBytes *passage, const char *query)
{
    g_auto(GStrv) words = passages_parse_query(query);

    return passages_snippet(passage, (const char *const *)words);
}

static void a_passage_is_a_paragraph_found_by_its_heading_too(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = bytes_from_text("# Auth\n\nOne\n\nTwo:\n- a\n## Mail\nThree");
    g_autoptr(GArray) passages = passages_split(text);

    assert_int_equal(passages->len, 3);
    assert_string_equal(passage_at(passages, 0).folded, "# auth\n\none\n");
    assert_string_equal(passage_at(passages, 1).folded, "auth\ntwo:\n- a\n");
    assert_string_equal(passage_at(passages, 2).folded, "## mail\nthree");
    assert_int_equal(passage_at(passages, 1).line, 5);
    assert_int_equal(passage_at(passages, 1).offset, 13);
}

static void long_blocks_are_cut_without_losing_a_line(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = sample_repeating("```\n", "a line of output\n", 10000, "```\n");
    g_autoptr(GArray) passages = passages_split(text);
    gsize covered = 0;

    for (guint i = 0; i < passages->len; i++) {
        assert_int_equal(passage_at(passages, i).offset, covered);
        assert_in_range(passage_at(passages, i).size, 1, 999);
        covered += passage_at(passages, i).size;
    }
    assert_int_equal(covered, g_bytes_get_size(text));
}

static void a_huge_line_is_cut_with_every_word_whole_in_a_passage(void **state G_GNUC_UNUSED)
{
    const char *fillers[] = {"x", "x ", "記"};

    for (gsize i = 0; i < G_N_ELEMENTS(fillers); i++) {
        for (guint before = 7700; before < 8020; before += 3) {
            g_autoptr(GBytes) start =
                sample_repeating("", fillers[i], before / strlen(fillers[i]), "needle");
            g_autoptr(GBytes) end = sample_repeating("", fillers[i], 9000, "\n");
            g_autoptr(GBytes) text = bytes_join(start, end);
            g_autoptr(GArray) passages = passages_split(text);
            gsize covered = 0;
            guint found = 0;

            for (guint at = 0; at < passages->len; at++) {
                assert_in_range(passage_at(passages, at).size, 1, 8000);
                covered += passage_at(passages, at).size;
                found += passages_count(passage_at(passages, at).folded, "needle");
            }
            assert_int_equal(covered, g_bytes_get_size(text));
            assert_in_range(found, 1, 2);
        }
    }
}

static void a_query_is_distinct_words_and_never_syntax(void **state G_GNUC_UNUSED)
{
    g_auto(GStrv) words = passages_parse_query(" Foo_bar.c  \"a* OR　認証 or ");
    g_autofree char *joined = g_strjoinv("|", words);

    assert_string_equal(joined, "foo_bar.c|\"a*|or|認証");
}

static void a_short_word_counts_only_on_its_own(void **state G_GNUC_UNUSED)
{
    assert_int_equal(passages_count("go, algorithm, ago, go1, 用go写", "go"), 2);
    assert_int_equal(passages_count("tokens, retokenize", "token"), 2);
    assert_int_equal(passages_count("再認証する", "認証"), 1);
    assert_int_equal(passages_count("text", ""), 0);
}

static void a_snippet_has_the_best_lines_and_no_controls(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = bytes_from_text("one\ntwo\nthree\nToken\x1b\r\n\ntoken refresh\n");
    g_autofree char *snippet = snippet_for(text, "token refresh");

    assert_string_equal(snippet, "one\nToken\ntoken refresh");
}

static void a_snippet_of_a_long_line_shows_the_match(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = sample_repeating("", "Füße ", 100000, "NEEDLE at last\n");
    g_autofree char *snippet = snippet_for(text, "needle");

    assert_true(g_str_has_prefix(snippet, "…Füße"));
    assert_contains(snippet, "NEEDLE");
    assert_in_range(g_utf8_strlen(snippet, -1), 1, 201);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_passage_is_a_paragraph_found_by_its_heading_too),
        cmocka_unit_test(long_blocks_are_cut_without_losing_a_line),
        cmocka_unit_test(a_huge_line_is_cut_with_every_word_whole_in_a_passage),
        cmocka_unit_test(a_query_is_distinct_words_and_never_syntax),
        cmocka_unit_test(a_short_word_counts_only_on_its_own),
        cmocka_unit_test(a_snippet_has_the_best_lines_and_no_controls),
        cmocka_unit_test(a_snippet_of_a_long_line_shows_the_match),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
