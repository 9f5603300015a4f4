/* The batonfs command: picks the subcommand. */
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

#include "command.h"
#include "fs/server/log.h"

static const struct command *const commands[] = {
    &mount_command,  &unmount_command, &status_command, &log_command,  &restore_command,
    &search_command, &export_command,  &check_command,  &hook_command,
};

static void print_help(FILE *stream)
{
    fputs("Usage: batonfs COMMAND [OPTION...]\n\n"
          "A filesystem for the handoffs and memory of coding agents.\n\n",
          stream);
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %s %s\n      %s\n", commands[i]->name, commands[i]->synopsis,
                commands[i]->summary);
    fputs("\n  --help, --version\n\n"
          "`batonfs COMMAND --help` explains a command's options; `man batonfs` has the rest.\n",
          stream);
}

static const struct command *find_command(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

static int run_command(const struct command *command, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(Paths) paths = paths_new(environment, &error);
    struct invocation invocation = {.command = command, .argv = argv, .paths = paths};

    if (!paths)
        return command_failed(error);
    int status = command->run(&invocation);
    g_strfreev(invocation.operands);
    return status;
}

static int dispatch(char **argv)
{
    const char *word = argv[0];

    if (!word) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(word, "--version") == 0) {
        puts("batonfs " BATONFS_VERSION);
        return EXIT_SUCCESS;
    }

    const struct command *command = find_command(word);
    if (command)
        return run_command(command, argv);
    command_warn("unknown %s \"%s\"; try `batonfs --help`", *word == '-' ? "option" : "command",
                 word);
    return EXIT_USAGE;
}

/* Otherwise the store or its lock could be opened as one of them, and be printed to. */
static gboolean open_standard_streams(void)
{
    int fd;

    while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO)
        continue;
    return fd >= 0 && close(fd) == 0;
}

int main(int argc, char **argv)
{
    if (argc < 1 || !open_standard_streams())
        return EXIT_FAILURE;
    setlocale(LC_CTYPE, "");  /* for GLib's --help */
    signal(SIGCHLD, SIG_DFL); /* if it came ignored, no child could be waited for */
    log_warnings_only();

    int status = dispatch(argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        command_warn("cannot write the output: %s", g_strerror(errno));
        return EXIT_FAILURE;
    }
    return status;
}
