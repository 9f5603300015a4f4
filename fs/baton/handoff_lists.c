/* .baton/list.md, changelog.md and draft.md: views of the recent handoffs that only read. */
#include "fs/baton/format/handoff_lists.h"
#include "fs/baton/format/handoff_draft.h"
#include "fs/baton/questions.h"
#include "fs/baton/rules.h"
#include "fs/core/project_folders.h"
#include "store/base/timers.h"

static const char *state_of(const struct recent *recent, const struct recent_handoff *handoff)
{
    if (handoff->entry->role == ROLE_CONSUMED)
        return "done";
    if (handoff->match.relation == RELATION_OTHER_CHECKOUT)
        return "pending in another checkout";
    return handoff->entry->mtime < call_stale_before(&recent->call) ? "pending, stale" : "pending";
}

static gboolean add_row(GArray *rows, const struct recent *recent, guint index,
                        gboolean with_commits, GError **error)
{
    const struct recent_handoff *handoff = recent_at(recent, index);
    const struct db_origin *author = handoff->match.author;
    g_autoptr(Commits) question = NULL;

    if (with_commits && !recent_commits_of(recent, index, &question, error))
        return FALSE;

    struct handoff_list_row row = {
        .name = handoff->entry->path,
        .author = author->session ? author->session->label : "adopted",
        .state = state_of(recent, handoff),
        .mtime = handoff->entry->mtime,
        .outline = handoff->outline,
        .in_git = author->session && author->checkout && author->checkout->is_git,
        .commits = question ? repo_query_commits(recent->call.caller->for_reading, question) : NULL,
    };
    g_array_append_val(rows, row);
    return TRUE;
}

static GBytes *render(const struct tree_call *call, gboolean as_changelog, GError **error)
{
    g_autoptr(Recent) recent = recent_load(call, error);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct handoff_list_row));

    if (!recent)
        return NULL;
    for (guint i = 0; i < recent->handoffs->len; i++)
        if ((!as_changelog || recent_is_projects_own(recent, recent_at(recent, i))) &&
            !add_row(rows, recent, i, as_changelog, error))
            return NULL;

    g_autofree char *folder = project_show_path(&recent->call, "");
    struct handoff_list list = {project_name(call), folder, rows, recent->has_more};
    return as_changelog ? handoff_list_changelog(&list) : handoff_list_render(&list);
}

GBytes *list_view(const struct tree_call *call, GError **error)
{
    return render(call, FALSE, error);
}

GBytes *changelog_view(const struct tree_call *call, GError **error)
{
    return render(call, TRUE, error);
}

gboolean changelog_ask(const struct tree_call *call, const char *path G_GNUC_UNUSED,
                       struct repo_query *query, GError **error)
{
    g_autoptr(Recent) recent = recent_load(call, error);

    query->patience_ms = REPO_QUERY_WANTED_MS;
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
    query->patience_ms = REPO_QUERY_WANTED_MS;
    if (!recent || !recent_commits_of_caller(recent, &question, error))
        return FALSE;
    if (question)
        g_ptr_array_add(query->ranges, question);
    return TRUE;
}

/* Borrowed outlines. */
static GPtrArray *consumed_by_caller(const struct recent *recent, GError **error)
{
    g_autoptr(GPtrArray) outlines = g_ptr_array_new();

    for (guint i = 0; i < recent->handoffs->len; i++) {
        const struct recent_handoff *handoff = recent_at(recent, i);
        const struct db_origin *taker =
            recipients_origin(recent->recipients, handoff->entry->taker, error);

        if (!taker)
            return NULL;
        if (recipients_is_callers(&recent->call, taker))
            g_ptr_array_add(outlines, handoff->outline);
    }
    return g_steal_pointer(&outlines);
}

GBytes *draft_view(const struct tree_call *call, GError **error)
{
    const struct repo_query *query = call->caller->for_reading;
    g_autoptr(Recent) recent = recent_load(call, error);
    g_autoptr(GPtrArray) consumed = recent ? consumed_by_caller(recent, error) : NULL;
    g_autoptr(GPtrArray) answers = consumed ? questions_answers(recent, error) : NULL;
    g_autoptr(Commits) question = NULL;

    if (!answers || !recent_commits_of_caller(recent, &question, error))
        return NULL;
    return handoff_draft_render(&(struct handoff_draft){
        .checkout = call->caller->checkout,
        .now = call->now,
        .commits = question ? repo_query_commits(query, question) : NULL,
        .work = repo_query_work(query),
        .consumed = consumed,
        .answers = answers,
    });
}
