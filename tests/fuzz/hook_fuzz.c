/* Any payload gives no request or a known one, and its todos are safe to print. */
#include "fs/agents/hook_event.h"
#include "fs/baton/format/checkpoint.h"
#include "fs/control/hook_payload.h"
#include "fuzz.h"

static void check(const struct client *client, GBytes *input)
{
    gsize size;
    const char *data = bytes_data(input, &size);
    g_autoptr(json_t) payload = hook_payload_parse(data, size);
    g_autoptr(json_t) requests = hook_payload_requests(client, payload);
    const json_t *request = json_array_get(requests, 0);
    g_autofree char *state = NULL;
    g_autofree char *todos = NULL;

    if (!request)
        return;
    g_assert_cmpint(wire_get_number(request, "kind"), >=, HOOK_BEFORE_EDIT);
    g_assert_cmpint(wire_get_number(request, "kind"), <=, HOOK_LATE_START);
    checkpoint_change_todos(&state, &todos, wire_get_text(request, "text"));

    g_autofree char *text =
        checkpoint_markdown(&(struct checkpoint){"id", state, todos, .folder = ""}, FALSE);
    fuzz_assert_printable(text, "\n\t");
    g_assert_cmpuint(strlen(text), <, 10000);
}

void fuzz_one(GBytes *input)
{
    const struct client *clients[] = {&claude_client, &codex_client, &copilot_client,
                                      &gemini_client, &opencode_client};

    for (gsize i = 0; i < G_N_ELEMENTS(clients); i++)
        check(clients[i], input);
}
