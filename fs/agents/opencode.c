/*
 * opencode. Its plugin, in packaging/templates, sends events in Claude Code's form but with
 * opencode's own tools, and gives commands the session's id.
 */
#include "fs/agents/hook_json.h"

static void translate_event(json_t *payload)
{
    static const char *const tools[] = {"read", "Read",      "write",     "Write", "edit",
                                        "Edit", "todowrite", "TodoWrite", NULL};
    json_t *input = json_object_get(payload, "tool_input");
    const json_t *response = json_object_get(payload, "tool_response");
    const json_t *facts = json_object_get(response, "metadata");
    const char *output = hook_json_text(response, "output");

    hook_json_replace(payload, "tool_name", tools);
    hook_json_rename(input, "filePath", "file_path");
    hook_json_rename(input, "patchText", "command");
    json_object_set_new(payload, "is_partial",
                        json_boolean(json_is_true(json_object_get(facts, "truncated")) ||
                                     json_integer_value(json_object_get(input, "offset")) > 1 ||
                                     strstr(output, "(line truncated to ")));
    if (json_integer_value(json_object_get(facts, "exit")) != 0)
        hook_json_set_failure(payload, output);
}

const struct client opencode_client = {
    .name = "opencode",
    .commands = {"*/opencode", "*/.opencode", "*/opencode.exe"},
    .id_variables = {"OPENCODE_SESSION_ID"},
    .pid_variable = "OPENCODE_PID",
    .one_shot = {"run"},
    .resuming = {"-c", "--continue", "-s", "--session", "--session=*"},
    .serving = {"serve", "web", "acp"},
    .command_bytes = 50000,
    .read_bytes = 50000,
    .translate_event = translate_event,
};
