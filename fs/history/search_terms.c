#include "fs/history/search_terms.h"

#include "fs/history/search_words.h"
#include "store/db/stemmer.h"
#include "store/text/utf8.h"

enum {
    /* Each term costs a look-up in the index, and each word of a phrase too. */
    MAX_TERMS = 400,
    MAX_PHRASE_WORDS = 32,
    MAX_TEXT_SIZE = 32 << 10,
    /* Up to so many words may be a quotation, such as an error message. More are a question. */
    MAX_QUOTED_WORDS = 6,
    MIN_PREFIX_SIZE = 4,
};

static void term_free(gpointer data)
{
    struct search_term *term = data;

    g_free(term->words);
    g_free(term->stems);
    g_free(term);
}

struct search_terms *search_terms_new(struct db *db, GError **error)
{
    struct search_terms terms = {.stemmer = db_stemmer_new(db, error)};

    if (!terms.stemmer)
        return NULL;
    terms.all = g_ptr_array_new_with_free_func(term_free);
    return g_memdup2(&terms, sizeof terms);
}

void search_terms_free(struct search_terms *terms)
{
    g_ptr_array_unref(terms->all);
    db_stemmer_free(terms->stemmer);
    g_free(terms);
}

static guint count_words(const char *words)
{
    guint count = *words != '\0';

    for (; *words; words++)
        count += *words == ' ';
    return count;
}

static void add(struct search_terms *terms, const char *words, gboolean is_word)
{
    if (!*words || terms->all->len >= MAX_TERMS || count_words(words) > MAX_PHRASE_WORDS)
        return;

    g_autofree char *stems = db_stemmer_stem(terms->stemmer, words);
    for (guint i = 0; i < terms->all->len; i++) {
        struct search_term *known = terms->all->pdata[i];

        if (g_str_equal(known->stems, stems)) {
            known->is_word |= is_word;
            return;
        }
    }

    struct search_term term = {g_strdup(words), g_steal_pointer(&stems), is_word, FALSE, 0};
    g_ptr_array_add(terms->all, g_memdup2(&term, sizeof term));
}

gboolean search_term_lengthen(struct search_term *term)
{
    const char *space = strrchr(term->words, ' ');

    if (g_utf8_strlen(space ? space + 1 : term->words, -1) < MIN_PREFIX_SIZE)
        return FALSE;
    term->stems[strlen(term->stems) - 1] = '\0';
    term->is_prefix = TRUE;
    return TRUE;
}

static gsize used_size(const char *text)
{
    return text_cut(text, strlen(text), MAX_TEXT_SIZE);
}

void search_terms_add_phrase(struct search_terms *terms, const char *text, gboolean or_longer)
{
    g_autofree char *words = search_words(text, used_size(text));
    guint before = terms->all->len;

    add(terms, words, TRUE);
    /* Once lengthened it has other stems, so the exact form is a term beside it, and counts more.
     */
    if (or_longer && terms->all->len > before && search_term_lengthen(terms->all->pdata[before]))
        add(terms, words, FALSE);
}

/*
 * Where a script does not space its words, each two neighbouring characters are taken for one.
 * Returns how many terms the words made.
 */
static guint add_each(struct search_terms *terms, const char *words, gboolean are_words,
                      gboolean with_stop_words)
{
    g_auto(GStrv) each = g_strsplit(words, " ", -1);
    guint count = 0;

    for (char **word = each; *word; word++) {
        gboolean is_unspaced = search_word_is_unspaced(*word);
        gboolean starts_pair = is_unspaced && word[1] && search_word_is_unspaced(word[1]);
        gboolean ends_pair = is_unspaced && word > each && search_word_is_unspaced(word[-1]);
        g_autofree char *pair = starts_pair ? g_strjoin(" ", word[0], word[1], NULL) : NULL;

        if ((ends_pair && !starts_pair) || (!with_stop_words && search_word_is_stop(*word)))
            continue;
        add(terms, pair ? pair : *word, are_words);
        count++;
    }
    return count;
}

void search_terms_add_words(struct search_terms *terms, const char *text, gboolean with_stop_words)
{
    gsize size = used_size(text);
    /* Folding makes a plain space of the wide and the unbreakable ones. */
    g_autofree char *folded = text_fold(text, (gssize)size);
    g_auto(GStrv) runs = g_strsplit_set(folded, " \t\n\v\f\r", -1);
    g_autofree char *pieces = search_pieces(text, size);
    g_autofree char *whole = search_words(text, size);
    guint count = 0;

    for (char **run = runs; *run && terms->all->len < MAX_TERMS; run++) {
        g_autofree char *words = search_words(*run, strlen(*run));
        guint made = add_each(terms, words, TRUE, with_stop_words);

        if (made > 1)
            add(terms, words, FALSE);
        count += made;
    }
    add_each(terms, pieces, FALSE, with_stop_words);
    if (count > 1 && count_words(whole) <= MAX_QUOTED_WORDS)
        add(terms, whole, FALSE);
}

gboolean search_term_is_in(const struct search_term *term, const char *stems)
{
    return strstr(stems, term->stems) != NULL;
}

guint search_terms_count(const struct search_terms *terms, const char *text, gsize size)
{
    g_autofree char *words = search_words_with_pieces(text, size);
    g_autofree char *stems = db_stemmer_stem(terms->stemmer, words);
    guint count = 0;

    for (guint i = 0; i < terms->all->len; i++)
        count += (guint)search_term_is_in(terms->all->pdata[i], stems);
    return count;
}
