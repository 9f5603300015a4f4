#include "fs/handoffs/consume.h"

#include <fcntl.h>

#include "fs/core/caller_view.h"
#include "fs/core/files.h"
#include "fs/core/render_cache.h"
#include "fs/handoffs/format/name.h"
#include "fs/handoffs/recipients.h"
#include "fs/handoffs/rules.h"

/* What one process has read by name so far. */
struct cat {
    gsize bytes;
    guint files;
    GArray *consumed; /* entry ids */
};

gboolean consume_is_allowed(const struct tree_call *call, int flags)
{
    const struct caller *caller = call->caller;

    return caller->met && !caller->manual && !call_settings(call)->consume_manual &&
           !(caller->traits & PROGRAM_LOOKS) && !(caller->is_client && (flags & O_NONBLOCK));
}

gboolean consume_may_be_import(const struct tree_call *call, const struct tree_reading *reading)
{
    return call->caller->is_client && !(reading->flags & (O_NOFOLLOW | O_NONBLOCK));
}

gboolean consume_is_unasked(const struct tree_call *call, const struct tree_reading *reading)
{
    return call->caller->is_client && !(reading->flags & O_NOFOLLOW) &&
           caller_view_get(call, CALLER_VIEW_READ_BY_CHILD, reading->path);
}

gboolean consume_is_too_late(const struct tree_call *call, const struct db_entry *handoff)
{
    return call->caller->kind == SESSION_AGENT && handoff->written > call->caller->began;
}

char *consume_name(const struct tree_call *call, const char *path, GError **error)
{
    g_autofree char *stem = handoffs_stem(path);

    return files_free_name(call, stem, HANDOFF_CONSUMED_ENDING, error);
}

static gboolean is_reserved_for(gpointer entry G_GNUC_UNUSED, gpointer holder, gpointer reading)
{
    return holder == reading;
}

static void release(struct tree_reading *reading)
{
    if (g_hash_table_foreach_remove(handoffs_state(reading->folder)->reserved, is_reserved_for,
                                    reading) > 0)
        render_cache_drop(reading->folder->tree);
}

void consume_reserve(struct tree_reading *reading)
{
    const struct delivery *delivery = reading->item.delivery;

    for (guint i = 0; i < delivery->integrations->len; i++)
        g_hash_table_replace(handoffs_state(reading->folder)->reserved,
                             &g_array_index(delivery->integrations, struct integration, i).entry,
                             reading);
    reading->release = release;
    render_cache_drop(reading->folder->tree);
}

gboolean consume_is_reserved_by_other(const struct tree_call *call, gint64 entry)
{
    const struct tree_reading *holder =
        g_hash_table_lookup(handoffs_state(call->folder)->reserved, &entry);

    return holder && holder->opener->session_id != call->caller->session_id;
}

static gboolean consume(const struct tree_call *call, struct db_entry *handoff, GError **error)
{
    g_autofree char *former = g_strdup(handoff->path);
    g_autofree char *name = consume_name(call, handoff->path, error);

    if (!name || !files_move(call, handoff, name, error))
        return FALSE;
    /* Whatever the session writes under the old name now is a new handoff, and no edit. */
    caller_view_clear(call, CALLER_VIEW_READ_BY_CHILD, former);
    handoff->former = g_steal_pointer(&former);
    return files_save(call, handoff, error);
}

/* It was shown again because its first taker did nothing with it. Now it is this session's. */
static gboolean take_over(const struct tree_call *call, struct db_entry *handoff, GError **error)
{
    handoff->taken = call->now;
    return sessions_origin(call, &handoff->taker, error) && files_save(call, handoff, error);
}

/* Sets `*handoff` to NULL if it is no longer what was served. */
static gboolean find_offered(const struct tree_call *call, struct integration integration,
                             struct db_entry **handoff, GError **error)
{
    if (!db_entry_get(call_db(call), integration.entry, handoff, error))
        return FALSE;
    if (*handoff && (*handoff)->content != integration.content)
        g_clear_pointer(handoff, db_entry_free);
    return TRUE;
}

