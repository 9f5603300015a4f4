#include "store/git/remote.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/git/gitdirs.h"
#include "store/git/sha256_remote.h"
#include "store/git/spellings.h"
#include "store/git/sync_repo.h"
#include "store/git/url.h"
#include "store/os/process.h"

#define POLL_MILLISECONDS 20
#define MAX_COMPLAINT_BYTES 4096
#define MAX_SHOWN_BYTES 300

static char **environment(void)
{
    static const char *const unset[] = {"GIT_WORK_TREE",        "GIT_INDEX_FILE",
                                        "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR",
                                        "GIT_NAMESPACE",        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                        "SSH_ASKPASS"};
    static const char *const set[][2] = {{"GIT_TERMINAL_PROMPT", "0"},
                                         {"GIT_ASKPASS", ""},
                                         {"SSH_ASKPASS_REQUIRE", "never"},
                                         {"GCM_INTERACTIVE", "never"},
                                         {"LC_ALL", "C"}};
    char **all = g_get_environ();

    for (gsize i = 0; i < G_N_ELEMENTS(unset); i++)
        all = g_environ_unsetenv(all, unset[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(set); i++)
        all = g_environ_setenv(all, set[i][0], set[i][1], TRUE);
    return all;
}

/* With no terminal, ssh cannot ask for a passphrase. */
static void detach(gpointer data G_GNUC_UNUSED)
{
    setsid();
    process_signal_when_orphaned(SIGKILL);
    signal(SIGPIPE, SIG_DFL);
}

/* Reads what there is within a moment. Stops listening at the end. */
static void listen_to(struct pollfd *errors, GString *complaint)
{
    char chunk[MAX_COMPLAINT_BYTES];

    if (poll(errors, 1, errors->fd < 0 ? 1 : POLL_MILLISECONDS) <= 0)
        return;

    ssize_t size = read(errors->fd, chunk, sizeof chunk);
    if (size <= 0)
        errors->fd = -1;
    else if (complaint->len < MAX_COMPLAINT_BYTES)
        g_string_append_len(complaint, chunk, size);
}

/* An ssh connection that is kept for later can hold the pipe open long after git has ended. */
static gboolean await(const struct remote *remote, GPid child, int errors, GString *complaint,
                      int *status)
{
    gint64 deadline = g_get_monotonic_time() + remote->seconds * G_TIME_SPAN_SECOND;
    struct pollfd pipe = {errors, POLLIN, 0};

    while (waitpid(child, status, WNOHANG) == 0) {
        if (g_atomic_int_get(remote->cancelled) || g_get_monotonic_time() > deadline) {
            kill(-child, SIGKILL);
            waitpid(child, status, 0);
            return FALSE;
        }
        listen_to(&pipe, complaint);
    }
    listen_to(&pipe, complaint);
    return TRUE;
}

/* Whatever git runs, such as ssh with its banner, writes there too. */
static gboolean gives_no_reason(int status, const char *complaint)
{
    return WIFEXITED(status) && WEXITSTATUS(status) == 1 && !strstr(complaint, "error: ") &&
           !strstr(complaint, "fatal: ") && strlen(complaint) < MAX_COMPLAINT_BYTES;
}

static gboolean fail_with(const char *verb, int status, const char *complaint, GError **error)
{
    static const char *const damage[] = {"is corrupt", "bad object", "is empty", "bad config"};
    g_auto(GStrv) lines = g_strsplit(complaint, "\n", -1);
    g_autoptr(GString) reason = g_string_new(NULL);
    int code = gives_no_reason(status, complaint) ? ENOMSG : EIO;

    for (gsize i = 0; i < G_N_ELEMENTS(damage); i++)
        if (strstr(complaint, damage[i]))
            code = EUCLEAN;
    for (char **line = lines; *line && reason->len < MAX_SHOWN_BYTES; line++)
        if (*g_strstrip(*line) && !g_str_has_prefix(*line, "hint:") &&
            !g_str_has_prefix(*line, "To "))
            g_string_append_printf(reason, " %s", *line);
    return failure(error, code, "git %s failed:%.*s", verb, 2 * MAX_SHOWN_BYTES, reason->str);
}

/* A sha256_remote_git_func. */
static gboolean run_git(const struct remote *remote, const char *const *words, int input,
                        int output, GError **error)
{
    static const char *const settings[] = {
        "core.hooksPath=/dev/null", "core.fsync=all",      "protocol.ext.allow=never",
        "fetch.fsckObjects=true",   "gc.autoDetach=false", "maintenance.autoDetach=false",
        "push.gpgSign=false"};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) variables = environment();
    g_autoptr(GString) complaint = g_string_new(NULL);
    g_autoptr(GError) cause = NULL;
    int errors, status = -1;
    GPid child;

    g_strv_builder_add_many(builder, "git", "--git-dir", remote->sync_repo, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++)
        g_strv_builder_add_many(builder, "-c", settings[i], NULL);
    g_strv_builder_addv(builder, (const char **)words);

    g_auto(GStrv) argv = g_strv_builder_end(builder);
    if (!g_spawn_async_with_pipes_and_fds(
            "/", (const char *const *)argv, (const char *const *)variables,
            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                (output < 0 ? G_SPAWN_STDOUT_TO_DEV_NULL : 0),
            detach, NULL, input, output, -1, NULL, NULL, 0, &child, NULL, NULL, &errors, &cause))
        return failure(error, ENOENT, "cannot run git: %s", cause->message);

    gboolean ended = await(remote, child, errors, complaint, &status);
    close(errors);
    if (!ended && g_atomic_int_get(remote->cancelled))
        return failure(error, ECANCELED, "git %s was interrupted", words[0]);
    if (!ended)
        return failure(error, ETIMEDOUT, "git %s did not end within %u s", words[0],
                       remote->seconds);
    return status == 0 || fail_with(words[0], status, complaint->str, error);
}

