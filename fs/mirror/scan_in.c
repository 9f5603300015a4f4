#include "fs/mirror/scan_in.h"

#include "fs/core/import.h"
#include "fs/mirror/admit.h"
#include "fs/mirror/refill.h"
#include "fs/mirror/take_in.h"
#include "store/base/bytes.h"
#include "store/base/limits.h"
#include "store/base/worker.h"

#define ROWS_PER_STEP 4096

/* Taking a file in costs far less than syncing a copy of it. */
#define FILES_PER_STEP (4 * BATCH_FILES)

enum stage {
    LOADING,   /* the store's rows */
    SURVEYING, /* the disk's signatures */
    TAKING,    /* the findings, a batch at a time */
};

struct scan_in {
    struct mirror_state *mirror;
    GHashTable *paths, *refused;
    gboolean strict;
    scan_in_func done;
    gpointer data;
    enum stage stage;
    GError *error;

    GList *to_load;  /* borrowed from `paths` */
    char *loaded_to; /* the last row below the first of them, or NULL before its own */
    GHashTable *known;

    GPtrArray *findings;
    GError *unwatched;
    guint taken, ready; /* how many of the findings; the worker keeps to those after `ready` */
    guint read;
    guint waits;      /* for the worker and for the loop, while both work */
    gboolean is_last; /* the batch */
};

static gboolean is_below_deep(gpointer path, gpointer value G_GNUC_UNUSED, gpointer paths)
{
    return path_table_above(paths, path) != NULL;
}

static gboolean is_covered(gpointer path, gpointer value, gpointer paths)
{
    return g_hash_table_lookup(paths, path) || is_below_deep(path, value, paths);
}

static void scan_clear(gpointer data)
{
    struct scan_in *scan = data;

    g_hash_table_unref(scan->paths);
    g_list_free(scan->to_load);
    g_free(scan->loaded_to);
    g_hash_table_unref(scan->known);
    g_clear_pointer(&scan->findings, g_ptr_array_unref);
    g_clear_error(&scan->unwatched);
    g_clear_error(&scan->error);
}

void scan_in_add_progress(const struct scan_in *scan, guint *taken, guint *found)
{
    if (scan->stage != TAKING)
        return;
    *taken += scan->taken;
    *found += scan->findings->len;
}

static void know(struct scan_in *scan, struct db_plain *row)
{
    g_hash_table_insert(scan->known, g_strdup(row->path), row);
    text_replace(&scan->loaded_to, g_strdup(row->path));
}

