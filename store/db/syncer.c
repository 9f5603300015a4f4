#include "store/db/syncer.h"

#include <fcntl.h>
#include <unistd.h>

#include "store/base/worker.h"

#define COPY_BYTES 65536

struct waiter {
    db_synced_func done;
    gpointer data;
};

/* The worker has a reference of its own, since it may end after syncer_free(). */
struct syncer {
    GMutex lock; /* held by the worker while it uses these two */
    int fd;      /* -1 once freed */
    int result;  /* an errno, or 0 */

    gboolean is_running;
    gboolean is_requested; /* since the last sync began */
    gboolean is_in_doubt;  /* none has succeeded since the start, or since one failed */
    gboolean is_torn;      /* write_again() has failed */
    GQueue covered, later; /* who waits for the running sync, and who for the next */
};

struct syncer *syncer_new(const char *path, GError **error)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);

    if (fd < 0) {
        error_set_errno(error, "cannot open the store's log");
        return NULL;
    }
    struct syncer *syncer = g_rc_box_new0(struct syncer);
    g_mutex_init(&syncer->lock);
    syncer->fd = fd;
    syncer->is_in_doubt = TRUE;
    return syncer;
}

static void clear(gpointer syncer)
{
    g_mutex_clear(&((struct syncer *)syncer)->lock);
}

static void answer(GQueue waiters, int code)
{
    g_autoptr(GError) error = NULL;

    if (code)
        error_set(&error, code == ENOSPC || code == EDQUOT ? ENOSPC : EIO,
                  "cannot sync the store: %s", g_strerror(code));
    for (struct waiter *waiter; (waiter = g_queue_pop_head(&waiters)); g_free(waiter))
        waiter->done(error, waiter->data);
}

static GQueue take_all(GQueue *waiters)
{
    GQueue all = *waiters;

    g_queue_init(waiters);
    return all;
}

/*
 * The kernel marks what it has failed to write as clean, so the next sync would succeed without it.
 * After a power cut the log would end at that hole, and lose commits that were acknowledged later.
 */
static gboolean write_again(int fd)
{
    g_autofree char *buffer = g_malloc(COPY_BYTES);
    ssize_t size;

    for (off_t offset = 0; (size = pread(fd, buffer, COPY_BYTES, offset)) > 0; offset += size)
        if (pwrite(fd, buffer, (size_t)size, offset) != size)
            return FALSE;
    return size == 0;
}

static void sync_log(gpointer data)
{
    struct syncer *syncer = data;

    g_mutex_lock(&syncer->lock);
    if (syncer->fd >= 0)
        syncer->result = fdatasync(syncer->fd) == 0 ? 0 : errno;
    g_mutex_unlock(&syncer->lock);
}

static int outcome(const struct syncer *syncer)
{
    return !syncer->result && syncer->is_torn ? EIO : syncer->result;
}

static void after_sync(gpointer data)
{
    struct syncer *syncer = data;
    GQueue covered = take_all(&syncer->covered);
    int code = outcome(syncer);

    if (syncer->fd >= 0) {
        syncer->is_running = FALSE;
        syncer->is_in_doubt = code != 0;
        syncer->is_torn = code && !write_again(syncer->fd);
        if (syncer->is_requested)
            syncer_request(syncer);
    }
    g_rc_box_release_full(syncer, clear);
    answer(covered, code);
}

void syncer_request(struct syncer *syncer)
{
    syncer->is_requested = syncer->is_running;
    if (syncer->is_running)
        return;
    syncer->is_running = TRUE;
    syncer->covered = take_all(&syncer->later);
    worker_start(sync_log, after_sync, g_rc_box_acquire(syncer));
}

void syncer_await(struct syncer *syncer, db_synced_func done, gpointer data)
{
    struct waiter waiter = {done, data};

    if (syncer->is_in_doubt && !syncer->is_running)
        syncer_request(syncer);
    if (syncer->is_running)
        g_queue_push_tail(syncer->is_requested ? &syncer->later : &syncer->covered,
                          g_memdup2(&waiter, sizeof waiter));
    else
        done(NULL, data);
}

void syncer_free(struct syncer *syncer)
{
    g_mutex_lock(&syncer->lock);
    if (syncer->is_running && fdatasync(syncer->fd) != 0)
        syncer->result = errno;
    close(syncer->fd);
    syncer->fd = -1;
    g_mutex_unlock(&syncer->lock);

    answer(take_all(&syncer->covered), outcome(syncer));
    answer(take_all(&syncer->later), outcome(syncer));
    g_rc_box_release_full(syncer, clear);
}
