#include "fs/memory/format/index_parse.h"

#include "fs/memory/format/index_lines.h"
#include "store/text/utf8.h"

struct sifter {
    struct index_sifted *out;
    const struct index_sieve *sieve;
    GArray *lines;
    gboolean after_generated;
    gboolean on_page;         /* past the marker of an overflow page */
    gboolean in_broken_block; /* its end is unknown, so it lasts until the next marker */
    gboolean in_page_list;
    gboolean vouched;
};

static void keep_note(struct sifter *sifter, guint at)
{
    g_array_append_vals(sifter->out->notes, lines_at(sifter->lines, at), 1);
    g_array_append_val(sifter->out->after_generated, sifter->after_generated);
    sifter->after_generated = FALSE;
}

static void keep_generated(struct sifter *sifter, guint at, guint count)
{
    g_array_append_vals(sifter->out->generated, lines_at(sifter->lines, at), count);
    sifter->after_generated = TRUE;
}

/* How many lines from `start` have the checksum `wanted`; 0 if the block was changed. */
static guint measure_block(GArray *lines, guint start, guint32 wanted)
{
    guint32 sum = TEXT_CHECKSUM_START;
    struct index_marker marker;

    for (guint i = start; i < lines->len; i++) {
        struct line line = *lines_at(lines, i);

        if (line_is_blank(line) || index_marker_parse(line, &marker))
            break;
        sum = line_checksum(sum, line);
        if (sum == wanted)
            return i + 1 - start;
    }
    return 0;
}

/* Takes back the '\n' that was put after the last note only so that a block could follow. */
static void unend_last_note(struct sifter *sifter, guint32 sum)
{
    GArray *notes = sifter->out->notes;
    struct line *last = notes->len > 0 ? lines_at(notes, notes->len - 1) : NULL;

    if (last && last->size > 1 && line_checksum(TEXT_CHECKSUM_START, *last) == sum)
        line_take_suffix(last, "\n");
}

/* Returns how many lines the marker accounts for, itself included. */
static guint sift_marker(struct sifter *sifter, guint at, const struct index_marker *marker)
{
    guint block = marker->opens_block ? measure_block(sifter->lines, at + 1, marker->block_sum) : 0;

    if (marker->follows_unended)
        unend_last_note(sifter, marker->unended_sum);
    if (marker->page > 0 && sifter->out->page.page == 0)
        sifter->out->page = *marker;
    if (marker->page > 0)
        sifter->on_page = marker->page > 1;
    sifter->in_broken_block = marker->opens_block && block == 0;
    sifter->in_page_list = sifter->in_broken_block && marker->page == 1;
    sifter->vouched = marker->vouches;
    keep_generated(sifter, at, 1 + block);
    return 1 + block;
}

static gboolean is_known(const struct sifter *sifter, const struct line *line)
{
    const struct index_sieve *sieve = sifter->sieve;

    if (!sieve)
        return FALSE;
    return g_hash_table_contains(sieve->anywhere, line) ||
           (sifter->in_broken_block && g_hash_table_contains(sieve->in_broken_block, line));
}

/* People link to a MEMORY-2.md of their own and continue headings too, so the place counts. */
static gboolean is_generated(struct sifter *sifter, const struct line *line)
{
    const struct index_sieve *sieve = sifter->sieve;

    switch (markers_wording(*line)) {
    case INDEX_WORDING_MORE:
        sifter->in_page_list = TRUE;
        return TRUE;
    case INDEX_WORDING_PAGE_LINK:
        return sifter->in_page_list || is_known(sifter, line);
    case INDEX_WORDING_CONTINUED:
        if (sifter->vouched)
            return FALSE;
        if (!sifter->on_page)
            return is_known(sifter, line);
        return !sieve || !sieve->knows_headings ||
               g_hash_table_contains(sieve->in_broken_block, line);
    default:
        return is_known(sifter, line);
    }
}

/* Returns how many lines it dealt with. */
static guint sift_at(struct sifter *sifter, guint at)
{
    const struct line *line = lines_at(sifter->lines, at);
    struct index_marker marker;

    if (index_marker_parse(*line, &marker))
        return sift_marker(sifter, at, &marker);
    if (is_generated(sifter, line))
        keep_generated(sifter, at, 1);
    else
        keep_note(sifter, at);
    sifter->vouched = FALSE;
    return 1;
}

struct index_sifted *index_sift(GBytes *text, const struct index_sieve *sieve)
{
    struct index_sifted *sifted = g_new0(struct index_sifted, 1);
    struct sifter sifter = {.out = sifted, .sieve = sieve};

    sifted->text = text_is_utf16(text) ? text_decode(text, NULL) : g_bytes_ref(text);
    sifted->notes = index_lines_new();
    sifted->generated = index_lines_new();
    sifted->after_generated = g_array_new(FALSE, FALSE, sizeof(gboolean));

    sifter.lines = lines_split(sifted->text);
    for (guint at = 0; at < sifter.lines->len;)
        at += sift_at(&sifter, at);
    g_array_unref(sifter.lines);
    return sifted;
}

void index_sifted_free(struct index_sifted *sifted)
{
    g_array_unref(sifted->after_generated);
    g_array_unref(sifted->generated);
    g_array_unref(sifted->notes);
    g_bytes_unref(sifted->text);
    g_free(sifted);
}
