/*
 * Which entries stay on the index. Each kind of entry waits in a queue, newest first, and a topic
 * that agents read also waits in a queue of its own. The queues take turns by their shares of the
 * room, so none can crowd out another, and what one does not need goes to the rest.
 *
 * An entry never stays without the headings above it, and a short run of notes moves as one.
 */
#include "fs/memory/format/index_layout.h"

enum {
    QUEUE_USED = INDEX_KIND_RETIRED,
    QUEUES
}; /* the retired have no queue */

static const guint shares[QUEUES] = {
    [INDEX_KIND_PINNED] = 16, [INDEX_KIND_NOTICE] = 1, [INDEX_KIND_PERSONAL] = 2,
    [INDEX_KIND_TOPIC] = 1,   [INDEX_KIND_NOTE] = 1,   [QUEUE_USED] = 2,
};

/* Parts of a page: the most that a short run takes, and that may stay empty to keep one whole. */
#define SHORT_RUN_SHARE 8
#define GAP_SHARE 16

struct ticket {
    gint64 time, topic_time;
    int at;
};

struct queue {
    struct ticket *heap; /* so that of 10,000 only the few that get in are ever put in order */
    guint length;
    guint64 spent;
};

/* The entries [start, end), and their size with the headings that they would bring along. */
struct claim {
    int start, end;
    struct index_size size;
};

struct chooser {
    GArray *entries;
    struct queue queues[QUEUES];
    struct index_size room, used, short_run;
    gsize run_chars; /* what one more run on the index can add to its marker */
};

static gboolean comes_before(const struct ticket *a, const struct ticket *b)
{
    if (a->time != b->time)
        return a->time > b->time;
    return a->topic_time != b->topic_time ? a->topic_time > b->topic_time : a->at < b->at;
}

static void sift_down(struct queue *queue, guint at)
{
    struct ticket *tickets = queue->heap, sinking = tickets[at];

    for (guint child; (child = 2 * at + 1) < queue->length; at = child) {
        child += child + 1 < queue->length && comes_before(&tickets[child + 1], &tickets[child]);
        if (!comes_before(&tickets[child], &sinking))
            break;
        tickets[at] = tickets[child];
    }
    tickets[at] = sinking;
}

static void put_in_order(struct queue *queue)
{
    for (guint at = queue->length / 2; at-- > 0;)
        sift_down(queue, at);
}

static void enqueue(struct queue *queue, struct ticket ticket)
{
    queue->heap[queue->length++] = ticket;
}

static void drop_first(struct queue *queue)
{
    queue->heap[0] = queue->heap[--queue->length];
    sift_down(queue, 0);
}

static void fill_queues(struct chooser *chooser)
{
    for (int at = 0; at < (int)chooser->entries->len; at++) {
        const struct index_entry *entry = index_entry_at(chooser->entries, at);
        struct ticket ticket = {entry->time, entry->topic ? entry->topic->mtime : G_MININT64, at};

        /* Any other heading comes along with what is under it. */
        if (entry->kind == INDEX_KIND_RETIRED ||
            (!entry->topic && index_entry_has_children(chooser->entries, at)))
            continue;
        enqueue(&chooser->queues[entry->kind], ticket);
        ticket.time = entry->used;
        if (entry->used)
            enqueue(&chooser->queues[QUEUE_USED], ticket);
    }
    for (struct queue *queue = chooser->queues; queue < chooser->queues + QUEUES; queue++)
        put_in_order(queue);
}

static gboolean is_plain_note(const struct chooser *chooser, int at)
{
    const struct index_entry *entry =
        at >= 0 && at < (int)chooser->entries->len ? index_entry_at(chooser->entries, at) : NULL;

    return entry && entry->kind == INDEX_KIND_NOTE && entry->level == 0 && !entry->topic;
}

/* The run of notes that the entry is in, if that is short; else the entry alone. */
static struct claim find_run(const struct chooser *chooser, int at)
{
    struct claim alone = {at, at + 1, index_entry_at(chooser->entries, at)->size}, run = alone;

    while (is_plain_note(chooser, at) && index_size_fits(run.size, chooser->short_run)) {
        if (is_plain_note(chooser, run.start - 1))
            run.size =
                index_size_add(run.size, index_entry_at(chooser->entries, --run.start)->size);
        else if (is_plain_note(chooser, run.end))
            run.size = index_size_add(run.size, index_entry_at(chooser->entries, run.end++)->size);
        else
            return run;
    }
    return alone;
}

static gsize run_cost(const struct chooser *chooser, int at)
{
    const struct index_entry *entry = index_entry_at(chooser->entries, at);

    if (at == 0 || entry->generated || entry[-1].in_front || entry->parent == at - 1)
        return 0;
    return chooser->run_chars;
}

