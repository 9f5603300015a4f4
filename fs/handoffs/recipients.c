#include "fs/handoffs/recipients.h"

#include "fs/handoffs/rules.h"
#include "store/base/timers.h"

struct recipients {
    struct tree_call call;
    GHashTable *origins;           /* id -> struct known_origin */
    GPtrArray *checkouts;          /* all of them, once a hint needs them */
    GPtrArray *pending, *consumed; /* what recipients_select() chose from */
};

struct known_origin {
    gint64 id;
    struct db_origin *origin;
    gboolean judged;
    enum relation relation;
};

static void known_origin_free(gpointer data)
{
    struct known_origin *known = data;

    db_origin_unref(known->origin);
    g_free(known);
}

struct recipients *recipients_new(const struct tree_call *call)
{
    struct recipients *recipients = g_new0(struct recipients, 1);

    recipients->call = *call;
    recipients->origins =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, known_origin_free);
    return recipients;
}

void recipients_free(struct recipients *recipients)
{
    g_hash_table_unref(recipients->origins);
    g_clear_pointer(&recipients->checkouts, g_ptr_array_unref);
    g_clear_pointer(&recipients->pending, g_ptr_array_unref);
    g_clear_pointer(&recipients->consumed, g_ptr_array_unref);
    g_free(recipients);
}

static struct known_origin *know(struct recipients *recipients, gint64 id, GError **error)
{
    struct known_origin *known = g_hash_table_lookup(recipients->origins, &id);

    if (known)
        return known;

    struct db_origin *origin = db_origin_get(call_db(&recipients->call), id, error);
    if (!origin)
        return NULL;
    known = g_new0(struct known_origin, 1);
    known->id = id;
    known->origin = origin;
    g_hash_table_insert(recipients->origins, &known->id, known);
    return known;
}

const struct db_origin *recipients_origin(struct recipients *recipients, gint64 id, GError **error)
{
    const struct known_origin *known = know(recipients, id, error);

    return known ? known->origin : NULL;
}

/* Outside git a project is a folder and what is below it, and it may become a repository later. */
static gboolean same_checkout(const struct db_checkout *checkout, const struct checkout *here)
{
    if (checkout->is_git)
        return g_str_equal(checkout->key, here->key);
    return path_below(checkout->root, here->root) ||
           (!here->is_git && path_below(here->root, checkout->root));
}

static gboolean is_key_of(const char *key, const struct checkout *checkout)
{
    return key && (g_str_equal(key, checkout->project) || g_strcmp0(key, checkout->alias) == 0);
}

gboolean recipients_same_project(const struct db_checkout *checkout, const struct checkout *here)
{
    if (!checkout || !here)
        return !checkout && !here;
    return same_checkout(checkout, here) || is_key_of(checkout->project, here) ||
           is_key_of(checkout->alias, here);
}

gboolean recipients_is_callers(const struct tree_call *call, const struct db_origin *origin)
{
    return origin->session && origin->session->id == call->caller->session_id;
}

gboolean recipients_is_own_here(const struct tree_call *call, const struct db_origin *author)
{
    return recipients_is_callers(call, author) &&
           recipients_same_project(author->checkout, call->caller->checkout);
}

static enum relation judge_origin(const struct tree_call *call, const struct db_origin *origin)
{
    const struct checkout *checkout = call->caller->checkout;

    if (!recipients_same_project(origin->checkout, checkout))
        return RELATION_OTHER_PROJECT;
    if (same_checkout(origin->checkout, checkout))
        return RELATION_FOR_READER;
    /* Every clone has the default branch, so it says nothing while the writer's own is there. */
    if (g_strcmp0(origin->branch, checkout->branch) == 0 &&
        !(checkout->on_default_branch &&
          sessions_checkout_exists(call->folder->tree, origin->checkout)))
        return RELATION_FOR_READER;
    return RELATION_OTHER_CHECKOUT;
}

static gboolean hint_names(const char *hint, const char *name, const char *main_root)
{
    g_autofree char *slug = claude_project_slug(main_root);

    return g_ascii_strcasecmp(hint, name) == 0 ||
           g_ascii_strcasecmp(hint, path_name(main_root)) == 0 || g_str_equal(hint, slug);
}

