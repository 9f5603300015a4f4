/*
 * A scratch folder with a shell in it, which tests drive to make real processes and repositories.
 */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "test.h"

struct scene {
    char *root; /* a real path, and the shell's first working directory */
    char *home, *client_dir;
    int commands;
    FILE *replies;
    GPtrArray *strings;
};

/* For cmocka. The shell is an orphan in a POSIX session of its own, with a bare environment. */
int scene_setup(void **state);
int scene_teardown(void **state);

#define scene_test(test) cmocka_unit_test_setup_teardown(test, scene_setup, scene_teardown)

/*
 * Runs a line of bash, which must succeed, and gives the pid of the shell that then takes commands:
 * "bash" enters a child, "exit" returns from it, and "exec -a cat bash" poses as cat.
 */
pid_t scene_run(struct scene *scene, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A path below the root, owned by the scene. */
const char *scene_path(struct scene *scene, const char *name);

/* Lets everything that is waiting to read this FIFO go on, and removes it. */
void scene_release(struct scene *scene, const char *name);
