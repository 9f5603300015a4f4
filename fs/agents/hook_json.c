#include "fs/agents/hook_json.h"

#include "store/text/utf8.h"

#define MAX_COMMAND_CHARS 200
#define MAX_TODO_CHARS 300
#define MAX_TODOS 100
#define MAX_ERROR_START 500
#define MAX_ERROR_END 1400
#define MAX_SUMMARY_BYTES ((gsize)128 << 10)
#define MAX_PROMPT_BYTES ((gsize)16 << 10)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

const char *hook_json_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

void hook_json_rename(json_t *object, const char *from, const char *to)
{
    if (json_object_set(object, to, json_object_get(object, from)) == 0)
        json_object_del(object, from);
}

void hook_json_replace(json_t *object, const char *key, const char *const *pairs)
{
    while (*pairs && !g_str_equal(hook_json_text(object, key), *pairs))
        pairs += 2;
    if (*pairs)
        json_object_set_new(object, key, json_string(pairs[1]));
}

void hook_json_set_todos(json_t *input, const char *list, const char *words)
{
    json_t *todos = json_object_get(input, list), *todo;
    size_t i;

    json_array_foreach (todos, i, todo)
        hook_json_rename(todo, words, "content");
    json_object_set(input, "todos", todos);
}

void hook_json_set_failure(json_t *payload, const char *output)
{
    json_object_set_new(payload, "error", json_string(output));
    json_object_set_new(payload, "hook_event_name", json_string("PostToolUseFailure"));
}

/* A line of a file's own text has a sign or a space before it. */
static void add_patched_files(GPtrArray *files, const char *patch)
{
    static const char *const headings[] = {
        "*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "};
    g_auto(GStrv) lines = g_strsplit(patch, "\n", -1);

    for (char **line = lines; *line; line++)
        for (gsize i = 0; i < G_N_ELEMENTS(headings); i++)
            if (g_str_has_prefix(*line, headings[i]))
                g_ptr_array_add(files, g_strstrip(g_strdup(*line + strlen(headings[i]))));
}

/* Adds those that the tool reads or edits. */
static void add_files(GPtrArray *files, const json_t *payload)
{
    static const char *const tools[] = {"Edit", "MultiEdit", "NotebookEdit", "Read", "Write", NULL};
    const json_t *input = json_object_get(payload, "tool_input");
    const char *tool = hook_json_text(payload, "tool_name"),
               *file = hook_json_text(input, "file_path");

    if (!*file)
        file = hook_json_text(input, "notebook_path");
    if (*file && g_strv_contains(tools, tool))
        g_ptr_array_add(files, g_strndup(file, PATH_MAX));
    else if (g_str_equal(tool, "apply_patch"))
        add_patched_files(files, hook_json_text(input, "command"));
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
            json_array_append_new(list, todo_new("", hook_json_text(todo, "content"),
                                                 hook_json_text(todo, "status")));
    return list;
}

/* As checkpoint_change_todos() takes it, or NULL. A subagent's TodoWrite is about a list of its
 * own. */
static char *todo_change(const json_t *payload)
{
    const char *tool = hook_json_text(payload, "tool_name");
    const json_t *input = json_object_get(payload, "tool_input");
    const json_t *response = json_object_get(payload, "tool_response");
    const char *subject = hook_json_text(input, "subject");
    g_autoptr(json_t) change = NULL;

    if (g_str_equal(tool, "TodoWrite") && json_is_array(json_object_get(input, "todos")) &&
        !*hook_json_text(payload, "agent_id"))
        change = whole_list(json_object_get(input, "todos"));
    else if (g_str_equal(tool, "TaskCreate"))
        change =
            todo_new(hook_json_text(json_object_get(response, "task"), "id"), subject, "pending");
    else if (g_str_equal(tool, "TaskUpdate") &&
             !json_is_false(json_object_get(response, "success")))
        change =
            todo_new(hook_json_text(input, "taskId"), subject, hook_json_text(input, "status"));
    return change ? json_dumps(change, JSON_COMPACT) : NULL;
}

/* What failed, and both ends of its output. */
static char *error_text(const json_t *payload)
{
    const json_t *input = json_object_get(payload, "tool_input");
    const char *error = hook_json_text(payload, "error"),
               *command = hook_json_text(input, "command");
    g_autofree char *what =
        text_abridge(*command ? command : hook_json_text(payload, "tool_name"), MAX_COMMAND_CHARS);
    gsize size = strlen(error);

    if (size <= MAX_ERROR_START + MAX_ERROR_END)
        return g_strdup_printf("%s: %s", what, error);
    return g_strdup_printf("%s: %.*s\n…\n%s", what, (int)text_cut(error, size, MAX_ERROR_START),
                           error, error + text_cut(error, size, size - MAX_ERROR_END));
}

