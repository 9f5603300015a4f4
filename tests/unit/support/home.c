#include "support/home.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

int home_setup(void **state)
{
    struct home *home = g_new0(struct home, 1);
    g_autofree char *made = g_dir_make_tmp("batonfs-test-XXXXXX", NULL);

    assert_non_null(made);
    home->root = paths_resolve(made);
    g_auto(GStrv) environment = g_environ_setenv(NULL, "HOME", home->root, TRUE);
    home->paths = paths_new(environment, NULL);
    *state = home;
    return 0;
}

static int remove_one(const char *path, G_GNUC_UNUSED const struct stat *status,
                      G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

int home_teardown(void **state)
{
    struct home *home = *state;
    int result = nftw(home->root, remove_one, 16, FTW_DEPTH | FTW_PHYS);

    paths_unref(home->paths);
    g_free(home->root);
    g_free(home);
    return result;
}

const char *home_path(const struct home *home, const char *path)
{
    g_autofree char *whole = g_build_filename(home->root, path, NULL);

    return g_intern_string(whole);
}

void home_mkdir(const struct home *home, const char *path)
{
    assert_int_equal(g_mkdir_with_parents(home_path(home, path), 0755), 0);
}

static void make_parent(const struct home *home, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);

    home_mkdir(home, parent);
}

void home_write(const struct home *home, const char *path, const char *text)
{
    make_parent(home, path);
    assert_true(g_file_set_contents_full(home_path(home, path), text, -1, G_FILE_SET_CONTENTS_NONE,
                                         0644, NULL));
}

void home_link(const struct home *home, const char *path, const char *target)
{
    make_parent(home, path);
    assert_int_equal(symlink(home_path(home, target), home_path(home, path)), 0);
}

struct settings *home_settings(const struct home *home, const char *text)
{
    g_autoptr(GError) error = NULL;
    struct settings *settings = settings_parse(home->paths, text, &error);

    if (!settings)
        fail_msg("%s", error->message);
    return settings;
}

static gboolean set_flag(gpointer flag)
{
    *(gboolean *)flag = TRUE;
    return G_SOURCE_CONTINUE;
}

void run_until(const guint *count, guint goal)
{
    gboolean late = FALSE;
    guint deadline = g_timeout_add_seconds(10, set_flag, &late);

    while (*count < goal && !late)
        g_main_context_iteration(NULL, TRUE);
    g_source_remove(deadline);
    assert_false(late);
}
