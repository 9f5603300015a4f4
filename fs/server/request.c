#include "fs/server/request.h"

#include <unistd.h>

#include "fs/server/actions.h"
#include "fs/server/hook.h"
#include "fs/server/sync_request.h"

#define POLL_MS 20

struct request {
    const struct action *action;
    struct action_call call;
    GError *error;
    request_func done;
    gpointer data;
};

static void take_step(struct request *request, action_step step)
{
    if (step && !request->error)
        step(&request->call, &request->error);
}

static void settle_then(struct request *request, void (*next)(gpointer request))
{
    struct engine *engine = request->call.engine;

    /* An engine of a subcommand's own starts from nothing, and has no answer until it settles. */
    engine_when_settled(engine, engine->mode == ENGINE_SERVE ? request->action->patience_ms : 0,
                        next, request);
}

static void conclude(gpointer data)
{
    struct request *request = data;
    struct action_call *call = &request->call;

    take_step(request, request->action->conclude);
    if (request->error) {
        json_decref(call->reply);
        call->reply = wire_from_error(request->error);
    }
    request->done(call->reply, request->data);

    call->engine->errands--;
    g_ptr_array_unref(call->held);
    caller_unref(call->caller);
    json_decref(call->body);
    json_decref(call->reply);
    g_clear_error(&request->error);
    g_free(request);
}

static gboolean poll_action(gpointer data)
{
    struct request *request = data;

    if (!request->error && request->action->must_wait(&request->call))
        return G_SOURCE_CONTINUE;
    conclude(request);
    return G_SOURCE_REMOVE;
}

static void await_action(gpointer data)
{
    struct request *request = data;

    if (request->action->must_wait)
        g_timeout_add(POLL_MS, poll_action, request);
    else
        conclude(request);
}

static void run(gpointer data)
{
    struct request *request = data;
    struct action_call *call = &request->call;

    take_step(request, request->action->run);
    for (guint i = 0; i < call->held->len; i++)
        engine_release(call->engine, call->held->pdata[i]);
    if (request->action->conclude)
        settle_then(request, await_action);
    else
        conclude(request);
}

static void prepare(gpointer data)
{
    struct request *request = data;

    take_step(request, request->action->prepare);
    settle_then(request, run);
}

static void on_resolved(struct caller *caller, gpointer data)
{
    struct request *request = data;

    request->call.caller = caller_ref(caller);
    settle_then(request, request->action->prepare ? prepare : run);
}

void request_start(struct engine *engine, json_t *body, pid_t peer, request_func done,
                   gpointer data)
{
    const struct action *action = action_find(wire_get_text(body, "command"));

    if (g_str_equal(wire_get_text(body, "command"), HOOK_COMMAND)) {
        hook_start(engine, body, peer, done, data);
        return;
    }
    if (g_str_equal(wire_get_text(body, "command"), SYNC_COMMAND)) {
        sync_request_start(engine, body, done, data);
        return;
    }
    if (!action) {
        g_autoptr(GError) error = NULL;
        error_set(&error, ENOTSUP,
                  "the running server (" BATONFS_VERSION ") does not know this request; run "
                  "`batonfs unmount`, then `batonfs mount`");
        g_autoptr(json_t) refusal = wire_from_error(error);
        done(refusal, data);
        return;
    }

    struct request *request = g_new0(struct request, 1);
    request->action = action;
    request->done = done;
    request->data = data;
    request->call = (struct action_call){
        .engine = engine,
        .body = json_incref(body),
        .reply = json_object(),
        .held = g_ptr_array_new_with_free_func((GDestroyNotify)folder_unref),
    };
    engine->errands++;
    resolver_start(engine->context.resolver, peer, on_resolved, request);
}

static void keep_reply(json_t *reply, gpointer slot)
{
    *(json_t **)slot = json_incref(reply);
}

json_t *request_run_alone(struct settings *settings, enum engine_mode mode, json_t *body,
                          GError **error)
{
    struct engine *engine = engine_new(settings, mode, error);
    g_autoptr(json_t) reply = NULL;

    if (!engine)
        return NULL;
    request_start(engine, body, getpid(), keep_reply, &reply);
    while (!reply)
        g_main_context_iteration(NULL, TRUE);
    engine_stop(engine);
    while (!engine_is_done(engine))
        g_main_context_iteration(NULL, TRUE);
    engine_free(engine);
    return wire_check(reply, error) ? g_steal_pointer(&reply) : NULL;
}
