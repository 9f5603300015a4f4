#include "fs/config/paths.h"

#include <fcntl.h>

#include "fs/agents/claude_folders.h"
#include "store/base/path.h"
#include "store/plain/file.h"
#include "store/text/utf8.h"

char *paths_resolve(const char *path)
{
    g_auto(Fd) fd = fd_pin(AT_FDCWD, path, O_DIRECTORY);

    return fd >= 0 ? fd_target(fd) : NULL;
}

char *paths_resolve_partly(const char *path)
{
    char *real = paths_resolve(path);

    if (real)
        return real;
    g_autofree char *parent = g_path_get_dirname(path);
    if (strcmp(parent, path) == 0)
        return g_canonicalize_filename(path, NULL);

    g_autofree char *real_parent = paths_resolve_partly(parent);
    return g_canonicalize_filename(path_name(path), real_parent);
}

char *paths_expand(const struct paths *paths, const char *path)
{
    const char *rest = path_below(path, "~");

    if (rest)
        return g_canonicalize_filename(rest + strspn(rest, "/"), paths->home);
    return g_path_is_absolute(path) ? g_canonicalize_filename(path, "/") : NULL;
}

char *paths_show(const struct paths *paths, const char *path)
{
    g_autofree char *brief = path_abbreviate(path, paths->home);

    return text_escape(brief);
}

/* The XDG specification has a relative value ignored. */
static const char *absolute_or(const char *value, const char *fallback)
{
    return value && g_path_is_absolute(value) ? value : fallback;
}

static char *xdg_folder(char **environment, const char *variable, const char *home,
                        const char *fallback)
{
    g_autofree char *usual = g_build_filename(home, fallback, NULL);

    return g_build_filename(absolute_or(g_environ_getenv(environment, variable), usual), "batonfs",
                            NULL);
}

char *paths_xdg_home(const struct paths *paths, const char *variable, const char *fallback)
{
    return g_canonicalize_filename(absolute_or(g_getenv(variable), fallback), paths->home);
}

static char *find_client_dir(const struct paths *paths, char **environment)
{
    const char *value = g_environ_getenv(environment, CLAUDE_FOLDER_VARIABLE);
    const char *given = value && *value ? value : "~/" CLAUDE_FOLDER;
    g_autofree char *absolute = paths_expand(paths, given);

    return paths_resolve_partly(absolute ? absolute : given);
}

struct paths *paths_new(char **environment, GError **error)
{
    const char *home = g_environ_getenv(environment, "HOME");

    if (!home || !g_path_is_absolute(home)) {
        error_set(error, EINVAL, "HOME must be set to an absolute path");
        return NULL;
    }

    struct paths *paths = g_atomic_rc_box_new0(struct paths);
    g_autofree char *config_dir = xdg_folder(environment, "XDG_CONFIG_HOME", home, ".config");
    g_autofree char *data_dir = xdg_folder(environment, "XDG_DATA_HOME", home, ".local/share");

    paths->home = paths_resolve_partly(home);
    paths->client_dir = find_client_dir(paths, environment);
    paths->config = g_build_filename(config_dir, "config.ini", NULL);
    paths->data_dir = paths_resolve_partly(data_dir);
    paths->store = g_build_filename(paths->data_dir, "store.db", NULL);
    paths->lock = g_build_filename(paths->data_dir, "lock", NULL);
    paths->log = g_build_filename(paths->data_dir, "log", NULL);

    /* A hash, since a mount option cannot hold every path. */
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, paths->store, -1);
    paths->source = g_strdup_printf("batonfs-%.12s", hash);
    return paths;
}

struct paths *paths_ref(struct paths *paths)
{
    return g_atomic_rc_box_acquire(paths);
}

static void paths_clear(gpointer data)
{
    struct paths *paths = data;

    g_free(paths->home);
    g_free(paths->client_dir);
    g_free(paths->config);
    g_free(paths->data_dir);
    g_free(paths->store);
    g_free(paths->lock);
    g_free(paths->log);
    g_free(paths->source);
}

void paths_unref(struct paths *paths)
{
    g_atomic_rc_box_release_full(paths, paths_clear);
}
