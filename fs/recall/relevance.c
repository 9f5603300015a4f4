/* The figures here are set on a part of the prompts of tests/unit/recall/evaluation_test.c. */
#include "fs/recall/relevance.h"

#include <math.h>

#include "fs/history/search_words.h"
#include "fs/recall/everyday.h"
#include "store/db/stemmer.h"

/* A word that one passage has weighs 1, and one that so many have would weigh nothing. */
#define WORTHLESS_COUNT 3000.0
#define EVERYDAY_WEIGHT 0.25
/* Of a word that no passage has. It only counts against them. */
#define UNKNOWN_WEIGHT 1.0
/* For a passage that has every word of the prompt, which may be only one, unless that is talk. */
#define COMPLETE_FACTOR 1.4

/* Of the weight that a passage has, times the root of its share of all the weight. */
#define ENOUGH 0.95
/* The more sentences, the likelier it is that one of them matches by chance. */
#define MORE_FOR_EACH_DOUBLING 0.1

struct word {
    const struct search_term *term;
    gboolean is_everyday;
    double share; /* of a word that the term is */
    double weight;
};

struct sentence {
    const char *start;
    gsize size;
    char *stems; /* NULL until they are needed */
    double weight;
};

struct relevance {
    struct search_terms *terms;
    GArray *words, *sentences;
    double weight; /* of all the words */
    gboolean has_talk;
};

static struct word *word_at(const struct relevance *relevance, guint index)
{
    return &g_array_index(relevance->words, struct word, index);
}

/* A phrase counts through its words, and the pieces of an identifier for half a word each. */
static double share_of(const struct search_term *term)
{
    const char *space = strchr(term->words, ' ');

    if (!space && search_word_is_unspaced(term->words))
        return 0;
    if (!space)
        return term->is_word ? 1 : 0.5;
    return term->is_word
               ? everyday_share_of_pair(g_utf8_get_char(term->words), g_utf8_get_char(space + 1))
               : 0;
}

static gboolean ends_sentence(const char *at)
{
    gunichar c = g_utf8_get_char(at);

    return c == '\n' || (strchr(".?!", *at) && g_ascii_isspace(at[1])) ||
           (c >= 0x80 && g_utf8_strchr("。？！", -1, c));
}

static void sentence_clear(gpointer sentence)
{
    g_free(((struct sentence *)sentence)->stems);
}

static GArray *split_sentences(const char *text)
{
    GArray *sentences = g_array_new(FALSE, FALSE, sizeof(struct sentence));

    g_array_set_clear_func(sentences, sentence_clear);
    while (*(text += strspn(text, " \t\r\n"))) {
        struct sentence sentence = {.start = text};

        while (*text && !ends_sentence(text))
            text = g_utf8_next_char(text);
        sentence.size = (gsize)(text - sentence.start);
        g_array_append_val(sentences, sentence);
        text = *text ? g_utf8_next_char(text) : text;
    }
    return sentences;
}

struct relevance *relevance_new(struct db *db, const char *prompt, GError **error)
{
    struct relevance relevance = {.terms = search_terms_new(db, error)};

    if (!relevance.terms)
        return NULL;
    search_terms_add_words(relevance.terms, prompt, FALSE);
    relevance.sentences = split_sentences(prompt);
    relevance.words = g_array_new(FALSE, FALSE, sizeof(struct word));
    for (guint i = 0; i < relevance.terms->all->len; i++) {
        const struct search_term *term = relevance.terms->all->pdata[i];
        struct word word = {.term = term, .share = share_of(term)};
        enum everyday kind = word.share > 0 ? everyday_kind(term->words) : EVERYDAY_TALK;

        relevance.has_talk |= word.share > 0 && kind == EVERYDAY_TALK;
        word.is_everyday = kind == EVERYDAY_WORK;
        if (kind != EVERYDAY_TALK)
            g_array_append_val(relevance.words, word);
    }
    return g_memdup2(&relevance, sizeof relevance);
}

void relevance_free(struct relevance *relevance)
{
    g_array_unref(relevance->words);
    g_array_unref(relevance->sentences);
    search_terms_free(relevance->terms);
    g_free(relevance);
}

/* As a text would spell it: a pair of characters has no space. */
static char *spelling_of(const struct word *word)
{
    GString *spelling = g_string_new(word->term->words);

    g_string_replace(spelling, " ", "", 0);
    return g_string_free(spelling, FALSE);
}

char *relevance_query(const struct relevance *relevance)
{
    GString *query = g_string_new(NULL);

    for (guint i = 0; i < relevance->words->len; i++) {
        g_autofree char *spelling = spelling_of(word_at(relevance, i));

        if (!word_at(relevance, i)->is_everyday)
            g_string_append_c(g_string_append(query, spelling), ' ');
    }
    return g_string_free(query, FALSE);
}

