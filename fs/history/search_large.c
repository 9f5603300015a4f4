#include "fs/history/search_large.h"

#include "fs/history/passages.h"
#include "store/text/utf8.h"

/* Cutting is slow, so only the pieces that have a word are cut. */
#define PIECE_BYTES ((gsize)32 << 10)

GBytes *search_large_text(struct db *db, const struct db_entry *entry, GError **error)
{
    g_autoptr(GBytes) bytes = db_content_get(db, entry->content, error);

    if (!bytes)
        return NULL;
    return text_is_binary(bytes) ? g_bytes_new(NULL, 0) : text_decode(bytes, NULL);
}

/* It ends with a line if it can, else with a word, else with a character. */
static gsize piece_size(const char *text, gsize size)
{
    if (size <= PIECE_BYTES)
        return size;

    const char *end = memrchr(text, '\n', PIECE_BYTES);
    if (!end)
        end = memrchr(text, ' ', PIECE_BYTES);
    return end ? (gsize)(end - text) + 1 : text_cut(text, size, PIECE_BYTES);
}

static gboolean has_any(const char *text, gsize size, const char *const *words)
{
    g_autofree char *folded = text_fold(text, (gssize)size);

    for (; *words; words++)
        if (strstr(folded, *words))
            return TRUE;
    return FALSE;
}

static void cut_piece(GBytes *text, gsize offset, gsize size, guint lines_before, GArray *passages)
{
    g_autoptr(GBytes) piece = g_bytes_new_from_bytes(text, offset, size);
    g_autoptr(GArray) cut = passages_split(piece);

    for (guint i = 0; i < cut->len; i++) {
        struct passage *passage = &g_array_index(cut, struct passage, i);

        passage->line += lines_before;
        passage->offset += offset;
        g_array_append_vals(passages, passage, 1);
        passage->folded = NULL;
    }
}

gboolean search_large_cut(GBytes *text, const char *const *words, gint64 deadline, GArray *passages)
{
    gsize size, offset = 0;
    const char *data = bytes_data(text, &size);

    for (guint lines = 0; offset < size && g_get_monotonic_time() < deadline;) {
        gsize piece = piece_size(data + offset, size - offset);

        if (has_any(data + offset, piece, words))
            cut_piece(text, offset, piece, lines, passages);
        for (; piece > 0; piece--)
            lines += data[offset++] == '\n';
    }
    return offset == size;
}
