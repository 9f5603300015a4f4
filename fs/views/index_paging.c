/* Cuts the overflow into pages, in order, and between sections where it can. */
#include "fs/views/index_layout.h"
#include "fs/views/index_marks.h"

/* An entry that is not in front. */
struct overflow {
    int at;
    gboolean starts_section;
    gboolean follows_heading; /* its own, which must not be left at the foot of a page */
    struct index_size least;  /* with what cannot be parted from it */
    struct index_size whole;  /* with the rest of its section */
};

static struct overflow *overflow_at(GArray *overflow, guint index)
{
    return &g_array_index(overflow, struct overflow, index);
}

static GArray *find_overflow(GArray *entries)
{
    GArray *overflow = g_array_new(FALSE, FALSE, sizeof(struct overflow));
    const struct index_entry *previous = NULL;

    for (int at = 0; at < (int)entries->len; at++) {
        const struct index_entry *entry = index_entry_at(entries, at);
        struct overflow item = {.at = at, .least = entry->size, .whole = entry->size};

        if (entry->in_front)
            continue;
        item.follows_heading =
            entry->parent != NO_ENTRY && index_entry_at(entries, entry->parent) == previous;
        item.starts_section = !previous || entry->level > 0 || entry->parent != previous->parent ||
                              !entry->generated != !previous->generated;
        g_array_append_val(overflow, item);
        previous = entry;
    }
    return overflow;
}

static void add_up_sections(GArray *overflow)
{
    for (guint i = overflow->len; i-- > 1;) {
        struct overflow *item = overflow_at(overflow, i), *previous = item - 1;

        if (item->follows_heading)
            previous->least = index_size_add(previous->least, item->least);
        if (item->follows_heading || !item->starts_section)
            previous->whole = index_size_add(previous->whole, item->whole);
    }
}

/* The headings to repeat before entry `at`, on a page whose last entry so far is `last`. */
static struct index_size measure_repeats(GArray *entries, int at, int last)
{
    struct index_size size = {0};

    for (at = index_entry_at(entries, at)->parent; at > last;
         at = index_entry_at(entries, at)->parent) {
        const char *line = index_entry_at(entries, at)->continued;

        size = index_size_add(size, index_size_of_line(line, strlen(line)));
    }
    return size;
}

static gboolean needs_new_page(GArray *entries, const struct overflow *item, int last,
                               struct index_size used, struct index_size room)
{
    struct index_size alone = measure_repeats(entries, item->at, NO_ENTRY);
    gboolean goes_whole =
        item->starts_section && index_size_fits(index_size_add(alone, item->whole), room);

    if (item->follows_heading)
        return FALSE;
    used = index_size_add(used, measure_repeats(entries, item->at, last));
    return !index_size_fits(index_size_add(used, goes_whole ? item->whole : item->least), room);
}

static void cut(GArray *entries, GArray *overflow, struct index_size room, GArray *spans)
{
    struct index_size used = {0};
    int last = NO_ENTRY;

    g_array_set_size(spans, 0);
    for (guint i = 0; i < overflow->len; i++) {
        const struct overflow *item = overflow_at(overflow, i);

        if (i == 0 || needs_new_page(entries, item, last, used, room)) {
            struct index_span span = {.start = item->at};

            g_array_append_val(spans, span);
            used = (struct index_size){0};
            last = NO_ENTRY;
        }
        used = index_size_add(used, measure_repeats(entries, item->at, last));
        used = index_size_add(used, index_entry_at(entries, item->at)->size);
        last = item->at;
        g_array_index(spans, struct index_span, spans->len - 1).end = last + 1;
    }
}

GArray *index_paging_cut(GArray *entries, struct index_size page, guint max_pages)
{
    g_autoptr(GArray) overflow = find_overflow(entries);
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(struct index_span));
    /* One marker opens the page, and another its generated lines. */
    struct index_size room = {page.lines - 2, page.chars - 2 * (gsize)INDEX_MARKER_CHARS};

    add_up_sections(overflow);
    /* Growing in fixed steps, rather than to fit, keeps the cuts where they are for longer. */
    do {
        cut(entries, overflow, room, spans);
        room = index_size_part(room, 3, 2);
    } while (spans->len > max_pages);
    return spans;
}
