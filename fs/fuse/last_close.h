/*
 * Tells from the processes around a draft whether it is finished, and whether it was cut short.
 *
 * The kernel sends FLUSH for every close of every copy of a descriptor, and a RELEASE that comes
 * too late to report an error or to precede the writer's next step. So at each FLUSH we look in
 * /proc at the processes most likely to write more.
 */
#pragma once

#include <glib.h>
#include <sys/types.h>

struct writers {
    pid_t opener;
    pid_t last, last_thread; /* who wrote last, or 0 */
    gboolean closed;         /* there has been a FLUSH */
    gboolean opener_killed;
    gboolean interrupted; /* one who mattered was killed, and nothing was written after that */
};

void last_close_note_write(struct writers *writers, pid_t thread);

/* Returns whether that was the last close, as far as can be seen. */
gboolean last_close_note_close(struct writers *writers, pid_t thread, guint64 inode);

gboolean last_close_were_killed(const struct writers *writers);

/* Once they have all let go: whether what they left is not what they meant the file to be. */
gboolean last_close_failed(const struct writers *writers);
