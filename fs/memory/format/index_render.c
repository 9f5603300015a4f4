/* Divides the budget, runs the steps of index_layout.h, and prints the result. */
#include "fs/memory/format/index_layout.h"
#include "fs/memory/format/markers.h"
#include "store/base/bytes.h"
#include "store/text/utf8.h"

/* A line that links to a page, with the count of the subjects that it does not name. */
#define PAGE_LINK_CHARS 50

/* One part in so many of the index may go to the links to pages, and to their subjects before any
 * entry. The subjects also get whatever the entries leave. */
#define PAGE_LINKS_SHARE 5
#define SUBJECTS_SHARE 16

/* The marker and the three fixed lines, with space for the counts in the heading. */
#define FOOTER_LINES 4
#define FOOTER_CHARS \
    (INDEX_MARKER_CHARS + sizeof(INDEX_MORE_HEADING INDEX_MORE_HINT INDEX_MORE_ADVICE) + 48)

struct layout {
    const struct index_source *source;
    const struct index_content *content;
    GArray *entries;
    GArray *spans;
    gsize subject_chars;
};

static GBytes *print_whole(const struct index_content *content)
{
    g_autoptr(GString) block = g_string_new(NULL);
    gsize size;
    const char *notes = bytes_data(content->text, &size);
    GString *out = g_string_new_len(notes, (gssize)size);

    for (guint i = 0; i < content->notices->len; i++)
        g_string_append(block, content->notices->pdata[i]);
    for (guint i = 0; i < content->listed->len; i++)
        g_string_append(block, ((const struct index_topic *)content->listed->pdata[i])->line);
    markers_append_block(out, (struct index_marker){0}, block);
    return g_string_free_to_bytes(out);
}

GBytes *index_render_whole(const struct index_source *source)
{
    g_autoptr(IndexContent) content = index_content_new(source, TRUE);

    return print_whole(content);
}

static struct index_marker page_marker(const struct layout *layout, guint number)
{
    struct index_marker marker = {.page = number};

    g_strlcpy(marker.mark, layout->source->mark, sizeof marker.mark);
    return marker;
}

/* Notes go to `out`, and generated lines to the `block` that is to follow them. */
static void print_entry(const struct layout *layout, const struct index_entry *entry, GString *out,
                        GString *block)
{
    if (entry->generated)
        g_string_append(block, entry->generated);
    for (guint i = entry->start; i < entry->end; i++) {
        struct line line = *lines_at(layout->content->markdown->lines, i);

        if (!entry->in_front && markers_wording(line) == INDEX_WORDING_CONTINUED)
            index_marker_append(out, &(struct index_marker){.vouches = TRUE});
        line_append(out, line);
    }
}

/* Repeats `heading` and those above it, unless the page has them from its entries up to `last`. */
static void print_repeats(const struct layout *layout, int heading, int last, GString *out)
{
    gssize top = (gssize)out->len;

    for (; heading > last; heading = index_entry_at(layout->entries, heading)->parent)
        g_string_insert(out, top, index_entry_at(layout->entries, heading)->continued);
}

static GBytes *print_page(const struct layout *layout, struct index_span span)
{
    struct index_marker marker = page_marker(layout, span.page);
    g_autoptr(GString) block = g_string_new(NULL);
    GString *out = g_string_new(NULL);
    int last = NO_ENTRY;

    index_marker_append(out, &marker);
    for (int at = span.start; at < span.end; at++) {
        const struct index_entry *entry = index_entry_at(layout->entries, at);

        if (entry->page != span.page)
            continue;
        print_repeats(layout, entry->parent, last, out);
        print_entry(layout, entry, out, block);
        last = at;
    }
    markers_append_block(out, (struct index_marker){0}, block);
    return g_string_free_to_bytes(out);
}

static void print_footer(const struct layout *layout, GString *out)
{
    gsize room = layout->subject_chars;
    g_autofree char *counts = index_page_titles_count(layout->entries);
    g_auto(GStrv) subjects =
        index_page_titles_list(layout->content, layout->entries, layout->spans, &room);

    g_string_append_printf(out, "%s%s\n%s\n", INDEX_MORE_HEADING, counts, INDEX_MORE_HINT);
    for (guint i = 0; i < layout->spans->len; i++) {
        g_autofree char *name =
            index_page_name(g_array_index(layout->spans, struct index_span, i).page);

        g_string_append_printf(out, "- [%s](%s)%s%s\n", name, name, *subjects[i] ? INDEX_HOOK : "",
                               subjects[i]);
    }
    g_string_append(out, INDEX_MORE_ADVICE "\n");
}

static char *print_runs(GArray *entries)
{
    GString *runs = g_string_new(NULL);
    gboolean in_front = TRUE;
    guint length = 0;

    for (int at = 0; at < (int)entries->len; at++) {
        const struct index_entry *entry = index_entry_at(entries, at);

        if (!entry->generated && entry->in_front != in_front) {
            g_string_append_printf(runs, "%u,", length);
            in_front = entry->in_front;
            length = 0;
        }
        length += entry->end - entry->start;
    }
    g_string_append_printf(runs, "%u", length);
    return g_string_free(runs, FALSE);
}

static GBytes *print_index(const struct layout *layout)
{
    struct index_marker marker = page_marker(layout, 1);
    g_autofree char *runs = print_runs(layout->entries);
    g_autoptr(GString) block = g_string_new(NULL);
    GString *out = g_string_new(NULL);

    for (int at = 0; at < (int)layout->entries->len; at++)
        if (index_entry_at(layout->entries, at)->in_front)
            print_entry(layout, index_entry_at(layout->entries, at), out, block);
    print_footer(layout, block);
    marker.runs = (struct line){runs, strlen(runs)};
    markers_append_block(out, marker, block);
    return g_string_free_to_bytes(out);
}

