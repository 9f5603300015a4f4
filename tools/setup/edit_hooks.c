/*
 * Hooks in Claude Code's settings: {"hooks": {EVENT: [{"matcher": ..., "hooks": [HOOK]}]}}.
 * Each of ours comes in a group of its own, which the user may add to. `created` says which of the
 * containers around the groups were made for them, and so go when they are empty again.
 */
#include "tools/setup/edit_form.h"
#include "tools/setup/json_text.h"

#define HOOKS "hooks"
#define MADE_ROOT "/"
#define OUR_COMMAND "\\bbatonfs(-|['\"]? +)hook\\b"

struct spot {
    size_t group, hook;
};

static json_t *parse_events(const char *text)
{
    g_autoptr(json_t) root = json_loads(text, 0, NULL);

    return json_incref(json_object_get(root, HOOKS));
}

static gboolean same_matcher(const json_t *group, const json_t *other)
{
    return g_str_equal(wire_get_text(group, "matcher"), wire_get_text(other, "matcher"));
}

/* Finds the hook of the group `ours` among an event's groups. */
static gboolean locate(const json_t *groups, const json_t *ours, struct spot *spot)
{
    const json_t *wanted = json_array_get(json_object_get(ours, HOOKS), 0), *group, *hook;

    json_array_foreach (groups, spot->group, group)
        json_array_foreach (json_object_get(group, HOOKS), spot->hook, hook)
            if (same_matcher(group, ours) && json_equal(hook, wanted))
                return TRUE;
    return FALSE;
}

static gboolean runs_batonfs(const json_t *groups)
{
    const json_t *group, *hook;
    size_t i, j;

    json_array_foreach (groups, i, group)
        json_array_foreach (json_object_get(group, HOOKS), j, hook)
            if (g_regex_match_simple(OUR_COMMAND, wire_get_text(hook, "command"), 0, 0))
                return TRUE;
    return FALSE;
}

static gboolean check_shape(json_t *events, GError **error)
{
    const char *event;
    const json_t *groups;

    if (events && !json_is_object(events))
        return failure(error, EINVAL, "its \"" HOOKS "\" is not an object");
    json_object_foreach (events, event, groups) {
        if (!json_is_array(groups))
            return failure(error, EINVAL, "its \"%s\" under \"" HOOKS "\" is not an array", event);
    }
    return TRUE;
}

static enum presence hooks_find(const GString *content, const char *text, GError **error)
{
    if (json_text_root(content) == content->len)
        return PRESENCE_NONE;

    g_autoptr(json_t) root = json_text_parse(content, error);
    g_autoptr(json_t) ours = parse_events(text);
    json_t *events = json_object_get(root, HOOKS);
    gboolean all = TRUE, any = FALSE;
    const json_t *groups, *group;
    const char *event;
    size_t i;

    if (!root || !check_shape(events, error))
        return PRESENCE_UNREADABLE;
    json_object_foreach (ours, event, groups) {
        json_array_foreach (groups, i, group)
            all &= locate(json_object_get(events, event), group, &(struct spot){0});
    }
    json_object_foreach (events, event, groups) {
        any |= runs_batonfs(groups);
    }
    return all ? PRESENCE_EXACT : any ? PRESENCE_OTHER : PRESENCE_NONE;
}

static gsize events_at(const GString *content)
{
    return json_text_member(content, json_text_root(content), HOOKS);
}

/* What the content now has under "hooks", and under `event` in that if one is given; or NULL. */
static json_t *look(const GString *content, const char *event)
{
    g_autoptr(json_t) root = json_text_parse(content, NULL);
    json_t *events = json_object_get(root, HOOKS);

    return json_incref(event ? json_object_get(events, event) : events);
}

static void remove_hook(GString *content, const char *event, const json_t *ours)
{
    g_autoptr(json_t) groups = look(content, event);
    struct spot spot;

    if (!locate(groups, ours, &spot))
        return;

    gsize list = json_text_member(content, events_at(content), event);
    gsize group = json_text_element(content, list, (guint)spot.group);
    gsize hooks = json_text_member(content, group, HOOKS);
    if (json_array_size(json_object_get(json_array_get(groups, spot.group), HOOKS)) == 1)
        json_text_remove(content, list, group);
    else
        json_text_remove(content, hooks, json_text_element(content, hooks, (guint)spot.hook));
}

static void remove_event_if_empty(GString *content, const char *event)
{
    g_autoptr(json_t) groups = look(content, event);

    if (groups && json_array_size(groups) == 0)
        json_text_remove(content, events_at(content),
                         json_text_member(content, events_at(content), event));
}

static void remove_outer_if_empty(GString *content, const json_t *created)
{
    g_autoptr(json_t) events = look(content, NULL);

    if (wire_get_flag(created, HOOKS) && events && json_object_size(events) == 0)
        json_text_remove(content, json_text_root(content), events_at(content));

    g_autoptr(json_t) root = json_text_parse(content, NULL);
    if (wire_get_flag(created, MADE_ROOT) && json_object_size(root) == 0)
        g_string_truncate(content, json_text_root(content));
}

static void hooks_remove(GString *content, const char *text, const json_t *created)
{
    g_autoptr(json_t) ours = parse_events(text);
    const json_t *groups, *group;
    const char *event;
    size_t i;

    json_object_foreach (ours, event, groups) {
        json_array_foreach (groups, i, group)
            remove_hook(content, event, group);
        if (wire_get_flag(created, event))
            remove_event_if_empty(content, event);
    }
    remove_outer_if_empty(content, created);
}

static void add_groups(GString *content, const char *event, const json_t *groups, json_t *created)
{
    g_autoptr(json_t) existing = look(content, event);
    const json_t *group;
    size_t i;

    if (!existing) {
        json_text_append(content, events_at(content), event, groups);
        json_object_set_new(created, event, json_true());
        return;
    }
    json_array_foreach (groups, i, group)
        json_text_append(content, json_text_member(content, events_at(content), event), NULL,
                         group);
}

static gboolean hooks_add(GString *content, const char *old, const char *text, json_t *created,
                          G_GNUC_UNUSED GError **error)
{
    g_autoptr(json_t) ours = parse_events(text);
    g_autoptr(json_t) empty = json_object();
    const json_t *groups;
    const char *event;

    if (old)
        hooks_remove(content, old, created);
    if (json_text_root(content) == content->len) {
        g_string_append(content, "{}\n");
        json_object_set_new(created, MADE_ROOT, json_true());
    }

    g_autoptr(json_t) events = look(content, NULL);
    if (!events) {
        json_text_append(content, json_text_root(content), HOOKS, empty);
        json_object_set_new(created, HOOKS, json_true());
    }
    json_object_foreach (ours, event, groups) {
        add_groups(content, event, groups, created);
    }
    return TRUE;
}

const struct edit_form hooks_form = {"hooks", hooks_find, hooks_add, hooks_remove};
