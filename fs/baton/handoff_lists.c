/* .baton/list.md, changelog.md and draft.md: views of the shelf that only read. */
#include "fs/baton/rules.h"
#include "fs/core/project_folders.h"
#include "fs/baton/questions.h"
#include "fs/baton/format/handoff_draft.h"
#include "fs/baton/format/handoff_lists.h"

static const char *state_of(const struct shelf *shelf, const struct shelved *handoff)
{
    if (handoff->entry->role == ROLE_CONSUMED)
        return "done";
    if (handoff->verdict.standing == STANDING_OTHER_CHECKOUT)
        return "pending in another checkout";
    return handoff->entry->mtime < call_stale_before(&shelf->call) ? "pending, stale" : "pending";
}

static gboolean add_row(GArray *rows, const struct shelf *shelf, guint index, gboolean with_commits,
                        GError **error)
{
    const struct shelved *handoff = shelf_at(shelf, index);
    const struct db_origin *author = handoff->verdict.author;
    g_autoptr(Commits) question = NULL;

    if (with_commits && !shelf_commits_of(shelf, index, &question, error))
        return FALSE;

    struct overview_row row = {
        .name = handoff->entry->path,
        .author = author->session ? author->session->label : "adopted",
        .state = state_of(shelf, handoff),
        .mtime = handoff->entry->mtime,
        .digest = handoff->digest,
        .in_git = author->session && author->checkout && author->checkout->is_git,
        .commits = question ? inquiry_commits(shelf->call.caller->for_reading, question) : NULL,
    };
    g_array_append_val(rows, row);
    return TRUE;
}

static GBytes *render(const struct tree_call *call, gboolean as_changelog, GError **error)
{
    g_autoptr(Shelf) shelf = shelf_load(call, error);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct overview_row));

    if (!shelf)
        return NULL;
    for (guint i = 0; i < shelf->handoffs->len; i++)
        if ((!as_changelog || shelf_is_projects_own(shelf, shelf_at(shelf, i))) &&
            !add_row(rows, shelf, i, as_changelog, error))
            return NULL;

    g_autofree char *folder = project_show_path(&shelf->call, "");
    struct overview overview = {project_name(call), folder, rows, shelf->has_more};
    return as_changelog ? overview_changelog(&overview) : overview_list(&overview);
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
                       struct inquiry *inquiry, GError **error)
{
    g_autoptr(Shelf) shelf = shelf_load(call, error);

    inquiry->patience_ms = INQUIRY_WANTED_MS;
    for (guint i = 0; shelf && i < shelf->handoffs->len; i++) {
        struct commits *question;

        if (!shelf_commits_of(shelf, i, &question, error))
            return FALSE;
        if (question)
            g_ptr_array_add(inquiry->ranges, question);
    }
    return shelf != NULL;
}

gboolean draft_ask(const struct tree_call *call, const char *path G_GNUC_UNUSED,
                   struct inquiry *inquiry, GError **error)
{
    g_autoptr(Shelf) shelf = shelf_load(call, error);
    struct commits *question;

    inquiry->topics = INQUIRE_WORK;
    inquiry->patience_ms = INQUIRY_WANTED_MS;
    if (!shelf || !shelf_commits_of_caller(shelf, &question, error))
        return FALSE;
    if (question)
        g_ptr_array_add(inquiry->ranges, question);
    return TRUE;
}

/* Borrowed digests. */
static GPtrArray *consumed_by_caller(const struct shelf *shelf, GError **error)
{
    g_autoptr(GPtrArray) digests = g_ptr_array_new();

    for (guint i = 0; i < shelf->handoffs->len; i++) {
        const struct shelved *handoff = shelf_at(shelf, i);
        const struct db_origin *taker =
            audience_origin(shelf->audience, handoff->entry->taker, error);

        if (!taker)
            return NULL;
        if (audience_is_callers(&shelf->call, taker))
            g_ptr_array_add(digests, handoff->digest);
    }
    return g_steal_pointer(&digests);
}

GBytes *draft_view(const struct tree_call *call, GError **error)
{
    const struct inquiry *inquiry = call->caller->for_reading;
    g_autoptr(Shelf) shelf = shelf_load(call, error);
    g_autoptr(GPtrArray) consumed = shelf ? consumed_by_caller(shelf, error) : NULL;
    g_autoptr(GPtrArray) answers = consumed ? questions_answers(shelf, error) : NULL;
    g_autoptr(Commits) question = NULL;

    if (!answers || !shelf_commits_of_caller(shelf, &question, error))
        return NULL;
    return handoff_draft_render(&(struct handoff_draft){
        .place = call->caller->place,
        .now = call->now,
        .commits = question ? inquiry_commits(inquiry, question) : NULL,
        .work = inquiry_work(inquiry),
        .consumed = consumed,
        .answers = answers,
    });
}
