/* What latest.md says besides the handoffs, and what it must first ask of the repository. */
#include "fs/tree/journals.h"
#include "fs/tree/latest.h"
#include "fs/tree/precedents.h"
#include "fs/tree/project.h"
#include "fs/tree/questions.h"
#include "fs/tree/wip.h"
#include "fs/views/repo_text.h"

#define MAX_DRIFTS 32

gboolean latest_has_drift(const struct tree_call *call, const struct verdict *verdict)
{
    const struct db_origin *author = verdict->author;
    const struct place *place = call->caller->place;

    return !verdict->own && place && place->is_git && author->session && author->checkout &&
           author->checkout->is_git && audience_same_project(author->checkout, place);
}

/* A handoff may give its files' whole paths, in a checkout that is not the reader's. */
static GPtrArray *named_files(GBytes *text, const struct db_checkout *checkout)
{
    GPtrArray *names = digest_file_names(text);

    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        const char *inside = path_below(name, checkout->root);

        if (inside)
            memmove(name, inside, strlen(inside) + 1);
    }
    return names;
}

gboolean latest_ask_drift(const struct tree_call *call, const struct db_entry *handoff,
                          const struct db_origin *author, GBytes *text, struct inquiry *inquiry,
                          GError **error)
{
    const struct place *place = call->caller->place;
    g_autofree char *uncommitted = NULL;

    if (inquiry->drifts->len >= MAX_DRIFTS)
        return TRUE;
    if (!db_origin_uncommitted(call_db(call), handoff->origin, &uncommitted, error))
        return FALSE;

    struct drift *drift = drift_new(author->branch, author->head, work_decode(uncommitted),
                                    named_files(text, author->checkout));
    drift->key = handoff->id;
    drift->unmoved = place->on_default_branch && g_str_equal(place->branch, author->branch) &&
                     g_strcmp0(place->commit, author->head) == 0;
    if (author->checkout->id == call->caller->checkout_id)
        drift->written = MIN(handoff->written, handoff->mtime);
    g_ptr_array_add(inquiry->drifts, drift);
    return TRUE;
}

static void add_repository(const struct tree_call *call, GPtrArray *entries)
{
    const struct inquiry *inquiry = call->caller->for_reading;
    const GPtrArray *files = inquiry_files(inquiry);

    if (inquiry && !inquiry->answered)
        g_ptr_array_add(entries, g_strdup("Unknown: it could not be read in time."));
    for (guint i = 0; files && i < files->len; i++) {
        const struct project_file *file = files->pdata[i];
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

static gboolean add_checkpoints(const struct tree_call *call, GPtrArray *entries, GError **error)
{
    g_autoptr(GPtrArray) left = checkpoints_left(call, error);

    for (guint i = 0; left && i < left->len; i++) {
        g_autoptr(GBytes) text = wip_show(call, left->pdata[i], WIP_BRIEF, error);

        if (!text)
            return FALSE;
        g_ptr_array_add(entries, bytes_to_text(text));
    }
    return left != NULL;
}

static gboolean add_lessons(const struct tree_call *call, struct latest_view *view, GError **error)
{
    g_autoptr(Journal) journal = journals_lessons(call, call->caller->for_reading, error);

    for (guint i = 0; journal && i < journal->entries->len; i++) {
        const struct journal_entry *entry = journal->entries->pdata[i];

        latest_view_add_entry(
            view, entry->section == JOURNAL_REPOSITORY ? LATEST_REPOSITORY_LESSONS : LATEST_LESSONS,
            journal_short_line(entry), 0);
    }
    return journal != NULL;
}

static gboolean add_decisions(const struct tree_call *call, struct latest_view *view,
                              GError **error)
{
    const GArray *precedents = precedents_get(call, error);

    for (guint i = 0; precedents && i < precedents->len; i++) {
        const struct precedent *precedent = &g_array_index(precedents, struct precedent, i);

        latest_view_add_entry(view, LATEST_DECISIONS, g_strdup(precedent->line),
                              precedent->handoff);
    }
    return precedents != NULL;
}

gboolean latest_add_parts(const struct tree_call *call, struct latest_view *view,
                          GPtrArray *answers, GError **error)
{
    struct latest_part *parts = view->parts;

    parts[LATEST_ANSWERS].rest = project_show_path(call, ".baton/memory/" KEPT_ANSWERS);
    parts[LATEST_LESSONS].rest = project_show_path(call, ".baton/lessons.md");
    parts[LATEST_REPOSITORY_LESSONS].rest = g_strdup(parts[LATEST_LESSONS].rest);
    parts[LATEST_DECISIONS].rest = project_show_path(call, ".baton/decisions.md");
    add_repository(call, parts[LATEST_REPOSITORY].entries);
    return questions_tell(call, parts[LATEST_ANSWERS].entries, answers, error) &&
           add_checkpoints(call, parts[LATEST_CHECKPOINT].entries, error) &&
           add_lessons(call, view, error) && add_decisions(call, view, error);
}