static double weight_of(const struct word *word, const struct search_term *counted)
{
    if (word->is_everyday)
        return EVERYDAY_WEIGHT;
    if (counted && counted->count > 0)
        return MAX(1 - log(counted->count) / log(WORTHLESS_COUNT), EVERYDAY_WEIGHT);
    /* Half of all pairs of characters lie across two words, and so are in no text. */
    return strchr(word->term->words, ' ') ? UNKNOWN_WEIGHT / 2 : UNKNOWN_WEIGHT;
}

void relevance_weigh(struct relevance *relevance, const struct search_terms *counted)
{
    g_autoptr(GHashTable) by_stems = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < counted->all->len; i++)
        g_hash_table_insert(by_stems, ((struct search_term *)counted->all->pdata[i])->stems,
                            counted->all->pdata[i]);
    for (guint i = 0; i < relevance->words->len; i++) {
        struct word *word = word_at(relevance, i);

        word->weight =
            word->share * weight_of(word, g_hash_table_lookup(by_stems, word->term->stems));
        relevance->weight += word->weight;
    }
}

static char *stems_of(const struct relevance *relevance, const char *text, gsize size)
{
    g_autofree char *words = search_words_with_pieces(text, size);

    return db_stemmer_stem(relevance->terms->stemmer, words);
}

/* Where the text has the word or another form of it, as far as can be told without stemming. */
static const char *glance(const struct word *word, const char *text)
{
    g_autofree char *spelling = spelling_of(word);
    const char *stem = word->term->stems + 1;
    gsize same = 0;

    while (spelling[same] && spelling[same] == stem[same])
        same++;
    if (g_str_is_ascii(spelling) && same > 0)
        spelling[same] = '\0';
    return strcasestr(text, spelling);
}

gboolean relevance_is_possible(const struct relevance *relevance, const char *text)
{
    double weight = 0;

    for (guint i = 0; i < relevance->words->len; i++)
        weight += glance(word_at(relevance, i), text) ? word_at(relevance, i)->weight : 0;
    return weight * COMPLETE_FACTOR >= ENOUGH;
}

gsize relevance_focus(const struct relevance *relevance, const char *text)
{
    const char *focus = text;
    double most = 0;

    for (guint i = 0; i < relevance->words->len; i++) {
        const struct word *word = word_at(relevance, i);
        const char *at = word->weight > most ? glance(word, text) : NULL;

        if (at) {
            focus = at;
            most = word->weight;
        }
    }
    return (gsize)(focus - text);
}

static void weigh_sentence(const struct relevance *relevance, struct sentence *sentence)
{
    sentence->stems = stems_of(relevance, sentence->start, sentence->size);
    for (guint i = 0; i < relevance->words->len; i++)
        if (search_term_is_in(word_at(relevance, i)->term, sentence->stems))
            sentence->weight += word_at(relevance, i)->weight;
}

/* Of the shared words, those of the sentence count; with NULL, all. Everyday ones only add to the
 * share.
 */
static double score(const struct relevance *relevance, GPtrArray *shared,
                    const struct sentence *sentence)
{
    double weight = 0, own = 0;

    for (guint i = 0; i < shared->len; i++) {
        const struct word *word = shared->pdata[i];

        if (sentence && !search_term_is_in(word->term, sentence->stems))
            continue;
        own += word->is_everyday ? 0 : word->weight;
        weight += word->weight;
    }
    return own > 0 ? own * sqrt(weight / (sentence ? sentence->weight : relevance->weight)) : 0;
}

double relevance_judge(struct relevance *relevance, const char *text)
{
    g_autofree char *stems = stems_of(relevance, text, strlen(text));
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    guint count = relevance->sentences->len;
    double weight = 0;

    for (guint i = 0; i < relevance->words->len; i++) {
        struct word *word = word_at(relevance, i);

        if (search_term_is_in(word->term, stems)) {
            g_ptr_array_add(shared, word);
            weight += word->weight;
        }
    }

    double best = score(relevance, shared, NULL);
    if (shared->len == relevance->words->len && !relevance->has_talk)
        best *= COMPLETE_FACTOR;
    for (guint i = 0; count > 1 && weight >= ENOUGH && i < count; i++) {
        struct sentence *sentence = &g_array_index(relevance->sentences, struct sentence, i);

        if (!sentence->stems)
            weigh_sentence(relevance, sentence);

        double own = score(relevance, shared, sentence);
        best = MAX(best, own - MORE_FOR_EACH_DOUBLING * log2(count));
    }
    return best >= ENOUGH ? best : 0;
}