/* A folder's name counts as a project's only if there is one: it could as well be "2026-03". */
static gboolean judge_hint(struct recipients *recipients, const char *hint, struct match *match,
                           GError **error)
{
    const struct checkout *here = recipients->call.caller->checkout;

    if (here && hint_names(hint, here->name, here->main_root)) {
        match->relation = RELATION_FOR_READER;
        match->project = here->name;
        return TRUE;
    }
    if (!recipients->checkouts)
        recipients->checkouts = db_checkout_list(call_db(&recipients->call), error);
    for (guint i = 0; recipients->checkouts && !match->project && i < recipients->checkouts->len;
         i++) {
        const struct db_checkout *checkout = recipients->checkouts->pdata[i];

        if (hint_names(hint, checkout->name, checkout->main_root)) {
            match->relation = RELATION_OTHER_PROJECT;
            match->project = checkout->name;
        }
    }
    return recipients->checkouts != NULL;
}

gboolean recipients_judge(struct recipients *recipients, const struct db_entry *handoff,
                          struct match *match, GError **error)
{
    struct known_origin *known = know(recipients, handoff->origin, error);

    if (!known)
        return FALSE;
    *match = (struct match){.author = known->origin,
                            .own = recipients_is_callers(&recipients->call, known->origin)};
    if (known->origin->checkout) {
        if (!known->judged)
            known->relation = judge_origin(&recipients->call, known->origin);
        known->judged = TRUE;
        match->relation = known->relation;
        match->project = known->origin->checkout->name;
    } else if (handoff->assignment != ASSIGNED_TO_ANYONE) {
        match->relation = RELATION_UNASSIGNED;
        if (handoff->hint && !judge_hint(recipients, handoff->hint, match, error))
            return FALSE;
    }
    if (call_settings(&recipients->call)->scope_all)
        match->relation = RELATION_FOR_READER;
    return TRUE;
}

/* An agent takes only what was written before it began. */
static gboolean is_too_late(const struct tree_call *call, const struct db_entry *handoff)
{
    return caller_is_agent(call->caller) && handoff->written > call->caller->began;
}

/* Another session has opened a latest.md that delivers it. */
static gboolean is_reserved_by_other(const struct tree_call *call, const struct db_entry *handoff)
{
    const struct tree_reading *holder =
        g_hash_table_lookup(handoffs_state(call->folder)->reserved, &handoff->id);

    return holder && holder->opener->session_id != call->caller->session_id;
}

gboolean recipients_may_take(const struct tree_call *call, const struct db_entry *handoff,
                             gboolean *may, GError **error)
{
    g_autoptr(Recipients) recipients = recipients_new(call);
    struct match match;

    if (!recipients_judge(recipients, handoff, &match, error))
        return FALSE;
    *may = handoff->role == ROLE_PENDING && !match.own &&
           match.relation != RELATION_OTHER_PROJECT && !is_too_late(call, handoff) &&
           !is_reserved_by_other(call, handoff);
    return TRUE;
}

gboolean recipients_left_nothing(const struct tree_call *call, const struct db_origin *taker,
                                 gint64 time, gboolean *nothing, GError **error)
{
    const struct checkout *checkout = call->caller->checkout;
    gint64 handed_off;

    *nothing = FALSE;
    if (!taker->session || taker->session->kind != SESSION_AGENT ||
        !recipients_same_project(taker->checkout, checkout) ||
        !g_str_equal(taker->head, checkout && checkout->commit ? checkout->commit : ""))
        return TRUE;
    if (!db_entry_last_handoff(call_db(call), taker->session->id, &handed_off, error))
        return FALSE;
    *nothing = handed_off < time && sessions_session_ended(call->folder->tree, taker->session);
    return TRUE;
}

struct selection {
    const struct tree_call *call;
    struct recipients *recipients;
    const char *folder;
    gint64 taken_after, stale_before;
    gint64 newest_pending; /* the mtime of the newest that is shown */
    GArray *selected;
};

static void show(struct selection *selection, struct selected one, enum latest_reason reason)
{
    one.is_shown = TRUE;
    one.reason = reason;
    g_array_append_val(selection->selected, one);
}

static void mention(struct selection *selection, struct selected one, enum latest_aside aside)
{
    one.aside = aside;
    g_array_append_val(selection->selected, one);
}

