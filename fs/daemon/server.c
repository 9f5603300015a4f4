#include "fs/daemon/server.h"

#include <glib-unix.h>
#include <malloc.h>
#include <signal.h>
#include <unistd.h>

#include "fs/control/dispatch.h"
#include "fs/control/socket.h"
#include "store/base/timers.h"
#include "store/os/liveness.h"
#include "store/os/service.h"

/* Each worker would get its own, and malloc_trim() does not shrink the top of those. */
#define MAX_ARENAS 2

static const int stop_signals[] = {SIGTERM, SIGINT, SIGHUP};

/* What is looked after with each heartbeat, so that an idle server wakes for nothing else. */
struct pulse {
    int heartbeat;
    const char *store;
    struct db *db;
    gboolean store_is_lost;
    guint turns; /* of the event loop, since the last beat */
    gboolean was_busy;
};

static gboolean beat(gpointer heartbeat)
{
    liveness_continue_after(SERVER_CONTINUE_SECONDS);
    if (write(GPOINTER_TO_INT(heartbeat), "", 1) < 0)
        g_debug("no one hears the heartbeat: %s", g_strerror(errno));
    return G_SOURCE_CONTINUE;
}

/* SQLite goes on writing to a store that has been deleted, where no successor would find it. */
static void check_store(struct pulse *pulse)
{
    if (pulse->store_is_lost || !db_is_lost(pulse->db))
        return;
    g_warning("%s has been deleted or replaced", pulse->store);
    pulse->store_is_lost = TRUE;
}

/* What a burst of work has freed would otherwise stay resident. */
static void trim_when_quiet(struct pulse *pulse)
{
    gboolean is_busy = pulse->turns > 1;

    if (pulse->was_busy && !is_busy)
        malloc_trim(0);
    pulse->was_busy = is_busy;
    pulse->turns = 0;
}

static gboolean on_pulse(gpointer data)
{
    struct pulse *pulse = data;

    check_store(pulse);
    trim_when_quiet(pulse);
    return beat(GINT_TO_POINTER(pulse->heartbeat));
}

static guint each_beat(GSourceFunc call, gpointer data)
{
    return g_timeout_add_full(G_PRIORITY_HIGH, SERVER_HEARTBEAT_SECONDS * 1000, call, data, NULL);
}

static gboolean on_signal(gpointer engine)
{
    engine_stop(engine);
    return G_SOURCE_CONTINUE;
}

/* The handlers stay to the end, since without them a late signal would look like a crash. */
static void catch_signals(struct engine *engine)
{
    sigset_t none;

    for (gsize i = 0; i < G_N_ELEMENTS(stop_signals); i++)
        g_unix_signal_add(stop_signals[i], on_signal, engine);
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

static void send_reply(json_t *reply, gpointer call)
{
    control_reply(call, reply);
}

static void on_request(struct control_call *call, json_t *request, struct peer peer,
                       gpointer engine)
{
    dispatch_start(engine, request, peer, send_reply, call);
}

static enum server_status status_at_end(const struct engine *engine)
{
    for (guint i = 0; i < engine->folders->len; i++) {
        const struct served_folder *folder = engine->folders->pdata[i];

        if (folder->behind || folder->stuck)
            return SERVER_INCOMPLETE;
    }
    return SERVER_STOPPED;
}

static void on_first_settled(gpointer data)
{
    sync_start(((struct engine *)data)->sync);
    service_ready();
}

static enum server_status serve(struct engine *engine, int listener, struct pulse *pulse)
{
    struct control *control = control_new(engine->context.paths, listener, on_request, engine);

    engine_when_settled(engine, 0, on_first_settled, engine);
    for (; !engine->stopping && !pulse->store_is_lost && !db_is_damaged(engine->context.db);
         pulse->turns++)
        g_main_context_iteration(NULL, TRUE);

    gboolean was_asked = engine->stopping;
    control_stop(control);
    engine_stop(engine);
    while (!engine_is_done(engine) || !control_is_idle(control))
        g_main_context_iteration(NULL, TRUE);
    control_free(control);
    return was_asked ? status_at_end(engine) : SERVER_DAMAGED;
}

enum server_status server_run(struct settings *settings, int listener, int heartbeat)
{
    g_autoptr(GError) error = NULL;

    mallopt(M_ARENA_MAX, MAX_ARENAS);
    beat(GINT_TO_POINTER(heartbeat));

    struct engine *engine = engine_new(settings, ENGINE_SERVE, &error);
    if (!engine) {
        g_warning("%s", error->message);
        return error->code == EUCLEAN ? SERVER_DAMAGED : SERVER_FAILED;
    }
    g_message("batonfs " BATONFS_VERSION " has started");
    catch_signals(engine);

    struct pulse pulse = {
        .heartbeat = heartbeat, .store = settings->paths->store, .db = engine->context.db};
    guint timer = each_beat(on_pulse, &pulse);
    enum server_status status = serve(engine, listener, &pulse);

    g_source_remove(timer);
    engine_free(engine);
    return status;
}

enum server_status server_complete_copies(struct settings *settings, int heartbeat)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = json_pack("{s:s}", "command", "unmount");

    each_beat(beat, GINT_TO_POINTER(heartbeat));
    g_autoptr(json_t) reply = dispatch_run_alone(settings, ENGINE_OFFLINE, request, &error);
    if (!reply)
        g_warning("%s", error->message);
    return reply ? SERVER_STOPPED : SERVER_INCOMPLETE;
}
