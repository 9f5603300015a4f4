#include "fs/core/caller_view.h"
#include "fs/core/feature.h"
#include "fs/core/files.h"
#include "fs/core/project_folders.h"
#include "fs/handoffs/consume.h"
#include "fs/handoffs/format/repository.h"
#include "fs/handoffs/latest.h"
#include "store/text/time_text.h"
#include "store/text/wording.h"

/* These bound the work of one read. What they leave out is named, and stays pending. */
#define MAX_ITEMS 400
#define MAX_LOADED_BYTES ((gint64)4 << 20)

/* An empty latest.md is old, for scripts that ask whether it is fresh. Some take 0 as no file. */
#define EMPTY_MTIME SECOND
#define LATEST_MODE (S_IFREG | 0644)

struct gathering {
    const struct tree_call *call;
    const char *folder;
    gboolean consuming;
    struct repo_query *repo_query; /* if this is only to find out what to ask; else NULL */
    struct recipients *recipients;
    struct latest_view *view;
    GTree *other_projects; /* name -> count */
    gint64 stale_before;
    gint64 newest_pending;
    gint64 loaded;
};

gboolean latest_is_name(const char *path)
{
    return g_ascii_strcasecmp(path_name(path), "latest.md") == 0 && !path_is_hidden(path);
}

static char *provenance(const struct db_entry *handoff, const struct db_origin *author)
{
    g_autofree char *time = time_text(handoff->mtime, TIME_FOR_PEOPLE);
    GString *out = g_string_new(author->session ? author->session->label : "adopted");

    if (*author->branch || *author->head)
        wording_position(g_string_append(out, ", "), author->branch, author->head);
    g_string_append_printf(out, ", %s", time);
    return g_string_free(out, FALSE);
}

static void mention(struct gathering *g, enum latest_aside aside, const struct db_entry *handoff)
{
    latest_view_mention(g->view, aside, path_below(handoff->path, g->folder));
}

static gboolean show(struct gathering *g, enum latest_reason reason, const struct db_entry *handoff,
                     const struct match *match, GError **error)
{
    if (g->view->items->len >= MAX_ITEMS) {
        mention(g, handoff->role == ROLE_PENDING ? LATEST_UNSHOWN : LATEST_TAKEN, handoff);
        return TRUE;
    }

    struct latest_item *item = latest_view_add(g->view, reason);
    item->name = g_strdup(path_below(handoff->path, g->folder));
    item->provenance = g->repo_query ? NULL : provenance(handoff, match->author);
    item->mtime = handoff->mtime;
    item->entry = handoff->id;
    item->content = handoff->content;
    if (reason == LATEST_DELIVER) {
        g_autofree char *consumed = consume_name(g->call, handoff->path, error);

        if (!consumed)
            return FALSE;
        item->consumed_name = g_strdup(path_below(consumed, g->folder));
    }
    if (g->loaded + handoff->size > MAX_LOADED_BYTES + (gint64)call_settings(g->call)->latest_bytes)
        return TRUE;
    g->loaded += handoff->size;
    item->text = files_read(g->call, handoff, error);
    if (!item->text || !latest_has_drift(g->call, match))
        return item->text != NULL;
    if (g->repo_query)
        return latest_ask_drift(g->call, handoff, match->author, item->text, g->repo_query, error);
    if (g->call->caller->for_reading)
        item->drift = repo_text_drift(repo_query_drift(g->call->caller->for_reading, handoff->id));
    return TRUE;
}

static void count_other_project(struct gathering *g, const char *name)
{
    guint count = GPOINTER_TO_UINT(g_tree_lookup(g->other_projects, name));

    g_tree_insert(g->other_projects, (gpointer)name, GUINT_TO_POINTER(count + 1));
}

static gboolean mention_other_project(gpointer name, gpointer count, gpointer view)
{
    g_autofree char *text = g_strdup_printf("%s %u", (const char *)name, GPOINTER_TO_UINT(count));

    latest_view_mention(view, LATEST_OTHER_PROJECT, text);
    return FALSE;
}

