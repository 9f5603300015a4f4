#include "fs/history/search_choose.h"

#include "store/db/passage.h"

enum {
    /* Each passage that is scored costs a step for every term. */
    MAX_CHOSEN = 48,
    MAX_COMMON = 3,
    /* Counting a passage is so many times cheaper than scoring it. */
    COUNTS_PER_SCORE = 8,
};

static gboolean count_term(struct db *db, struct search_term *term, guint limit, GError **error)
{
    g_autoptr(GString) expression = g_string_new(NULL);
    gint64 count;

    db_expression_add(expression, term->words, term->is_prefix);
    if (!db_passage_count(db, expression->str, limit, &count, error))
        return FALSE;
    term->count = (guint)count;
    return TRUE;
}

static int rarest_first(gconstpointer a, gconstpointer b)
{
    const struct search_term *one = *(struct search_term *const *)a;
    const struct search_term *other = *(struct search_term *const *)b;

    return (one->count > other->count) - (one->count < other->count);
}

static gboolean count_terms(struct db *db, GPtrArray *terms, guint limit, gboolean is_thorough,
                            GError **error)
{
    for (guint i = 0; i < terms->len; i++) {
        struct search_term *term = terms->pdata[i];

        if (!count_term(db, term, limit, error))
            return FALSE;
        if (term->count == 0 && is_thorough && term->is_word && !term->is_prefix &&
            search_term_lengthen(term) && !count_term(db, term, limit, error))
            return FALSE;
    }
    g_ptr_array_sort(terms, rarest_first);
    return TRUE;
}

char *search_choose(struct db *db, struct search_terms *terms, guint effort, gboolean is_thorough,
                    GError **error)
{
    GPtrArray *all = terms->all;
    /* A term is common if its count reaches this. */
    guint limit = MAX(effort * COUNTS_PER_SCORE / MAX(all->len, COUNTS_PER_SCORE), MAX_CHOSEN);
    guint chosen = 0, spent = 0;
    gboolean has_rare_word = FALSE;

    if (!count_terms(db, all, limit, is_thorough, error))
        return NULL;

    GString *expression = g_string_new(NULL);
    for (guint i = 0, common = 0; i < all->len && chosen < MAX_CHOSEN; i++) {
        const struct search_term *term = all->pdata[i];
        gboolean fits = term->count < limit && spent + term->count <= effort;

        if (term->count == 0)
            continue;
        if (!fits && (!is_thorough || has_rare_word || ++common > MAX_COMMON))
            break;
        db_expression_add(expression, term->words, term->is_prefix);
        has_rare_word |= fits && term->is_word;
        spent += term->count;
        chosen++;
    }
    return g_string_free(expression, FALSE);
}
