#include "fs/views/latest.h"

#include "fs/views/latest_format.h"
#include "store/base/bytes.h"
#include "store/text/encoding.h"
#include "store/text/handoff.h"
#include "store/text/lines.h"

#define MAX_NAMES 8
#define MAX_STALE_NAMES 3
#define MIN_EXCERPT 200
#define ORDINAL_ROOM sizeof("\n" LATEST_SEPARATOR "999/999 ")

/* An item's part of the text, without its ordinal. */
struct block {
    const struct latest_item *item;
    char *text;
};

struct layout {
    struct latest_view *view;
    GArray *blocks; /* struct block */
    gsize room;
};

static void item_free(gpointer data)
{
    struct latest_item *item = data;

    g_free(item->name);
    g_free(item->consumed_name);
    g_free(item->provenance);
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
    return view;
}

void latest_view_free(struct latest_view *view)
{
    g_free(view->project);
    g_free(view->folder);
    g_ptr_array_unref(view->items);
    for (int i = 0; i < LATEST_ASIDES; i++)
        g_ptr_array_unref(view->asides[i].names);
    g_free(view);
}

struct latest_item *latest_view_add(struct latest_view *view, enum latest_reason reason)
{
    struct latest_item *item = g_new0(struct latest_item, 1);

    item->reason = reason;
    g_ptr_array_add(view->items, item);
    return item;
}

void latest_view_mention(struct latest_view *view, enum latest_aside aside, const char *name)
{
    guint most = aside == LATEST_UNASSIGNED ? 0
                 : aside == LATEST_STALE    ? MAX_STALE_NAMES
                                            : MAX_NAMES;

    if (view->asides[aside].count++ < most)
        g_ptr_array_add(view->asides[aside].names, text_escape(name));
}

/* A field of a separator, which must not be able to add a field of its own. */
static char *field(const char *text)
{
    g_autofree char *escaped = text_escape(text);
    GString *out = g_string_new(escaped);

    g_string_replace(out, "|", "\\x7c", 0);
    return g_string_free(out, FALSE);
}

static char *block_text(const char *name, const char *provenance, const char *mark, GBytes *text)
{
    g_autofree char *raw = bytes_to_text(text);
    g_autofree char *body = latest_quote(g_strchomp(raw));
    g_autofree char *safe_name = field(name);
    g_autofree char *safe_provenance = field(provenance);
    g_autoptr(GBytes) bytes = g_bytes_new_static(body, strlen(body));
    g_autoptr(GArray) lines = lines_split(bytes);
    guint32 sum = TEXT_CHECKSUM_START;

    for (guint i = 0; i < lines->len; i++)
        sum = latest_checksum_line(sum, lines_at(lines, i)->text, lines_at(lines, i)->size);
    return g_strdup_printf("%s | %s%s" LATEST_TAG_FORMAT "\n%s\n", safe_name, safe_provenance, mark,
                           sum, body);
}

/* Takes `text`. */
static gboolean place(struct layout *layout, const struct latest_item *item, char *text)
{
    struct block block = {item, text};
    gsize cost = strlen(text) + ORDINAL_ROOM;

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
    return faithful &&
           place(layout, item, block_text(name, item->provenance, marks[item->reason], text));
}

static gboolean place_excerpt(struct layout *layout, const struct latest_item *item, gsize share)
{
    static const char mark[] = " | excerpt, stays pending: read the file for the rest";
    gsize overhead = strlen(item->name) + strlen(item->provenance) + sizeof mark + MIN_EXCERPT / 2;
    gboolean faithful = FALSE;
    g_autoptr(GBytes) text = item->text ? text_decode(item->text, &faithful) : NULL;

    if (!faithful || share < overhead + MIN_EXCERPT)
        return FALSE;

    g_autoptr(GBytes) excerpt = handoff_excerpt(text, share - overhead);
    return !bytes_are_blank(excerpt) &&
           place(layout, item, block_text(item->name, item->provenance, mark, excerpt));
}

static gboolean is_pending(const struct latest_item *item)
{
    return item->reason != LATEST_AGAIN && item->reason != LATEST_SEEN;
}

static void place_excerpts(struct layout *layout, GPtrArray *left)
{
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
    g_autofree char *effect = delivered
                                  ? g_strdup_printf("%u delivered, and now marked done.", delivered)
                                  : g_strdup("This read changes nothing.");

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

        if (out->len + strlen(text) <= budget) {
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
    gsize kept = strlen(head) + MIN(strlen(foot) + 400, budget / 4);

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
    for (guint i = 0; i < blocks->len; i++) {
        g_autofree char *text = g_array_index(blocks, struct block, i).text;

        g_string_append_printf(out, "\n" LATEST_SEPARATOR "%u/%u %s", i + 1, blocks->len, text);
    }
}

GBytes *latest_render(struct latest_view *view, gsize budget)
{
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(struct block));
    struct layout layout = {view, blocks, room_for_blocks(view, budget)};
    GString *out = g_string_new(NULL);

    place_items(&layout);
    if (blocks->len || view->asides[LATEST_UNSHOWN].count || view->asides[LATEST_STALE].count)
        append_blocks(out, &layout);
    else
        g_string_append_printf(out, LATEST_NOTHING "%s.\n", view->project);
    append_footer(out, view, budget);
    return g_string_free_to_bytes(out);
}
