/* The doctor's check of each agent that is installed or connected: one finding for each. */
#include "tools/cli/say.h"
#include "tools/doctor/doctor.h"
#include "tools/setup/integrations.h"

/* Returns whether it reported it. Text of the user's own in an edit's place is no fault. */
static gboolean report_fault(struct doctor *doctor, const struct agent *agent,
                             const struct edit *edit, const struct edit_record *record)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *word = say_shell_path(doctor->paths, edit->path);
    g_autofree char *editor = g_strconcat("${EDITOR:-vi} ", word, NULL);
    g_autofree char *again =
        g_strconcat("batonfs setup --", agent->name,
                    g_str_equal(edit->item, ALLOW_ITEM) ? " --allow" : "", NULL);
    enum presence presence = edit_find(edit, &error);

    if (presence == PRESENCE_UNREADABLE)
        doctor_report(doctor, LEVEL_WARNING, editor, "%s: %s: %s", agent->title, word,
                      error->message);
    else if (record && edit_is_outdated(record, edit))
        doctor_report(doctor, LEVEL_WARNING, "batonfs setup --no-input",
                      "%s: %s is for another batonfs, or another folder, than this command",
                      agent->title, word);
    else if (presence == PRESENCE_NONE)
        doctor_report(doctor, LEVEL_WARNING, again, "%s: %s lacks what setup adds (%s)",
                      agent->title, word, edit->item);
    else
        return FALSE;
    return TRUE;
}

/* Whether setup has made one of these edits, and not taken it back. */
static gboolean any_recorded(GPtrArray *edits, const struct edit_record *record)
{
    for (guint i = 0; record && i < edits->len; i++) {
        const struct edit *edit = edits->pdata[i];

        if (!g_str_equal(edit->item, SKILL_ITEM) && edit_is_recorded(record, edit))
            return TRUE;
    }
    return FALSE;
}

static void check_agent(struct doctor *doctor, const struct agent *agent,
                        const struct edit_record *record)
{
    g_autoptr(GPtrArray) edits = agent_plan(agent, doctor->settings);
    g_autoptr(GPtrArray) rules = agent_plan_permissions(agent, doctor->settings);
    g_autofree char *connect = g_strconcat("batonfs setup --", agent->name, NULL);
    gboolean is_allowed = any_recorded(rules, record);

    if (!any_recorded(edits, record) && !agent_is_connected(agent, doctor->settings)) {
        if (agent_is_installed(agent, doctor->paths))
            doctor_report(doctor, LEVEL_NOTE, connect, "%s is not connected", agent->title);
        return;
    }
    if (is_allowed)
        g_ptr_array_extend_and_steal(edits, g_steal_pointer(&rules));
    for (guint i = 0; i < edits->len; i++)
        if (report_fault(doctor, agent, edits->pdata[i], record))
            return;
    if (agent == &agents[AGENT_CODEX] && agent_is_installed(agent, doctor->paths) &&
        codex_awaits_trust(doctor->settings))
        doctor_report(doctor, LEVEL_WARNING, "codex", "%s", CODEX_TRUST_ADVICE);
    else
        doctor_report(doctor, LEVEL_OK, NULL, "%s is connected%s", agent->title,
                      is_allowed ? ", and does not ask about handoffs and memory" : "");
}

void doctor_check_agents(struct doctor *doctor)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(EditRecord) record = edit_record_open(doctor->paths, &error);

    if (!record)
        doctor_report(doctor, LEVEL_WARNING, NULL, "%s", error->message);
    if (!doctor->settings)
        doctor_report(doctor, LEVEL_NOTE, NULL, "not checked, for the problem above");
    for (int i = 0; doctor->settings && i < AGENT_COUNT; i++)
        check_agent(doctor, &agents[i], record);
}
