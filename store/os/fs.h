/* What Linux can tell of a file, and do with it, beyond POSIX. A failure leaves errno set. */
#pragma once

#include <glib.h>
#include <sys/types.h>

struct fs_facts {
    guint64 inode;
    dev_t device;
    gboolean has_birth; /* not every filesystem knows it */
    struct timespec birth, mtime;
    gboolean is_mount_root;
};

/* Follows links. */
gboolean fs_examine(const char *path, struct fs_facts *facts);

/* Whether `fd` is open, and no mere pin, on the file at `path`. Asks its filesystem nothing. */
gboolean fs_is_open_on(int fd, const char *path);

/* Whether any process has open for writing the file that `fd` reads. FALSE in doubt. */
gboolean fs_has_writer(int fd);

/* Now, by the clock that files are stamped from, which moves in ticks. */
gint64 fs_clock(void);

/* Within a folder. The first fails with EEXIST if `to` is taken. */
gboolean fs_rename_to_free_name(int folder, const char *from, const char *to);
gboolean fs_exchange(int folder, const char *one, const char *other);

/* The flags of a rename, as FUSE passes them on. */
#define FS_RENAME_TO_FREE_NAME (1U << 0)
#define FS_RENAME_SWAP (1U << 1)

/* Extended attributes that hold text. The first gives NULL if there is none. */
char *fs_get_attribute(const char *path, const char *name);
gboolean fs_set_attribute(int fd, const char *name, const char *value);

/* From the rest of each name that has this prefix to its value. NULL if there are none. */
GHashTable *fs_list_attributes(int fd, const char *prefix);

/* A folder that exists, and that not even root can write in. */
#define FS_UNWRITABLE_FOLDER "/proc/self"
