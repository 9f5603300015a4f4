#include "fs/sync/accidents.h"

#include "fs/sync/setback.h"
#include "store/base/timers.h"
#include "store/db/content.h"
#include "store/db/sync.h"
#include "store/db/waiting.h"

struct suspect {
    struct setback setback;
    gint64 folder; /* 0 for the tally */
    char *path;
    gboolean waits;
};

static void suspect_clear(gpointer suspect)
{
    g_free(((struct suspect *)suspect)->path);
}

/* What is found out about one folder. */
struct inspection {
    const struct share *share;
    GArray *suspects;
    GHashTable *rows; /* by path, each struct db_waiting that has not been found to apply still */
    gboolean is_empty;
    guint deletions;
};

static gboolean differs(struct db *db, gint64 one, gint64 other, gboolean *result, GError **error)
{
    g_autoptr(GBytes) a = db_content_get(db, one, error);
    g_autoptr(GBytes) b = a ? db_content_get(db, other, error) : NULL;

    *result = !one || !other || (b && !g_bytes_equal(a, b));
    return b != NULL;
}

/* `agreed` may be NULL. */
static gboolean inspect_change(struct inspection *in, const char *path, gint64 content,
                               const struct db_shared *agreed, GError **error)
{
    const struct share *share = in->share;
    const struct db_waiting *row = g_hash_table_lookup(in->rows, path);
    struct unsent_change change = {share,        path,
                                   content,      agreed ? agreed->content : 0,
                                   !agreed,      row ? row->confirmed : 0,
                                   in->is_empty, in->deletions > SETBACK_FEW};
    struct suspect suspect = {.folder = share->id, .waits = row && !row->confirmed};
    gboolean is_change = TRUE;

    if (agreed && !differs(share->state->db, content, agreed->content, &is_change, error))
        return FALSE;
    if (!is_change)
        return TRUE;
    g_hash_table_remove(in->rows, path);
    if (!setback_find(&change, &suspect.setback, error))
        return FALSE;
    if (row && !row->confirmed && suspect.setback.base && suspect.setback.base != row->base &&
        !db_waiting_save(share->state->db,
                         &(struct db_waiting){share->id, row->path, .base = suspect.setback.base},
                         error))
        return FALSE;
    in->deletions += suspect.setback.is_deletion && suspect.setback.weight ? 1 : 0;
    /* Every file of a folder that is gone waits, however few they are. */
    if (!share->folder && !row)
        suspect.setback =
            (struct setback){MAX(suspect.setback.time, 1), .weight = SETBACK_ACCIDENT};
    if (suspect.setback.time) {
        suspect.path = g_strdup(path);
        g_array_append_val(in->suspects, suspect);
    }
    return TRUE;
}

static gboolean inspect_absence(struct inspection *in, const struct db_shared *agreed,
                                GError **error)
{
    enum share_absence absence;

    return selection_explain_absence(in->share, agreed, in->is_empty, &absence, error) &&
           (absence != ABSENCE_DELETED || inspect_change(in, agreed->path, 0, agreed, error));
}