/* NULL if there is no such string, or it is empty. */
static char *start_of(const json_t *object, const char *key, gsize bytes)
{
    const char *text = hook_json_text(object, key);

    return *text ? g_strndup(text, text_cut(text, strlen(text), bytes)) : NULL;
}

/* The tool reads all of a file, whatever it shows. */
static gboolean shows_part(const json_t *payload)
{
    const json_t *input = json_object_get(payload, "tool_input");
    const json_t *file = json_object_get(json_object_get(payload, "tool_response"), "file");
    const json_t *shown = json_object_get(file, "numLines");
    const json_t *total = json_object_get(file, "totalLines");
    const json_t *verdict = json_object_get(payload, "is_partial");

    if (json_is_boolean(verdict))
        return json_is_true(verdict);
    if (json_integer_value(json_object_get(input, "offset")) > 1)
        return TRUE;
    /* The total counts the nothing after the last line end. */
    return shown && total ? json_integer_value(shown) + 1 < json_integer_value(total)
                          : json_object_get(input, "limit") != NULL;
}

/* Both ends of a long one, since the request may follow what was pasted. NULL if it is empty. */
static char *prompt_text(const json_t *payload)
{
    const char *prompt = hook_json_text(payload, "prompt");
    gsize size = strlen(prompt), half = MAX_PROMPT_BYTES / 2;

    if (size <= MAX_PROMPT_BYTES)
        return size ? g_strdup(prompt) : NULL;
    return g_strdup_printf("%.*s\n%s", (int)text_cut(prompt, size, half), prompt,
                           prompt + text_cut(prompt, size, size - half));
}

static enum hook_kind classify_tool(const json_t *payload, gboolean has_run, GPtrArray *files,
                                    char **text)
{
    const char *tool = hook_json_text(payload, "tool_name");
    gboolean reads = g_str_equal(tool, "Read");

    add_files(files, payload);
    if (files->len == 0)
        return has_run && (*text = todo_change(payload)) ? HOOK_TODOS : 0;
    if (!has_run)
        return reads ? HOOK_BEFORE_READ : HOOK_BEFORE_EDIT;
    *text = g_strdup(!reads ? tool : shows_part(payload) ? "part" : NULL);
    return reads ? HOOK_READ : HOOK_EDIT;
}

/* 0 for an event that does not matter. The caller frees what is put in `*text`. */
static enum hook_kind classify(const json_t *payload, GPtrArray *files, char **text)
{
    const char *event = hook_json_text(payload, "hook_event_name");
    const char *source = hook_json_text(payload, "source");

    if (g_str_equal(event, "PreToolUse") || g_str_equal(event, "PostToolUse"))
        return classify_tool(payload, g_str_equal(event, "PostToolUse"), files, text);
    if (g_str_equal(event, "PostToolUseFailure") && *hook_json_text(payload, "error") &&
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
    /* A subagent's prompt is not the user's, and must take no handoff. */
    if (g_str_equal(event, "UserPromptSubmit") && !*hook_json_text(payload, "agent_id"))
        return (*text = prompt_text(payload)) ? HOOK_PROMPT : 0;
    return g_str_equal(event, "SessionEnd") ? HOOK_END : 0;
}

gboolean hook_json_read(const struct client *client, json_t *payload, struct hook_event *event,
                        char ***paths)
{
    GPtrArray *files = g_ptr_array_new();

    if (client->translate_event)
        client->translate_event(payload);
    *event = (struct hook_event){.session = g_strdup(hook_json_text(payload, "session_id")),
                                 .subagent = g_strdup(hook_json_text(payload, "agent_id"))};
    event->kind = classify(payload, files, &event->text);
    g_ptr_array_add(files, NULL);
    *paths = (char **)g_ptr_array_free(files, FALSE);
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

char *hook_json_output(const struct client *client, enum hook_kind kind, const char *for_model,
                       const char *for_person)
{
    /* After these two Claude Code gives the model whatever is printed. */
    gboolean is_plain =
        client == &claude_client && (kind == HOOK_COMPACTED || kind == HOOK_RESUMED);

    if (!*for_person && (!*for_model || is_plain))
        return g_strdup(for_model);

    g_autoptr(json_t) output = json_object();
    g_autofree char *message = g_strchomp(g_strdup(for_person));
    if (*message)
        json_object_set_new(output, "systemMessage", json_string(message));
    if (*for_model)
        json_object_set_new(output, "hookSpecificOutput", model_part(kind, for_model));
    if (client->translate_answer)
        client->translate_answer(output);

    g_autofree char *line = json_dumps(output, JSON_COMPACT);
    return g_strconcat(line, "\n", NULL);
}
