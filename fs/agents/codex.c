/*
 * Codex. It reads with shell commands, and edits through a helper that has "/" for its directory
 * and an empty environment. Its terminals leave all their work to one daemon.
 */
#include "fs/agents/hook_json.h"
#include "store/base/limits.h"

/* An id is a UUID of version 7, whose first twelve digits count milliseconds. */
static gint64 time_of_id(const char *id)
{
    if (!g_uuid_string_is_valid(id) || id[14] != '7')
        return 0;

    guint64 milliseconds =
        g_ascii_strtoull(id, NULL, 16) << 16 | g_ascii_strtoull(id + 9, NULL, 16);
    return (gint64)MIN(milliseconds, G_MAXINT64 / SECOND * 1000) * (SECOND / 1000);
}

static void translate_event(json_t *payload)
{
    static const char *const tools[] = {"update_plan", "TodoWrite", NULL};

    hook_json_replace(payload, "tool_name", tools);
    hook_json_set_todos(json_object_get(payload, "tool_input"), "plan", "step");
}

const struct client codex_client = {
    .name = "codex",
    .commands = {"*/codex", "*/codex.js", "*/codex-*-linux-musl", "*/codex-*-linux-gnu"},
    .helper_argument = "--codex-run-as-fs-helper",
    .folder_option = "--sandbox-policy-cwd",
    /* A subagent is a thread of its own, in its parent's session. */
    .id_variables = {"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
    .one_shot = {"exec", "e"},
    .resuming = {"resume"},
    .serving = {"app-server"},
    .serving_terminals = {"--managed-daemon"},
    .time_of_id = time_of_id,
    .needs_real_paths = TRUE,
    .memory_tool = "apply_patch",
    .command_bytes = 40000,
    .translate_event = translate_event,
};
