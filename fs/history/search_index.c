#include "fs/history/passages.h"
#include "fs/history/search.h"
#include "fs/memory/format/index_parse.h"
#include "store/db/passage.h"
#include "store/text/utf8.h"

/* The longest that indexing in the background holds up a request. */
#define SEARCH_SLICE_US (20 * G_TIME_SPAN_MILLISECOND)

/*
 * Of passages put or deleted in one transaction. FTS5 does most of its work at the commit, where no
 * deadline can stop it.
 */
#define SLICE_BYTES ((gsize)32 << 10)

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

GBytes *search_text(struct db *db, const struct db_entry *entry, GError **error)
{
    g_autoptr(GBytes) start = db_content_get_start(db, entry->content, SEARCH_INDEXED_BYTES, error);

    if (!start)
        return NULL;
    if (text_is_binary(start))
        return g_bytes_new(NULL, 0);
    if (entry->role == ROLE_PAGE)
        bytes_replace(&start, blank_generated(start));
    return text_decode(start, NULL);
}

/* None for an entry that is gone, or is not searched. */
static GArray *cut_entry(struct db *db, gint64 id, GError **error)
{
    g_autoptr(DbEntry) entry = NULL;

    if (!db_entry_get(db, id, &entry, error))
        return NULL;
    if (!entry || entry->role == ROLE_OTHER ||
        (entry->role == ROLE_PAGE && !index_page_number(entry->path)))
        return g_array_new(FALSE, FALSE, sizeof(struct passage));

    g_autoptr(GBytes) text = search_text(db, entry, error);
    GArray *passages = text ? passages_split(text) : NULL;

    /* The file's name finds its opening. */
    if (passages && passages->len > 0) {
        struct passage *first = &g_array_index(passages, struct passage, 0);
        g_autofree char *name = text_fold(path_name(entry->path), -1);

        text_replace(&first->folded, g_strconcat(first->folded, "\n", name, NULL));
    }
    return passages;
}

/*
 * Adds its work to `*spent`. If that fills the slice, the entry stays on the list. Passages that
 * are right are left alone, so the next slice goes on from there, and an append costs little.
 */
static gboolean index_entry(struct db *db, gint64 id, gsize *spent, GError **error)
{
    g_autoptr(GArray) passages = cut_entry(db, id, error);

    if (!passages)
        return FALSE;
    for (guint i = 0; i < passages->len && *spent < SLICE_BYTES; i++) {
        const struct passage *passage = &g_array_index(passages, struct passage, i);
        struct db_passage record = {id, passage->line, (gint64)passage->offset,
                                    (gint64)passage->size, passage->folded};
        gboolean is_right;

        if (!db_passage_is_at(db, &record, i, &is_right, error) ||
            (!is_right && !db_passage_put(db, &record, i, error)))
            return FALSE;
        *spent += is_right ? 0 : strlen(passage->folded);
    }
    for (gsize size; *spent < SLICE_BYTES; *spent += size) {
        if (!db_passage_delete_from(db, id, passages->len, &size, error))
            return FALSE;
        if (size == 0)
            return db_passage_validate(db, id, error);
    }
    return TRUE;
}

/* Starts with the entry `*id`, and sets that to the one to go on with, or 0. */
static gboolean index_slice(struct db *db, gint64 *id, gint64 deadline, GError **error)
{
    gsize spent = 0;

    do {
        if (!index_entry(db, *id, &spent, error) || !db_passage_next_invalid(db, id, error))
            return FALSE;
    } while (*id && spent < SLICE_BYTES && g_get_monotonic_time() < deadline);
    return TRUE;
}

gboolean search_catch_up(struct tree *tree, gint64 duration, gboolean *complete, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + duration;
    struct db *db = tree->db;
    gint64 id;

    if (!db_passage_next_invalid(db, &id, error))
        return FALSE;
    while (id) {
        if (!db_begin(db, DB_RELAXED, error) ||
            !db_end(db, index_slice(db, &id, deadline, error), error))
            return FALSE;
        if (g_get_monotonic_time() >= deadline)
            break;
    }
    *complete = id == 0;
    return TRUE;
}

static gboolean keep_up(struct tree *tree, gint64 now G_GNUC_UNUSED, gboolean *more, GError **error)
{
    gboolean complete = TRUE, ok = search_catch_up(tree, SEARCH_SLICE_US, &complete, error);

    *more |= !complete;
    return ok;
}

const struct feature search_feature = {.keep_up = keep_up};
