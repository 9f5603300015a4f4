/* Gemini CLI. Only its hooks know which session it is in. */
#include "fs/agents/hook_json.h"

static void translate_event(json_t *payload)
{
    static const char *const events[] = {"BeforeAgent", "UserPromptSubmit", "BeforeTool",
                                         "PreToolUse",  "AfterTool",        "PostToolUse",
                                         NULL};
    static const char *const tools[] = {"read_file",   "Read",      "write_file",
                                        "Write",       "replace",   "Edit",
                                        "write_todos", "TodoWrite", NULL};
    const json_t *response = json_object_get(payload, "tool_response");
    const char *output = hook_json_text(response, "llmContent");
    gboolean is_command = g_str_equal(hook_json_text(payload, "tool_name"), "run_shell_command");

    if (g_str_equal(hook_json_text(payload, "source"), "clear"))
        json_object_del(payload, "hook_event_name");
    hook_json_replace(payload, "hook_event_name", events);
    hook_json_replace(payload, "tool_name", tools);
    hook_json_set_todos(json_object_get(payload, "tool_input"), "todos", "description");
    json_object_set_new(payload, "is_partial",
                        json_boolean(strstr(output, "The file content has been truncated")));
    if (json_is_object(json_object_get(response, "error")) ||
        (is_command && strstr(output, "\nExit Code: ")))
        hook_json_set_failure(payload, output);
}

static void translate_answer(json_t *answer)
{
    static const char *const events[] = {
        "UserPromptSubmit", "BeforeAgent", "PreToolUse", "BeforeTool",
        "PostToolUse",      "AfterTool",   NULL};
    json_t *part = json_object_get(answer, "hookSpecificOutput");

    hook_json_replace(part, "hookEventName", events);
    json_object_set(answer, "decision", json_object_get(part, "permissionDecision"));
    json_object_set(answer, "reason", json_object_get(part, "permissionDecisionReason"));
}

const struct client gemini_client = {
    .name = "gemini",
    .commands = {"*/gemini", "*/gemini.js", "*/gemini-cli/dist/index.js"},
    .sign_variable = "GEMINI_CLI",
    .one_shot = {"-p", "--prompt", "--prompt=*"},
    .resuming = {"-r", "--resume", "--resume=*"},
    .memory_tool = "shell commands", /* its file tools keep to the project */
    .starts_late = TRUE,
    .command_bytes = 40000,
    .translate_event = translate_event,
    .translate_answer = translate_answer,
};