static struct claim find_claim(const struct chooser *chooser, int at)
{
    struct claim claim = find_run(chooser, at);

    claim.size.chars += run_cost(chooser, claim.start);
    while ((at = index_entry_at(chooser->entries, at)->parent) != NO_ENTRY &&
           !index_entry_at(chooser->entries, at)->in_front) {
        claim.size = index_size_add(claim.size, index_entry_at(chooser->entries, at)->size);
        claim.size.chars += run_cost(chooser, at);
    }
    return claim;
}

static gboolean has_room(const struct chooser *chooser, struct index_size size)
{
    return index_size_fits(index_size_add(chooser->used, size), chooser->room);
}

/* Takes out all that are too large by now, which is quicker than coming to each in its turn. */
static void drop_hopeless(const struct chooser *chooser, struct queue *queue)
{
    struct ticket *tickets = queue->heap;
    guint kept = 0;

    for (guint i = 0; i < queue->length; i++)
        if (has_room(chooser, index_entry_at(chooser->entries, tickets[i].at)->size))
            tickets[kept++] = tickets[i];
    queue->length = kept;
    put_in_order(queue);
}

/* Finds the first in the queue that is still to be placed and that there is room for. */
static gboolean find_next(const struct chooser *chooser, struct queue *queue, struct claim *claim)
{
    while (queue->length > 0) {
        int at = queue->heap[0].at;
        const struct index_entry *entry = index_entry_at(chooser->entries, at);

        *claim = find_claim(chooser, at);
        if (!entry->in_front && has_room(chooser, claim->size))
            return TRUE;
        if (entry->in_front || has_room(chooser, entry->size))
            drop_first(queue);
        else
            drop_hopeless(chooser, queue);
    }
    return FALSE;
}

static void admit(struct chooser *chooser, struct claim claim)
{
    chooser->used = index_size_add(chooser->used, claim.size);
    for (int at = claim.start + 1; at < claim.end; at++)
        index_entry_at(chooser->entries, at)->in_front = TRUE;
    for (int at = claim.start; at != NO_ENTRY; at = index_entry_at(chooser->entries, at)->parent)
        index_entry_at(chooser->entries, at)->in_front = TRUE;
}

/* The turn goes to the queue that will then have had the least for its share. */
static gboolean take_turn(struct chooser *chooser)
{
    struct queue *winner = NULL;
    struct claim won, claim;
    guint64 least = G_MAXUINT64;

    for (guint i = 0; i < QUEUES; i++) {
        struct queue *queue = &chooser->queues[i];

        if (!find_next(chooser, queue, &claim))
            continue;

        /* It is charged by the limit of which it takes the greater part. */
        guint64 spent = queue->spent + MAX(claim.size.lines * chooser->room.chars,
                                           claim.size.chars * chooser->room.lines) /
                                           shares[i];
        if (spent < least) {
            least = spent;
            winner = queue;
            won = claim;
        }
    }
    if (winner) {
        winner->spent = least;
        admit(chooser, won);
    }
    return winner != NULL;
}

static void fill(struct chooser *chooser)
{
    fill_queues(chooser);
    while (take_turn(chooser))
        continue;
}

/* Two numbers of lines and their commas. The entries of the notes come before the generated. */
static gsize measure_run(GArray *entries)
{
    gsize digits = 1;
    guint lines = 0;

    for (int at = 0; at < (int)entries->len && !index_entry_at(entries, at)->generated; at++)
        lines = index_entry_at(entries, at)->end;
    for (; lines >= 10; lines /= 10)
        digits++;
    return 2 * (digits + 1);
}

struct index_size index_front_page_choose(GArray *entries, struct index_size room,
                                          struct index_size page)
{
    struct chooser chooser = {
        .entries = entries,
        .room = room,
        .short_run = index_size_part(page, 1, SHORT_RUN_SHARE),
        .run_chars = measure_run(entries),
    };

    /* The first run is there even if it is empty. */
    chooser.used.chars = chooser.run_chars;
    for (guint i = 0; i < QUEUES; i++)
        chooser.queues[i].heap = g_new(struct ticket, entries->len);
    for (int at = 0; at < (int)entries->len; at++)
        index_entry_at(entries, at)->in_front = FALSE;
    fill(&chooser);
    chooser.short_run = (struct index_size){0};
    if (has_room(&chooser, index_size_part(page, 1, GAP_SHARE)))
        fill(&chooser);
    for (guint i = 0; i < QUEUES; i++)
        g_free(chooser.queues[i].heap);
    return chooser.used;
}
