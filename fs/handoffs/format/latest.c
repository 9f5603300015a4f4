#include "fs/handoffs/format/latest.h"

#include "fs/handoffs/format/latest_entries.h"
#include "fs/handoffs/format/latest_wording.h"
#include "fs/handoffs/format/title.h"
#include "store/base/bytes.h"
#include "store/text/fence.h"
#include "store/text/utf8.h"

#define MAX_NAMES 8
#define EXCERPT_SHARERS 3 /* an excerpt gets at least a third of the room that is left */
#define ENTRY_ROOM 300
#define MIN_EXCERPT 200
#define ENDING_SHARE 10
#define ORDINAL_ROOM sizeof("\n" LATEST_SEPARATOR "999/999 ")

/* An item's part of the text, without its ordinal. */
struct block {
    const struct latest_item *item;
    char *text;
};

struct layout {
    struct latest_view *view;
    GArray *blocks;            /* struct block */
    char *parts[LATEST_PARTS]; /* NULL until each is placed */
    char *entries;
    gsize budget, room;
};

static void item_free(gpointer data)
{
    struct latest_item *item = data;

    g_free(item->name);
    g_free(item->consumed_name);
    g_free(item->provenance);
    g_free(item->drift);
    g_free(item->remark);
    g_ptr_array_unref(item->decisions);
    bytes_replace(&item->text, NULL);
    g_free(item);
}

struct latest_view *latest_view_new(const char *project, const char *folder)
{
    struct latest_view *view = g_new0(struct latest_view, 1);

    view->project = text_escape(project);
    view->folder = text_escape(folder);
    view->items = g_ptr_array_new_with_free_func(item_free);
    for (int i = 0; i < LATEST_ASIDES; i++)
        view->asides[i].names = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < LATEST_PARTS; i++)
        view->parts[i].entries = g_ptr_array_new_with_free_func(g_free);
    return view;
}

void latest_view_free(struct latest_view *view)
{
    g_free(view->project);
    g_free(view->folder);
    g_ptr_array_unref(view->items);
    for (int i = 0; i < LATEST_ASIDES; i++)
        g_ptr_array_unref(view->asides[i].names);
    for (int i = 0; i < LATEST_PARTS; i++) {
        g_ptr_array_unref(view->parts[i].entries);
        g_free(view->parts[i].rest);
    }
    g_free(view);
}

struct latest_item *latest_view_add(struct latest_view *view, enum latest_reason reason)
{
    struct latest_item *item = g_new0(struct latest_item, 1);

    item->reason = reason;
    item->decisions = g_ptr_array_new();
    g_ptr_array_add(view->items, item);
    return item;
}

void latest_view_mention(struct latest_view *view, enum latest_aside aside, const char *name)
{
    if (view->asides[aside].count++ < MAX_NAMES)
        g_ptr_array_add(view->asides[aside].names, text_escape(name));
}

void latest_view_add_entry(struct latest_view *view, enum latest_part_kind kind, char *text,
                           gint64 handoff)
{
    g_ptr_array_add(view->parts[kind].entries, text);
    for (guint i = 0; handoff && i < view->items->len; i++) {
        struct latest_item *item = view->items->pdata[i];

        if (item->entry == handoff)
            g_ptr_array_add(item->decisions, text);
    }
}

/* A field of a separator, which must not be able to add a field of its own. */
static char *field(const char *text)
{
    g_autofree char *escaped = text_escape(text);
    GString *out = g_string_new(escaped);

    g_string_replace(out, "|", "\\x7c", 0);
    return g_string_free(out, FALSE);
}

static char *block_text(const struct latest_item *item, const char *name, const char *mark,
                        const char *drift, GBytes *text)
{
    g_autofree char *raw = bytes_to_text(text);
    g_autofree char *body = latest_quote(g_strchomp(raw));
    g_autofree char *safe_name = field(name);
    g_autofree char *provenance = field(item->provenance);

    return g_strdup_printf("%s | %s%s" LATEST_TAG_FORMAT "\n%s%s%s%s\n", safe_name, provenance,
                           mark, latest_checksum(body), drift ? LATEST_DRIFT : "",
                           drift ? drift : "", drift ? "\n" : "", body);
}

/* Takes `text`. */
static gboolean try_to_fit(struct layout *layout, const struct latest_item *item, char *text)
{
    struct block block = {item, text};
    gsize cost = fence_cost(text) + ORDINAL_ROOM;

    if (cost > layout->room) {
        g_free(text);
        return FALSE;
    }
    layout->room -= cost;
    g_array_append_val(layout->blocks, block);
    return TRUE;
}

