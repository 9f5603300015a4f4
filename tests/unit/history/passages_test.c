#include "test.h"

#include "fs/history/passages.h"
#include "fs/history/search_snippet.h"
#include "fs/history/search_words.h"
#include "support/samples.h"

static struct db_passage passage_at(GArray *passages, guint index)
{
    assert_true(index < passages->len);
    return g_array_index(passages, struct db_passage, index);
}

static char *snippet_for(GBytes *passage, const char *query)
{
    g_autoptr(Db) db = db_open("", DB_SCRATCH, NULL);
    g_autofree char *text = g_strndup(bytes_data(passage, NULL), g_bytes_get_size(passage));
    struct search_terms *terms = search_terms_new(db, NULL);

    search_terms_add_words(terms, query, FALSE);

    char *snippet = search_snippet(text, terms);
    search_terms_free(terms);
    return snippet;
}

static void a_passage_is_a_paragraph_found_by_its_heading_too(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = bytes_from_text("# Auth\n\nOne\n\nTwo:\n- a\n## Mail\nThree");
    g_autoptr(GArray) passages = passages_split(text, PASSAGES_OF_START);

    assert_int_equal(passages->len, 3);
    assert_string_equal(passage_at(passages, 0).words, "auth one");
    assert_string_equal(passage_at(passages, 1).text, "Two:\n- a\n");
    assert_string_equal(passage_at(passages, 1).heading, "auth");
    assert_int_equal(passage_at(passages, 1).line, 5);
    assert_string_equal(passage_at(passages, 2).words, "mail three");
    assert_null(passage_at(passages, 2).heading);
}

static void frontmatter_and_link_lines_are_passages_of_their_own(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) topic = bytes_from_text("---\nname: A\n---\n- fact\n- [B](b.md)\n");
    g_autoptr(GBytes) page = bytes_from_text("# M\n- [A](a.md)\n- [B](b.md)\n- one\n- two\n");
    g_autoptr(GArray) of_topic = passages_split(topic, PASSAGES_OF_START);
    g_autoptr(GArray) of_page = passages_split(page, PASSAGES_OF_INDEX);

    assert_int_equal(of_topic->len, 2);
    assert_string_equal(passage_at(of_topic, 0).topic, "");
    assert_null(passage_at(of_topic, 1).topic);
    assert_int_equal(of_page->len, 3);
    assert_string_equal(passage_at(of_page, 0).topic, "a.md");
    assert_string_equal(passage_at(of_page, 1).topic, "b.md");
    assert_null(passage_at(of_page, 2).topic);
}

static void long_blocks_are_cut_without_losing_a_line(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = sample_repeating("```\n", "a line of output\n", 10000, "```\n");
    g_autoptr(GArray) passages = passages_split(text, PASSAGES_OF_START);
    gsize covered = 0;

    for (guint i = 0; i < passages->len; i++) {
        const char *piece = passage_at(passages, i).text;

        assert_memory_equal(piece, bytes_data(text, NULL) + covered, strlen(piece));
        assert_in_range(strlen(piece), 1, 999);
        covered += strlen(piece);
    }
    assert_int_equal(covered, g_bytes_get_size(text));
}

static void a_huge_line_is_cut_with_every_word_whole_in_a_passage(void **state G_GNUC_UNUSED)
{
    const char *fillers[] = {"x", "x ", "記"};

    for (gsize i = 0; i < G_N_ELEMENTS(fillers); i++) {
        for (guint before = 7700; before < 8020; before += 5) {
            g_autoptr(GBytes) start =
                sample_repeating("", fillers[i], before / strlen(fillers[i]), "needle");
            g_autoptr(GBytes) end = sample_repeating("", fillers[i], 9000, "\n");
            g_autoptr(GBytes) text = bytes_join(start, end);
            g_autoptr(GArray) passages = passages_split(text, PASSAGES_OF_START);
            gsize covered = 0;
            guint found = 0;

            for (guint at = 0; at < passages->len; at++) {
                assert_in_range(strlen(passage_at(passages, at).text), 1, 8000);
                covered += strlen(passage_at(passages, at).text);
                found += strstr(passage_at(passages, at).words, "needle") != NULL;
            }
            assert_int_equal(covered, g_bytes_get_size(text));
            assert_in_range(found, 1, 2);
        }
    }
}

static void words_are_folded_and_identifiers_come_with_their_pieces(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {" Foo_bar.c  \"a* OR　認証", "foo_bar c a or 認 証 foo bar"},
        {"用Go写 ｻｰﾊﾞ", "用 go 写 サ ー バ"},
        {"_maxHTTPRetries_ URLs 5ms", "maxhttpretries urls 5ms max http retries 5 ms"},
        {"C++, C# and a+b", "c++ c# and a b"},
        {"\033[1;31mred\033[0m ✅done", "red ✅ done"},
        {"हिन्दी Cafe\u0301", "हिन्दी café"},
        {"\xff((( __", ""},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *words = search_words_with_pieces(cases[i][0], strlen(cases[i][0]));

        assert_string_equal(words, cases[i][1]);
    }
}

static void a_snippet_has_the_best_lines_and_no_controls(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = bytes_from_text("one\ntwo\nthree\nToken\x1b\r\n\ntoken refresh\n");
    g_autofree char *snippet = snippet_for(text, "tokens refreshed");

    assert_string_equal(snippet, "one\nToken\ntoken refresh");
}

static void a_snippet_of_a_long_line_shows_the_match(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = sample_repeating("last ", "Füße ", 1000, "NEEDLE at last\n");
    g_autofree char *snippet = snippet_for(text, "last needle");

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
        cmocka_unit_test(frontmatter_and_link_lines_are_passages_of_their_own),
        cmocka_unit_test(words_are_folded_and_identifiers_come_with_their_pieces),
        cmocka_unit_test(a_snippet_has_the_best_lines_and_no_controls),
        cmocka_unit_test(a_snippet_of_a_long_line_shows_the_match),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
