#include "fs/handoffs/take.h"

#include "fs/core/caller_view.h"
#include "fs/core/render_cache.h"
#include "fs/handoffs/ending.h"
#include "fs/handoffs/rules.h"
#include "fs/handoffs/state.h"
#include "store/base/timers.h"

/* A handoff as one reading saw it. */
struct offer {
    gint64 entry, content;
};

/* What a text of latest.md says that it delivers: the effect of its item. */
struct delivery {
    struct approach approach;
    GArray *offers;         /* struct offer */
    GArray *whole, *listed; /* as in struct db_delivery */
    GPtrArray *answers;     /* their keys */
};

/* What one process, or one read of a client's, has read so far. */
struct haul {
    gsize bytes;
    guint files;
    GArray *taken; /* the ids of the handoffs that were pending until then */
};

static const struct caller_view_kind cat_so_far = {CALLER_VIEW_PER_PROCESS};
static const struct caller_view_kind clients_last_read = {CALLER_VIEW_PER_CLIENT};
static const struct caller_view_kind clients_last_look = {CALLER_VIEW_PER_CLIENT};
static const struct caller_view_kind read_by_child = {CALLER_VIEW_PER_CLIENT};

gboolean take_is_possible(const struct tree_call *call)
{
    return call->caller->registered && !call->caller->manual &&
           !call_settings(call)->consume_manual;
}

void take_note_read(const struct tree_call *call, const char *path)
{
    if (caller_is_clients_child(call->caller) && !call->caller->run.in_hook)
        caller_view_set(call, &read_by_child, path, CALLER_VIEW_LIFETIME, GINT_TO_POINTER(TRUE),
                        NULL);
}

static gsize limit_of(const struct caller *caller, enum delivery_way way)
{
    const struct client *client = caller->client;
    gsize limit = !client || way == WAY_IMPORT ? 0
                  : way == WAY_USERS_HOOK      ? client->hook_bytes
                  : caller->is_client          ? client->read_bytes
                                               : client->command_bytes;

    return limit ? limit : G_MAXSIZE;
}

struct approach take_approach(const struct tree_call *call, const char *path, int flags)
{
    const struct caller *caller = call->caller;
    enum read_kind kind = caller_read_kind(caller, flags);
    gboolean is_import = kind == READ_AUTOMATIC && caller->client && caller->client->imports;
    enum delivery_way way = is_import             ? WAY_IMPORT
                            : caller->run.in_hook ? WAY_USERS_HOOK
                                                  : WAY_READ;
    /* After its Bash has read a file, even with head, a client opens it and shows nothing of it. */
    gboolean is_shown = kind == READ_AUTOMATIC ? !caller_view_get(call, &read_by_child, path)
                        : kind == READ_UNKNOWN
                            ? !caller_habits(caller).prints_part || caller_is_script(caller)
                            : kind == READ_SHOWN;

    if (caller_may_be_looking(caller))
        return (struct approach){way, .is_look = TRUE, .limit = limit_of(caller, way)};
    return (struct approach){way, is_shown, is_shown && take_is_possible(call),
                             .limit = limit_of(caller, way)};
}

static GArray *ids_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(gint64));
}

static void haul_free(gpointer data)
{
    struct haul *haul = data;

    g_array_unref(haul->taken);
    g_free(haul);
}

static struct haul *haul_begin(const struct tree_call *call, const struct caller_view_kind *kind,
                               const char *path)
{
    struct haul *haul = g_new0(struct haul, 1);

    haul->taken = ids_new();
    caller_view_set(call, kind, path, CAT_DURATION, haul, haul_free);
    return haul;
}

/* The session's taking among these, or NULL. */
static struct db_taking *find_taking(const GPtrArray *takings, gint64 session)
{
    for (guint i = takings->len; i > 0; i--)
        if (((struct db_taking *)takings->pdata[i - 1])->session == session)
            return takings->pdata[i - 1];
    return NULL;
}

static enum taker_kind taker_kind(const struct caller *caller)
{
    return caller_is_script(caller)   ? TAKER_SCRIPT
           : caller_is_person(caller) ? TAKER_TERMINAL
           : caller->run.is_one_shot  ? TAKER_ONE_SHOT
                                      : TAKER_ATTENDED;
}

/* `taking` has its origin and its way, and the id of one that it replaces. */
static gboolean hold(const struct tree_call *call, struct db_entry *handoff,
                     struct db_taking taking, GError **error)
{
    const struct caller *caller = call->caller;

