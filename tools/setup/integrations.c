#include "tools/setup/integrations.h"

#include <unistd.h>

#include "store/base/path.h"
#include "tools/cli/user_file.h"
#include "tools/setup/templates.h"

const struct agent agents[AGENT_COUNT] = {
    [AGENT_CLAUDE] = {"claude", "Claude Code", "an import, hooks and two slash commands",
                      .sign = "sessions"},
    [AGENT_CODEX] = {"codex", "Codex", "hooks, a paragraph of instructions and a skill",
                     "CODEX_HOME", ".codex", "", "sessions"},
    [AGENT_GEMINI] = {"gemini", "Gemini CLI", "hooks and a skill", "GEMINI_CLI_HOME", "", ".gemini",
                      ""},
    [AGENT_OPENCODE] = {"opencode", "opencode", "a plugin and a skill", "XDG_CONFIG_HOME",
                        ".config", "opencode", ""},
    [AGENT_COPILOT] = {"copilot", "Copilot CLI", "hooks and a skill", "COPILOT_HOME", ".copilot",
                       "", ""},
};

#define SKILL SKILL_ITEM, &file_form, "SKILL.md", "~/.agents/skills/batonfs/SKILL.md", NULL

static const struct addition {
    int agent;
    const char *item;
    const struct edit_form *form;
    const char *template;
    const char *file;    /* in the agent's folder, or from "~" */
    const char *instead; /* a file that the agent reads in its place, if there is one */
} additions[] = {
    {AGENT_CLAUDE, "claude-md", &markdown_form, "CLAUDE.import", "CLAUDE.md", NULL},
    {AGENT_CLAUDE, "hooks", &json_form, "hooks.json", "settings.json", NULL},
    {AGENT_CLAUDE, "commands", &file_form, "commands/handoff.md", "commands/handoff.md", NULL},
    {AGENT_CLAUDE, "commands", &file_form, "commands/handoff-resume.md",
     "commands/handoff-resume.md", NULL},

    {AGENT_CODEX, "codex", &markdown_form, "AGENTS.paragraph.md", "AGENTS.md",
     "AGENTS.override.md"},
    {AGENT_CODEX, "codex", &json_form, "codex-hooks.json", "hooks.json", NULL},
    {AGENT_CODEX, SKILL},

    {AGENT_GEMINI, "gemini", &jsonc_form, "gemini-hooks.json", "settings.json", NULL},
    {AGENT_GEMINI, SKILL},

    {AGENT_OPENCODE, "opencode", &file_form, "opencode-plugin.ts", "plugins/batonfs.ts", NULL},
    {AGENT_OPENCODE, SKILL},

    {AGENT_COPILOT, "copilot", &file_form, "copilot-hooks.json", "hooks/batonfs.json", NULL},
    {AGENT_COPILOT, SKILL},
};

char *agent_folder(const struct agent *agent, const struct paths *paths)
{
    if (agent == &agents[AGENT_CLAUDE])
        return g_strdup(paths->client_dir);

    g_autofree char *base = paths_xdg_home(paths, agent->variable, agent->base);
    return g_canonicalize_filename(agent->folder, base);
}

/* An editor may run an agent that is not on the PATH. */
gboolean agent_is_installed(const struct agent *agent, const struct paths *paths)
{
    g_autofree char *program = g_find_program_in_path(agent->name);
    g_autofree char *folder = agent_folder(agent, paths);
    g_autofree char *sign = g_build_filename(folder, agent->sign, NULL);

    return program || access(sign, F_OK) == 0;
}

static char *file_of(const struct addition *addition, const struct paths *paths)
{
    g_autofree char *folder = agent_folder(&agents[addition->agent], paths);
    g_autofree char *other = addition->instead ? path_join(folder, addition->instead) : NULL;

    if (other && access(other, F_OK) == 0)
        return g_steal_pointer(&other);
    return *addition->file == '~' ? paths_expand(paths, addition->file)
                                  : path_join(folder, addition->file);
}

GPtrArray *agent_plan(const struct agent *agent, const struct settings *settings)
{
    GPtrArray *edits = edits_new();

    for (gsize i = 0; i < G_N_ELEMENTS(additions); i++) {
        const struct addition *addition = &additions[i];

        if (&agents[addition->agent] == agent)
            g_ptr_array_add(edits, edit_new(addition->item, addition->form,
                                            file_of(addition, settings->paths),
                                            template_render(addition->template, settings)));
    }
    return edits;
}

gboolean codex_awaits_trust(const struct settings *settings)
{
    g_autofree char *folder = agent_folder(&agents[AGENT_CODEX], settings->paths);
    g_autofree char *hooks_path = path_join(folder, "hooks.json");
    g_autofree char *config_path = path_join(folder, "config.toml");
    gboolean exists;
    g_autoptr(GString) hooks = user_file_read(hooks_path, &exists, NULL);
    g_autoptr(GString) config = user_file_read(config_path, &exists, NULL);

    return hooks && config &&
           g_regex_match_simple("batonfs.*hook'? codex", hooks->str, G_REGEX_RAW, 0) &&
           !strstr(config->str, "/hooks.json:session_start:");
}
