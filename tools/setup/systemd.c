#include "tools/setup/systemd.h"

#include "store/base/path.h"
#include "store/text/wording.h"
#include "tools/setup/login.h"
#include "tools/setup/templates.h"

#define PACKAGED_UNIT "/usr/lib/systemd/user/" UNIT_NAME
#define DROP_IN UNIT_NAME ".d/setup.conf"
#define HEADER "# Written by `batonfs setup`, and removed by `batonfs setup --undo`.\n"

/* What it printed, or NULL. `argument` is optional. */
static char *systemctl(const char *verb, const char *argument, GError **error)
{
    const char *argv[] = {"systemctl", "--user", verb, argument, NULL};
    g_autofree char *output = NULL, *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status;

    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      &complaint, &status, &cause))
        error_set(error, ENOENT, "%s", cause->message);
    else if (status != 0)
        error_set(error, EIO, "`systemctl --user %s` failed: %.*s", verb,
                  (int)strcspn(complaint, "\n"), complaint);
    else
        return g_steal_pointer(&output);
    return NULL;
}

gboolean systemd_control(const char *verb, GError **error)
{
    g_autofree char *output =
        systemctl(verb, g_str_equal(verb, "daemon-reload") ? NULL : UNIT_NAME, error);

    return output != NULL;
}

gboolean systemd_start(const char *verb, GError **error)
{
    systemd_control("reset-failed", NULL);
    if (systemd_control(verb, error))
        return TRUE;
    g_prefix_error(error, "see `journalctl --user -u batonfs`, since ");
    return FALSE;
}

static gboolean is_ours(const struct paths *paths, const char *folder)
{
    g_autofree char *named = paths_xdg_home(paths, "XDG_CONFIG_HOME", ".config");
    g_autofree char *usual = g_build_filename(paths->home, ".config", NULL);
    g_autofree char *real_named = paths_resolve_partly(named);
    g_autofree char *real_usual = paths_resolve_partly(usual);
    g_autofree char *real = paths_resolve_partly(folder);

    return g_str_equal(real, real_named) || g_str_equal(real, real_usual);
}

char *systemd_ask_folder(const struct paths *paths)
{
    static const char property[] = "UnitPath=", first[] = "/systemd/user.control";
    g_autofree char *output = systemctl("show", "--property=UnitPath", NULL);
    char *end = output && g_str_has_prefix(output, property) ? strstr(output, first) : NULL;

    if (!end)
        return NULL;
    *end = '\0';

    const char *config = output + strlen(property);
    config += *config == '"';
    return is_ours(paths, config) ? g_build_filename(config, "systemd/user", NULL) : NULL;
}

char *systemd_known_folder(const struct paths *paths)
{
    g_autoptr(EditRecord) record = edit_record_open(paths, NULL);
    g_autoptr(GPtrArray) edits = record ? edit_record_edits(record) : edits_new();
    g_autofree char *config = paths_xdg_home(paths, "XDG_CONFIG_HOME", ".config");

    for (guint i = 0; i < edits->len; i++) {
        const struct edit *edit = edits->pdata[i];

        if (g_str_has_suffix(edit->path, "/" DROP_IN))
            return g_strndup(edit->path, strlen(edit->path) - strlen("/" DROP_IN));
    }
    return g_build_filename(config, "systemd/user", NULL);
}

/* As one word of a unit file. */
static char *quote(const char *word)
{
    if (wording_needs_no_quotes(word))
        return g_strdup(word);

    g_autofree char *escaped = g_strescape(word, NULL);
    GString *quoted = g_string_new(NULL);
    g_string_printf(quoted, "\"%s\"", escaped);
    g_string_replace(quoted, "%", "%%", 0);
    return g_string_free(quoted, FALSE);
}

static char *render_unit(void)
{
    g_autofree char *program = template_program();
    g_autofree char *word = quote(program);
    GString *text = g_string_new(template_text("batonfs.service.in"));

    g_string_replace(text, "@BATONFS@", word, 0);
    return g_string_free(text, FALSE);
}

static char *render_drop_in(const struct paths *paths)
{
    g_auto(GStrv) variables = login_environment(paths, TRUE);
    GString *text = g_string_new(HEADER "[Service]\n");

    for (char **variable = variables; *variable; variable++) {
        g_autofree char *word = quote(*variable);

        g_string_append_printf(text, "Environment=%s\n", word);
    }
    return g_string_free(text, FALSE);
}

void systemd_plan(const struct paths *paths, const char *folder, GPtrArray *edits)
{
    g_autofree char *unit = render_unit();
    g_autofree char *packaged = NULL;

    if (!g_file_get_contents(PACKAGED_UNIT, &packaged, NULL, NULL) || !g_str_equal(packaged, unit))
        g_ptr_array_add(edits, edit_new(LOGIN_ITEM, &file_form, path_join(folder, UNIT_NAME),
                                        g_strconcat(HEADER, unit, NULL)));
    g_ptr_array_add(
        edits, edit_new(LOGIN_ITEM, &file_form, path_join(folder, DROP_IN), render_drop_in(paths)));
}

char *systemd_link(const char *folder)
{
    return path_join(folder, "default.target.wants/" UNIT_NAME);
}

gboolean systemd_is_enabled(const struct paths *paths)
{
    g_autofree char *folder = systemd_known_folder(paths);
    g_autofree char *link = systemd_link(folder);

    return g_file_test(link, G_FILE_TEST_EXISTS);
}

gboolean systemd_serves_us(const struct paths *paths)
{
    g_autofree char *folder = systemd_known_folder(paths);
    g_autoptr(GPtrArray) edits = edits_new();

    if (!systemd_is_enabled(paths))
        return FALSE;
    systemd_plan(paths, folder, edits);
    for (guint i = 0; i < edits->len; i++)
        if (edit_find(edits->pdata[i], NULL) != PRESENCE_EXACT)
            return FALSE;

    g_autofree char *asked = systemd_ask_folder(paths);
    return g_strcmp0(asked, folder) == 0;
}
