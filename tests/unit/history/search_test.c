/* What a search finds, and in which order. */
#include "support/project.h"

#include "fs/history/search.h"
#include "fs/history/search_rank.h"
#include "store/db/passage.h"
#include "store/db/query.h"

static void remember(struct world *w, const char *path, const char *text)
{
    go_to_memory(w);
    put(w, named(w, "a"), path, text);
}

/* The index is made in slices of real time, so a busy machine may need several. */
static const char *search(struct world *w, const char *words)
{
    for (gboolean complete = FALSE; !complete;)
        assert_true(search_catch_up(w->tree, &complete, NULL));
    return view(w, named(w, "reader"), world_keep(w, g_strconcat("search/", words, NULL)));
}

/* The names of the files that match, best first. */
static const char *found(struct world *w, const char *words)
{
    return matches_of(w, search(w, words), "^/.*/(.*):\\d+ \\(");
}

#define assert_found(w, words, names) assert_string_equal(found(w, words), names)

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

static void a_word_is_found_in_its_other_forms_and_inside_identifiers(void **state)
{
    struct world *w = *state;

    remember(w, "a.md", "One token was rotated at the café.\n");
    remember(w, "b.md", "See parseInvoiceDate() and max_retry_count, in C++.\n");
    remember(w, "c.md", "Plan C needs authentication. 인증을 갱신한다 🚀\n");
    assert_found(w, "tokens", "a.md;");
    assert_found(w, "rotating", "a.md;");
    assert_found(w, "CAFE", "a.md;");
    assert_found(w, "invoices", "b.md;");
    assert_found(w, "retries", "b.md;");
    assert_found(w, "parse_invoice", "b.md;");
    assert_found(w, "c++", "b.md;");
    assert_found(w, "auth", "c.md;");
    assert_found(w, "auth unheard", "c.md;");
    assert_found(w, "인증", "c.md;");
    assert_found(w, "🚀", "c.md;");
}

static void a_rare_word_outweighs_common_ones_and_stop_words_count_only_alone(void **state)
{
    struct world *w = *state;

    for (int i = 0; i < 8; i++)
        remember(w, world_keep(w, g_strdup_printf("%d.md", i)), "The build runs the tests.\n");
    remember(w, "rare.md", "Wombats live here.\n");
    remember(w, "stop.md", "To be or not to be: why is that?\n");
    assert_true(g_str_has_prefix(found(w, "why is the wombat in that build?"), "rare.md;7.md;"));
    assert_null(strstr(found(w, "why is the wombat in that build?"), "stop.md"));
    assert_found(w, "not to be", "stop.md;");
    assert_found(w, "是不是 why", "");
}

static void a_sentence_in_chinese_or_japanese_finds_its_words(void **state)
{
    struct world *w = *state;

    remember(w, "zh.md", "部署之前先刷新令牌。\n");
    remember(w, "ja.md", "認証トークンを更新する。\n");
    assert_found(w, "令牌应该怎么刷新？", "zh.md;");
    assert_found(w, "トークンはいつ切れますか", "ja.md;");
}

static void a_topic_is_one_hit_with_its_frontmatter_and_its_line_in_the_index(void **state)
{
    struct world *w = *state;

    remember(w, "port.md",
             "---\nname: Staging port\ndescription: Staging listens on 8443\n---\n\n"
             "Staging listens on port 8443.\n\n**Why:** the staging proxy has 443.\n");
    assert_found(w, "staging", "port.md;");
    remember(w, "MEMORY.md", "## Staging\n- [Staging port](port.md) — 8443, ask the wombat\n");
    assert_found(w, "staging 8443", "port.md;");
    assert_contains(search(w, "8443"), "port.md:6 ");
    assert_found(w, "wombat", "MEMORY.md;");
    assert_found(w, "description", "port.md;");
    erase(w, named(w, "a"), "port.md");
    remember(w, "MEMORY.md", "- [Staging port](gone.md) — 8443\n");
    assert_found(w, "8443", "MEMORY.md;");
}

static void count_call(gpointer calls)
{
    ++*(guint *)calls;
}

static void a_search_that_waits_for_the_index_goes_on_once_it_is_whole(void **state)
{
    struct world *w = *state;
    guint calls = 0;

    remember(w, "old.md", "A wombat.\n");
    for (int i = 0; i < 100; i++)
        remember(w, world_keep(w, g_strdup_printf("%d.md", i)), "A word.\n");
    tree_catch_up(w->tree, search_catch_up, count_call, &calls);
    assert_int_equal(calls, 1);
    assert_contains(view(w, named(w, "reader"), "search/word"), "20 of 100 matches");
}