gboolean remote_fetch(const struct remote *remote, GError **error)
{
    static const char branches[] = "+" SYNC_REPO_THEIR_BRANCHES "*:" SYNC_REPO_OUR_BRANCHES "*";

    return sha256_remote_fetch(remote, run_git,
                               (const char *[]){"fetch", "--quiet", "--prune", "--no-tags",
                                                "--no-recurse-submodules", "--", remote->url,
                                                branches, NULL},
                               error);
}

/* The last commits of the tags, and of the branches that are no machine's. */
static gboolean fetch_others(const struct remote *remote, GError **error)
{
    static const char branches[] = "+refs/heads/*:" SYNC_REPO_OUR_BRANCHES "branch/*";
    static const char tags[] = "+refs/tags/*:" SYNC_REPO_OUR_BRANCHES "tag/*";
    static const char but_machines[] = "^" SYNC_REPO_THEIR_BRANCHES "*";
    g_autoptr(GError) cause = NULL;

    if (sha256_remote_fetch(remote, run_git,
                            (const char *[]){"fetch", "--quiet", "--depth=1", "--update-shallow",
                                             "--no-tags", "--no-recurse-submodules", "--",
                                             remote->url, branches, tags, but_machines, NULL},
                            &cause))
        return TRUE;
    /* With a depth, git takes it for a failure that nothing matches, and gives no reason. */
    if (cause->code == ENOMSG)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

gboolean remote_push(const struct remote *remote, const char *commit, const char *branch,
                     GError **error)
{
    g_autofree char *target = g_strconcat(SYNC_REPO_THEIR_BRANCHES, branch, NULL);

    return sha256_remote_push(remote, run_git, commit, target, error);
}

gboolean remote_check_url(const char *url, GError **error)
{
    const char *scheme_end = strstr(url, "://");
    const char *host = scheme_end ? scheme_end + strlen("://") : "";
    const char *at = memrchr(host, '@', strcspn(host, "/"));

    if (!*url || *url == '-' || g_str_has_prefix(url, "ext::") || strpbrk(url, "\n\r"))
        return failure(error, EINVAL, "that is not the URL or the path of a git repository");
    /* Over HTTP, a token often stands where the user's name would. */
    if (at && (memchr(host, ':', (gsize)(at - host)) || g_str_has_prefix(url, "http")))
        return failure(error, EINVAL,
                       "the URL has credentials in it, which batonfs does not store; "
                       "leave them to a git credential helper, or use ssh");
    return TRUE;
}

/* ---- Telling a project's remote from one that is for notes. */

/* `url` is relative to `root`, and subject to the settings in `git_dir` besides the user's. */
static struct spellings spell(const char *url, const char *root, const char *git_dir)
{
    return spellings_find(
        &(struct remote_url){url, root, g_get_home_dir(), &(struct repository){0}, git_dir}, NULL);
}

/* Links give a local repository any number of paths. NULL if the key leads to none. */
static char *real_key(const char *key)
{
    const char *path = g_str_has_prefix(key, "file://") ? key + strlen("file://") : NULL;
    g_autofree char *bare = path ? g_strconcat(path, ".git", NULL) : NULL;
    g_autofree char *real = path ? realpath(bare, NULL) : NULL;

    if (path && !real)
        real = realpath(path, NULL);
    return real ? url_normalise(real, "/") : NULL;
}

static gboolean is_same_key(const char *one, const char *other)
{
    g_autofree char *real_one = real_key(one), *real_other = real_key(other);

    return g_ascii_strcasecmp(one, other) == 0 ||
           (real_one && g_strcmp0(real_one, real_other) == 0);
}

static gboolean is_spelt(const struct spellings *spellings, const char *key)
{
    return key && (is_same_key(spellings->common, key) ||
                   (spellings->other && is_same_key(spellings->other, key)));
}

struct search {
    const struct spellings *wanted;
    const struct gitdirs *dirs;
};

static gboolean leads_there(const struct search *search, const char *url)
{
    g_auto(Spellings) found = spell(url, search->dirs->root, search->dirs->common);

    return is_spelt(search->wanted, found.common) || is_spelt(search->wanted, found.other);
}

static int names_url(const git_config_entry *entry, void *search)
{
    return entry->value && g_pattern_match_simple("remote.*url", entry->name) &&
           leads_there(search, entry->value);
}

gboolean remote_is_of(const struct remote *remote, const char *root)
{
    g_autoptr(Gitdirs) dirs = gitdirs_at(root, NULL);
    g_autoptr(git_config) config = dirs ? repository_config_in(dirs->common) : NULL;
    g_auto(Spellings) wanted = spell(remote->url, "/", remote->sync_repo);
    struct search search = {&wanted, dirs};

    return (dirs && leads_there(&search, dirs->common)) ||
           (config && git_config_foreach(config, names_url, &search) > 0);
}

gboolean remote_has_key(const struct remote *remote, const char *project)
{
    g_auto(Spellings) spellings = spell(remote->url, "/", remote->sync_repo);

    return is_spelt(&spellings, project);
}

static gboolean visit_tips(struct sync_repo *sync_repo, remote_tip_func visit, gpointer data,
                           GError **error)
{
    g_autoptr(GPtrArray) tips = sync_repo_tips(sync_repo, error);

    for (guint i = 0; tips && i < tips->len; i++) {
        const struct sync_repo_tip *tip = tips->pdata[i];

        if (!visit(sync_repo, tip->commit, strchr(tip->branch, '/') + 1, data, error))
            return FALSE;
    }
    return tips != NULL;
}

gboolean remote_visit_others(const struct remote *remote, remote_tip_func visit, gpointer data,
                             GError **error)
{
    g_autofree char *path = g_build_filename(remote->sync_repo, "other-branches.git", NULL);
    struct remote scratch = {path, remote->url, remote->seconds, remote->cancelled};
    struct sync_repo *sync_repo =
        sync_repo_delete(path, error) ? sync_repo_open(path, error) : NULL;

    if (!sync_repo)
        return FALSE;

    gboolean ok = fetch_others(&scratch, error) && visit_tips(sync_repo, visit, data, error);
    sync_repo_close(sync_repo);
    sync_repo_delete(path, NULL);
    return ok;
}
