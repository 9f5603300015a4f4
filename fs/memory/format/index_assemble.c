/* From an index and its pages back to the notes. */
#include "fs/memory/format/index_lines.h"
#include "fs/memory/format/index_parse.h"
#include "store/text/markdown.h"

/* The notes of the index, or those of all its pages, waiting to be dealt out. */
struct stream {
    GArray *notes;
    GArray *origins;
    gsize expected; /* the number of lines by the index's account */
    gsize due;
    guint dealt;
    GBytes *text; /* these two only if the account is wrong */
    struct markdown *markdown;
};

static void stream_init(struct stream *stream)
{
    *stream = (struct stream){
        .notes = index_lines_new(),
        .origins = g_array_new(FALSE, FALSE, sizeof(guint)),
    };
}

static void stream_finish(struct stream *stream)
{
    g_clear_pointer(&stream->markdown, markdown_free);
    g_clear_pointer(&stream->text, g_bytes_unref);
    g_array_unref(stream->origins);
    g_array_unref(stream->notes);
}

static void stream_add(struct stream *stream, const struct index_parsed *page, guint origin)
{
    g_array_append_vals(stream->notes, page->notes->data, page->notes->len);
    for (guint i = 0; i < page->notes->len; i++)
        g_array_append_val(stream->origins, origin);
}

/* After an edit the runs no longer end between entries, so those ends have to be found. */
static void stream_check(struct stream *stream)
{
    if (stream->expected == 0 || stream->expected == stream->notes->len)
        return;
    stream->text = index_lines_join(stream->notes);
    stream->markdown = markdown_parse(stream->text);
}

static gboolean stream_is_inside_entry(const struct stream *stream)
{
    return stream->markdown && stream->dealt > 0 &&
           !(markdown_shape(stream->markdown, stream->dealt).flags & MARKDOWN_BLOCK);
}

static void stream_deal(struct stream *stream, gsize count, struct index_gathered *out)
{
    stream->due += count;
    while (stream->dealt < stream->notes->len &&
           (stream->dealt < stream->due || stream_is_inside_entry(stream))) {
        g_array_append_vals(out->notes, lines_at(stream->notes, stream->dealt), 1);
        g_array_append_val(out->origins, g_array_index(stream->origins, guint, stream->dealt));
        stream->dealt++;
    }
}

static GArray *parse_runs(struct line text)
{
    GArray *runs = g_array_new(FALSE, TRUE, sizeof(guint));

    for (gsize i = 0; i < text.size; i++) {
        if (i == 0 || text.text[i] == ',')
            g_array_set_size(runs, runs->len + 1);
        if (text.text[i] != ',') {
            guint *run = &g_array_index(runs, guint, runs->len - 1);

            *run = *run * 10 + (guint)g_ascii_digit_value(text.text[i]);
        }
    }
    return runs;
}

static void interleave(struct index_gathered *gathered)
{
    const struct index_parsed *first = gathered->pages->pdata[0];
    g_autoptr(GArray) runs = parse_runs(first->page.runs);
    struct stream streams[2];

    stream_init(&streams[0]);
    stream_init(&streams[1]);
    for (guint i = 0; i < gathered->pages->len; i++)
        stream_add(&streams[i > 0], gathered->pages->pdata[i], i);
    for (guint i = 0; i < runs->len; i++)
        streams[i % 2].expected += g_array_index(runs, guint, i);
    gathered->adds_up = first->page.page == 1 && streams[1].expected == streams[1].notes->len &&
                        (runs->len == 0 || streams[0].expected == streams[0].notes->len);
    stream_check(&streams[0]);
    stream_check(&streams[1]);

    for (guint i = 0; i < runs->len; i++)
        stream_deal(&streams[i % 2], g_array_index(runs, guint, i), gathered);
    for (guint i = 0; i < G_N_ELEMENTS(streams); i++) {
        stream_deal(&streams[i], streams[i].notes->len, gathered);
        stream_finish(&streams[i]);
    }
}

