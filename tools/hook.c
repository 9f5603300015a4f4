/* batonfs hook: passes an agent client's event to the server. It never fails and never lingers. */
#include <signal.h>
#include <unistd.h>

#include "command.h"
#include "fs/server/control.h"
#include "fs/server/hook_payload.h"
#include "store/base/limits.h"

/* The server goes on with a checkpoint that takes longer. */
#define PATIENCE_SECONDS 3

static void give_up(G_GNUC_UNUSED int signal)
{
    _exit(EXIT_SUCCESS);
}

static json_t *read_payload(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    char chunk[65536];
    ssize_t size;

    while ((size = read(STDIN_FILENO, chunk, sizeof chunk)) > 0 && text->len <= LIMIT_FILE_BYTES)
        g_string_append_len(text, chunk, size);
    return hook_payload_parse(text->str, text->len);
}

static int run(struct invocation *invocation)
{
    if (!command_parse(invocation, NULL, 0))
        return EXIT_USAGE;
    signal(SIGALRM, give_up);
    alarm(PATIENCE_SECONDS);

    g_autoptr(json_t) payload = read_payload();
    const char *folder = wire_get_text(payload, "cwd");
    /*
     * The server finds the project by the working directory, unless the client publishes its own.
     */
    if (*folder && chdir(folder) != 0)
        g_debug("cannot enter the event's folder: %s", g_strerror(errno));

    g_autoptr(json_t) request = payload ? hook_payload_request(payload) : NULL;
    g_autoptr(json_t) reply = request ? control_ask(invocation->paths, request, NULL) : NULL;
    g_autofree char *output = hook_payload_output(request, reply);
    alarm(0);
    fputs(output, stdout);
    return EXIT_SUCCESS;
}

const struct command hook_command = {
    .name = "hook",
    .synopsis = "< EVENT",
    .summary = "Take a Claude Code hook's JSON: keep checkpoints, and guard claimed files.",
    .is_silent = TRUE,
    .run = run,
};
