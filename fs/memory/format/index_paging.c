/* Cuts the overflow into pages, in order, and between sections where it can. */
#include "fs/memory/format/index_layout.h"
#include "fs/memory/format/markers.h"

/* A page of generated lines may end early by one part in so many. */
#define SLACK_SHARE 8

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
    guint count = 0;

    g_array_set_size(overflow, entries->len);
    for (int at = 0; at < (int)entries->len; at++) {
        const struct index_entry *entry = index_entry_at(entries, at);
        struct overflow item = {.at = at, .least = entry->size, .whole = entry->size};

        if (entry->in_front)
            continue;
        item.follows_heading =
            entry->parent != NO_ENTRY && index_entry_at(entries, entry->parent) == previous;
        item.starts_section = !previous || entry->level > 0 || entry->parent != previous->parent ||
                              !entry->generated != !previous->generated;
        *overflow_at(overflow, count++) = item;
        previous = entry;
    }
    return g_array_set_size(overflow, count);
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
static inline struct index_size measure_repeats(GArray *entries, int at, int last)
{
    struct index_size size = {0};

    for (at = index_entry_at(entries, at)->parent; at > last;
         at = index_entry_at(entries, at)->parent) {
        const char *line = index_entry_at(entries, at)->continued;

        size = index_size_add(size, index_size_of_line(line, strlen(line)));
    }
    return size;
}

/* `used` includes the headings that the item has to repeat. */
static gboolean needs_new_page(GArray *entries, const struct overflow *item, struct index_size used,
                               struct index_size room)
{
    gboolean goes_whole =
        item->starts_section &&
        index_size_fits(index_size_add(measure_repeats(entries, item->at, NO_ENTRY), item->whole),
                        room);

    return !item->follows_heading &&
           !index_size_fits(index_size_add(used, goes_whole ? item->whole : item->least), room);
}

/* The first item from `first` on that its page has no room for, or the number of items. */
static guint fill_page(GArray *entries, GArray *overflow, guint first, struct index_size room)
{
    struct index_size used = {0};
    int last = NO_ENTRY;
    guint end = first;

    for (; end < overflow->len; end++) {
        const struct overflow *item = overflow_at(overflow, end);

        used = index_size_add(used, measure_repeats(entries, item->at, last));
        if (end > first && needs_new_page(entries, item, used, room))
            break;
        used = index_size_add(used, index_entry_at(entries, item->at)->size);
        last = item->at;
    }
    return end;
}

/*
 * If pages were always full, one more generated line would shift every later page, and each would
 * have to be stored and copied again. So of the last few such lines, the one with the least
 * checksum starts the next page, and it goes on doing so while lines come and go before it.
 */
static guint steady_cut(GArray *entries, GArray *overflow, guint first, guint end)
{
    guint32 least = G_MAXUINT32;
    guint next = end;

    for (guint i = end; i < overflow->len && i >= end - (end - first) / SLACK_SHARE; i--) {
        const struct index_entry *entry = index_entry_at(entries, overflow_at(overflow, i)->at);

        if (!entry->generated || !entry->topic)
            break;
        if (entry->topic->path_sum < least) {
            least = entry->topic->path_sum;
            next = i;
        }
    }
    return next;
}

/* Gives up, and returns FALSE, if it takes more than `max_pages`. */
static gboolean cut(GArray *entries, GArray *overflow, struct index_size room, guint max_pages,
                    GArray *spans)
{
    g_array_set_size(spans, 0);
    for (guint first = 0, end; first < overflow->len; first = end) {
        if (spans->len == max_pages)
            return FALSE;
        end = steady_cut(entries, overflow, first, fill_page(entries, overflow, first, room));

        struct index_span span = {overflow_at(overflow, first)->at,
                                  overflow_at(overflow, end - 1)->at + 1, 0};
        g_array_append_val(spans, span);
    }
    return TRUE;
}

GArray *index_paging_cut(GArray *entries, struct index_size page, guint max_pages)
{
    g_autoptr(GArray) overflow = find_overflow(entries);
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(struct index_span));
    /* One marker opens the page, and another its generated lines. */
    struct index_size room = {page.lines - 2, page.chars - 2 * (gsize)INDEX_MARKER_CHARS};

    add_up_sections(overflow);
    /* Growing in fixed steps, rather than to fit, keeps the cuts where they are for longer. */
    while (overflow->len > max_pages * room.lines ||
           !cut(entries, overflow, room, max_pages, spans))
        room = index_size_part(room, 3, 2);
    return spans;
}
