#include "tools/cli/handoff_arg.h"

#include "store/base/path.h"
#include "tools/cli/path_arg.h"

json_t *handoff_arg_request(const struct invocation *invocation, const char *command,
                            GError **error)
{
    g_autoptr(json_t) request = client_new_request(command);
    json_t *chosen = json_array();

    json_object_set_new(request, "chosen", chosen);
    for (char **word = invocation->operands; *word; word++) {
        /* As it is printed, and perhaps pasted between quotes. */
        g_autofree char *in_home =
            g_str_has_prefix(*word, "~/") ? path_join(invocation->paths->home, *word + 2) : NULL;
        g_autofree char *path =
            path_arg_resolve(invocation->paths, in_home ? in_home : *word, error);

        if (!path)
            return NULL;
        json_array_append_new(chosen, json_pack("{s:o, s:o}", "word", wire_from_string(*word),
                                                "path", wire_from_string(path)));
    }
    return g_steal_pointer(&request);
}

const char *handoff_arg_title(const json_t *handoff)
{
    const char *title = wire_get_text(handoff, "title");

    return *title ? title : path_name(wire_get_text(handoff, "path"));
}
