#include "fs/agents/claude_hooks.h"

#include "store/text/utf8.h"

#define MAX_COMMAND_CHARS 200
#define MAX_TODO_CHARS 300
#define MAX_TODOS 100
#define MAX_ERROR_START 500
#define MAX_ERROR_END 1400
#define MAX_SUMMARY_BYTES ((gsize)128 << 10)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* "" if there is no such string. */
static const char *member(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

/* The file that the tool edits, or NULL if it edits none. */
static char *edited_file(const json_t *payload)
{
    static const char *const editors[] = {"Edit", "MultiEdit", "NotebookEdit", "Write", NULL};
    const json_t *input = json_object_get(payload, "tool_input");
    const char *file = member(input, "file_path");

    if (!*file)
        file = member(input, "notebook_path");
    if (!*file || !g_strv_contains(editors, member(payload, "tool_name")))
        return NULL;
    return g_strdup(file);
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
            json_array_append_new(list,
                                  todo_new("", member(todo, "content"), member(todo, "status")));
    return list;
}

/* As checkpoint_change_todos() takes it, or NULL. A subagent's TodoWrite is about a list of its
 * own. */
static char *todo_change(const json_t *payload)
{
    const char *tool = member(payload, "tool_name");
    const json_t *input = json_object_get(payload, "tool_input");
    const json_t *response = json_object_get(payload, "tool_response");
    const char *subject = member(input, "subject");
    g_autoptr(json_t) change = NULL;

    if (g_str_equal(tool, "TodoWrite") && json_is_array(json_object_get(input, "todos")) &&
        !*member(payload, "agent_id"))
        change = whole_list(json_object_get(input, "todos"));
    else if (g_str_equal(tool, "TaskCreate"))
        change = todo_new(member(json_object_get(response, "task"), "id"), subject, "pending");
    else if (g_str_equal(tool, "TaskUpdate") &&
             !json_is_false(json_object_get(response, "success")))
        change = todo_new(member(input, "taskId"), subject, member(input, "status"));
    return change ? json_dumps(change, JSON_COMPACT) : NULL;
}

/* What failed, and both ends of its output. */
static char *error_text(const json_t *payload)
{
    const json_t *input = json_object_get(payload, "tool_input");
    const char *error = member(payload, "error"), *command = member(input, "command");
    g_autofree char *what =
        text_abridge(*command ? command : member(payload, "tool_name"), MAX_COMMAND_CHARS);
    gsize size = strlen(error);

    if (size <= MAX_ERROR_START + MAX_ERROR_END)
        return g_strdup_printf("%s: %s", what, error);
    return g_strdup_printf("%s: %.*s\n…\n%s", what, (int)text_cut(error, size, MAX_ERROR_START),
                           error, error + text_cut(error, size, size - MAX_ERROR_END));
}

static char *summary_text(const json_t *payload)
{
    const char *summary = member(payload, "compact_summary");

    return *summary ? g_strndup(summary, text_cut(summary, strlen(summary), MAX_SUMMARY_BYTES))
                    : NULL;
}

/* 0 for an event that does not matter. The caller frees what is put in `*path` and `*text`. */
static enum hook_kind classify(const json_t *payload, char **path, char **text)
{
    const char *event = member(payload, "hook_event_name");
    const char *source = member(payload, "source");

    if (g_str_equal(event, "PreToolUse"))
        return (*path = edited_file(payload)) ? HOOK_BEFORE_EDIT : 0;
    if (g_str_equal(event, "PostToolUse") && (*path = edited_file(payload))) {
        *text = g_strdup(member(payload, "tool_name"));
        return HOOK_EDIT;
    }
    if (g_str_equal(event, "PostToolUse"))
        return (*text = todo_change(payload)) ? HOOK_TODOS : 0;
    if (g_str_equal(event, "PostToolUseFailure") && *member(payload, "error") &&
        !json_is_true(json_object_get(payload, "is_interrupt"))) {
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

gboolean claude_hooks_read(const json_t *payload, struct hook_event *event)
{
    *event = (struct hook_event){.session = g_strdup(member(payload, "session_id"))};
    event->kind = classify(payload, &event->path, &event->text);
    return event->kind != 0;
}

char *claude_hooks_output(enum hook_kind kind, const char *reply)
{
    if (!*reply || kind != HOOK_BEFORE_EDIT)
        return g_strdup(reply);

    g_autoptr(json_t) refusal =
        json_pack("{s:{s:s, s:s, s:s}}", "hookSpecificOutput", "hookEventName", "PreToolUse",
                  "permissionDecision", "deny", "permissionDecisionReason", reply);
    g_autofree char *line = json_dumps(refusal, JSON_COMPACT);
    return g_strconcat(line, "\n", NULL);
}
