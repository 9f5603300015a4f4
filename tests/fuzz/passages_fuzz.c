/* Passages lie in the text, in order; any query is valid; snippets print. Parts: text, query. */
#include "fs/history/passages.h"
#include "fs/history/search_snippet.h"
#include "fuzz.h"
#include "store/text/utf8.h"

static void check_terms(struct db *db, const struct search_terms *terms)
{
    for (guint i = 0; i < terms->all->len; i++) {
        const struct search_term *term = terms->all->pdata[i];
        g_autoptr(GString) expression = g_string_new(NULL);
        gint64 count;

        db_expression_add(expression, term->words, term->is_prefix);
        g_assert_true(db_passage_count(db, expression->str, 1, &count, NULL));
    }
}

static void check_passages(GBytes *text, const struct search_terms *terms)
{
    g_autoptr(GArray) passages = passages_split(text, PASSAGES_OF_INDEX);
    g_autofree char *whole = g_strndup(bytes_data(text, NULL), g_bytes_get_size(text));
    const char *at = whole;

    for (guint i = 0; i < passages->len; i++) {
        const struct db_passage *passage = &g_array_index(passages, struct db_passage, i);
        g_autofree char *snippet = search_snippet(passage->text, terms);

        at = strstr(at, passage->text);
        g_assert_nonnull(at);
        at += strlen(passage->text);
        g_assert_true(g_utf8_validate(passage->text, -1, NULL));
        fuzz_assert_printable(snippet, "\n\t");
    }
}

void fuzz_one(GBytes *input)
{
    static struct db *db;
    g_autoptr(GBytes) raw = fuzz_part(input, 0);
    g_autofree char *query = fuzz_part_text(input, 1);
    g_autoptr(GBytes) text = text_decode(raw, NULL);

    if (!db)
        db = db_open("", DB_SCRATCH, NULL);

    struct search_terms *terms = search_terms_new(db, NULL);
    search_terms_add_phrase(terms, query, TRUE);
    search_terms_add_words(terms, query, TRUE);
    check_terms(db, terms);
    check_passages(text, terms);
    search_terms_free(terms);
}
