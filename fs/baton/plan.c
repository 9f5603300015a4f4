/* .baton/plan.md, which is a topic of the project's memory by another name, and waves.md. */
#include "fs/baton/format/waves.h"
#include "fs/baton/rules.h"
#include "fs/core/caller_view.h"
#include "fs/core/files.h"
#include "fs/core/last_read.h"
#include "fs/core/project_folders.h"

GBytes *plan_view(const struct tree_call *call, GError **error)
{
    g_autoptr(DbEntry) entry = NULL;

    return project_find(call, KEPT_PLAN, &entry, error)
               ? db_content_get(call_db(call), entry ? entry->content : 0, error)
               : NULL;
}

static gboolean note_read(const struct tree_call *call, struct tree_reading *reading,
                          GError **error)
{
    struct tree_reading of_topic = *reading;
    struct tree_call there;

    of_topic.path = KEPT_PLAN;
    return !project_in_memory(call, &there) || last_read_note_read(&there, &of_topic, error);
}

/*
 * What was read is the base of the next write, so boxes that two sessions tick at once both stay.
 */
gboolean plan_open(const struct tree_call *call, struct tree_reading *reading, GError **error)
{
    g_autoptr(DbEntry) entry = NULL;

    if (!project_find(call, KEPT_PLAN, &entry, error))
        return FALSE;
    if (entry && !caller_view_get(call, CALLER_VIEW_OWN_WRITE, reading->path)) {
        reading->item.stat.content = entry->content;
        reading->started = note_read;
    }
    return TRUE;
}

gboolean plan_write(const struct tree_call *call, const struct tree_change *change, GError **error)
{
    struct tree_change text = {change->bytes, change->append, FILES_KEEP};
    struct tree_call there;

    return project_enter_memory(call, &there, error) &&
           there.folder->rules->write(&there, KEPT_PLAN, &text, error);
}

gboolean plan_remove(const struct tree_call *call, GError **error)
{
    g_autoptr(DbEntry) entry = NULL;
    struct tree_call there;

    return project_find(call, KEPT_PLAN, &entry, error) &&
           (!entry || (project_enter_memory(call, &there, error) &&
                       there.folder->rules->remove(&there, KEPT_PLAN, error)));
}

GBytes *waves_view(const struct tree_call *call, GError **error)
{
    const char *root = call->caller->checkout ? call->caller->checkout->root : "/";
    g_autoptr(GBytes) text = plan_view(call, error);
    g_autoptr(Plan) plan = text ? plan_parse(text, root) : NULL;

    return plan ? waves_render(plan, project_name(call)) : NULL;
}