gboolean consume_offers(const struct tree_call *call, struct tree_reading *reading, GError **error)
{
    const struct delivery *delivery = reading->item.delivery;

    /* After `head < latest.md` the reader is not the program that opened. */
    if (!consume_is_allowed(call, reading->flags) ||
        call->caller->session_id != reading->opener->session_id)
        return TRUE;
    FOR_FEATURES (feature, call->folder->tree, latest_served)
        if (!(*feature)->latest_served(call, delivery->answers, error))
            return FALSE;
    for (guint i = 0; i < delivery->integrations->len; i++) {
        struct integration integration =
            g_array_index(delivery->integrations, struct integration, i);
        g_autoptr(DbEntry) handoff = NULL;

        if (!find_offered(call, integration, &handoff, error))
            return FALSE;
        if (handoff && handoff->role == ROLE_PENDING && !consume(call, handoff, error))
            return FALSE;
        if (handoff && integration.again && handoff->role == ROLE_CONSUMED &&
            !take_over(call, handoff, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean give_back(const struct tree_call *call, struct db_entry *handoff, GError **error)
{
    if (!handoff || !handoff->former)
        return TRUE;

    g_autofree char *stem = handoffs_stem(handoff->former);
    g_autofree char *name = files_free_name(call, stem, handoff->former + strlen(stem), error);
    return name && files_move(call, handoff, name, error);
}

gboolean consume_give_back_own(const struct tree_call *call, gint64 session, gint64 time,
                               GError **error)
{
    g_autoptr(GPtrArray) taken = db_entry_taken_by(call_db(call), call->folder->id, session, error);

    for (guint i = 0; taken && i < taken->len; i++) {
        struct db_entry *handoff = taken->pdata[i];
        g_autoptr(DbOrigin) author = db_origin_get(call_db(call), handoff->origin, error);

        if (!author)
            return FALSE;
        if (handoff->taken >= time - SECOND && author->session && author->session->id == session &&
            !give_back(call, handoff, error))
            return FALSE;
    }
    return taken != NULL;
}

static void cat_free(gpointer data)
{
    struct cat *cat = data;

    g_array_unref(cat->consumed);
    g_free(cat);
}

/* Counts one more file for the calling cat. */
static struct cat *count_for_cat(const struct tree_call *call, gsize bytes)
{
    struct cat *cat = caller_view_get(call, CALLER_VIEW_CAT, "");

    if (!cat) {
        cat = g_new0(struct cat, 1);
        cat->consumed = g_array_new(FALSE, FALSE, sizeof(gint64));
        caller_view_set(call, CALLER_VIEW_CAT, "", MINUTE, cat, cat_free);
    }
    cat->bytes += bytes;
    cat->files++;
    return cat;
}

static gboolean give_back_all(const struct tree_call *call, struct cat *cat, GError **error)
{
    for (guint i = 0; i < cat->consumed->len; i++) {
        g_autoptr(DbEntry) handoff = NULL;

        if (!db_entry_get(call_db(call), g_array_index(cat->consumed, gint64, i), &handoff,
                          error) ||
            !give_back(call, handoff, error))
            return FALSE;
    }
    g_array_set_size(cat->consumed, 0);
    return TRUE;
}

static gboolean may_take(const struct tree_call *call, const struct db_entry *handoff,
                         gboolean *may, GError **error)
{
    g_autoptr(Recipients) recipients = recipients_new(call);
    struct match match;

    if (!recipients_judge(recipients, handoff, &match, error))
        return FALSE;
    *may = handoff->role == ROLE_PENDING && !match.own &&
           match.relation != RELATION_OTHER_PROJECT && !consume_is_too_late(call, handoff) &&
           !consume_is_reserved_by_other(call, handoff->id);
    return TRUE;
}

gboolean consume_by_name(const struct tree_call *call, struct tree_reading *reading, GError **error)
{
    struct integration integration = {.entry = reading->item.entry->id,
                                      .content = reading->item.stat.content};
    gboolean shows = (call->caller->traits & PROGRAM_SHOWS) != 0;
    g_autoptr(DbEntry) handoff = NULL;
    gboolean may = FALSE;

    if (!consume_is_allowed(call, reading->flags) || !(shows || call->caller->is_client) ||
        consume_is_unasked(call, reading))
        return TRUE;

    /* So much output reaches an agent only as a preview. */
    struct cat *cat = shows ? count_for_cat(call, (gsize)reading->item.stat.size) : NULL;
    if (cat && cat->files > 1 && cat->bytes > call_settings(call)->latest_bytes)
        return give_back_all(call, cat, error);

    if (!find_offered(call, integration, &handoff, error) ||
        (handoff && !may_take(call, handoff, &may, error)))
        return FALSE;
    if (may && cat)
        g_array_append_val(cat->consumed, handoff->id);
    return !may || consume(call, handoff, error);
}
