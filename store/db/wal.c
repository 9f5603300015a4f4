#include "store/db/wal.h"

#include <unistd.h>

#include "store/base/limits.h"
#include "store/base/timers.h"
#include "store/db/connection.h"
#include "store/os/notify.h"

#define USUAL_PAGES 1000 /* as SQLite's own checkpoints */
#define MAX_PAGES 65536  /* 256 MiB, at which the log waits for no backup */

struct wal {
    sqlite3 *writer;
    sqlite3 *reader; /* while it is in a transaction, the log cannot be begun anew */
    int pages;
    int notices;
    gboolean is_open; /* in another program, going by the last notice */
    gint64 wait_until;
};

static int on_commit(void *wal, G_GNUC_UNUSED sqlite3 *writer, G_GNUC_UNUSED const char *name,
                     int pages)
{
    ((struct wal *)wal)->pages = pages;
    return SQLITE_OK;
}

static gboolean run(sqlite3 *connection, const char *sql)
{
    return sqlite3_exec(connection, sql, NULL, NULL, NULL) == SQLITE_OK;
}

static void on_notice(const struct notice *notice, gpointer data)
{
    struct wal *wal = data;

    wal->is_open = (notice->kinds & NOTIFY_OPENED) != 0;
    wal->wait_until = g_get_monotonic_time() + BACKUP_GAP / (SECOND / G_USEC_PER_SEC);
}

static gboolean may_be_copied(struct wal *wal)
{
    while (notify_read(wal->notices, on_notice, wal))
        continue;
    return wal->pages < MAX_PAGES && (wal->is_open || g_get_monotonic_time() < wal->wait_until);
}

struct wal *wal_new(sqlite3 *writer)
{
    const char *path = sqlite3_db_filename(writer, "main");
    sqlite3 *reader;

    /* Both connections open their files now, so that every later open is another program's. */
    if (sqlite3_open_v2(path, &reader, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK ||
        !run(writer, "PRAGMA user_version") || !run(reader, "PRAGMA user_version")) {
        sqlite3_close(reader);
        return NULL;
    }
    struct wal *wal = g_new(struct wal, 1);
    *wal = (struct wal){writer, reader, .notices = notify_open()};
    notify_watch(wal->notices, path, NOTIFY_OPENED | NOTIFY_CLOSED | NOTIFY_SAVED);
    notify_watch(wal->notices, sqlite3_filename_wal(path),
                 NOTIFY_OPENED | NOTIFY_CLOSED | NOTIFY_SAVED);
    sqlite3_wal_hook(writer, on_commit, wal);
    return wal;
}

void wal_free(struct wal *wal)
{
    if (may_be_copied(wal) && wal->is_open)
        sqlite3_db_config(wal->writer, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_wal_hook(wal->writer, NULL, NULL);
    sqlite3_close(wal->reader);
    if (wal->notices >= 0)
        close(wal->notices);
    g_free(wal);
}

void wal_after_commit(struct wal *wal)
{
    if (may_be_copied(wal) || wal->pages < USUAL_PAGES)
        return;

    /* A copy that begins during the checkpoint needs the whole log, so the reader then stays. */
    wal_let_go(wal);
    if (!run(wal->reader, "BEGIN; PRAGMA user_version"))
        return;
    sqlite3_wal_checkpoint(wal->writer, "main");
    if (may_be_copied(wal))
        return;
    wal_let_go(wal);

    /* The next write begins the log anew. Left until later, it might meet a copy. */
    run(wal->writer, "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID));
}

void wal_let_go(struct wal *wal)
{
    run(wal->reader, "COMMIT");
}
