#include "fs/baton/feature.h"

#include "fs/baton/checkpoint_events.h"
#include "fs/baton/checkpoint_views.h"
#include "fs/baton/checkpoints.h"
#include "fs/baton/claims.h"
#include "fs/baton/decision_cache.h"
#include "fs/baton/global.h"
#include "fs/baton/lessons_decisions.h"
#include "fs/baton/questions.h"
#include "fs/baton/rules.h"
#include "fs/core/project_folders.h"
#include "fs/handoffs/format/latest.h"
#include "store/db/answer.h"

static gboolean add_checkpoints(const struct tree_call *call, GPtrArray *entries, GError **error)
{
    g_autoptr(GPtrArray) left = checkpoints_left(call, error);

    for (guint i = 0; left && i < left->len; i++) {
        g_autoptr(GBytes) text = checkpoint_show(call, left->pdata[i], CHECKPOINT_BRIEF, error);

        if (!text)
            return FALSE;
        g_ptr_array_add(entries, bytes_to_text(text));
    }
    return left != NULL;
}

static gboolean add_lessons(const struct tree_call *call, struct latest_view *view, GError **error)
{
    g_autoptr(Journal) journal = lessons_gather(call, call->caller->for_reading, error);

    for (guint i = 0; journal && i < journal->entries->len; i++) {
        const struct journal_entry *entry = journal->entries->pdata[i];

        if (view->has_memory &&
            g_str_has_prefix(entry->source ? entry->source : "", LESSON_FROM_TOPIC))
            continue;
        latest_view_add_entry(
            view, entry->section == JOURNAL_REPOSITORY ? LATEST_REPOSITORY_LESSONS : LATEST_LESSONS,
            journal_short_line(entry), 0);
    }
    return journal != NULL;
}

static gboolean add_decisions(const struct tree_call *call, struct latest_view *view,
                              GError **error)
{
    const GArray *decisions = decision_cache_get(call, error);

    for (guint i = 0; decisions && i < decisions->len; i++) {
        const struct standing_decision *decision =
            &g_array_index(decisions, struct standing_decision, i);

        latest_view_add_entry(view, LATEST_DECISIONS, g_strdup(decision->line), decision->handoff);
    }
    return decisions != NULL;
}

static gboolean add_to_latest(const struct tree_call *call, struct latest_view *view,
                              GPtrArray *answers, GError **error)
{
    struct latest_part *parts = view->parts;

    parts[LATEST_ANSWERS].rest = project_show_path(call, ".baton/memory/" KEPT_ANSWERS);
    parts[LATEST_LESSONS].rest = project_show_path(call, ".baton/lessons.md");
    parts[LATEST_REPOSITORY_LESSONS].rest = g_strdup(parts[LATEST_LESSONS].rest);
    parts[LATEST_DECISIONS].rest = project_show_path(call, ".baton/decisions.md");
    return questions_tell(call, parts[LATEST_ANSWERS].entries, answers, error) &&
           add_checkpoints(call, parts[LATEST_CHECKPOINT].entries, error) &&
           add_lessons(call, view, error) && add_decisions(call, view, error) &&
           global_tell(call, &parts[LATEST_GLOBAL], error);
}

/* If this fails, a checkpoint is shown that should have retired, which is the safe side. */
static void review_checkpoints(struct tree *tree, struct caller *caller,
                               const struct repo_query *query, gint64 now)
{
    struct tree_call call = {project_first_handoffs(tree), caller, now};

    if (repo_query_work(query) && call.folder && caller->registered &&
        db_begin(tree->db, DB_RELAXED, NULL))
        db_end(tree->db, checkpoints_review(&call, query, NULL), NULL);
}

static gboolean follow_handoff(const struct tree_call *call, GError **error)
{
    decision_cache_expect(call);
    return checkpoints_follow_handoff(call, error);
}

static gboolean sweep(struct tree *tree, gint64 now, GError **error)
{
    return checkpoints_prune(tree, now, error) && claims_prune(tree, now, error) &&
           db_answer_prune(tree->db, tree_stale_before(tree, now), error);
}

static gboolean keep_up(struct tree *tree, gint64 now, gboolean *more G_GNUC_UNUSED, GError **error)
{
    return decision_cache_renew(tree, now, error);
}

const struct feature baton_feature = {
    .view_rules = &baton_rules,
    .session_seen = claims_renew,
    .add_questions = checkpoints_ask_fates,
    .take_answers = review_checkpoints,
    .handoff_written = follow_handoff,
    .latest_ask = checkpoints_ask,
    .latest_add = add_to_latest,
    .latest_served = questions_mark_told,
    .hook_ask = checkpoint_events_ask,
    .hook_answer = checkpoint_events_answer,
    .sweep = sweep,
    .keep_up = keep_up,
};
