/*
 * config.ini. No setting is required, and a wrong one is an error that names its line.
 * Adding a setting is a field here and a row in the table in settings.c.
 */
#pragma once

#include "fs/config/paths.h"
#include "fs/core/tree.h"

/* Reference-counted and constant, so workers can share it. Paths are absolute. */
struct settings {
    struct paths *paths;
    char *checksum; /* of the values given, to tell whether a server has the same */

    char *handoffs_folder;
    char **more_handoffs, **more_memory;
    char **exclude; /* globs */
    guint max_mounts;
    char **local_projects; /* globs for those that are not synced */
    char *machine;         /* or NULL for the host's name */
    guint sync_seconds, git_seconds;
    struct tree_settings tree;
};

/* From `paths->config`, which need not exist. */
struct settings *settings_load(struct paths *paths, GError **error);
struct settings *settings_parse(struct paths *paths, const char *text, GError **error);

struct settings *settings_ref(struct settings *settings);
void settings_unref(struct settings *settings);

/* Whether a glob matches the path or a folder above it. '*' matches slashes too. */
gboolean settings_exclude(const struct settings *settings, const char *path);

typedef struct settings Settings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_unref)