static gboolean take_pending(struct gathering *g, const struct db_entry *handoff,
                             const struct match *match, GError **error)
{
    if (match->relation == RELATION_OTHER_PROJECT) {
        count_other_project(g, match->project);
    } else if (match->relation == RELATION_UNASSIGNED) {
        mention(g, LATEST_UNASSIGNED, handoff);
    } else if (match->relation == RELATION_OTHER_CHECKOUT && !match->own) {
        mention(g, LATEST_OTHER_CHECKOUT, handoff);
    } else if (handoff->mtime < g->stale_before) {
        mention(g, LATEST_STALE, handoff);
    } else if (!match->own && consume_is_reserved_by_other(g->call, handoff->id)) {
        mention(g, LATEST_BUSY, handoff);
    } else {
        g->newest_pending = MAX(g->newest_pending, handoff->mtime);
        return show(g,
                    match->own                              ? LATEST_OWN
                    : consume_is_too_late(g->call, handoff) ? LATEST_LATE
                    : g->consuming                          ? LATEST_DELIVER
                                                            : LATEST_PEEK,
                    handoff, match, error);
    }
    return TRUE;
}

/* An agent took it and ended with no handoff and no commit, so the work is still to do. */
static gboolean was_wasted(struct gathering *g, const struct db_entry *handoff,
                           const struct db_origin *taker, gboolean *wasted, GError **error)
{
    *wasted = FALSE;
    return handoff->mtime < g->stale_before || handoff->mtime < g->newest_pending ||
           consume_is_reserved_by_other(g->call, handoff->id) ||
           recipients_left_nothing(g->call, taker, handoff->taken, wasted, error);
}

static gboolean was_written_before_clear(const struct caller *caller, const struct match *match)
{
    const struct db_session *author = match->author->session;

    return caller->kind == SESSION_AGENT && author && !match->own &&
           g_strcmp0(author->owner, caller->owner) == 0;
}

static void mention_taken(struct gathering *g, const struct db_entry *handoff,
                          const struct db_origin *taker)
{
    if (latest_view_count_only(g->view, LATEST_TAKEN))
        return;

    g_autofree char *time = time_text(handoff->taken, TIME_FOR_PEOPLE);
    g_autofree char *text =
        g_strdup_printf("%s (by %s, %s)", path_below(handoff->path, g->folder),
                        taker->session ? taker->session->label : "someone", time);

    latest_view_mention(g->view, LATEST_TAKEN, text);
}

static gboolean take_consumed(struct gathering *g, const struct db_entry *handoff,
                              const struct match *match, GError **error)
{
    const struct db_origin *taker = recipients_origin(g->recipients, handoff->taker, error);
    gboolean wasted = FALSE;

    if (!taker)
        return FALSE;
    if (match->relation == RELATION_OTHER_PROJECT)
        return TRUE;
    if (recipients_is_callers(g->call, taker) || was_written_before_clear(g->call->caller, match))
        return show(g, LATEST_SEEN, handoff, match, error);
    if (match->relation != RELATION_FOR_READER)
        return TRUE;
    if (!match->own && !was_wasted(g, handoff, taker, &wasted, error))
        return FALSE;
    if (wasted)
        return show(g, LATEST_AGAIN, handoff, match, error);
    if (handoff->taken > g->call->now - DAY)
        mention_taken(g, handoff, taker);
    return TRUE;
}

/* Leaves out those that take_consumed() would pass over. An inquiry is only about what is shown. */
static GPtrArray *find_consumed(const struct gathering *g, GError **error)
{
    const struct tree_call *call = g->call;
    struct db_taken_filter filter = {
        .since = MIN(g->stale_before, call->now - DAY),
        .taken_after = g->repo_query ? G_MAXINT64 : call->now - DAY,
        .modified_since = MAX(g->stale_before, g->newest_pending),
        .taker = call->caller->session_id,
        .owner = call->caller->kind == SESSION_AGENT ? call->caller->owner : NULL,
    };

    return db_entry_taken(call_db(call), call->folder->id, &filter, error);
}

