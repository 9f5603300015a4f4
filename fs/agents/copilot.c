/* Copilot CLI. Its JSON does not name the event, so the hook's command does. */
#include "fs/agents/hook_json.h"

static void translate_tool(json_t *payload)
{
    static const char *const tools[] = {"view", "Read", "create", "Write", "edit", "Edit", NULL};
    json_t *input = json_object_get(payload, "toolArgs");
    const char *output = hook_json_text(json_object_get(payload, "toolResult"), "textResultForLlm");
    const char *last_line = strrchr(output, '\n') ? strrchr(output, '\n') + 1 : output;

    hook_json_rename(payload, "toolName", "tool_name");
    hook_json_replace(payload, "tool_name", tools);
    hook_json_rename(input, "path", "file_path");
    /* A patch comes as it is. */
    json_object_set_new(payload, "tool_input",
                        json_is_string(input) ? json_pack("{s:O}", "command", input)
                                              : json_incref(input));
    json_object_set_new(payload, "is_partial", json_boolean(json_object_get(input, "view_range")));
    if (g_pattern_match_simple("<shellId: * with exit code *>", last_line) &&
        !g_str_has_suffix(last_line, " 0>"))
        hook_json_set_failure(payload, output);
}

static void translate_event(json_t *payload)
{
    static const char *const events[] = {
        "sessionStart",       "SessionStart", "userPromptSubmitted",
        "UserPromptSubmit",   "preToolUse",   "PreToolUse",
        "postToolUse",        "PostToolUse",  "postToolUseFailure",
        "PostToolUseFailure", "preCompact",   "PreCompact",
        "sessionEnd",         "SessionEnd",   NULL};

    hook_json_replace(payload, "hook_event_name", events);
    /* A subagent gives its own id as the session's. With none, its process's session is meant. */
    hook_json_rename(payload, "agentId", "agent_id");
    if (!*hook_json_text(payload, "agent_id"))
        hook_json_rename(payload, "sessionId", "session_id");
    translate_tool(payload);
}

/* It has no place for a line to the person. */
static void translate_answer(json_t *answer)
{
    json_auto_t *part = json_incref(json_object_get(answer, "hookSpecificOutput"));

    json_object_clear(answer);
    json_object_update(answer, part);
    json_object_del(answer, "hookEventName");
}

const struct client copilot_client = {
    .name = "copilot",
    .commands = {"*/copilot"},
    /* Not COPILOT_AGENT_SESSION_ID, which is another in each subagent. */
    .sign_variable = "COPILOT_CLI",
    .one_shot = {"-p", "--prompt", "--prompt=*"},
    .resuming = {"--continue", "-r", "--resume", "--resume=*"},
    .command_bytes = 19800,
    .read_bytes = 19800,
    .translate_event = translate_event,
    .translate_answer = translate_answer,
};
