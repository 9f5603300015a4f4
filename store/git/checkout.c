#include "store/git/checkout.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "store/base/bytes.h"
#include "store/base/path.h"
#include "store/git/gitdirs.h"
#include "store/git/repository.h"
#include "store/git/spellings.h"
#include "store/git/worktree.h"

#define MAX_SYMBOLIC_DEPTH 6
#define PATIENCE (4 * G_TIME_SPAN_SECOND)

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

static char *find_main_root(const struct gitdirs *dirs, git_config *config)
{
    if (g_str_equal(dirs->own, dirs->common))
        return g_strdup(dirs->root);
    if (g_str_equal(path_name(dirs->common), ".git"))
        return g_path_get_dirname(dirs->common);

    /* A submodule names its main worktree. A bare repository has none, and stands for it. */
    g_autofree char *worktree = repository_setting(config, "core.worktree");
    char *root = worktree ? gitdirs_follow(dirs->common, worktree) : NULL;
    return root ? root : g_strdup(dirs->common);
}

/* Forges ignore letter case, so people clone under several. NULL stays NULL. */
static char *key_of_remote(const char *remote)
{
    return !remote || g_str_has_prefix(remote, "file://") ? g_strdup(remote)
                                                          : g_ascii_strdown(remote, -1);
}

static void name_project(struct place *place, const struct remote_url *remote,
                         struct witness *witness)
{
    g_auto(Spellings) spellings = remote->url ? spellings_find(remote, witness) : (Spellings){0};
    const char *common = spellings.common;

    if (!common || !*common) {
        place->project = folder_key(remote->common_dir);
        place->name = g_strdup(path_name(place->main_root));
        return;
    }
    place->project = key_of_remote(common);
    place->name = g_strdup(path_name(*path_name(common) ? common : place->main_root));
    if (spellings.other && *spellings.other && g_ascii_strcasecmp(spellings.other, common) != 0)
        place->alias = key_of_remote(spellings.other);
}

static gboolean is_default_branch(struct repository *repository, const struct gitdirs *dirs,
                                  const char *remote, const char *branch, struct witness *witness)
{
    if (remote) {
        g_autofree char *prefix = g_strdup_printf("refs/remotes/%s/", remote);
        g_autofree char *head = g_strconcat(prefix, "HEAD", NULL);

        witness_note(witness, dirs->common, head);

        g_autofree char *chosen = repository_symbolic_target(repository, head, prefix);
        if (chosen)
            return g_str_equal(branch, chosen);
    }
    return g_str_equal(branch, "main") || g_str_equal(branch, "master");
}

/* The branch that HEAD is on, or NULL. Notes each reference on the way to its commit. */
static char *follow_head(struct repository *repository, const struct gitdirs *dirs,
                         struct witness *witness)
{
    g_autofree char *name = repository_symbolic_target(repository, "HEAD", "");
    char *branch = name && g_str_has_prefix(name, "refs/heads/")
                       ? g_strdup(name + strlen("refs/heads/"))
                       : NULL;

    for (int depth = 0; name && depth < MAX_SYMBOLIC_DEPTH; depth++) {
        witness_note(witness, dirs->common, name);
        text_replace(&name, repository_symbolic_target(repository, name, ""));
    }
    return branch;
}

/* In a reftable, only git can read it. */
static char *first_log_entry(struct repository *repository, gboolean is_reftable,
                             struct witness *witness)
{
    if (!is_reftable)
        return gitdirs_first_line(repository->git_dir, "logs/HEAD", witness);

    struct program_call call = {.words = WORDS("log", "-g", "--no-show-signature", "--date=raw",
                                               "--format=%H %gD %gs", "HEAD", "--")};
    g_autoptr(GPtrArray) entries = program_list(repository->program, &call, '\n');
    return entries && entries->len > 0 ? g_ptr_array_steal_index(entries, entries->len - 1) : NULL;
}

