#include "fs/handoffs/ending.h"

#include "fs/core/files.h"
#include "fs/handoffs/continued.h"
#include "fs/handoffs/format/outline.h"
#include "fs/handoffs/recipients.h"
#include "fs/handoffs/rules.h"
#include "fs/handoffs/state.h"
#include "store/base/timers.h"

/* So many people have seen it and left it, that it is not put before the next one unasked. */
#define MAX_RETURNS 3

/* ---- What becomes of a handoff */

/* `last` is the taking that has just changed, and is saved. */
static gboolean conclude(const struct tree_call *call, struct db_entry *handoff,
                         const struct db_taking *last, GError **error)
{
    g_autoptr(GPtrArray) takings = db_taking_of_entry(call_db(call), handoff->id, error);
    gboolean continued = FALSE, stays = last->stage != TAKING_GAVE_BACK;
    guint returns = 0;

    if (!takings)
        return FALSE;
    for (guint i = 0; i < takings->len; i++) {
        const struct db_taking *taking = takings->pdata[i];

        if (taking->stage == TAKING_AT_WORK && taking->taker != TAKER_TERMINAL) {
            handoff->taker = taking->origin;
            handoff->taken = taking->time;
            return files_save(call, handoff, error);
        }
        continued |= taking->continued;
        stays |= db_taking_is_live(taking) || taking->taker == TAKER_TERMINAL ||
                 taking->taker == TAKER_ELSEWHERE;
        returns += taking->id != last->id && taking->stage == TAKING_GAVE_BACK &&
                   taking->taker == TAKER_ATTENDED;
    }
    if (continued)
        return state_close(call, handoff, error);
    return stays || returns >= MAX_RETURNS || state_give_back(call, handoff, error);
}

/* Saves the takings of one session as they have been judged, and acts on each. */
static gboolean conclude_all(const struct tree_call *call, const GPtrArray *takings, GError **error)
{
    for (guint i = 0; i < takings->len; i++) {
        struct db_taking *taking = takings->pdata[i];
        g_autoptr(DbEntry) handoff = NULL;

        if (!db_entry_get(call_db(call), taking->entry, &handoff, error))
            return FALSE;
        /* A terminal may live for months, and what is over must not pile up in it. */
        if (taking->taker == TAKER_TERMINAL && (taking->continued || !handoff->held))
            taking->stage = TAKING_ENDED;
        if (!db_taking_save(call_db(call), taking, error) ||
            (handoff->held && !conclude(call, handoff, taking, error)))
            return FALSE;
    }
    return TRUE;
}

/* Borrows those of `takings` that one session has made in one checkout. */
static GPtrArray *takings_of(const GPtrArray *takings, gint64 session, gint64 checkout)
{
    GPtrArray *own = g_ptr_array_new();

    for (guint i = 0; i < takings->len; i++) {
        struct db_taking *taking = takings->pdata[i];

        if (taking->session == session && taking->checkout == checkout)
            g_ptr_array_add(own, taking);
    }
    return own;
}

/* ---- A taker hands off */

gboolean ending_hand_off(const struct tree_call *call, const struct db_entry *handoff,
                         GError **error)
{
    struct db *db = call_db(call);
    g_autoptr(DbOrigin) author = db_origin_get(db, handoff->origin, error);
    g_autoptr(GPtrArray) live = author ? db_taking_live(db, call->folder->id, error) : NULL;

    if (!live)
        return FALSE;

    g_autoptr(GPtrArray) own =
        takings_of(live, call->caller->session_id, author->checkout ? author->checkout->id : 0);
    if (own->len == 0 || !recipients_is_callers(call, author))
        return TRUE;
    for (guint i = 0; i < own->len; i++)
        ((struct db_taking *)own->pdata[i])->stage = TAKING_HANDED_OFF;

    g_autoptr(GBytes) text =
        db_content_get_start(db, handoff->content, OUTLINE_MAX_BYTES + 1, error);
    return text && continued_judge(call, own, call->caller->for_writing, text, error) &&
           conclude_all(call, own, error);
}

/* ---- A taker ends */

const char *ending_process_of(const struct caller *caller)
{
    return caller->kind != SESSION_NAMED ? caller->owner
           : caller->client              ? caller->named_client
                                         : NULL;
}

static gboolean is_watched(const struct tree_call *call, const char *process)
{
    return process && g_hash_table_contains(handoffs_state(call->folder)->watched, process);
}

void ending_watch(const struct tree_call *call, const char *process)
{
    const struct tree_host *host = &call->folder->tree->host;

    if (!process || !g_hash_table_add(handoffs_state(call->folder)->watched, g_strdup(process)))
        return;
    if (host->watch)
        host->watch(process, host->data);
}

gboolean ending_note_seen(const struct tree_call *call, GError **error)
{
    const char *process = ending_process_of(call->caller);

    if (!is_watched(call, process))
        return TRUE;
    if (call->caller->is_client)
        tree_wake(call->folder->tree, call->now);
    return db_taking_note_seen(call_db(call), process, call->now, error);
}

