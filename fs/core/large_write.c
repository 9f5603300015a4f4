/* Storing a large draft while it is being written. */
#include "fs/core/rules.h"

G_STATIC_ASSERT(TREE_PIECE_BYTES >= DB_CONTENT_LARGE);

/* The commit that uses the pieces syncs them too. Until then a sweep may collect them. */
static gboolean store_piece(struct tree *tree, struct tree_large_write *start, const char *data,
                            gsize size)
{
    g_autoptr(GBytes) piece = g_bytes_new_static(data + start->size, size);
    gint64 content = 0;
    gboolean ok = db_begin(tree->db, DB_RELAXED, NULL);

    if (ok) {
        content = db_content_extend(tree->db, start->content, piece, NULL);
        ok = db_end(tree->db, content != 0, NULL);
    }
    *start =
        ok ? (struct tree_large_write){content, start->size + size} : (struct tree_large_write){0};
    return ok;
}

void tree_store_early(struct tree_folder *folder, struct tree_large_write *start, const char *data,
                      gsize size)
{
    if (size >= start->size + TREE_PIECE_BYTES)
        store_piece(folder->tree, start, data, TREE_PIECE_BYTES);
}

void tree_store_rest(struct tree_folder *folder, struct tree_large_write *start, GBytes *bytes)
{
    gsize size;
    const char *data = bytes_data(bytes, &size);

    if (start->content && store_piece(folder->tree, start, data, size - start->size))
        db_content_hold(folder->tree->db, start->content, bytes);
}
