#include "fs/caller/repo_query.h"

#include "fs/caller/agent_notes.h"
#include "store/base/timers.h"
#include "store/base/worker.h"
#include "store/git/namesakes.h"
#include "store/text/secret_files.h"
#include "store/text/secrets.h"

/* The worker races a timer. Whichever ends first calls `done`, and the worker frees this. */
struct job {
    struct repo_query *repo_query;
    struct uncommitted_scope scope;
    struct work_under_way *under_way;
    guint timer;
    repo_query_func done; /* NULL once called */
    gpointer data;
};

struct repo_query *repo_query_new(const struct checkout *checkout, const char *subject)
{
    struct repo_query *repo_query = g_rc_box_new0(struct repo_query);

    repo_query->root = g_strdup(checkout->root);
    repo_query->main_root = g_strdup(checkout->main_root);
    repo_query->head = g_strdup(checkout->commit);
    repo_query->is_git = checkout->is_git;
    repo_query->patience_ms = PATIENCE_ASIDE_MS;
    repo_query->drifts = g_ptr_array_new_with_free_func((GDestroyNotify)drift_free);
    repo_query->ranges = g_ptr_array_new_with_free_func((GDestroyNotify)commits_free);
    repo_query->gone = g_ptr_array_new_with_free_func((GDestroyNotify)gone_free);
    repo_query->subject = g_strdup(subject);
    return repo_query;
}

struct repo_query *repo_query_ref(struct repo_query *repo_query)
{
    return g_rc_box_acquire(repo_query);
}

static void repo_query_clear(gpointer data)
{
    struct repo_query *repo_query = data;

    g_free(repo_query->root);
    g_free(repo_query->main_root);
    g_free(repo_query->head);
    g_ptr_array_unref(repo_query->drifts);
    g_ptr_array_unref(repo_query->ranges);
    g_ptr_array_unref(repo_query->gone);
    g_free(repo_query->last_name);
    if (repo_query->chore.run)
        repo_query->chore.free(repo_query->chore.data);
    g_free(repo_query->subject);
    if (repo_query->basis)
        g_rc_box_release_full(repo_query->basis, repo_query->clear_basis);
    g_clear_pointer(&repo_query->namesakes, g_ptr_array_unref);
    g_clear_pointer(&repo_query->agent_notes, g_ptr_array_unref);
    g_clear_pointer(&repo_query->files, g_ptr_array_unref);
    uncommitted_free(repo_query->work);
}

void repo_query_unref(struct repo_query *repo_query)
{
    if (repo_query)
        g_rc_box_release_full(repo_query, repo_query_clear);
}

gboolean repo_query_is_empty(const struct repo_query *repo_query)
{
    if (repo_query->chore.run)
        return FALSE;
    if (!repo_query->is_git)
        return !(repo_query->topics & (REPO_QUERY_FILES | REPO_QUERY_AGENT_NOTES));
    return !repo_query->topics && !repo_query->last_name && repo_query->drifts->len == 0 &&
           repo_query->ranges->len == 0 && repo_query->gone->len == 0;
}

static gboolean has_secret(GBytes *text)
{
    return secrets_find(text, &(struct secret){0});
}

static const struct uncommitted_secrets secrets = {secret_files_match, has_secret};

void repo_query_do_chore(struct repo_query *repo_query)
{
    if (repo_query->chore.run)
        repo_query->chore.run(repo_query->chore.data, repo_query);
    repo_query->has_done_chore = TRUE;
}

