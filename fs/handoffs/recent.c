#include "fs/handoffs/recent.h"

#include "fs/core/files.h"
#include "fs/core/project_folders.h"
#include "store/base/timers.h"

/* These bound the work of one read. */
#define MAX_HANDOFFS 200
#define MAX_BYTES ((gint64)4 << 20)
#define MAX_KEPT_OUTLINES 512

static GHashTable *cache_of(struct tree *tree)
{
    static const char name[] = "outlines";

    if (!g_datalist_get_data(&tree->caches, name))
        g_datalist_set_data_full(
            &tree->caches, name,
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)outline_unref),
            (GDestroyNotify)g_hash_table_unref);
    return g_datalist_get_data(&tree->caches, name);
}

/* A new reference. The tree keeps recent ones. */
static struct outline *outline_of(const struct tree_call *call, const struct db_entry *handoff,
                                  GError **error)
{
    GHashTable *kept = cache_of(call->folder->tree);
    /* The id of a content that was rolled back is used again, but at another time. */
    g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                                           handoff->content, handoff->written);
    struct outline *outline = g_hash_table_lookup(kept, key);

    if (!outline) {
        g_autoptr(GBytes) text =
            db_content_get_start(call_db(call), handoff->content, OUTLINE_MAX_BYTES + 1, error);

        if (!text)
            return NULL;
        if (g_hash_table_size(kept) >= MAX_KEPT_OUTLINES)
            g_hash_table_remove_all(kept);
        outline = outline_new(text, &call_settings(call)->titles);
        g_hash_table_insert(kept, g_steal_pointer(&key), outline);
    }
    return outline_ref(outline);
}

static void handoff_clear(gpointer data)
{
    struct recent_handoff *handoff = data;

    db_entry_free(handoff->entry);
    outline_unref(handoff->outline);
}

void recent_free(struct recent *recent)
{
    g_array_unref(recent->handoffs);
    recipients_free(recent->recipients);
    g_free(recent);
}

static GPtrArray *find_candidates(const struct tree_call *call, GError **error)
{
    g_autoptr(GPtrArray) checkouts = db_checkout_list(call_db(call), error);
    g_autoptr(GString) ids = g_string_new(",0,");

    if (!checkouts)
        return NULL;
    for (guint i = 0; i < checkouts->len; i++) {
        const struct db_checkout *checkout = checkouts->pdata[i];

        if (recipients_same_project(checkout, call->caller->checkout))
            g_string_append_printf(ids, "%" G_GINT64_FORMAT ",", checkout->id);
    }
    return db_entry_handoffs_from(call_db(call), call->folder->id,
                                  call_settings(call)->scope_all ? NULL : ids->str,
                                  MAX_HANDOFFS + 1, error);
}

static gboolean fill(struct recent *recent, GError **error)
{
    g_autoptr(GPtrArray) candidates = find_candidates(&recent->call, error);
    gint64 bytes = 0;

    for (guint i = 0; candidates && i < candidates->len; i++) {
        const struct db_entry *entry = candidates->pdata[i];
        struct recent_handoff handoff = {0};

        recent->has_more = i == MAX_HANDOFFS || bytes > MAX_BYTES;
        if (recent->has_more)
            break;
        if (!recipients_judge(recent->recipients, entry, &handoff.match, error))
            return FALSE;
        if (handoff.match.relation == RELATION_OTHER_PROJECT ||
            handoff.match.relation == RELATION_UNASSIGNED)
            continue;
        handoff.outline = outline_of(&recent->call, entry, error);
        if (!handoff.outline)
            return FALSE;
        handoff.entry = db_entry_copy(entry);
        g_array_append_val(recent->handoffs, handoff);
        bytes += MIN(entry->size, (gint64)OUTLINE_MAX_BYTES);
    }
    return candidates != NULL;
}

struct recent *recent_load(const struct tree_call *call, GError **error)
{
    g_autoptr(Recent) recent = g_new0(struct recent, 1);
    gboolean has_folder = project_in_handoffs(call, &recent->call);

