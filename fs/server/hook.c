#include "fs/server/hook.h"

#include "store/base/limits.h"

struct hook_call {
    struct engine *engine;
    struct hook_event event;
    request_func done;
    gpointer data;
};

static void on_heard(const char *text, gpointer data)
{
    g_autofree struct hook_call *call = data;
    g_autoptr(json_t) reply = json_pack("{s:o}", "text", wire_from_text(text));

    call->done(reply, call->data);
    call->engine->errands--;
    g_free(call->event.session);
    g_free(call->event.path);
    g_free(call->event.text);
}

static void on_resolved(struct caller *caller, gpointer data)
{
    struct hook_call *call = data;

    tree_hook(call->engine->context.tree, caller, &call->event, time_now(), on_heard, call);
}

void hook_start(struct engine *engine, json_t *body, pid_t peer, request_func done, gpointer data)
{
    struct hook_call *call = g_new(struct hook_call, 1);
    char *path = wire_get_string(body, "path");

    *call = (struct hook_call){
        .engine = engine,
        .event = {(enum hook_kind)wire_get_number(body, "kind"),
                  g_strdup(wire_get_text(body, "session")), path ? path : g_strdup(""),
                  g_strdup(wire_get_text(body, "text"))},
        .done = done,
        .data = data,
    };
    engine->errands++;
    resolver_start(engine->context.resolver, peer, on_resolved, call);
}