/* When its session ended, or 0 if it has not. */
static gint64 end_of(const struct tree_call *call, gboolean is_leaving,
                     const struct db_taking *taking)
{
    struct tree *tree = call->folder->tree;

    if (taking->process && !tree->host.is_running(taking->process))
        return is_watched(call, taking->process) ? call->now : taking->seen;
    if (is_leaving && taking->session == call->caller->session_id)
        return call->now;
    return taking->taker != TAKER_TERMINAL && sessions_session_is_over(tree, taking->session)
               ? call->now
               : 0;
}

/* A terminal's work is looked at whenever somebody finds that there are new commits. */
static gboolean has_news(const struct tree_call *call, const struct db_taking *taking)
{
    const char *head = call->caller->checkout ? call->caller->checkout->commit : NULL;

    return taking->taker == TAKER_TERMINAL && taking->checkout == call->caller->checkout_id &&
           head && !g_str_equal(head, taking->head);
}

static void ask(const struct tree_call *call, gboolean is_leaving, const GPtrArray *live,
                gint64 checkout, struct repo_query *repo_query)
{
    for (guint i = 0; i < live->len; i++) {
        const struct db_taking *taking = live->pdata[i];
        gint64 end = taking->checkout == checkout ? end_of(call, is_leaving, taking) : 0;

        if (end || has_news(call, taking))
            g_ptr_array_add(repo_query->ranges, continued_question(taking, end ? end : call->now));
    }
}

gboolean ending_ask(const struct tree_call *call, gboolean is_leaving,
                    struct repo_query *repo_query, GError **error)
{
    g_autoptr(GPtrArray) live = db_taking_live(call_db(call), call->folder->id, error);

    if (live)
        ask(call, is_leaving, live, call->caller->checkout_id, repo_query);
    return live != NULL;
}

static gboolean was_asked(const struct repo_query *repo_query, const struct db_taking *taking)
{
    for (guint i = 0; repo_query && i < repo_query->ranges->len; i++)
        if (((const struct commits *)repo_query->ranges->pdata[i])->key == taking->id)
            return TRUE;
    return FALSE;
}

/* Its process is gone, and the hook that told of its start has not told of its end. */
static gboolean find_killed(const struct tree_call *call, gboolean is_leaving,
                            const struct db_taking *taking, gboolean *killed, GError **error)
{
    *killed = FALSE;
    if (!taking->process || call->folder->tree->host.is_running(taking->process) ||
        (is_leaving && taking->session == call->caller->session_id))
        return TRUE;

    g_autoptr(GPtrArray) given = db_delivery_of_session(call_db(call), taking->session, error);
    for (guint i = 0; given && i < given->len; i++)
        *killed |= ((const struct db_delivery *)given->pdata[i])->way == WAY_START_HOOK;
    return given != NULL;
}

/* If git gave no answer, nothing counts as committed, which is the safe side. */
static gboolean follow_session(const struct tree_call *call, gboolean is_leaving,
                               GPtrArray *takings, const struct repo_query *repo_query,
                               GError **error)
{
    gboolean killed;

    if (!find_killed(call, is_leaving, takings->pdata[0], &killed, error) ||
        !continued_judge(call, takings, repo_query, NULL, error))
        return FALSE;
    for (guint i = 0; i < takings->len; i++) {
        struct db_taking *taking = takings->pdata[i];
        gint64 end = end_of(call, is_leaving, taking);
        gboolean gives_back = taking->stage == TAKING_AT_WORK && !taking->continued &&
                              !taking->saw_commit && taking->taker != TAKER_TERMINAL;

        if (killed && taking->stage == TAKING_AT_WORK)
            taking->continued = FALSE;
        if (end) {
            taking->seen = end;
            taking->stage = gives_back ? TAKING_GAVE_BACK : TAKING_ENDED;
        } else if (has_news(call, taking) && repo_query && repo_query->answered) {
            text_replace(&taking->head, g_strdup(call->caller->checkout->commit));
        }
    }
    return conclude_all(call, takings, error);
}

/* The first that is ready to be followed, and is not among those that were, or NULL. */
static const struct db_taking *find_ready(const struct tree_call *call, gboolean is_leaving,
                                          const GPtrArray *live,
                                          const struct repo_query *repo_query, gint64 after)
{
    for (guint i = 0; i < live->len; i++) {
        const struct db_taking *taking = live->pdata[i];

        if (taking->id > after && (!taking->in_git || was_asked(repo_query, taking)) &&
            (end_of(call, is_leaving, taking) || has_news(call, taking)))
            return taking;
    }
    return NULL;
}