static gboolean place_whole(struct layout *layout, const struct latest_item *item)
{
    static const char *const marks[] = {
        [LATEST_DELIVER] = "",
        [LATEST_PEEK] = " | pending",
        [LATEST_LATE] = " | arrived after this session began, stays pending",
        [LATEST_OWN] = LATEST_OWN_MARK,
        [LATEST_HELD] = " | taken by this session",
    };
    gboolean faithful;

    /* UTF-16 can halve in size. */
    if (item->reason == LATEST_LISTED || !item->text ||
        g_bytes_get_size(item->text) / 2 > layout->room)
        return FALSE;

    g_autoptr(GBytes) text = text_decode(item->text, &faithful);
    const char *name = item->reason == LATEST_DELIVER ? item->consumed_name : item->name;
    const char *mark =
        item->reason == LATEST_OWN && item->is_taken ? LATEST_OWN_TAKEN_MARK : marks[item->reason];
    /* The handoff itself matters more than what git says of it. */
    return faithful && (try_to_fit(layout, item, block_text(item, name, mark, item->drift, text)) ||
                        try_to_fit(layout, item, block_text(item, name, mark, NULL, text)));
}

static void place_excerpt(struct layout *layout, const struct latest_item *item, gsize share)
{
    const char *mark = item->is_taken ? " | excerpt: read the file for the rest"
                                      : " | excerpt, stays pending: read the file for the rest";
    gsize overhead = strlen(item->name) + strlen(item->provenance) + strlen(mark) +
                     MIN_EXCERPT / 2 +
                     (item->drift ? sizeof LATEST_DRIFT + strlen(item->drift) : 0);
    gboolean faithful = FALSE;
    g_autoptr(GBytes) text = item->text ? text_decode(item->text, &faithful) : NULL;

    if (!faithful || share < overhead + MIN_EXCERPT)
        return;

    g_autoptr(GBytes) excerpt = handoff_excerpt(text, share - overhead, layout->view->titles);
    if (!bytes_are_blank(excerpt))
        try_to_fit(layout, item, block_text(item, item->name, mark, item->drift, excerpt));
}

static void place_part(struct layout *layout, enum latest_part_kind kind, gsize most)
{
    layout->parts[kind] =
        latest_part_text(&layout->view->parts[kind], kind,
                         MIN(MIN(layout->room, most), layout->budget / LATEST_PART_SHARE));
    layout->room -= fence_cost(layout->parts[kind]);
}

/* A handoff is shown whole only if that leaves room to name those that are not. */
static void place_whole_ones(struct layout *layout)
{
    const GPtrArray *items = layout->view->items;
    guint listed = 1;

    for (guint i = 0; i < items->len; i++)
        listed += ((const struct latest_item *)items->pdata[i])->reason == LATEST_LISTED;

    gsize kept =
        MIN((gsize)MIN(listed, LATEST_MAX_ENTRIES) * ENTRY_ROOM, layout->room / LATEST_PART_SHARE);
    layout->room -= kept;
    for (guint i = 0; i < items->len; i++) {
        struct latest_item *item = items->pdata[i];

        item->whole = place_whole(layout, item);
    }
    layout->room += kept;
}

static void place_excerpts(struct layout *layout)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();

    for (guint i = 0; i < layout->view->items->len; i++) {
        struct latest_item *item = layout->view->items->pdata[i];

        if (!item->whole && item->reason != LATEST_LISTED)
            g_ptr_array_add(left, item);
    }
    for (guint i = 0; i < left->len; i++)
        place_excerpt(layout, left->pdata[i], layout->room / MIN(left->len - i, EXCERPT_SHARERS));
}

/* Excerpts fill whatever room there is, so they come last. */
static void place_all(struct layout *layout)
{
    place_part(layout, LATEST_ANSWERS, G_MAXSIZE);
    place_part(layout, LATEST_GLOBAL, LATEST_GLOBAL_BYTES);
    place_whole_ones(layout);
    layout->entries = latest_entries_text(layout->view, layout->room);
    layout->room -= fence_cost(layout->entries);
    place_part(layout, LATEST_CHECKPOINT, G_MAXSIZE);
    place_part(layout, LATEST_REPOSITORY, G_MAXSIZE);
    place_excerpts(layout);
}

static char *header(const struct latest_view *view, guint delivered)
{
    g_autofree char *effect =
        delivered ? g_strdup_printf("%u delivered, and now marked taken.", delivered)
                  : g_strdup(view->parts[LATEST_ANSWERS].shown ? "This read takes no handoff."
                                                               : "This read changes nothing.");

    return g_strdup_printf(LATEST_TITLE "%s\n%s " LATEST_CAVEAT "\n" LATEST_FOLDER "%s.\n",
                           view->project, effect, view->folder);
}

