#include "tools/hook/relay.h"

#include <signal.h>
#include <unistd.h>

#include "fs/control/hook_payload.h"
#include "fs/control/revive.h"
#include "fs/control/socket.h"
#include "store/base/bytes.h"
#include "store/base/timers.h"
#include "tools/cli/whole_file.h"

static void give_up(G_GNUC_UNUSED int signal)
{
    _exit(EXIT_SUCCESS);
}

static json_t *read_payload(void)
{
    g_autoptr(GBytes) input = whole_file_read_fd(STDIN_FILENO, NULL);
    gsize size;

    if (!input)
        return NULL;

    const char *text = bytes_data(input, &size);
    return hook_payload_parse(text, size);
}

void relay_event(const struct paths *paths)
{
    signal(SIGALRM, give_up);
    alarm(HOOK_PATIENCE_SECONDS);

    g_autoptr(json_t) payload = read_payload();
    const char *folder = wire_get_text(payload, "cwd");
    /* The server takes the project from here, unless the client publishes its own. */
    if (*folder && chdir(folder) != 0)
        g_debug("cannot enter the event's folder: %s", g_strerror(errno));

    g_autoptr(json_t) request = payload ? hook_payload_request(payload) : NULL;
    g_autoptr(json_t) reply = request ? control_ask(paths, request, NULL) : NULL;
    if (request && !reply && revive_if_dead(paths))
        reply = control_ask(paths, request, NULL);

    g_autofree char *output = hook_payload_output(request, reply);
    alarm(0);
    fputs(output, stdout);
}
