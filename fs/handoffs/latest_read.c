/* Reading latest.md: recipients.c selects the handoffs, git is asked of them, and they are shown.
 */
#include "fs/core/caller_view.h"
#include "fs/core/feature.h"
#include "fs/core/files.h"
#include "fs/core/project_folders.h"
#include "fs/handoffs/consume.h"
#include "fs/handoffs/format/repository.h"
#include "fs/handoffs/latest.h"
#include "store/base/timers.h"
#include "store/text/time_text.h"
#include "store/text/wording.h"

/* These bound the work of one read. What they leave out is named, and stays pending. */
#define MAX_ITEMS 400
#define MAX_DRIFTS 32
#define MAX_LOADED_BYTES ((gint64)4 << 20)

/* An empty latest.md is old, for scripts that ask whether it is fresh. Some take 0 as no file. */
#define EMPTY_MTIME SECOND
#define LATEST_MODE (S_IFREG | 0644)

const struct caller_view_kind latest_as_written = {CALLER_VIEW_PER_PROCESS};
static const struct caller_view_kind fixed_mtime = {CALLER_VIEW_PER_CLIENT};

/* A view that is being filled with the selected handoffs. */
struct filling {
    const struct tree_call *call;
    const char *folder;
    gboolean consuming;
    struct latest_view *view;
    GTree *other_projects; /* name -> count */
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

/* Leaves `*text` alone if it would take `*loaded`, the bytes read so far, past their bound. */
static gboolean load_text(const struct tree_call *call, const struct db_entry *handoff,
                          gint64 *loaded, GBytes **text, GError **error)
{
    if (*loaded + handoff->size > MAX_LOADED_BYTES + (gint64)call_settings(call)->latest_bytes)
        return TRUE;
    *loaded += handoff->size;
    *text = files_read(call, handoff, error);
    return *text != NULL;
}

static gboolean show(struct filling *filling, const struct selected *one, GError **error)
{
    const struct tree_call *call = filling->call;
    const struct db_entry *handoff = one->handoff;
    gboolean only_peeks = one->reason == LATEST_DELIVER && !filling->consuming;
    struct latest_item *item =
        latest_view_add(filling->view, only_peeks ? LATEST_PEEK : one->reason);

    item->name = g_strdup(path_below(handoff->path, filling->folder));
    item->provenance = provenance(handoff, one->match.author);
    item->mtime = handoff->mtime;
    item->entry = handoff->id;
    item->content = handoff->content;
    if (item->reason == LATEST_DELIVER) {
        g_autofree char *consumed = consume_name(call, handoff->path, error);

        if (!consumed)
            return FALSE;
        item->consumed_name = g_strdup(path_below(consumed, filling->folder));
    }
    if (!load_text(call, handoff, &filling->loaded, &item->text, error))
        return FALSE;
    if (item->text && latest_has_drift(call, &one->match) && call->caller->for_reading)
        item->drift = repo_text_drift(repo_query_drift(call->caller->for_reading, handoff->id));
    return TRUE;
}

static void count_other_project(GTree *counts, const char *name)
{
    guint count = GPOINTER_TO_UINT(g_tree_lookup(counts, name));

    g_tree_insert(counts, (gpointer)name, GUINT_TO_POINTER(count + 1));
}

static gboolean mention_other_project(gpointer name, gpointer count, gpointer view)
{
    g_autofree char *text = g_strdup_printf("%s %u", (const char *)name, GPOINTER_TO_UINT(count));

    latest_view_mention(view, LATEST_OTHER_PROJECT, text);
    return FALSE;
}

static void mention_taken(struct latest_view *view, const char *name, const struct selected *one)
{
    if (latest_view_count_only(view, LATEST_TAKEN))
        return;

    const struct db_session *taker = one->taker->session;
    g_autofree char *time = time_text(one->handoff->taken, TIME_FOR_PEOPLE);
    g_autofree char *text =
        g_strdup_printf("%s (by %s, %s)", name, taker ? taker->label : "someone", time);

    latest_view_mention(view, LATEST_TAKEN, text);
}

static gboolean add(struct filling *filling, const struct selected *one, GError **error)
{
    const char *name = path_below(one->handoff->path, filling->folder);

    if (one->is_shown && filling->view->items->len < MAX_ITEMS)
        return show(filling, one, error);
    if (one->is_shown)
        latest_view_mention(filling->view, one->taker ? LATEST_TAKEN : LATEST_UNSHOWN, name);
    else if (one->aside == LATEST_OTHER_PROJECT)
        count_other_project(filling->other_projects, one->match.project);
    else if (one->aside == LATEST_TAKEN)
        mention_taken(filling->view, name, one);
    else
        latest_view_mention(filling->view, one->aside, name);
    return TRUE;
}

/*
 * A client opens latest.md several times and shows the model one of them. What it was given first
 * therefore keeps its room, and a later open does not go on to consume what did not fit.
 */
static int by_right_to_room(gconstpointer a, gconstpointer b, gpointer data)
{
    const struct caller *caller = data;
    const struct latest_item *items[] = {*(struct latest_item *const *)a,
                                         *(struct latest_item *const *)b};
    int ranks[2];

    for (int i = 0; i < 2; i++)
        ranks[i] = items[i]->reason == LATEST_SEEN && caller_habits(caller).repeats_reads ? -1
                   : items[i]->reason <= LATEST_LATE                                      ? 0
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
static struct latest_view *fill_view(const struct tree_call *call, const char *folder,
                                     gboolean consuming, GError **error)
{
    g_autoptr(Recipients) recipients = recipients_new(call);
    g_autoptr(GArray) selected =
        recipients_select(recipients, folder, call->now - TAKEN_LATELY_AGE, error);
    g_autoptr(LatestView) view = view_new(call, folder);
    g_autoptr(GTree) other_projects = g_tree_new((GCompareFunc)g_strcmp0);
    struct filling filling = {call, folder, consuming, view, other_projects, 0};

    if (!selected)
        return NULL;
    for (guint i = 0; i < selected->len; i++)
        if (!add(&filling, &g_array_index(selected, struct selected, i), error))
            return NULL;
    g_tree_foreach(other_projects, mention_other_project, view);
    g_ptr_array_sort_with_data(view->items, by_right_to_room, call->caller);
    return g_steal_pointer(&view);
}

gboolean latest_ask(const struct tree_call *call, const char *path, struct repo_query *repo_query,
                    GError **error)
{
    g_autofree char *folder = path_parent(path);
    g_autoptr(Recipients) recipients = recipients_new(call);
    g_autoptr(GArray) selected = recipients_select(recipients, folder, G_MAXINT64, error);
    gint64 loaded = 0;

    if (!selected)
        return FALSE;
    for (guint i = 0; i < selected->len && repo_query->drifts->len < MAX_DRIFTS; i++) {
        const struct selected *one = &g_array_index(selected, struct selected, i);
        g_autoptr(GBytes) text = NULL;

        if (!one->is_shown || !latest_has_drift(call, &one->match))
            continue;
        if (!load_text(call, one->handoff, &loaded, &text, error) ||
            (text &&
             !latest_ask_drift(call, one->handoff, one->match.author, text, repo_query, error)))
            return FALSE;
    }
    repo_query->topics = REPO_QUERY_FILES;
    FOR_FEATURES (feature, call->folder->tree, latest_ask)
        if (!(*feature)->latest_ask(call, repo_query, error))
            return FALSE;
    return TRUE;
}

static gboolean render(const struct tree_call *call, const char *folder, const char *path,
                       gboolean consuming, struct item *item, GError **error)
{
    g_autoptr(LatestView) view = fill_view(call, folder, consuming, error);
    g_autoptr(GPtrArray) answers = g_ptr_array_new_with_free_func(g_free);
    gint64 mtime = EMPTY_MTIME;

    if (!view || !latest_add_parts(call, view, answers, error))
        return FALSE;
    for (guint i = 0; i < view->items->len; i++)
        mtime = MAX(mtime, ((struct latest_item *)view->items->pdata[i])->mtime);
    item_generate(item, path, LATEST_MODE, latest_render(view, call_settings(call)->latest_bytes),
                  mtime);
    if (consuming)
        consume_offer(item, view, answers);
    return TRUE;
}

/* A client tells the model of every file whose mtime moves, and refuses to write over one. */
static void fix_mtime(const struct tree_call *call, const char *path, struct item *item)
{
    const gint64 *fixed = caller_view_get(call, &fixed_mtime, path);

    if (fixed)
        item->stat.mtime = item->stat.ctime = *fixed;
    else if (caller_client_process(call->caller))
        caller_view_set(call, &fixed_mtime, path, CALLER_VIEW_LIFETIME,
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
    GBytes *own = caller_view_get(call, &latest_as_written, path);

    if (!parent || !render(call, folder, path, consume_is_possible(call), item, error))
        return FALSE;
    if (own)
        item_generate(item, path, LATEST_MODE, g_bytes_ref(own), item->stat.mtime);
    fix_mtime(call, path, item);
    return TRUE;
}

gboolean latest_open(const struct tree_call *call, struct tree_reading *reading, GError **error)
{
    g_autofree char *folder = path_parent(reading->path);

    consume_note_read(call, reading->path);
    /* An import must get the view in its fence, and never the text that the client wrote there. */
    if (caller_view_get(call, CALLER_VIEW_OWN_WRITE, reading->path) ||
        caller_view_get(call, &latest_as_written, reading->path))
        return caller_read_kind(call->caller, reading->flags) != READ_AUTOMATIC ||
               latest_peek(call, folder, reading->path, &reading->item, error);

    /* Only the open tells that this read is one of those that consume nothing. */
    return !reading->item.effect || consume_open_latest(call, reading) ||
           latest_peek(call, folder, reading->path, &reading->item, error);
}
