#include "fs/handoffs/recent.h"

#include "fs/core/files.h"
#include "fs/core/project_folders.h"

/* These bound the work of one read. */
#define MAX_HANDOFFS 200
#define MAX_BYTES ((gint64)4 << 20)
#define MAX_KEPT_DIGESTS 512

static GHashTable *cache_of(struct tree *tree)
{
    static const char name[] = "outlines";

    if (!g_datalist_get_data(&tree->caches, name))
        g_datalist_set_data_full(
            &tree->caches, name,
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)digest_unref),
            (GDestroyNotify)g_hash_table_unref);
    return g_datalist_get_data(&tree->caches, name);
}

/* A new reference. The tree keeps recent ones. */
static struct digest *digest_of(const struct tree_call *call, const struct db_entry *handoff,
                                GError **error)
{
    GHashTable *kept = cache_of(call->folder->tree);
    /* The id of a content that was rolled back is used again, but at another time. */
    g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                                           handoff->content, handoff->written);
    struct digest *digest = g_hash_table_lookup(kept, key);

    if (!digest) {
        g_autoptr(GBytes) text =
            db_content_get_start(call_db(call), handoff->content, DIGEST_MAX_BYTES + 1, error);

        if (!text)
            return NULL;
        if (g_hash_table_size(kept) >= MAX_KEPT_DIGESTS)
            g_hash_table_remove_all(kept);
        digest = digest_new(text, &call_settings(call)->titles);
        g_hash_table_insert(kept, g_steal_pointer(&key), digest);
    }
    return digest_ref(digest);
}

static void shelved_clear(gpointer data)
{
    struct shelved *handoff = data;

    db_entry_free(handoff->entry);
    digest_unref(handoff->digest);
}

void shelf_free(struct shelf *shelf)
{
    g_array_unref(shelf->handoffs);
    audience_free(shelf->audience);
    g_free(shelf);
}

static GPtrArray *find_candidates(const struct tree_call *call, GError **error)
{
    g_autoptr(GPtrArray) checkouts = db_checkout_list(call_db(call), error);
    g_autoptr(GString) ids = g_string_new(",0,");

    if (!checkouts)
        return NULL;
    for (guint i = 0; i < checkouts->len; i++) {
        const struct db_checkout *checkout = checkouts->pdata[i];

        if (audience_same_project(checkout, call->caller->place))
            g_string_append_printf(ids, "%" G_GINT64_FORMAT ",", checkout->id);
    }
    return db_entry_handoffs_from(call_db(call), call->folder->id,
                                  call_settings(call)->scope_all ? NULL : ids->str,
                                  MAX_HANDOFFS + 1, error);
}

static gboolean fill(struct shelf *shelf, GError **error)
{
    g_autoptr(GPtrArray) candidates = find_candidates(&shelf->call, error);
    gint64 bytes = 0;

    for (guint i = 0; candidates && i < candidates->len; i++) {
        const struct db_entry *entry = candidates->pdata[i];
        struct shelved handoff = {0};

        shelf->has_more = i == MAX_HANDOFFS || bytes > MAX_BYTES;
        if (shelf->has_more)
            break;
        if (!audience_judge(shelf->audience, entry, &handoff.verdict, error))
            return FALSE;
        if (handoff.verdict.standing == STANDING_OTHER_PROJECT ||
            handoff.verdict.standing == STANDING_UNASSIGNED)
            continue;
        handoff.digest = digest_of(&shelf->call, entry, error);
        if (!handoff.digest)
            return FALSE;
        handoff.entry = db_entry_copy(entry);
        g_array_append_val(shelf->handoffs, handoff);
        bytes += MIN(entry->size, (gint64)DIGEST_MAX_BYTES);
    }
    return candidates != NULL;
}

struct shelf *shelf_load(const struct tree_call *call, GError **error)
{
    g_autoptr(Shelf) shelf = g_new0(struct shelf, 1);
    gboolean has_folder = project_in_handoffs(call, &shelf->call);

