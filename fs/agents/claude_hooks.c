#include "fs/agents/claude_hooks.h"

#include "store/text/utf8.h"

#define MAX_COMMAND_CHARS 200
#define MAX_TODO_CHARS 300
#define MAX_TODOS 100
#define MAX_ERROR_START 500
#define MAX_ERROR_END 1400
#define MAX_SUMMARY_BYTES ((gsize)128 << 10)
#define MAX_PROMPT_BYTES ((gsize)16 << 10)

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

/* NULL if there is no such string, or it is empty. */
static char *start_of(const json_t *object, const char *key, gsize bytes)
{
    const char *text = member(object, key);

    return *text ? g_strndup(text, text_cut(text, strlen(text), bytes)) : NULL;
}

/* The tool reads all of a file, whatever it shows. */
static gboolean shows_part(const json_t *payload)
{
    const json_t *input = json_object_get(payload, "tool_input");
    const json_t *file = json_object_get(json_object_get(payload, "tool_response"), "file");
    const json_t *shown = json_object_get(file, "numLines");
    const json_t *total = json_object_get(file, "totalLines");

    if (json_integer_value(json_object_get(input, "offset")) > 1)
        return TRUE;
    /* The total counts the nothing after the last line end. */
    return shown && total ? json_integer_value(shown) + 1 < json_integer_value(total)
                          : json_object_get(input, "limit") != NULL;
}

/* Both ends of a long one, since the request may follow what was pasted. NULL if it is empty. */
static char *prompt_text(const json_t *payload)
{
    const char *prompt = member(payload, "prompt");
    gsize size = strlen(prompt), half = MAX_PROMPT_BYTES / 2;

    if (size <= MAX_PROMPT_BYTES)
        return size ? g_strdup(prompt) : NULL;
    return g_strdup_printf("%.*s\n%s", (int)text_cut(prompt, size, half), prompt,
                           prompt + text_cut(prompt, size, size - half));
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
    if (g_str_equal(event, "PostToolUse") && g_str_equal(member(payload, "tool_name"), "Read")) {
        *text = shows_part(payload) ? g_strdup("part") : NULL;
        return (*path = start_of(json_object_get(payload, "tool_input"), "file_path", PATH_MAX))
                   ? HOOK_READ
                   : 0;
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
        return (*text = start_of(payload, "compact_summary", MAX_SUMMARY_BYTES)) ? HOOK_SUMMARY : 0;
    if (g_str_equal(event, "SessionStart"))
        return g_str_equal(source, "compact")  ? HOOK_COMPACTED
               : g_str_equal(source, "resume") ? HOOK_RESUMED
                                               : HOOK_START;
    if (g_str_equal(event, "UserPromptSubmit"))
        return (*text = prompt_text(payload)) ? HOOK_PROMPT : 0;
    return g_str_equal(event, "SessionEnd") ? HOOK_END : 0;
}

gboolean claude_hooks_read(const json_t *payload, struct hook_event *event)
{
    *event = (struct hook_event){.session = g_strdup(member(payload, "session_id")),
                                 .subagent = g_strdup(member(payload, "agent_id"))};
    event->kind = classify(payload, &event->path, &event->text);
    return event->kind != 0;
}

static json_t *model_part(enum hook_kind kind, const char *text)
{
    const char *event = kind == HOOK_EDIT || kind == HOOK_READ ? "PostToolUse"
                        : kind == HOOK_PROMPT                  ? "UserPromptSubmit"
                                                               : "SessionStart";

    if (kind == HOOK_BEFORE_EDIT)
        return json_pack("{s:s, s:s, s:s}", "hookEventName", "PreToolUse", "permissionDecision",
                         "deny", "permissionDecisionReason", text);
    return json_pack("{s:s, s:s}", "hookEventName", event, "additionalContext", text);
}

char *claude_hooks_output(enum hook_kind kind, const char *for_model, const char *for_person)
{
    /* After these two the client gives the model whatever is printed. */
    if (!*for_person && (!*for_model || kind == HOOK_COMPACTED || kind == HOOK_RESUMED))
        return g_strdup(for_model);

    g_autoptr(json_t) output = json_object();
    g_autofree char *message = g_strchomp(g_strdup(for_person));
    if (*message)
        json_object_set_new(output, "systemMessage", json_string(message));
    if (*for_model)
        json_object_set_new(output, "hookSpecificOutput", model_part(kind, for_model));

    g_autofree char *line = json_dumps(output, JSON_COMPACT);
    return g_strconcat(line, "\n", NULL);
}
