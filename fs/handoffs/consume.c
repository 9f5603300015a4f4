#include "fs/handoffs/consume.h"

#include "fs/core/caller_view.h"
#include "fs/core/files.h"
#include "fs/core/render_cache.h"
#include "fs/handoffs/format/name.h"
#include "fs/handoffs/recipients.h"
#include "fs/handoffs/rules.h"
#include "store/base/timers.h"

/* A handoff as one reading saw it. */
struct offer {
    gint64 entry, content;
    gboolean again; /* it was consumed already */
};

/* What a text of latest.md says that it delivers: the effect of its item. */
struct delivery {
    GArray *offers;     /* struct offer */
    GPtrArray *answers; /* their keys */
};

/* What one process has read by name so far. */
struct cat {
    gsize bytes;
    guint files;
    GArray *consumed; /* entry ids */
};

static const struct caller_view_kind cat_so_far = {CALLER_VIEW_PER_PROCESS};
static const struct caller_view_kind read_by_child = {CALLER_VIEW_PER_CLIENT};

gboolean consume_is_possible(const struct tree_call *call)
{
    const struct caller *caller = call->caller;

    return caller->registered && !caller->manual && !call_settings(call)->consume_manual &&
           !caller_habits(caller).only_looks;
}

void consume_note_read(const struct tree_call *call, const char *path)
{
    if (caller_is_clients_child(call->caller))
        caller_view_set(call, &read_by_child, path, CALLER_VIEW_LIFETIME, GINT_TO_POINTER(TRUE),
                        NULL);
}

