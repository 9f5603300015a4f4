#define SQLITE_ENABLE_SESSION
#include "store/db/rewrite.h"

#include <fcntl.h>
#include <unistd.h>

#include "store/base/worker.h"
#include "store/db/connection.h"
#include "store/db/query.h"
#include "store/db/schema.h"
#include "store/db/wal.h"

/* A small round is soon over, so the next is the last. So is one, if writers never slow down. */
#define SMALL_ROUND_BYTES (256 << 10)
#define MAX_ROUNDS 20

/* The loop and the worker take turns, so none of this needs a lock. */
struct rewrite {
    struct db *db;
    char *path, *log_path, *new_path;
    struct db *copy;          /* the new file, with the store attached as `old` */
    sqlite3_session *session; /* records what is committed after the copy's snapshot */
    void *changes;            /* the round to apply */
    int size;
    guint rounds;
    int old_files[2]; /* or -1. Deleting a large file is slow, and falls to its last close. */
    GError *error;
    db_synced_func done;
    gpointer data;
};

static int is_copied(G_GNUC_UNUSED void *data, const char *table)
{
    return !g_str_has_prefix(table, "passage") && !g_str_has_prefix(table, "part") &&
           !g_str_has_prefix(table, "sqlite_") && !g_str_equal(table, "unindexed");
}

static gboolean check(int result, GError **error)
{
    if (result == SQLITE_ABORT)
        return failure(error, EAGAIN, "it was changed in a way that cannot be followed; try again");
    return result == SQLITE_OK || failure(error, result == SQLITE_FULL ? ENOSPC : EIO,
                                          "the store: %s", sqlite3_errstr(result));
}

static gboolean start_recording(struct rewrite *r, GError **error)
{
    g_clear_pointer(&r->session, sqlite3session_delete);
    if (!check(sqlite3session_create(r->db->handle, "main", &r->session), error))
        return FALSE;
    sqlite3session_table_filter(r->session, is_copied, NULL);
    return TRUE;
}

/* A changeset would hold the old values too, and gets them wrong for a column that was added. */
static gboolean take_round(struct rewrite *r, GError **error)
{
    g_clear_pointer(&r->changes, sqlite3_free);
    return check(sqlite3session_patchset(r->session, &r->size, &r->changes), error) &&
           start_recording(r, error);
}

/* The copy is as the store was, so only rows that have exchanged their names can conflict. */
static int on_conflict(G_GNUC_UNUSED void *data, G_GNUC_UNUSED int kind,
                       G_GNUC_UNUSED sqlite3_changeset_iter *change)
{
    return SQLITE_CHANGESET_ABORT;
}

/* The counters come too, since the id of a deleted row must not be used again. */
static gboolean apply_round(struct rewrite *r, GError **error)
{
    static const char rest[] = "DELETE FROM main.sqlite_sequence;"
                               "INSERT INTO main.sqlite_sequence SELECT * FROM old.sqlite_sequence;"
                               "INSERT INTO main.unindexed SELECT id FROM main.entry"
                               " WHERE id > (SELECT ifnull(max(entry), 0) FROM main.unindexed);"
                               "COMMIT";

    return check(sqlite3changeset_apply(r->copy->handle, r->size, r->changes, NULL, on_conflict,
                                        NULL),
                 error) &&
           query_script(r->copy, rest, error);
}

/* ---- On the worker */

static gboolean copy_tables(struct db *copy, GError **error)
{
    g_autoptr(GPtrArray) tables = query_strings(
        query_start(copy, "SELECT name FROM main.sqlite_master WHERE type = 'table'", ""), error);

    for (guint i = 0; tables && i < tables->len; i++) {
        const char *table = tables->pdata[i];
        g_autofree char *sql =
            g_strdup_printf("INSERT INTO main.%s SELECT * FROM old.%s", table, table);

        if (is_copied(NULL, table) && !query_script(copy, sql, error))
            return FALSE;
    }
    return tables != NULL;
}

/* It also moves the old log, which the snapshot has let grow, or the loop would have to. */
static void run_round(gpointer data)
{
    struct rewrite *r = data;

    if ((r->rounds > 0 || copy_tables(r->copy, &r->error)) && apply_round(r, &r->error))
        query_script(r->copy, "PRAGMA old.wal_checkpoint; BEGIN", &r->error);
}

static void clean_up(gpointer data)
{
    struct rewrite *r = data;

    db_close(r->copy);
    unlink(r->new_path);
    for (gsize i = 0; i < G_N_ELEMENTS(r->old_files); i++)
        if (r->old_files[i] >= 0)
            close(r->old_files[i]);
}

/* ---- On the loop */

