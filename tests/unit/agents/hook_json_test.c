/* What tests/client does not reach: tools that its models are not offered, and odd input. */
#include "fs/agents/hook_json.h"

#include "test.h"

/* Tests write JSON with single quotes. */
static char *quoted(const char *text)
{
    return g_strdelimit(g_strdup(text), "'", '"');
}

/* `expected` is the paths with a space between them, a bar, and the text. */
static void assert_event(const struct client *client, const char *json, enum hook_kind kind,
                         const char *expected)
{
    g_autofree char *text = quoted(json), *wanted = quoted(expected);
    json_auto_t *payload = json_loads(text, 0, NULL);
    g_auto(GStrv) paths = NULL;
    struct hook_event event;

    assert_non_null(payload);
    assert_int_equal(hook_json_read(client, payload, &event, &paths), kind != 0);

    g_autofree char *joined = g_strjoinv(" ", paths);
    g_autofree char *found = g_strconcat(joined, "|", event.text, NULL);
    assert_int_equal(event.kind, kind);
    assert_string_equal(found, wanted);
    hook_event_clear(&event);
}

static void assert_output(const struct client *client, enum hook_kind kind, const char *expected)
{
    g_autofree char *output = hook_json_output(client, kind, "Text", ""), *text = quoted(expected);
    json_auto_t *found = json_loads(output, 0, NULL), *wanted = json_loads(text, 0, NULL);

    if (!json_equal(found, wanted))
        fail_msg("%s prints %s", client->name, output);
}

#define PATCH                                                                      \
    "'*** Begin Patch\\r\\n*** Add File: a b.c\\r\\n+*** Add File: quoted.c\\r\\n" \
    "*** Update File: old.c\\n*** Move to: new.c\\n*** Delete File: /gone.c\\n*** End Patch'"
#define PATCHED "a b.c old.c new.c /gone.c|"

static void a_patch_edits_each_file_that_it_heads(G_GNUC_UNUSED void **state)
{
    assert_event(&codex_client,
                 "{'hook_event_name': 'PreToolUse', 'tool_name': 'apply_patch',"
                 " 'tool_input': {'command': " PATCH "}}",
                 HOOK_BEFORE_EDIT, PATCHED);
    assert_event(&opencode_client,
                 "{'hook_event_name': 'PostToolUse', 'tool_name': 'apply_patch',"
                 " 'tool_input': {'patchText': " PATCH "}}",
                 HOOK_EDIT, PATCHED "apply_patch");
    assert_event(&copilot_client,
                 "{'hook_event_name': 'preToolUse', 'toolName': 'apply_patch', 'toolArgs': " PATCH
                 "}",
                 HOOK_BEFORE_EDIT, PATCHED);
    assert_event(&codex_client,
                 "{'hook_event_name': 'PreToolUse', 'tool_name': 'Bash',"
                 " 'tool_input': {'command': " PATCH "}}",
                 0, "|");
}

static void a_list_of_todos_is_the_same_from_any_client(G_GNUC_UNUSED void **state)
{
    const char *todos = "|[{'content':'Round','status':'pending'}]";

    assert_event(&codex_client,
                 "{'hook_event_name': 'PostToolUse', 'tool_name': 'update_plan',"
                 " 'tool_input': {'plan': [{'step': 'Round', 'status': 'pending'}]}}",
                 HOOK_TODOS, todos);
    assert_event(&gemini_client,
                 "{'hook_event_name': 'AfterTool', 'tool_name': 'write_todos',"
                 " 'tool_input': {'todos': [{'description': 'Round', 'status': 'pending'}]}}",
                 HOOK_TODOS, todos);
    assert_event(&opencode_client,
                 "{'hook_event_name': 'PostToolUse', 'tool_name': 'todowrite',"
                 " 'tool_input': {'todos': [{'content': 'Round', 'status': 'pending'}]}}",
                 HOOK_TODOS, todos);
}

static void a_tool_that_failed_has_read_nothing(G_GNUC_UNUSED void **state)
{
    assert_event(&gemini_client,
                 "{'hook_event_name': 'AfterTool', 'tool_name': 'read_file', 'tool_input':"
                 " {'file_path': '/a.md'}, 'tool_response': {'llmContent': 'No', 'error': {}}}",
                 HOOK_ERROR, "|Read: No");
    assert_event(&copilot_client,
                 "{'hook_event_name': 'postToolUseFailure', 'toolName': 'view',"
                 " 'toolArgs': {'path': '/a.md'}, 'error': 'No'}",
                 HOOK_ERROR, "|Read: No");
}

static void a_command_that_succeeded_is_no_error(G_GNUC_UNUSED void **state)
{
    assert_event(&copilot_client,
                 "{'hook_event_name': 'postToolUse', 'toolName': 'bash', 'toolResult':"
                 " {'textResultForLlm': '<shellId: 0 completed with exit code 0>'}}",
                 0, "|");
    assert_event(&opencode_client,
                 "{'hook_event_name': 'PostToolUse', 'tool_name': 'bash',"
                 " 'tool_response': {'metadata': {'exit': 0}}}",
                 0, "|");
}

static void a_subagents_prompt_is_not_the_users(G_GNUC_UNUSED void **state)
{
    assert_event(&copilot_client, "{'hook_event_name': 'userPromptSubmitted', 'prompt': 'Go'}",
                 HOOK_PROMPT, "|Go");
    assert_event(&copilot_client,
                 "{'hook_event_name': 'userPromptSubmitted', 'prompt': 'Go', 'agentId': '7'}", 0,
                 "|");
}

static void any_json_is_harmless(G_GNUC_UNUSED void **state)
{
    const struct client *clients[] = {&claude_client, &codex_client, &copilot_client,
                                      &gemini_client, &opencode_client};

    for (gsize i = 0; i < G_N_ELEMENTS(clients); i++) {
        assert_event(clients[i], "{}", 0, "|");
        assert_event(clients[i],
                     "{'hook_event_name': 'PostToolUse', 'tool_name': 1, 'toolArgs': [],"
                     " 'tool_input': {'todos': [1], 'plan': 2}, 'tool_response': 'x'}",
                     0, "|");
    }
}

static void each_client_is_answered_in_its_own_form(G_GNUC_UNUSED void **state)
{
    g_autofree char *nothing = hook_json_output(&copilot_client, HOOK_START, "", "");

    assert_string_equal(nothing, "");
    assert_output(&copilot_client, HOOK_RESUMED, "{'additionalContext': 'Text'}");
    assert_output(&copilot_client, HOOK_BEFORE_EDIT,
                  "{'permissionDecision': 'deny', 'permissionDecisionReason': 'Text'}");
    assert_output(&gemini_client, HOOK_PROMPT,
                  "{'hookSpecificOutput': {'hookEventName': 'BeforeAgent',"
                  " 'additionalContext': 'Text'}}");
    assert_output(&opencode_client, HOOK_COMPACTED,
                  "{'hookSpecificOutput': {'hookEventName': 'SessionStart',"
                  " 'additionalContext': 'Text'}}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_patch_edits_each_file_that_it_heads),
        cmocka_unit_test(a_list_of_todos_is_the_same_from_any_client),
        cmocka_unit_test(a_tool_that_failed_has_read_nothing),
        cmocka_unit_test(a_command_that_succeeded_is_no_error),
        cmocka_unit_test(a_subagents_prompt_is_not_the_users),
        cmocka_unit_test(any_json_is_harmless),
        cmocka_unit_test(each_client_is_answered_in_its_own_form),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
