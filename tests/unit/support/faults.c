#include "support/faults.h"

#include <errno.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "test.h"

/* A system call has no context to pass. The plain copy makes its calls on a worker. */
static struct {
    GMutex lock;
    struct fault fault;
    int countdown; /* 0 if disarmed */
    gboolean fired;
    gint writes, synced_writes; /* atomic: to the store, by now and by the last sync of its log */

    sqlite3_vfs *real_vfs, vfs;
    GHashTable *methods; /* a file's real methods -> the same with our xSync */
} faults;

void faults_arm(struct fault fault, int nth)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&faults.lock);

    faults.fault = fault;
    faults.countdown = nth;
    faults.fired = FALSE;
}

gboolean faults_disarm(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&faults.lock);

    faults.countdown = 0;
    return faults.fired;
}

/* Sets errno if this call is to fail. */
static gboolean fails(enum fault_target target)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&faults.lock);

    if (!faults.countdown || target != faults.fault.target || --faults.countdown > 0)
        return FALSE;
    faults.countdown = faults.fault.lasting;
    faults.fired = TRUE;
    errno = faults.fault.code;
    return TRUE;
}

static ssize_t store_pwrite(int fd, const void *data, size_t size, off_t offset)
{
    g_atomic_int_inc(&faults.writes);
    return fails(FAULT_STORE) ? -1 : pwrite(fd, data, size, offset);
}

static ssize_t store_write(int fd, const void *data, size_t size)
{
    return store_pwrite(fd, data, size, lseek(fd, size, SEEK_CUR) - size);
}

static int store_sync(sqlite3_file *file G_GNUC_UNUSED, int flags G_GNUC_UNUSED)
{
    return fails(FAULT_STORE) ? SQLITE_IOERR_FSYNC : SQLITE_OK;
}

/* The log's own sync. It follows the commit, and db/syncer_test.c has its failures. */
int __wrap_fdatasync(int fd G_GNUC_UNUSED)
{
    g_atomic_int_set(&faults.synced_writes, g_atomic_int_get(&faults.writes));
    return 0;
}

static void on_synced(const GError *error G_GNUC_UNUSED, gpointer is_done)
{
    *(gboolean *)is_done = TRUE;
}

gboolean faults_store_gets_synced(struct db *db)
{
    int writes = g_atomic_int_get(&faults.writes);
    gboolean is_done = FALSE;

    db_when_synced(db, on_synced, &is_done);
    while (!is_done)
        g_main_context_iteration(NULL, TRUE);
    return g_atomic_int_get(&faults.synced_writes) >= writes;
}

static int store_open(sqlite3_vfs *vfs G_GNUC_UNUSED, const char *name, sqlite3_file *file,
                      int flags, int *out_flags)
{
    int result = faults.real_vfs->xOpen(faults.real_vfs, name, file, flags, out_flags);

    if (result != SQLITE_OK)
        return result;

    sqlite3_io_methods *methods = g_hash_table_lookup(faults.methods, file->pMethods);
    if (!methods) {
        methods = g_memdup2(file->pMethods, sizeof *methods);
        methods->xSync = store_sync;
        g_hash_table_insert(faults.methods, (gpointer)file->pMethods, methods);
    }
    file->pMethods = methods;
    return SQLITE_OK;
}

void faults_install(void)
{
    sqlite3_vfs *real = faults.real_vfs = sqlite3_vfs_find(NULL);

    faults.methods = g_hash_table_new(NULL, NULL);
    faults.vfs = *real;
    faults.vfs.zName = "faulty";
    faults.vfs.xOpen = store_open;
    sqlite3_vfs_register(&faults.vfs, TRUE);
    /* Which of these SQLite calls depends on how it was built. */
    real->xSetSystemCall(real, "write", (sqlite3_syscall_ptr)store_write);
    real->xSetSystemCall(real, "pwrite", (sqlite3_syscall_ptr)store_pwrite);
    real->xSetSystemCall(real, "pwrite64", (sqlite3_syscall_ptr)store_pwrite);
}

void assert_store_is_sound(const char *path)
{
    sqlite3 *store;
    sqlite3_stmt *check;

    assert_int_equal(sqlite3_open_v2(path, &store, SQLITE_OPEN_READWRITE, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_prepare_v2(store, "PRAGMA integrity_check", -1, &check, NULL),
                     SQLITE_OK);
    assert_int_equal(sqlite3_step(check), SQLITE_ROW);
    assert_string_equal((const char *)sqlite3_column_text(check, 0), "ok");
    sqlite3_finalize(check);
    sqlite3_close(store);
}

ssize_t __real_write(int fd, const void *data, size_t size);
int __real_mkdirat(int folder, const char *name, mode_t mode);
int __real_renameat(int from_folder, const char *from, int to_folder, const char *to);
int __real_renameat2(int from_folder, const char *from, int to_folder, const char *to,
                     unsigned flags);

/* Writes are short, so that a failure can leave part of a file. */
ssize_t __wrap_write(int fd, const void *data, size_t size)
{
    return fails(FAULT_COPY) ? -1 : __real_write(fd, data, MIN(size, 16));
}

int __wrap_fsync(int fd G_GNUC_UNUSED)
{
    return fails(FAULT_COPY) ? -1 : 0;
}

int __wrap_mkdirat(int folder, const char *name, mode_t mode)
{
    return fails(FAULT_COPY) ? -1 : __real_mkdirat(folder, name, mode);
}

int __wrap_renameat(int from_folder, const char *from, int to_folder, const char *to)
{
    return fails(FAULT_COPY) ? -1 : __real_renameat(from_folder, from, to_folder, to);
}

int __wrap_renameat2(int from_folder, const char *from, int to_folder, const char *to,
                     unsigned flags)
{
    return fails(FAULT_COPY) ? -1 : __real_renameat2(from_folder, from, to_folder, to, flags);
}
