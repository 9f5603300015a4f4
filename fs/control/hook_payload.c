#include "fs/control/hook_payload.h"

#include "fs/agents/hook_json.h"
#include "fs/config/paths.h"

json_t *hook_payload_parse(const char *text, gsize size)
{
    g_autoptr(json_t) payload = json_loadb(text, size, JSON_ALLOW_NUL, NULL);

    return json_is_object(payload) ? g_steal_pointer(&payload) : NULL;
}

static char *real_path(const char *path)
{
    char *real = realpath(path, NULL);

    return real ? real : paths_resolve_partly(path);
}

static json_t *request_for(const struct client *client, const struct hook_event *event,
                           const char *path)
{
    g_autofree char *real = path ? real_path(path) : NULL;

    return json_pack("{s:s, s:i, s:s, s:s, s:s, s:o, s:o}", "command", HOOK_COMMAND, "kind",
                     (int)event->kind, "client", client ? client->name : "", "session",
                     event->session, "subagent", event->subagent, "path", wire_from_string(real),
                     "text", wire_from_text(event->text));
}

json_t *hook_payload_requests(const struct client *client, json_t *payload)
{
    json_t *requests = json_array();
    struct hook_event event;
    g_auto(GStrv) paths = NULL;

    if (hook_json_read(client_or_usual(client), payload, &event, &paths))
        for (guint i = 0; i == 0 || (paths[0] && paths[i]); i++)
            json_array_append_new(requests, request_for(client, &event, paths[i]));
    if (event.kind == HOOK_PROMPT && client && client->starts_late) {
        struct hook_event start = {
            .kind = HOOK_LATE_START, .session = event.session, .subagent = event.subagent};

        json_array_insert_new(requests, 0, request_for(client, &start, NULL));
    }
    hook_event_clear(&event);
    return requests;
}

static char *join(const json_t *replies, const char *key)
{
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < json_array_size(replies); i++)
        g_string_append(text, wire_get_text(json_array_get(replies, i), key));
    return g_string_free(text, FALSE);
}

char *hook_payload_output(const struct client *client, const json_t *requests,
                          const json_t *replies)
{
    g_autofree char *for_model = join(replies, "text"), *for_person = join(replies, "for_person");
    const json_t *last = json_array_get(requests, json_array_size(requests) - 1);
    enum hook_kind kind = (enum hook_kind)wire_get_number(last, "kind");

    return hook_json_output(client_or_usual(client), kind, for_model, for_person);
}
