/* Finding and ranking passages. */
#include "fs/history/search.h"

#include "fs/handoffs/recipients.h"
#include "fs/history/passages.h"
#include "fs/history/search_large.h"
#include "store/base/timers.h"
#include "store/db/passage.h"

#define MAX_SHOWN 20
#define MAX_SHOWN_OF_A_FILE 3
#define MAX_WORDS 16

/* BM25's saturation of repeats, and its allowance for length, around a usual passage. */
#define SATURATION 1.2
#define LENGTH_WEIGHT 0.5
#define USUAL_LENGTH 400.0

/* An entry that has a passage with the words. */
struct source {
    gint64 id;
    struct db_entry *entry;
    const struct tree_folder *folder; /* NULL if it is out of scope */
    guint shown;

    /* Of a large file, or NULL. */
    GBytes *text;
    GArray *passages;
};

struct hit {
    struct source *source;
    gint64 line, start, size;
    double score;
};

struct searching {
    struct tree_call call; /* its folder is the one asked through, or NULL */
    struct tree *tree;
    gboolean all;
    GPtrArray *hidden; /* folders, or NULL */
    char *memory;      /* the project's folder, or NULL */
    GStrv words;
    char *phrase;
    gssize lone_word; /* while looking for any of the words: which; else -1 */
    GHashTable *sources;
    struct recipients *recipients;
    GArray *hits;
    GPtrArray *large; /* the sources that were read */
};

static void source_free(gpointer data)
{
    struct source *source = data;

    db_entry_free(source->entry);
    g_clear_pointer(&source->text, g_bytes_unref);
    g_clear_pointer(&source->passages, g_array_unref);
    g_free(source);
}

/* The handoffs of all projects share a folder, so those are judged one by one. */
static gboolean may_be_in_scope(const struct searching *s, const struct tree_folder *folder)
{
    if (s->hidden && g_ptr_array_find(s->hidden, folder, NULL))
        return FALSE;
    return s->all || folder->kind != FOLDER_MEMORY || folder == s->call.folder ||
           g_strcmp0(folder->path, s->memory) == 0;
}

static gboolean is_in_scope(struct searching *s, struct tree_folder *folder,
                            const struct db_entry *entry, gboolean *in_scope, GError **error)
{
    struct tree_call call = {folder, s->call.caller, s->call.now};
    struct match match;

    *in_scope = may_be_in_scope(s, folder);
    if (!*in_scope || s->all || folder->kind == FOLDER_MEMORY)
        return TRUE;
    if (!s->recipients)
        s->recipients = recipients_new(&call);
    if (!recipients_judge(s->recipients, entry, &match, error))
        return FALSE;
    *in_scope = match.relation != RELATION_OTHER_PROJECT;
    return TRUE;
}

static struct source *find_source(struct searching *s, gint64 id, GError **error)
{
    struct source *source = g_hash_table_lookup(s->sources, &id);

    if (source)
        return source;
    source = g_new0(struct source, 1);
    source->id = id;
    g_hash_table_insert(s->sources, &source->id, source);
    if (!db_entry_get(s->tree->db, id, &source->entry, error))
        return NULL;
    for (guint i = 0; source->entry && i < s->tree->folders->len; i++) {
        struct tree_folder *folder = s->tree->folders->pdata[i];
        gboolean in_scope = FALSE;

        if (folder->id == source->entry->folder &&
            !is_in_scope(s, folder, source->entry, &in_scope, error))
            return NULL;
        if (in_scope)
            source->folder = folder;
    }
    return source;
}

/* 0 if the passage is not one that this pass is after. */
static double score(const struct searching *s, const char *folded)
{
    double length = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * (double)strlen(folded) / USUAL_LENGTH;
    double sum = 0;

    for (gssize i = 0; s->words[i]; i++) {
        double count = passages_count(folded, s->words[i]);

        /* When looking for any word, a passage counts under the first that it has. */
        if (count > 0 ? i < s->lone_word : s->lone_word < 0 || i == s->lone_word)
            return 0;
        if (count > 0)
            sum += 1 + count / (count + SATURATION * length);
    }
    return s->words[1] && strstr(folded, s->phrase) ? 2 * sum : sum;
}

static gboolean visit(const struct db_passage *passage, gpointer data, GError **error)
{
    struct searching *s = data;
    struct hit hit = {NULL, passage->line, passage->start, passage->size,
                      score(s, passage->folded)};

    if (hit.score <= 0)
        return TRUE;
    hit.source = find_source(s, passage->entry, error);
    if (hit.source && hit.source->folder && !hit.source->text)
        g_array_append_val(s->hits, hit);
    return hit.source != NULL;
}

static gboolean read_large(struct searching *s, struct search_results *results, GError **error)
{
    g_autoptr(GArray) ids = db_passage_large_entries(s->tree->db, SEARCH_INDEXED_BYTES, error);
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    gint64 deadline = g_get_monotonic_time() + SEARCH_READING_US;

    for (guint i = 0; ids && i < ids->len && !results->cut; i++) {
        struct source *source = find_source(s, g_array_index(ids, gint64, i), error);

        if (!source)
            return FALSE;
        if (!source->folder)
            continue;
        source->text = search_large_text(s->tree->db, source->entry, error);
        if (!source->text)
            return FALSE;
        source->passages = passages_split(nothing);
        results->cut = !search_large_cut(source->text, (const char *const *)s->words, deadline,
                                         source->passages);
        g_ptr_array_add(s->large, source);
    }
    return ids != NULL;
}