    taking.taker = taker_kind(caller);
    taking.process = (char *)ending_process_of(caller);
    taking.head = caller->checkout && caller->checkout->commit ? caller->checkout->commit : "";
    taking.stage = taking.taker == TAKER_SCRIPT ? TAKING_ENDED : TAKING_AT_WORK;
    ending_watch(call, taking.process);
    return state_take(call, handoff, &taking, error);
}

/* Does nothing unless the handoff is open, and still what was served. `haul` is optional. */
static gboolean take(const struct tree_call *call, struct offer offer, enum delivery_way way,
                     struct haul *haul, GError **error)
{
    g_autoptr(DbEntry) handoff = NULL;

    if (!db_entry_get(call_db(call), offer.entry, &handoff, error))
        return FALSE;
    if (!handoff || handoff->content != offer.content ||
        state_of_handoff(handoff) == HANDOFF_CLOSED ||
        (handoff->held && caller_is_script(call->caller)))
        return TRUE;

    g_autoptr(GPtrArray) takings = db_taking_of_entry(call_db(call), handoff->id, error);
    if (!takings)
        return FALSE;

    struct db_taking *own = find_taking(takings, call->caller->session_id);
    enum taking_wish wish = delivery_way_is_automatic(way) ? WISH_UNKNOWN : WISH_THIS;
    if (own && db_taking_is_live(own)) {
        if (wish == WISH_UNKNOWN)
            return TRUE;
        own->wish = wish;
        own->way = way;
        return db_taking_save(call_db(call), own, error);
    }
    if (haul && !handoff->held)
        g_array_append_val(haul->taken, handoff->id);
    /* Whatever the session writes under the old name now is a new handoff, and no edit. */
    caller_view_clear(call, &read_by_child, handoff->path);

    /* Each client that a named session has counts as one more that the handoff came back from. */
    struct db_taking taking = {
        .id = own && caller_is_agent(call->caller) ? own->id : 0, .way = way, .wish = wish};
    return sessions_origin(call, &taking.origin, error) && hold(call, handoff, taking, error);
}

/* As if the session had not taken it. */
static gboolean undo(const struct tree_call *call, gint64 entry, gint64 session, GError **error)
{
    g_autoptr(GPtrArray) takings = db_taking_of_entry(call_db(call), entry, error);
    const struct db_taking *own = takings ? find_taking(takings, session) : NULL;
    g_autoptr(DbEntry) handoff = NULL;

    if (!own)
        return takings != NULL;
    if (!db_taking_delete(call_db(call), own->id, error) ||
        !db_entry_get(call_db(call), entry, &handoff, error))
        return FALSE;
    for (guint i = 0; i < takings->len; i++)
        if (takings->pdata[i] != own && db_taking_is_live(takings->pdata[i]))
            return TRUE;
    /* It has no former name once it has been renamed by hand. */
    return !handoff->former || state_give_back(call, handoff, error);
}

static gboolean undo_haul(const struct tree_call *call, struct haul *haul, GError **error)
{
    for (guint i = 0; i < haul->taken->len; i++)
        if (!undo(call, g_array_index(haul->taken, gint64, i), call->caller->session_id, error))
            return FALSE;
    g_array_set_size(haul->taken, 0);
    return TRUE;
}

gboolean take_undo_read(const struct tree_call *call, const char *path, GError **error)
{
    struct haul *haul = caller_view_get(call, &clients_last_read, path);

    return !haul || undo_haul(call, haul, error);
}

gboolean take_undo_provisional(const struct tree_call *call, gint64 session, gint64 since,
                               GError **error)
{
    g_autoptr(GPtrArray) takings =
        db_taking_of_session(call_db(call), call->folder->id, session, since, error);

    for (guint i = 0; takings && i < takings->len; i++) {
        const struct db_taking *taking = takings->pdata[i];
        g_autoptr(DbEntry) handoff = NULL;
        g_autoptr(DbOrigin) author = db_entry_get(call_db(call), taking->entry, &handoff, error)
                                         ? db_origin_get(call_db(call), handoff->origin, error)
                                         : NULL;

        if (!author)
            return FALSE;
        if ((delivery_way_is_automatic(taking->way) ||
             (author->session && author->session->id == session)) &&
            !undo(call, taking->entry, session, error))
            return FALSE;
    }
    return takings != NULL;
}