static struct search_answer *rank(struct world *w, struct search_question question)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();

    search(w, "anything");
    g_ptr_array_add(folders, w->folder);
    question.folders = folders;
    question.wanted = 100;

    struct search_answer *answer = search_rank(w->db, &question, NULL);
    assert_non_null(answer);
    return answer;
}

#define ASKING(...) ((struct search_question){__VA_ARGS__})
#define hit_path(answer, i) (((struct search_hit *)(answer)->hits->pdata[i])->entry->path)

static void common_words_cost_no_more_than_the_effort_and_hide_no_rare_one(void **state)
{
    struct world *w = *state;

    remember(w, "old.md", "A common wombat.\n");
    for (int i = 0; i < 80; i++)
        remember(w, world_keep(w, g_strdup_printf("%d.md", i)), "A common word.\n");

    g_autoptr(SearchAnswer) rare =
        rank(w, ASKING(.text = "common wombat", .mode = SEARCH_THOROUGH, .effort = 50));
    g_autoptr(SearchAnswer) common =
        rank(w, ASKING(.text = "word common", .mode = SEARCH_THOROUGH, .effort = 50));
    g_autoptr(SearchAnswer) quick =
        rank(w, ASKING(.text = "word common", .mode = SEARCH_WORDS, .effort = 50));
    assert_int_equal(rare->hits->len, 1);
    assert_string_equal(hit_path(rare, 0), "old.md");
    assert_int_equal(common->hits->len, 50);
    assert_true(common->has_more);
    assert_int_equal(quick->hits->len, 0);
}

static void a_long_prompt_is_a_query(void **state)
{
    struct world *w = *state;
    g_autoptr(GString) prompt = g_string_new(NULL);

    remember(w, "a.md", "wombat\n");
    for (int i = 0; i < 100000; i++)
        g_string_append_printf(prompt, i == 300 ? "wombats\n" : "word%d ", i);

    g_autoptr(SearchAnswer) answer =
        rank(w, ASKING(.text = prompt->str, .mode = SEARCH_THOROUGH, .effort = 1000));
    assert_int_equal(answer->hits->len, 1);
}

static void a_guest_is_ranked_among_the_others_and_leaves_nothing(void **state)
{
    struct world *w = *state;
    g_autoptr(GBytes) bytes = bytes_from_text("Wombats dig burrows.\n");
    g_autoptr(GArray) guests = g_array_new(FALSE, FALSE, sizeof(struct search_guest));
    gboolean complete = TRUE;
    gint64 total;

    remember(w, "a.md", "A wombat.\n");
    search(w, "wombat");
    g_array_append_vals(guests, &(struct search_guest){"/src/guest.md", 0, bytes}, 1);
    assert_true(db_begin(w->db, DB_RELAXED, NULL));

    g_autoptr(GPtrArray) entries = search_index_guests(w->db, guests, &complete, NULL);
    g_autoptr(SearchAnswer) answer =
        rank(w, ASKING(.text = "wombat burrow", .guests = entries, .effort = 100));
    db_end(w->db, FALSE, NULL);
    assert_true(complete);
    assert_string_equal(hit_path(answer, 0), "/src/guest.md");
    assert_string_equal(hit_path(answer, 1), "a.md");
    assert_true(query_value(w->db, &total, NULL, "SELECT count(*) FROM passage_docsize", ""));
    assert_int_equal(total, 1);
}

static void a_new_server_indexes_what_was_left_without_being_asked(void **state)
{
    struct world *w = *state;
    gint64 left;

    remember(w, "a.md", "wombat\n");
    world_restart(w);
    search_resume(w->tree, w->now);
    world_wait(w, MINUTE);
    assert_true(db_passage_next_invalid(w->db, &left, NULL));
    assert_int_equal(left, 0);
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
        project_test(a_word_is_found_in_its_other_forms_and_inside_identifiers),
        project_test(a_rare_word_outweighs_common_ones_and_stop_words_count_only_alone),
        project_test(a_sentence_in_chinese_or_japanese_finds_its_words),
        project_test(a_topic_is_one_hit_with_its_frontmatter_and_its_line_in_the_index),
        project_test(a_search_that_waits_for_the_index_goes_on_once_it_is_whole),
        project_test(common_words_cost_no_more_than_the_effort_and_hide_no_rare_one),
        project_test(a_long_prompt_is_a_query),
        project_test(a_guest_is_ranked_among_the_others_and_leaves_nothing),
        project_test(a_new_server_indexes_what_was_left_without_being_asked),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
