#include "fs/control/hook_payload.h"

#include "fs/agents/claude_hooks.h"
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

json_t *hook_payload_request(const json_t *payload)
{
    struct hook_event event;
    gboolean matters = claude_hooks_read(payload, &event);
    g_autofree char *path = event.path ? real_path(event.path) : NULL;
    json_t *request =
        matters ? json_pack("{s:s, s:i, s:s, s:s, s:o, s:o}", "command", HOOK_COMMAND, "kind",
                            (int)event.kind, "session", event.session, "subagent", event.subagent,
                            "path", wire_from_string(path), "text", wire_from_text(event.text))
                : NULL;

    hook_event_clear(&event);
    return request;
}

char *hook_payload_output(const json_t *request, const json_t *reply)
{
    return claude_hooks_output((enum hook_kind)wire_get_number(request, "kind"),
                               wire_get_text(reply, "text"), wire_get_text(reply, "for_person"));
}
