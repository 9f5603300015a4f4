#include "fs/baton/lessons_decisions.h"

#include "fs/baton/format/decisions.h"
#include "fs/baton/format/journal_edit.h"
#include "fs/baton/rules.h"
#include "fs/core/project_folders.h"
#include "store/db/memory.h"
#include "store/text/time_text.h"

#define LESSONS "Lessons"
#define DECISIONS "Decisions"

static struct journal *load_kept(const struct tree_call *call, const char *name, GError **error)
{
    gint64 mtime;
    g_autoptr(DbEntry) file = NULL;
    g_autoptr(GBytes) text =
        project_find(call, name, &file, error) ? project_read(call, name, &mtime, error) : NULL;

    if (!text)
        return NULL;

    struct journal *journal = journal_new();
    journal->has_more = file && (gsize)file->size > g_bytes_get_size(text);
    journal_add_file(journal, text, NULL, mtime);
    return journal;
}

static gboolean add_feedback(struct journal *journal, const struct tree_call *call, GError **error)
{
    struct tree_call there;

    if (!project_in_memory(call, &there))
        return TRUE;

    g_autoptr(GPtrArray) topics =
        db_topic_list_of_type(call_db(call), there.folder->id, "feedback", error);
    for (guint i = 0; topics && i < topics->len; i++) {
        const struct db_topic *topic = topics->pdata[i];
        g_autofree char *source = g_strconcat(LESSON_FROM_TOPIC, topic->path, NULL);

        if (!g_str_equal(topic->path, KEPT_LESSONS))
            journal_add(journal, *topic->description ? topic->description : topic->name, source,
                        topic->mtime, 0);
    }
    return topics != NULL;
}

struct journal *lessons_gather(const struct tree_call *call, const struct repo_query *query,
                               GError **error)
{
    g_autoptr(Journal) journal = load_kept(call, KEPT_LESSONS, error);
    const GPtrArray *files = repo_query_files(query);

    if (!journal || !add_feedback(journal, call, error))
        return NULL;
    for (guint i = 0; files && i < files->len; i++) {
        const struct repo_note_file *file = files->pdata[i];

        if (file->kind == PROJECT_LESSONS)
            journal_add_file(journal, file->text, file->path, file->mtime);
    }
    return g_steal_pointer(&journal);
}

struct journal *decisions_gather(const struct recent *recent, GError **error)
{
    struct journal *journal = load_kept(&recent->call, KEPT_DECISIONS, error);

    for (guint i = 0; journal && i < recent->handoffs->len; i++) {
        const struct recent_handoff *handoff = recent_at(recent, i);
        const GPtrArray *items = handoff->outline->items[SECTION_DECISIONS];
        /* Not its name, which changes as it is taken. */
        g_autofree char *date =
            items->len ? time_text(handoff->entry->mtime, "handoff, " TIME_FOR_DATES) : NULL;

        for (guint j = 0; j < items->len && recent_is_projects_own(recent, handoff); j++)
            journal_add(journal, items_at(items, j)->text, date, handoff->entry->mtime,
                        handoff->entry->id);
    }
    if (!journal)
        return NULL;
    journal->has_more |= recent->has_more;
    decisions_settle(journal);
    return journal;
}

gboolean lessons_ask(const struct tree_call *call G_GNUC_UNUSED, const char *path G_GNUC_UNUSED,
                     struct repo_query *query, GError **error G_GNUC_UNUSED)
{
    query->topics = REPO_QUERY_FILES;
    return TRUE;
}

GBytes *lessons_view(const struct tree_call *call, GError **error)
{
    g_autoptr(Journal) journal = lessons_gather(call, call->caller->for_reading, error);

    return journal ? journal_render(journal, LESSONS, project_name(call)) : NULL;
}

static struct journal *load_decisions(const struct tree_call *call, GError **error)
{
    g_autoptr(Recent) recent = recent_load(call, error);

    return recent ? decisions_gather(recent, error) : NULL;
}

GBytes *decisions_view(const struct tree_call *call, GError **error)
{
    g_autoptr(Journal) journal = load_decisions(call, error);

    return journal ? journal_render(journal, DECISIONS, project_name(call)) : NULL;
}

/*
 * Carries out what a write of the whole view changes and removes, compared with the text that the
 * writer was served. Returns the entries that are left to add. Takes `journal`, which may be NULL.
 */
static GPtrArray *edit(const struct tree_call *call, const char *name, const char *noun,
                       struct journal *journal, GBytes *written, GError **error)
{
    g_autoptr(Journal) current = journal;
    g_autoptr(GBytes) served = NULL;
    g_auto(JournalEdit) edit = {0};
    gint64 mtime;
    g_autoptr(GBytes) kept = current ? project_read(call, name, &mtime, error) : NULL;

    if (!kept || !baton_begin_edit(call, name, written, &served, error))
        return NULL;

    g_autoptr(GBytes) shown = journal_render(current, noun, project_name(call));
    journal_edit_find(&edit, served, shown, written);
    if (!journal_edit_check(&edit, current, error))
        return NULL;

    g_autoptr(GBytes) text = journal_edit_apply(&edit, kept);
    return project_replace(call, name, kept, text, error) ? g_steal_pointer(&edit.added) : NULL;
}

gboolean lessons_write(const struct tree_call *call, const struct tree_change *change,
                       GError **error)
{
    g_autoptr(GPtrArray) entries =
        change->append
            ? journal_split(change->bytes, NULL)
            : edit(call, KEPT_LESSONS, LESSONS,
                   lessons_gather(call, call->caller->for_writing, error), change->bytes, error);
    g_autoptr(GString) lines = g_string_new(NULL);

    for (guint i = 0; entries && i < entries->len; i++)
        journal_append_lesson(lines, entries->pdata[i], call->now);
    return entries && project_append(call, KEPT_LESSONS, LESSONS_PREAMBLE, lines, error);
}

gboolean decisions_write(const struct tree_call *call, const struct tree_change *change,
                         GError **error)
{
    const struct caller *caller = call->caller;
    gint64 mtime;
    /* Read before the edit, which may remove a twin and so change what the labels mean. */
    g_autoptr(GBytes) text = project_read(call, KEPT_DECISIONS, &mtime, error);

    if (!text)
        return FALSE;

    g_autoptr(GPtrArray) entries = change->append
                                       ? journal_split(change->bytes, NULL)
                                       : edit(call, KEPT_DECISIONS, DECISIONS,
                                              load_decisions(call, error), change->bytes, error);
    g_autoptr(Journal) kept = journal_new();
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autofree char *session = sessions_name((int)caller->kind, caller->label, caller->session_id);
    struct decision_stamp stamp = {decisions_last_number(text), call->now, session,
                                   caller->checkout->branch};
    journal_add_file(kept, text, NULL, mtime);
    for (guint i = 0; entries && i < entries->len; i++) {
        stamp.number++;
        decisions_append(lines, entries->pdata[i], &stamp, kept);
    }
    return entries && project_append(call, KEPT_DECISIONS, DECISIONS_PREAMBLE, lines, error);
}
