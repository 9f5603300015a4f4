/* Pages found on disk, with any markers in them, give back no line that they lack. Parts: pages. */
#include "fs/memory/format/index.h"
#include "fuzz.h"
#include "store/text/lines.h"
#include "store/text/utf8.h"

#define PAGES 3

static void check_identity(GBytes *text)
{
    char mark[INDEX_MARK_LENGTH + 1];
    guint number;

    if (!index_identify(text, mark, &number))
        return;

    g_autofree char *name = index_page_name(number);
    g_assert_cmpuint(strlen(mark), ==, INDEX_MARK_LENGTH);
    g_assert_cmpuint(index_page_number(name), ==, number);
}

void fuzz_one(GBytes *input)
{
    g_autoptr(GPtrArray) pages = index_pages_new();
    gsize size;
    const char *data = bytes_data(input, &size);

    for (guint i = 0; i < PAGES; i++) {
        g_autoptr(GBytes) text = fuzz_part(input, i);

        if (text_is_utf16(text))
            return;
        check_identity(text);
        index_pages_add(pages, i + 1, text);
    }

    g_autoptr(GBytes) notes = index_assemble(pages);
    g_autoptr(GArray) lines = lines_split(notes);
    g_assert_cmpuint(g_bytes_get_size(notes), <=, size + PAGES);
    for (guint i = 0; i < lines->len; i++) {
        struct line line = line_strip(*lines_at(lines, i));

        g_assert_nonnull(memmem(data, size, line.text, line.size));
    }
}
