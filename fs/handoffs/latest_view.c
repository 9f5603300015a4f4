/* The handoffs of latest.md: they are selected, git is asked about them, and they fill a view. */
#include "fs/core/feature.h"
#include "fs/core/project_folders.h"
#include "fs/handoffs/ending.h"
#include "fs/handoffs/format/repository.h"
#include "fs/handoffs/latest.h"
#include "fs/handoffs/state.h"
#include "store/text/time_text.h"
#include "store/text/wording.h"

/* These bound the work of one read. What they leave out is counted, and stays as it is. */
#define MAX_ITEMS 400
#define MAX_DRIFTS 32

/* Stale handoffs only fill a list up to this length. */
#define SHORT_LIST 5

/* One that is taken may come back with the answers to this very query. */
static gboolean may_be_shown_whole(const struct tree_call *call, const struct open_handoff *one,
                                   const struct repo_query *repo_query)
{
    if (one->entry->held)
        return one->holding || repo_query->ranges->len > 0;
    return one->match.relation == RELATION_FOR_READER &&
           one->entry->mtime >= call_stale_before(call);
}

gboolean latest_ask_about(const struct tree_call *call, const char *folder,
                          struct repo_query *repo_query, GError **error)
{
    g_autoptr(Selection) selection =
        ending_ask(call, FALSE, repo_query, error) ? selection_get(call, folder, error) : NULL;

    if (!selection)
        return FALSE;
    selection_keep(selection, repo_query);
    for (guint i = 0; i < selection->open->len && repo_query->drifts->len < MAX_DRIFTS; i++) {
        struct open_handoff *one = selection_at(selection, i);

        if (!may_be_shown_whole(call, one, repo_query) || !latest_has_drift(call, &one->match))
            continue;
        if (!selection_load(call, selection, one, error) ||
            (one->text &&
             !latest_ask_drift(call, one->entry, one->match.author, one->text, repo_query, error)))
            return FALSE;
    }
    repo_query->topics |= REPO_QUERY_FILES;
    FOR_FEATURES (feature, call->folder->tree, latest_ask)
        if (!(*feature)->latest_ask(call, repo_query, error))
            return FALSE;
    return TRUE;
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

/* What follows the age in its entry. */
static char *remark(const struct tree_call *call, const struct open_handoff *one, GError **error)
{
    const struct db_origin *author = one->match.author;
    g_autoptr(GString) out = g_string_new(NULL);

    if (*author->branch)
        g_string_append_printf(out, ", %s", author->branch);
    if (one->match.relation == RELATION_OTHER_CHECKOUT) {
        g_autofree char *root =
            path_abbreviate(author->checkout->root, call->folder->tree->host.home);

        g_string_append_printf(out, ", in %s", root);
    } else if (one->entry->place) {
        g_string_append_printf(out, ", in %s", one->entry->place);
    }
    if (one->entry->held) {
        g_autofree char *taker = state_taker_name(call, one->entry, error);
        g_autofree char *time = time_text(one->entry->taken, TIME_FOR_PEOPLE);

        if (!taker)
            return NULL;
        g_string_append_printf(out, "; taken by %s, %s", taker, time);
    }
    return g_string_free(g_steal_pointer(&out), FALSE);
}

static gboolean fill_item(const struct tree_call *call, struct selection *selection,
                          struct open_handoff *one, struct latest_item *item, GError **error)
{
    const struct db_entry *handoff = one->entry;

    item->name = g_strdup(path_below(handoff->path, selection->path));
    item->provenance = provenance(handoff, one->match.author);
    item->mtime = handoff->mtime;
    item->is_taken = handoff->held;
    item->entry = handoff->id;
    item->content = handoff->content;
    item->remark = remark(call, one, error);
    if (!item->remark || !selection_load(call, selection, one, error))
        return FALSE;
    item->text = one->text ? g_bytes_ref(one->text) : NULL;
    if (item->reason == LATEST_LISTED)
        return TRUE;
    if (item->text && latest_has_drift(call, &one->match) && call->caller->for_reading)
        item->drift = repo_text_drift(repo_query_drift(call->caller->for_reading, handoff->id));
    if (item->reason != LATEST_DELIVER)
        return TRUE;

    g_autofree char *consumed =
        handoff->held ? g_strdup(handoff->path) : state_consumed_name(call, handoff->path, error);
    item->consumed_name = consumed ? g_strdup(path_below(consumed, selection->path)) : NULL;
    return consumed != NULL;
}

static gboolean add_items(const struct tree_call *call, struct selection *selection,
                          const struct approach *approach, struct latest_view *view, GError **error)
{
    g_autoptr(GArray) reasons = choice_make(call, selection, approach, error);
    guint listed = 0;

    for (guint i = 0; reasons && i < reasons->len; i++) {
        struct open_handoff *one = selection_at(selection, i);
        enum latest_reason reason = g_array_index(reasons, enum latest_reason, i);
        guint most = one->entry->mtime < call_stale_before(call) ? SHORT_LIST : LATEST_MAX_ENTRIES;

        /* The session has had the rest at its start. */
        if (approach->way == WAY_PROMPT && reason != LATEST_DELIVER)
            continue;
        if (reason == LATEST_DELIVER && !approach->takes)
            reason = LATEST_PEEK;
        view->has_pending |= !one->entry->held && one->match.relation == RELATION_FOR_READER;
        if (view->items->len == MAX_ITEMS || (reason == LATEST_LISTED && listed >= most)) {
            view->unlisted++;
            continue;
        }
        listed += reason == LATEST_LISTED;
        if (!fill_item(call, selection, one, latest_view_add(view, reason), error))
            return FALSE;
    }
    return reasons != NULL;
}

static gboolean mention_project(gpointer name, gpointer count, gpointer view)
{
    g_autofree char *text = g_strdup_printf("%s %u", (const char *)name, GPOINTER_TO_UINT(count));

    latest_view_mention(view, LATEST_OTHER_PROJECT, text);
    return FALSE;
}

/*
 * A client opens latest.md several times and shows the model one of them. What it was given first
 * therefore keeps its room, and a later open does not go on to take what did not fit.
 */
static int by_right_to_room(gconstpointer a, gconstpointer b, gpointer caller)
{
    const struct latest_item *items[] = {*(struct latest_item *const *)a,
                                         *(struct latest_item *const *)b};
    int ranks[2];

    for (int i = 0; i < 2; i++)
        ranks[i] = items[i]->reason == LATEST_HELD && caller_habits(caller).repeats_reads ? -1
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
    view->now = call->now;
    return view;
}

struct latest_view *latest_view_for(const struct tree_call *call, const char *folder,
                                    const struct approach *approach, GError **error)
{
    const struct client *client = call->caller->client;
    g_autoptr(Selection) selection = selection_get(call, folder, error);
    g_autoptr(LatestView) view = view_new(call, folder);

    if (!selection || !add_items(call, selection, approach, view, error))
        return NULL;
    g_ptr_array_sort_with_data(view->items, by_right_to_room, call->caller);
    /* Scripts look for the line that says that nothing is pending. A model would be misled. */
    view->has_pending |= delivery_way_is_automatic(approach->way);
    view->has_memory = delivery_way_is_automatic(approach->way) && client &&
                       (client->loads_memory || approach->way == WAY_START_HOOK);
    if (approach->way == WAY_READ) {
        g_tree_foreach(selection->elsewhere, mention_project, view);
        view->asides[LATEST_UNASSIGNED].count = selection->unassigned;
    }
    return g_steal_pointer(&view);
}
