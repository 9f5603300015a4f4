#include "store/os/namespace.h"

#include <pthread.h>

#include "store/os/mountinfo.h"
#include "store/os/process.h"

static char *our_pids;

static void read_our_pids(void)
{
    our_pids = g_file_read_link("/proc/self/ns/pid", NULL);
}

/* This is asked of every ancestor of every caller, and making a status file takes long. */
static gboolean has_other_pids(pid_t pid)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    g_autofree char *theirs = process_read_link(pid, "ns/pid");

    pthread_once(&once, read_our_pids);
    return g_strcmp0(theirs, our_pids) != 0;
}

pid_t namespace_own_pid(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", pid);
    g_autofree char *text = NULL;
    char *line = has_other_pids(pid) && g_file_get_contents(path, &text, NULL, NULL)
                     ? strstr(text, "\nNSpid:\t")
                     : NULL;

    if (!line)
        return pid;
    /* It has a pid for each namespace, the innermost last. */
    *strchrnul(++line, '\n') = '\0';
    return (pid_t)g_ascii_strtoll(strrchr(line, '\t'), NULL, 10);
}

char *namespace_our_path(pid_t pid, const char *path)
{
    g_autoptr(GPtrArray) theirs = process_shares_our_mounts(pid) ? NULL : mountinfo_read_of(pid);

    /* In a chroot, the mount that holds the root is not listed. */
    if (!theirs || !mountinfo_covering(theirs, path))
        return g_strdup(path);

    g_autoptr(GPtrArray) ours = mountinfo_read();
    return mountinfo_translate(theirs, ours, path);
}

char *namespace_root(pid_t pid)
{
    return g_strdup_printf("/proc/%d/root", pid);
}
