#include "fs/handoffs/continued.h"

#include "fs/core/files.h"
#include "fs/handoffs/format/file_names.h"
#include "fs/handoffs/format/outline.h"
#include "fs/handoffs/format/title.h"
#include "store/db/session.h"
#include "store/text/slug.h"

/* A taken handoff, as far as it tells what continuing it would look like. */
struct task {
    struct db_taking *taking;
    char *subject;
    GPtrArray *names;
    struct uncommitted *work; /* or NULL */
    gboolean is_wanted;
};

enum claim {
    CLAIM_NONE,
    CLAIM_LEFT_UNCOMMITTED,
    CLAIM_NAMED,
};

static void task_clear(gpointer data)
{
    struct task *task = data;

    g_free(task->subject);
    g_ptr_array_unref(task->names);
    uncommitted_free(task->work);
}

/* Empty if its title could be any handoff's. */
static char *subject_of(GBytes *text)
{
    g_autofree char *title = handoff_title(text);

    return handoff_title_is_generic(title) ? g_strdup("") : slug_title_key(title);
}

/* One that came by itself also gives way to any that the session has opened by name. */
static gboolean is_wanted(const GPtrArray *takings, const struct db_taking *taking)
{
    for (guint i = 0; delivery_way_is_automatic(taking->way) && i < takings->len; i++)
        if (((const struct db_taking *)takings->pdata[i])->way == WAY_NAME)
            return FALSE;
    return taking->wish != WISH_OTHER;
}

static gboolean add_task(const struct tree_call *call, GArray *tasks, const GPtrArray *takings,
                         struct db_taking *taking, GError **error)
{
    struct db *db = call_db(call);
    g_autoptr(DbEntry) handoff = NULL;
    g_autofree char *uncommitted = NULL;

    if (!db_entry_get(db, taking->entry, &handoff, error) ||
        !db_origin_uncommitted(db, handoff->origin, &uncommitted, error))
        return FALSE;

    g_autoptr(GBytes) text =
        db_content_get_start(db, handoff->content, OUTLINE_MAX_BYTES + 1, error);
    if (!text)
        return FALSE;

    struct task task = {taking, subject_of(text), file_names_in(text, NULL),
                        uncommitted_decode(uncommitted), is_wanted(takings, taking)};
    g_array_append_val(tasks, task);
    return TRUE;
}

static enum claim claim_of(const struct task *task, const char *file)
{
    return file_names_include(task->names, file) ? CLAIM_NAMED
           : uncommitted_file(task->work, file)  ? CLAIM_LEFT_UNCOMMITTED
                                                 : CLAIM_NONE;
}

static gboolean is_rival(const struct task *rival, const struct task *task)
{
    return rival != task && (rival->is_wanted || !task->is_wanted);
}

static gboolean counts_for(const GArray *tasks, const struct task *task, const char *file)
{
    enum claim claim = claim_of(task, file);

    for (guint i = 0; claim && i < tasks->len; i++) {
        const struct task *rival = &g_array_index(tasks, struct task, i);

        if (is_rival(rival, task) && claim_of(rival, file) >= claim)
            return FALSE;
    }
    return claim != CLAIM_NONE;
}

struct commits *continued_question(const struct db_taking *taking, gint64 until)
{
    struct commits *question = commits_new(taking->head, "HEAD", taking->time);

    question->until = until;
    question->key = taking->id;
    return question;
}

static gboolean commits_continue(const GArray *tasks, const struct task *task,
                                 const struct repo_query *repo_query)
{
    g_autoptr(Commits) question = continued_question(task->taking, 0);
    const struct commits *commits = repo_query_commits(repo_query, question);

    for (guint i = 0; commits && i < commits->paths->len; i++)
        if (counts_for(tasks, task, commits->paths->pdata[i]))
            return TRUE;
    return FALSE;
}

static gboolean handoff_continues(const GArray *tasks, const struct task *task, const char *subject,
                                  const GPtrArray *names)
{
    if (*subject && g_str_equal(subject, task->subject))
        return TRUE;
    if (!task->is_wanted)
        return FALSE;
    for (guint i = 0; i < names->len; i++)
        if (file_names_is_certain(names->pdata[i]) && counts_for(tasks, task, names->pdata[i]))
            return TRUE;
    for (guint i = 0; i < task->names->len; i++)
        if (file_names_is_certain(task->names->pdata[i]))
            return FALSE;
    for (guint i = 0; i < tasks->len; i++)
        if (is_rival(&g_array_index(tasks, struct task, i), task))
            return FALSE;
    return TRUE;
}

