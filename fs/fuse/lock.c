#include "fs/fuse/lock.h"

#include <sys/file.h>

#include "fs/fuse/draft.h"
#include "fs/fuse/held_reply.h"

#define END_OF_FILE G_MAXINT64

struct lock {
    struct handle *handle;
    gboolean is_flock; /* the two families do not see each other */
    guint64 owner;
    pid_t pid;
    int type; /* F_RDLCK, F_WRLCK or F_UNLCK */
    gint64 first, last;
};

struct waiter {
    struct lock lock;
    fuse_req_t req;
    guint64 unique;
};

static gboolean overlap(const struct lock *a, const struct lock *b)
{
    return a->handle->node->inode == b->handle->node->inode && a->is_flock == b->is_flock &&
           a->first <= b->last && b->first <= a->last;
}

static const struct lock *find_conflict(const struct mount *mount, const struct lock *wanted)
{
    for (GList *link = mount->locks.head; link; link = link->next) {
        const struct lock *held = link->data;
        if (held->owner != wanted->owner && overlap(held, wanted) &&
            (held->type == F_WRLCK || wanted->type == F_WRLCK))
            return held;
    }
    return NULL;
}

static void hold(struct mount *mount, const struct lock *lock, gint64 first, gint64 last)
{
    struct lock *held = g_memdup2(lock, sizeof *lock);
    held->first = first;
    held->last = last;
    g_queue_push_head(&mount->locks, held);
}

/* Takes the range out of its owner's locks, keeping what lies on either side. */
static void clear_range(struct mount *mount, const struct lock *range)
{
    for (GList *link = mount->locks.head, *next; link; link = next) {
        struct lock *held = link->data;
        next = link->next;
        if (held->owner != range->owner || !overlap(held, range))
            continue;
        if (held->first < range->first)
            hold(mount, held, held->first, range->first - 1);
        if (held->last > range->last)
            hold(mount, held, range->last + 1, held->last);
        g_queue_delete_link(&mount->locks, link);
        g_free(held);
    }
}

static void grant(struct mount *mount, const struct lock *lock, fuse_req_t req)
{
    clear_range(mount, lock);
    hold(mount, lock, lock->first, lock->last);
    if (lock->handle->draft)
        draft_catch_up(lock->handle->draft);
    fuse_reply_err(req, 0);
}

static void wake_waiters(struct mount *mount)
{
    GList *link = mount->lock_waiters.head;
    while (link) {
        struct waiter *waiter = link->data;
        if (find_conflict(mount, &waiter->lock)) {
            link = link->next;
            continue;
        }
        g_queue_delete_link(&mount->lock_waiters, link);
        grant(mount, &waiter->lock, waiter->req);
        g_free(waiter);
        /* That may have turned a write lock into a read lock, which lets earlier waiters in. */
        link = mount->lock_waiters.head;
    }
}

static const struct lock *awaited_by(const struct mount *mount, guint64 owner)
{
    for (GList *link = mount->lock_waiters.head; link; link = link->next) {
        const struct waiter *waiter = link->data;
        if (waiter->lock.owner == owner && !waiter->lock.is_flock)
            return &waiter->lock;
    }
    return NULL;
}

/* Follows who waits for whom, as the kernel does for fcntl(2) locks only. */
static gboolean would_deadlock(const struct mount *mount, const struct lock *wanted)
{
    const struct lock *awaited = wanted->is_flock ? NULL : wanted;
    for (guint step = 0; awaited && step <= mount->lock_waiters.length; step++) {
        const struct lock *held = find_conflict(mount, awaited);
        if (held && held->owner == wanted->owner)
            return TRUE;
        awaited = held ? awaited_by(mount, held->owner) : NULL;
    }
    return FALSE;
}

static void acquire(fuse_req_t req, const struct lock *lock, gboolean wait)
{
    struct mount *mount = mount_of(req);
    if (!find_conflict(mount, lock)) {
        grant(mount, lock, req);
    } else if (!wait || would_deadlock(mount, lock)) {
        fuse_reply_err(req, wait ? EDEADLK : EAGAIN);
    } else {
        struct waiter waiter = {.lock = *lock, .req = req, .unique = mount->unique};
        g_queue_push_tail(&mount->lock_waiters, g_memdup2(&waiter, sizeof waiter));
    }
}

