#include "fs/tree/search.h"
#include "fs/views/index_sift.h"
#include "store/db/passage.h"
#include "store/text/encoding.h"
#include "store/text/passages.h"

/* So much of a file can be searched. Indexing more would hold up the callers. */
#define INDEXED_BYTES ((gsize)512 << 10)

static gboolean index_entry(struct db *db, const struct db_entry *entry, GError **error)
{
    g_autoptr(GBytes) raw = db_content_get(db, entry->content, error);

    if (!raw)
        return FALSE;

    g_autoptr(GBytes) text = search_text(entry, raw);
    g_autoptr(GArray) passages = passages_split(text);
    g_autofree char *name = text_fold(path_name(entry->path), -1);

    for (guint i = 0; i < passages->len; i++) {
        const struct passage *passage = &g_array_index(passages, struct passage, i);
        /* The file's name finds its opening. */
        g_autofree char *named = i == 0 ? g_strconcat(passage->folded, "\n", name, NULL) : NULL;
        struct db_passage record = {entry->id, passage->line, (gint64)passage->offset,
                                    (gint64)passage->size, named ? named : passage->folded};

        if (!db_passage_add(db, &record, i, error))
            return FALSE;
    }
    return TRUE;
}

/*
 * A generated line only repeats its topic. Spaces take its place, so that lines keep their numbers.
 */
static GBytes *blank_generated(GBytes *page)
{
    g_autoptr(IndexSifted) sifted = index_sift(page, NULL);
    gsize size;
    const char *text = bytes_data(sifted->text, &size);
    GString *out = g_string_new_len(text, (gssize)size);

    for (guint i = 0; i < sifted->generated->len; i++) {
        const struct line *line = lines_at(sifted->generated, i);

        for (gsize at = 0; at < line->size && line->text[at] != '\n'; at++)
            out->str[line->text - text + (gssize)at] = ' ';
    }
    return g_string_free_to_bytes(out);
}

GBytes *search_text(const struct db_entry *entry, GBytes *raw)
{
    g_autoptr(GBytes) start =
        g_bytes_new_from_bytes(raw, 0, MIN(g_bytes_get_size(raw), INDEXED_BYTES));
    g_autoptr(GBytes) notes = entry->role == ROLE_PAGE ? blank_generated(start) : NULL;

    if (text_is_binary(start))
        return g_bytes_new(NULL, 0);
    return text_decode(notes ? notes : start, NULL);
}

static gboolean index_until(struct db *db, gint64 deadline, gboolean *complete, GError **error)
{
    do {
        g_autoptr(DbEntry) entry = NULL;
        gint64 id;

        if (!db_passage_take_invalid(db, &id, error) || !db_entry_get(db, id, &entry, error) ||
            (entry && entry->role != ROLE_OTHER && !index_entry(db, entry, error)))
            return FALSE;
        *complete = id == 0;
    } while (!*complete && g_get_monotonic_time() < deadline);
    return TRUE;
}

gboolean search_catch_up(struct tree *tree, gint64 duration, gboolean *complete, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + duration;

    return db_begin(tree->db, DB_RELAXED, error) &&
           db_end(tree->db, index_until(tree->db, deadline, complete, error), error);
}
