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

static json_t *ask(const struct paths *paths, const json_t *request)
{
    json_t *reply = control_ask(paths, request, NULL);

    return !reply && revive_if_dead(paths) ? control_ask(paths, request, NULL) : reply;
}

gboolean relay_event(const struct paths *paths, char **words)
{
    const struct client *client = words && words[0] ? client_named(words[0]) : NULL;

    if (words && words[0] && (!client || (words[1] && words[2])))
        return FALSE;
    signal(SIGALRM, give_up);
    alarm(HOOK_PATIENCE_SECONDS);

    g_autoptr(json_t) payload = read_payload();
    const char *folder = wire_get_text(payload, "cwd");
    /* The server takes the project from here, unless the client publishes its own. */
    if (*folder && chdir(folder) != 0)
        g_debug("cannot enter the event's folder: %s", g_strerror(errno));

    if (client && words[1])
        json_object_set_new(payload, "hook_event_name", json_string(words[1]));

    g_autoptr(json_t) requests = hook_payload_requests(client, payload), replies = json_array();
    for (size_t i = 0; paths && i < json_array_size(requests); i++)
        json_array_append_new(replies, ask(paths, json_array_get(requests, i)));

    g_autofree char *output = hook_payload_output(client, requests, replies);
    alarm(0);
    fputs(output, stdout);
    return TRUE;
}
