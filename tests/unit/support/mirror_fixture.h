/* A store, a tree and a mirror on a scratch folder, without a mount. */
#pragma once

#include "fs/mirror/mirror.h"
#include "support/scratch.h"

struct fixture {
    char *top, *disk; /* the store is in the first; the second is the folder */
    struct db *db;
    struct tree *tree;
    struct tree_folder *folder;
    struct caller *caller;
    struct mirror *mirror; /* NULL until started */
};

int fixture_setup(void **state);
int fixture_teardown(void **state);
#define fixture_test(test) cmocka_unit_test_setup_teardown(test, fixture_setup, fixture_teardown)

void fixture_start(struct fixture *fixture, enum mirror_mode mode);
void fixture_stop(struct fixture *fixture);

/* Returns the message of the failure, or NULL. */
char *fixture_try(struct fixture *fixture, enum mirror_goal goal);
void fixture_reach(struct fixture *fixture, enum mirror_goal goal);

/* Starts the mirror and waits until it has nothing to do. */
void fixture_adopt(struct fixture *fixture);

/* Changes through the mount. The mirror hears of them, but needs the event loop to act. */
struct tree_call fixture_call(struct fixture *fixture);
void fixture_write(struct fixture *fixture, const char *path, const char *text);
void fixture_mkdir(struct fixture *fixture, const char *path);
void fixture_remove(struct fixture *fixture, const char *path);

/* What the tree has: "a=text d/ d/link->target ". */
char *fixture_tree(struct fixture *fixture);

/* The same of the disk. */
char *fixture_disk(struct fixture *fixture);

void assert_tree(struct fixture *fixture, const char *expected);

/* Completes the copy, and checks both ends. */
void assert_settles_on(struct fixture *fixture, const char *expected);
