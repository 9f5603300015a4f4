#include "store/git/remote.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/git/depot.h"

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
    prctl(PR_SET_PDEATHSIG, SIGKILL);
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

static gboolean fail_with(const char *verb, const char *complaint, GError **error)
{
    static const char *const damage[] = {"is corrupt", "bad object", "is empty", "bad config"};
    g_auto(GStrv) lines = g_strsplit(complaint, "\n", -1);
    g_autoptr(GString) reason = g_string_new(NULL);
    int code = EIO;

    for (gsize i = 0; i < G_N_ELEMENTS(damage); i++)
        if (strstr(complaint, damage[i]))
            code = EUCLEAN;
    for (char **line = lines; *line && reason->len < MAX_SHOWN_BYTES; line++)
        if (*g_strstrip(*line) && !g_str_has_prefix(*line, "hint:") &&
            !g_str_has_prefix(*line, "To "))
            g_string_append_printf(reason, " %s", *line);
    return failure(error, code, "git %s failed:%.*s", verb, 2 * MAX_SHOWN_BYTES, reason->str);
}

/* `words` start with git's command. */
static gboolean run_git(const struct remote *remote, const char *const *words, GError **error)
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

    g_strv_builder_add_many(builder, "git", "--git-dir", remote->depot, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++)
        g_strv_builder_add_many(builder, "-c", settings[i], NULL);
    g_strv_builder_addv(builder, (const char **)words);

    g_auto(GStrv) argv = g_strv_builder_end(builder);
    if (!g_spawn_async_with_pipes("/", argv, variables,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                      G_SPAWN_STDOUT_TO_DEV_NULL,
                                  detach, NULL, &child, NULL, NULL, &errors, &cause))
        return failure(error, ENOENT, "cannot run git: %s", cause->message);

    gboolean ended = await(remote, child, errors, complaint, &status);
    close(errors);
    if (!ended && g_atomic_int_get(remote->cancelled))
        return failure(error, ECANCELED, "git %s was interrupted", words[0]);
    if (!ended)
        return failure(error, ETIMEDOUT, "git %s did not end within %u s", words[0],
                       remote->seconds);
    return status == 0 || fail_with(words[0], complaint->str, error);
}

gboolean remote_fetch(const struct remote *remote, GError **error)
{
    static const char branches[] = "+" DEPOT_THEIR_BRANCHES "*:" DEPOT_OUR_BRANCHES "*";

    return run_git(remote,
                   (const char *[]){"fetch", "--quiet", "--prune", "--no-tags",
                                    "--no-recurse-submodules", "--", remote->url, branches, NULL},
                   error);
}

gboolean remote_push(const struct remote *remote, const char *commit, const char *branch,
                     GError **error)
{
    g_autofree char *refspec = g_strconcat(commit, ":" DEPOT_THEIR_BRANCHES, branch, NULL);

    return run_git(remote, (const char *[]){"push", "--quiet", "--", remote->url, refspec, NULL},
                   error);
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
