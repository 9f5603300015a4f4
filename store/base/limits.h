/* The limits on what is stored, well above real use, and the unit of time. */
#pragma once

#include <glib.h>
#include <time.h>

#define LIMIT_FILE_BYTES ((gsize)64 << 20)
#define LIMIT_DRAFT_BYTES ((gsize)512 << 20) /* all files open for writing, together */
#define LIMIT_NAME_BYTES 255
#define LIMIT_PATH_BYTES 2048 /* inside a folder */
#define LIMIT_DEPTH 64
#define LIMIT_LINKS 40           /* followed for one path, as by the kernel */
#define LIMIT_INDEX_LINES 100000 /* in one write to MEMORY.md or a page */

/* Names that start so are the plain copy's temporary files. They are never stored. */
#define TEMPORARY_PREFIX ".batonfs-tmp-"

/* Times are nanoseconds since the epoch, in a gint64. */
#define SECOND G_GINT64_CONSTANT(1000000000)
#define MINUTE (60 * SECOND)
#define DAY (86400 * SECOND)

/* Like a filesystem, takes the nearest time that can be stored. */
static inline gint64 time_from_spec(struct timespec time)
{
    const gint64 most = G_MAXINT64 / SECOND - 1;

    return CLAMP((gint64)time.tv_sec, -most, most) * SECOND + time.tv_nsec;
}

/*
 * Whether a file with this timestamp was surely last changed before `time`. One stamp lasts for a
 * tick of the kernel's clock, or for two seconds on a filesystem that keeps no fraction.
 */
static inline gboolean time_stamp_precedes(gint64 stamp, gint64 time)
{
    return stamp < time - (stamp % SECOND ? SECOND / 50 : 2 * SECOND);
}

/* Whether `now` is in the `span` that began at `start`. A clock that is set back ends the span. */
static inline gboolean time_is_within(gint64 now, gint64 start, gint64 span)
{
    return now >= start && now - start < span;
}

static inline gint64 time_now(void)
{
    return g_get_real_time() * 1000;
}
