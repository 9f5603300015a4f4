#include "fs/review/study.h"

#include "fs/core/project_folders.h"
#include "fs/history/gone_files.h"
#include "fs/memory/format/topic.h"
#include "fs/memory/index.h"
#include "fs/review/format/duplicates.h"

/* Loading more would hold up the event loop. It is 10,000 topics of the usual size. */
#define MAX_BYTES ((gsize)32 << 20)

#define MAX_FILES_OF_A_NOTE 20

struct study {
    gboolean is_own; /* the folder is that of the caller's project */
    gboolean is_partial;
    GPtrArray *paths, *texts; /* of the topics, newest first */
    GBytes *notes;            /* of the index, whose key follows the topics' */
    GPtrArray *duplicates;
};

static void study_free(gpointer data)
{
    struct study *study = data;

    g_ptr_array_unref(study->paths);
    g_ptr_array_unref(study->texts);
    g_clear_pointer(&study->notes, g_bytes_unref);
    g_clear_pointer(&study->duplicates, g_ptr_array_unref);
    g_free(study);
}

typedef struct study Study;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

static gboolean load_topics(const struct tree_call *call, struct study *study, GError **error)
{
    g_autoptr(GPtrArray) topics =
        db_entry_newest_first(call_db(call), call->folder->id, ROLE_TOPIC, error);
    gsize loaded = 0;

    for (guint i = 0; topics && i < topics->len && !study->is_partial; i++) {
        const struct db_entry *topic = topics->pdata[i];

        if (topic_is_archived(topic->path))
            continue;

        GBytes *text =
            db_content_get_start(call_db(call), topic->content, GONE_FILES_MAX_BYTES, error);
        if (!text)
            return FALSE;
        g_ptr_array_add(study->paths, g_strdup(topic->path));
        g_ptr_array_add(study->texts, text);
        loaded += g_bytes_get_size(text);
        study->is_partial = loaded > MAX_BYTES;
    }
    return topics != NULL;
}

static struct study *study_load(const struct tree_call *call, GError **error)
{
    g_autoptr(Study) study = g_new0(struct study, 1);
    g_auto(IndexState) index = {0};
    struct tree_call own;

    study->is_own = project_in_memory(call, &own) && own.folder == call->folder;
    study->paths = g_ptr_array_new_with_free_func(g_free);
    study->texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    if (!load_topics(call, study, error) || !index_state_load(call, &index, error))
        return NULL;
    study->notes = g_bytes_ref(index.notes->text);
    return g_steal_pointer(&study);
}

static void study_run(gpointer data, struct repo_query *repo_query)
{
    struct study *study = data;

    study->duplicates = duplicates_find(study->texts);
    if (!study->is_own)
        return;
    gone_files_ask(repo_query, study->texts->len, study->notes, study->notes);
    for (guint i = 0; i < study->texts->len; i++)
        gone_files_ask(repo_query, i, study->texts->pdata[i], study->texts->pdata[i]);
}

gboolean study_ask(const struct tree_call *call, struct repo_query *repo_query, GError **error)
{
    struct study *study = study_load(call, error);

    if (study)
        repo_query->chore = (struct repo_query_chore){study_run, study_free, study};
    return study != NULL;
}

static void add_duplicates(const struct study *study, struct review *review)
{
    for (guint i = 0; i < study->duplicates->len; i++) {
        const struct duplicates *group = study->duplicates->pdata[i];
        struct review_item *item = NULL;

        for (guint j = 0; j < group->notes->len; j++) {
            const char *path = study->paths->pdata[g_array_index(group->notes, guint, j)];

            if (item) {
                g_ptr_array_add(item->paths, g_strdup(path));
            } else {
                item = review_add(review, REVIEW_DUPLICATES, path);
                item->remark = g_strdup(group->are_exact ? "the same words" : "much alike");
            }
        }
    }
}

static void add_gone(const struct study *study, const GPtrArray *answers, struct review *review)
{
    for (guint i = 0; i < answers->len; i++) {
        const struct gone *gone = answers->pdata[i];
        const char *path =
            gone->key < study->paths->len ? study->paths->pdata[gone->key] : INDEX_NAME;

        if (gone->files->len > 0)
            review_add(review, REVIEW_GONE, path)->remark =
                gone_files_text(gone, MAX_FILES_OF_A_NOTE);
    }
}

static gboolean report_at_once(const struct tree_call *call, struct review *review, GError **error)
{
    g_autoptr(Study) study = study_load(call, error);

    if (!study)
        return FALSE;
    study_run(study, NULL);
    add_duplicates(study, review);
    review->is_partial = study->is_partial;
    return TRUE;
}

gboolean study_report(const struct tree_call *call, struct review *review, GError **error)
{
    const struct repo_query *repo_query = call->caller->for_reading;
    const struct study *study = repo_query_chore(repo_query, study_run);

    if (!call->caller->checkout)
        return report_at_once(call, review, error);
    review->is_partial = !study || study->is_partial || repo_query->may_lack_gone;
    if (study) {
        add_gone(study, repo_query->gone, review);
        add_duplicates(study, review);
    }
    return TRUE;
}