/* Only the mirror changes what is compared of these rows, so they keep from step to step. */
static gboolean load_page(struct scan_in *scan, GError **error)
{
    struct mirror_state *mirror = scan->mirror;
    const char *path = scan->to_load->data;

    if (!scan->loaded_to) {
        struct db_plain *row = db_plain_get(mirror->db, mirror->id, path, error);

        if (!row)
            return FALSE;
        know(scan, row);
    }
    if (g_hash_table_lookup(scan->paths, path)) {
        g_autoptr(GPtrArray) rows =
            db_plain_below(mirror->db, mirror->id, path, scan->loaded_to, ROWS_PER_STEP, error);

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

static gboolean load(struct scan_in *scan, GError **error)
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
static gboolean refuse(struct scan_in *scan, const char *path, GError *reason, GError **error)
{
    if (scan->strict) {
        g_propagate_error(error, reason);
        return FALSE;
    }
    g_hash_table_insert(scan->refused, g_strdup(path), reason);
    return take_in_keep_parents(scan->mirror, path, error);
}

/* It has changed again since it was found, and the watch has heard. */
static gboolean has_vanished(const struct finding *finding)
{
    return g_error_matches(finding->obstacle, BATON_ERROR, ENOENT);
}

/* Sets `*reason` if the finding cannot be taken in. */
static void admit(struct scan_in *scan, struct finding *finding, GError **reason)
{
    struct mirror_state *mirror = scan->mirror;

    if (has_vanished(finding))
        return;
    if (finding->obstacle) {
        *reason = mirror_state_error(mirror, finding->path, finding->obstacle);
    } else if (finding->file.stat.mode && *finding->path) {
        finding->ignored = tree_admit(mirror->folder, finding->path, finding->file.stat.mode,
                                      reason) == TREE_IGNORE;
        g_prefix_error(reason, "%s: ", mirror->path);
    }
}

static gboolean check_all(struct scan_in *scan, GError **error)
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

/* One file that the tree will not have must not keep the others out, unless the scan is strict. */
static gboolean take_whole_or_not(struct scan_in *scan, const struct finding *finding,
                                  GError **error)
{
    struct db *db = scan->mirror->db;

    if (scan->strict)
        return take_in_finding(scan->mirror, finding, error);
    return db_begin(db, DB_RELAXED, error) &&
           db_end(db, take_in_finding(scan->mirror, finding, error), error);
}

static gboolean take(struct scan_in *scan, struct finding *finding, GError **error)
{
    struct mirror_state *mirror = scan->mirror;
    GError *reason = NULL;

    if (has_vanished(finding))
        return TRUE;
    const GError *above = path_table_above(scan->refused, finding->path);
    if (above && above != g_hash_table_lookup(scan->refused, ""))
        return TRUE;

    admit(scan, finding, &reason);
    if (reason)
        return refuse(scan, finding->path, reason, error);
    if (take_whole_or_not(scan, finding, &reason))
        return TRUE;
    g_prefix_error(&reason, "%s: cannot take in %s: ", mirror->path, finding->path);
    if (!is_store_failure(reason))
        return refuse(scan, finding->path, reason, error);
    g_propagate_error(error, reason);
    return FALSE;
}

static gboolean take_batch(struct scan_in *scan, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + TREE_TURN_US;

    for (; scan->taken < scan->ready && g_get_monotonic_time() < deadline; scan->taken++) {
        struct finding *finding = scan->findings->pdata[scan->taken];

        if (!take(scan, finding, error))
            return FALSE;
        plain_file_clear(&finding->file);
    }
    return scan->taken < scan->findings->len ||
           tree_import_finish(scan->mirror->folder, time_now(), error);
}

/* A turn commits relaxed: if a power cut undoes it, the next scan finds the same. */
static gboolean take_step(struct scan_in *scan, GError **error)
{
    struct db *db = scan->mirror->db;

    return db_begin(db, DB_RELAXED, error) && db_end(db, take_batch(scan, error), error);
}

static gboolean review(struct scan_in *scan, GError **error)
{
    /* As a refusal of the root, it is reported, and the retries stand in for the watch. */
    if (scan->unwatched)
        g_hash_table_insert(scan->refused, g_strdup(""),
                            mirror_state_error(scan->mirror, "", scan->unwatched));
    /* An adoption always reaches tree_import_finish(), in case a crash kept the last from it. */
    if (scan->findings->len > 0 || scan->strict)
        scan->stage = TAKING;
    return !scan->strict || (check_all(scan, error) &&
                             refill_if_emptied(scan->mirror, scan->known, scan->findings, error));
}

static void read_batch(gpointer data)
{
    struct scan_in *scan = data;
    guint end = MIN(scan->findings->len, scan->read + FILES_PER_STEP);

    for (gsize bytes = 0; scan->read < end && bytes < BATCH_BYTES; scan->read++) {
        struct finding *finding = scan->findings->pdata[scan->read];
        guint32 mode = finding->file.stat.mode;

        if (!finding->obstacle && mode && !S_ISDIR(mode) &&
            plain_read(scan->mirror->fd, finding->path, &finding->file, &finding->obstacle))
            bytes += g_bytes_get_size(finding->file.content);
    }
}

static void find_differences(gpointer data)
{
    struct scan_in *scan = data;

    scan->findings = disk_diff_run(scan->mirror, scan->paths, scan->known, &scan->unwatched);
    read_batch(scan);
}

static void go_on(gpointer data);

static void take_turn(gpointer data)
{
    struct scan_in *scan = data;

    if (!g_atomic_int_get(&scan->mirror->cancelled) && take_step(scan, &scan->error) &&
        scan->taken < scan->ready)
        worker_defer(take_turn, scan);
    else
        go_on(scan);
}

/* The worker reads the next batch while the loop takes this one in. */
static void take_and_read_on(struct scan_in *scan)
{
    scan->ready = scan->read;
    scan->is_last = scan->read == scan->findings->len;
    scan->waits = scan->is_last ? 1 : 2;
    if (!scan->is_last)
        worker_start(read_batch, go_on, scan);
    worker_defer(take_turn, scan);
}

/* Returns whether there is another step to come. */
static gboolean step(struct scan_in *scan)
{
    if (scan->error || g_atomic_int_get(&scan->mirror->cancelled))
        return FALSE;
    if (scan->stage == LOADING) {
        if (!load(scan, &scan->error))
            return FALSE;
        if (scan->stage == SURVEYING)
            worker_start(find_differences, go_on, scan);
        else
            worker_defer(go_on, scan);
        return TRUE;
    }
    if (scan->stage == SURVEYING && !review(scan, &scan->error))
        return FALSE;
    if (scan->stage != TAKING || scan->is_last)
        return FALSE;
    take_and_read_on(scan);
    return TRUE;
}

static void go_on(gpointer data)
{
    struct scan_in *scan = data;

    if ((scan->waits > 0 && --scan->waits > 0) || step(scan))
        return;
    scan->done(scan->error, scan->data);
    worker_start(scan_clear, g_free, scan); /* it may have a record for each of many files */
}

struct scan_in *scan_in_start(struct mirror_state *mirror, GHashTable *paths, GHashTable *refused,
                              gboolean strict, scan_in_func done, gpointer data)
{
    struct scan_in *scan = g_new(struct scan_in, 1);

    g_hash_table_foreach_remove(paths, is_below_deep, paths);
    g_hash_table_foreach_remove(refused, is_covered, paths);
    *scan = (struct scan_in){.mirror = mirror,
                             .paths = paths,
                             .refused = refused,
                             .strict = strict,
                             .done = done,
                             .data = data,
                             .to_load = g_hash_table_get_keys(paths),
                             .known = path_table_new((GDestroyNotify)db_plain_free)};
    worker_defer(go_on, scan);
    return scan;
}
