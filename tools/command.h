/* What the subcommands share. Adding one is a file here and a row in the table in main.c. */
#pragma once

#include "fs/server/ask.h"

enum {
    EXIT_USAGE = 2,
    EXIT_NOT_RUNNING = 3,
};

struct invocation {
    const struct command *command;
    char **argv; /* from the subcommand's name on */
    struct paths *paths;
    char **operands; /* set by command_parse() */
    guint count;
};

struct command {
    const char *name;
    const char *synopsis;
    const char *summary;
    int (*run)(struct invocation *invocation); /* returns the exit status */
};

extern const struct command check_command, export_command, hook_command, log_command, mount_command,
    restore_command, search_command, status_command, unmount_command;

/* Reads the options and at most `max_operands` other words. Reports a mistake itself. */
gboolean command_parse(struct invocation *invocation, const GOptionEntry *options,
                       guint max_operands);

/* These report, and return the exit status. */
int command_misused(const struct invocation *invocation, const char *message);
int command_failed(const GError *error);

/* Prints a line, escaped for a terminal. */
void command_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same on standard error, after the program's name. */
void command_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "1 file", "2 files". */
char *command_count(gint64 count, const char *noun);

/* The "path" of a folder in a reply, as it is shown. */
char *command_show_folder(const struct invocation *invocation, const json_t *folder);

/*
 * The real path for a file that the user named, which need not exist. A link that is in one of the
 * store's folders is that file; a link from elsewhere is followed.
 */
char *command_resolve_file(const struct invocation *invocation, const char *file);
