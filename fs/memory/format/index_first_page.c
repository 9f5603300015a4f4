/* Which entries stay on the index. An entry never stays without the headings above it. */
#include "fs/memory/format/index_layout.h"

/* The entries between one heading and the next. */
struct section {
    int start, end;
    struct index_size size;
    gboolean split;
    gboolean passed_over;
};

struct chooser {
    GArray *entries;
    struct section *sections; /* by heading, after that of the notes before any heading */
    struct index_size room, used, page;
    gsize run_chars; /* what one more run on the index can add to its marker */
};

/* Any other heading comes along with what is under it. */
static gboolean competes(GArray *entries, int at)
{
    const struct index_entry *entry = index_entry_at(entries, at);

    return entry->level == 0 || entry->topic || at + 1 == (int)entries->len ||
           index_entry_at(entries, at + 1)->parent != at;
}

static gboolean yields_to_notes(const struct index_entry *entry)
{
    return entry->generated && !entry->newest;
}

static gboolean ranks_before(GArray *entries, int a_at, int b_at)
{
    const struct index_entry *a = index_entry_at(entries, a_at);
    const struct index_entry *b = index_entry_at(entries, b_at);

    if (a->tier != b->tier)
        return a->tier < b->tier;
    if (yields_to_notes(a) != yields_to_notes(b))
        return yields_to_notes(b);
    if (a->time != b->time)
        return a->time > b->time;
    if (a->newest != b->newest)
        return a->newest;
    return a_at < b_at;
}

/* NULL for an entry that is on its own. */
static struct section *section_of(const struct chooser *chooser, const struct index_entry *entry)
{
    if (entry->generated || entry->level > 0 || entry->tier == INDEX_TIER_FRONTMATTER)
        return NULL;
    return &chooser->sections[entry->parent + 1];
}

static void find_sections(struct chooser *chooser, int notes)
{
    for (int at = 0; at < notes; at++) {
        const struct index_entry *entry = index_entry_at(chooser->entries, at);
        struct section *section = section_of(chooser, entry);

        if (!section)
            continue;
        if (section->end == 0)
            section->start = at;
        section->end = at + 1;
        section->size = index_size_add(section->size, entry->size);
    }
}

static gsize run_cost(const struct chooser *chooser, int at)
{
    const struct index_entry *entry = index_entry_at(chooser->entries, at);

    if (at == 0 || entry->generated || entry[-1].in_front || entry->parent == at - 1)
        return 0;
    return chooser->run_chars;
}

/* Puts entries [start, end), which are `size` together, in front if there is room. */
static gboolean admit(struct chooser *chooser, int start, int end, struct index_size size)
{
    GArray *entries = chooser->entries;
    struct index_size used = index_size_add(chooser->used, size);
    int parent = index_entry_at(entries, start)->parent;

    used.chars += run_cost(chooser, start);
    for (int at = parent; at != NO_ENTRY; at = index_entry_at(entries, at)->parent) {
        if (index_entry_at(entries, at)->in_front)
            break;
        used = index_size_add(used, index_entry_at(entries, at)->size);
        used.chars += run_cost(chooser, at);
    }
    if (!index_size_fits(used, chooser->room))
        return FALSE;

    chooser->used = used;
    for (int at = start; at < end; at++)
        index_entry_at(entries, at)->in_front = TRUE;
    for (int at = parent; at != NO_ENTRY; at = index_entry_at(entries, at)->parent)
        index_entry_at(entries, at)->in_front = TRUE;
    return TRUE;
}

static gboolean may_split(const struct chooser *chooser, const struct section *section)
{
    return !index_size_fits(section->size, chooser->page) ||
           index_size_fits(chooser->used, index_size_part(chooser->room, 3, 4));
}

static void consider(struct chooser *chooser, int at)
{
    const struct index_entry *entry = index_entry_at(chooser->entries, at);
    struct section *section = section_of(chooser, entry);

    if (entry->in_front || (section && section->passed_over))
        return;
    if (section && !section->split && entry->tier == INDEX_TIER_PLAIN) {
        if (admit(chooser, section->start, section->end, section->size))
            return;
        section->passed_over = !may_split(chooser, section);
        if (section->passed_over)
            return;
    }
    if (admit(chooser, at, at + 1, entry->size) && section)
        section->split = TRUE;
}

/* A note that cannot fit still decides what becomes of its section. */
static gboolean is_hopeless(const struct chooser *chooser, int at)
{
    const struct index_entry *entry = index_entry_at(chooser->entries, at);

    return entry->generated &&
           !index_size_fits(index_size_add(chooser->used, entry->size), chooser->room);
}

/*
 * Considers the candidates, best first. This is a quicksort that drops what can no longer fit
 * before it goes on, so that of many topics only the few that get in are ever put in order.
 */
static void consider_all(struct chooser *chooser, int *candidates, int count)
{
    while (count > 0) {
        int pivot = candidates[g_random_int_range(0, count)];
        int better = 0, kept = 0;

        for (int i = 0; i < count; i++) {
            int at = candidates[i];

            if (at == pivot || is_hopeless(chooser, at))
                continue;
            candidates[kept++] = at;
            if (ranks_before(chooser->entries, at, pivot)) {
                candidates[kept - 1] = candidates[better];
                candidates[better++] = at;
            }
        }
        consider_all(chooser, candidates, better);
        consider(chooser, pivot);
        candidates += better;
        count = kept - better;
    }
}

/* The entries of the notes come before the generated ones. */
static int count_notes(GArray *entries)
{
    int count = 0;

    while (count < (int)entries->len && !index_entry_at(entries, count)->generated)
        count++;
    return count;
}

/* Two numbers and their commas. */
static gsize measure_run(guint lines)
{
    gsize digits = 1;

    for (; lines >= 10; lines /= 10)
        digits++;
    return 2 * (digits + 1);
}

void index_first_page_choose(GArray *entries, struct index_size room, struct index_size page)
{
    int notes = count_notes(entries), count = 0;
    g_autofree struct section *sections = g_new0(struct section, notes + 1);
    g_autofree int *candidates = g_new(int, entries->len);
    struct chooser chooser = {
        .entries = entries,
        .sections = sections,
        .room = room,
        .page = page,
        .run_chars = measure_run(notes > 0 ? index_entry_at(entries, notes - 1)->end : 0),
    };

    /* The first run is there even if it is empty. */
    chooser.used.chars = chooser.run_chars;
    for (int at = 0; at < (int)entries->len; at++) {
        index_entry_at(entries, at)->in_front = FALSE;
        if (competes(entries, at))
            candidates[count++] = at;
    }
    find_sections(&chooser, notes);
    consider_all(&chooser, candidates, count);
}
