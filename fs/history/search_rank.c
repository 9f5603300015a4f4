#include "fs/history/search_rank.h"

#include "fs/history/search_choose.h"
#include "fs/history/search_words.h"
#include "store/db/passage.h"
#include "store/db/stemmer.h"

enum {
    /* Passages are scored in the best parts only: so many for each hit that is wanted. */
    PARTS_PER_HIT = 10,
    MAX_PARTS_OF_A_FILE = 8,
    MAX_HITS_OF_A_FILE = 3,
    /* A topic up to this size is one fact, however many paragraphs say it. */
    ONE_FACT_SIZE = 2000,
    /* A summary is shown for its topic only if it matches so many times better than the body. */
    SUMMARY_HANDICAP = 3,
};

struct file {
    gint64 id;
    struct db_entry *entry;
    struct tree_folder *folder;
    gboolean is_admitted;
    double score; /* of its best part */
    guint parts;
    GPtrArray *matches; /* struct db_match, best first: its passages, and its lines in the index */
};

/* A passage that may become a hit. */
struct candidate {
    const struct file *file; /* that holds it */
    gint64 passage;
    double score;
};

struct ranking {
    struct db *db;
    const struct search_question *question;
    struct search_answer *answer;
    GHashTable *files; /* by id */
    GArray *candidates;
};

static void file_free(gpointer data)
{
    struct file *file = data;

    db_entry_free(file->entry);
    g_ptr_array_unref(file->matches);
    g_free(file);
}

static gboolean load_file(const struct ranking *r, struct file *file, GError **error)
{
    const struct search_question *question = r->question;

    if (file->id >= DB_FIRST_GUEST) {
        file->entry = db_entry_copy(question->guests->pdata[file->id - DB_FIRST_GUEST]);
        file->is_admitted = TRUE;
        return TRUE;
    }
    if (!db_entry_get(r->db, file->id, &file->entry, error))
        return FALSE;
    for (guint i = 0; file->entry && i < question->folders->len; i++)
        if (tree_folder_id(question->folders->pdata[i]) == file->entry->folder)
            file->folder = question->folders->pdata[i];
    file->is_admitted = file->folder != NULL;
    return !file->folder || !question->admit ||
           question->admit(file->folder, file->entry, question->data, &file->is_admitted, error);
}

static struct file *find_file(struct ranking *r, gint64 id, GError **error)
{
    struct file *file = g_hash_table_lookup(r->files, &id);

    if (file)
        return file;
    file = g_new0(struct file, 1);
    file->id = id;
    file->matches = g_ptr_array_new();
    g_hash_table_insert(r->files, &file->id, file);
    return load_file(r, file, error) ? file : NULL;
}

/* Scores the files, and returns the ids of their best parts. */
static GArray *choose_parts(struct ranking *r, const char *expression, GError **error)
{
    GPtrArray *folders = r->question->folders;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < folders->len; i++)
        g_array_append_val(ids, ((struct tree_folder *)folders->pdata[i])->id);

    g_autoptr(GArray) matches = db_part_match(r->db, expression, ids, r->question->effort, error);
    if (!matches)
        return NULL;
    r->answer->has_more = matches->len == r->question->effort;
    for (guint i = 0; i < matches->len; i++) {
        const struct db_match *match = &g_array_index(matches, struct db_match, i);
        struct file *file = find_file(r, db_whole_of(match->id), error);
        gboolean is_full = parts->len == r->question->wanted * PARTS_PER_HIT;

        if (!file)
            return NULL;
        if (!file->is_admitted)
            continue;
        file->score = MAX(file->score, match->score);
        if (is_full || ++file->parts > MAX_PARTS_OF_A_FILE)
            r->answer->has_more = TRUE;
        else
            g_array_append_val(parts, match->id);
        if (is_full)
            break;
    }
    return g_steal_pointer(&parts);
}

static struct file *holder_of(const struct ranking *r, const struct db_match *passage)
{
    return g_hash_table_lookup(r->files, &(gint64){db_whole_of(db_whole_of(passage->id))});
}

/* A line of the index counts for the topic that it links. */
static gboolean assign_passage(struct ranking *r, struct db_match *passage, GError **error)
{
    struct file *file = holder_of(r, passage);
    g_autoptr(DbEntry) topic = NULL;

    if (passage->topic && *passage->topic) {
        if (!db_entry_find(r->db, file->entry->folder, passage->topic, &topic, error))
            return FALSE;
        if (topic && topic->role == ROLE_TOPIC)
            file = find_file(r, topic->id, error);
        else
            g_clear_pointer(&passage->topic, g_free);
    }
    if (file && file->is_admitted)
        g_ptr_array_add(file->matches, passage);
    return file != NULL;
}

/* The passage that stands for the file: of its body, unless a summary says far more. */
static const struct db_match *choose_first(const struct file *file)
{
    const struct db_match *best = file->matches->pdata[0];

    for (guint i = 0; i < file->matches->len; i++) {
        const struct db_match *match = file->matches->pdata[i];

        if (!match->topic && match->score * SUMMARY_HANDICAP >= best->score)
            return match;
    }
    return best;
}

