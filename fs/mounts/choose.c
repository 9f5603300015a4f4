#include "fs/mounts/choose.h"

#include "store/base/bytes.h"
#include "store/base/timers.h"

static void take_finding(struct served_folder *folder, const struct scan_finding *finding)
{
    if (finding->refusal && !folder->refusal)
        g_message("%s stays plain: %s", folder->path, finding->refusal);
    text_replace(&folder->refusal, g_strdup(finding->refusal));
    folder->found = TRUE;
    folder->in_use = finding->in_use;
    folder->covered = finding->covered;
    /* While a folder is open, the store knows what it holds. */
    if (!finding->covered || folder->state != STATE_PLAIN)
        folder->has_files = finding->has_files;
    folder->keep_until = MAX(folder->keep_until, finding->born + KEEP_EMPTY_FOLDER);
}

/* For a folder that is new to this server. 0 if it is empty. */
static gint64 last_change(const struct scan_finding *finding)
{
    gint64 last = finding->has_files ? finding->born : 0;

    for (guint i = 0; i < finding->samples->len; i++)
        last = MAX(last, g_array_index(finding->samples, struct scan_sample, i).stat.mtime);
    return MIN(last, time_now());
}

static gboolean is_paused(GPtrArray *records, const char *path)
{
    for (guint i = 0; records && i < records->len; i++) {
        const struct db_folder *record = records->pdata[i];

        if (record->paused && strcmp(record->path, path) == 0)
            return TRUE;
    }
    return FALSE;
}

void choose_take_scan(GPtrArray *folders, const struct scan *scan,
                      const struct folder_context *context)
{
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) records = NULL;

    for (guint i = 0; i < folders->len; i++) {
        struct served_folder *folder = folders->pdata[i];

        folder->found = FALSE;
        /* An open folder that has moved displaces a plain one that had its path. */
        if (folder->state != STATE_PLAIN || !g_hash_table_contains(by_path, folder->path))
            g_hash_table_insert(by_path, folder->path, folder);
    }
    for (guint i = 0; i < scan->findings->len; i++) {
        const struct scan_finding *finding = scan->findings->pdata[i];
        struct served_folder *folder = g_hash_table_lookup(by_path, finding->path);

        if (!folder) {
            if (!records)
                records = db_folder_list(context->db, NULL);
            folder = folder_new(context, finding->path, finding->kind);
            folder->paused = is_paused(records, folder->path);
            folder->used_at = last_change(finding);
            g_ptr_array_add(folders, folder);
        }
        take_finding(folder, finding);
    }
}

static gboolean has_lasting_need(const struct served_folder *folder)
{
    return folder->kind == FOLDER_HANDOFFS || folder->in_use || folder->has_files ||
           (folder->state == STATE_PLAIN && folder->behind) || folder_holds_files(folder);
}

static gboolean is_candidate(const struct served_folder *folder)
{
    return folder->needed && !folder->paused && !folder->failure && !folder->aside_until;
}

/* Who gets a mount first when there are too few. Among equals, one that has a mount keeps it. */
static int compare_claims(gconstpointer one, gconstpointer other)
{
    const struct served_folder *a = *(struct served_folder *const *)one;
    const struct served_folder *b = *(struct served_folder *const *)other;

    if (a->kind != b->kind)
        return a->kind == FOLDER_HANDOFFS ? -1 : 1;
    if (a->in_use != b->in_use)
        return a->in_use ? -1 : 1;
    if (a->used_at != b->used_at)
        return a->used_at > b->used_at ? -1 : 1;
    return (b->goal == GOAL_MOUNTED) - (a->goal == GOAL_MOUNTED);
}

static void share_mounts(GPtrArray *folders, guint room)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();

    for (guint i = 0; i < folders->len; i++)
        if (is_candidate(folders->pdata[i]))
            g_ptr_array_add(candidates, folders->pdata[i]);
    g_ptr_array_sort(candidates, compare_claims);
    for (guint i = 0; i < MIN(room, candidates->len); i++)
        ((struct served_folder *)candidates->pdata[i])->wanted = TRUE;
}

static gint64 sooner(gint64 expiry, gint64 time)
{
    return expiry ? MIN(expiry, time) : time;
}

/* Nothing tells of a process that leaves a folder, so we look, less often as time passes. */
static gint64 next_look(const struct served_folder *folder, gint64 now)
{
    if (!folder->emptied_at)
        return folder->keep_until;
    return MIN(folder->keep_until, now + (now - folder->emptied_at));
}

/* Returns whether a retry is still to come. */
static gboolean retry_if_due(struct served_folder *folder, gint64 now)
{
    folder->retry_at = MIN(folder->retry_at, now + folder->retry_delay);
    if (folder->retry_at && folder->retry_at <= now && folder->state == STATE_PLAIN &&
        !folder->paused)
        folder_forgive(folder);
    return folder->retry_at > now;
}

gint64 choose_mounts(GPtrArray *folders, guint max_mounts, gint64 now)
{
    gint64 expiry = 0;

    for (guint i = 0; i < folders->len; i++) {
        struct served_folder *folder = folders->pdata[i];

        if (retry_if_due(folder, now))
            expiry = sooner(expiry, folder->retry_at);
        /* The clock may have been set back. */
        folder->keep_until = MIN(folder->keep_until, now + KEEP_EMPTY_FOLDER);
        folder->aside_until = MIN(folder->aside_until, now + FOLDER_ASIDE);
        if (now < folder->aside_until)
            expiry = sooner(expiry, folder->aside_until);
        else
            folder->aside_until = 0;
        folder->wanted = FALSE;
        folder->needed = folder->found && !folder->refusal;
        if (now < folder->emptied_at) {
            expiry = sooner(expiry, folder->emptied_at);
            continue;
        }
        if (!folder->needed || has_lasting_need(folder)) {
            folder->emptied_at = 0;
            continue;
        }
        folder->needed =
            now < folder->keep_until && (!folder->emptied_at || folder_is_occupied(folder));
        if (folder->needed)
            expiry = sooner(expiry, next_look(folder, now));
    }
    share_mounts(folders, max_mounts);
    return expiry;
}

gboolean choose_is_over_limit(const struct served_folder *folder)
{
    return is_candidate(folder) && !folder->wanted;
}
