#include "fs/baton/checkpoint_views.h"

#include "fs/baton/format/checkpoint.h"
#include "fs/baton/rules.h"
#include "fs/core/project_folders.h"
#include "fs/core/sessions.h"
#include "store/base/timers.h"

GBytes *checkpoint_show(const struct tree_call *call, const struct db_checkpoint *checkpoint,
                        enum checkpoint_form form, GError **error)
{
    const struct checkout *checkout = call->caller->checkout;
    const struct uncommitted *live = repo_query_work(call->caller->for_reading);
    g_autoptr(Uncommitted) kept = uncommitted_decode(checkpoint->uncommitted);
    g_autofree char *author = sessions_name_of(call->folder->tree, checkpoint->session, error);
    g_autofree char *folder = project_show_path(call, BATON);
    const char *branch = checkpoint->branch ? checkpoint->branch
                         : checkout         ? checkout->branch
                                            : NULL;
    g_autofree char *work_id =
        g_strdup_printf("%s-%" G_GINT64_FORMAT, branch ? branch : "work", checkpoint->session);
    struct checkpoint shown = {
        .work_id = work_id,
        .state = checkpoint->state,
        .todos = checkpoint->todos,
        .summary = form == CHECKPOINT_MARKDOWN ? checkpoint->summary : NULL,
        .author = checkpoint->session == call->caller->session_id ? NULL : author,
        .time = kept                 ? checkpoint->taken
                : checkpoint->active ? checkpoint->active
                                     : call->now,
        .branch = branch,
        .head = kept       ? checkpoint->head
                : checkout ? checkout->commit
                           : NULL,
        .in_git = checkout && checkout->is_git,
        .work = kept ? kept : live,
        .discarded = checkpoints_is_discarded(checkpoint, call->caller->for_reading),
        .folder = folder,
    };

    if (!author)
        return NULL;
    if (form == CHECKPOINT_JSON)
        return checkpoint_json(&shown);

    char *text = checkpoint_markdown(&shown, form == CHECKPOINT_BRIEF);
    return g_bytes_new_take(text, strlen(text));
}

/* A person has none of their own, and wants to see what the agents are doing. */
static GPtrArray *others(const struct tree_call *call, GError **error)
{
    g_autoptr(GPtrArray) left = checkpoints_left(call, error);

    if (!left || left->len > 0 || !caller_is_person(call->caller))
        return g_steal_pointer(&left);
    return checkpoints_running(call, error);
}

/*
 * The caller's own, else the newest that was left to it. A patch that is the only copy of its work
 * stays within reach until the caller has one of its own.
 */
static struct db_checkpoint *choose(const struct tree_call *call, gboolean for_patch,
                                    GError **error)
{
    g_autoptr(DbCheckpoint) own = checkpoints_own(call, error);
    g_autoptr(GPtrArray) theirs = own ? others(call, error) : NULL;

    if (!theirs)
        return NULL;
    for (guint i = 0; for_patch && !own->taken && i < theirs->len; i++)
        if (checkpoints_is_discarded(theirs->pdata[i], call->caller->for_reading))
            return g_ptr_array_steal_index(theirs, i);
    return own->active || theirs->len == 0 ? g_steal_pointer(&own)
                                           : g_ptr_array_steal_index(theirs, 0);
}

GBytes *checkpoint_state_view(const struct tree_call *call, GError **error)
{
    g_autoptr(DbCheckpoint) checkpoint = choose(call, FALSE, error);

    return checkpoint ? checkpoint_show(call, checkpoint, CHECKPOINT_JSON, error) : NULL;
}

GBytes *checkpoint_view(const struct tree_call *call, GError **error)
{
    g_autoptr(DbCheckpoint) checkpoint = choose(call, FALSE, error);

    return checkpoint ? checkpoint_show(call, checkpoint, CHECKPOINT_MARKDOWN, error) : NULL;
}

GBytes *checkpoint_patch_view(const struct tree_call *call, GError **error)
{
    const struct uncommitted *live = repo_query_work(call->caller->for_reading);
    g_autoptr(DbCheckpoint) checkpoint = choose(call, TRUE, error);

    if (!checkpoint)
        return NULL;
    if (checkpoint->patch)
        return db_content_get(call_db(call), checkpoint->patch, error);
    return live && live->patch ? g_bytes_ref(live->patch)
                               : bytes_from_text("# The uncommitted work is unknown.\n");
}

gboolean checkpoint_ask(const struct tree_call *call, const char *path G_GNUC_UNUSED,
                        struct repo_query *query, GError **error)
{
    query->topics = REPO_QUERY_WORK;
    query->patience_ms = PATIENCE_WANTED_MS;
    return checkpoints_ask(call, query, error);
}

gboolean checkpoint_ask_with_patch(const struct tree_call *call G_GNUC_UNUSED,
                                   const char *path G_GNUC_UNUSED, struct repo_query *query,
                                   GError **error G_GNUC_UNUSED)
{
    query->topics = REPO_QUERY_WORK | REPO_QUERY_PATCH;
    query->patience_ms = PATIENCE_WANTED_MS;
    return TRUE;
}

gboolean checkpoint_state_check_write(const struct tree_call *call G_GNUC_UNUSED,
                                      const struct tree_change *change, GError **error)
{
    return checkpoint_check_start(change->bytes, error);
}

gboolean checkpoint_state_write(const struct tree_call *call, const struct tree_change *change,
                                GError **error)
{
    g_autoptr(DbCheckpoint) own = checkpoints_own(call, error);

    return own && checkpoint_merge_fields(&own->state, change->bytes, error) &&
           checkpoints_save(call, own, repo_query_work(call->caller->for_writing), error);
}
