/* Passages lie within the text, in order, and snippets are printable. Parts: text, query. */
#include "fs/history/passages.h"
#include "fuzz.h"
#include "store/text/utf8.h"

static void check_passage(GBytes *text, const struct passage *passage, GStrv words)
{
    g_autoptr(GBytes) piece = g_bytes_new_from_bytes(text, passage->offset, passage->size);
    g_autofree char *snippet = passages_snippet(piece, (const char *const *)words);

    fuzz_assert_utf8(piece);
    fuzz_assert_printable(snippet, "\n\t");
    for (char **word = words; *word; word++)
        if (passages_count(passage->folded, *word) > 0)
            g_assert_nonnull(strstr(passage->folded, *word));
}

void fuzz_one(GBytes *input)
{
    g_autoptr(GBytes) raw = fuzz_part(input, 0);
    g_autofree char *query = fuzz_part_text(input, 1);
    g_autoptr(GBytes) text = text_decode(raw, NULL);
    g_autoptr(GArray) passages = passages_split(text);
    g_auto(GStrv) words = passages_parse_query(query);
    gsize end = 0;

    for (guint i = 0; i < passages->len; i++) {
        const struct passage *passage = &g_array_index(passages, struct passage, i);

        g_assert_cmpuint(passage->offset, >=, end);
        end = passage->offset + passage->size;
        g_assert_cmpuint(end, <=, g_bytes_get_size(text));
        check_passage(text, passage, words);
    }
}
