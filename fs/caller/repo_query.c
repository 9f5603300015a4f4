#include "fs/caller/repo_query.h"

#include "store/base/worker.h"
#include "store/text/secret_files.h"
#include "store/text/secrets.h"

/* A worker that sees its deadline pass needs a moment to hand in what it has. */
#define GRACE_MS 250

/* The worker races a timer. Whichever ends first calls `done`, and the worker frees this. */
struct errand {
    struct inquiry *inquiry;
    struct work_scope scope;
    struct stall *stall;
    guint timer;
    inquiry_func done; /* NULL once called */
    gpointer data;
};

struct inquiry *inquiry_new(const struct place *place, const char *subject)
{
    struct inquiry *inquiry = g_rc_box_new0(struct inquiry);

    inquiry->root = g_strdup(place->root);
    inquiry->is_git = place->is_git;
    inquiry->patience_ms = INQUIRY_ASIDE_MS;
    inquiry->drifts = g_ptr_array_new_with_free_func((GDestroyNotify)drift_free);
    inquiry->ranges = g_ptr_array_new_with_free_func((GDestroyNotify)commits_free);
    inquiry->subject = g_strdup(subject);
    return inquiry;
}

struct inquiry *inquiry_ref(struct inquiry *inquiry)
{
    return g_rc_box_acquire(inquiry);
}

static void inquiry_clear(gpointer data)
{
    struct inquiry *inquiry = data;

    g_free(inquiry->root);
    g_ptr_array_unref(inquiry->drifts);
    g_ptr_array_unref(inquiry->ranges);
    g_free(inquiry->subject);
    g_clear_pointer(&inquiry->files, g_ptr_array_unref);
    work_free(inquiry->work);
}

void inquiry_unref(struct inquiry *inquiry)
{
    if (inquiry)
        g_rc_box_release_full(inquiry, inquiry_clear);
}

gboolean inquiry_is_empty(const struct inquiry *inquiry)
{
    if (!inquiry->is_git)
        return !(inquiry->topics & INQUIRE_FILES);
    return !inquiry->topics && inquiry->drifts->len == 0 && inquiry->ranges->len == 0;
}

static gboolean has_secret(GBytes *text)
{
    return secrets_find(text, &(struct secret){0});
}

static const struct work_secrets secrets = {secret_files_match, has_secret};

/* What takes longest comes last, so that it alone is unknown when time runs out. */
static void find_answers(gpointer data)
{
    struct errand *errand = data;
    struct inquiry *inquiry = errand->inquiry;

    if (!errand->stall)
        return;
    if (inquiry->topics & INQUIRE_FILES)
        inquiry->files = project_files_read(inquiry->root);
    if (inquiry->is_git) {
        drift_find_all(&errand->scope, inquiry->drifts);
        commits_find_all(inquiry->root, errand->scope.deadline, inquiry->ranges);
        if (inquiry->topics & INQUIRE_WORK)
            inquiry->work =
                work_find(&errand->scope, inquiry->topics & INQUIRE_PATCH ? &secrets : NULL);
    }
    g_clear_pointer(&errand->stall, stalls_leave);
}

static gboolean give_up(gpointer data)
{
    struct errand *errand = data;
    inquiry_func done = errand->done;

    errand->timer = 0;
    errand->done = NULL;
    done(errand->data);
    return G_SOURCE_REMOVE;
}

static void hand_in(gpointer data)
{
    g_autofree struct errand *errand = data;

    g_clear_handle_id(&errand->timer, g_source_remove);
    if (errand->done) {
        errand->inquiry->answered = TRUE;
        errand->done(errand->data);
    }
    g_ptr_array_unref(errand->scope.mounts);
    inquiry_unref(errand->inquiry);
}

void inquiry_start(struct inquiry *inquiry, GPtrArray *mounts, struct stall *stall,
                   inquiry_func done, gpointer data)
{
    struct errand *errand = g_new(struct errand, 1);

    *errand = (struct errand){
        .inquiry = inquiry_ref(inquiry),
        .scope = {inquiry->root, g_ptr_array_ref(mounts),
                  g_get_monotonic_time() + inquiry->patience_ms * G_TIME_SPAN_MILLISECOND},
        .stall = stall,
        .timer = g_timeout_add(inquiry->patience_ms + GRACE_MS, give_up, errand),
        .done = done,
        .data = data,
    };
    worker_start(find_answers, hand_in, errand);
}

const GPtrArray *inquiry_files(const struct inquiry *inquiry)
{
    return inquiry && inquiry->answered ? inquiry->files : NULL;
}

const struct work *inquiry_work(const struct inquiry *inquiry)
{
    return inquiry && inquiry->answered ? inquiry->work : NULL;
}

const struct drift *inquiry_drift(const struct inquiry *inquiry, gint64 key)
{
    for (guint i = 0; inquiry && inquiry->answered && i < inquiry->drifts->len; i++) {
        const struct drift *drift = inquiry->drifts->pdata[i];

        if (drift->key == key)
            return drift;
    }
    return NULL;
}

const struct commits *inquiry_commits(const struct inquiry *inquiry, const struct commits *question)
{
    for (guint i = 0; inquiry && inquiry->answered && i < inquiry->ranges->len; i++) {
        const struct commits *commits = inquiry->ranges->pdata[i];

        if (commits->known && g_str_equal(commits->from, question->from) &&
            g_str_equal(commits->to, question->to) && commits->since == question->since)
            return commits;
    }
    return NULL;
}