static gboolean read_consumes(const struct tree_call *call, const struct tree_reading *reading,
                              gboolean by_name)
{
    enum read_kind kind = caller_read_kind(call->caller, reading->flags);

    if (!consume_is_possible(call))
        return FALSE;
    /* After its Bash has read a file, even with head, a client opens it and shows nothing of it. */
    if (kind == READ_AUTOMATIC)
        return !caller_view_get(call, &read_by_child, reading->path);
    return kind == READ_SHOWN || (kind == READ_UNKNOWN && !by_name);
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

static void delivery_clear(gpointer data)
{
    struct delivery *delivery = data;

    g_array_unref(delivery->offers);
    g_ptr_array_unref(delivery->answers);
}

void consume_offer(struct item *item, const struct latest_view *view, GPtrArray *answers)
{
    struct delivery *delivery = item->effect = g_rc_box_new(struct delivery);

    item->clear_effect = delivery_clear;
    delivery->offers = g_array_new(FALSE, FALSE, sizeof(struct offer));
    delivery->answers = g_ptr_array_ref(answers);
    g_ptr_array_set_size(answers, (gint)view->parts[LATEST_ANSWERS].shown);
    for (guint i = 0; i < view->items->len; i++) {
        const struct latest_item *shown = view->items->pdata[i];
        struct offer offer = {shown->entry, shown->content, shown->reason == LATEST_AGAIN};

        if (shown->whole && (shown->reason == LATEST_DELIVER || offer.again))
            g_array_append_val(delivery->offers, offer);
    }
}

gboolean consume_note_rename(const struct tree_call *call, struct db_entry *entry,
                             enum entry_role was, GError **error)
{
    g_clear_pointer(&entry->former, g_free);
    if (entry->role != ROLE_CONSUMED || was != ROLE_PENDING)
        return TRUE;
    entry->taken = call->now;
    return sessions_origin(call, &entry->taker, error);
}

static gboolean consume(const struct tree_call *call, struct db_entry *handoff, GError **error)
{
    g_autofree char *former = g_strdup(handoff->path);
    g_autofree char *name = consume_name(call, handoff->path, error);

    if (!name || !files_move(call, handoff, name, error))
        return FALSE;
    /* Whatever the session writes under the old name now is a new handoff, and no edit. */
    caller_view_clear(call, &read_by_child, former);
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
static gboolean find_offered(const struct tree_call *call, struct offer offer,
                             struct db_entry **handoff, GError **error)
{
    if (!db_entry_get(call_db(call), offer.entry, handoff, error))
        return FALSE;
    if (*handoff && (*handoff)->content != offer.content)
        g_clear_pointer(handoff, db_entry_free);
    return TRUE;
}

static gboolean finish_latest(const struct tree_call *call, struct tree_reading *reading,
                              GError **error)
{
    const struct delivery *delivery = reading->item.effect;

    /* After `head < latest.md` the reader is not the program that opened. */
    if (!consume_is_possible(call) || call->caller->session_id != reading->opener->session_id)
        return TRUE;
    FOR_FEATURES (feature, call->folder->tree, latest_served)
        if (!(*feature)->latest_served(call, delivery->answers, error))
            return FALSE;
    for (guint i = 0; i < delivery->offers->len; i++) {
        struct offer offer = g_array_index(delivery->offers, struct offer, i);
        g_autoptr(DbEntry) handoff = NULL;

        if (!find_offered(call, offer, &handoff, error))
            return FALSE;
        if (handoff && handoff->role == ROLE_PENDING && !consume(call, handoff, error))
            return FALSE;
        if (handoff && offer.again && handoff->role == ROLE_CONSUMED &&
            !take_over(call, handoff, error))
            return FALSE;
    }
    return TRUE;
}

gboolean consume_open_latest(const struct tree_call *call, struct tree_reading *reading)
{
    const struct delivery *delivery = reading->item.effect;

    if (!read_consumes(call, reading, FALSE))
        return FALSE;
    for (guint i = 0; i < delivery->offers->len; i++)
        g_hash_table_replace(handoffs_state(reading->folder)->reserved,
                             &g_array_index(delivery->offers, struct offer, i).entry, reading);
    render_cache_drop(reading->folder->tree);
    reading->release = release;
    if (delivery->offers->len > 0 || delivery->answers->len > 0)
        reading->finished = finish_latest;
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
        if (handoff->taken >= time - GIVE_BACK_SLACK && author->session &&
            author->session->id == session && !give_back(call, handoff, error))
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
    struct cat *cat = caller_view_get(call, &cat_so_far, "");

    if (!cat) {
        cat = g_new0(struct cat, 1);
        cat->consumed = g_array_new(FALSE, FALSE, sizeof(gint64));
        caller_view_set(call, &cat_so_far, "", CAT_DURATION, cat, cat_free);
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

static gboolean finish_by_name(const struct tree_call *call, struct tree_reading *reading,
                               GError **error)
{
    struct offer offer = {.entry = reading->item.entry->id, .content = reading->item.stat.content};
    g_autoptr(DbEntry) handoff = NULL;
    gboolean may = FALSE;

    if (!read_consumes(call, reading, TRUE))
        return TRUE;

    /* So much output reaches an agent only as a preview. */
    struct cat *cat = caller_habits(call->caller).joins_files
                          ? count_for_cat(call, (gsize)reading->item.stat.size)
                          : NULL;
    if (cat && cat->files > 1 && cat->bytes > call_settings(call)->latest_bytes)
        return give_back_all(call, cat, error);

    if (!find_offered(call, offer, &handoff, error) ||
        (handoff && !recipients_may_take(call, handoff, &may, error)))
        return FALSE;
    if (may && cat)
        g_array_append_val(cat->consumed, handoff->id);
    return !may || consume(call, handoff, error);
}

void consume_open_by_name(const struct tree_call *call, struct tree_reading *reading)
{
    const struct db_entry *entry = reading->item.entry;

    /* A consumed one only counts towards what one cat has shown. */
    if (entry && (entry->role == ROLE_PENDING ||
                  (entry->role == ROLE_CONSUMED && !caller_habits(call->caller).only_looks)))
        reading->finished = finish_by_name;
}
