/* Where batonfs and the agent client keep their files, as the environment says. */
#pragma once

#include "store/base/error.h"

/* Reference-counted and constant, so workers can share it. Every path is absolute. */
struct paths {
    char *home;       /* real */
    char *client_dir; /* real: CLAUDE_CONFIG_DIR or ~/.claude */
    char *config;
    char *data_dir; /* real */
    char *store, *lock, *log;
    char *source; /* what mountinfo shows for this store's mounts */
};

/* `environment` is as g_get_environ() returns it. Creates nothing. */
struct paths *paths_new(char **environment, GError **error);
struct paths *paths_ref(struct paths *paths);
void paths_unref(struct paths *paths);

/* With a leading "~" spelt out and no "." or trailing slash. NULL if that is not absolute. */
char *paths_expand(const struct paths *paths, const char *path);

/* The folder that a variable of this process names if that is absolute, else `fallback` at home. */
char *paths_xdg_home(const struct paths *paths, const char *variable, const char *fallback);

/* For people: abbreviated, and safe for a terminal. */
char *paths_show(const struct paths *paths, const char *path);

/*
 * The real path of a folder, or NULL with errno set. Unlike realpath(3) it asks nothing of the
 * folder itself, which may be a mount of ours or a dead one.
 */
char *paths_resolve(const char *path);

/* The same for as much of the path as exists, followed by the rest. It may be relative. */
char *paths_resolve_partly(const char *path);

typedef struct paths Paths;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Paths, paths_unref)