static gboolean inspect_files(struct inspection *in, gint64 since, GError **error)
{
    const struct share *share = in->share;
    g_autoptr(GHashTable) shared = NULL;
    g_autoptr(GHashTable) files = selection_compare(share, since, &shared, error);
    GHashTableIter iter;
    gpointer name, value;

    if (!files)
        return FALSE;
    in->is_empty = g_hash_table_size(files) == 0;
    g_hash_table_iter_init(&iter, shared);
    while (g_hash_table_iter_next(&iter, &name, &value))
        if (!g_hash_table_contains(files, name) && selection_path(share, name) &&
            !inspect_absence(in, value, error))
            return FALSE;
    g_hash_table_iter_init(&iter, files);
    while (g_hash_table_iter_next(&iter, &name, &value)) {
        const struct share_file *file = value;
        const struct db_shared *agreed = g_hash_table_lookup(shared, name);

        if (!(agreed && agreed->content == file->content) &&
            !inspect_change(in, file->path, file->content, agreed, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean inspect(const struct share *share, gint64 since, GArray *suspects, GError **error)
{
    struct db *db = share->state->db;
    g_autoptr(GPtrArray) rows = db_waiting_list(db, share->id, error);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    struct inspection in = {share, suspects, by_path, FALSE, 0};

    for (guint i = 0; rows && i < rows->len; i++)
        g_hash_table_insert(by_path, ((struct db_waiting *)rows->pdata[i])->path, rows->pdata[i]);
    if (!rows || !inspect_files(&in, rows->len > 0 || !share->folder ? 0 : since, error))
        return FALSE;
    for (guint i = 0; i < rows->len; i++) {
        const struct db_waiting *row = rows->pdata[i];

        if (g_hash_table_contains(by_path, row->path) && !db_waiting_delete(db, row, error))
            return FALSE;
    }
    return TRUE;
}

static int by_time(gconstpointer a, gconstpointer b)
{
    gint64 one = ((const struct suspect *)a)->setback.time;
    gint64 other = ((const struct suspect *)b)->setback.time;

    return (one > other) - (one < other);
}

static struct suspect *suspect_at(GArray *suspects, guint index)
{
    return &g_array_index(suspects, struct suspect, index);
}

/* Has everything wait that happened during an accident, or within a pause of it. */
static gboolean make_wait(struct db *db, GArray *suspects, const struct sync_tally *accident,
                          GError **error)
{
    for (guint i = 0; i < suspects->len; i++) {
        struct suspect *suspect = suspect_at(suspects, i);
        struct db_waiting row = {suspect->folder, suspect->path, .base = suspect->setback.base};

        if (!suspect->folder || suspect->waits ||
            suspect->setback.time < accident->start - ACCIDENT_LONGEST_PAUSE ||
            suspect->setback.time > accident->end + ACCIDENT_LONGEST_PAUSE)
            continue;
        suspect->waits = TRUE;
        if (!db_waiting_save(db, &row, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean end_event(struct db *db, GArray *suspects, struct sync_tally *event, GError **error)
{
    if (event->weight < SETBACK_ACCIDENT)
        return TRUE;
    event->weight = 0;
    return make_wait(db, suspects, event, error);
}

/* One that was counted in `sent` may still be here, held back for another reason. */
static guint weight_of(const struct suspect *suspect, const struct sync_tally *sent)
{
    const struct setback *setback = &suspect->setback;

    if (suspect->waits)
        return setback->weight ? SETBACK_ACCIDENT : 0;
    return suspect->folder && setback->weight < SETBACK_ACCIDENT && setback->time >= sent->start &&
                   setback->time <= sent->end
               ? 0
               : setback->weight;
}

/* Leaves the last event in `tally`, which weighs nothing if that was an accident. */
static gboolean judge_events(struct db *db, GArray *suspects, struct sync_tally *tally,
                             GError **error)
{
    const struct sync_tally sent = *tally;

    *tally = (struct sync_tally){0};
    g_array_sort(suspects, by_time);
    for (guint i = 0; i < suspects->len; i++) {
        const struct suspect *suspect = suspect_at(suspects, i);
        gint64 time = suspect->setback.time;
        guint weight = weight_of(suspect, &sent);

        if (weight == 0)
            continue;
        if (tally->weight == 0 || time - tally->end > ACCIDENT_LONGEST_PAUSE) {
            if (!end_event(db, suspects, tally, error))
                return FALSE;
            *tally = (struct sync_tally){.start = suspect->folder ? time : sent.start};
        }
        tally->end = time;
        tally->weight += weight;
    }
    return end_event(db, suspects, tally, error);
}

gboolean accidents_judge(const struct sync_state *state, GPtrArray *shares, gint64 since,
                         struct sync_judgement *judgement, gint64 now, GError **error)
{
    g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(struct suspect));
    struct suspect sent = {.setback = {judgement->tally.end, .weight = judgement->tally.weight}};

    g_array_set_clear_func(suspects, suspect_clear);
    g_array_append_val(suspects, sent);
    for (guint i = 0; i < shares->len; i++) {
        const struct share *share = shares->pdata[i];

        /* What waits, waits by its path, and so for both shares of a folder. */
        if (!share->is_alias && !inspect(share, since, suspects, error))
            return FALSE;
    }
    if (!judge_events(state->db, suspects, &judgement->tally, error))
        return FALSE;
    judgement->is_deleting = FALSE;
    for (guint i = 0; i < suspects->len; i++) {
        const struct suspect *suspect = suspect_at(suspects, i);

        if (suspect->setback.is_deletion && !suspect->waits &&
            ABS(now - suspect->setback.time) < SYNC_DELETION_DELAY)
            judgement->is_deleting = TRUE;
    }
    return TRUE;
}
