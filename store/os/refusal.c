#include "store/os/refusal.h"

#include <pwd.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/os/fd.h"
#include "store/os/process.h"

#define HEARD_BYTES 4096

/* One who always has another group than their account's, as in some containers, has not left it. */
static gboolean has_left_group(void)
{
    const struct passwd *account = getpwuid(getuid());
    struct process process;
    struct stat owner;

    if (!account || account->pw_gid == getgid() || !process_read(getpid(), &process))
        return FALSE;
    while (process_read_parent(&process, &process)) {
        g_autofree char *path = g_strdup_printf("/proc/%d", process.pid);

        if (stat(path, &owner) == 0 && owner.st_uid == getuid() && owner.st_gid == account->pw_gid)
            return TRUE;
    }
    return FALSE;
}

gboolean refusal_foresee(GError **error)
{
    if (geteuid() != 0 && prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1)
        return failure(error, EPERM,
                       "cannot mount from here: this process has no-new-privileges set, as in a "
                       "sandbox, so fusermount3 cannot become root. Run `batonfs mount` outside "
                       "the sandbox, or start the container or service without that option");
    if (has_left_group())
        return failure(error, EPERM,
                       "cannot mount from here: this shell has another primary group, as after "
                       "`newgrp` or `sg`, and the mounts would refuse all your other programs. Run "
                       "`batonfs mount` in another terminal");
    return TRUE;
}

struct refusal_tap refusal_listen(void)
{
    struct refusal_tap tap = {fd_new_in_memory(), fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)};

    if (tap.heard >= 0 && tap.saved >= 0)
        dup2(tap.heard, STDERR_FILENO);
    return tap;
}

char *refusal_stop_listening(struct refusal_tap tap)
{
    g_auto(Fd) heard = tap.heard;
    g_auto(Fd) saved = tap.saved;
    char text[HEARD_BYTES];

    dup2(saved, STDERR_FILENO);

    ssize_t size = pread(heard, text, sizeof text, 0);
    char *said = g_strndup(text, (gsize)MAX(size, 0));
    fputs(said, stderr);
    return said;
}

char *refusal_explain(const char *said)
{
    /* fusermount3 mounts as root, to whom only a security module says EACCES. */
    static const struct {
        const char *sign, *advice;
    } known[] = {
        {"mount failed: Permission denied",
         "AppArmor or SELinux forbids it, as Ubuntu does for most places outside your home. Move "
         "the folder into your home, or allow it in /etc/apparmor.d/local/fusermount3"},
        {"mount failed: Operation not permitted",
         "fusermount3 must be setuid root, and a container needs --cap-add SYS_ADMIN"},
        {"no write access to mountpoint", "Make the folder yours, and writable"},
        {"too many", "Raise mount_max in /etc/fuse.conf, or lower max_mounts"},
    };
    g_autofree char *line = g_strstrip(g_strdelimit(g_strdup(said), "\n", ' '));

    for (gsize i = 0; i < G_N_ELEMENTS(known); i++)
        if (strstr(line, known[i].sign))
            return g_strdup_printf("cannot mount it (%s). %s", line, known[i].advice);
    return g_strdup_printf("cannot mount it (%s)", *line ? line : "no reason was given");
}
