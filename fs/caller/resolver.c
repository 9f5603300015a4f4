#include "fs/caller/resolver.h"

#include <signal.h>
#include <unistd.h>

#include "fs/caller/identity.h"
#include "fs/caller/survey.h"
#include "store/base/path.h"
#include "store/base/worker.h"

/* Generous, as only the caller waits, and a wrong identity costs it more than the wait does. */
#define RESOLVE_MILLISECONDS 1000
#define LOCATE_MILLISECONDS 100

/* Bounds how stale a branch or a commit can be, since checking those would block. */
#define CACHE_MICROSECONDS (500 * G_TIME_SPAN_MILLISECOND)
#define CACHE_ENTRIES 512

/* Reference-counted: each request holds it. Workers use `agents` and nothing else. */
struct resolver {
    char *home, *client_dir;
    struct process self;
    GPtrArray *mounts;
    struct agents *agents;
    struct stalls *stalls;
    GHashTable *cache; /* pid to struct answer */
};

struct answer {
    struct identity *identity;
    gint64 expires;
};

/*
 * Goes through two workers, for the identity and then the place, and races a timer. Whichever ends
 * first answers. The timer and the running worker each hold a reference.
 */
struct request {
    struct resolver *resolver;
    resolver_func done; /* NULL once answered */
    gpointer data;
    gint64 since;
    guint timer;
    struct process process;    /* all zero if there is none */
    struct identity *identity; /* once known */

    /* The running worker's. */
    struct stall *stall;
    struct identity *found;
    struct survey *survey;
};

static void answer_free(gpointer data)
{
    struct answer *answer = data;

    identity_free(answer->identity);
    g_free(answer);
}

struct resolver *resolver_new(const char *home, const char *client_dir)
{
    struct resolver *resolver = g_rc_box_new0(struct resolver);

    resolver->home = g_strdup(home);
    resolver->client_dir = g_strdup(client_dir);
    process_read(getpid(), &resolver->self);
    resolver->mounts = g_ptr_array_new();
    resolver->agents = agents_new(client_dir);
    resolver->stalls = stalls_new();
    resolver->cache = g_hash_table_new_full(NULL, NULL, NULL, answer_free);
    return resolver;
}

static void resolver_clear(gpointer data)
{
    struct resolver *resolver = data;

    g_hash_table_unref(resolver->cache);
    stalls_free(resolver->stalls);
    agents_free(resolver->agents);
    g_ptr_array_unref(resolver->mounts);
    g_free(resolver->client_dir);
    g_free(resolver->home);
}

void resolver_free(struct resolver *resolver)
{
    if (resolver)
        g_rc_box_release_full(resolver, resolver_clear);
}

void resolver_set_mounts(struct resolver *resolver, const char *const *paths)
{
    /* Workers may still be reading the old array. */
    g_ptr_array_unref(resolver->mounts);
    resolver->mounts = g_ptr_array_new_with_free_func(g_free);
    for (; paths && *paths; paths++)
        g_ptr_array_add(resolver->mounts, g_strdup(*paths));
    g_hash_table_remove_all(resolver->cache);
}

gboolean resolver_is_own(struct resolver *resolver, pid_t thread)
{
    const struct answer *answer = g_hash_table_lookup(resolver->cache, GINT_TO_POINTER(thread));
    pid_t self = getpid();
    struct process process;

    if (thread > 0 && tgkill(self, thread, 0) == 0)
        return TRUE;
    /* The walk would cost each request of an `ls -l` more than its answer does. */
    if (answer && answer->expires >= g_get_monotonic_time())
        return FALSE;
    /* Nothing that is older than this process descends from it, which ends most walks early. */
    for (gboolean found = process_read(thread, &process);
         found && process.ticks >= resolver->self.ticks;
         found = process_read_parent(&process, &process))
        if (process.parent == self)
            return TRUE;
    return FALSE;
}

struct caller *resolver_cached(struct resolver *resolver, pid_t thread)
{
    const struct answer *answer = g_hash_table_lookup(resolver->cache, GINT_TO_POINTER(thread));

    if (!answer)
        answer = g_hash_table_lookup(resolver->cache, GINT_TO_POINTER(process_of_thread(thread)));
    if (!answer || answer->expires < g_get_monotonic_time() ||
        !identity_is_current(answer->identity, resolver->client_dir))
        return NULL;
    return caller_ref(answer->identity->caller);
}

void resolver_forget(struct resolver *resolver, pid_t process)
{
    g_hash_table_remove(resolver->cache, GINT_TO_POINTER(process));
}

static gboolean has_expired(G_GNUC_UNUSED gpointer pid, gpointer answer, gpointer now)
{
    return ((struct answer *)answer)->expires < *(gint64 *)now;
}

static void cache_add(GHashTable *cache, struct identity *identity)
{
    gint64 now = g_get_monotonic_time();
    struct answer *answer = g_new(struct answer, 1);

    g_hash_table_foreach_remove(cache, has_expired, &now);
    if (g_hash_table_size(cache) >= CACHE_ENTRIES)
        g_hash_table_remove_all(cache);
    *answer = (struct answer){.identity = identity, .expires = now + CACHE_MICROSECONDS};
    g_hash_table_replace(cache, GINT_TO_POINTER(identity->process.pid), answer);
}