gboolean continued_judge(const struct tree_call *call, GPtrArray *takings,
                         const struct repo_query *repo_query, GBytes *own_handoff, GError **error)
{
    const struct checkout *checkout = call->caller->checkout;
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(struct task));
    g_autofree char *subject = own_handoff ? subject_of(own_handoff) : NULL;
    g_autoptr(GPtrArray) names =
        own_handoff ? file_names_in(own_handoff, checkout ? checkout->root : NULL) : NULL;

    g_array_set_clear_func(tasks, task_clear);
    for (guint i = 0; i < takings->len; i++)
        if (!add_task(call, tasks, takings, takings->pdata[i], error))
            return FALSE;
    for (guint i = 0; i < tasks->len; i++) {
        const struct task *task = &g_array_index(tasks, struct task, i);
        struct db_taking *taking = task->taking;

        taking->saw_commit = commits_continue(tasks, task, repo_query);
        taking->continued |= (taking->saw_commit && task->is_wanted) ||
                             (own_handoff && handoff_continues(tasks, task, subject, names));
    }
    return TRUE;
}

gboolean continued_ask(const struct tree_call *call, struct repo_query *repo_query, GError **error)
{
    const struct caller *caller = call->caller;
    g_autoptr(GPtrArray) takings = db_taking_live(call_db(call), call->folder->id, error);

    for (guint i = 0; takings && i < takings->len; i++) {
        const struct db_taking *taking = takings->pdata[i];

        if (taking->session == caller->session_id && taking->checkout == caller->checkout_id &&
            g_strcmp0(taking->head, caller->checkout->commit) != 0)
            g_ptr_array_add(repo_query->ranges, continued_question(taking, call->now));
    }
    return takings != NULL;
}

/* What an agent has taken and not given back; what any other session has since it last handed off.
 */
static GPtrArray *callers_takings(const struct tree_call *call, GError **error)
{
    const struct caller *caller = call->caller;
    gint64 since = 0;

    if (!caller_is_agent(caller) &&
        !db_entry_last_handoff(call_db(call), caller->session_id, &since, error))
        return NULL;

    GPtrArray *takings = db_taking_of_session(call_db(call), call->folder->id, caller->session_id,
                                              MAX(since, call_stale_before(call)), error);
    for (guint i = takings ? takings->len : 0; i > 0; i--) {
        const struct db_taking *taking = takings->pdata[i - 1];

        if (taking->stage == TAKING_GAVE_BACK || taking->checkout != caller->checkout_id)
            g_ptr_array_remove_index(takings, i - 1);
    }
    return takings;
}

/* With no evidence, asking for one handoff is taken as a sign of working on it. */
static void presume(GPtrArray *takings)
{
    struct db_taking *asked_for = NULL;

    for (guint i = 0; i < takings->len; i++) {
        struct db_taking *taking = takings->pdata[i];

        if (taking->continued)
            return;
        if (taking->wish == WISH_THIS && taking->way != WAY_READ)
            asked_for = taking;
    }
    if (asked_for)
        asked_for->continued = TRUE;
}

/* Leaves only the continued ones, or all if none is and they are one task. */
static gboolean keep_task(const struct tree_call *call, const GPtrArray *takings,
                          GPtrArray *handoffs, GError **error)
{
    gboolean any_continued = FALSE, is_one_task = TRUE;
    gint64 first = 0;

    for (guint i = 0; i < takings->len; i++) {
        const struct db_entry *handoff = handoffs->pdata[i];
        g_autoptr(DbOrigin) author = db_origin_get(call_db(call), handoff->origin, error);

        if (!author)
            return FALSE;
        if (i == 0 && author->session)
            first = author->session->id;
        is_one_task &= i == 0 || (author->session && author->session->id == first);
        any_continued |= ((const struct db_taking *)takings->pdata[i])->continued;
    }
    for (guint i = takings->len; i > 0 && (any_continued || !is_one_task); i--)
        if (!((const struct db_taking *)takings->pdata[i - 1])->continued)
            g_ptr_array_remove_index(handoffs, i - 1);
    return TRUE;
}

GPtrArray *continued_by_caller(const struct tree_call *call, GError **error)
{
    g_autoptr(GPtrArray) takings = callers_takings(call, error);
    g_autoptr(GPtrArray) handoffs = g_ptr_array_new_with_free_func((GDestroyNotify)db_entry_free);

    if (!takings || !continued_judge(call, takings, call->caller->for_reading, NULL, error))
        return NULL;
    presume(takings);
    for (guint i = 0; i < takings->len; i++) {
        const struct db_taking *taking = takings->pdata[i];
        struct db_entry *handoff;

        if (!db_entry_get(call_db(call), taking->entry, &handoff, error))
            return NULL;
        g_ptr_array_add(handoffs, handoff);
    }
    return keep_task(call, takings, handoffs, error) ? g_steal_pointer(&handoffs) : NULL;
}
