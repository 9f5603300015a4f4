#include "fs/review/review.h"

#include "fs/core/project_folders.h"
#include "fs/handoffs/latest.h"
#include "fs/memory/format/topic.h"
#include "fs/review/deletions.h"
#include "fs/review/study.h"
#include "store/base/timers.h"
#include "store/db/memory.h"
#include "store/text/time_text.h"

static gboolean in_subject(const struct tree_call *call, struct tree_call *there)
{
    *there = *call;
    return call->folder->kind == FOLDER_MEMORY || project_in_memory(call, there);
}

gboolean review_ask(const struct tree_call *call, const char *path G_GNUC_UNUSED,
                    struct repo_query *repo_query, GError **error)
{
    struct tree_call there;

    repo_query->patience_ms = PATIENCE_WANTED_MS;
    return (!project_in_handoffs(call, &there) ||
            latest_ask(&there, "latest.md", repo_query, error)) &&
           (!in_subject(call, &there) || study_ask(&there, repo_query, error));
}

/* A pinned topic is meant to stay, and what is kept for a view is read through that. */
static gboolean needs_no_read(const struct db_topic *topic)
{
    return topic->pinned || project_is_kept(topic->path);
}

static gboolean add_if_unread(const struct tree_call *call, struct review *review,
                              const struct db_topic *topic, GError **error)
{
    struct db_topic_use use;

    if (!db_topic_use(call_db(call), call->folder->id, topic->path, &use, error))
        return FALSE;
    if (use.last_read)
        return TRUE;
    if (MAX(topic->since, topic->mtime) > call_stale_before(call)) {
        review->too_new++;
        return TRUE;
    }

    g_autofree char *date = time_text(topic->mtime, TIME_FOR_DATES);
    review_add(review, REVIEW_UNREAD, topic->path)->remark = g_strconcat("written ", date, NULL);
    return TRUE;
}

static int oldest_first(gconstpointer a, gconstpointer b)
{
    gint64 one = (*(struct db_topic *const *)a)->mtime,
           other = (*(struct db_topic *const *)b)->mtime;

    return (one > other) - (one < other);
}

static gboolean add_topics(const struct tree_call *call, struct review *review, GError **error)
{
    g_autoptr(GPtrArray) topics = db_topic_list(call_db(call), call->folder->id, error);

    if (!topics)
        return FALSE;
    review->topics = topics->len;
    g_ptr_array_sort(topics, oldest_first);
    for (guint i = 0; i < topics->len; i++) {
        const struct db_topic *topic = topics->pdata[i];

        if (topic_is_archived(topic->path))
            continue;
        if (topic->superseded)
            review_add(review, REVIEW_SUPERSEDED, topic->path);
        else if (!needs_no_read(topic) && !add_if_unread(call, review, topic, error))
            return FALSE;
    }
    return TRUE;
}

static void add_cost(const struct tree_call *call, struct review *review, const char *name,
                     const char *path)
{
    g_autoptr(GBytes) text = tree_peek(call, path, NULL);

    if (text)
        review_add_cost(review, name, text);
}

struct review *review_gather(const struct tree_call *call, GError **error)
{
    const struct tree_host *host = &call->folder->tree->host;
    struct tree_call there;
    gboolean is_there = in_subject(call, &there);

    if (!is_there && !call->caller->checkout) {
        error_set(error, ENOENT, "this is no project, so it has no memory to review");
        return NULL;
    }

    g_autofree char *folder =
        is_there ? g_strdup(there.folder->path)
                 : host->memory_folder(call->caller->checkout->main_root, FALSE, host->data);
    g_autoptr(Review) review = review_new(folder);
    /* First, since that brings the topics' summaries up to date. */
    if (is_there)
        add_cost(&there, review, INDEX_NAME, INDEX_NAME);
    if (is_there && !(add_topics(&there, review, error) && study_report(&there, review, error)))
        return NULL;
    add_cost(call, review, "latest.md", BATON "/peek.md");
    return deletions_report(call, review, error) ? g_steal_pointer(&review) : NULL;
}

GBytes *review_view(const struct tree_call *call, GError **error)
{
    if (call->folder->kind != FOLDER_MEMORY && !call->caller->checkout)
        return bytes_from_text("This is no project, so it has no memory to review.\n");

    g_autoptr(Review) review = review_gather(call, error);
    return review ? review_render(review, call->folder->tree->host.home, REVIEW_SHORT) : NULL;
}
