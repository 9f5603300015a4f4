#include "fs/mirror/failures.h"

#include "fs/mirror/state.h"
#include "store/base/bytes.h"
#include "store/base/timers.h"
#include "store/plain/batch.h"

#define FIRST_RETRY_MS 250
#define LAST_RETRY_MS 30000

#define MAX_STALE 3 /* times in a row that a path may lose to an outside writer */

void failures_init(struct failures *failures)
{
    *failures = (struct failures){
        .not_copied = path_table_new((GDestroyNotify)g_error_free),
        .refused = path_table_new((GDestroyNotify)g_error_free),
        .stale = path_table_new(NULL),
        .retry_ms = FIRST_RETRY_MS,
    };
}

void failures_clear(struct failures *failures)
{
    g_hash_table_unref(failures->not_copied);
    g_hash_table_unref(failures->refused);
    g_hash_table_unref(failures->stale);
    g_clear_error(&failures->fatal);
    g_free(failures->retried);
}

void failures_forget(struct failures *failures)
{
    text_replace(&failures->retried, g_strdup(failures_problem(failures)));
    g_clear_error(&failures->fatal);
    g_hash_table_remove_all(failures->not_copied);
    g_hash_table_remove_all(failures->stale);
}

void failures_slow_down(struct failures *failures)
{
    failures->retry_ms = MIN(failures->retry_ms * 2, LAST_RETRY_MS);
}

gboolean failures_remain(struct failures *failures)
{
    g_clear_pointer(&failures->retried, g_free);
    if (g_hash_table_size(failures->not_copied) > 0 || g_hash_table_size(failures->refused) > 0)
        return TRUE;
    failures->retry_ms = FIRST_RETRY_MS;
    return FALSE;
}

gboolean failures_note_stale(struct failures *failures, const char *path)
{
    guint times = GPOINTER_TO_UINT(g_hash_table_lookup(failures->stale, path)) + 1;

    g_hash_table_insert(failures->stale, g_strdup(path), GUINT_TO_POINTER(times));
    return times < MAX_STALE;
}

/* The error of the first path, so that the report is steady. */
static const GError *first_error(GHashTable *errors, gboolean with_outside_writers)
{
    GHashTableIter iter;
    gpointer path, error, first = NULL;

    g_hash_table_iter_init(&iter, errors);
    while (g_hash_table_iter_next(&iter, &path, &error))
        if ((with_outside_writers || !plain_is_outside_writer(error)) &&
            (!first || strcmp(path, first) < 0))
            first = path;
    return first ? g_hash_table_lookup(errors, first) : NULL;
}

const GError *failures_of_copy(const struct failures *failures)
{
    return first_error(failures->not_copied, TRUE);
}

const char *failures_problem(const struct failures *failures)
{
    const GError *error = failures->fatal;

    if (!error)
        error = first_error(failures->not_copied, failures->retry_ms >= COPY_LAG_MS);
    if (!error)
        error = first_error(failures->refused, TRUE);
    return error ? error->message : failures->retried;
}
