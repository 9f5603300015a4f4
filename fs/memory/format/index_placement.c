/*
 * Keeps each line on its page, so that none moves under a writer who goes through the pages.
 *
 * Every line stays where it was, and a new note where it was written, unless a pin asks for the
 * front. A reranking also lets the lines of topics go where a new layout puts them. That layout
 * takes over altogether when the index would exceed its budget; and after any change but an edit,
 * also when the index is half empty or a page has outgrown its own.
 */
#include "fs/memory/format/index_layout.h"
#include "fs/memory/format/index_lines.h"
#include "fs/memory/format/index_parse.h"
#include "store/git/diff.h"

/* No client loads a page by itself, so its budget is half as much again as the size it is cut to.
 */
#define PAGE_GROWTH(size) index_size_part(size, 3, 2)

struct spot {
    guint page;       /* or 0 if it is not known */
    gboolean in_step; /* the line is as it was, and in the same order */
};

/* The entries of one page. */
struct sheet {
    struct index_span span;
    struct index_size size;
};

/* An edit has said which line is which. Among equal lines, a difference could only guess. */
static struct spot *place_edited_lines(const struct index_content *content, guint edited)
{
    struct spot *spots = g_new0(struct spot, content->origins->len + 1);

    for (guint at = 0; at < content->origins->len; at++) {
        guint page =
            g_array_index(content->notes->pages, guint, g_array_index(content->origins, guint, at));

        spots[at] = (struct spot){page ? page : edited, page != 0};
    }
    return spots;
}

/* After any other change, a line that replaces another takes its page. */
static struct spot *place_lines(const struct index_gathered *before, GArray *lines, guint edited)
{
    g_autoptr(GArray) hunks = index_lines_diff(before->notes, lines);
    struct spot *spots = g_new0(struct spot, lines->len + 1);
    guint old = 0, at = 0;

    for (guint i = 0; i < hunks->len; i++) {
        const struct diff_hunk *hunk = &g_array_index(hunks, struct diff_hunk, i);

        while (old < hunk->old_start)
            spots[at++] = (struct spot){index_gathered_page(before, old++), TRUE};
        for (guint offset = 0; offset < hunk->new_count; offset++)
            spots[at++].page =
                offset < hunk->old_count ? index_gathered_page(before, old + offset) : edited;
        old += hunk->old_count;
    }
    while (old < before->notes->len)
        spots[at++] = (struct spot){index_gathered_page(before, old++), TRUE};
    return spots;
}

/* An entry goes by its first line that says anything. */
static struct spot spot_of(const struct index_entry *entry, GArray *lines, const struct spot *spots)
{
    guint at = entry->start;

    while (at + 1 < entry->end && line_is_blank(*lines_at(lines, at)))
        at++;
    return spots[at];
}

/* Whether a note goes where the new layout has put it. */
static gboolean moves(const struct index_entry *entry, gboolean reranks)
{
    if (!entry->in_front)
        return reranks && entry->kind == INDEX_KIND_RETIRED;
    return entry->kind == INDEX_KIND_PINNED ||
           (reranks && (entry->kind == INDEX_KIND_PERSONAL || entry->used || entry->is_behind));
}

/* The pages must follow each other as their notes do, or the runs could not tell the order. */
static void place_notes(GArray *entries, GArray *lines, const struct spot *spots, gboolean reranks)
{
    guint next = G_MAXUINT, last = 1;

    for (int at = (int)entries->len; at-- > 0;) {
        struct index_entry *entry = index_entry_at(entries, at);

        if (entry->generated)
            continue;

        struct spot spot = spot_of(entry, lines, spots);
        if (moves(entry, reranks && spot.in_step))
            spot = (struct spot){0};
        entry->page = MIN(spot.page ? spot.page : entry->page, next);
        if (spot.in_step && spot.page > 1)
            next = entry->page;
    }
    for (int at = 0; at < (int)entries->len; at++) {
        struct index_entry *entry = index_entry_at(entries, at);

        if (!entry->generated && entry->page > 1)
            last = entry->page = MAX(entry->page, last);
    }
}