static void release(fuse_req_t req, const struct lock *lock)
{
    g_autoptr(GError) error = NULL;
    struct draft *draft = lock->handle->draft;
    /* A bare truncation, as in `9>file`, is not yet what the writer means the file to be. */
    if (draft && draft->written && !last_close_were_killed(&draft->writers))
        draft_commit(draft, &error);
    else if (draft)
        draft_commit_appends(draft, &error);
    clear_range(mount_of(req), lock);
    held_reply_for_draft(req, draft, error);
}

static void change(fuse_req_t req, const struct lock *lock, gboolean wait)
{
    struct mount *mount = mount_of(req);
    if (lock->type == F_UNLCK)
        release(req, lock);
    else
        acquire(req, lock, wait);
    wake_waiters(mount);
}

static struct lock from_range(const struct fuse_file_info *info, const struct flock *range)
{
    return (struct lock){
        .handle = handle_of(info->fh),
        .owner = info->lock_owner,
        .pid = range->l_pid,
        .type = range->l_type,
        .first = range->l_start,
        .last = range->l_len ? range->l_start + (range->l_len - 1) : END_OF_FILE,
    };
}

void lock_test(fuse_req_t req, G_GNUC_UNUSED fuse_ino_t id, struct fuse_file_info *info,
               struct flock *range)
{
    struct lock wanted = from_range(info, range);
    const struct lock *held = find_conflict(mount_of(req), &wanted);
    struct flock answer = {.l_type = F_UNLCK};
    if (held) {
        answer.l_type = (short)held->type;
        answer.l_start = held->first;
        answer.l_len = held->last == END_OF_FILE ? 0 : held->last - held->first + 1;
        answer.l_pid = held->pid;
    }
    fuse_reply_lock(req, &answer);
}

void lock_range(fuse_req_t req, G_GNUC_UNUSED fuse_ino_t id, struct fuse_file_info *info,
                struct flock *range, int wait)
{
    struct lock lock = from_range(info, range);
    change(req, &lock, wait);
}

void lock_file(fuse_req_t req, G_GNUC_UNUSED fuse_ino_t id, struct fuse_file_info *info,
               int operation)
{
    struct lock lock = {
        .handle = handle_of(info->fh),
        .is_flock = TRUE,
        .owner = info->lock_owner,
        .type = F_UNLCK,
        .last = END_OF_FILE,
    };
    if (!(operation & LOCK_UN)) {
        lock.type = operation & LOCK_EX ? F_WRLCK : F_RDLCK;
        /* A conversion gives up the old lock first, so two that upgrade do not wait for ever. */
        clear_range(mount_of(req), &lock);
    }
    change(req, &lock, !(operation & LOCK_NB));
}

void locks_drop_owner(struct handle *handle, guint64 owner)
{
    struct lock everything = {.handle = handle, .owner = owner, .last = END_OF_FILE};
    clear_range(handle->node->mount, &everything);
    wake_waiters(handle->node->mount);
}

void locks_drop_handle(struct handle *handle)
{
    struct mount *mount = handle->node->mount;
    for (GList *link = mount->locks.head, *next; link; link = next) {
        struct lock *held = link->data;
        next = link->next;
        if (held->handle == handle) {
            g_queue_delete_link(&mount->locks, link);
            g_free(held);
        }
    }
    wake_waiters(mount);
}

static void refuse(struct mount *mount, GList *link, int code)
{
    struct waiter *waiter = link->data;
    g_queue_delete_link(&mount->lock_waiters, link);
    fuse_reply_err(waiter->req, code);
    g_free(waiter);
}

void locks_interrupt(struct mount *mount, guint64 unique)
{
    for (GList *link = mount->lock_waiters.head; link; link = link->next) {
        const struct waiter *waiter = link->data;
        if (waiter->unique == unique) {
            refuse(mount, link, EINTR);
            return;
        }
    }
}

void locks_cancel_waits(struct mount *mount)
{
    while (mount->lock_waiters.head)
        refuse(mount, mount->lock_waiters.head, ENOLCK);
}
