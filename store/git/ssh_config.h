/*
 * The HostName that ~/.ssh/config gives a host. For this folder only.
 *
 * `ssh -G` would run the commands of `Match exec` and could ask DNS, and a project's key must not
 * change with the network. So Match blocks are passed over.
 */
#pragma once

#include "store/git/file_stamps.h"

/* NULL if there is none. */
char *ssh_config_host_name(const char *host, const char *home, struct file_stamps *file_stamps);
