/*
 * There are up to three candidates: what the writing process read, what its session last wrote or
 * was shown, and what any program of the session has just glanced at. A glance may be a grep whose
 * output nobody builds on, or the first half of `grep -v x f > tmp; mv tmp f`. The text that was
 * written tells which, by the candidate that it is nearer to.
 */
#include "fs/tree/bases.h"

#include <fcntl.h>

#include "fs/tree/overlay.h"
#include "fs/views/index.h"
#include "store/db/version.h"
#include "store/text/merge.h"

#define PROCESS_PREFIX "process "
#define GLANCE_DURATION (10 * SECOND)
/*
 * An agent can take minutes between the two halves, and the index is where others write meanwhile.
 */
#define PAGE_GLANCE_DURATION (10 * MINUTE)
#define BASE_AGE (30 * DAY)

void base_clear(struct base *base)
{
    bytes_replace(&base->bytes, NULL);
}

static char *process_holder(const struct caller *caller)
{
    return g_strconcat(PROCESS_PREFIX, caller->process, NULL);
}

static char *session_holder(const struct caller *caller)
{
    return g_strdup_printf("session %" G_GINT64_FORMAT, caller->session_id);
}

/* Takes `holder`. */
static gboolean put(const struct tree_call *call, const char *path, char *holder,
                    const struct db_base *record, GError **error)
{
    g_autofree char *owned = holder;

    return db_base_put(call_db(call), call->folder->id, path, owned, record, error);
}

/* Takes `holder`. */
static gboolean get(const struct tree_call *call, const char *path, char *holder,
                    struct db_base *record, GError **error)
{
    g_autofree char *owned = holder;

    return db_base_get(call_db(call), call->folder->id, path, owned, record, error);
}

gboolean bases_note_read(const struct tree_call *call, struct tree_reading *reading, GError **error)
{
    const struct caller *caller = call->caller;
    struct db_base record = {reading->item.stat.content, reading->version, call->now, TRUE};

    /* A client's tools look with O_NONBLOCK, and the model sees nothing of that. */
    if (caller->is_client ? !(reading->flags & O_NONBLOCK) : caller->traits & PROGRAM_SHOWS)
        return put(call, reading->path, session_holder(caller), &record, error);
    overlay_set(call, OVERLAY_GLANCED_BASE, reading->path,
                index_page_number(reading->path) ? PAGE_GLANCE_DURATION : GLANCE_DURATION,
                g_memdup2(&record, sizeof record), g_free);
    if (caller->is_client || (caller->traits & (PROGRAM_LOOKS | PROGRAM_EDITS)) == PROGRAM_LOOKS)
        return TRUE;
    return put(call, reading->path, process_holder(caller), &record, error);
}

/* Makes `record` the base if there is none, or if it is newer and explains the write better. */
static void consider(const struct tree_call *call, struct base *base, const struct db_base *record,
                     GBytes *written)
{
    if (!record || !record->content ||
        (base->bytes &&
         (record->time <= base->record.time || record->content == base->record.content)))
        return;

    /* A glance is not stored, so what it saw may have been collected. */
    g_autoptr(GBytes) bytes = db_content_get(call_db(call), record->content, NULL);
    if (!bytes)
        return;
    if (base->bytes) {
        guint held = merge_distance(base->bytes, written);
        guint offered = merge_distance(bytes, written);

        /* Nobody writes to change nothing: then it is an undoing of what the newer one shows. */
        if (base->by_process ? offered >= held : held > 0 && offered > held)
            return;
    }
    bytes_replace(&base->bytes, g_steal_pointer(&bytes));
    base->record = *record;
    base->by_process = FALSE;
}

gboolean bases_choose(const struct tree_call *call, const char *path, const char *history,
                      GBytes *written, struct base *base, GError **error)
{
    struct db_base of_process, of_session;

    if (!get(call, path, process_holder(call->caller), &of_process, error) ||
        !get(call, path, session_holder(call->caller), &of_session, error))
        return FALSE;
    consider(call, base, &of_process, written);
    base->by_process = base->bytes != NULL;
    /* Another process of the session may have written since, and that this one has not seen. */
    if (!base->by_process || of_session.was_read)
        consider(call, base, &of_session, written);
    if (!base->by_process)
        consider(call, base, overlay_get(call, OVERLAY_GLANCED_BASE, path), written);
    return !base->bytes ||
           db_version_by_others(call_db(call), call->folder->id, history, base->record.version,
                                call->caller->session_id, &base->others_wrote, error);
}

gboolean bases_note_write(const struct tree_call *call, const char *path, const struct base *base,
                          GBytes *written, gint64 like, GError **error)
{
    struct db_base record = {.version = base->record.version, .time = call->now};

    overlay_clear(call, OVERLAY_GLANCED_BASE, path);
    record.content = db_content_put(call_db(call), written, like, error);
    return record.content &&
           (base->others_wrote || db_version_newest(call_db(call), &record.version, error)) &&
           put(call, path, session_holder(call->caller), &record, error) &&
           (!base->by_process || put(call, path, process_holder(call->caller), &record, error));
}

gboolean bases_note_append(const struct tree_call *call, const char *path, GBytes *appended,
                           GError **error)
{
    struct db_base record;

    if (!get(call, path, session_holder(call->caller), &record, error))
        return FALSE;
    if (!record.content)
        return TRUE;

    g_autoptr(GBytes) old = db_content_get(call_db(call), record.content, error);
    g_autoptr(GBytes) joined = old ? bytes_join(old, appended) : NULL;
    record.content = joined ? db_content_put(call_db(call), joined, record.content, error) : 0;
    return record.content && put(call, path, session_holder(call->caller), &record, error);
}

gboolean bases_prune(struct tree *tree, gint64 now, GError **error)
{
    g_autoptr(GPtrArray) holders = db_base_holders(tree->db, error);

    for (guint i = 0; holders && i < holders->len; i++) {
        const char *holder = holders->pdata[i];

        if (g_str_has_prefix(holder, PROCESS_PREFIX) &&
            !tree->host.is_running(holder + strlen(PROCESS_PREFIX)) &&
            !db_base_prune(tree->db, holder, G_MAXINT64, error))
            return FALSE;
    }
    return holders && db_base_prune(tree->db, NULL, now - BASE_AGE, error);
}
