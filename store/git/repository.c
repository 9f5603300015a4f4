#include "store/git/repository.h"

#include <sys/stat.h>

#include "store/git/gitdirs.h"
#include "store/git/library.h"

/* Reading more would take longer than a caller waits. */
#define MAX_HASHED_BYTES (16 << 20)

/*
 * Before 1.6, libgit2 leaks 20 KiB for each line of the settings whenever it opens a worktree of
 * format 1, most of which it then refuses.
 */
static gboolean would_leak(const char *root)
{
    int major, minor, revision;
    int32_t format = 0;

    git_libgit2_version(&major, &minor, &revision);

    g_autoptr(Gitdirs) dirs = major == 1 && minor < 6 ? gitdirs_at(root, NULL) : NULL;
    g_autoptr(git_config) config = dirs ? repository_config_in(dirs->common) : NULL;
    return config && git_config_get_int32(&format, config, "core.repositoryformatversion") == 0 &&
           format > 0;
}

git_config *repository_config_in(const char *git_dir)
{
    g_autofree char *path = g_build_filename(git_dir, "config", NULL);
    git_config *config;

    git_library_start();
    return git_config_open_ondisk(&config, path) == 0 ? config : NULL;
}

git_repository *repository_open(const char *root)
{
    git_repository *repository;

    git_library_start();
    if (would_leak(root) ||
        git_repository_open_ext(&repository, root, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) != 0)
        return NULL;
    if (git_repository_is_bare(repository))
        g_clear_pointer(&repository, git_repository_free);
    return repository;
}

git_commit *repository_commit(git_repository *repository, const char *id)
{
    git_commit *commit;
    git_oid oid;

    return strlen(id) == GIT_OID_HEXSZ && git_oid_fromstr(&oid, id) == 0 &&
                   git_commit_lookup(&commit, repository, &oid) == 0
               ? commit
               : NULL;
}

git_commit *repository_tip(git_repository *repository, const char *reference)
{
    git_commit *commit;
    git_oid oid;

    return git_reference_name_to_id(&oid, repository, reference) == 0 &&
                   git_commit_lookup(&commit, repository, &oid) == 0
               ? commit
               : NULL;
}

char *repository_symbolic_target(git_repository *repository, const char *name, const char *prefix)
{
    g_autoptr(git_reference) reference = NULL;

    if (git_reference_lookup(&reference, repository, name) != 0)
        return NULL;
    const char *target = git_reference_symbolic_target(reference);
    return target && g_str_has_prefix(target, prefix) ? g_strdup(target + strlen(prefix)) : NULL;
}

/* A link's target; for a huge file, its size and mtime stand for its bytes. */
static char *stand_in(const char *file, const struct stat *status)
{
    if (S_ISLNK(status->st_mode))
        return g_file_read_link(file, NULL);
    return g_strdup_printf("%jd %jd", (intmax_t)status->st_size, (intmax_t)status->st_mtime);
}

git_oid repository_hash_file(git_repository *repository, const char *path)
{
    g_autofree char *file = g_strconcat(git_repository_workdir(repository), path, NULL);
    struct stat status;
    git_oid id = {0};

    if (lstat(file, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)))
        return id;
    if (S_ISREG(status.st_mode) && status.st_size <= MAX_HASHED_BYTES &&
        git_repository_hashfile(&id, repository, file, GIT_OBJECT_BLOB, path) == 0)
        return id;

    g_autofree char *text = stand_in(file, &status);
    git_odb_hash(&id, text ? text : "", text ? strlen(text) : 0, GIT_OBJECT_BLOB);
    return id;
}

git_oid repository_blob_in(const git_tree *tree, const char *path)
{
    git_oid blob = {0};
    git_tree_entry *entry;

    if (!tree || git_tree_entry_bypath(&entry, tree, path) != 0)
        return blob;
    if (git_tree_entry_type(entry) == GIT_OBJECT_BLOB)
        blob = *git_tree_entry_id(entry);
    git_tree_entry_free(entry);
    return blob;
}
