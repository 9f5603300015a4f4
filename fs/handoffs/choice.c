#include "fs/handoffs/choice.h"

#include "fs/handoffs/rules.h"
#include "store/base/timers.h"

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

gboolean choice_may_take(const struct tree_call *call, const struct db_entry *handoff,
                         const struct match *match)
{
    return !match->own && match->relation != RELATION_OTHER_PROJECT &&
           !is_too_late(call, handoff) && !is_reserved_by_other(call, handoff);
}

static gboolean is_waiting(const struct tree_call *call, const struct open_handoff *one)
{
    return one->entry->role == ROLE_PENDING && one->match.relation == RELATION_FOR_READER &&
           one->entry->mtime >= call_stale_before(call) && !is_reserved_by_other(call, one->entry);
}

static gboolean is_on_readers_branch(const struct caller *caller, const struct open_handoff *one)
{
    const char *branch = one->match.author->branch;
    const struct drift *drift = repo_query_drift(caller->for_reading, one->entry->id);

    return !*branch || !caller->checkout || g_strcmp0(branch, caller->checkout->branch) == 0 ||
           (drift && (drift->merged_into || drift->branch_is_gone));
}

/* The parts of a monorepo stay apart. */
static gboolean is_near_reader(const struct caller *caller, const struct db_entry *handoff)
{
    const char *here = caller->folder && caller->checkout
                           ? path_below(caller->folder, caller->checkout->root)
                           : NULL;

    return !here || !handoff->place || path_below(here, handoff->place) ||
           path_below(handoff->place, here);
}

static gboolean is_candidate(const struct tree_call *call, const struct open_handoff *one)
{
    const struct caller *caller = call->caller;

    return is_waiting(call, one) && choice_may_take(call, one->entry, &one->match) &&
           is_on_readers_branch(caller, one) && is_near_reader(caller, one->entry) &&
           (one->match.project || !caller->checkout);
}

static gboolean was_written_before_clear(const struct tree_call *call,
                                         const struct open_handoff *one)
{
    const struct db_session *author = one->match.author->session;

    return is_waiting(call, one) && choice_may_take(call, one->entry, &one->match) && author &&
           author->owner && g_strcmp0(author->owner, call->caller->owner) == 0;
}

/* Another machine's sessions are known only by their labels, which many share. */
gboolean choice_is_same_task(const struct open_handoff *one, const struct open_handoff *other)
{
    const struct db_origin *first = one->match.author, *second = other->match.author;

    return one == other || (first->session && second->session && !recipients_is_remote(first) &&
                            first->session->id == second->session->id);
}

static void deliver(GArray *reasons, guint index)
{
    g_array_index(reasons, enum latest_reason, index) = LATEST_DELIVER;
}

static void choose_automatically(const struct tree_call *call, const struct selection *selection,
                                 GArray *reasons)
{
    const struct open_handoff *cleared = NULL, *first = NULL;
    gboolean has_several = FALSE;

    for (guint i = 0; i < selection->open->len; i++) {
        const struct open_handoff *one = selection_at(selection, i);

        if (!cleared && was_written_before_clear(call, one))
            cleared = one;
        if (is_candidate(call, one)) {
            first = first ? first : one;
            has_several |= !choice_is_same_task(first, one);
        }
    }
    for (guint i = 0; i < selection->open->len; i++) {
        const struct open_handoff *one = selection_at(selection, i);

        if (cleared ? was_written_before_clear(call, one) && choice_is_same_task(cleared, one)
                    : is_candidate(call, one) && (!has_several || call->caller->run.is_one_shot))
            deliver(reasons, i);
    }
}

/* A named session outlasts its clients, and each of them chooses. */
static gboolean has_chosen(const struct tree_call *call, gboolean *chosen, GError **error)
{
    const struct caller *caller = call->caller;
    g_autoptr(GPtrArray) given = db_delivery_of_session(call_db(call), caller->session_id, error);

    /* What its arguments say holds for a client's first session, and not after a /clear. */
    *chosen = caller->run.is_resumed && caller->began <= caller->started + PROCESS_START_PRECISION;
    for (guint i = 0; given && i < given->len; i++) {
        const struct db_delivery *delivery = given->pdata[i];

        *chosen |= delivery_way_is_automatic(delivery->way) &&
                   (caller_is_agent(caller) ||
                    g_strcmp0(delivery->process, caller_client_process(caller)) == 0);
    }
    return given != NULL;
}

static enum latest_reason reason_before_choosing(const struct tree_call *call,
                                                 const struct open_handoff *one,
                                                 const struct approach *approach)
{
    if (one->holding || one->match.own)
        return one->holding ? LATEST_HELD : LATEST_OWN;
    if (one->entry->id == approach->named)
        return LATEST_DELIVER;
    if (approach->way != WAY_READ || !is_waiting(call, one))
        return LATEST_LISTED;
    return is_too_late(call, one->entry) ? LATEST_LATE : LATEST_DELIVER;
}

GArray *choice_make(const struct tree_call *call, const struct selection *selection,
                    const struct approach *approach, GError **error)
{
    g_autoptr(GArray) reasons = g_array_new(FALSE, FALSE, sizeof(enum latest_reason));
    gboolean is_manual = call->caller->manual || call_settings(call)->consume_manual;
    gboolean chosen = approach->is_repeat;

    for (guint i = 0; i < selection->open->len; i++) {
        enum latest_reason reason =
            reason_before_choosing(call, selection_at(selection, i), approach);

        g_array_append_val(reasons, reason);
    }
    if (!delivery_way_is_automatic(approach->way) || reasons->len == 0)
        return g_steal_pointer(&reasons);
    if (!chosen && !has_chosen(call, &chosen, error))
        return NULL;
    /* Where reads take nothing, only choosing again can repeat the choice. */
    if (!chosen || is_manual)
        choose_automatically(call, selection, reasons);
    return g_steal_pointer(&reasons);
}
