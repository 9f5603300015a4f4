/* What latest.md says besides the handoffs, and what it must first ask of the repository. */
#include "fs/core/feature.h"
#include "fs/handoffs/format/file_names.h"
#include "fs/handoffs/format/repository.h"
#include "fs/handoffs/latest.h"

gboolean latest_has_drift(const struct tree_call *call, const struct match *match)
{
    const struct db_origin *author = match->author;
    const struct checkout *checkout = call->caller->checkout;

    return !match->own && checkout && checkout->is_git && author->session && author->checkout &&
           author->checkout->is_git && recipients_same_project(author->checkout, checkout);
}

gboolean latest_ask_drift(const struct tree_call *call, const struct db_entry *handoff,
                          const struct db_origin *author, GBytes *text,
                          struct repo_query *repo_query, GError **error)
{
    const struct checkout *checkout = call->caller->checkout;
    g_autofree char *uncommitted = NULL;

    if (!db_origin_uncommitted(call_db(call), handoff->origin, &uncommitted, error))
        return FALSE;

    struct drift *drift = drift_new(author->branch, author->head, uncommitted_decode(uncommitted),
                                    file_names_in(text, author->checkout->root));
    drift->key = handoff->id;
    drift->unmoved = checkout->on_default_branch && g_str_equal(checkout->branch, author->branch) &&
                     g_strcmp0(checkout->commit, author->head) == 0;
    if (author->checkout->id == call->caller->checkout_id)
        drift->written = MIN(handoff->written, handoff->mtime);
    /* The root of another machine's checkout is "MACHINE:NAME". */
    if (*author->checkout->root != '/')
        drift_set_machine(drift,
                          g_strndup(author->checkout->root, strcspn(author->checkout->root, ":")));
    g_ptr_array_add(repo_query->drifts, drift);
    return TRUE;
}

static void add_repository(const struct tree_call *call, GPtrArray *entries)
{
    const struct repo_query *repo_query = call->caller->for_reading;
    const GPtrArray *files = repo_query_files(repo_query);

    if (repo_query && !repo_query->answered)
        g_ptr_array_add(entries, g_strdup("Unknown: it could not be read in time."));
    for (guint i = 0; files && i < files->len; i++) {
        const struct repo_note_file *file = files->pdata[i];
        struct repo_note note = {file->path, file->text, file->mtime, call->now};
        char *entry = file->kind == PROJECT_HANDOFF
                          ? repo_text_handoff(&note, &call_settings(call)->titles)
                      : file->kind == PROJECT_TASK ? repo_text_task(&note)
                      : file->kind == PROJECT_TODO ? repo_text_todo(&note)
                                                   : NULL;

        if (entry)
            g_ptr_array_add(entries, entry);
    }
}

gboolean latest_add_parts(const struct tree_call *call, struct latest_view *view,
                          GPtrArray *answers, GError **error)
{
    add_repository(call, view->parts[LATEST_REPOSITORY].entries);
    FOR_FEATURES (feature, call->folder->tree, latest_add)
        if (!(*feature)->latest_add(call, view, answers, error))
            return FALSE;
    return TRUE;
}