    if (!has_folder)
        shelf->call = *call;
    shelf->audience = audience_new(&shelf->call);
    shelf->handoffs = g_array_new(FALSE, FALSE, sizeof(struct shelved));
    g_array_set_clear_func(shelf->handoffs, shelved_clear);
    return !has_folder || fill(shelf, error) ? g_steal_pointer(&shelf) : NULL;
}

gboolean shelf_is_projects_own(const struct shelf *shelf, const struct shelved *handoff)
{
    return handoff->verdict.project || !shelf->call.caller->place;
}

gboolean shelf_is_current(const struct shelf *shelf, const struct shelved *handoff,
                          gboolean *current, GError **error)
{
    const struct db_entry *entry = handoff->entry;
    gint64 handed_off;

    *current = entry->mtime >= call_stale_before(&shelf->call) &&
               (entry->role == ROLE_PENDING || entry->taker);
    if (!*current || entry->role == ROLE_PENDING)
        return TRUE;

    const struct db_origin *taker = audience_origin(shelf->audience, entry->taker, error);
    if (!taker ||
        !db_entry_last_handoff(call_db(&shelf->call), taker->session ? taker->session->id : 0,
                               &handed_off, error))
        return FALSE;
    *current = handed_off < entry->taken;
    return TRUE;
}

/* Whose commits are wanted. */
struct stint {
    gint64 session, checkout, began;
    const char *head;
};

/* The newest from `first` on that is from the stint's checkout, by its session or by another. */
static const struct shelved *find_earlier(const struct shelf *shelf, guint first,
                                          const struct stint *stint, gboolean own)
{
    for (guint i = first; i < shelf->handoffs->len; i++) {
        const struct db_origin *author = shelf_at(shelf, i)->verdict.author;

        if (*author->head && author->checkout && author->checkout->id == stint->checkout &&
            own == (author->session && author->session->id == stint->session))
            return shelf_at(shelf, i);
    }
    return NULL;
}

static struct commits *since_handoff(const struct shelved *handoff, const struct stint *stint)
{
    return commits_new(handoff->verdict.author->head, stint->head, handoff->entry->mtime);
}

/*
 * A script may first be seen as it hands off. Then all since the handoff before is taken for its.
 */
static gboolean since_start(const struct shelf *shelf, guint first, const struct stint *stint,
                            struct commits **commits, GError **error)
{
    const struct shelved *earlier = find_earlier(shelf, first, stint, FALSE);
    g_autofree char *head = NULL;
    gint64 time;

    if (!db_visit_get(call_db(&shelf->call), stint->session, stint->checkout, &head, &time, error))
        return FALSE;
    *commits = head      ? commits_new(head, stint->head, time)
               : earlier ? since_handoff(earlier, stint)
                         : commits_new("", stint->head, stint->began + SECOND);
    return TRUE;
}

gboolean shelf_commits_of(const struct shelf *shelf, guint index, struct commits **commits,
                          GError **error)
{
    const struct db_origin *author = shelf_at(shelf, index)->verdict.author;

    *commits = NULL;
    if (!author->session || !author->checkout || !*author->head)
        return TRUE;

    /* A session that was rebuilt from the plain copy has no start. */
    gint64 began =
        author->session->began ? author->session->began : shelf_at(shelf, index)->entry->mtime;
    struct stint stint = {author->session->id, author->checkout->id, began, author->head};
    const struct shelved *earlier = find_earlier(shelf, index + 1, &stint, TRUE);
    if (earlier)
        *commits = since_handoff(earlier, &stint);
    return earlier || since_start(shelf, index + 1, &stint, commits, error);
}

gboolean shelf_commits_of_caller(const struct shelf *shelf, struct commits **commits,
                                 GError **error)
{
    const struct caller *caller = shelf->call.caller;
    struct stint stint = {caller->session_id, caller->checkout_id, caller->began,
                          caller->place ? caller->place->commit : NULL};

    *commits = NULL;
    return !stint.head || since_start(shelf, 0, &stint, commits, error);
}
