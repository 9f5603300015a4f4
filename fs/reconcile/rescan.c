#include "fs/reconcile/rescan.h"

#include "fs/reconcile/intake.h"
#include "fs/tree/import.h"
#include "store/base/limits.h"

#define ROWS_PER_STEP 4096

enum stage {
    LOADING,   /* the store's rows */
    SURVEYING, /* the disk's signatures */
    TAKING,    /* the findings, a batch at a time */
    DONE,
};

struct rescan {
    struct site *site;
    GHashTable *paths, *refused;
    gboolean strict;
    enum stage stage;

    GList *to_load;  /* borrowed from `paths` */
    char *loaded_to; /* the last row below the first of them, or NULL before its own */
    GHashTable *known;

    GPtrArray *findings;
    GError *unwatched;
    guint taken, read; /* how many of the findings */
};

static gboolean is_below_deep(gpointer path, gpointer value G_GNUC_UNUSED, gpointer paths)
{
    return path_table_above(paths, path) != NULL;
}

static gboolean is_covered(gpointer path, gpointer value, gpointer paths)
{
    return g_hash_table_lookup(paths, path) || is_below_deep(path, value, paths);
}

struct rescan *rescan_new(struct site *site, GHashTable *paths, GHashTable *refused,
                          gboolean strict)
{
    struct rescan *scan = g_new(struct rescan, 1);

    g_hash_table_foreach_remove(paths, is_below_deep, paths);
    g_hash_table_foreach_remove(refused, is_covered, paths);
    *scan = (struct rescan){.site = site,
                            .paths = paths,
                            .refused = refused,
                            .strict = strict,
                            .to_load = g_hash_table_get_keys(paths),
                            .known = path_table_new((GDestroyNotify)db_plain_free)};
    return scan;
}

void rescan_free(struct rescan *scan)
{
    g_hash_table_unref(scan->paths);
    g_list_free(scan->to_load);
    g_free(scan->loaded_to);
    g_hash_table_unref(scan->known);
    g_clear_pointer(&scan->findings, g_ptr_array_unref);
    g_clear_error(&scan->unwatched);
    g_free(scan);
}

gboolean rescan_is_done(const struct rescan *scan)
{
    return scan->stage == DONE;
}

void rescan_add_progress(const struct rescan *scan, guint *taken, guint *found)
{
    if (scan->stage != TAKING)
        return;
    *taken += scan->taken;
    *found += scan->findings->len;
}

static void know(struct rescan *scan, struct db_plain *row)
{
    g_hash_table_insert(scan->known, g_strdup(row->path), row);
    g_free(scan->loaded_to);
    scan->loaded_to = g_strdup(row->path);
}

/* Only the mirror changes what is compared of these rows, so they keep from step to step. */
static gboolean load_page(struct rescan *scan, GError **error)
{
    struct site *site = scan->site;
    const char *path = scan->to_load->data;

    if (!scan->loaded_to) {
        struct db_plain *row = db_plain_get(site->db, site->id, path, error);

        if (!row)
            return FALSE;
        know(scan, row);
    }
    if (g_hash_table_lookup(scan->paths, path)) {
        g_autoptr(GPtrArray) rows =
            db_plain_below(site->db, site->id, path, scan->loaded_to, ROWS_PER_STEP, error);

        if (!rows)
            return FALSE;
        g_ptr_array_set_free_func(rows, NULL);
        for (guint i = 0; i < rows->len; i++)
            know(scan, rows->pdata[i]);
        if (rows->len == ROWS_PER_STEP)
            return TRUE;
    }
    g_clear_pointer(&scan->loaded_to, g_free);
    scan->to_load = g_list_delete_link(scan->to_load, scan->to_load);
    return TRUE;
}

static gboolean load(struct rescan *scan, GError **error)
{
    guint enough = g_hash_table_size(scan->known) + ROWS_PER_STEP;

    while (scan->to_load && g_hash_table_size(scan->known) < enough)
        if (!load_page(scan, error))
            return FALSE;
    if (!scan->to_load)
        scan->stage = SURVEYING;
    return TRUE;
}

/* Takes over `reason`. */
static gboolean refuse(struct rescan *scan, const char *path, GError *reason, GError **error)
{
    if (scan->strict) {
        g_propagate_error(error, reason);
        return FALSE;
    }
    g_hash_table_insert(scan->refused, g_strdup(path), reason);
    return intake_keep_parents(scan->site, path, error);
}

