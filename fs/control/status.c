#include "fs/control/status.h"

#include <unistd.h>

#include "fs/config/datadir.h"
#include "fs/control/report.h"
#include "fs/control/sync_status.h"
#include "fs/memory/topics.h"
#include "fs/mounts/choose.h"
#include "store/text/utf8.h"

struct survey {
    struct engine *engine;
    json_t *folders, *projects, *needs_you, *advice;
    guint over_limit;
    gboolean up_to_date;
};

static const char *trouble_of(const struct served_folder *folder)
{
    if (folder->refusal)
        return folder->refusal;
    if (folder->failure)
        return folder->failure;
    return folder->mirror ? mirror_problem(folder->mirror) : NULL;
}

static char *problem_of(const struct engine *engine, const struct served_folder *folder)
{
    if (trouble_of(folder))
        return g_strdup(trouble_of(folder));
    if (folder->paused)
        return g_strdup("unmounted by name, until the next `batonfs mount`");
    if (choose_is_over_limit(folder))
        return g_strdup_printf("past max_mounts (%u)", engine->settings->max_mounts);
    return NULL;
}

static json_t *survey_folder(const struct engine *engine, const struct served_folder *folder)
{
    g_autofree char *problem = problem_of(engine, folder);

    return json_pack("{s:o, s:s, s:b, s:o}", "path", wire_from_string(folder->path), "kind",
                     folder->kind == FOLDER_HANDOFFS ? "handoffs" : "memory", "failed",
                     folder->refusal || folder->failure, "problem", wire_from_text(problem));
}

static json_t *about_folder(const struct survey *survey, const struct served_folder *folder,
                            const char *text)
{
    g_autofree char *shown = paths_show(survey->engine->context.paths, folder->path);
    g_autofree char *sentence = g_strdup_printf("%s: %s", shown, text);

    return wire_from_text(sentence);
}

/* Takes the sentence. */
static void advise(struct survey *survey, json_t *sentence)
{
    json_array_append(survey->advice, sentence);
    json_array_append_new(survey->needs_you, sentence);
}

static json_t *describe_row(const struct tree_report *report, const struct tree_project_report *row)
{
    return json_pack("{s:o, s:o, s:o, s:o, s:I, s:I, s:I, s:I}", "name", wire_from_text(row->name),
                     "key", wire_from_string(row->key), "root", wire_from_string(row->root),
                     "main_root", wire_from_string(row->main_root), "pending",
                     (json_int_t)row->pending, "oldest", (json_int_t)row->oldest, "lines",
                     (json_int_t)report->lines, "lines_loaded", (json_int_t)report->lines_loaded);
}

static json_t *add_conflict(struct survey *survey, const struct served_folder *folder,
                            const struct tree_report *report, const char *path)
{
    const struct tree_project_report *user =
        report->projects->len == 1 ? report->projects->pdata[0] : NULL;
    g_autofree char *whose = user ? g_strconcat(user->name, " memory", NULL)
                                  : paths_show(survey->engine->context.paths, folder->path);
    g_autofree char *topic = topics_conflict_topic(path);
    g_autofree char *text = g_strdup_printf("%s has a conflict: %s and %s", whose, topic, path);
    g_autofree char *safe = text_escape(text);

    json_array_append_new(survey->needs_you, json_string(safe));
    return json_pack("{s:o, s:o, s:s}", "path", wire_from_string(path), "topic",
                     wire_from_string(topic), "text", safe);
}

static void add_lists(struct survey *survey, const struct served_folder *folder,
                      const struct tree_report *report, json_t *entry)
{
    json_t *unassigned = json_array(), *conflicts = json_array();

    for (guint i = 0; i < report->projects->len; i++)
        json_array_append_new(survey->projects, describe_row(report, report->projects->pdata[i]));
    for (guint i = 0; i < report->unassigned->len; i++)
        json_array_append_new(
            unassigned, json_pack("{s:o}", "path", wire_from_string(report->unassigned->pdata[i])));
    for (guint i = 0; i < report->conflicts->len; i++)
        json_array_append_new(conflicts,
                              add_conflict(survey, folder, report, report->conflicts->pdata[i]));
    for (guint i = 0; i < report->needs_you->len; i++)
        advise(survey, about_folder(survey, folder, report->needs_you->pdata[i]));
    json_object_set_new(entry, "unassigned", unassigned);
    json_object_set_new(entry, "conflicts", conflicts);
}

