/*
 * One folder of a tree, on a machine whose clock, processes and repositories are made up. The
 * world owns every string, checkout and caller that these functions return. Unless a function
 * returns an errno, any failure fails the test.
 */
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include "fs/core/import.h"
#include "store/base/limits.h"
#include "store/db/version.h"
#include "test.h"

#define WORLD_START (1704067200 * SECOND) /* 2024-01-01 00:00:00 in UTC, the world's zone */

struct world {
    char *store; /* NULL for one that vanishes */
    enum folder_kind kind;
    struct tree_settings settings; /* a change needs world_restart() */
    struct db *db;
    struct tree *tree;
    struct tree_folder *folder;

    gint64 now, wake_time;
    pid_t last_pid;
    GPtrArray *checkouts, *callers, *strings;
    struct checkout *ledger, *shop; /* two projects, each on its default branch */

    /* What git tells of any checkout, in a test that asks it: see project.h. */
    const char *uncommitted; /* as from uncommitted_encode() */
    const char *patch;
    gboolean landed; /* work that is no longer there was committed, and not thrown away */
    const char *deleted_branch;
    GArray *commits; /* from world_commit() */
};

struct world *world_new(const char *store, enum folder_kind kind);
void world_free(struct world *w);

/* For cmocka: the state is a world. */
int world_setup_handoffs(void **state);
int world_setup_memory(void **state);
int world_teardown(void **state);
#define handoffs_test(test) \
    cmocka_unit_test_setup_teardown(test, world_setup_handoffs, world_teardown)
#define memory_test(test) cmocka_unit_test_setup_teardown(test, world_setup_memory, world_teardown)

/* A new server on the same store. */
void world_restart(struct world *w);

/* Moves the clock, with every tick that the tree asks for on the way. */
void world_wait(struct world *w, gint64 duration);

/* Takes the string. */
const char *world_keep(struct world *w, char *string);

/* A checkout of the project `name`, and its removal from the machine. */
struct checkout *world_clone(struct world *w, const char *name, const char *root,
                             const char *branch);
void world_delete_clone(struct world *w, struct checkout *checkout);

/* A commit to one file, a second from now. */
void world_commit(struct world *w, struct checkout *checkout, const char *path);

/* Each starts a session, in `checkout` or in no project, and returns its first process. */
struct caller *world_named(struct world *w, const char *name, const struct checkout *checkout);
struct caller *world_terminal(struct world *w, const struct checkout *checkout);
struct caller *world_agent(struct world *w, const char *id, const struct checkout *checkout);

/* The same agent process under another id: after /clear, or once a NULL id is known. */
struct caller *world_switch(struct world *w, const struct caller *agent, const char *id);

/* A new process in the session of `parent`. */
struct caller *world_run(struct world *w, const struct caller *parent, const char *program);

/* Ends the process that the caller's session lives in. */
void world_exit(const struct caller *caller);

/* The rest are in requests.c. Each change takes a millisecond. */

struct tree_call world_call(struct world *w, struct caller *caller);

/* These return 0 or an errno. */
int try_put(struct world *w, struct caller *caller, const char *path, const char *text);
int try_append(struct world *w, struct caller *caller, const char *path, const char *text);
int try_create(struct world *w, struct caller *caller, const char *path, guint32 mode,
               const char *target);
int try_remove(struct world *w, struct caller *caller, const char *path);
int try_move(struct world *w, struct caller *caller, const char *from, const char *to,
             unsigned flags);

#define put(...) assert_int_equal(try_put(__VA_ARGS__), 0)
#define append(...) assert_int_equal(try_append(__VA_ARGS__), 0)
#define erase(...) assert_int_equal(try_remove(__VA_ARGS__), 0)
#define move(...) assert_int_equal(try_move(__VA_ARGS__, 0), 0)

gboolean exists(struct world *w, struct caller *caller, const char *path);
struct tree_stat stat_of(struct world *w, struct caller *caller, const char *path);

struct tree_reading *open_as(struct world *w, struct caller *caller, const char *path, int flags);

/* Serves the whole of it, and closes it. */
const char *drain(struct world *w, struct tree_reading *reading);

/* The file, as read whole by the caller itself, and by a new cat in its session. */
const char *get(struct world *w, struct caller *caller, const char *path);
const char *cat(struct world *w, const struct caller *parent, const char *path);

/* The names that the caller is shown in a folder, with spaces between. */
const char *list(struct world *w, struct caller *caller, const char *path);

/* A file that the plain copy has and the store has not, and the end of a scan. */
void adopt(struct world *w, const char *path, const char *text, gint64 mtime);
void finish_adopting(struct world *w);

/* The path of every stored file, with spaces between, and "*" for the time in a generated name. */
const char *stored_names(struct world *w);
#define assert_stored(w, names) assert_string_equal(stored_names(w), names)

/* The path of the one stored file that ends so. */
const char *stored_path(struct world *w, const char *suffix);
const char *stored_text(struct world *w, const char *suffix);

/* "VERB TEXT;" for each version of the path, or of all if it is NULL, oldest first. */
const char *history(struct world *w, const char *path);

/* A handoff of about `size` bytes. */
const char *long_text(struct world *w, const char *title, gsize size);
