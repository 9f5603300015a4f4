#include "fs/handoffs/format/latest.h"

#include "fs/handoffs/format/latest_wording.h"
#include "fs/handoffs/format/title.h"
#include "store/base/bytes.h"
#include "store/text/fence.h"
#include "store/text/utf8.h"

#define MAX_NAMES 8
#define MAX_STALE_NAMES 3
#define MIN_EXCERPT 200
#define PART_SHARE 4 /* answers, and each of the notices, take a quarter of the budget at most */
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
    gsize budget, room;
};

static void item_free(gpointer data)
{
    struct latest_item *item = data;

    g_free(item->name);
    g_free(item->consumed_name);
    g_free(item->provenance);
    g_free(item->drift);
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

gboolean latest_view_count_only(struct latest_view *view, enum latest_aside aside)
{
    guint most = aside == LATEST_UNASSIGNED ? 0
                 : aside == LATEST_STALE    ? MAX_STALE_NAMES
                                            : MAX_NAMES;
    gboolean is_full = view->asides[aside].count >= most;

    view->asides[aside].count += is_full;
    return is_full;
}

void latest_view_mention(struct latest_view *view, enum latest_aside aside, const char *name)
{
    if (latest_view_count_only(view, aside))
        return;
    view->asides[aside].count++;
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
        [LATEST_AGAIN] = " | again: the session that took it ended with no handoff and no commit",
        [LATEST_SEEN] = " | already marked done; this terminal has had it before",
    };
    gboolean faithful;

    /* UTF-16 can halve in size. */
    if (!item->text || g_bytes_get_size(item->text) / 2 > layout->room)
        return FALSE;

    g_autoptr(GBytes) text = text_decode(item->text, &faithful);
    const char *name = item->reason == LATEST_DELIVER ? item->consumed_name : item->name;
    const char *mark = marks[item->reason];
    /* The handoff itself matters more than what git says of it. */
    return faithful && (try_to_fit(layout, item, block_text(item, name, mark, item->drift, text)) ||
                        try_to_fit(layout, item, block_text(item, name, mark, NULL, text)));
}

static gboolean place_excerpt(struct layout *layout, const struct latest_item *item, gsize share)
{
    static const char mark[] = " | excerpt, stays pending: read the file for the rest";
    gsize overhead = strlen(item->name) + strlen(item->provenance) + sizeof mark + MIN_EXCERPT / 2 +
                     (item->drift ? sizeof LATEST_DRIFT + strlen(item->drift) : 0);
    gboolean faithful = FALSE;
    g_autoptr(GBytes) text = item->text ? text_decode(item->text, &faithful) : NULL;

    if (!faithful || share < overhead + MIN_EXCERPT)
        return FALSE;

    g_autoptr(GBytes) excerpt = handoff_excerpt(text, share - overhead, layout->view->titles);
    return !bytes_are_blank(excerpt) &&
           try_to_fit(layout, item, block_text(item, item->name, mark, item->drift, excerpt));
}

static gboolean is_pending(const struct latest_item *item)
{
    return item->reason != LATEST_AGAIN && item->reason != LATEST_SEEN;
}

static void place_part(struct layout *layout, enum latest_part_kind kind)
{
    if (layout->parts[kind])
        return;
    layout->parts[kind] = latest_part_text(&layout->view->parts[kind], kind,
                                           MIN(layout->room, layout->budget / PART_SHARE));
    layout->room -= fence_cost(layout->parts[kind]);
}

/* Excerpts fill whatever room there is, so the notices come first. */
static void place_excerpts(struct layout *layout, GPtrArray *left)
{
    place_part(layout, LATEST_CHECKPOINT);
    place_part(layout, LATEST_REPOSITORY);
    for (guint i = 0; i < left->len; i++) {
        const struct latest_item *item = left->pdata[i];
        gsize share = layout->room / MIN(left->len - i, MAX_STALE_NAMES);

        if (!place_excerpt(layout, item, share))
            latest_view_mention(layout->view, LATEST_UNSHOWN, item->name);
    }
    g_ptr_array_set_size(left, 0);
}

static void place_items(struct layout *layout)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();

    for (guint i = 0; i < layout->view->items->len; i++) {
        struct latest_item *item = layout->view->items->pdata[i];

        /* A part of what is pending matters more than the whole of what was consumed. */
        if (!is_pending(item))
            place_excerpts(layout, left);
        item->whole = place_whole(layout, item);
        if (!item->whole && is_pending(item))
            g_ptr_array_add(left, item);
        else if (!item->whole)
            latest_view_mention(layout->view, LATEST_TAKEN, item->name);
    }
    place_excerpts(layout, left);
}

static char *header(const struct latest_view *view, guint delivered)
{
    g_autofree char *effect =
        delivered ? g_strdup_printf("%u delivered, and now marked done.", delivered)
                  : g_strdup(view->parts[LATEST_ANSWERS].shown ? "This read marks no handoff done."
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

/* What is left for the handoffs. The footer can still grow by the names of those left out. */
static gsize room_for_blocks(const struct latest_view *view, gsize budget)
{
    g_autofree char *head = header(view, 999);
    g_autofree char *foot = footer(view, MAX_NAMES);
    gsize kept = fence_cost(head) + MIN(fence_cost(foot) + 400, budget / 4);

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

    place_part(&layout, LATEST_ANSWERS);
    place_items(&layout);
    if (blocks->len || view->asides[LATEST_UNSHOWN].count || view->asides[LATEST_STALE].count)
        append_blocks(out, &layout);
    else
        g_string_append_printf(out, LATEST_NOTHING "%s.\n%s", view->project,
                               layout.parts[LATEST_ANSWERS]);
    g_string_append(out, layout.parts[LATEST_CHECKPOINT]);
    g_string_append(out, layout.parts[LATEST_REPOSITORY]);
    append_footer(out, view, budget);
    drop_repeated_decisions(view);
    append_ending(out, view, budget);
    for (int i = 0; i < LATEST_PARTS; i++)
        g_free(layout.parts[i]);
    return fence_protect(g_string_free_to_bytes(out));
}
