#include "store/git/file_stamps.h"

#include <sys/stat.h>

#include "store/base/limits.h"

struct stamp {
    guint64 inode; /* 0 if nothing is there */
    gint64 size, ctime;
};

struct noted {
    char *path;
    struct stamp stamp;
};

struct witness {
    GArray *files; /* struct noted */
    gboolean doubted;
};

static struct stamp stamp_of(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return (struct stamp){0};
    if (S_ISDIR(status.st_mode))
        return (struct stamp){.inode = status.st_ino};
    return (struct stamp){status.st_ino, status.st_size, time_from_spec(status.st_ctim)};
}

static void noted_clear(gpointer noted)
{
    g_free(((struct noted *)noted)->path);
}

struct witness *witness_new(void)
{
    struct witness *witness = g_new0(struct witness, 1);

    witness->files = g_array_new(FALSE, FALSE, sizeof(struct noted));
    g_array_set_clear_func(witness->files, noted_clear);
    return witness;
}

void witness_free(struct witness *witness)
{
    if (witness)
        g_array_unref(witness->files);
    g_free(witness);
}

void witness_note(struct witness *witness, const char *folder, const char *name)
{
    if (!witness)
        return;

    gint64 now = time_now();
    char *path = g_build_filename(folder, name, NULL);
    struct noted noted = {path, stamp_of(path)};

    if (!time_stamp_precedes(noted.stamp.ctime, now))
        witness_doubt(witness);
    g_array_append_val(witness->files, noted);
}

void witness_doubt(struct witness *witness)
{
    if (witness)
        witness->doubted = TRUE;
}

gboolean witness_holds(const struct witness *witness)
{
    if (!witness || witness->doubted)
        return FALSE;
    for (guint i = 0; i < witness->files->len; i++) {
        const struct noted *noted = &g_array_index(witness->files, struct noted, i);
        struct stamp now = stamp_of(noted->path);

        if (memcmp(&now, &noted->stamp, sizeof now) != 0)
            return FALSE;
    }
    return TRUE;
}
