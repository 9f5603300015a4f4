#include "store/git/checkout.h"

#include <fcntl.h>
#include <sys/sysmacros.h>

#include "store/base/bytes.h"
#include "store/base/path.h"
#include "store/base/timers.h"
#include "store/git/gitdirs.h"
#include "store/git/repository.h"
#include "store/git/spellings.h"
#include "store/git/url.h"
#include "store/git/worktree.h"
#include "store/os/fs.h"

#define MAX_SYMBOLIC_DEPTH 6
#define ON_BRANCH "ref: refs/heads/"

/* Inode numbers are reused, and device numbers can change at a reboot. Birth times do neither. */
static char *folder_key(const char *folder)
{
    struct fs_facts facts;

    if (!fs_examine(folder, &facts))
        return g_strconcat("git:", folder, NULL);
    if (facts.has_birth)
        return g_strdup_printf("git:%" G_GUINT64_FORMAT "@%lld.%09ld", facts.inode,
                               (long long)facts.birth.tv_sec, facts.birth.tv_nsec);
    return g_strdup_printf("git:%" G_GUINT64_FORMAT "@%u:%u", facts.inode, major(facts.device),
                           minor(facts.device));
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

static void name_project(struct checkout *checkout, const struct remote_url *remote,
                         struct file_stamps *file_stamps)
{
    g_auto(Spellings) spellings =
        remote->url ? spellings_find(remote, file_stamps) : (Spellings){0};
    const char *common = spellings.common;

    if (!common || !*common) {
        checkout->project = folder_key(remote->common_dir);
        checkout->name = g_strdup(path_name(checkout->main_root));
        return;
    }
    checkout->project = key_of_remote(common);
    checkout->name = g_strdup(path_name(*path_name(common) ? common : checkout->main_root));
    if (spellings.other && *spellings.other && g_ascii_strcasecmp(spellings.other, common) != 0)
        checkout->alias = key_of_remote(spellings.other);
}

static gboolean is_default_branch(struct repository *repository, const struct gitdirs *dirs,
                                  const char *remote, const char *branch,
                                  struct file_stamps *file_stamps)
{
    if (remote) {
        g_autofree char *prefix = g_strdup_printf("refs/remotes/%s/", remote);
        g_autofree char *head = g_strconcat(prefix, "HEAD", NULL);

        file_stamps_note(file_stamps, dirs->common, head);

        g_autofree char *chosen = repository_symbolic_target(repository, head, prefix);
        if (chosen)
            return g_str_equal(branch, chosen);
    }
    return g_str_equal(branch, "main") || g_str_equal(branch, "master");
}

/* The branch that HEAD is on, or NULL. Notes each reference on the way to its commit. */
static char *follow_head(struct repository *repository, const struct gitdirs *dirs,
                         struct file_stamps *file_stamps)
{
    g_autofree char *name = repository_symbolic_target(repository, "HEAD", "");
    char *branch = name && g_str_has_prefix(name, "refs/heads/")
                       ? g_strdup(name + strlen("refs/heads/"))
                       : NULL;

    for (int depth = 0; name && depth < MAX_SYMBOLIC_DEPTH; depth++) {
        file_stamps_note(file_stamps, dirs->common, name);
        text_replace(&name, repository_symbolic_target(repository, name, ""));
    }
    return branch;
}

/* In a reftable, only git can read it. */
static char *first_log_entry(struct repository *repository, gboolean is_reftable,
                             struct file_stamps *file_stamps)
{
    if (!is_reftable)
        return gitdirs_first_line(repository->git_dir, "logs/HEAD", file_stamps);

    struct program_call call = {.words = WORDS("log", "-g", "--no-show-signature", "--date=raw",
                                               "--format=%H %gD %gs", "HEAD", "--")};
    g_autoptr(GPtrArray) entries = program_list(repository->program, &call, '\n');
    return entries && entries->len > 0 ? g_ptr_array_steal_index(entries, entries->len - 1) : NULL;
}

static void read_head(struct checkout *checkout, struct repository *repository,
                      const struct gitdirs *dirs, git_config *config, const char *remote,
                      struct file_stamps *file_stamps)
{
    g_autofree char *storage = repository_setting(config, "extensions.refstorage");
    gboolean is_reftable = g_strcmp0(storage, "reftable") == 0;

    file_stamps_note(file_stamps, dirs->common,
                     is_reftable ? "reftable/tables.list" : "packed-refs");
    if (is_reftable)
        file_stamps_note(file_stamps, dirs->own, "reftable/tables.list");
    checkout->branch = follow_head(repository, dirs, file_stamps);
    checkout->commit = repository_resolve(repository, "HEAD");
    checkout->on_default_branch =
        checkout->branch &&
        is_default_branch(repository, dirs, remote, checkout->branch, file_stamps);

    g_autofree char *first_entry = first_log_entry(repository, is_reftable, file_stamps);
    if (first_entry)
        checkout->reflog_hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, first_entry, -1);
    if (repository->unsure)
        file_stamps_doubt(file_stamps);
}

static int is_include(const git_config_entry *entry, void *data G_GNUC_UNUSED)
{
    return g_str_has_prefix(entry->name, "include");
}

static struct checkout *place_of_repository(const struct gitdirs *dirs, const char *home,
                                            struct file_stamps *file_stamps)
{
    file_stamps_note(file_stamps, dirs->common, "config");

    g_autoptr(git_config) config = repository_config_in(dirs->common);
    g_autoptr(Repository) repository = repository_open_references(
        dirs, config, g_get_monotonic_time() + PATIENCE_WANTED_MS * G_TIME_SPAN_MILLISECOND);
    g_autofree char *remote = NULL;
    g_autofree char *url = config_remote(config, &remote);
    struct checkout *checkout = g_new0(struct checkout, 1);

