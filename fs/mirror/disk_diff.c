#include "fs/mirror/disk_diff.h"

#include "fs/core/import.h"
#include "fs/mirror/admit.h"
#include "store/plain/list.h"

struct disk_diff {
    GHashTable *known;
    gboolean deep;         /* of the path being listed */
    GHashTable *accounted; /* the paths that have not gone */
    GHashTable *closed;    /* those that could not be looked into */
    GHashTable *retyped;   /* those that turned into a folder, or from one */
    GPtrArray *present;
};

static void finding_free(gpointer data)
{
    struct finding *finding = data;

    g_free(finding->path);
    plain_file_clear(&finding->file);
    g_clear_error(&finding->obstacle);
    g_free(finding);
}

static struct finding *add_finding(GPtrArray *findings, const char *path)
{
    struct finding *finding = g_new0(struct finding, 1);

    finding->path = g_strdup(path);
    g_ptr_array_add(findings, finding);
    return finding;
}

static int by_path(gconstpointer a, gconstpointer b)
{
    return strcmp((*(struct finding *const *)a)->path, (*(struct finding *const *)b)->path);
}

static int deepest_first(gconstpointer a, gconstpointer b)
{
    return -by_path(a, b);
}

static gboolean is_unchanged(const struct db_plain *row, const struct plain_stat *stat)
{
    struct plain_stat before = mirror_state_signature(row);

    return !row->is_sending && plain_stat_matches(&before, stat) && before.mtime == stat->mtime;
}

/* Modes set through the mount can shut us out of our own copy. That is no obstacle. */
static gboolean is_news(const struct db_plain *row, const struct plain_stat *stat,
                        const GError *obstacle)
{
    if (obstacle && obstacle->code != EACCES)
        return TRUE;
    return stat->mode && !(row && is_unchanged(row, stat));
}

static void on_found(const char *path, const struct plain_stat *stat, const GError *obstacle,
                     gpointer data)
{
    struct disk_diff *diff = data;
    const struct db_plain *row = g_hash_table_lookup(diff->known, path);

    if (!diff->deep && !S_ISDIR(stat->mode))
        return; /* it has been replaced, of which the watch will tell */
    if (obstacle)
        g_hash_table_add(diff->closed, g_strdup(path));
    if (!obstacle && row && row->copied.mode && S_ISDIR(row->copied.mode) != S_ISDIR(stat->mode))
        g_hash_table_add(diff->retyped, g_strdup(path));
    else
        g_hash_table_add(diff->accounted, g_strdup(path));

    if (is_news(row, stat, obstacle)) {
        struct finding *finding = add_finding(diff->present, path);

        finding->file.stat = *stat;
        finding->obstacle = obstacle ? g_error_copy(obstacle) : NULL;
    }
}

static void list_paths(struct disk_diff *diff, const struct mirror_state *mirror, GHashTable *paths,
                       GError **unwatched)
{
    struct plain_listing listing = {mirror->fd, mirror->watch, !mirror->dry_run,
                                    on_found,   diff,          NULL};
    GHashTableIter iter;
    gpointer path, deep;

    g_hash_table_iter_init(&iter, paths);
    while (g_hash_table_iter_next(&iter, &path, &deep)) {
        diff->deep = deep != NULL;
        plain_list(&listing, path, diff->deep);
        if (!deep && !g_hash_table_contains(diff->retyped, path))
            g_hash_table_add(diff->accounted, g_strdup(path));
    }
    if (listing.unwatched)
        g_propagate_error(unwatched, listing.unwatched);
}

static gboolean made_way(const struct disk_diff *diff, const char *path)
{
    return g_hash_table_contains(diff->retyped, path) || path_table_above(diff->retyped, path) ||
           tree_deletion_comes_first(path);
}

/* What has gone: either what made way for something else, or the rest. */
static GPtrArray *find_gone(const struct disk_diff *diff, gboolean first)
{
    GPtrArray *gone = g_ptr_array_new_with_free_func(finding_free);
    GHashTableIter iter;
    gpointer path, value;

    g_hash_table_iter_init(&iter, diff->known);
    while (g_hash_table_iter_next(&iter, &path, &value)) {
        const struct db_plain *row = value;

        if (!(row->copied.mode || row->is_sending) || !*row->path ||
            g_hash_table_contains(diff->accounted, path) || path_table_above(diff->closed, path))
            continue;
        if (first == made_way(diff, path))
            add_finding(gone, path);
    }
    g_ptr_array_sort(gone, deepest_first);
    return gone;
}

GPtrArray *disk_diff_run(const struct mirror_state *mirror, GHashTable *paths, GHashTable *known,
                         GError **unwatched)
{
    g_autoptr(GHashTable) accounted = path_table_new(NULL);
    g_autoptr(GHashTable) closed = path_table_new(NULL);
    g_autoptr(GHashTable) retyped = path_table_new(NULL);
    struct disk_diff diff = {.known = known,
                             .accounted = accounted,
                             .closed = closed,
                             .retyped = retyped,
                             .present = g_ptr_array_new_with_free_func(finding_free)};

    list_paths(&diff, mirror, paths, unwatched);
    g_ptr_array_sort(diff.present, by_path);

    GPtrArray *findings = find_gone(&diff, TRUE);
    g_ptr_array_extend_and_steal(findings, diff.present);
    g_ptr_array_extend_and_steal(findings, find_gone(&diff, FALSE));
    return findings;
}