static void select_pending(struct selection *selection, struct selected one)
{
    const struct match *match = &one.match;

    if (match->relation == RELATION_OTHER_PROJECT) {
        mention(selection, one, LATEST_OTHER_PROJECT);
    } else if (match->relation == RELATION_UNASSIGNED) {
        mention(selection, one, LATEST_UNASSIGNED);
    } else if (match->relation == RELATION_OTHER_CHECKOUT && !match->own) {
        mention(selection, one, LATEST_OTHER_CHECKOUT);
    } else if (one.handoff->mtime < selection->stale_before) {
        mention(selection, one, LATEST_STALE);
    } else if (!match->own && is_reserved_by_other(selection->call, one.handoff)) {
        mention(selection, one, LATEST_BUSY);
    } else {
        selection->newest_pending = MAX(selection->newest_pending, one.handoff->mtime);
        show(selection, one,
             match->own                                  ? LATEST_OWN
             : is_too_late(selection->call, one.handoff) ? LATEST_LATE
                                                         : LATEST_DELIVER);
    }
}

/* An agent took it and ended with no handoff and no commit, so the work is still to do. */
static gboolean was_wasted(const struct selection *selection, const struct selected *one,
                           gboolean *wasted, GError **error)
{
    const struct db_entry *handoff = one->handoff;

    *wasted = FALSE;
    return one->match.own || handoff->mtime < selection->stale_before ||
           handoff->mtime < selection->newest_pending ||
           is_reserved_by_other(selection->call, handoff) ||
           recipients_left_nothing(selection->call, one->taker, handoff->taken, wasted, error);
}

static gboolean was_written_before_clear(const struct caller *caller, const struct match *match)
{
    const struct db_session *author = match->author->session;

    return caller_is_agent(caller) && author && !match->own &&
           g_strcmp0(author->owner, caller->owner) == 0;
}

static gboolean select_consumed(struct selection *selection, struct selected one, GError **error)
{
    const struct tree_call *call = selection->call;
    gboolean wasted;

    one.taker = recipients_origin(selection->recipients, one.handoff->taker, error);
    if (!one.taker)
        return FALSE;
    if (one.match.relation == RELATION_OTHER_PROJECT)
        return TRUE;
    if (recipients_is_callers(call, one.taker) ||
        was_written_before_clear(call->caller, &one.match)) {
        show(selection, one, LATEST_SEEN);
        return TRUE;
    }
    if (one.match.relation != RELATION_FOR_READER)
        return TRUE;
    if (!was_wasted(selection, &one, &wasted, error))
        return FALSE;
    if (wasted)
        show(selection, one, LATEST_AGAIN);
    else if (one.handoff->taken > selection->taken_after)
        mention(selection, one, LATEST_TAKEN);
    return TRUE;
}

/* Leaves out those that select_consumed() would pass over. */
static GPtrArray *find_consumed(const struct selection *selection, GError **error)
{
    const struct tree_call *call = selection->call;
    struct db_taken_filter filter = {
        .since = MIN(selection->stale_before, call->now - TAKEN_LATELY_AGE),
        .taken_after = selection->taken_after,
        .modified_since = MAX(selection->stale_before, selection->newest_pending),
        .taker = call->caller->session_id,
        .owner = caller_is_agent(call->caller) ? call->caller->owner : NULL,
    };

    return db_entry_taken(call_db(call), call->folder->id, &filter, error);
}

/* `handoffs` is NULL after a failure. */
static gboolean select_among(struct selection *selection, const GPtrArray *handoffs, GError **error)
{
    for (guint i = 0; handoffs && i < handoffs->len; i++) {
        struct selected one = {.handoff = handoffs->pdata[i]};

        if (!path_below(one.handoff->path, selection->folder))
            continue;
        if (!recipients_judge(selection->recipients, one.handoff, &one.match, error))
            return FALSE;
        if (one.handoff->role == ROLE_PENDING)
            select_pending(selection, one);
        else if (!select_consumed(selection, one, error))
            return FALSE;
    }
    return handoffs != NULL;
}

GArray *recipients_select(struct recipients *recipients, const char *folder, gint64 taken_after,
                          GError **error)
{
    const struct tree_call *call = &recipients->call;
    g_autoptr(GArray) selected = g_array_new(FALSE, FALSE, sizeof(struct selected));
    struct selection selection = {
        call, recipients, folder, taken_after, call_stale_before(call), .selected = selected};

    recipients->pending =
        db_entry_newest_first(call_db(call), call->folder->id, ROLE_PENDING, error);
    if (!select_among(&selection, recipients->pending, error))
        return NULL;
    recipients->consumed = find_consumed(&selection, error);
    return select_among(&selection, recipients->consumed, error) ? g_steal_pointer(&selected)
                                                                 : NULL;
}