/* Adds the hits among the passages that hold these words. */
static gboolean visit_all(struct searching *s, const char *const *words, GError **error)
{
    for (guint i = 0; i < s->large->len; i++) {
        struct source *source = s->large->pdata[i];

        for (guint j = 0; j < source->passages->len; j++) {
            const struct passage *passage = &g_array_index(source->passages, struct passage, j);
            struct hit hit = {source, passage->line, (gint64)passage->offset, (gint64)passage->size,
                              score(s, passage->folded)};

            if (hit.score > 0)
                g_array_append_val(s->hits, hit);
        }
    }
    return db_passage_visit(s->tree->db, words, visit, s, error);
}

static gboolean find_hits(struct searching *s, GError **error)
{
    if (!visit_all(s, (const char *const *)s->words, error))
        return FALSE;
    if (s->hits->len > 0 || !s->words[1])
        return TRUE;
    for (s->lone_word = 0; s->words[s->lone_word]; s->lone_word++)
        if (!visit_all(s, (const char *[]){s->words[s->lone_word], NULL}, error))
            return FALSE;
    return TRUE;
}

static int best_first(gconstpointer a, gconstpointer b)
{
    const struct hit *one = a, *other = b;
    gint64 one_time = one->source->entry->mtime, other_time = other->source->entry->mtime;

    if (one->score != other->score)
        return one->score < other->score ? 1 : -1;
    return (one_time < other_time) - (one_time > other_time);
}

static gboolean add_match(const struct searching *s, const struct hit *hit,
                          struct search_results *results, GError **error)
{
    const struct db_entry *entry = hit->source->entry;
    g_autoptr(GBytes) text =
        hit->source->text ? g_bytes_ref(hit->source->text) : search_text(s->tree->db, entry, error);

    /* While the index is behind, a passage may lie outside the file as it is now. */
    if (!text || (gsize)(hit->start + hit->size) > g_bytes_get_size(text))
        return text != NULL;

    g_autoptr(GBytes) passage = g_bytes_new_from_bytes(text, (gsize)hit->start, (gsize)hit->size);
    struct search_result match = {
        .path = path_join(hit->source->folder->path, entry->path),
        .line = (guint)hit->line,
        .mtime = entry->mtime,
        .snippet = passages_snippet(passage, (const char *const *)s->words),
    };
    g_array_append_val(results->best, match);
    return TRUE;
}

static gboolean add_best(struct searching *s, struct search_results *results, GError **error)
{
    g_array_sort(s->hits, best_first);
    for (guint i = 0; i < s->hits->len && results->best->len < MAX_SHOWN; i++) {
        const struct hit *hit = &g_array_index(s->hits, struct hit, i);

        if (hit->source->shown++ < MAX_SHOWN_OF_A_FILE && !add_match(s, hit, results, error))
            return FALSE;
    }
    results->total = s->hits->len;
    results->partial = s->lone_word >= 0;
    return TRUE;
}

/* If the store cannot be written, the index is searched as it is, and the result says so. */
static gboolean bring_up_to_date(const struct searching *s)
{
    GPtrArray *folders = s->tree->folders;
    gboolean complete;

    for (guint i = 0; i < folders->len; i++)
        if (may_be_in_scope(s, folders->pdata[i]))
            tree_settle(folders->pdata[i], FALSE, s->call.now, NULL);
    return search_catch_up(s->tree, SEARCH_CATCH_UP_US, &complete, NULL) && complete;
}

static void searching_clear(struct searching *s)
{
    g_free(s->memory);
    g_strfreev(s->words);
    g_free(s->phrase);
    g_hash_table_unref(s->sources);
    g_clear_pointer(&s->recipients, recipients_free);
    g_array_unref(s->hits);
    g_ptr_array_unref(s->large);
}

typedef struct searching Searching;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Searching, searching_clear)

static struct search_results *search(struct tree *tree, struct tree_call call, const char *words,
                                     gboolean all, GPtrArray *hidden, GError **error)
{
    const struct checkout *checkout = call.caller->checkout;
    g_autoptr(SearchResults) results = search_results_new();
    g_auto(Searching) s = {
        .call = call,
        .tree = tree,
        .all = all || tree->settings.scope_all,
        .hidden = hidden,
        .memory =
            checkout ? tree->host.memory_folder(checkout->main_root, FALSE, tree->host.data) : NULL,
        .words = passages_parse_query(words),
        .lone_word = -1,
        .sources = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, source_free),
        .hits = g_array_new(FALSE, FALSE, sizeof(struct hit)),
        .large = g_ptr_array_new(),
    };

    if (g_strv_length(s.words) > MAX_WORDS) {
        error_set(error, E2BIG, "a search takes at most %d words", MAX_WORDS);
        return NULL;
    }
    s.phrase = g_strjoinv(" ", s.words);
    results->behind = !bring_up_to_date(&s);
    if (s.words[0] &&
        !(read_large(&s, results, error) && find_hits(&s, error) && add_best(&s, results, error)))
        return NULL;
    return g_steal_pointer(&results);
}

struct search_results *search_tree(struct tree *tree, struct caller *caller, const char *words,
                                   gboolean all, GPtrArray *hidden, gint64 now, GError **error)
{
    tree_register(tree, caller, now);
    return search(tree, (struct tree_call){NULL, caller, now}, words, all, hidden, error);
}

gboolean search_look(const struct tree_call *call, const char *path, const char *rest,
                     struct item *item, GError **error)
{
    struct tree *tree = call->folder->tree;
    g_autoptr(SearchResults) results = search(tree, *call, rest, FALSE, NULL, error);

    if (results)
        item_generate(item, path, BATON_FILE_MODE,
                      search_results_render(results, rest, tree->host.home), BATON_MTIME);
    return results != NULL;
}