static void answer(gpointer data)
{
    g_autofree struct rewrite *r = data;

    r->db->is_rewriting = FALSE;
    g_prefix_error(&r->error, "cannot rewrite the store: ");
    r->done(r->error, r->data);
    g_clear_error(&r->error);
    g_free(r->path);
    g_free(r->log_path);
    g_free(r->new_path);
}

static void end(struct rewrite *r)
{
    g_clear_pointer(&r->session, sqlite3session_delete);
    g_clear_pointer(&r->changes, sqlite3_free);
    worker_start(clean_up, answer, r);
}

static gboolean sync_folder_of(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int fd = open(folder, O_RDONLY | O_CLOEXEC);
    gboolean ok = (fd >= 0 && fsync(fd) == 0) || failure_errno(error, "cannot sync %s", folder);

    if (fd >= 0)
        close(fd);
    return ok;
}

/*
 * The last connection to close empties the log into the store and deletes it. A log that stayed, or
 * came back after a power cut, would be replayed into the new file.
 */
static gboolean replace_file(struct rewrite *r, GError **error)
{
    if (access(r->log_path, F_OK) == 0)
        return failure(error, EBUSY, "another program is reading it; try again");

    int old = open(r->path, O_RDONLY | O_CLOEXEC);
    if (sync_folder_of(r->path, error) &&
        (rename(r->new_path, r->path) == 0 || failure_errno(error, "cannot replace it"))) {
        r->old_files[1] = old;
        return sync_folder_of(r->path, error);
    }
    if (old >= 0)
        close(old); /* later, it would drop the locks of the next connection */
    return FALSE;
}

/* A store that has been rewritten must not pass for one that was put back from a backup. */
static gboolean keep_birth(struct rewrite *r, GError **error)
{
    return query_run(r->copy, error, "REPLACE INTO main.birth VALUES (1, ?, ?)", "ii",
                     connection_file_birth(r->new_path), r->db->born);
}

/* Freeing the log answers those who wait for it, and they may commit more. */
static void take_over(struct rewrite *r, GError **error)
{
    g_clear_pointer(&r->db->wal, wal_free);

    gboolean is_ready = take_round(r, error) && keep_birth(r, error) && apply_round(r, error);
    g_clear_pointer(&r->session, sqlite3session_delete);
    if (is_ready)
        g_clear_pointer(&r->copy, db_close);
    r->old_files[0] = open(r->log_path, O_RDONLY | O_CLOEXEC);
    sqlite3_db_config(r->db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    connection_close(r->db);
    if (is_ready)
        replace_file(r, error);
    connection_reopen(r->db, r->path);
}

static void after_round(gpointer data)
{
    struct rewrite *r = data;
    gboolean is_last = r->rounds > 0 && (r->size < SMALL_ROUND_BYTES || r->rounds == MAX_ROUNDS);

    if (!r->error && db_is_lost(r->db))
        error_set(&r->error, ENOENT, "it has been deleted or replaced");
    if (!r->error && is_last) {
        take_over(r, &r->error);
    } else if (!r->error && take_round(r, &r->error)) {
        r->rounds++;
        worker_start(run_round, after_round, r);
        return;
    }
    end(r);
}

/* Nothing is committed between the snapshot and the start of the recording. */
static void take_snapshot(gpointer data)
{
    struct rewrite *r = data;

    /* One that was prepared before may empty a table in a way that is not recorded. */
    g_hash_table_remove_all(r->db->statements);
    if (!r->error && query_script(r->copy, "BEGIN; PRAGMA old.user_version", &r->error) &&
        start_recording(r, &r->error))
        worker_start(run_round, after_round, r);
    else
        end(r);
}

/* On the worker. A file that is left half written is of no use, so it needs no journal on disk. */
static void make_copy(gpointer data)
{
    struct rewrite *r = data;

    unlink(r->new_path);
    r->copy = connection_create(r->new_path, &r->error);
    if (r->copy &&
        query_script(r->copy, "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA main.journal_mode = MEMORY",
                     &r->error) &&
        schema_migrate(r->copy, &r->error))
        query_run(r->copy, &r->error, "ATTACH ? AS old", "s", r->path);
}

void db_rewrite(struct db *db, db_synced_func done, gpointer data)
{
    const char *path = sqlite3_db_filename(db->handle, "main");
    struct rewrite *r = g_new(struct rewrite, 1);

    g_assert(!db->is_rewriting);
    db->is_rewriting = TRUE;
    *r = (struct rewrite){.db = db,
                          .path = g_strdup(path),
                          .log_path = g_strdup(sqlite3_filename_wal(path)),
                          .new_path = g_strconcat(path, REWRITE_SUFFIX, NULL),
                          .old_files = {-1, -1},
                          .done = done,
                          .data = data};
    worker_start(make_copy, take_snapshot, r);
}

gboolean db_is_rewriting(const struct db *db)
{
    return db->is_rewriting;
}