static void propose(struct ranking *r, const struct db_match *passage, double score)
{
    struct candidate candidate = {holder_of(r, passage), passage->id, score};

    g_array_append_val(r->candidates, candidate);
}

static void propose_file(gpointer id G_GNUC_UNUSED, gpointer value, gpointer data)
{
    const struct file *file = value;
    struct ranking *r = data;

    if (file->matches->len == 0)
        return;

    const struct db_match *best = file->matches->pdata[0], *first = choose_first(file);
    gboolean is_one_fact = file->entry->role == ROLE_TOPIC && file->entry->size <= ONE_FACT_SIZE;
    guint count = 1;

    propose(r, first, file->score + best->score);
    for (guint i = 0; !is_one_fact && i < file->matches->len; i++) {
        const struct db_match *match = file->matches->pdata[i];

        if (match != first && !match->topic && ++count <= MAX_HITS_OF_A_FILE)
            propose(r, match, match->score);
    }
    r->answer->total += count;
}

/* Of equals, the newer. */
static int best_first(gconstpointer a, gconstpointer b)
{
    const struct candidate *one = a, *other = b;
    gint64 one_time = one->file->entry->mtime, other_time = other->file->entry->mtime;

    if (one->score != other->score)
        return one->score < other->score ? 1 : -1;
    if (one_time != other_time)
        return one_time < other_time ? 1 : -1;
    return (one->passage > other->passage) - (one->passage < other->passage);
}

static gboolean add_hit(struct ranking *r, const struct candidate *candidate, GError **error)
{
    struct db_passage passage = {0};
    gboolean ok = db_passage_get(r->db, candidate->passage, &passage, error);

    if (ok) {
        g_autofree char *words = g_strjoin(" ", passage.words, passage.heading, NULL);
        struct search_hit hit = {
            .folder = candidate->file->folder,
            .entry = db_entry_copy(candidate->file->entry),
            .line = passage.line,
            .text = g_steal_pointer(&passage.text),
            .stems = db_stemmer_stem(r->answer->terms->stemmer, words),
            .is_summary = passage.topic != NULL,
            .score = candidate->score,
        };

        g_ptr_array_add(r->answer->hits, g_memdup2(&hit, sizeof hit));
    }
    db_passage_clear(&passage);
    return ok;
}

static gboolean rank_matches(struct ranking *r, const char *expression, GError **error)
{
    g_autoptr(GArray) parts = choose_parts(r, expression, error);

    if (!parts || parts->len == 0)
        return parts != NULL;

    g_autoptr(GArray) passages = db_passage_match(r->db, expression, parts, error);
    if (!passages)
        return FALSE;
    for (guint i = 0; i < passages->len; i++)
        if (!assign_passage(r, &g_array_index(passages, struct db_match, i), error))
            return FALSE;
    g_hash_table_foreach(r->files, propose_file, r);
    g_array_sort(r->candidates, best_first);
    for (guint i = 0; i < MIN(r->candidates->len, r->question->wanted); i++)
        if (!add_hit(r, &g_array_index(r->candidates, struct candidate, i), error))
            return FALSE;
    return TRUE;
}

/* Adds the hits for the answer's terms. */
static gboolean rank_terms(struct db *db, const struct search_question *question,
                           struct search_answer *answer, GError **error)
{
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, file_free);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    struct ranking r = {db, question, answer, files, candidates};
    g_autofree char *expression = search_choose(db, answer->terms, question->effort,
                                                question->mode == SEARCH_THOROUGH, error);

    return expression && (!*expression || rank_matches(&r, expression, error));
}

/* A lone foo_bar.c is wanted as it is. Its words are tried only if that finds nothing. */
static gboolean fill_answer(struct db *db, const struct search_question *question,
                            struct search_answer *answer, GError **error)
{
    gboolean is_thorough = question->mode == SEARCH_THOROUGH;
    struct search_terms *terms = answer->terms;

    if (question->mode == SEARCH_PHRASE || (is_thorough && search_is_one_run(question->text))) {
        search_terms_add_phrase(terms, question->text, is_thorough);
        if (!rank_terms(db, question, answer, error))
            return FALSE;
        if (!is_thorough || answer->hits->len > 0)
            return TRUE;
        g_ptr_array_set_size(terms->all, 0);
    }
    search_terms_add_words(terms, question->text, FALSE);
    if (is_thorough && terms->all->len == 0)
        search_terms_add_words(terms, question->text, TRUE);
    return rank_terms(db, question, answer, error);
}

static void hit_free(gpointer data)
{
    struct search_hit *hit = data;

    db_entry_free(hit->entry);
    g_free(hit->text);
    g_free(hit->stems);
    g_free(hit);
}

struct search_answer *search_rank(struct db *db, const struct search_question *question,
                                  GError **error)
{
    g_autoptr(SearchAnswer) answer = g_new0(struct search_answer, 1);

    answer->hits = g_ptr_array_new_with_free_func(hit_free);
    answer->terms = search_terms_new(db, error);
    if (!answer->terms || !fill_answer(db, question, answer, error))
        return NULL;
    return g_steal_pointer(&answer);
}

void search_answer_free(struct search_answer *answer)
{
    g_ptr_array_unref(answer->hits);
    g_clear_pointer(&answer->terms, search_terms_free);
    g_free(answer);
}