static gboolean may_be_project(const struct resolver *resolver, const char *folder)
{
    return folder && *folder == '/' && !g_str_equal(folder, "/") &&
           !g_str_equal(folder, resolver->home) && !path_is_below_any(folder, resolver->mounts);
}

static struct survey *start_survey(struct resolver *resolver, const char *path, gint64 since)
{
    return survey_new(path, resolver->home, resolver->mounts,
                      stalls_enter(resolver->stalls, path, since));
}

static void request_clear(gpointer data)
{
    struct request *request = data;

    g_clear_pointer(&request->found, identity_free);
    g_clear_pointer(&request->survey, survey_free);
    resolver_free(request->resolver);
}

static void request_unref(gpointer request)
{
    g_rc_box_release_full(request, request_clear);
}

/* Answers with what is known by now. `survey` is a finished one, or NULL. */
static void request_answer(struct request *request, struct survey *survey)
{
    struct resolver *resolver = request->resolver;
    struct identity *identity = g_steal_pointer(&request->identity);
    gboolean known = identity != NULL;

    if (!known)
        identity = identity_unknown(request->process.pid ? &request->process : NULL);

    g_autoptr(Caller) caller = caller_ref(identity->caller);
    if (survey)
        caller->place = g_steal_pointer(&survey->place);
    else if (may_be_project(resolver, identity->folder))
        caller->place = place_of_path(identity->folder);

    if (known)
        cache_add(resolver->cache, identity);
    else
        identity_free(identity);

    resolver_func done = request->done;
    request->done = NULL;
    g_clear_handle_id(&request->timer, g_source_remove);
    done(caller, request->data);
}

static gboolean request_expire(gpointer data)
{
    struct request *request = data;

    request->timer = 0;
    request_answer(request, NULL);
    return G_SOURCE_REMOVE;
}

static void request_locate(gpointer data)
{
    struct request *request = data;

    survey_caller(request->survey);
}

static void request_located(gpointer data)
{
    struct request *request = data;

    if (request->done)
        request_answer(request, request->survey);
    request_unref(request);
}

static void request_identify(gpointer data)
{
    struct request *request = data;

    request->found = identity_find(request->resolver->agents, &request->process);
    g_clear_pointer(&request->stall, stalls_leave);
}

static void request_identified(gpointer data)
{
    struct request *request = data;
    struct resolver *resolver = request->resolver;

    if (!request->done) {
        request_unref(request);
        return;
    }

    request->identity = g_steal_pointer(&request->found);
    const char *folder = request->identity ? request->identity->folder : NULL;
    if (may_be_project(resolver, folder) &&
        !stalls_include(resolver->stalls, folder, RESOLVE_MILLISECONDS)) {
        request->survey = start_survey(resolver, folder, request->since);
        worker_start(request_locate, request_located, request);
        return;
    }
    request_answer(request, NULL);
    request_unref(request);
}

void resolver_start(struct resolver *resolver, pid_t thread, resolver_func done, gpointer data)
{
    struct request *request = g_rc_box_new0(struct request);

    request->resolver = g_rc_box_acquire(resolver);
    request->done = done;
    request->data = data;
    request->since = g_get_monotonic_time();

    g_autofree char *key = process_read(process_of_thread(thread), &request->process)
                               ? process_format_key(&request->process)
                               : NULL;
    gboolean worth_trying = key && !stalls_include(resolver->stalls, key, RESOLVE_MILLISECONDS);

    request->timer = g_timeout_add_full(G_PRIORITY_DEFAULT, worth_trying ? RESOLVE_MILLISECONDS : 0,
                                        request_expire, request, request_unref);
    if (worth_trying) {
        request->stall = stalls_enter(resolver->stalls, key, request->since);
        worker_start(request_identify, request_identified, g_rc_box_acquire(request));
    }
}

struct place *resolver_locate(struct resolver *resolver, const char *path, gboolean *unknown)
{
    *unknown = FALSE;
    if (*path != '/')
        return NULL;
    if (stalls_include(resolver->stalls, path, LOCATE_MILLISECONDS)) {
        *unknown = TRUE;
        return NULL;
    }

    struct survey *survey = start_survey(resolver, path, g_get_monotonic_time());
    if (!worker_wait(survey_caller, survey_free, survey, LOCATE_MILLISECONDS)) {
        *unknown = TRUE;
        return NULL;
    }

    struct place *place = g_steal_pointer(&survey->place);
    *unknown = survey->in_mount;
    survey_free(survey);
    return place;
}

void resolver_inquire(struct resolver *resolver, struct inquiry *inquiry, inquiry_func done,
                      gpointer data)
{
    /* A slow repository is no reason to stop finding the project of those who work in it. */
    g_autofree char *subject = g_strconcat("inquiry:", inquiry->root, NULL);
    gboolean hangs = stalls_include(resolver->stalls, inquiry->root, RESOLVE_MILLISECONDS) ||
                     stalls_include(resolver->stalls, subject, RESOLVE_MILLISECONDS);
    gint64 due = g_get_monotonic_time() + inquiry->patience_ms * G_TIME_SPAN_MILLISECOND;

    inquiry_start(inquiry, resolver->mounts,
                  hangs ? NULL : stalls_enter(resolver->stalls, subject, due), done, data);
}