/* Each session's ending changes what is live, so that is read anew after each. */
gboolean ending_follow(const struct tree_call *call, gboolean is_leaving,
                       const struct repo_query *repo_query, GError **error)
{
    struct db *db = call_db(call);

    for (gint64 after = 0;;) {
        g_autoptr(GPtrArray) live = db_taking_live(db, call->folder->id, error);
        const struct db_taking *ready =
            live ? find_ready(call, is_leaving, live, repo_query, after) : NULL;

        if (!ready)
            return live != NULL;
        after = ready->id;

        g_autoptr(GPtrArray) own = takings_of(live, ready->session, ready->checkout);
        if (!db_begin(db, DB_RELAXED, error) ||
            !db_end(db, follow_session(call, is_leaving, own, repo_query, error), error))
            return FALSE;
    }
}

static gboolean follow_everywhere(struct tree *tree, struct caller *caller,
                                  const struct repo_query *repo_query, gint64 now)
{
    g_autoptr(GError) error = NULL;

    for (guint i = 0; i < tree->folders->len && !error; i++) {
        struct tree_call call = {tree->folders->pdata[i], caller, now};

        if (call.folder->kind == FOLDER_HANDOFFS &&
            !ending_follow(&call, FALSE, repo_query, &error))
            g_warning("cannot close or give back a handoff: %s", error->message);
    }
    return !error;
}

void ending_take_answers(struct tree *tree, struct caller *caller,
                         const struct repo_query *repo_query, gint64 now)
{
    if (repo_query && repo_query->ranges->len > 0)
        follow_everywhere(tree, caller, repo_query, now);
}

/* ---- Between requests */

struct inquiry {
    struct tree *tree;
    struct repo_query *repo_query;
    gint64 now;
};

static void on_answered(gpointer data)
{
    g_autofree struct inquiry *inquiry = data;
    g_autoptr(RepoQuery) repo_query = inquiry->repo_query;
    struct tree *tree = inquiry->tree;

    for (guint i = 0; i < tree->folders->len; i++)
        if (tree_folder_kind(tree->folders->pdata[i]) == FOLDER_HANDOFFS)
            handoffs_state(tree->folders->pdata[i])->is_asking = FALSE;
    /* Takers in other checkouts may have ended too. */
    if (follow_everywhere(tree, tree->nobody, repo_query, inquiry->now))
        tree_wake(tree, inquiry->now);
}

/* The commits of a worktree that has been removed are looked for in the main one. */
static gboolean inquire(const struct tree_call *call, const GPtrArray *live, gint64 id,
                        GError **error)
{
    struct tree *tree = call->folder->tree;
    g_autoptr(DbCheckout) known = NULL;

    if (!db_checkout_get(tree->db, id, &known, error))
        return FALSE;

    g_autoptr(Checkout) checkout =
        checkout_of_path(sessions_checkout_exists(tree, known) ? known->root : known->main_root);
    checkout->is_git = TRUE;

    struct inquiry inquiry = {tree, repo_query_new(checkout, ""), call->now};
    inquiry.repo_query->patience_ms = PATIENCE_WANTED_MS;
    ask(call, FALSE, live, id, inquiry.repo_query);
    handoffs_state(call->folder)->is_asking = TRUE;
    tree->host.query_repo(inquiry.repo_query, on_answered, g_memdup2(&inquiry, sizeof inquiry),
                          tree->host.data);
    return TRUE;
}

static gboolean keep_watching(const struct tree_call *call, const struct db_taking *taking,
                              gboolean final, GError **error)
{
    struct db *db = call_db(call);

    if (!taking->process)
        return TRUE;
    ending_watch(call, taking->process);
    if (!final && time_is_within(call->now, taking->seen, TAKER_SEEN_INTERVAL)) {
        tree_wake(call->folder->tree, taking->seen + TAKER_SEEN_INTERVAL + 1);
        return TRUE;
    }
    tree_wake(call->folder->tree, call->now + TAKER_SEEN_INTERVAL + 1);
    return db_begin(db, DB_RELAXED, error) &&
           db_end(db, db_taking_note_seen(db, taking->process, call->now, error), error);
}

static gboolean has_ended(gpointer process, gpointer value G_GNUC_UNUSED, gpointer tree)
{
    return !((struct tree *)tree)->host.is_running(process);
}

gboolean ending_settle(const struct tree_call *call, gboolean final, GError **error)
{
    struct handoffs_state *state = handoffs_state(call->folder);
    g_autoptr(GPtrArray) live = db_taking_live(call_db(call), call->folder->id, error);
    const struct db_taking *ended = NULL;

    if (!live)
        return FALSE;
    for (guint i = 0; i < live->len; i++) {
        if (end_of(call, FALSE, live->pdata[i]))
            ended = live->pdata[i];
        else if (!keep_watching(call, live->pdata[i], final, error))
            return FALSE;
    }
    if (live->len == 0)
        g_hash_table_foreach_remove(state->watched, has_ended, call->folder->tree);
    if (!ended || final || state->is_asking)
        return TRUE;
    if (ended->in_git)
        return inquire(call, live, ended->checkout, error);
    tree_wake(call->folder->tree, call->now);
    return ending_follow(call, FALSE, NULL, error);
}