static int compare_numbers(gconstpointer first, gconstpointer second)
{
    guint a = (*(struct index_parsed *const *)first)->page.page;
    guint b = (*(struct index_parsed *const *)second)->page.page;

    return (a > b) - (a < b);
}

/* Whether the page is here already: a copy under another name holds no further notes. */
static gboolean is_copy(const struct index_parsed *page, GPtrArray *pages)
{
    for (guint i = 0; i < pages->len; i++) {
        const struct index_parsed *other = pages->pdata[i];

        if (other->page.page == page->page.page && g_bytes_equal(other->text, page->text))
            return TRUE;
    }
    return FALSE;
}

struct index_gathered *index_gather(GPtrArray *pages)
{
    struct index_gathered *gathered = g_new0(struct index_gathered, 1);

    gathered->pages = g_ptr_array_new_with_free_func((GDestroyNotify)index_parsed_free);
    gathered->notes = index_lines_new();
    gathered->origins = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; pages && i < pages->len; i++) {
        const struct index_page *page = pages->pdata[i];
        g_autoptr(IndexParsed) parsed = index_parse(page->text, NULL);

        if (parsed->page.page == 0)
            parsed->page.page = page->number;
        if (!is_copy(parsed, gathered->pages))
            g_ptr_array_add(gathered->pages, g_steal_pointer(&parsed));
    }
    g_ptr_array_sort(gathered->pages, compare_numbers);
    if (gathered->pages->len > 0)
        interleave(gathered);
    return gathered;
}

void index_gathered_free(struct index_gathered *gathered)
{
    g_array_unref(gathered->origins);
    g_array_unref(gathered->notes);
    g_ptr_array_unref(gathered->pages);
    g_free(gathered);
}

GBytes *index_assemble(GPtrArray *pages)
{
    g_autoptr(IndexGathered) gathered = index_gather(pages);

    return index_lines_join(gathered->notes);
}

GBytes *index_assemble_exactly(GPtrArray *pages)
{
    g_autoptr(IndexGathered) gathered = index_gather(pages);
    g_autoptr(GHashTable) known = index_lines_table_new();
    g_autoptr(GArray) notes = index_lines_new();
    const struct index_parsed *first = gathered->pages->len > 0 ? gathered->pages->pdata[0] : NULL;

    if (gathered->adds_up)
        return index_lines_join(gathered->notes);
    if (!first || first->page.page != 1 || first->page.runs.size > 0)
        return NULL;
    for (guint i = 0; i < gathered->notes->len; i++)
        if (g_hash_table_add(known, lines_at(gathered->notes, i)) ||
            index_gathered_page(gathered, i) == 1)
            g_array_append_vals(notes, lines_at(gathered->notes, i), 1);
    return index_lines_join(notes);
}

static void add_part(GPtrArray *pages, guint number, GArray *lines, guint start, guint end)
{
    struct line part = lines_range(lines, start, end);
    g_autoptr(GBytes) text = g_bytes_new(part.text, part.size);

    index_pages_add(pages, number, text);
}

/* A page begins with its marker. The index has its own near the end, in the block that ends it. */
GPtrArray *index_split(GBytes *text)
{
    g_autoptr(GArray) lines = lines_split(text);
    GPtrArray *pages = index_pages_new();
    guint start = 0, number = 1;

    for (guint at = 0; at < lines->len; at++) {
        struct index_marker marker;

        if (!index_marker_parse(*lines_at(lines, at), &marker) || marker.page == 0)
            continue;
        /* Where the index follows a page, its notes count as that page's. */
        if (marker.page == number)
            continue;
        if (at > start)
            add_part(pages, number, lines, start, at);
        start = at;
        number = marker.page;
    }
    if (start < lines->len)
        add_part(pages, number, lines, start, lines->len);
    return pages;
}

gboolean index_identify(GBytes *text, char mark[INDEX_MARK_LENGTH + 1], guint *number)
{
    g_autoptr(IndexParsed) parsed = index_parse(text, NULL);

    if (parsed->page.page == 0)
        return FALSE;
    memcpy(mark, parsed->page.mark, sizeof parsed->page.mark);
    *number = parsed->page.page;
    return TRUE;
}
