#include "fs/sync/survey.h"

#include "store/base/bytes.h"
#include "store/db/version.h"

#define PATHS_IN_SLICE 256

struct survey {
    const struct sync_state *state;
    gint64 version;
    GHashTable *progress;  /* for selection_take_turn() */
    GHashTable *differing; /* from a folder's id to an array of paths */
};

struct survey *survey_new(const struct sync_state *state, GError **error)
{
    struct survey survey = {.state = state};

    if (!db_version_newest(state->db, &survey.version, error))
        return NULL;
    survey.progress = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    survey.differing = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
                                             (GDestroyNotify)g_ptr_array_unref);
    return g_memdup2(&survey, sizeof survey);
}

void survey_free(struct survey *survey)
{
    g_hash_table_unref(survey->progress);
    g_hash_table_unref(survey->differing);
    g_free(survey);
}

static gboolean compare_slice(const struct share *share, char **after, gpointer data,
                              GError **error)
{
    GHashTable *differing = ((struct survey *)data)->differing;
    g_autoptr(GPtrArray) paths =
        db_shared_paths_after(share->state->db, share->id, *after, PATHS_IN_SLICE, error);

    if (!paths)
        return FALSE;
    text_replace(after,
                 paths->len == PATHS_IN_SLICE ? g_strdup(paths->pdata[paths->len - 1]) : NULL);
    if (share->prefix && !*after)
        g_ptr_array_add(paths, g_strdup(INDEX_NAME)); /* the notes need have no entry */
    if (!g_hash_table_contains(differing, &share->id))
        g_hash_table_insert(differing, g_memdup2(&share->id, sizeof share->id),
                            g_ptr_array_new_with_free_func(g_free));
    return selection_find_differing(share, paths, g_hash_table_lookup(differing, &share->id),
                                    error);
}

gboolean survey_take_turn(struct survey *survey, gboolean *complete, GError **error)
{
    return selection_take_turn(survey->state, survey->progress, compare_slice, survey, complete,
                               error);
}

gint64 survey_apply(const struct survey *survey, GPtrArray *shares)
{
    for (guint i = 0; i < shares->len; i++) {
        struct share *share = shares->pdata[i];

        share->differing = g_hash_table_lookup(survey->differing, &share->id);
    }
    return survey->version;
}
