/*
 * batonfs-hook: `batonfs hook` as a program of its own. An agent waits for it around every edit,
 * and most of that wait would go to loading libgit2 and the TLS, ssh and Kerberos behind it.
 */
#include "fs/daemon/log.h"
#include "tools/hook/relay.h"

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(Paths) paths = paths_new(environment, NULL);

    log_warnings_only();
    if (relay_event(paths, argv + 1))
        return EXIT_SUCCESS;
    fputs("Usage: batonfs-hook " RELAY_SYNOPSIS "\n", stderr);
    /* Not the usual status for that, by which a hook refuses the agent its tool. */
    return EXIT_FAILURE;
}
