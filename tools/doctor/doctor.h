/* What the checks of `batonfs doctor` share. Adding one is a function and a row in doctor.c. */
#pragma once

#include "fs/config/settings.h"
#include "store/db/db.h"
#include "tools/cli/command.h"

enum level {
    LEVEL_OK,
    LEVEL_NOTE,    /* nothing to mend */
    LEVEL_WARNING, /* it works, and could work better */
    LEVEL_PROBLEM, /* makes the exit status 1 */
};

struct doctor {
    const struct invocation *invocation;
    struct paths *paths;
    const char *check; /* the name of the one that is running */
    json_t *findings;
    guint counts[LEVEL_PROBLEM + 1]; /* of that check's findings */

    /* Left by earlier checks for later ones. Each is NULL if it could not be had. */
    struct settings *settings;
    struct db *db;
    json_t *status;
};

/* `mend` is a shell command, or NULL. A check that reports nothing has passed. */
void doctor_report(struct doctor *doctor, enum level level, const char *mend, const char *format,
                   ...) G_GNUC_PRINTF(4, 5);

/* A path in one of the status's folders, as a word for a shell. */
char *doctor_shell_path(const struct doctor *doctor, const json_t *folder, const char *inside);

/* A descriptor for the plain folder, beneath its mount if it has one; or -1. */
int doctor_open_plain(const struct doctor *doctor, const json_t *folder);

/* system.c */
void doctor_check_fuse(struct doctor *doctor);
void doctor_check_settings(struct doctor *doctor);
void doctor_check_login(struct doctor *doctor);
void doctor_check_dead_mounts(struct doctor *doctor);
void doctor_check_store(struct doctor *doctor);
void doctor_check_server(struct doctor *doctor);
void doctor_check_backups(struct doctor *doctor);

/* agents.c */
void doctor_check_agents(struct doctor *doctor);

/* These are called for each folder of the status. The first is in plain_copy.c. */
void doctor_check_copy(struct doctor *doctor, const json_t *folder);
void doctor_check_links(struct doctor *doctor, const json_t *folder);
void doctor_check_conflicts(struct doctor *doctor, const json_t *folder);
void doctor_check_unassigned(struct doctor *doctor, const json_t *folder);
void doctor_check_budget(struct doctor *doctor, const json_t *folder);

/* For the folders that the status lacks. */
void doctor_check_agent_budgets(struct doctor *doctor);
