#include "fs/control/claude_hooks.h"

#include "fs/config/paths.h"
#include "store/text/utf8.h"

#define MAX_COMMAND_CHARS 200
#define MAX_TODO_CHARS 300
#define MAX_TODOS 100
#define MAX_ERROR_START 500
#define MAX_ERROR_END 1400
#define MAX_SUMMARY_BYTES ((gsize)128 << 10)

/*
 * JavaScript cuts a long output anywhere, and so leaves halves of characters that jansson refuses.
 */
static const char half_character[] = "(?i)\\\\ud[89ab]..\\\\ud[c-f]..(*SKIP)(*F)|"
                                     "\\\\u(?:d[89a-f]..|0000)|\\\\.(*SKIP)(*F)";

json_t *hook_payload_parse(const char *text, gsize size)
{
    g_autoptr(json_t) payload = json_loadb(text, size, 0, NULL);

    if (!payload) {
        g_autoptr(GRegex) regex = g_regex_new(half_character, 0, 0, NULL);
        g_autofree char *valid = g_utf8_make_valid(text, (gssize)size);
        g_autofree char *mended = g_regex_replace_literal(regex, valid, -1, 0, "\\ufffd", 0, NULL);

        payload = mended ? json_loads(mended, 0, NULL) : NULL;
    }
    return json_is_object(payload) ? g_steal_pointer(&payload) : NULL;
}

/* The real path of the file that the tool edits, or NULL if it edits none. */
static char *edited_file(const json_t *payload)
{
    static const char *const editors[] = {"Edit", "MultiEdit", "NotebookEdit", "Write", NULL};
    const json_t *input = json_object_get(payload, "tool_input");
    const char *file = wire_get_text(input, "file_path");

    if (!*file)
        file = wire_get_text(input, "notebook_path");
    if (!*file || !g_strv_contains(editors, wire_get_text(payload, "tool_name")))
        return NULL;

    char *real = realpath(file, NULL);
    return real ? real : paths_resolve_partly(file);
}

static void copy_field(json_t *todo, const char *key, const char *value)
{
    g_autofree char *line = text_abridge(value, MAX_TODO_CHARS);

    if (*line)
        json_object_set_new(todo, key, json_string(line));
}

static json_t *todo_new(const char *id, const char *content, const char *status)
{
    json_t *todo = json_object();

    copy_field(todo, "id", id);
    copy_field(todo, "content", content);
    copy_field(todo, "status", status);
    return todo;
}

static json_t *whole_list(const json_t *todos)
{
    json_t *list = json_array();
    const json_t *todo;
    size_t i;

    json_array_foreach (todos, i, todo)
        if (i < MAX_TODOS)
            json_array_append_new(
                list, todo_new("", wire_get_text(todo, "content"), wire_get_text(todo, "status")));
    return list;
}

/* As wip_change_todos() takes it, or NULL. A subagent's TodoWrite is about a list of its own. */
static char *todo_change(const json_t *payload)
{
    const char *tool = wire_get_text(payload, "tool_name");
    const json_t *input = json_object_get(payload, "tool_input");
    const json_t *response = json_object_get(payload, "tool_response");
    const char *subject = wire_get_text(input, "subject");
    g_autoptr(json_t) change = NULL;

    if (g_str_equal(tool, "TodoWrite") && json_is_array(json_object_get(input, "todos")) &&
        !*wire_get_text(payload, "agent_id"))
        change = whole_list(json_object_get(input, "todos"));
    else if (g_str_equal(tool, "TaskCreate"))
        change =
            todo_new(wire_get_text(json_object_get(response, "task"), "id"), subject, "pending");
    else if (g_str_equal(tool, "TaskUpdate") &&
             !json_is_false(json_object_get(response, "success")))
        change = todo_new(wire_get_text(input, "taskId"), subject, wire_get_text(input, "status"));
    return change ? json_dumps(change, JSON_COMPACT) : NULL;
}

/* What failed, and both ends of its output. */
static char *error_text(const json_t *payload)
{
    const json_t *input = json_object_get(payload, "tool_input");
    const char *error = wire_get_text(payload, "error"), *command = wire_get_text(input, "command");
    g_autofree char *what =
        text_abridge(*command ? command : wire_get_text(payload, "tool_name"), MAX_COMMAND_CHARS);
    gsize size = strlen(error);

    if (size <= MAX_ERROR_START + MAX_ERROR_END)
        return g_strdup_printf("%s: %s", what, error);
    return g_strdup_printf("%s: %.*s\n…\n%s", what, (int)text_cut(error, size, MAX_ERROR_START),
                           error, error + text_cut(error, size, size - MAX_ERROR_END));
}

static char *summary_text(const json_t *payload)
{
    const char *summary = wire_get_text(payload, "compact_summary");

    return *summary ? g_strndup(summary, text_cut(summary, strlen(summary), MAX_SUMMARY_BYTES))
                    : NULL;
}

/* 0 for an event that does not matter. The caller frees what is put in `*path` and `*text`. */
static enum hook_kind classify(const json_t *payload, char **path, char **text)
{
    const char *event = wire_get_text(payload, "hook_event_name");
    const char *source = wire_get_text(payload, "source");

    if (g_str_equal(event, "PreToolUse"))
        return (*path = edited_file(payload)) ? HOOK_BEFORE_EDIT : 0;
    if (g_str_equal(event, "PostToolUse") && (*path = edited_file(payload))) {
        *text = g_strdup(wire_get_text(payload, "tool_name"));
        return HOOK_EDIT;
    }
    if (g_str_equal(event, "PostToolUse"))
        return (*text = todo_change(payload)) ? HOOK_TODOS : 0;
    if (g_str_equal(event, "PostToolUseFailure") && *wire_get_text(payload, "error") &&
        !wire_get_flag(payload, "is_interrupt")) {
        *text = error_text(payload);
        return HOOK_ERROR;
    }
    if (g_str_equal(event, "PreCompact"))
        return HOOK_BEFORE_COMPACTION;
    if (g_str_equal(event, "PostCompact"))
        return (*text = summary_text(payload)) ? HOOK_SUMMARY : 0;
    if (g_str_equal(event, "SessionStart"))
        return g_str_equal(source, "compact") || g_str_equal(source, "resume") ? HOOK_RESTART : 0;
    return g_str_equal(event, "SessionEnd") ? HOOK_END : 0;
}

json_t *hook_payload_request(const json_t *payload)
{
    g_autofree char *path = NULL;
    g_autofree char *text = NULL;
    enum hook_kind kind = classify(payload, &path, &text);

    if (!kind)
        return NULL;
    return json_pack("{s:s, s:i, s:s, s:o, s:o}", "command", HOOK_COMMAND, "kind", (int)kind,
                     "session", wire_get_text(payload, "session_id"), "path",
                     wire_from_string(path), "text", wire_from_text(text));
}

char *hook_payload_output(const json_t *request, const json_t *reply)
{
    const char *text = wire_get_text(reply, "text");

    if (!*text || wire_get_number(request, "kind") != HOOK_BEFORE_EDIT)
        return g_strdup(text);

    g_autoptr(json_t) refusal =
        json_pack("{s:{s:s, s:s, s:s}}", "hookSpecificOutput", "hookEventName", "PreToolUse",
                  "permissionDecision", "deny", "permissionDecisionReason", text);
    return g_string_free(wire_encode(refusal), FALSE);
}
