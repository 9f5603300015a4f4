#include "fs/memory/format/index_lines.h"

#include "store/git/diff.h"
#include "store/text/utf8.h"

GArray *index_lines_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct line));
}

static GString *join(GArray *lines)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < lines->len; i++)
        line_append(text, *lines_at(lines, i));
    return text;
}

GBytes *index_lines_join(GArray *lines)
{
    return g_string_free_to_bytes(join(lines));
}

GBytes *index_lines_join_ended(GArray *lines)
{
    GString *text = join(lines);

    line_append(text, (struct line){"", 0});
    return g_string_free_to_bytes(text);
}

GArray *index_lines_diff(GArray *old, GArray *new)
{
    g_autoptr(GBytes) old_text = index_lines_join_ended(old);
    g_autoptr(GBytes) new_text = index_lines_join_ended(new);

    return diff_hunks(old_text, new_text);
}

GArray *index_lines_align(GArray *old, GArray *new)
{
    g_autoptr(GArray) hunks = index_lines_diff(old, new);
    GArray *places = g_array_sized_new(FALSE, FALSE, sizeof(guint), old->len);
    const guint nowhere = NO_LINE;
    guint place = 0;

    for (guint i = 0; i < hunks->len; i++) {
        const struct diff_hunk *hunk = &g_array_index(hunks, struct diff_hunk, i);

        for (; places->len < hunk->old_start; place++)
            g_array_append_val(places, place);
        for (guint gone = 0; gone < hunk->old_count; gone++)
            g_array_append_val(places, nowhere);
        place += hunk->new_count;
    }
    for (; places->len < old->len; place++)
        g_array_append_val(places, place);
    return places;
}

static guint hash_line(gconstpointer key)
{
    struct line line = line_chomp(*(const struct line *)key);

    return text_checksum(TEXT_CHECKSUM_START, line.text, line.size);
}

static gboolean lines_are_equal(gconstpointer first, gconstpointer second)
{
    return line_matches(line_chomp(*(const struct line *)first),
                        line_chomp(*(const struct line *)second));
}

GHashTable *index_lines_table_new(void)
{
    return g_hash_table_new(hash_line, lines_are_equal);
}

void index_lines_put(GHashTable *bag, const struct line *line)
{
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(bag, line));

    g_hash_table_insert(bag, (gpointer)line, GUINT_TO_POINTER(count + 1));
}

gboolean index_lines_take(GHashTable *bag, const struct line *line)
{
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(bag, line));

    if (count > 0)
        g_hash_table_insert(bag, (gpointer)line, GUINT_TO_POINTER(count - 1));
    return count > 0;
}
