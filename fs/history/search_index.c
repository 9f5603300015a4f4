/* Keeping the search index up with the entries, a slice at a time. */
#include "fs/history/passages.h"
#include "fs/history/search.h"
#include "fs/history/search_words.h"
#include "fs/memory/format/index_parse.h"
#include "store/text/utf8.h"

/*
 * Of text put or deleted in one transaction. FTS5 does most of its work at the commit, where no
 * deadline can stop it.
 */
#define SLICE_BYTES PASSAGES_PART_SIZE
#define PARTS_DELETED_IN_SLICE 2
#define STEPS_IN_SLICE 64

/*
 * A page is merged once for each level of the index, so each slice is followed by up to so many
 * that only merge. If merging falls behind, FTS5 does a whole level in one go.
 */
#define MERGES_KEY "search merges"
#define MERGES_AFTER_SLICE 12
#define PAGES_MERGED_IN_SLICE 32

/* Guests are indexed anew for each search, while other callers wait. */
#define MAX_GUEST_BYTES ((gsize)1 << 20)

/* How far the indexing of one entry has come. It outlasts a slice, since a large file takes many.
 */
#define PROGRESS_KEY "search progress"
struct progress {
    struct db_entry *entry; /* NULL if it is gone */
    guint64 rollbacks;
    GBytes *text;
    struct line rest;
    guint lines; /* before the rest */
    gint64 part; /* the next */
};

static void progress_free(gpointer data)
{
    struct progress *progress = data;

    db_entry_free(progress->entry);
    g_bytes_unref(progress->text);
    g_free(progress);
}

/*
 * A generated line only repeats its topic. Spaces take its place, so that lines keep their numbers.
 */
static GBytes *blank_generated(GBytes *page)
{
    g_autoptr(IndexParsed) parsed = index_parse(page, NULL);
    gsize size;
    const char *text = bytes_data(parsed->text, &size);
    GString *out = g_string_new_len(text, (gssize)size);

    for (guint i = 0; i < parsed->generated->len; i++) {
        const struct line *line = lines_at(parsed->generated, i);

        for (gsize at = 0; at < line->size && line->text[at] != '\n'; at++)
            out->str[line->text - text + (gssize)at] = ' ';
    }
    return g_string_free_to_bytes(out);
}

/* Checking a huge file's UTF-8 would hold up other callers, so that is left to each part. */
static GBytes *as_text(GBytes *bytes)
{
    return text_is_binary(bytes) ? g_bytes_new(NULL, 0) : text_convert(bytes);
}

/* Empty for an entry that is gone, or is not searched. */
static GBytes *searched_text(struct db *db, const struct db_entry *entry, GError **error)
{
    if (!entry || entry->role == ROLE_OTHER ||
        (entry->role == ROLE_PAGE && !index_page_number(entry->path)))
        return g_bytes_new(NULL, 0);

    g_autoptr(GBytes) bytes = db_content_get(db, entry->content, error);
    if (!bytes)
        return NULL;
    if (entry->role == ROLE_PAGE)
        bytes_replace(&bytes, blank_generated(bytes));
    return as_text(bytes);
}

static gboolean is_same_text(const struct db_entry *one, const struct db_entry *other)
{
    return one && other && one->id == other->id && one->content == other->content &&
           one->role == other->role && g_str_equal(one->path, other->path);
}

/* Where the last slice left this entry, or else its start. The tree owns the result. */
static struct progress *find_progress(struct tree *tree, gint64 id, GError **error)
{
    struct progress *progress = g_datalist_get_data(&tree->caches, PROGRESS_KEY);
    g_autoptr(DbEntry) entry = NULL;

    if (!db_entry_get(tree->db, id, &entry, error))
        return NULL;
    if (progress && progress->rollbacks == db_rollbacks(tree->db) &&
        is_same_text(progress->entry, entry))
        return progress;

    GBytes *text = searched_text(tree->db, entry, error);
    if (!text)
        return NULL;
    progress = g_new0(struct progress, 1);
    progress->entry = g_steal_pointer(&entry);
    progress->rollbacks = db_rollbacks(tree->db);
    progress->text = text;
    progress->rest.text = bytes_data(text, &progress->rest.size);
    progress->part = db_part_id(id, 0);
    g_datalist_set_data_full(&tree->caches, PROGRESS_KEY, progress, progress_free);
    return progress;
}

/* Of all that the passages of the next part are made from. */
static char *part_digest(const struct progress *progress, gsize size)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    g_autofree char *place = g_strdup_printf("%u %s/", progress->lines, progress->entry->path);

    g_checksum_update(sum, (const guchar *)place, -1);
    g_checksum_update(sum, (const guchar *)progress->rest.text, (gssize)size);
    return g_strdup(g_checksum_get_string(sum));
}

/* The file's name finds its opening. */
static void add_name(struct db_passage *first, const char *path)
{
    const char *name = path_name(path);
    g_autofree char *words = search_words_with_pieces(name, strlen(name));

    text_replace(&first->words, g_strconcat(first->words, " ", words, NULL));
}

static GArray *cut_part(const struct progress *progress, gsize size)
{
    const struct db_entry *entry = progress->entry;
    gboolean is_start = progress->part == db_part_id(entry->id, 0);
    g_autoptr(GBytes) raw = g_bytes_new_static(progress->rest.text, size);
    g_autoptr(GBytes) text = text_decode(raw, NULL);
    GArray *passages = passages_split(text, entry->role == ROLE_PAGE ? PASSAGES_OF_INDEX
                                            : is_start               ? PASSAGES_OF_START
                                                                     : PASSAGES_OF_REST);

    for (guint i = 0; i < passages->len; i++)
        g_array_index(passages, struct db_passage, i).line += progress->lines;
    if (is_start && passages->len > 0)
        add_name(&g_array_index(passages, struct db_passage, 0), entry->path);
    return passages;
}