/* Sets `*reason` if the finding cannot be taken in. */
static void admit(struct rescan *scan, struct finding *finding, GError **reason)
{
    struct site *site = scan->site;

    if (finding->obstacle) {
        *reason = site_error(site, finding->path, finding->obstacle);
    } else if (finding->file.stat.mode && *finding->path) {
        finding->ignored =
            tree_admit(site->folder, finding->path, finding->file.stat.mode, reason) == TREE_IGNORE;
        g_prefix_error(reason, "%s: ", site->path);
    }
}

static gboolean check_all(struct rescan *scan, GError **error)
{
    for (guint i = 0; i < scan->findings->len; i++) {
        GError *reason = NULL;

        admit(scan, scan->findings->pdata[i], &reason);
        if (reason)
            return refuse(scan, "", reason, error);
    }
    return TRUE;
}

static gboolean is_store_failure(const GError *error)
{
    return error->code == ENOSPC || error->code == EUCLEAN || error->code == EIO;
}

/* One file that the tree will not have must not keep the others out. */
static gboolean take(struct rescan *scan, struct finding *finding, GError **error)
{
    struct site *site = scan->site;
    GError *reason = NULL;

    /* It has changed again since the survey, and the watch has heard. */
    if (g_error_matches(finding->obstacle, BATON_ERROR, ENOENT))
        return TRUE;
    const GError *above = path_table_above(scan->refused, finding->path);
    if (above && above != g_hash_table_lookup(scan->refused, ""))
        return TRUE;

    admit(scan, finding, &reason);
    if (reason)
        return refuse(scan, finding->path, reason, error);
    if (db_begin(site->db, DB_RELAXED, &reason) &&
        db_end(site->db, intake_take(site, finding, &reason), &reason))
        return TRUE;
    g_prefix_error(&reason, "%s: cannot take in %s: ", site->path, finding->path);
    if (!is_store_failure(reason))
        return refuse(scan, finding->path, reason, error);
    g_propagate_error(error, reason);
    return FALSE;
}

static gboolean take_batch(struct rescan *scan, GError **error)
{
    for (; scan->taken < scan->read; scan->taken++) {
        struct finding *finding = scan->findings->pdata[scan->taken];

        if (!take(scan, finding, error))
            return FALSE;
        plain_file_clear(&finding->file);
    }
    if (scan->taken < scan->findings->len)
        return TRUE;
    scan->stage = DONE;
    return tree_import_finish(scan->site->folder, time_now(), error);
}

/* The batch commits relaxed: if a power cut undoes it, the next scan finds the same. */
static gboolean take_step(struct rescan *scan, GError **error)
{
    struct db *db = scan->site->db;

    return db_begin(db, DB_RELAXED, error) && db_end(db, take_batch(scan, error), error);
}

static gboolean review(struct rescan *scan, GError **error)
{
    /* As a refusal of the root, it is reported, and the retries stand in for the watch. */
    if (scan->unwatched)
        g_hash_table_insert(scan->refused, g_strdup(""),
                            site_error(scan->site, "", scan->unwatched));
    /* An adoption always reaches tree_import_finish(), in case a crash kept the last from it. */
    scan->stage = scan->findings->len || scan->strict ? TAKING : DONE;
    if (scan->stage == DONE)
        return TRUE;
    return (!scan->strict || check_all(scan, error)) && take_step(scan, error);
}

gboolean rescan_step(struct rescan *scan, GError **error)
{
    if (scan->stage == LOADING)
        return load(scan, error);
    return scan->stage == SURVEYING ? review(scan, error) : take_step(scan, error);
}

static void read_batch(struct rescan *scan)
{
    guint end = MIN(scan->findings->len, scan->read + BATCH_FILES);

    for (gsize bytes = 0; scan->read < end && bytes < BATCH_BYTES; scan->read++) {
        struct finding *finding = scan->findings->pdata[scan->read];
        guint32 mode = finding->file.stat.mode;

        if (!finding->obstacle && mode && !S_ISDIR(mode) &&
            plain_read(scan->site->fd, finding->path, &finding->file, &finding->obstacle))
            bytes += g_bytes_get_size(finding->file.content);
    }
}

void rescan_work(struct rescan *scan)
{
    if (scan->stage == SURVEYING)
        scan->findings = survey_run(scan->site, scan->paths, scan->known, &scan->unwatched);
    if (scan->findings)
        read_batch(scan);
}