static void place_generated(GArray *entries, const struct index_gathered *before)
{
    g_autoptr(GHashTable) pages = index_lines_table_new();

    for (guint i = 0; i < before->pages->len; i++) {
        const struct index_parsed *page = before->pages->pdata[i];

        for (guint at = 0; at < page->generated->len; at++)
            g_hash_table_insert(pages, lines_at(page->generated, at),
                                GUINT_TO_POINTER(page->page.page));
    }
    for (int at = 0; at < (int)entries->len; at++) {
        struct index_entry *entry = index_entry_at(entries, at);
        struct line line = {entry->generated, entry->generated ? strlen(entry->generated) : 0};
        guint page = line.size ? GPOINTER_TO_UINT(g_hash_table_lookup(pages, &line)) : 0;

        if (page && !moves(entry, FALSE))
            entry->page = page;
    }
}

/* An entry never stays in front without the headings above it. */
static void mark_front(GArray *entries)
{
    for (int at = (int)entries->len; at-- > 0;) {
        struct index_entry *entry = index_entry_at(entries, at);

        entry->in_front = entry->page == 1;
        if (entry->in_front && entry->parent != NO_ENTRY)
            index_entry_at(entries, entry->parent)->page = 1;
    }
}

/* The sheet with this number in a sorted array, which gets one if it has none. */
static struct sheet *ensure_sheet(GArray *sheets, guint page, int start)
{
    struct sheet fresh = {.span = {start, start, page}};
    guint at = sheets->len;

    while (at > 0 && g_array_index(sheets, struct sheet, at - 1).span.page >= page)
        at--;
    if (at == sheets->len || g_array_index(sheets, struct sheet, at).span.page != page)
        g_array_insert_val(sheets, at, fresh);
    return &g_array_index(sheets, struct sheet, at);
}

/* By number. The first is the index. */
static GArray *find_sheets(GArray *entries)
{
    GArray *sheets = g_array_new(FALSE, FALSE, sizeof(struct sheet));
    struct sheet *sheet = ensure_sheet(sheets, 1, 0);

    for (int at = 0; at < (int)entries->len; at++) {
        const struct index_entry *entry = index_entry_at(entries, at);

        if (sheet->span.page != entry->page)
            sheet = ensure_sheet(sheets, entry->page, at);
        sheet->span.end = at + 1;
        sheet->size = index_size_add(sheet->size, entry->size);
    }
    return sheets;
}

/* The pages of a very long index are cut larger than the limit. */
static struct index_size find_page_budget(GArray *entries, struct index_size limit)
{
    g_autoptr(GArray) sheets = find_sheets(entries);

    for (guint i = 1; i < sheets->len; i++)
        limit = index_size_max(limit, g_array_index(sheets, struct sheet, i).size);
    return PAGE_GROWTH(limit);
}

static GArray *check_sheets(const struct index_source *source, GArray *sheets,
                            struct index_size limit, struct index_size page_budget)
{
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(struct index_span));

    if (!source->edited &&
        index_size_fits(g_array_index(sheets, struct sheet, 0).size, index_size_part(limit, 1, 2)))
        return NULL;
    for (guint i = 1; i < sheets->len; i++) {
        const struct sheet *sheet = &g_array_index(sheets, struct sheet, i);

        if ((!source->edited && !index_size_fits(sheet->size, page_budget)) ||
            (source->taken &&
             g_hash_table_contains(source->taken, GUINT_TO_POINTER(sheet->span.page))))
            return NULL;
        g_array_append_val(spans, sheet->span);
    }
    return g_steal_pointer(&spans);
}

GArray *index_placement_keep(const struct index_source *source, const struct index_content *content,
                             GArray *entries, struct index_size limit)
{
    GArray *lines = content->markdown->lines;

    if (!source->edited && lines->len == 0)
        return NULL;

    struct index_size page_budget = find_page_budget(entries, limit);
    g_autoptr(IndexGathered) before = index_gather(source->previous);
    g_autofree struct spot *spots = source->notes->pages
                                        ? place_edited_lines(content, source->edited)
                                        : place_lines(before, lines, source->edited);

    place_notes(entries, lines, spots, source->reranks);
    if (!source->reranks)
        place_generated(entries, before);
    mark_front(entries);

    g_autoptr(GArray) sheets = find_sheets(entries);
    return check_sheets(source, sheets, limit, page_budget);
}