/*
 * The room for entries depends on the pages to link and the subjects to name, and those on what
 * found no room. So this reserves more until it has reserved enough. It fills nine tenths of the
 * limit, which leaves room for new lines before any has to move again.
 */
static void lay_out(struct layout *layout, struct index_size limit)
{
    struct index_size fill = index_size_part(limit, 9, 10);
    struct index_size links = index_size_part(fill, 1, PAGE_LINKS_SHARE);
    guint max_pages = (guint)MIN(links.lines, links.chars / (2 * (gsize)PAGE_LINK_CHARS));
    gsize most_chars = fill.chars / SUBJECTS_SHARE;
    gsize pages = 1, chars = 0;

    for (;;) {
        struct index_size room = {fill.lines - FOOTER_LINES - pages,
                                  fill.chars - FOOTER_CHARS - pages * PAGE_LINK_CHARS - chars};
        struct index_size used = index_front_page_choose(layout->entries, room, limit);
        gsize wanted = most_chars;

        layout->subject_chars = chars + room.chars - used.chars;
        g_clear_pointer(&layout->spans, g_array_unref);
        layout->spans = index_paging_cut(layout->entries, limit, max_pages);
        if (layout->subject_chars < most_chars)
            g_strfreev(
                index_page_titles_list(layout->content, layout->entries, layout->spans, &wanted));
        if (layout->spans->len <= pages && wanted <= layout->subject_chars)
            return;
        pages = MAX(pages, layout->spans->len);
        chars = MAX(chars, wanted);
    }
}

/* Numbers the pages of a new layout, passing over those that the user's own files have. */
static void number_pages(const struct layout *layout)
{
    GHashTable *taken = layout->source->taken;
    guint number = 1;

    for (int at = 0; at < (int)layout->entries->len; at++)
        index_entry_at(layout->entries, at)->page = 1;
    for (guint i = 0; i < layout->spans->len; i++) {
        struct index_span *span = &g_array_index(layout->spans, struct index_span, i);

        do
            number++;
        while (taken && g_hash_table_contains(taken, GUINT_TO_POINTER(number)));
        span->page = number;
        for (int at = span->start; at < span->end; at++)
            if (!index_entry_at(layout->entries, at)->in_front)
                index_entry_at(layout->entries, at)->page = number;
    }
}

static gboolean text_fits(GBytes *text, struct index_size limit)
{
    g_autoptr(GArray) lines = lines_split(text);
    gsize size;
    const char *data = bytes_data(text, &size);

    /* A code unit takes three bytes at most. */
    return lines->len <= limit.lines && size / 3 <= limit.chars &&
           text_utf16_length(data, size) <= limit.chars;
}

static GPtrArray *print_pages(const struct layout *layout, GBytes *index)
{
    GPtrArray *pages = index_pages_new();

    index_pages_add(pages, 1, index);
    for (guint i = 0; layout->spans && i < layout->spans->len; i++) {
        struct index_span span = g_array_index(layout->spans, struct index_span, i);
        g_autoptr(GBytes) page = print_page(layout, span);

        index_pages_add(pages, span.page, page);
    }
    return pages;
}

/* NULL if the index would not fit with each line left on its page. */
static GPtrArray *print_as_before(struct layout layout, struct index_size limit)
{
    g_autoptr(GArray) entries =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(struct index_entry)),
                            layout.entries->data, layout.entries->len);
    g_autoptr(GArray) spans = index_placement_keep(layout.source, layout.content, entries, limit);
    g_autoptr(GBytes) index = NULL;

    if (!spans)
        return NULL;
    layout.entries = entries;
    layout.spans = spans;
    index = spans->len > 0 ? print_index(&layout) : print_whole(layout.content);
    return text_fits(index, limit) ? print_pages(&layout, index) : NULL;
}

static GPtrArray *print_paged(struct layout layout, gboolean was_paged, struct index_size limit)
{
    g_autoptr(GArray) entries = index_entries_new(layout.content, limit);
    GPtrArray *pages;

    layout.entries = entries;
    lay_out(&layout, limit);
    number_pages(&layout);
    pages = was_paged ? print_as_before(layout, limit) : NULL;
    if (!pages) {
        g_autoptr(GBytes) index = print_index(&layout);

        pages = print_pages(&layout, index);
    }
    g_array_unref(layout.spans);
    return pages;
}

GPtrArray *index_render(const struct index_source *source, GString *hidden)
{
    struct index_size limit = {MAX(source->max_lines, INDEX_MIN_LINES),
                               MAX(source->max_chars, INDEX_MIN_CHARS)};
    g_autoptr(IndexContent) content = index_content_new(source, FALSE);
    g_autoptr(GBytes) whole = content->listed->len <= limit.lines ? print_whole(content) : NULL;
    struct layout layout = {.source = source, .content = content};
    gboolean was_paged = source->previous && source->previous->len > 1;

    if (hidden)
        g_string_append_len(hidden, content->hidden->str, (gssize)content->hidden->len);
    /* An edit does not join the pages, since its writer may be going through them. */
    if (whole && text_fits(whole, limit) && !(was_paged && source->edited))
        return print_pages(&layout, whole);
    return print_paged(layout, was_paged, limit);
}