    if (!has_folder)
        recent->call = *call;
    recent->recipients = recipients_new(&recent->call);
    recent->handoffs = g_array_new(FALSE, FALSE, sizeof(struct recent_handoff));
    g_array_set_clear_func(recent->handoffs, handoff_clear);
    return !has_folder || fill(recent, error) ? g_steal_pointer(&recent) : NULL;
}

gboolean recent_is_projects_own(const struct recent *recent, const struct recent_handoff *handoff)
{
    return handoff->match.project || !recent->call.caller->checkout;
}

gboolean recent_is_current(const struct recent *recent, const struct recent_handoff *handoff,
                           gboolean *current, GError **error)
{
    const struct db_entry *entry = handoff->entry;
    gint64 handed_off;

    *current = entry->mtime >= call_stale_before(&recent->call) &&
               (entry->role == ROLE_PENDING || entry->taker);
    if (!*current || entry->role == ROLE_PENDING)
        return TRUE;

    const struct db_origin *taker = recipients_origin(recent->recipients, entry->taker, error);
    if (!taker ||
        !db_entry_last_handoff(call_db(&recent->call), taker->session ? taker->session->id : 0,
                               &handed_off, error))
        return FALSE;
    *current = handed_off < entry->taken;
    return TRUE;
}

/* Whose commits are wanted. */
struct commit_range {
    gint64 session, checkout, began;
    const char *head;
};

/* The newest from `first` on that is from the range's checkout, by its session or by another. */
static const struct recent_handoff *find_earlier(const struct recent *recent, guint first,
                                                 const struct commit_range *commit_range,
                                                 gboolean own)
{
    for (guint i = first; i < recent->handoffs->len; i++) {
        const struct db_origin *author = recent_at(recent, i)->match.author;

        if (*author->head && author->checkout && author->checkout->id == commit_range->checkout &&
            own == (author->session && author->session->id == commit_range->session))
            return recent_at(recent, i);
    }
    return NULL;
}

static struct commits *since_handoff(const struct recent_handoff *handoff,
                                     const struct commit_range *commit_range)
{
    return commits_new(handoff->match.author->head, commit_range->head, handoff->entry->mtime);
}

/*
 * A script may first be seen as it hands off. Then all since the handoff before is taken for its.
 */
static gboolean since_start(const struct recent *recent, guint first,
                            const struct commit_range *commit_range, struct commits **commits,
                            GError **error)
{
    const struct recent_handoff *earlier = find_earlier(recent, first, commit_range, FALSE);
    g_autofree char *head = NULL;
    gint64 time;

    if (!db_visit_get(call_db(&recent->call), commit_range->session, commit_range->checkout, &head,
                      &time, error))
        return FALSE;
    *commits = head      ? commits_new(head, commit_range->head, time)
               : earlier ? since_handoff(earlier, commit_range)
                         : commits_new("", commit_range->head,
                                       commit_range->began + COMMIT_TIME_PRECISION);
    return TRUE;
}

gboolean recent_commits_of(const struct recent *recent, guint index, struct commits **commits,
                           GError **error)
{
    const struct db_origin *author = recent_at(recent, index)->match.author;

    *commits = NULL;
    if (!author->session || !author->checkout || !*author->head)
        return TRUE;

    /* A session that was rebuilt from the plain copy has no start. */
    gint64 began =
        author->session->began ? author->session->began : recent_at(recent, index)->entry->mtime;
    struct commit_range commit_range = {author->session->id, author->checkout->id, began,
                                        author->head};
    const struct recent_handoff *earlier = find_earlier(recent, index + 1, &commit_range, TRUE);
    if (earlier)
        *commits = since_handoff(earlier, &commit_range);
    return earlier || since_start(recent, index + 1, &commit_range, commits, error);
}

gboolean recent_commits_of_caller(const struct recent *recent, struct commits **commits,
                                  GError **error)
{
    const struct caller *caller = recent->call.caller;
    struct commit_range commit_range = {caller->session_id, caller->checkout_id, caller->began,
                                        caller->checkout ? caller->checkout->commit : NULL};

    *commits = NULL;
    return !commit_range.head || since_start(recent, 0, &commit_range, commits, error);
}
