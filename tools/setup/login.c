#include "tools/setup/login.h"

#include <pwd.h>
#include <unistd.h>

#include "fs/agents/claude_folders.h"
#include "store/base/bytes.h"
#include "store/base/path.h"
#include "tools/cli/say.h"
#include "tools/cli/whole_file.h"
#include "tools/setup/systemd.h"
#include "tools/setup/templates.h"

#define CHOICE_FILE "setup.login"

static const char *const method_names[] = {
    [LOGIN_NONE] = "none",
    [LOGIN_SYSTEMD] = "systemd",
    [LOGIN_PROFILE] = "profile",
    [LOGIN_AUTO] = "auto",
};

const char *login_name(enum login_method method)
{
    return method_names[method];
}

gboolean login_parse(const char *name, enum login_method *method)
{
    for (gsize i = 0; i < G_N_ELEMENTS(method_names); i++) {
        if (g_str_equal(method_names[i], name)) {
            *method = (enum login_method)i;
            return TRUE;
        }
    }
    return FALSE;
}

enum login_method login_recall_choice(const struct paths *paths)
{
    g_autofree char *path = path_join(paths->data_dir, CHOICE_FILE);
    g_autofree char *name = NULL;
    enum login_method method = LOGIN_AUTO;

    if (g_file_get_contents(path, &name, NULL, NULL))
        login_parse(name, &method);
    return method;
}

gboolean login_keep_choice(const struct paths *paths, enum login_method method, GError **error)
{
    g_autofree char *path = path_join(paths->data_dir, CHOICE_FILE);
    g_autoptr(GBytes) name = bytes_from_text(login_name(method));

    if (method != LOGIN_AUTO)
        return whole_file_write(path, name, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
    return unlink(path) == 0 || errno == ENOENT || failure_errno(error, "cannot remove %s", path);
}

char **login_environment(const struct paths *paths, gboolean all)
{
    static const struct {
        const char *name, *fallback;
    } variables[] = {
        {CLAUDE_FOLDER_VARIABLE, CLAUDE_FOLDER},
        {"XDG_CONFIG_HOME", ".config"},
        {"XDG_DATA_HOME", ".local/share"},
    };
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *name = variables[i].name, *given = g_getenv(name);
        gboolean is_set = given && *given;
        g_autofree char *value = is_set && !g_str_has_prefix(name, "XDG_")
                                     ? g_strdup(paths->client_dir)
                                     : paths_xdg_home(paths, name, variables[i].fallback);
        g_autofree char *assignment = g_strconcat(name, "=", value, NULL);

        if (is_set || all)
            g_strv_builder_add(builder, assignment);
    }
    return g_strv_builder_end(builder);
}

static const char *shell_name(void)
{
    const char *shell = g_getenv("SHELL");
    const struct passwd *user = shell && *shell ? NULL : getpwuid(getuid());

    return path_name(user ? user->pw_shell : shell ? shell : "sh");
}

/* bash reads only the first of these that exists. */
static char *find_bash_profile(const struct paths *paths)
{
    static const char *const names[] = {".bash_profile", ".bash_login"};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = path_join(paths->home, names[i]);

        if (access(path, F_OK) == 0)
            return g_steal_pointer(&path);
    }
    return path_join(paths->home, ".profile");
}

static char *find_profile(const struct paths *paths, const char *shell)
{
    g_autofree char *config = paths_xdg_home(paths, "XDG_CONFIG_HOME", ".config");
    g_autofree char *zsh_home = paths_xdg_home(paths, "ZDOTDIR", "");

    if (g_str_equal(shell, "bash"))
        return find_bash_profile(paths);
    if (g_str_equal(shell, "zsh"))
        return path_join(zsh_home, ".zprofile");
    if (g_str_equal(shell, "fish"))
        return path_join(config, "fish/conf.d/batonfs.fish");
    return path_join(paths->home, g_str_has_suffix(shell, "csh") ? ".login" : ".profile");
}

/* One line that every shell reads alike, and that is silent where the program is not installed. */
static char *render_command(const struct paths *paths, const char *shell)
{
    g_autofree char *program = template_program();
    g_autofree char *word = say_shell_path(paths, program);
    g_auto(GStrv) variables = login_environment(paths, FALSE);
    GString *line = g_string_new(g_str_equal(shell, "fish") ? "not status is-login || " : "");

    g_string_append_printf(line, "test ! -x %s || %s", word, variables[0] ? "env " : "");
    for (char **variable = variables; *variable; variable++) {
        g_autofree char *quoted = g_shell_quote(*variable);

        g_string_append_printf(line, "%s ", quoted);
    }
    g_string_append_printf(line, "%s mount >/dev/null\n", word);
    return g_string_free(line, FALSE);
}

void login_plan_profile(const struct paths *paths, GPtrArray *edits)
{
    g_autofree char *shell = g_strdup(shell_name());

    g_ptr_array_add(edits, edit_new(LOGIN_ITEM, &profile_form, find_profile(paths, shell),
                                    render_command(paths, shell)));
}

enum login_method login_find(const struct paths *paths)
{
    g_autoptr(GPtrArray) edits = edits_new();

    if (systemd_is_enabled(paths))
        return LOGIN_SYSTEMD;
    login_plan_profile(paths, edits);

    enum presence presence = edit_find(edits->pdata[0], NULL);
    return presence == PRESENCE_EXACT || presence == PRESENCE_OTHER ? LOGIN_PROFILE : LOGIN_NONE;
}
