#include "store/git/place.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "store/base/path.h"
#include "store/git/library.h"
#include "store/git/repository.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config_iterator, git_config_iterator_free)

/* Found without libgit2, which refuses repositories that use extensions it does not know. */
typedef struct layout {
    char *root;
    char *git_dir;    /* this worktree's */
    char *common_dir; /* the main worktree's */
} Layout;

static void layout_free(struct layout *layout)
{
    g_free(layout->root);
    g_free(layout->git_dir);
    g_free(layout->common_dir);
    g_free(layout);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

static char *read_first_line(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    FILE *file = fopen(path, "re");
    char line[PATH_MAX];

    if (!file)
        return NULL;
    char *result = fgets(line, sizeof line, file) ? g_strndup(line, strcspn(line, "\r\n")) : NULL;
    fclose(file);
    return result;
}

/* The real path of `path`, which is absolute or relative to `base`; NULL if there is none. */
static char *follow(const char *base, const char *path)
{
    g_autofree char *full = g_build_filename(*path == '/' ? "/" : base, path, NULL);

    return realpath(full, NULL);
}

static struct layout *layout_at(const char *root)
{
    g_autofree char *link = read_first_line(root, ".git");
    gboolean linked = link && g_str_has_prefix(link, "gitdir: ");
    g_autofree char *git_dir = follow(root, linked ? link + strlen("gitdir: ") : ".git");
    g_autofree char *head = git_dir ? read_first_line(git_dir, "HEAD") : NULL;

    if (!head)
        return NULL;

    g_autofree char *common = read_first_line(git_dir, "commondir");
    char *common_dir = common ? follow(git_dir, common) : NULL;
    struct layout *layout = g_new(struct layout, 1);

    layout->root = g_strdup(root);
    layout->git_dir = g_strdup(git_dir);
    layout->common_dir = common_dir ? common_dir : g_strdup(git_dir);
    return layout;
}

/* The nearest repository at or above `folder`, and below both `ceiling` and "/". */
static struct layout *layout_find(const char *folder, const char *ceiling)
{
    g_autofree char *root = g_strdup(folder);

    while (*root == '/' && !g_str_equal(root, ceiling)) {
        struct layout *layout = layout_at(root);

        if (layout)
            return layout;
        *strrchr(root, '/') = '\0';
    }
    return NULL;
}

/* Inode numbers are reused, and device numbers can change at a reboot. Birth times do neither. */
static char *folder_key(const char *folder)
{
    struct statx status;

    if (statx(AT_FDCWD, folder, 0, STATX_INO | STATX_BTIME, &status) != 0)
        return g_strconcat("git:", folder, NULL);
    if (status.stx_mask & STATX_BTIME)
        return g_strdup_printf("git:%llu@%lld.%09u", (unsigned long long)status.stx_ino,
                               (long long)status.stx_btime.tv_sec, status.stx_btime.tv_nsec);
    return g_strdup_printf("git:%llu@%u:%u", (unsigned long long)status.stx_ino,
                           status.stx_dev_major, status.stx_dev_minor);
}

/* Drops trailing slashes and ".git", in place. */
static char *trim_repository_path(char *path)
{
    gsize length = strlen(path);

    while (length && path[length - 1] == '/')
        path[--length] = '\0';
    if (g_str_has_suffix(path, ".git"))
        path[length -= strlen(".git")] = '\0';
    while (length && path[length - 1] == '/')
        path[--length] = '\0';
    return path;
}

/* From "user:password@host:port". Forges serve ssh on port 443 under a name of its own. */
static char *host_of(const char *authority)
{
    static const char *const aliases[] = {"ssh.", "altssh.", "www."};
    const char *at = strrchr(authority, '@');
    const char *host = at ? at + 1 : authority;

    if (*host == '[')
        return g_strndup(host + 1, strcspn(host + 1, "]"));
    for (gsize i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (g_str_has_prefix(host, aliases[i]))
            host += strlen(aliases[i]);
    return g_strndup(host, strcspn(host, ":"));
}

/* In scp's spelling, "[user@]host:path", the colon that ends the host; else NULL. */
static const char *scp_colon(const char *url)
{
    const char *mark = url + strcspn(url, "[:/");

    if (*mark == '[')
        mark = strchr(mark, ']');
    if (mark)
        mark += strcspn(mark, ":/");
    return mark && *mark == ':' ? mark : NULL;
}

/* "host/path", or "file:///path" for a remote on this machine. */
static char *normalise_remote(const char *url, const char *main_root)
{
    const char *scheme_end = strstr(url, "://");
    const char *start = scheme_end ? scheme_end + strlen("://") : url;
    const char *end = scheme_end ? start + strcspn(start, "/") : scp_colon(url);

    if (!end || g_str_has_prefix(url, "file://")) {
        g_autofree char *local = g_canonicalize_filename(start, main_root);

        return g_strconcat("file://", trim_repository_path(local), NULL);
    }

    g_autofree char *authority = g_strndup(start, (gsize)(end - start));
    g_autofree char *host = host_of(authority);
    const char *rest = end + strspn(end, ":/");

    if (g_str_has_prefix(rest, "~/"))
        rest += strlen("~/");
    g_autofree char *path = g_strndup(rest, strcspn(rest, "?#"));
    return trim_repository_path(g_strconcat(host, "/", path, NULL));
}

static char *config_string(git_config *config, const char *name)
{
    git_config_entry *entry;

    if (!config || git_config_get_entry(&entry, config, name) != 0)
        return NULL;
    char *value = g_strdup(entry->value);
    git_config_entry_free(entry);
    return value;
}

/* NAME, if the entry gives a value to remote.NAME.url. */
static char *remote_of_entry(const git_config_entry *entry)
{
    if (!entry->value || !*entry->value || !g_pattern_match_simple("remote.?*.url", entry->name))
        return NULL;
    return g_strndup(entry->name + strlen("remote."), strlen(entry->name) - strlen("remote..url"));
}

/* The first URL of origin, else of the first remote. Sets `*name` to that remote's. */
static char *config_remote(git_config *config, char **name)
{
    g_autoptr(git_config_iterator) entries = NULL;
    git_config_entry *entry;
    char *url = NULL;

    /* Not the iterator that takes a pattern: libgit2 1.5 leaks 20 KB for each entry it skips. */
    if (!config || git_config_iterator_new(&entries, config) != 0)
        return NULL;
    while (g_strcmp0(*name, "origin") != 0 && git_config_next(&entry, entries) == 0) {
        g_autofree char *remote = remote_of_entry(entry);

        if (!remote || (url && !g_str_equal(remote, "origin")))
            continue;
        g_free(url);
        g_free(*name);
        url = g_strdup(entry->value);
        *name = g_steal_pointer(&remote);
    }
    return url;
}

static char *find_main_root(const struct layout *layout, git_config *config)
{
    if (g_str_equal(layout->git_dir, layout->common_dir))
        return g_strdup(layout->root);
    if (g_str_equal(path_name(layout->common_dir), ".git"))
        return g_path_get_dirname(layout->common_dir);

    /* A submodule names its main worktree. A bare repository has none, and stands for it. */
    g_autofree char *worktree = config_string(config, "core.worktree");
    char *root = worktree ? follow(layout->common_dir, worktree) : NULL;
    return root ? root : g_strdup(layout->common_dir);
}

static void name_project(struct place *place, const struct layout *layout, const char *url)
{
    g_autofree char *remote = url ? normalise_remote(url, place->main_root) : NULL;

    if (!remote || !*remote) {
        place->project = folder_key(layout->common_dir);
        place->name = g_strdup(path_name(place->main_root));
        return;
    }

    /* Forges ignore letter case, so people clone under several. */
    place->project =
        g_str_has_prefix(remote, "file://") ? g_strdup(remote) : g_ascii_strdown(remote, -1);
    place->name = g_strdup(path_name(*path_name(remote) ? remote : place->main_root));
}

static gboolean is_default_branch(git_repository *repository, const char *remote,
                                  const char *branch)
{
    if (remote) {
        g_autofree char *prefix = g_strdup_printf("refs/remotes/%s/", remote);
        g_autofree char *head = g_strconcat(prefix, "HEAD", NULL);
        g_autofree char *chosen = repository_symbolic_target(repository, head, prefix);

        if (chosen)
            return g_str_equal(branch, chosen);
    }
    return g_str_equal(branch, "main") || g_str_equal(branch, "master");
}

static void read_head(struct place *place, const char *git_dir, const char *remote)
{
    g_autoptr(git_repository) repository = NULL;
    git_oid commit;

    if (git_repository_open_bare(&repository, git_dir) != 0)
        return;
    if (git_reference_name_to_id(&commit, repository, "HEAD") == 0)
        place->commit = g_strdup(git_oid_tostr_s(&commit));
    place->branch = repository_symbolic_target(repository, "HEAD", "refs/heads/");
    place->on_default_branch =
        place->branch && is_default_branch(repository, remote, place->branch);
}

static struct place *place_of_repository(const struct layout *layout)
{
    g_autofree char *config_path = g_build_filename(layout->common_dir, "config", NULL);
    g_autoptr(git_config) config = NULL;

    git_library_start();
    if (git_config_open_ondisk(&config, config_path) != 0)
        config = NULL;

    g_autofree char *remote = NULL;
    g_autofree char *url = config_remote(config, &remote);
    g_autofree char *first_entry = read_first_line(layout->git_dir, "logs/HEAD");
    struct place *place = g_new0(struct place, 1);

    place->is_git = TRUE;
    place->root = g_strdup(layout->root);
    place->main_root = find_main_root(layout, config);
    place->checkout = folder_key(layout->git_dir);
    if (first_entry)
        place->birthmark = g_compute_checksum_for_string(G_CHECKSUM_SHA256, first_entry, -1);
    name_project(place, layout, url);
    read_head(place, layout->git_dir, remote);
    return place;
}

struct place *place_find(const char *folder, const char *home)
{
    if (g_str_equal(folder, home) || g_str_equal(folder, "/") ||
        !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return NULL;

    g_autoptr(Layout) layout = layout_find(folder, home);
    return layout ? place_of_repository(layout) : place_of_path(folder);
}

struct place *place_of_path(const char *folder)
{
    struct place *place = g_new0(struct place, 1);

    place->project = g_strdup(folder);
    place->name = g_strdup(path_name(folder));
    place->checkout = g_strdup(folder);
    place->root = g_strdup(folder);
    place->main_root = g_strdup(folder);
    return place;
}

struct place *place_copy(const struct place *place)
{
    if (!place)
        return NULL;

    struct place *copy = g_memdup2(place, sizeof *place);
    char **strings[] = {&copy->project, &copy->name,      &copy->checkout, &copy->birthmark,
                        &copy->root,    &copy->main_root, &copy->branch,   &copy->commit};
    for (gsize i = 0; i < G_N_ELEMENTS(strings); i++)
        *strings[i] = g_strdup(*strings[i]);
    return copy;
}

void place_free(struct place *place)
{
    if (!place)
        return;
    g_free(place->project);
    g_free(place->name);
    g_free(place->checkout);
    g_free(place->birthmark);
    g_free(place->root);
    g_free(place->main_root);
    g_free(place->branch);
    g_free(place->commit);
    g_free(place);
}

gboolean place_is_tracked(const char *folder)
{
    g_autoptr(Layout) layout = layout_find(folder, "/");

    if (!layout)
        return FALSE;

    g_autofree char *index_path = g_build_filename(layout->git_dir, "index", NULL);
    const char *inside = path_below(folder, layout->root);
    g_autofree char *prefix = g_strconcat(inside, *inside ? "/" : "", NULL);
    g_autoptr(git_index) index = NULL;

    git_library_start();
    return git_index_open(&index, index_path) == 0 &&
           git_index_find_prefix(NULL, index, prefix) == 0;
}

gboolean place_is_remote_key(const char *project)
{
    return *project != '/' && !g_str_has_prefix(project, "git:");
}
