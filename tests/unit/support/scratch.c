#include "support/scratch.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define NOBODY 65534

char *scratch_new(void)
{
    char *folder = g_dir_make_tmp("batonfs-test-XXXXXX", NULL);

    assert_non_null(folder);
    return folder;
}

void scratch_free(char *folder)
{
    scratch_run(folder, "chmod -R u+rwx . && find . -mindepth 1 -delete");
    assert_int_equal(rmdir(folder), 0);
    g_free(folder);
}

char *scratch_output(const char *folder, const char *script)
{
    const char *argv[] = {"/bin/sh", "-ec", script, NULL};
    const char *envp[] = {"PATH=/usr/bin:/bin", "LC_ALL=C", NULL};
    char *output = NULL;
    int status = -1;

    g_spawn_sync(folder, (char **)argv, (char **)envp, 0, NULL, NULL, &output, NULL, &status, NULL);
    if (status != 0)
        fail_msg("failed: %s", script);
    return output;
}

void scratch_run(const char *folder, const char *script)
{
    g_free(scratch_output(folder, script));
}

char *scratch_describe(const char *folder)
{
    return scratch_output(folder, "find . -printf '%p %M %T@ %i %l\\n' | sort;"
                                  "find . -type f -exec cksum {} + | sort");
}

int scratch_open(const char *folder, const char *path, int flags)
{
    g_autofree char *whole = g_build_filename(folder, path, NULL);
    int fd = open(whole, flags | O_CLOEXEC);

    assert_true(fd >= 0);
    return fd;
}

void scratch_drop_root(void)
{
    umask(022);
    if (geteuid() == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0)
        prctl(PR_SET_DUMPABLE, 1); /* or /proc/self stays root's */
}