/* Takes `handoffs`, which is NULL after a failure. */
static gboolean take_all(struct gathering *g, GPtrArray *handoffs, GError **error)
{
    g_autoptr(GPtrArray) owned = handoffs;

    for (guint i = 0; owned && i < owned->len; i++) {
        const struct db_entry *handoff = owned->pdata[i];
        struct match match;

        if (path_below(handoff->path, g->folder) &&
            (!recipients_judge(g->recipients, handoff, &match, error) ||
             !(handoff->role == ROLE_PENDING ? take_pending : take_consumed)(g, handoff, &match,
                                                                             error)))
            return FALSE;
    }
    return owned != NULL;
}

/*
 * A client opens latest.md several times and shows the model one of them. What it was given first
 * therefore keeps its room, and a later open does not go on to consume what did not fit.
 */
static int by_claim_to_room(gconstpointer a, gconstpointer b, gpointer data)
{
    const struct caller *caller = data;
    const struct latest_item *items[] = {*(struct latest_item *const *)a,
                                         *(struct latest_item *const *)b};
    int ranks[2];

    for (int i = 0; i < 2; i++)
        ranks[i] = items[i]->reason == LATEST_SEEN && caller->is_client ? -1
                   : items[i]->reason <= LATEST_LATE                    ? 0
                                                                        : (int)items[i]->reason;
    return ranks[0] - ranks[1];
}

static struct latest_view *view_new(const struct tree_call *call, const char *folder)
{
    const struct checkout *checkout = call->caller->checkout;
    g_autofree char *shown = project_show_path(call, folder);
    g_autofree char *project = checkout && checkout->branch
                                   ? g_strdup_printf("%s (%s)", checkout->name, checkout->branch)
                                   : g_strdup(project_name(call));
    struct latest_view *view = latest_view_new(project, shown);

    view->titles = &call_settings(call)->titles;
    return view;
}

/* The view with the handoffs alone. */
static struct latest_view *gather(const struct tree_call *call, const char *folder,
                                  gboolean consuming, struct repo_query *repo_query, GError **error)
{
    struct db *db = call_db(call);
    g_autoptr(Recipients) recipients = recipients_new(call);
    g_autoptr(LatestView) view = view_new(call, folder);
    g_autoptr(GTree) other_projects = g_tree_new((GCompareFunc)g_strcmp0);
    struct gathering g = {
        call,       folder, consuming,      repo_query,
        recipients, view,   other_projects, .stale_before = call_stale_before(call)};

    if (!take_all(&g, db_entry_newest_first(db, call->folder->id, ROLE_PENDING, error), error) ||
        !take_all(&g, find_consumed(&g, error), error))
        return NULL;
    g_tree_foreach(other_projects, mention_other_project, view);
    g_ptr_array_sort_with_data(view->items, by_claim_to_room, call->caller);
    return g_steal_pointer(&view);
}

gboolean latest_ask(const struct tree_call *call, const char *path, struct repo_query *repo_query,
                    GError **error)
{
    g_autofree char *folder = path_parent(path);
    g_autoptr(LatestView) view = gather(call, folder, FALSE, repo_query, error);

    repo_query->topics = INQUIRE_FILES;
    FOR_FEATURES (feature, call->folder->tree, latest_ask)
        if (!view || !(*feature)->latest_ask(call, repo_query, error))
            return FALSE;
    return view != NULL;
}

static void add_offers(struct delivery *delivery, const struct latest_view *view)
{
    for (guint i = 0; i < view->items->len; i++) {
        const struct latest_item *item = view->items->pdata[i];
        struct integration integration = {item->entry, item->content, item->reason == LATEST_AGAIN};

        if (item->whole && (item->reason == LATEST_DELIVER || integration.again))
            g_array_append_val(delivery->integrations, integration);
    }
}

