/* Counts the runs of eight bytes that only one text has, so a changed word costs less than a line.
 */
#include "store/text/distance.h"

#include "store/base/bytes.h"
#include "store/text/lines.h"

/* Where more than this differs, all of it counts as changed. */
#define MAX_COMPARED_BYTES ((gsize)4 << 20)

#define GOLDEN_RATIO G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)

static void count_runs(gint32 *counts, guint bits, const char *text, gsize size, int step)
{
    guint64 run = 0;

    for (gsize i = 0; i < size; i++) {
        run = run << 8 | (guchar)text[i];
        counts[(run + 1) * GOLDEN_RATIO >> (64 - bits)] += step;
    }
}

gsize text_distance(GBytes *one, GBytes *other)
{
    gsize a_size, b_size, distance = 0;
    const char *a = bytes_data(one, &a_size), *b = bytes_data(other, &b_size);

    for (; a_size > 0 && b_size > 0 && *a == *b; a_size--, b_size--) {
        a++;
        b++;
    }
    for (; a_size > 0 && b_size > 0 && a[a_size - 1] == b[b_size - 1]; a_size--)
        b_size--;
    if (a_size == 0 || b_size == 0 || a_size + b_size > MAX_COMPARED_BYTES)
        return a_size + b_size;

    /* With few collisions, unrelated runs seldom cancel each other. */
    guint bits = g_bit_storage(a_size + b_size) + 1;
    g_autofree gint32 *counts = g_new0(gint32, (gsize)1 << bits);
    count_runs(counts, bits, a, a_size, 1);
    count_runs(counts, bits, b, b_size, -1);
    for (gsize i = 0; i < (gsize)1 << bits; i++)
        distance += (gsize)ABS(counts[i]);
    return distance;
}

static gboolean is_compared(GBytes *one, GBytes *other)
{
    return g_bytes_get_size(one) + g_bytes_get_size(other) <= MAX_COMPARED_BYTES;
}

gsize text_common_lines(GBytes *one, GBytes *other)
{
    if (!is_compared(one, other))
        return 0;

    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) a = lines_split(one), b = lines_split(other);
    gsize common = 0;
    for (guint i = 0; i < a->len + b->len; i++) {
        gboolean is_ones = i < a->len;
        gpointer key = GUINT_TO_POINTER(
            line_checksum(1, is_ones ? *lines_at(a, i) : *lines_at(b, i - a->len)));
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));

        if (is_ones || count > 0)
            g_hash_table_insert(counts, key, GUINT_TO_POINTER(is_ones ? count + 1 : count - 1));
        common += !is_ones && count > 0;
    }
    return common;
}

gsize text_line_distance(GBytes *one, GBytes *other)
{
    if (!is_compared(one, other))
        return text_distance(one, other);

    g_autoptr(GArray) a = lines_split(one), b = lines_split(other);
    return a->len + b->len - 2 * text_common_lines(one, other);
}

gboolean text_resembles(GBytes *one, GBytes *other)
{
    return text_distance(one, other) < MAX(g_bytes_get_size(one), g_bytes_get_size(other));
}
