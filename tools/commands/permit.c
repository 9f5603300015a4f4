/*
 * batonfs permit: the hook of `setup --allow`, for the clients whose rules cannot name one
 * project's memory. It approves a tool call that touches nothing but the handoffs folder and that
 * memory. Of any other call, and in any doubt, it says nothing, so the client asks as it would.
 */
#include <unistd.h>

#include "fs/config/settings.h"
#include "store/base/bytes.h"
#include "store/base/path.h"
#include "tools/cli/command.h"
#include "tools/cli/whole_file.h"

/* A path in which a shell expands only the "~". */
#define WORD "(?:~/(?:[\\w./-]|'[^'\\n]*')*+|/[\\w./-]*+|'/[^'\\n]*'|\"/[\\w ./-]*\")"
#define HEREDOC(before, after) "cat " before "<< ?'(\\w+)'" after "\\n(?:(?!\\1\\n).*+\\n)*+\\1\\n?"
#define TARGET ">>? ?" WORD

/* Adds the paths that a call touches. Adds none if it cannot tell. */
typedef void path_finder(const char *input, const struct paths *paths, GPtrArray *found);

static void add_path(const char *path, G_GNUC_UNUSED const struct paths *paths, GPtrArray *found)
{
    g_ptr_array_add(found, g_strdup(path));
}

/* Takes for a file's header more than a client does, never less. */
static void add_patched(const char *patch, G_GNUC_UNUSED const struct paths *paths,
                        GPtrArray *found)
{
    g_auto(GStrv) lines = g_strsplit(patch, "\n", -1);

    for (guint i = 0; g_str_has_prefix(patch, "*** Begin Patch\n") && lines[i]; i++) {
        const char *header = *lines[i] == '+' ? NULL : strstr(lines[i], "*** ");
        const char *colon = header ? strchr(header, ':') : NULL;

        if (colon)
            g_ptr_array_add(found, g_strstrip(g_strdup(colon + 1)));
    }
}

/* Of `cat FILE...`, or of `cat > FILE` with a quoted here-document and nothing after it. */
static void add_catted(const char *command, const struct paths *paths, GPtrArray *found)
{
    static const char *const forms[] = {
        "\\Acat(?: " WORD ")+\\z",
        "\\A" HEREDOC(TARGET " ", "") "\\z",
        "\\A" HEREDOC("", " " TARGET) "\\z",
    };
    g_autofree char *line = g_strndup(command, strcspn(command, "\n"));
    g_autoptr(GRegex) word = g_regex_new(WORD, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    gboolean is_known = FALSE;

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        is_known |= g_regex_match_simple(forms[i], command, G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0);
    g_regex_match(word, line, 0, &match);
    for (; is_known && g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *quoted = g_match_info_fetch(match, 0);
        g_autofree char *path = g_shell_unquote(quoted, NULL);

        g_ptr_array_add(found,
                        *path == '~' ? g_strconcat(paths->home, path + 1, NULL) : g_strdup(path));
    }
}

static const struct asker {
    const char *name;
    const char *tool_key, *input_key; /* members of its request */
    const char *approval;
    struct tool {
        const char *name;
        const char *key; /* in the input; NULL for all of it */
        path_finder *find;
    } tools[6];
} clients[] = {
    /* Not its shell: what it asks for there is to leave the sandbox, with a shell of its choice. */
    {"codex",
     "tool_name",
     "tool_input",
     "{\"hookSpecificOutput\": {\"hookEventName\": \"PermissionRequest\", "
     "\"decision\": {\"behavior\": \"allow\"}}}",
     {{"apply_patch", "command", add_patched}}},
    {"copilot",
     "toolName",
     "toolArgs",
     "{\"permissionDecision\": \"allow\"}",
     {{"view", "path", add_path},
      {"create", "path", add_path},
      {"edit", "path", add_path},
      {"apply_patch", NULL, add_patched},
      {"bash", "command", add_catted}}},
};

/* Where a path leads, also one that is yet to be made. NULL if a client might see that otherwise.
 */
static char *destination(const char *path)
{
    char *real = realpath(path, NULL);

    if (!g_path_is_absolute(path) || strstr(path, "/..")) {
        free(real);
        return NULL;
    }
    if (real || errno != ENOENT || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return real;

    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *real_parent = destination(parent);
    return real_parent ? path_join(real_parent, path_name(path)) : NULL;
}

static gboolean are_ours(GPtrArray *touched, const struct settings *settings)
{
    g_autofree char *link = path_join(settings->handoffs_folder, ".baton/memory");
    g_autofree char *handoffs = realpath(settings->handoffs_folder, NULL);
    g_autofree char *memory = realpath(link, NULL);

    for (guint i = 0; i < touched->len; i++) {
        g_autofree char *real = destination(touched->pdata[i]);

        if (!real || !handoffs ||
            !(path_below(real, handoffs) || (memory && path_below(real, memory))))
            return FALSE;
    }
    return touched->len > 0;
}

static gboolean approves(const struct asker *client, const json_t *request, struct paths *paths)
{
    g_autoptr(Settings) settings = settings_load(paths, NULL);
    g_autoptr(GPtrArray) touched = g_ptr_array_new_with_free_func(g_free);
    const json_t *input = json_object_get(request, client->input_key);

    for (const struct tool *tool = client->tools; tool->name; tool++) {
        const char *text = json_string_value(tool->key ? json_object_get(input, tool->key) : input);

        if (text && g_str_equal(tool->name, wire_get_text(request, client->tool_key)))
            tool->find(text, paths, touched);
    }
    /* .baton/memory leads to the memory of the project that its caller is in. */
    return settings && chdir(wire_get_text(request, "cwd")) == 0 && are_ours(touched, settings);
}

static int run(struct invocation *invocation)
{
    const struct asker *client = NULL;

    if (!command_parse(invocation, NULL, 1))
        return EXIT_USAGE;
    for (gsize i = 0; invocation->count && i < G_N_ELEMENTS(clients); i++)
        if (g_str_equal(clients[i].name, invocation->operands[0]))
            client = &clients[i];
    if (!client)
        return command_misused(invocation, "name the client: codex or copilot");

    g_autoptr(GBytes) input = whole_file_read_fd(STDIN_FILENO, NULL);
    g_autofree char *text = input ? bytes_to_text(input) : NULL;
    g_autoptr(json_t) request = json_loads(text, 0, NULL);
    if (approves(client, request, invocation->paths))
        puts(client->approval);
    return EXIT_SUCCESS;
}

const struct command permit_command = {
    .name = "permit",
    .synopsis = "codex|copilot < REQUEST",
    .summary = "Approve, as a hook, a tool call that touches only handoffs and memory.",
    .is_silent = TRUE,
    .run = run,
};
