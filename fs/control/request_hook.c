#include "fs/control/hook.h"

#include "store/base/limits.h"

struct hook_call {
    struct action_call *call;
    struct hook_event event;
};

static void on_heard(const char *text, gpointer data)
{
    g_autofree struct hook_call *hook = data;

    json_object_set_new(hook->call->reply, "text", wire_from_text(text));
    g_free(hook->event.session);
    g_free(hook->event.path);
    g_free(hook->event.text);
    action_resume(hook->call, NULL);
}

gboolean hook_run(struct action_call *call, G_GNUC_UNUSED GError **error)
{
    struct hook_call *hook = g_new(struct hook_call, 1);
    char *path = wire_get_string(call->body, "path");

    hook->call = call;
    hook->event = (struct hook_event){
        .kind = (enum hook_kind)wire_get_number(call->body, "kind"),
        .session = g_strdup(wire_get_text(call->body, "session")),
        .path = path ? path : g_strdup(""),
        .text = g_strdup(wire_get_text(call->body, "text")),
    };
    action_wait(call);
    tree_hook(call->engine->context.tree, call->caller, &hook->event, time_now(), on_heard, hook);
    return TRUE;
}
