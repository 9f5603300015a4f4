#include "fs/fuse/last_close.h"

#include "store/os/process.h"

void last_close_note_write(struct writers *writers, pid_t thread)
{
    if (thread != writers->last_thread) {
        writers->last_thread = thread;
        writers->last = thread == writers->opener ? thread : process_of_thread(thread);
    }
    writers->interrupted = FALSE;
}

gboolean last_close_note_close(struct writers *writers, pid_t thread, guint64 inode)
{
    writers->closed = TRUE;
    pid_t closer = thread == writers->opener ? thread : process_of_thread(thread);
    if (closer == 0)
        return FALSE;

    pid_t opener = writers->opener, last = writers->last;
    gboolean ask_opener = opener != 0 && opener != closer;
    gboolean ask_last = last != 0 && last != closer && last != opener;
    gboolean is_open = process_is_writing(closer, inode) ||
                       (ask_opener && process_is_writing(opener, inode)) ||
                       (ask_last && process_is_writing(last, inode));

    /* Only after the scan: a process that it found to have let go may have done so by dying. */
    gboolean killed = process_was_killed(thread);
    if (ask_opener ? process_was_killed(opener) : killed && closer == opener)
        writers->opener_killed = TRUE;
    if (killed && (!is_open || closer == last || last == 0))
        writers->interrupted = TRUE;
    if (ask_last && process_was_killed(last))
        writers->interrupted = TRUE;
    return !is_open;
}

gboolean last_close_were_killed(const struct writers *writers)
{
    return writers->opener_killed || writers->interrupted;
}

gboolean last_close_failed(const struct writers *writers)
{
    /* With no close at all, the open(2) itself failed after we had answered it. */
    return last_close_were_killed(writers) || !writers->closed;
}
