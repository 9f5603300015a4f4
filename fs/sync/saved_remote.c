#include "fs/sync/saved_remote.h"

#include <unistd.h>

#include "fs/config/datadir.h"
#include "store/git/remote.h"

static char *record_path(const struct paths *paths)
{
    return g_build_filename(paths->data_dir, "sync-remote", NULL);
}

void saved_remote_save(const struct paths *paths, const struct db_sync *saved)
{
    g_autofree char *path = record_path(paths);
    g_autofree char *text =
        saved->url ? g_strdup_printf("%s\n%s\n", saved->url, saved->branch) : NULL;
    g_autoptr(GError) error = NULL;

    if (!text)
        unlink(path);
    else if (!g_file_set_contents(path, text, -1, &error))
        g_warning("%s", error->message);
}

gboolean saved_remote_recover(const struct settings *settings, struct db_sync *saved)
{
    g_autofree char *path = record_path(settings->paths);
    g_autofree char *text = NULL;

    if (saved->branch || !g_file_get_contents(path, &text, NULL, NULL))
        return FALSE;

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    if (g_strv_length(lines) != 3 || !remote_check_url(lines[0], NULL))
        return FALSE;
    if (*settings->local_projects) {
        g_autofree char *word = g_shell_quote(lines[0]);
        g_autofree char *notice = g_strdup_printf(
            "Sync is off, since the new store does not know which projects [sync] local covered "
            "under a former remote. Check that setting, and run `batonfs sync %s`",
            word);

        datadir_add_notice(settings->paths, notice);
        return FALSE;
    }
    saved->url = g_strdup(lines[0]);
    saved->branch = g_strdup(lines[1]);
    return TRUE;
}
