/*
 * batonfs-hook: `batonfs hook` as a program of its own. An agent waits for it around every edit,
 * and most of that wait would go to loading libgit2 and the TLS, ssh and Kerberos behind it.
 */
#include "fs/daemon/log.h"
#include "tools/hook/relay.h"

int main(int argc, G_GNUC_UNUSED char **argv)
{
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(Paths) paths = paths_new(environment, NULL);

    /* Not the usual status for that, by which a hook refuses the agent its tool. */
    if (argc > 1) {
        fputs("Usage: batonfs-hook < EVENT\n", stderr);
        return EXIT_FAILURE;
    }
    log_warnings_only();
    if (paths)
        relay_event(paths);
    return EXIT_SUCCESS;
}
