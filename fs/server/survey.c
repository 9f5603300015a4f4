#include "fs/server/survey.h"

#include <unistd.h>

#include "fs/server/datadir.h"
#include "fs/server/plan.h"
#include "fs/tree/report.h"

struct survey {
    struct engine *engine;
    json_t *folders, *projects, *needs_you;
    guint over_limit;
    gboolean up_to_date;
};

static const char *trouble_of(const struct folder *folder)
{
    if (folder->refusal)
        return folder->refusal;
    if (folder->failure)
        return folder->failure;
    return folder->mirror ? mirror_problem(folder->mirror) : NULL;
}

static char *problem_of(const struct engine *engine, const struct folder *folder)
{
    if (trouble_of(folder))
        return g_strdup(trouble_of(folder));
    if (folder->paused)
        return g_strdup("unmounted by name, until the next `batonfs mount`");
    if (plan_is_over_limit(folder))
        return g_strdup_printf("past max_mounts (%u)", engine->settings->max_mounts);
    return NULL;
}

json_t *survey_folder(const struct engine *engine, const struct folder *folder)
{
    g_autofree char *problem = problem_of(engine, folder);

    return json_pack("{s:o, s:s, s:b, s:o}", "path", wire_from_string(folder->path), "kind",
                     folder->kind == FOLDER_HANDOFFS ? "handoffs" : "memory", "failed",
                     folder->refusal || folder->failure, "problem", wire_from_text(problem));
}

static void add_need(struct survey *survey, const struct folder *folder, const char *text)
{
    g_autofree char *shown = paths_show(survey->engine->context.paths, folder->path);
    g_autofree char *need = g_strdup_printf("%s: %s", shown, text);

    json_array_append_new(survey->needs_you, wire_from_text(need));
}

static void add_report(struct survey *survey, const struct folder *folder, json_t *entry)
{
    g_autoptr(GError) error = NULL;
    struct tree_report *report = tree_report(folder->tree, time_now(), &error);

    if (!report) {
        add_need(survey, folder, error->message);
        return;
    }
    json_object_set_new(entry, "files", json_integer(report->files));
    json_object_set_new(entry, "pending", json_integer(report->pending));
    json_object_set_new(entry, "consumed", json_integer(report->consumed));
    json_object_set_new(entry, "topics", json_integer(report->topics));
    json_object_set_new(entry, "note_lines", json_integer(report->note_lines));
    json_object_set_new(entry, "pages", json_integer(report->pages));
    for (guint i = 0; i < report->projects->len; i++) {
        const struct tree_project_report *project = report->projects->pdata[i];

        json_array_append_new(survey->projects,
                              json_pack("{s:o, s:I, s:I}", "name", wire_from_text(project->name),
                                        "pending", (json_int_t)project->pending, "oldest",
                                        (json_int_t)project->oldest));
    }
    for (guint i = 0; i < report->needs_you->len; i++)
        add_need(survey, folder, report->needs_you->pdata[i]);
    tree_report_free(report);
}

static gboolean is_up_to_date(const struct engine *engine, const struct folder *folder)
{
    if (folder->mirror && engine->mode != ENGINE_SCRATCH)
        return mirror_is_up_to_date(folder->mirror);
    return !folder->behind;
}

static void add_folder(struct survey *survey, const struct folder *folder)
{
    const struct engine *engine = survey->engine;
    json_t *entry = survey_folder(engine, folder);

    json_object_set_new(entry, "mounted", json_boolean(folder->state == STATE_MOUNTED));
    json_object_set_new(entry, "covered",
                        json_boolean(engine->mode == ENGINE_SCRATCH && folder->covered));
    json_object_set_new(entry, "wanted", json_boolean(folder->wanted));
    json_array_append_new(survey->folders, entry);

    if (trouble_of(folder))
        add_need(survey, folder, trouble_of(folder));
    if (folder->tree && folder->needed)
        add_report(survey, folder, entry);
    survey->over_limit += plan_is_over_limit(folder) ? 1 : 0;
    survey->up_to_date &= is_up_to_date(engine, folder);
}

static void add_general_needs(struct survey *survey)
{
    const struct settings *settings = survey->engine->settings;
    g_auto(GStrv) notices = datadir_notices(settings->paths);

    for (char **notice = notices; *notice; notice++)
        json_array_append_new(survey->needs_you, wire_from_text(*notice));
    if (survey->over_limit)
        json_array_append_new(survey->needs_you,
                              json_sprintf("max_mounts is %u, which leaves %u more plain; raise it "
                                           "under [mounts] in config.ini",
                                           settings->max_mounts, survey->over_limit));
}

void survey_engine(struct engine *engine, json_t *reply)
{
    gboolean running = engine->mode == ENGINE_SERVE;
    struct survey survey = {engine, json_array(), json_array(), json_array(), .up_to_date = TRUE};

    for (guint i = 0; i < engine->folders->len; i++)
        add_folder(&survey, engine->folders->pdata[i]);
    add_general_needs(&survey);

    json_object_set_new(reply, "version", json_string(BATONFS_VERSION));
    json_object_set_new(reply, "settings", json_string(engine->settings->checksum));
    json_object_set_new(reply, "running", json_boolean(running));
    json_object_set_new(reply, "server_pid", running ? json_integer(getpid()) : json_null());
    json_object_set_new(reply, "supervisor_pid", running ? json_integer(getppid()) : json_null());
    json_object_set_new(reply, "started", json_integer(engine->started));
    json_object_set_new(reply, "copy_up_to_date", json_boolean(survey.up_to_date));
    json_object_set_new(reply, "folders", survey.folders);
    json_object_set_new(reply, "projects", survey.projects);
    json_object_set_new(reply, "needs_you", survey.needs_you);
}
