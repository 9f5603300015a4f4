#include "fs/handoffs/selection.h"

#include "fs/core/files.h"

#define MAX_LOADED_BYTES ((gint64)4 << 20)

static void handoff_clear(gpointer data)
{
    struct open_handoff *handoff = data;

    db_entry_free(handoff->entry);
    bytes_replace(&handoff->text, NULL);
}

static void selection_clear(gpointer data)
{
    struct selection *selection = data;

    g_array_unref(selection->open);
    g_tree_unref(selection->elsewhere);
    g_clear_pointer(&selection->takings, g_ptr_array_unref);
    recipients_free(selection->recipients);
    g_free(selection->path);
}

void selection_unref(struct selection *selection)
{
    g_rc_box_release_full(selection, selection_clear);
}

static void count_elsewhere(struct selection *selection, const struct match *match)
{
    if (match->relation == RELATION_UNASSIGNED) {
        selection->unassigned++;
        return;
    }

    guint count = GPOINTER_TO_UINT(g_tree_lookup(selection->elsewhere, match->project));
    g_tree_insert(selection->elsewhere, (gpointer)match->project, GUINT_TO_POINTER(count + 1));
}

static struct db_taking *holding_of(const GPtrArray *takings, gint64 session,
                                    const struct db_entry *entry)
{
    for (guint i = 0; entry->held && i < takings->len; i++) {
        struct db_taking *taking = takings->pdata[i];

        if (taking->entry == entry->id && taking->session == session)
            return taking;
    }
    return NULL;
}

/* Takes `entries`, which is NULL after a failure. */
static gboolean add_all(const struct tree_call *call, struct selection *selection,
                        GPtrArray *entries, GError **error)
{
    g_autoptr(GPtrArray) owned = entries;

    for (guint i = 0; owned && i < owned->len; i++) {
        struct open_handoff one = {.entry = owned->pdata[i]};

        if (!path_below(one.entry->path, selection->path))
            continue;
        if (!recipients_judge(selection->recipients, one.entry, &one.match, error))
            return FALSE;
        one.holding = holding_of(selection->takings, call->caller->session_id, one.entry);
        if (one.match.relation == RELATION_FOR_READER ||
            one.match.relation == RELATION_OTHER_CHECKOUT ||
            (one.match.relation == RELATION_UNASSIGNED && one.holding)) {
            owned->pdata[i] = NULL;
            g_array_append_val(selection->open, one);
        } else if (one.entry->role == ROLE_PENDING) {
            count_elsewhere(selection, &one.match);
        }
    }
    return owned != NULL;
}

static struct selection *select_afresh(const struct tree_call *call, const char *path,
                                       GError **error)
{
    struct db *db = call_db(call);
    gint64 folder = call->folder->id;
    g_autoptr(Selection) selection = g_rc_box_new(struct selection);

    *selection = (struct selection){
        .open = g_array_new(FALSE, FALSE, sizeof(struct open_handoff)),
        .elsewhere = g_tree_new((GCompareFunc)g_strcmp0),
        .recipients = recipients_new(call),
        .folder = folder,
        .entry_changes = db_entry_changes(db),
        .path = g_strdup(path),
    };
    g_array_set_clear_func(selection->open, handoff_clear);

    selection->takings = db_taking_live(db, folder, error);
    if (!selection->takings ||
        !add_all(call, selection, db_entry_newest_first(db, folder, ROLE_PENDING, error), error) ||
        !add_all(call, selection, db_entry_held(db, folder, call_stale_before(call), error), error))
        return NULL;
    return g_steal_pointer(&selection);
}

struct selection *selection_get(const struct tree_call *call, const char *path, GError **error)
{
    const struct repo_query *repo_query = call->caller->for_reading;
    struct selection *kept =
        repo_query && repo_query->clear_basis == selection_clear ? repo_query->basis : NULL;

    if (kept && kept->folder == call->folder->id && g_str_equal(kept->path, path) &&
        kept->entry_changes == db_entry_changes(call_db(call)))
        return g_rc_box_acquire(kept);
    return select_afresh(call, path, error);
}

void selection_keep(struct selection *selection, struct repo_query *repo_query)
{
    g_assert(!repo_query->basis);
    repo_query->basis = g_rc_box_acquire(selection);
    repo_query->clear_basis = selection_clear;
}

gboolean selection_load(const struct tree_call *call, struct selection *selection,
                        struct open_handoff *handoff, GError **error)
{
    gint64 most = MAX_LOADED_BYTES + (gint64)call_settings(call)->latest_bytes;

    if (handoff->text || selection->loaded + handoff->entry->size > most)
        return TRUE;
    selection->loaded += handoff->entry->size;
    handoff->text = files_read(call, handoff->entry, error);
    return handoff->text != NULL;
}
