#include "tools/setup/integrations.h"

#include "store/base/path.h"
#include "tools/cli/say.h"
#include "tools/setup/templates.h"

static void plan_import(const struct integration *integration, const struct settings *settings,
                        GPtrArray *edits)
{
    g_autofree char *folder = template_folder(settings);
    g_autofree char *brief = path_abbreviate(folder, settings->paths->home);
    GString *line = g_string_new(NULL);

    g_string_printf(line, "@%s/latest.md\n", brief);
    g_string_replace(line, " ", "\\ ", 0); /* the client ends the path at a bare space */
    g_ptr_array_add(edits, edit_new(integration->name, &markdown_form,
                                    path_join(settings->paths->client_dir, "CLAUDE.md"),
                                    g_string_free(line, FALSE)));
}

/* The program may have been copied somewhere without its faster companion. */
static char *hook_command_line(const struct paths *paths)
{
    g_autofree char *program = template_program();
    g_autofree char *companion = g_strconcat(program, "-hook", NULL);
    g_autofree char *word = say_shell_path(paths, program);

    if (g_file_test(companion, G_FILE_TEST_IS_EXECUTABLE))
        return say_shell_path(paths, companion);
    return g_strconcat(word, " hook", NULL);
}

static void plan_hooks(const struct integration *integration, const struct settings *settings,
                       GPtrArray *edits)
{
    g_autofree char *command = hook_command_line(settings->paths);
    g_autoptr(json_t) value = wire_from_text(command);
    g_autofree char *literal = json_dumps(value, JSON_ENCODE_ANY);
    GString *text = g_string_new(template_text("templates/hooks.json"));

    g_string_replace(text, "\"batonfs-hook\"", literal, 0);
    g_ptr_array_add(edits, edit_new(integration->name, &hooks_form,
                                    path_join(settings->paths->client_dir, "settings.json"),
                                    g_string_free(text, FALSE)));
}

static void plan_commands(const struct integration *integration, const struct settings *settings,
                          GPtrArray *edits)
{
    static const char *const names[] = {"commands/handoff.md", "commands/handoff-resume.md"};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *source = path_join("templates", names[i]);

        g_ptr_array_add(edits, edit_new(integration->name, &file_form,
                                        path_join(settings->paths->client_dir, names[i]),
                                        template_render(source, settings)));
    }
}

static void plan_codex(const struct integration *integration, const struct settings *settings,
                       GPtrArray *edits)
{
    g_autofree char *folder = paths_xdg_home(settings->paths, "CODEX_HOME", ".codex");

    g_ptr_array_add(edits,
                    edit_new(integration->name, &markdown_form, path_join(folder, "AGENTS.md"),
                             template_render("templates/AGENTS.paragraph.md", settings)));
}

const struct integration integrations[INTEGRATION_COUNT] = {
    {"claude-md", "Start each Claude Code session with its handoffs", plan_import},
    {"hooks", "Run batonfs's hooks in Claude Code", plan_hooks},
    {"commands", "Add the /handoff and /handoff-resume commands", plan_commands},
    {"codex", "Tell Codex about handoffs and memory", plan_codex},
};
