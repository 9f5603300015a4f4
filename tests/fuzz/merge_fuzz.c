/* A merge loses no line that a writer added, unless it says so. Parts: base, earlier, later. */
#include "fuzz.h"
#include "store/text/lines.h"
#include "store/text/merge.h"
#include "store/text/utf8.h"

static gboolean has_text(GBytes *text, struct line line)
{
    gsize size;
    const char *data = bytes_data(text, &size);

    return memmem(data, size, line.text, line.size) != NULL;
}

static void assert_additions_kept(GBytes *base, GBytes *side, GBytes *merged)
{
    g_autoptr(GArray) lines = lines_split(side);

    for (guint i = 0; i < lines->len; i++) {
        struct line line = *lines_at(lines, i);

        line = line_strip(line_skip(line, text_mark_size(line.text, line.size)));
        g_assert_true(has_text(base, line) || has_text(merged, line));
    }
}

static void assert_merges_to(GBytes *base, GBytes *earlier, GBytes *later, GBytes *expected)
{
    gboolean conflict = FALSE;
    g_autoptr(GBytes) merged = merge_three_way(base, earlier, later, &conflict);

    g_assert_false(conflict);
    fuzz_assert_equal(merged, expected);
}

void fuzz_one(GBytes *input)
{
    g_autoptr(GBytes) base = fuzz_part(input, 0);
    g_autoptr(GBytes) earlier = fuzz_part(input, 1);
    g_autoptr(GBytes) later = fuzz_part(input, 2);
    gboolean conflict = FALSE;
    g_autoptr(GBytes) merged = merge_three_way(base, earlier, later, &conflict);

    assert_merges_to(base, base, later, later);
    assert_merges_to(base, earlier, base, earlier);
    assert_merges_to(base, later, later, later);
    if (text_is_utf16(base) || text_is_utf16(earlier) || text_is_utf16(later))
        return;
    assert_additions_kept(base, later, merged);
    if (!conflict)
        assert_additions_kept(base, earlier, merged);
}