    if (!config || git_config_foreach(config, is_include, NULL) != 0)
        file_stamps_doubt(file_stamps);
    checkout->is_git = TRUE;
    checkout->root = g_strdup(dirs->root);
    checkout->main_root = find_main_root(dirs, config);
    checkout->key = folder_key(dirs->own);
    name_project(checkout,
                 &(struct remote_url){url, checkout->main_root, home, repository, dirs->common},
                 file_stamps);
    read_head(checkout, repository, dirs, config, remote, file_stamps);
    return checkout;
}

struct checkout *checkout_find_stamped(const char *folder, const char *home,
                                       struct file_stamps *file_stamps)
{
    file_stamps_note(file_stamps, folder, NULL);
    if (g_str_equal(folder, home) || g_str_equal(folder, "/") ||
        !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return NULL;

    g_autoptr(Gitdirs) dirs = gitdirs_find(folder, home, file_stamps);
    return dirs ? place_of_repository(dirs, home, file_stamps) : checkout_of_path(folder);
}

struct checkout *checkout_find(const char *folder, const char *home)
{
    return checkout_find_stamped(folder, home, NULL);
}

static struct checkout *place_beyond(const char *folder)
{
    g_autofree char *root = g_strconcat("/(container)", folder, NULL);

    return checkout_of_path(root);
}

static struct checkout *repository_beyond(const char *root, const char *git_dir)
{
    struct checkout *checkout = place_beyond(root);
    g_autoptr(git_config) config = repository_config_in(git_dir);
    g_autofree char *remote = NULL;
    g_autofree char *url = config_remote(config, &remote);
    g_autofree char *spelling = url ? url_normalise(url, checkout->root) : NULL;
    g_autofree char *head = gitdirs_first_line(git_dir, "HEAD", NULL);
    gboolean has_remote = spelling && *path_name(spelling);

    checkout->is_git = TRUE;
    text_replace(&checkout->key, folder_key(git_dir));
    text_replace(&checkout->project,
                 has_remote ? key_of_remote(spelling) : g_strdup(checkout->key));
    if (has_remote)
        text_replace(&checkout->name, g_strdup(path_name(spelling)));
    if (head && g_str_has_prefix(head, ON_BRANCH)) {
        checkout->branch = g_strdup(head + strlen(ON_BRANCH));
        checkout->on_default_branch = is_default_branch(NULL, NULL, NULL, checkout->branch, NULL);
    }
    return checkout;
}

struct checkout *checkout_find_beyond(const char *prefix, const char *folder)
{
    g_autofree char *reached = g_strconcat(prefix, folder, NULL);
    g_autofree char *root = g_strdup(folder);

    if (!g_file_test(reached, G_FILE_TEST_IS_DIR))
        return NULL;
    for (; *root; *strrchr(root, '/') = '\0') {
        g_autofree char *git_dir = g_strconcat(prefix, root, "/.git", NULL);

        if (g_file_test(git_dir, G_FILE_TEST_IS_DIR))
            return repository_beyond(root, git_dir);
    }
    return place_beyond(folder);
}

struct checkout *checkout_of_path(const char *folder)
{
    struct checkout *checkout = g_new0(struct checkout, 1);

    checkout->project = g_strdup(folder);
    checkout->name = g_strdup(path_name(folder));
    checkout->key = g_strdup(folder);
    checkout->root = g_strdup(folder);
    checkout->main_root = g_strdup(folder);
    return checkout;
}

struct checkout *checkout_copy(const struct checkout *checkout)
{
    if (!checkout)
        return NULL;

    struct checkout *copy = g_memdup2(checkout, sizeof *checkout);
    char **strings[] = {&copy->project,     &copy->alias,        &copy->name,      &copy->key,
                        &copy->reflog_hash, &copy->root,         &copy->main_root, &copy->branch,
                        &copy->commit,      &copy->named_memory, &copy->named_in};
    for (gsize i = 0; i < G_N_ELEMENTS(strings); i++)
        *strings[i] = g_strdup(*strings[i]);
    return copy;
}

void checkout_free(struct checkout *checkout)
{
    if (!checkout)
        return;
    g_free(checkout->project);
    g_free(checkout->alias);
    g_free(checkout->named_memory);
    g_free(checkout->named_in);
    g_free(checkout->name);
    g_free(checkout->key);
    g_free(checkout->reflog_hash);
    g_free(checkout->root);
    g_free(checkout->main_root);
    g_free(checkout->branch);
    g_free(checkout->commit);
    g_free(checkout);
}

gboolean checkout_is_tracked(const char *folder)
{
    g_autoptr(Gitdirs) dirs = gitdirs_find(folder, "/", NULL);
    g_autoptr(Repository) repository =
        dirs ? repository_open(dirs->root, g_get_monotonic_time() +
                                               PATIENCE_WANTED_MS * G_TIME_SPAN_MILLISECOND)
             : NULL;
    g_autoptr(GPtrArray) tracked = repository ? worktree_tracked(repository) : NULL;

    for (guint i = 0; tracked && i < tracked->len; i++) {
        g_autofree char *file = g_build_filename(dirs->root, tracked->pdata[i], NULL);
        const char *inside = path_below(file, folder);

        if (inside && *inside)
            return TRUE;
    }
    return FALSE;
}

gboolean checkout_is_remote_key(const char *project)
{
    return *project != '/' && !g_str_has_prefix(project, "git:");
}