/* A part that is right is left alone, so an append to a large file costs little. */
static gboolean index_part(struct db *db, struct progress *progress, gsize *spent, GError **error)
{
    gsize size = passages_part_size(progress->rest);
    g_autofree char *digest = part_digest(progress, size);
    gboolean is_right;

    if (!db_part_has_digest(db, progress->part, digest, &is_right, error))
        return FALSE;
    if (!is_right) {
        g_autoptr(GArray) passages = cut_part(progress, size);

        if (!db_part_put(db, progress->part, digest, passages, error))
            return FALSE;
        *spent += size;
    }
    for (gsize at = 0; at < size; at++)
        progress->lines += progress->rest.text[at] == '\n';
    progress->rest = line_skip(progress->rest, size);
    progress->part++;
    return TRUE;
}

/* Puts the entry's next part, or deletes one past its end, or takes it off the list. */
static gboolean index_step(struct tree *tree, gint64 id, gsize *spent, GError **error)
{
    struct progress *progress = find_progress(tree, id, error);
    gint64 surplus;

    if (!progress)
        return FALSE;
    if (progress->rest.size > 0)
        return index_part(tree->db, progress, spent, error);
    if (!db_part_next(tree->db, progress->part, &surplus, error))
        return FALSE;
    if (surplus) {
        *spent += SLICE_BYTES / PARTS_DELETED_IN_SLICE;
        return db_part_delete(tree->db, surplus, error);
    }
    g_datalist_remove_data(&tree->caches, PROGRESS_KEY);
    return db_passage_validate(tree->db, id, error);
}

/* Starts with the entry `*id`, and sets that to the one to go on with, or 0. */
static gboolean index_slice(struct tree *tree, gint64 *id, GError **error)
{
    gsize spent = 0;

    for (guint step = 0; *id && spent < SLICE_BYTES && step < STEPS_IN_SLICE; step++)
        if (!index_step(tree, *id, &spent, error) || !db_passage_next_invalid(tree->db, id, error))
            return FALSE;
    return TRUE;
}

static gboolean index_or_merge(struct tree *tree, gint64 *id, GError **error)
{
    guint owed = GPOINTER_TO_UINT(g_datalist_get_data(&tree->caches, MERGES_KEY));
    gboolean has_merged;

    if ((!owed && !index_slice(tree, id, error)) ||
        !db_passage_merge(tree->db, PAGES_MERGED_IN_SLICE, &has_merged, error))
        return FALSE;
    owed = !has_merged ? 0 : owed ? owed - 1 : MERGES_AFTER_SLICE;
    g_datalist_set_data(&tree->caches, MERGES_KEY, GUINT_TO_POINTER(owed));
    return TRUE;
}

gboolean search_catch_up(struct tree *tree, gboolean *complete, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + TREE_TURN_US;
    struct db *db = tree->db;
    gint64 id;

    if (!db_passage_next_invalid(db, &id, error))
        return FALSE;
    while (id) {
        if (!db_begin(db, DB_RELAXED, error) ||
            !db_end(db, index_or_merge(tree, &id, error), error))
            return FALSE;
        if (g_get_monotonic_time() >= deadline)
            break;
    }
    *complete = id == 0;
    return TRUE;
}

gboolean search_freshen(struct tree *tree, GPtrArray *folders, gint64 now)
{
    gboolean complete;

    for (guint i = 0; i < folders->len; i++)
        tree_settle(folders->pdata[i], FALSE, now, NULL);
    return search_catch_up(tree, &complete, NULL) && complete;
}

void search_resume(struct tree *tree, gint64 now)
{
    gint64 id;

    if (db_passage_next_invalid(tree->db, &id, NULL) && id)
        tree_note_change(tree, now, 0);
}

GPtrArray *search_index_guests(struct db *db, GArray *guests, gboolean *complete, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func((GDestroyNotify)db_entry_free);
    gsize spent = 0;

    for (guint i = 0; i < guests->len; i++) {
        const struct search_guest *guest = &g_array_index(guests, struct search_guest, i);
        g_autoptr(GBytes) text = as_text(guest->bytes);
        struct db_entry entry = {.id = DB_FIRST_GUEST + (gint64)i,
                                 .path = (char *)guest->path,
                                 .size = (gint64)g_bytes_get_size(text),
                                 .mtime = guest->mtime,
                                 .role = ROLE_TOPIC};
        struct progress progress = {.entry = &entry, .part = db_part_id(entry.id, 0)};

        g_ptr_array_add(entries, db_entry_copy(&entry));
        progress.rest.text = bytes_data(text, &progress.rest.size);
        while (progress.rest.size > 0 && spent < MAX_GUEST_BYTES)
            if (!index_part(db, &progress, &spent, error))
                return NULL;
        *complete &= progress.rest.size == 0;
    }
    return g_steal_pointer(&entries);
}

static gboolean keep_up(struct tree *tree, gint64 now G_GNUC_UNUSED, gboolean *more, GError **error)
{
    gboolean complete = TRUE, ok = search_catch_up(tree, &complete, error);

    *more |= !complete;
    return ok;
}

const struct feature search_feature = {.keep_up = keep_up};
