#include "store/git/sha256_remote.h"

#include <fcntl.h>
#include <unistd.h>

#include "store/git/program.h"
#include "store/git/repository.h"
#include "store/git/sync_repo.h"

#define OUTGOING "refs/outgoing"

/* Each repository's list of the commits that have been copied, numbered alike in both. */
#define MARKS "copied"
#define MARKS_AGREE "copied-alike"

struct pair {
    sha256_remote_git_func git;
    struct remote sync_repo, twin;

    const char *const *fetch; /* or NULL for a push */
    const char *commit, *target;
};

static gboolean run(const struct pair *pair, const struct remote *in, const char *const *words,
                    GError **error)
{
    return pair->git(in, words, -1, -1, error);
}

static gboolean copy_unmarked(const struct pair *pair, const struct remote *from,
                              const struct remote *to, const char *revisions, GError **error)
{
    g_autofree char *path = g_build_filename(pair->twin.sync_repo, "stream", NULL);
    g_autofree char *read_from =
        g_strdup_printf("--import-marks-if-exists=%s/" MARKS, from->sync_repo);
    g_autofree char *write_from = g_strdup_printf("--export-marks=%s/" MARKS, from->sync_repo);
    g_autofree char *read_to = g_strdup_printf("--import-marks-if-exists=%s/" MARKS, to->sync_repo);
    g_autofree char *write_to = g_strdup_printf("--export-marks=%s/" MARKS, to->sync_repo);
    int stream = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

    if (stream < 0)
        return failure_errno(error, "cannot make %s", path);
    unlink(path);

    gboolean ok =
        pair->git(from,
                  WORDS("fast-export", "--reencode=no", "--signed-tags=strip", read_from,
                        write_from, revisions),
                  -1, stream, error) &&
        (lseek(stream, 0, SEEK_SET) == 0 || failure_errno(error, "cannot read %s", path)) &&
        pair->git(to, WORDS("fast-import", "--quiet", "--force", read_to, write_to), stream, -1,
                  error);
    close(stream);
    return ok;
}

static void forget_marks(const struct remote *repository)
{
    g_autofree char *path = g_build_filename(repository->sync_repo, MARKS, NULL);

    unlink(path);
}

/* After a copy that failed or was cut short, the next one starts from the first commit. */
static gboolean copy(const struct pair *pair, const struct remote *from, const struct remote *to,
                     const char *revisions, GError **error)
{
    g_autofree char *agree = g_build_filename(pair->twin.sync_repo, MARKS_AGREE, NULL);

    if (unlink(agree) != 0) {
        forget_marks(from);
        forget_marks(to);
    }
    if (!copy_unmarked(pair, from, to, revisions, error))
        return FALSE;
    g_file_set_contents(agree, "", 0, NULL);
    return TRUE;
}

static int remove_reference(const char *name, void *library)
{
    return git_reference_remove(library, name);
}

/* A copy only sets branches, and would leave those that the remote no longer has. */
static gboolean remove_branches(const char *sync_repo, GError **error)
{
    g_autoptr(git_repository) library = NULL;

    return (git_repository_open_bare(&library, sync_repo) == 0 &&
            git_reference_foreach_glob(library, SYNC_REPO_OUR_BRANCHES "*", remove_reference,
                                       library) == 0) ||
           failure(error, EUCLEAN, "cannot renew the branches of the sync repository");
}

static gboolean push(const struct pair *pair, const struct remote *from, const char *source,
                     GError **error)
{
    g_autofree char *refspec = g_strconcat(source, ":", pair->target, NULL);

    return run(pair, from, WORDS("push", "--quiet", "--", from->url, refspec), error);
}

static gboolean exchange(const struct pair *pair, gboolean by_twin, GError **error)
{
    const struct remote *sync_repo = &pair->sync_repo, *twin = &pair->twin;

    if (!by_twin)
        return pair->fetch ? run(pair, sync_repo, pair->fetch, error)
                           : push(pair, sync_repo, pair->commit, error);
    if (!run(pair, twin,
             WORDS("init", "--quiet", "--bare", "--template=", "--object-format=sha256"), error))
        return FALSE;
    if (pair->fetch)
        return run(pair, twin, pair->fetch, error) &&
               remove_branches(sync_repo->sync_repo, error) &&
               copy(pair, twin, sync_repo, "--glob=" SYNC_REPO_OUR_BRANCHES "*", error);
    return run(pair, sync_repo, WORDS("update-ref", OUTGOING, pair->commit), error) &&
           copy(pair, sync_repo, twin, OUTGOING, error) && push(pair, twin, OUTGOING, error);
}

/* As a fetch says it, a push, and an older push to an empty remote. */
static gboolean is_other_hash(const GError *cause)
{
    return strstr(cause->message, "mismatched algorithms") ||
           strstr(cause->message, "hash algorithm") || strstr(cause->message, "capabilities^{}");
}

static gboolean exchange_by_either(const struct remote *remote, struct pair *pair, GError **error)
{
    g_autofree char *path = g_build_filename(remote->sync_repo, "sha256.git", NULL);
    gboolean has_twin = g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(GError) cause = NULL;

    pair->sync_repo = pair->twin = *remote;
    pair->twin.sync_repo = path;
    if (exchange(pair, has_twin, &cause))
        return TRUE;
    if (is_other_hash(cause))
        return sync_repo_delete(path, error) && exchange(pair, !has_twin, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

gboolean sha256_remote_fetch(const struct remote *remote, sha256_remote_git_func git,
                             const char *const *words, GError **error)
{
    return exchange_by_either(remote, &(struct pair){git, .fetch = words}, error);
}

gboolean sha256_remote_push(const struct remote *remote, sha256_remote_git_func git,
                            const char *commit, const char *target, GError **error)
{
    return exchange_by_either(remote, &(struct pair){git, .commit = commit, .target = target},
                              error);
}
