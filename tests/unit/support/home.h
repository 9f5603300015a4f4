/* A scratch home for each test, as a cmocka fixture. Nothing here mounts. */
#pragma once

#include "test.h"

#include "fs/config/settings.h"

struct home {
    char *root;
    struct paths *paths;
};

int home_setup(void **state);
int home_teardown(void **state);
#define home_test(name) cmocka_unit_test_setup_teardown(name, home_setup, home_teardown)

/* Paths are relative to the home; the one returned lasts as long as the program. */
const char *home_path(const struct home *home, const char *path);
void home_mkdir(const struct home *home, const char *path);
void home_write(const struct home *home, const char *path, const char *text);
void home_link(const struct home *home, const char *path, const char *target);

struct settings *home_settings(const struct home *home, const char *text);

/* Runs the event loop until `*count` reaches `goal`. Fails after ten seconds. */
void run_until(const guint *count, guint goal);