/* What takes longest comes last, so that it alone is unknown when time runs out. */
static void find_answers(gpointer data)
{
    struct job *job = data;
    struct repo_query *repo_query = job->repo_query;

    if (!job->under_way)
        return;
    repo_query_do_chore(repo_query);
    if (repo_query->topics & REPO_QUERY_FILES)
        repo_query->files =
            repo_notes_read(repo_query->root, (repo_query->topics & REPO_QUERY_EARLIER_FILES) != 0);
    if (repo_query->topics & REPO_QUERY_AGENT_NOTES)
        repo_query->agent_notes = agent_notes_read(repo_query->root, job->scope.mounts);
    if (repo_query->is_git) {
        if (repo_query->last_name)
            repo_query->namesakes = namesakes_find(&job->scope, repo_query->last_name);
        drift_find_all(&job->scope, repo_query->drifts);
        commits_find_all(repo_query->root, job->scope.deadline, repo_query->ranges);
        if (repo_query->topics & REPO_QUERY_WORK)
            repo_query->work = uncommitted_find(
                &job->scope, repo_query->topics & REPO_QUERY_PATCH ? &secrets : NULL);
        repo_query->may_lack_gone = !gone_find_all(&job->scope, repo_query->head, repo_query->gone);
    }
    g_clear_pointer(&job->under_way, hung_work_leave);
}

static gboolean give_up(gpointer data)
{
    struct job *job = data;
    repo_query_func done = job->done;

    job->timer = 0;
    job->done = NULL;
    done(job->data);
    return G_SOURCE_REMOVE;
}

static void hand_in(gpointer data)
{
    g_autofree struct job *job = data;

    g_clear_handle_id(&job->timer, g_source_remove);
    if (job->done) {
        job->repo_query->answered = TRUE;
        job->done(job->data);
    }
    g_ptr_array_unref(job->scope.mounts);
    repo_query_unref(job->repo_query);
}

void repo_query_start(struct repo_query *repo_query, GPtrArray *mounts,
                      struct work_under_way *under_way, repo_query_func done, gpointer data)
{
    struct job *job = g_new(struct job, 1);

    *job = (struct job){
        .repo_query = repo_query_ref(repo_query),
        .scope = {repo_query->root, g_ptr_array_ref(mounts),
                  g_get_monotonic_time() + repo_query->patience_ms * G_TIME_SPAN_MILLISECOND},
        .under_way = under_way,
        .timer = g_timeout_add(repo_query->patience_ms + REPO_QUERY_GRACE_MS, give_up, job),
        .done = done,
        .data = data,
    };
    worker_start(find_answers, hand_in, job);
}

const GPtrArray *repo_query_files(const struct repo_query *repo_query)
{
    return repo_query && repo_query->answered ? repo_query->files : NULL;
}

const GPtrArray *repo_query_namesakes(const struct repo_query *repo_query)
{
    return repo_query && repo_query->answered ? repo_query->namesakes : NULL;
}

const GPtrArray *repo_query_agent_notes(const struct repo_query *repo_query)
{
    return repo_query && repo_query->answered ? repo_query->agent_notes : NULL;
}

const struct uncommitted *repo_query_work(const struct repo_query *repo_query)
{
    return repo_query && repo_query->answered ? repo_query->work : NULL;
}

const struct drift *repo_query_drift(const struct repo_query *repo_query, gint64 key)
{
    for (guint i = 0; repo_query && repo_query->answered && i < repo_query->drifts->len; i++) {
        const struct drift *drift = repo_query->drifts->pdata[i];

        if (drift->key == key)
            return drift;
    }
    return NULL;
}

gconstpointer repo_query_chore(const struct repo_query *repo_query, repo_query_chore_func run)
{
    return repo_query && repo_query->answered && repo_query->has_done_chore &&
                   repo_query->chore.run == run
               ? repo_query->chore.data
               : NULL;
}

const struct gone *repo_query_gone(const struct repo_query *repo_query, gint64 key)
{
    for (guint i = 0; repo_query && repo_query->answered && i < repo_query->gone->len; i++) {
        const struct gone *gone = repo_query->gone->pdata[i];

        if (gone->key == key)
            return gone;
    }
    return NULL;
}

const struct commits *repo_query_commits(const struct repo_query *repo_query,
                                         const struct commits *question)
{
    for (guint i = 0; repo_query && repo_query->answered && i < repo_query->ranges->len; i++) {
        const struct commits *commits = repo_query->ranges->pdata[i];

        if (commits->known && g_str_equal(commits->from, question->from) &&
            g_str_equal(commits->to, question->to) && commits->since == question->since &&
            commits->key == question->key)
            return commits;
    }
    return NULL;
}
