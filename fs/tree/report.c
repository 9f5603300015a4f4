#include "fs/tree/report.h"

#include "fs/tree/audience.h"
#include "fs/tree/files.h"
#include "fs/tree/pages.h"
#include "fs/tree/tenancy.h"
#include "fs/tree/topics.h"
#include "store/text/encoding.h"

static void project_free(gpointer data)
{
    struct tree_project_report *project = data;

    g_free(project->name);
    g_free(project);
}

void tree_report_free(struct tree_report *report)
{
    if (!report)
        return;
    g_ptr_array_unref(report->projects);
    g_ptr_array_unref(report->needs_you);
    g_free(report);
}

/* Two projects can have one name, so they are told apart by key. */
static gboolean count_pending(struct tree_report *report, GHashTable *projects,
                              struct audience *audience, const struct db_entry *handoff,
                              GError **error)
{
    struct verdict verdict;

    if (!audience_judge(audience, handoff, &verdict, error))
        return FALSE;

    const char *name = verdict.project                  ? verdict.project
                       : handoff->claim == CLAIM_ANYONE ? "(no project)"
                                                        : "(unassigned)";
    const char *key = verdict.author->checkout ? verdict.author->checkout->project : name;
    struct tree_project_report *project = g_hash_table_lookup(projects, key);
    if (!project) {
        project = g_new0(struct tree_project_report, 1);
        project->name = text_escape(name);
        project->oldest = handoff->mtime;
        g_hash_table_insert(projects, (gpointer)key, project);
        g_ptr_array_add(report->projects, project);
    }
    project->pending++;
    project->oldest = MIN(project->oldest, handoff->mtime);
    return TRUE;
}

static void note_conflict(const struct tree_folder *folder, struct tree_report *report,
                          const char *path)
{
    g_autofree char *conflict = topics_describe_conflict(path);
    g_autofree char *short_path = path_abbreviate(folder->path, folder->tree->host.home);
    g_autofree char *shown = conflict ? text_escape(short_path) : NULL;

    if (conflict)
        g_ptr_array_add(report->needs_you, g_strdup_printf("%s: %s", shown, conflict));
}

static gboolean count_entries(const struct tree_call *call, struct tree_report *report,
                              GError **error)
{
    g_autoptr(GPtrArray) entries = db_entry_descendants(call_db(call), call->folder->id, "", error);
    g_autoptr(GHashTable) projects = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Audience) audience = audience_new(call);

    for (guint i = 0; entries && i < entries->len; i++) {
        const struct db_entry *entry = entries->pdata[i];

        report->files += !S_ISDIR(entry->mode) && entry->role != ROLE_PAGE;
        report->pending += entry->role == ROLE_PENDING;
        report->consumed += entry->role == ROLE_CONSUMED;
        report->topics += entry->role == ROLE_TOPIC;
        report->pages += entry->role == ROLE_PAGE && index_page_number(entry->path) > 1;
        if (entry->role == ROLE_TOPIC)
            note_conflict(call->folder, report, entry->path);
        if (entry->role == ROLE_PENDING && !count_pending(report, projects, audience, entry, error))
            return FALSE;
    }
    return entries != NULL;
}

static gboolean count_memory(const struct tree_call *call, struct tree_report *report,
                             GError **error)
{
    g_auto(IndexState) state = {0};

    /* A full disk must not keep status from saying so. */
    pages_refresh(call, FALSE, NULL);
    if (!index_state_load(call, &state, error))
        return FALSE;
    report->note_lines = state.notes->times->len;
    return tenancy_report_collision(call, report->needs_you, error);
}

struct tree_report *tree_report(struct tree_folder *folder, gint64 now, GError **error)
{
    struct tree_call call = tree_own_call(folder, now);
    struct tree_report *report = g_new0(struct tree_report, 1);

    report->projects = g_ptr_array_new_with_free_func(project_free);
    report->needs_you = g_ptr_array_new_with_free_func(g_free);
    if ((folder->kind != FOLDER_MEMORY || count_memory(&call, report, error)) &&
        count_entries(&call, report, error))
        return report;
    tree_report_free(report);
    return NULL;
}

static void explain_audience(GString *out, const struct tree *tree, const struct db_entry *handoff,
                             const struct db_origin *author)
{
    const struct db_checkout *checkout = author->checkout;
    g_autofree char *root = checkout ? path_abbreviate(checkout->root, tree->host.home) : NULL;

    if (tree->settings.scope_all) {
        g_string_append(out, "the next session in any project, because scope = all");
    } else if (checkout) {
        g_string_append_printf(out, "the next session in %s, because it comes from there", root);
        if (*author->branch)
            g_string_append_printf(out,
                                   "; or one on branch %s in another checkout of %s (on the "
                                   "default branch, only once that checkout is gone)",
                                   author->branch, checkout->name);
    } else if (handoff->claim == CLAIM_ANYONE) {
        g_string_append(out, "the next session in any project, because it comes from none");
    } else if (handoff->hint) {
        g_string_append_printf(out,
                               "the next session in a project named %s, because its folder or "
                               "its text says so",
                               handoff->hint);
    } else {
        g_string_append(out,
                        "whoever reads it by name, because it was adopted and names no project");
    }
}

char *tree_explain(struct tree_folder *folder, const char *path, gint64 now, GError **error)
{
    const struct tree_settings *settings = &folder->tree->settings;
    struct tree_call call = tree_own_call(folder, now);
    g_autoptr(DbEntry) handoff = NULL;

    if (!files_find(&call, path, &handoff, error))
        return NULL;
    if (!handoff || handoff->role != ROLE_PENDING)
        return g_strdup("");

    g_autoptr(DbOrigin) author = db_origin_get(call_db(&call), handoff->origin, error);
    g_autoptr(GString) out = g_string_new("Pending, for ");
    if (!author)
        return NULL;
    explain_audience(out, folder->tree, handoff, author);
    g_string_append_c(out, '.');
    if (handoff->mtime < now - (gint64)settings->stale_days * DAY)
        g_string_append(out, " It is stale, so latest.md only names it.");
    else if ((gsize)handoff->size > settings->latest_bytes)
        g_string_append(out, " It is larger than latest_bytes, so latest.md shows only a part.");
    if (settings->consume_manual)
        g_string_append(out, " With consume = manual, only a rename consumes it.");
    return text_escape(out->str);
}