/* With at most `most` names a line. Empty if there is nothing to say. */
static char *footer(const struct latest_view *view, guint most)
{
    GString *out = g_string_new(NULL);

    for (int aside = 0; aside < LATEST_ASIDES; aside++) {
        const GPtrArray *names = view->asides[aside].names;
        guint count = view->asides[aside].count;
        guint named = MIN(names->len, most);

        if (count == 0)
            continue;
        g_string_append(out, out->len ? "" : "\n" LATEST_FOOTER "\n");
        g_string_append(out, latest_aside_label(aside));
        for (guint i = 0; i < named; i++)
            g_string_append_printf(out, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
        if (named < count)
            g_string_append_printf(out, named ? " (%u in all)" : "%u", count);
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, FALSE);
}

static void append_footer(GString *out, const struct latest_view *view, gsize budget)
{
    for (int most = MAX_NAMES; most >= 0; most--) {
        g_autofree char *text = footer(view, (guint)most);

        if (fence_cost(out->str) + fence_cost(text) <= budget) {
            g_string_append(out, text);
            return;
        }
    }
}

/* What is left for the handoffs. */
static gsize room_for_blocks(const struct latest_view *view, gsize budget)
{
    g_autofree char *head = header(view, 999);
    g_autofree char *foot = footer(view, MAX_NAMES);
    gsize kept = fence_cost(head) + MIN(fence_cost(foot), budget / 4);

    return budget > kept ? budget - kept : 0;
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    gint64 one = ((const struct block *)a)->item->mtime;
    gint64 other = ((const struct block *)b)->item->mtime;

    return (one < other) - (one > other);
}

static void append_blocks(GString *out, const struct layout *layout)
{
    GArray *blocks = layout->blocks;
    guint delivered = 0;

    g_array_sort(blocks, newest_first);
    for (guint i = 0; i < blocks->len; i++) {
        const struct latest_item *item = g_array_index(blocks, struct block, i).item;

        delivered += item->whole && item->reason == LATEST_DELIVER;
    }

    g_autofree char *head = header(layout->view, delivered);
    g_string_append(out, head);
    g_string_append(out, layout->parts[LATEST_ANSWERS]);
    for (guint i = 0; i < blocks->len; i++) {
        g_autofree char *text = g_array_index(blocks, struct block, i).text;

        g_string_append_printf(out, "\n" LATEST_SEPARATOR "%u/%u %s", i + 1, blocks->len, text);
    }
}

static void drop_repeated_decisions(struct latest_view *view)
{
    for (guint i = 0; i < view->items->len; i++) {
        const struct latest_item *item = view->items->pdata[i];

        for (guint j = 0; item->whole && j < item->decisions->len; j++)
            g_ptr_array_remove(view->parts[LATEST_DECISIONS].entries, item->decisions->pdata[j]);
        g_ptr_array_set_size(item->decisions, 0);
    }
}

/* Each part that has entries gets an equal share of the room, and what the others do not need. */
static void append_ending(GString *out, struct latest_view *view, gsize budget)
{
    gsize room = MIN(budget / ENDING_SHARE, budget - MIN(budget, fence_cost(out->str)));
    gsize kept[LATEST_PARTS];
    guint sharers = 0;

    for (int kind = LATEST_LESSONS; kind < LATEST_PARTS; kind++)
        sharers += view->parts[kind].entries->len > 0;

    gsize share = room / MAX(sharers, 1);
    for (int kind = LATEST_LESSONS; kind < LATEST_PARTS; kind++) {
        g_autofree char *text = latest_part_text(&view->parts[kind], kind, share);

        kept[kind] = fence_cost(text);
        room -= kept[kind];
    }
    for (int kind = LATEST_LESSONS; kind < LATEST_PARTS; kind++) {
        g_autofree char *text = latest_part_text(&view->parts[kind], kind, room + kept[kind]);

        room = room + kept[kind] - fence_cost(text);
        g_string_append(out, text);
    }
}

GBytes *latest_render(struct latest_view *view, gsize most)
{
    gsize budget = most - MIN(most, FENCE_SIZE);
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(struct block));
    struct layout layout = {view, blocks, .budget = budget, .room = room_for_blocks(view, budget)};
    GString *out = g_string_new(NULL);

    place_all(&layout);
    if (blocks->len)
        append_blocks(out, &layout);
    else
        g_string_append_printf(out,
                               view->has_pending && *layout.entries ? LATEST_TITLE "%s\n%s"
                                                                    : LATEST_NOTHING "%s.\n%s",
                               view->project, layout.parts[LATEST_ANSWERS]);
    g_string_append(out, layout.entries);
    budget -= fence_cost(layout.parts[LATEST_GLOBAL]);
    g_string_append(out, layout.parts[LATEST_CHECKPOINT]);
    g_string_append(out, layout.parts[LATEST_REPOSITORY]);
    append_footer(out, view, budget);
    drop_repeated_decisions(view);
    append_ending(out, view, budget);
    g_string_append(out, layout.parts[LATEST_GLOBAL]);
    g_free(layout.entries);
    for (int i = 0; i < LATEST_PARTS; i++)
        g_free(layout.parts[i]);
    return fence_protect(g_string_free_to_bytes(out));
}

gboolean latest_view_has_news(const struct latest_view *view)
{
    for (int i = 0; i < LATEST_PARTS; i++)
        if (view->parts[i].shown)
            return TRUE;
    return view->items->len > 0;
}
