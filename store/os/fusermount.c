#include "store/os/fusermount.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/base/timers.h"
#include "store/os/mountinfo.h"

#define PROGRAM "fusermount3"
#define DEVICE "/dev/fuse"

/* Each round takes one layer off mounts that are stacked on one folder. */
#define CLEAR_ROUNDS 3

#define POLL_MICROSECONDS 20000

/* libfuse finds the program without PATH too, so whatever can mount must be able to unmount. */
static char *find_program(void)
{
    static const char *const names[] = {PROGRAM, "/usr/bin/" PROGRAM, "/bin/" PROGRAM};
    char *program = NULL;

    for (gsize i = 0; !program && i < G_N_ELEMENTS(names); i++)
        program = g_find_program_in_path(names[i]);
    return program;
}

static const char *install_command(void)
{
    g_autofree char *dnf = g_find_program_in_path("dnf");
    g_autofree char *pacman = g_find_program_in_path("pacman");

    return dnf      ? "sudo dnf install fuse3"
           : pacman ? "sudo pacman -S fuse3"
                    : "sudo apt install fuse3";
}

static gboolean refuse_missing_program(GError **error)
{
    return failure(error, ENOENT, PROGRAM " is missing. Install the fuse3 package: %s",
                   install_command());
}

gboolean fusermount_check(const char **mend, GError **error)
{
    g_autofree char *program = find_program();
    int fd = open(DEVICE, O_RDWR | O_CLOEXEC);
    int code = errno;
    const char *command = !program         ? install_command()
                          : code == EACCES ? "sudo chmod 666 " DEVICE
                                           : "sudo modprobe fuse";

    if (mend)
        *mend = command;
    if (fd >= 0)
        close(fd);
    if (!program)
        return refuse_missing_program(error);
    return fd >= 0 || failure(error, code, "cannot open " DEVICE ": %s. Run \"%s\"%s",
                              g_strerror(code), command,
                              code == EACCES ? ""
                                             : ", or start the container with --device " DEVICE
                                               " --cap-add SYS_ADMIN");
}

GPid fusermount_start_unmount(const char *path, GError **error)
{
    g_autofree char *program = find_program();
    g_autoptr(GError) cause = NULL;
    const char *argv[] = {program, "-uz", "--", path, NULL};
    GPid child = 0;

    if (!program)
        refuse_missing_program(error);
    else if (!g_spawn_async(NULL, (char **)argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                            &child, &cause))
        error_set(error, EIO, "%s", cause->message);
    return child;
}

/* All at once, since agents wait for every folder. */
static gboolean unmount_all(char **paths, GError **error)
{
    g_autofree GPid *children = g_new0(GPid, g_strv_length(paths));
    guint started = 0;

    while (paths[started] && (children[started] = fusermount_start_unmount(paths[started], error)))
        started++;
    for (guint i = 0; i < started; i++)
        (void)TEMP_FAILURE_RETRY(waitpid(children[i], NULL, 0));
    return !paths[started];
}

gboolean fusermount_clear(const char *source, GError **error)
{
    for (guint round = 0;; round++) {
        g_autoptr(GPtrArray) mounts = mountinfo_read();
        g_auto(GStrv) paths = mountinfo_paths(mounts, source);

        if (!paths[0])
            return TRUE;
        if (round == CLEAR_ROUNDS)
            return failure(error, EBUSY, "cannot unmount %s; try: sudo umount -l", paths[0]);
        if (!unmount_all(paths, error))
            return FALSE;
    }
}

static gboolean is_answered(const char *source)
{
    g_autoptr(GPtrArray) mounts = mountinfo_read();
    g_auto(GStrv) paths = mountinfo_paths(mounts, source);
    struct statvfs totals;

    for (char **path = paths; *path; path++)
        if (statvfs(*path, &totals) == 0)
            return TRUE;
    return FALSE;
}

gboolean fusermount_reclaim(const char *source, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + PATIENCE_PEER_MS * G_TIME_SPAN_MILLISECOND;

    while (is_answered(source) && g_get_monotonic_time() < deadline)
        g_usleep(POLL_MICROSECONDS);
    return fusermount_clear(source, error);
}
