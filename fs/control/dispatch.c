#include "fs/control/dispatch.h"

#include <unistd.h>

#include "fs/control/claude_hooks.h"
#include "fs/control/request.h"

struct request {
    struct action_call call; /* first, so that a call leads to its request */
    const struct action *action;
    enum action_effect effect;
    struct peer peer;
    request_func done;
    gpointer data;
};

/* After a failure the steps are left out, but not what follows them. */
static void take_step(struct request *request, action_step step,
                      void (*after)(struct action_call *call))
{
    struct action_call *call = &request->call;
    g_autoptr(GError) error = NULL;

    call->after_step = after;
    action_wait(call);
    if (step && !call->error)
        step(call, &error);
    action_resume(call, error);
}

static void settle_then(struct request *request, void (*next)(gpointer request))
{
    struct engine *engine = request->call.engine;

    /* An engine of a subcommand's own starts from nothing, and has no answer until it settles. */
    engine_when_settled(engine, engine->mode == ENGINE_SERVE ? request->action->patience_ms : 0,
                        next, request);
}

static void answer(struct action_call *call)
{
    g_autofree struct request *request = (struct request *)call;

    if (call->error) {
        json_decref(call->reply);
        call->reply = wire_from_error(call->error);
    }
    request->done(call->reply, request->data);

    call->engine->errands--;
    g_ptr_array_unref(call->held);
    g_clear_pointer(&call->mounts, peer_mounts_free);
    caller_unref(call->caller);
    json_decref(call->body);
    json_decref(call->reply);
    g_clear_error(&call->error);
}

static void conclude(gpointer data)
{
    struct request *request = data;

    take_step(request, request->action->conclude, answer);
}

static void after_run(struct action_call *call)
{
    struct request *request = (struct request *)call;

    for (guint i = 0; i < call->held->len; i++)
        engine_release(call->engine, call->held->pdata[i]);
    if (request->action->conclude)
        settle_then(request, conclude);
    else
        answer(call);
}

static gboolean run_if_permitted(struct action_call *call, GError **error)
{
    const struct request *request = (struct request *)call;

    for (guint i = 0; request->effect == EFFECT_ON_HELD && i < call->held->len; i++)
        if (!action_check_writable(call, ((struct served_folder *)call->held->pdata[i])->path,
                                   error))
            return FALSE;
    return request->action->run(call, error);
}

static void run(gpointer request)
{
    take_step(request, run_if_permitted, after_run);
}

static void after_prepare(struct action_call *call)
{
    settle_then((struct request *)call, run);
}

static void after_check(struct action_call *call)
{
    struct request *request = (struct request *)call;

    if (request->action->prepare)
        take_step(request, request->action->prepare, after_prepare);
    else
        run(request);
}

static gboolean check_all_folders(struct action_call *call, GError **error)
{
    for (guint i = 0; call->mounts && i < call->engine->folders->len; i++) {
        const struct served_folder *folder = call->engine->folders->pdata[i];

        /* One that is read-only to us as well is no reason to refuse. */
        if (folder->found && !folder->refusal &&
            peer_mounts_allow_us(call->mounts, folder->path) == PERMISSION_WRITE &&
            !action_check_writable(call, folder->path, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean can_write_handoffs(const struct action_call *call)
{
    for (guint i = 0; call->mounts && i < call->engine->folders->len; i++) {
        const struct served_folder *folder = call->engine->folders->pdata[i];

        if (folder->kind == FOLDER_HANDOFFS && folder->state == STATE_MOUNTED &&
            peer_mounts_allow(call->mounts, folder->path) == PERMISSION_WRITE)
            return TRUE;
    }
    return FALSE;
}

/* Before the request has had any effect. The folders that it holds are checked once known. */
static gboolean check_permission(struct action_call *call, GError **error)
{
    const struct request *request = (struct request *)call;
    const struct paths *paths = call->engine->context.paths;
    enum action_effect effect = request->effect;

    if (effect == EFFECT_ON_SESSION && can_write_handoffs(call))
        return TRUE;
    return permission_check(paths, paths->data_dir, request->peer.store,
                            effect == EFFECT_NONE ? PERMISSION_READ : PERMISSION_WRITE, error) &&
           (effect != EFFECT_ON_ALL || check_all_folders(call, error));
}

static void check(gpointer request)
{
    take_step(request, check_permission, after_check);
}

static void on_resolved(struct caller *caller, gpointer data)
{
    struct request *request = data;

    request->call.caller = caller_ref(caller);
    settle_then(request, check);
}

void request_start(struct engine *engine, json_t *body, struct peer peer, request_func done,
                   gpointer data)
{
    const struct action *action = action_find(wire_get_text(body, "command"));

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
    request->effect = action_effect(action, body);
    request->peer = peer;
    request->done = done;
    request->data = data;
    request->call = (struct action_call){
        .engine = engine,
        .body = json_incref(body),
        .reply = json_object(),
        .held = g_ptr_array_new_with_free_func((GDestroyNotify)folder_unref),
    };
    /* At once, since a hook does not wait long. Most hooks are spared it. */
    if (strcmp(action->command, HOOK_COMMAND) != 0 || peer.store != PERMISSION_WRITE)
        request->call.mounts = peer_mounts_read(peer.pid);
    engine->errands++;
    resolver_start(engine->context.resolver, peer.pid, on_resolved, request);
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
    request_start(engine, body, (struct peer){getpid(), PERMISSION_WRITE}, keep_reply, &reply);
    while (!reply)
        g_main_context_iteration(NULL, TRUE);
    engine_close(engine);
    return wire_check(reply, error) ? g_steal_pointer(&reply) : NULL;
}
