/* What a search finds, and in which order. */
#include "support/project.h"

#include "fs/history/search.h"

static void remember(struct world *w, const char *path, const char *text)
{
    go_to_memory(w);
    put(w, named(w, "a"), path, text);
}

/* The index is made in slices of real time, so a busy machine may need several. */
static const char *search(struct world *w, const char *words)
{
    for (gboolean complete = FALSE; !complete;)
        assert_true(search_catch_up(w->tree, G_TIME_SPAN_SECOND, &complete, NULL));
    return view(w, named(w, "reader"), world_keep(w, g_strconcat("search/", words, NULL)));
}

/* The names of the files that match, best first. */
#define assert_found(w, words, names) \
    assert_string_equal(matches_of(w, search(w, words), "^/.*/(.*):\\d+ \\("), names)

static void the_phrase_ranks_above_its_words_and_some_words_will_do(void **state)
{
    struct world *w = *state;

    remember(w, "phrase.md", "The token refresh failed.\n");
    remember(w, "words.md", "Refresh the page to get a token.\n");
    remember(w, "one.md", "Only a token.\n");
    assert_found(w, "token refresh", "phrase.md;words.md;one.md;");
    assert_found(w, "token unheard", "one.md;phrase.md;words.md;");
}

static void chinese_japanese_short_terms_and_identifiers_are_found(void **state)
{
    struct world *w = *state;

    remember(w, "zh.md", "部署之前先刷新令牌。\n");
    remember(w, "ja.md", "認証トークンを更新する。\n");
    remember(w, "lang.md", "The service is written in Go.\n");
    remember(w, "decoy.md", "A good algorithm, long ago: foo bar c.\n");
    remember(w, "leak.md", "The leak is in src/foo_bar.c, line 4.\n");
    assert_found(w, "令牌", "zh.md;");
    assert_found(w, "トークン", "ja.md;");
    assert_found(w, "更新", "ja.md;");
    assert_found(w, "Go", "lang.md;");
    assert_found(w, "foo_bar.c", "leak.md;");
}

static void the_words_are_text_and_never_query_syntax(void **state)
{
    static const char *const present[] = {"\"hi\"", "\"hi", "NEAR(a*", "OR -b)", "col:^x", "100%"};
    static const char *const absent[] = {"'; DROP TABLE entry; --", "kin*d", "\xff\xfe", "(((",
                                         "AND"};
    struct world *w = *state;

    remember(w, "odd.md", "Say \"hi\" NEAR(a* OR -b) col:^x 100%\n");
    remember(w, "plain.md", "Nothing of the kind.\n");
    for (gsize i = 0; i < G_N_ELEMENTS(present); i++)
        assert_found(w, present[i], "odd.md;");
    for (gsize i = 0; i < G_N_ELEMENTS(absent); i++)
        assert_contains(search(w, absent[i]), "No matches");
}

static void it_follows_edits_renames_and_deletions(void **state)
{
    struct world *w = *state;

    remember(w, "a.md", "wombat\n");
    assert_found(w, "wombat", "a.md;");
    move(w, named(w, "a"), "a.md", "b.md");
    assert_found(w, "wombat", "b.md;");
    remember(w, "b.md", "numbat\n");
    assert_contains(search(w, "wombat"), "No matches");
    erase(w, named(w, "a"), "b.md");
    assert_contains(search(w, "numbat"), "No matches");
}

static void it_reaches_the_pages_of_the_index(void **state)
{
    struct world *w = *state;
    g_autoptr(GString) notes = g_string_new(NULL);

    for (int section = 1; section <= 40; section++) {
        g_string_append_printf(notes, "\n## Subject %d\n", section);
        for (int fact = 1; fact <= 10; fact++)
            g_string_append_printf(notes, "- fact %d.%d.\n", section, fact);
    }
    remember(w, "MEMORY.md", g_string_append(notes, "- quokka\n")->str);
    assert_string_equal(matches_of(w, search(w, "quokka"), "^/.*/(MEMORY-)\\d\\.md:"), "MEMORY-;");
}

static void a_file_of_many_slices_is_found_from_end_to_end_as_it_is_now(void **state)
{
    struct world *w = *state;
    g_autoptr(GString) text = g_string_new("wombat\n");

    for (int i = 1; i <= 20000; i++)
        g_string_append_printf(text, "line %d\n", i);
    remember(w, "a.md", g_string_append(text, "numbat\n")->str);
    assert_found(w, "wombat", "a.md;");
    assert_found(w, "numbat", "a.md;");
    append(w, named(w, "a"), "a.md", "quokka\n");
    assert_found(w, "quokka", "a.md;");
    remember(w, "a.md", "wombat\n");
    assert_found(w, "wombat", "a.md;");
    assert_contains(search(w, "line"), "No matches");
    erase(w, named(w, "a"), "a.md");
    assert_contains(search(w, "wombat"), "No matches");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(the_phrase_ranks_above_its_words_and_some_words_will_do),
        project_test(chinese_japanese_short_terms_and_identifiers_are_found),
        project_test(the_words_are_text_and_never_query_syntax),
        project_test(it_follows_edits_renames_and_deletions),
        project_test(it_reaches_the_pages_of_the_index),
        project_test(a_file_of_many_slices_is_found_from_end_to_end_as_it_is_now),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
