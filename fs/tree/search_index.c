#include "fs/tree/search.h"
#include "store/db/passage.h"
#include "store/text/encoding.h"
#include "store/text/passages.h"

/* So much of a file can be searched. Indexing more would hold up the callers. */
#define INDEXED_BYTES ((gsize)1 << 20)

static gboolean index_entry(struct db *db, const struct db_entry *entry, GError **error)
{
    g_autoptr(GBytes) raw = db_content_get(db, entry->content, error);

    if (!raw)
        return FALSE;

    g_autoptr(GBytes) text = search_text(raw);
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

GBytes *search_text(GBytes *raw)
{
    g_autoptr(GBytes) start =
        g_bytes_new_from_bytes(raw, 0, MIN(g_bytes_get_size(raw), INDEXED_BYTES));

    return text_decode(start, NULL);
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
