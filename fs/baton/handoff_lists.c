/* .baton/changelog.md and draft.md: views of the recent handoffs that only read. */
#include "fs/baton/format/handoff_lists.h"
#include "fs/baton/format/handoff_draft.h"
#include "fs/baton/questions.h"
#include "fs/baton/rules.h"
#include "fs/core/project_folders.h"
#include "fs/handoffs/continued.h"
#include "store/base/timers.h"

static gboolean add_row(GArray *rows, const struct recent *recent, guint index, GError **error)
{
    const struct recent_handoff *handoff = recent_at(recent, index);
    const struct db_origin *author = handoff->match.author;
    g_autoptr(Commits) question = NULL;

    if (!recent_commits_of(recent, index, &question, error))
        return FALSE;

    struct handoff_list_row row = {
        .mtime = handoff->entry->mtime,
        .outline = handoff->outline,
        .in_git = author->session && author->checkout && author->checkout->is_git,
        .commits = question ? repo_query_commits(recent->call.caller->for_reading, question) : NULL,
    };
    g_array_append_val(rows, row);
    return TRUE;
}

GBytes *changelog_view(const struct tree_call *call, GError **error)
{
    g_autoptr(Recent) recent = recent_load(call, error);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct handoff_list_row));

    if (!recent)
        return NULL;
    for (guint i = 0; i < recent->handoffs->len; i++)
        if (recent_is_projects_own(recent, recent_at(recent, i)) &&
            !add_row(rows, recent, i, error))
            return NULL;

    return handoff_list_changelog(
        &(struct handoff_list){project_name(call), rows, recent->has_more});
}

gboolean changelog_ask(const struct tree_call *call, const char *path G_GNUC_UNUSED,
                       struct repo_query *query, GError **error)
{
    g_autoptr(Recent) recent = recent_load(call, error);

    query->patience_ms = PATIENCE_WANTED_MS;
    for (guint i = 0; recent && i < recent->handoffs->len; i++) {
        struct commits *question;

        if (!recent_commits_of(recent, i, &question, error))
            return FALSE;
        if (question)
            g_ptr_array_add(query->ranges, question);
    }
    return recent != NULL;
}

gboolean draft_ask(const struct tree_call *call, const char *path G_GNUC_UNUSED,
                   struct repo_query *query, GError **error)
{
    g_autoptr(Recent) recent = recent_load(call, error);
    struct commits *question;

    query->topics = REPO_QUERY_WORK;
    query->patience_ms = PATIENCE_WANTED_MS;
    if (!recent || !recent_commits_of_caller(recent, &question, error))
        return FALSE;
    if (question)
        g_ptr_array_add(query->ranges, question);
    return recent->call.folder->kind != FOLDER_HANDOFFS ||
           continued_ask(&recent->call, query, error);
}

/* Borrowed outlines. What a session took and left alone stays open, and is not carried forward. */
static GPtrArray *continued_outlines(const struct recent *recent, GError **error)
{
    g_autoptr(GPtrArray) task =
        recent->handoffs->len ? continued_by_caller(&recent->call, error) : g_ptr_array_new();
    GPtrArray *outlines = task ? g_ptr_array_new() : NULL;

    for (guint i = 0; task && i < recent->handoffs->len; i++)
        for (guint j = 0; j < task->len; j++)
            if (((const struct db_entry *)task->pdata[j])->id == recent_at(recent, i)->entry->id)
                g_ptr_array_add(outlines, recent_at(recent, i)->outline);
    return outlines;
}

GBytes *draft_view(const struct tree_call *call, GError **error)
{
    const struct repo_query *query = call->caller->for_reading;
    g_autoptr(Recent) recent = recent_load(call, error);
    g_autoptr(GPtrArray) continued = recent ? continued_outlines(recent, error) : NULL;
    g_autoptr(GPtrArray) answers = continued ? questions_answers(recent, error) : NULL;
    g_autoptr(Commits) question = NULL;

    if (!answers || !recent_commits_of_caller(recent, &question, error))
        return NULL;
    return handoff_draft_render(&(struct handoff_draft){
        .checkout = call->caller->checkout,
        .now = call->now,
        .commits = question ? repo_query_commits(query, question) : NULL,
        .work = repo_query_work(query),
        .continued = continued,
        .answers = answers,
    });
}