gboolean take_back(const struct tree_call *call, gint64 time, GError **error)
{
    if (!caller_is_agent(call->caller) || call->caller->manual ||
        call_settings(call)->consume_manual)
        return TRUE;

    g_autoptr(GPtrArray) takings =
        db_taking_of_session(call_db(call), call->folder->id, call->caller->session_id, 0, error);
    for (guint i = 0; takings && i < takings->len; i++) {
        struct db_taking *taking = takings->pdata[i];
        g_autoptr(DbEntry) handoff = NULL;

        if (taking->stage != TAKING_GAVE_BACK || taking->seen >= time)
            continue;
        /* If it is not pending now, it is not taken back later either. */
        taking->seen = call->now;
        if (!db_entry_get(call_db(call), taking->entry, &handoff, error) ||
            !(handoff->role == ROLE_PENDING ? hold(call, handoff, *taking, error)
                                            : db_taking_save(call_db(call), taking, error)))
            return FALSE;
    }
    return takings != NULL;
}

/* A script that polls and is given nothing leaves no record. */
static gboolean record(const struct tree_call *call, struct db_delivery delivery, GError **error)
{
    const char *process = caller_client_process(call->caller);

    delivery.session = call->caller->session_id;
    delivery.process = process ? (char *)process : "";
    delivery.time = call->now;
    return (!call->caller->client && delivery.whole->len + delivery.listed->len == 0) ||
           db_delivery_add(call_db(call), &delivery, error);
}

static void delivery_clear(gpointer data)
{
    struct delivery *delivery = data;

    g_array_unref(delivery->offers);
    g_array_unref(delivery->whole);
    g_array_unref(delivery->listed);
    g_ptr_array_unref(delivery->answers);
}

void take_offer(struct item *item, const struct approach *approach, const struct latest_view *view,
                GPtrArray *answers)
{
    struct delivery *delivery = item->effect = g_rc_box_new(struct delivery);

    item->clear_effect = delivery_clear;
    *delivery = (struct delivery){*approach, g_array_new(FALSE, FALSE, sizeof(struct offer)),
                                  ids_new(), ids_new(), g_ptr_array_ref(answers)};
    g_ptr_array_set_size(answers, approach->takes ? (gint)view->parts[LATEST_ANSWERS].shown : 0);
    for (guint i = 0; i < view->items->len; i++) {
        const struct latest_item *shown = view->items->pdata[i];
        struct offer offer = {shown->entry, shown->content};

        if (shown->whole || shown->listed)
            g_array_append_val(shown->whole ? delivery->whole : delivery->listed, shown->entry);
        if (shown->whole && shown->reason == (approach->is_look ? LATEST_PEEK : LATEST_DELIVER))
            g_array_append_val(delivery->offers, offer);
    }
}

gboolean take_is_offered(const struct item *item, const struct approach *approach)
{
    const struct delivery *delivery = item->effect;

    return delivery && delivery->approach.way == approach->way &&
           delivery->approach.is_shown == approach->is_shown;
}

static gboolean deliver(const struct tree_call *call, const struct delivery *delivery, gsize bytes,
                        struct haul *haul, GError **error)
{
    enum delivery_way way = delivery->approach.way;

    FOR_FEATURES (feature, call->folder->tree, latest_served)
        if (!(*feature)->latest_served(call, delivery->answers, error))
            return FALSE;
    for (guint i = 0; i < delivery->offers->len; i++)
        if (!take(call, g_array_index(delivery->offers, struct offer, i), way, haul, error))
            return FALSE;
    return record(call,
                  (struct db_delivery){.way = way,
                                       .bytes = (gint64)bytes,
                                       .whole = delivery->whole,
                                       .listed = delivery->listed},
                  error);
}

gboolean take_offered(const struct tree_call *call, const struct item *item, gsize bytes,
                      GError **error)
{
    return deliver(call, item->effect, bytes, NULL, error);
}

/* NULL unless the reader is a client, whose hook may yet say that it showed only a part. */
static struct haul *begin_clients_read(const struct tree_call *call,
                                       const struct tree_reading *reading)
{
    return call->caller->is_client && caller_read_kind(call->caller, reading->flags) == READ_SHOWN
               ? haul_begin(call, &clients_last_read, reading->path)
               : NULL;
}