static void add_report(struct survey *survey, const struct served_folder *folder, json_t *entry)
{
    g_autoptr(GError) error = NULL;
    struct tree_report *report = tree_report(folder->tree, time_now(), &error);

    if (!report) {
        advise(survey, about_folder(survey, folder, error->message));
        return;
    }
    json_object_set_new(entry, "files", json_integer(report->files));
    json_object_set_new(entry, "pending", json_integer(report->pending));
    json_object_set_new(entry, "consumed", json_integer(report->consumed));
    json_object_set_new(entry, "topics", json_integer(report->topics));
    json_object_set_new(entry, "note_lines", json_integer(report->note_lines));
    json_object_set_new(entry, "pages", json_integer(report->pages));
    json_object_set_new(entry, "lines", json_integer(report->lines));
    json_object_set_new(entry, "lines_loaded", json_integer(report->lines_loaded));
    add_lists(survey, folder, report, entry);
    tree_report_free(report);
}

static gboolean is_up_to_date(const struct engine *engine, const struct served_folder *folder)
{
    if (folder->mirror && engine->mode != ENGINE_SCRATCH)
        return mirror_is_up_to_date(folder->mirror);
    return !folder->behind;
}

static void add_folder(struct survey *survey, const struct served_folder *folder)
{
    const struct engine *engine = survey->engine;
    json_t *entry = survey_folder(engine, folder);

    json_object_set_new(entry, "mounted", json_boolean(folder->state == STATE_MOUNTED));
    json_object_set_new(entry, "covered",
                        json_boolean(engine->mode == ENGINE_SCRATCH && folder->covered));
    json_object_set_new(entry, "wanted", json_boolean(folder->wanted));
    if (folder->mirror && engine->mode == ENGINE_SERVE)
        json_object_set_new(entry, "descriptor", json_integer(mirror_descriptor(folder->mirror)));
    json_array_append_new(survey->folders, entry);

    if (trouble_of(folder))
        json_array_append_new(survey->needs_you, about_folder(survey, folder, trouble_of(folder)));
    if (folder->tree && folder->needed)
        add_report(survey, folder, entry);
    survey->over_limit += choose_is_over_limit(folder) ? 1 : 0;
    survey->up_to_date &= is_up_to_date(engine, folder);
}

static void add_general_needs(struct survey *survey)
{
    const struct settings *settings = survey->engine->settings;
    g_auto(GStrv) notices = datadir_notices(settings->paths);

    for (char **notice = notices; *notice; notice++)
        advise(survey, wire_from_text(*notice));
    if (survey->over_limit)
        advise(survey, json_sprintf("max_mounts is %u, which leaves %u more plain; raise it "
                                    "under [mounts] in config.ini",
                                    settings->max_mounts, survey->over_limit));
}

static json_t *add_sync(struct survey *survey)
{
    json_t *sync = sync_status(survey->engine);
    g_autoptr(json_t) needs = sync_status_needs(sync);
    const json_t *held;
    size_t i;

    json_array_extend(survey->needs_you, needs);
    json_array_foreach (json_object_get(sync, "held"), i, held)
        advise(survey, json_incref(json_object_get(held, "text")));
    return sync;
}

void status_engine(struct engine *engine, json_t *reply)
{
    gboolean running = engine->mode == ENGINE_SERVE;
    struct survey survey = {engine,       json_array(), json_array(),
                            json_array(), json_array(), .up_to_date = TRUE};

    for (guint i = 0; i < engine->folders->len; i++)
        add_folder(&survey, engine->folders->pdata[i]);
    add_general_needs(&survey);

    json_object_set_new(reply, "sync", add_sync(&survey));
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
    json_object_set_new(reply, "advice", survey.advice);
}
