#include "tools/commands/sync_state.h"

#include "tools/cli/status_shared.h"
#include "tools/cli/wording.h"

static void append_time(GString *line, const char *subject, const char *verb, gint64 time)
{
    g_autofree char *age = say_age(time);

    if (time)
        g_string_append_printf(line, "; %s%s %s ago", subject, verb, age);
    else
        g_string_append_printf(line, "; %s%s never", subject, verb);
}

void sync_state_print(const json_t *sync)
{
    g_autoptr(GString) line = g_string_new(wire_get_text(sync, "url"));
    const json_t *machine;
    size_t i;

    if (!json_is_object(sync))
        return;
    append_time(line, "", "pushed", wire_get_number(sync, "pushed"));
    json_array_foreach (json_object_get(sync, "machines"), i, machine)
        append_time(line, wire_get_text(machine, "name"), " heard from",
                    wire_get_number(machine, "heard"));
    command_print("Sync      %s", line->str);
    if (*wire_get_text(sync, "error"))
        command_print("          failing: %s", wire_get_text(sync, "error"));
}

json_t *sync_state_as_json(const json_t *sync)
{
    if (!json_is_object(sync))
        return json_null();

    json_t *state = summary_pick(sync, (const char *[]){"url", "error", NULL});
    json_t *machines = json_array(), *held = json_array(), *waiting = json_array();
    const json_t *item;
    size_t i;

    json_array_foreach (json_object_get(sync, "machines"), i, item)
        json_array_append_new(
            machines, json_pack("{s:O, s:o}", "name", json_object_get(item, "name"), "heard",
                                command_json_time(wire_get_number(item, "heard"))));
    json_array_foreach (json_object_get(sync, "held"), i, item)
        json_array_append_new(held,
                              json_pack("{s:o, s:O, s:O}", "path", command_json_path(item, "path"),
                                        "line", json_object_get(item, "line"), "reason",
                                        json_object_get(item, "reason")));
    json_array_foreach (json_object_get(sync, "waiting"), i, item)
        json_array_append_new(waiting,
                              json_pack("{s:o, s:O}", "path", command_json_path(item, "path"),
                                        "files", json_object_get(item, "files")));
    json_object_set_new(state, "fetched", command_json_time(wire_get_number(sync, "fetched")));
    json_object_set_new(state, "pushed", command_json_time(wire_get_number(sync, "pushed")));
    json_object_set_new(state, "machines", machines);
    json_object_set_new(state, "held", held);
    json_object_set_new(state, "waiting", waiting);
    return state;
}