static gboolean render(const struct tree_call *call, const char *folder, const char *path,
                       gboolean consuming, struct item *item, GError **error)
{
    g_autoptr(LatestView) view = gather(call, folder, consuming, NULL, error);
    g_autoptr(Delivery) delivery = delivery_new();
    gint64 mtime = EMPTY_MTIME;

    if (!view || !latest_add_parts(call, view, delivery->answers, error))
        return FALSE;
    for (guint i = 0; i < view->items->len; i++)
        mtime = MAX(mtime, ((struct latest_item *)view->items->pdata[i])->mtime);
    item_generate(item, path, LATEST_MODE, latest_render(view, call_settings(call)->latest_bytes),
                  mtime);
    g_ptr_array_set_size(delivery->answers, (gint)view->parts[LATEST_ANSWERS].shown);
    add_offers(delivery, view);
    item->delivery = consuming ? g_steal_pointer(&delivery) : NULL;
    return TRUE;
}

/* A client tells the model of every file whose mtime moves, and refuses to write over one. */
static void fix_mtime(const struct tree_call *call, const char *path, struct item *item)
{
    const gint64 *fixed = caller_view_get(call, CALLER_VIEW_FIXED_MTIME, path);

    if (fixed)
        item->stat.mtime = item->stat.ctime = *fixed;
    else if (call->caller->kind == SESSION_AGENT)
        caller_view_set(call, CALLER_VIEW_FIXED_MTIME, path, CALLER_VIEW_LIFETIME,
                        g_memdup2(&item->stat.mtime, sizeof item->stat.mtime), g_free);
}

gboolean latest_peek(const struct tree_call *call, const char *folder, const char *path,
                     struct item *item, GError **error)
{
    if (!render(call, folder, path, FALSE, item, error))
        return FALSE;
    fix_mtime(call, path, item);
    return TRUE;
}

gboolean latest_quick_stat(const struct tree_call *call, const char *path, struct item *item)
{
    g_autofree char *folder = latest_is_name(path) ? path_parent(path) : NULL;
    g_autoptr(DbEntry) parent = folder && *folder ? files_require(call, folder, NULL) : NULL;

    item_generate(item, path, LATEST_MODE, NULL, EMPTY_MTIME);
    return folder && (parent || !*folder);
}

/* The size is that of what this caller would read. */
gboolean latest_look(const struct tree_call *call, const char *path, struct item *item,
                     GError **error)
{
    g_autofree char *folder = path_parent(path);
    g_autoptr(DbEntry) parent = files_require(call, folder, error);
    GBytes *own = caller_view_get(call, CALLER_VIEW_OWN_LATEST, path);

    if (!parent || !render(call, folder, path, consume_is_allowed(call, 0), item, error))
        return FALSE;
    if (own)
        item_generate(item, path, LATEST_MODE, g_bytes_ref(own), item->stat.mtime);
    fix_mtime(call, path, item);
    return TRUE;
}

gboolean latest_open(const struct tree_call *call, struct tree_reading *reading, GError **error)
{
    struct item *item = &reading->item;

    if (call->caller->kind == SESSION_AGENT && !call->caller->is_client)
        caller_view_set(call, CALLER_VIEW_READ_BY_CHILD, reading->path, CALLER_VIEW_LIFETIME,
                        GINT_TO_POINTER(TRUE), NULL);

    g_autofree char *folder = path_parent(reading->path);
    if (caller_view_get(call, CALLER_VIEW_OWN_WRITE, reading->path) ||
        caller_view_get(call, CALLER_VIEW_OWN_LATEST, reading->path))
        return !consume_may_be_import(call, reading) ||
               latest_peek(call, folder, reading->path, item, error);
    if (!item->delivery)
        return TRUE;

    /* Only the open tells that this read is one of those that consume nothing. */
    if (!consume_is_allowed(call, reading->flags) || consume_is_unasked(call, reading))
        return latest_peek(call, folder, reading->path, item, error);

    consume_reserve(reading);
    if (item->delivery->integrations->len > 0 || item->delivery->answers->len > 0)
        reading->finished = consume_offers;
    return TRUE;
}