static gboolean finish_latest(const struct tree_call *call, struct tree_reading *reading,
                              GError **error)
{
    const struct delivery *delivery = reading->item.effect;
    struct approach readers = take_approach(call, reading->path, reading->flags);

    /* After `head < latest.md` the reader is not the program that opened. */
    if (!readers.is_shown || (delivery->approach.takes && !readers.takes) ||
        call->caller->session_id != reading->opener->session_id)
        return TRUE;
    return deliver(call, delivery, g_bytes_get_size(reading->item.bytes),
                   begin_clients_read(call, reading), error);
}

static void delivery_release(gpointer delivery)
{
    g_rc_box_release_full(delivery, delivery_clear);
}

static gboolean finish_look(const struct tree_call *call, struct tree_reading *reading,
                            G_GNUC_UNUSED GError **error)
{
    caller_view_set(call, &clients_last_look, reading->path, CAT_DURATION,
                    g_rc_box_acquire(reading->item.effect), delivery_release);
    return TRUE;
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

void take_open_latest(struct tree_reading *reading)
{
    const struct delivery *delivery = reading->item.effect;

    if (delivery->approach.is_look)
        reading->finished = finish_look;
    if (!delivery->approach.is_shown || !reading->opener->registered)
        return;
    for (guint i = 0; i < delivery->offers->len; i++)
        g_hash_table_replace(handoffs_state(reading->folder)->reserved,
                             &g_array_index(delivery->offers, struct offer, i).entry, reading);
    render_cache_drop(reading->folder->tree);
    reading->release = release;
    reading->finished = finish_latest;
}

static gboolean take_named(const struct tree_call *call, const struct item *item, struct haul *haul,
                           GError **error)
{
    const struct db_entry *handoff = item->entry;
    g_autoptr(Recipients) recipients = recipients_new(call);
    g_autoptr(GArray) whole = ids_new(), listed = ids_new();
    struct db_delivery delivery = {
        .way = WAY_NAME, .bytes = item->stat.size, .whole = whole, .listed = listed};
    struct match match;

    if (!recipients_judge(recipients, handoff, &match, error))
        return FALSE;
    g_array_append_val(whole, handoff->id);
    return !choice_may_take(call, handoff, &match) ||
           (take(call, (struct offer){handoff->id, item->stat.content}, WAY_NAME, haul, error) &&
            record(call, delivery, error));
}

static gboolean finish_by_name(const struct tree_call *call, struct tree_reading *reading,
                               GError **error)
{
    struct approach approach = take_approach(call, reading->path, reading->flags);
    struct haul *haul = NULL, alone = {0};

    if (!approach.takes || caller_read_kind(call->caller, reading->flags) == READ_UNKNOWN)
        return TRUE;
    if (!caller_habits(call->caller).joins_files)
        haul = begin_clients_read(call, reading);
    else if (!(haul = caller_view_get(call, &cat_so_far, "")))
        haul = haul_begin(call, &cat_so_far, "");

    /* So much output reaches an agent only as a preview. */
    struct haul *count = haul ? haul : &alone;
    count->bytes += (gsize)reading->item.stat.size;
    count->files++;
    if (count->bytes > approach.limit ||
        (count->files > 1 && count->bytes > call_settings(call)->latest_bytes))
        return !haul || undo_haul(call, haul, error);
    return state_of_handoff(reading->item.entry) == HANDOFF_CLOSED ||
           take_named(call, &reading->item, haul, error);
}

gboolean take_confirm_look(const struct tree_call *call, const char *path, GError **error)
{
    const struct delivery *delivery = caller_view_get(call, &clients_last_look, path);
    g_auto(Item) item = {0};

    if (!call->caller->client || call->caller->client->imports || !take_is_possible(call) ||
        !tree_look(call, path, &item, NULL))
        return TRUE;
    if (delivery)
        return deliver(call, delivery, (gsize)item.stat.size, NULL, error);
    return !item.entry || !handoffs_is_handoff(item.entry) ||
           state_of_handoff(item.entry) == HANDOFF_CLOSED || take_named(call, &item, NULL, error);
}

void take_open_by_name(const struct tree_call *call, struct tree_reading *reading)
{
    const struct db_entry *entry = reading->item.entry;

    /* A closed one only counts towards what one cat has shown. */
    if (entry && (entry->role == ROLE_PENDING ||
                  (entry->role == ROLE_CONSUMED && !caller_habits(call->caller).only_looks)))
        reading->finished = finish_by_name;
}