static void read_head(struct place *place, struct repository *repository,
                      const struct gitdirs *dirs, git_config *config, const char *remote,
                      struct witness *witness)
{
    g_autofree char *storage = repository_setting(config, "extensions.refstorage");
    gboolean is_reftable = g_strcmp0(storage, "reftable") == 0;

    witness_note(witness, dirs->common, is_reftable ? "reftable/tables.list" : "packed-refs");
    if (is_reftable)
        witness_note(witness, dirs->own, "reftable/tables.list");
    place->branch = follow_head(repository, dirs, witness);
    place->commit = repository_resolve(repository, "HEAD");
    place->on_default_branch =
        place->branch && is_default_branch(repository, dirs, remote, place->branch, witness);

    g_autofree char *first_entry = first_log_entry(repository, is_reftable, witness);
    if (first_entry)
        place->birthmark = g_compute_checksum_for_string(G_CHECKSUM_SHA256, first_entry, -1);
    if (repository->unsure)
        witness_doubt(witness);
}

static int is_include(const git_config_entry *entry, void *data G_GNUC_UNUSED)
{
    return g_str_has_prefix(entry->name, "include");
}

static struct place *place_of_repository(const struct gitdirs *dirs, const char *home,
                                         struct witness *witness)
{
    witness_note(witness, dirs->common, "config");

    g_autoptr(git_config) config = repository_config_in(dirs->common);
    g_autoptr(Repository) repository =
        repository_open_references(dirs, config, g_get_monotonic_time() + PATIENCE);
    g_autofree char *remote = NULL;
    g_autofree char *url = config_remote(config, &remote);
    struct place *place = g_new0(struct place, 1);

    if (!config || git_config_foreach(config, is_include, NULL) != 0)
        witness_doubt(witness);
    place->is_git = TRUE;
    place->root = g_strdup(dirs->root);
    place->main_root = find_main_root(dirs, config);
    place->checkout = folder_key(dirs->own);
    name_project(place, &(struct remote_url){url, place->main_root, home, repository, dirs->common},
                 witness);
    read_head(place, repository, dirs, config, remote, witness);
    return place;
}

struct place *place_find_witnessed(const char *folder, const char *home, struct witness *witness)
{
    witness_note(witness, folder, NULL);
    if (g_str_equal(folder, home) || g_str_equal(folder, "/") ||
        !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return NULL;

    g_autoptr(Gitdirs) dirs = gitdirs_find(folder, home, witness);
    return dirs ? place_of_repository(dirs, home, witness) : place_of_path(folder);
}

struct place *place_find(const char *folder, const char *home)
{
    return place_find_witnessed(folder, home, NULL);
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
    char **strings[] = {&copy->project,   &copy->alias,     &copy->name,
                        &copy->checkout,  &copy->birthmark, &copy->root,
                        &copy->main_root, &copy->branch,    &copy->commit};
    for (gsize i = 0; i < G_N_ELEMENTS(strings); i++)
        *strings[i] = g_strdup(*strings[i]);
    return copy;
}

void place_free(struct place *place)
{
    if (!place)
        return;
    g_free(place->project);
    g_free(place->alias);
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
    g_autoptr(Gitdirs) dirs = gitdirs_find(folder, "/", NULL);
    g_autoptr(Repository) repository =
        dirs ? repository_open(dirs->root, g_get_monotonic_time() + PATIENCE) : NULL;
    g_autoptr(GPtrArray) tracked = repository ? worktree_tracked(repository) : NULL;

    for (guint i = 0; tracked && i < tracked->len; i++) {
        g_autofree char *file = g_build_filename(dirs->root, tracked->pdata[i], NULL);
        const char *inside = path_below(file, folder);

        if (inside && *inside)
            return TRUE;
    }
    return FALSE;
}

gboolean place_is_remote_key(const char *project)
{
    return *project != '/' && !g_str_has_prefix(project, "git:");
}
