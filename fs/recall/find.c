#include "fs/recall/find.h"

#include "fs/recall/relevance.h"
#include "fs/recall/sources.h"
#include "store/text/utf8.h"

#define HITS_FOR_PROMPT 5
#define HITS_FOR_FILE 12

/* Beside a passage that matches well, one with less than this share of its score is noise. */
#define SHARE_OF_BEST 0.7

/* The request stands before or after what is pasted, whose words would crowd its own out. */
#define END_BYTES ((gsize)400)

static int best_first(gconstpointer a, gconstpointer b)
{
    const struct excerpt *one = *(struct excerpt *const *)a, *other = *(struct excerpt *const *)b;

    return (one->score < other->score) - (one->score > other->score);
}

/* The sort is stable, so equals stay in the order of the search. */
static GPtrArray *keep_best(GPtrArray *excerpts, double share)
{
    guint count = 0;

    g_ptr_array_sort(excerpts, best_first);
    for (; count < excerpts->len; count++) {
        const struct excerpt *best = excerpts->pdata[0], *excerpt = excerpts->pdata[count];

        if (excerpt->score <= 0 || excerpt->score < share * best->score)
            break;
    }
    g_ptr_array_set_size(excerpts, (gint)count);
    return excerpts;
}

static gboolean may_bear(gconstpointer relevance, const char *text)
{
    return relevance_is_possible(relevance, text);
}

static void judge(struct relevance *relevance, struct excerpt *excerpt)
{
    g_autofree char *whole =
        g_strjoin("\n", excerpt->subject, excerpt->text, excerpt->description, NULL);

    excerpt->score = relevance_judge(relevance, whole);
    excerpt->focus = excerpt->score > 0 ? relevance_focus(relevance, excerpt->text) : 0;
}

/* Adds the excerpts that share words with a piece of the prompt, with their scores. */
static gboolean look(const struct tree_call *call, const char *start, gsize size,
                     GPtrArray *excerpts, GError **error)
{
    g_autofree char *text = g_strndup(start, size);
    g_autoptr(Bearing) relevance = relevance_new(call_db(call), text, error);
    g_autofree char *query = relevance ? relevance_query(relevance) : NULL;
    guint first = excerpts->len;

    if (!query || !*query)
        return query != NULL;

    g_autoptr(SearchAnswer) answer =
        sources_search(call, query, SEARCH_WORDS, HITS_FOR_PROMPT, excerpts, error);
    if (!answer)
        return FALSE;
    relevance_weigh(relevance, answer->terms);
    if (!sources_add_decisions(call, may_bear, relevance, excerpts, error))
        return FALSE;
    for (guint i = first; i < excerpts->len; i++)
        judge(relevance, excerpts->pdata[i]);
    return TRUE;
}

/* Only so many words are looked up, and the times and ids of a log would be all of them. */
static char *without_numbers(const char *text)
{
    GString *out = g_string_new(NULL);

    while (*text) {
        gsize size = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);
        gboolean has_digit = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z) < size;

        if (!has_digit)
            g_string_append_len(out, text, (gssize)MAX(size, 1));
        text += MAX(size, 1);
    }
    return g_string_free(out, FALSE);
}

static gboolean look_through_paste(const struct tree_call *call, const char *prompt, gsize size,
                                   GPtrArray *excerpts, GError **error)
{
    gsize last = text_cut(prompt, size, size - END_BYTES);
    g_autofree char *words = without_numbers(prompt);

    return look(call, prompt, text_cut(prompt, size, END_BYTES), excerpts, error) &&
           look(call, prompt + last, size - last, excerpts, error) &&
           look(call, words, strlen(words), excerpts, error);
}

GPtrArray *find_for_prompt(const struct tree_call *call, const char *prompt, GError **error)
{
    g_autoptr(GPtrArray) excerpts = excerpts_new();
    gsize size = strlen(prompt);
    gboolean ok = size > 2 * END_BYTES ? look_through_paste(call, prompt, size, excerpts, error)
                                       : look(call, prompt, size, excerpts, error);

    return ok ? keep_best(g_steal_pointer(&excerpts), SHARE_OF_BEST) : NULL;
}

static gboolean names(gconstpointer file, const char *text)
{
    const char *short_name;

    return named_file_find(file, text, &short_name) != NULL;
}

/* A whole path comes before a short name, which may yet turn out to be another file's. */
static void judge_naming(const struct named_file *file, struct excerpt *excerpt)
{
    const char *short_name, *at = named_file_find(file, excerpt->text, &short_name);

    excerpt->focus = at ? (gsize)(at - excerpt->text) : 0;
    if (!at && excerpt->description)
        at = named_file_find(file, excerpt->description, &short_name);
    excerpt->short_name = g_strdup(short_name);
    excerpt->score = !at ? 0 : short_name ? 1 : 2;
}

/* Whether the notes on other files of that name may have crowded out this one's. */
static gboolean is_crowded(const struct search_answer *answer)
{
    GPtrArray *terms = answer->terms->all;

    return terms->len > 0 && ((struct search_term *)terms->pdata[0])->count > HITS_FOR_FILE;
}

GPtrArray *find_for_file(const struct tree_call *call, const struct named_file *file,
                         GError **error)
{
    const char *path = file->inside ? file->inside : file->whole->pdata[1];
    g_autoptr(GPtrArray) excerpts = excerpts_new();
    g_autoptr(SearchAnswer) by_name =
        sources_search(call, path_name(path), SEARCH_PHRASE, HITS_FOR_FILE, excerpts, error);

    if (!by_name || !sources_add_decisions(call, names, file, excerpts, error))
        return NULL;
    if (is_crowded(by_name) && path != path_name(path)) {
        g_autoptr(SearchAnswer) by_path =
            sources_search(call, path, SEARCH_PHRASE, HITS_FOR_FILE, excerpts, error);

        if (!by_path)
            return NULL;
    }
    for (guint i = 0; i < excerpts->len; i++)
        judge_naming(file, excerpts->pdata[i]);
    return keep_best(g_steal_pointer(&excerpts), 0);
}
