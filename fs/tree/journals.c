#include "fs/tree/journals.h"

#include "fs/tree/baton.h"
#include "fs/tree/project.h"
#include "fs/views/time_text.h"
#include "store/db/memory.h"

static struct journal *load_kept(const struct tree_call *call, const char *name, GError **error)
{
    gint64 mtime;
    g_autoptr(GBytes) text = project_read(call, name, &mtime, error);
    struct journal *journal = text ? journal_new() : NULL;

    if (journal)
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
        g_autofree char *source = g_strconcat("memory: ", topic->path, NULL);

        if (!g_str_equal(topic->path, KEPT_LESSONS))
            journal_add(journal, *topic->description ? topic->description : topic->name, source,
                        topic->mtime, 0);
    }
    return topics != NULL;
}

struct journal *journals_lessons(const struct tree_call *call, const struct inquiry *inquiry,
                                 GError **error)
{
    g_autoptr(Journal) journal = load_kept(call, KEPT_LESSONS, error);
    const GPtrArray *files = inquiry_files(inquiry);

    if (!journal || !add_feedback(journal, call, error))
        return NULL;
    for (guint i = 0; files && i < files->len; i++) {
        const struct project_file *file = files->pdata[i];

        if (file->kind == PROJECT_LESSONS)
            journal_add_file(journal, file->text, file->path, file->mtime);
    }
    return g_steal_pointer(&journal);
}

struct journal *journals_decisions(const struct shelf *shelf, GError **error)
{
    struct journal *journal = load_kept(&shelf->call, KEPT_DECISIONS, error);

    for (guint i = 0; journal && i < shelf->handoffs->len; i++) {
        const struct shelved *handoff = shelf_at(shelf, i);
        const GPtrArray *items = handoff->digest->items[SECTION_DECISIONS];
        /* Not its name, which changes as it is consumed. */
        g_autofree char *date =
            items->len ? time_text(handoff->entry->mtime, "handoff, " TIME_FOR_DATES) : NULL;

        for (guint j = 0; j < items->len && shelf_is_projects_own(shelf, handoff); j++)
            journal_add(journal, items_at(items, j)->text, date, handoff->entry->mtime,
                        handoff->entry->id);
    }
    if (journal)
        journal_settle_decisions(journal);
    return journal;
}

gboolean lessons_ask(const struct tree_call *call G_GNUC_UNUSED, const char *path G_GNUC_UNUSED,
                     struct inquiry *inquiry, GError **error G_GNUC_UNUSED)
{
    inquiry->topics = INQUIRE_FILES;
    return TRUE;
}

static GBytes *render_lessons(const struct tree_call *call, const struct inquiry *inquiry,
                              GError **error)
{
    g_autoptr(Journal) journal = journals_lessons(call, inquiry, error);

    return journal ? journal_render(journal, "Lessons", project_name(call)) : NULL;
}

GBytes *lessons_view(const struct tree_call *call, GError **error)
{
    return render_lessons(call, call->caller->for_reading, error);
}

GBytes *decisions_view(const struct tree_call *call, GError **error)
{
    g_autoptr(Shelf) shelf = shelf_load(call, error);
    g_autoptr(Journal) journal = shelf ? journals_decisions(shelf, error) : NULL;

    return journal ? journal_render(journal, "Decisions", project_name(call)) : NULL;
}

/* A write of the whole file adds what is new in it, and removes nothing: others write it too. */
gboolean lessons_write(const struct tree_call *call, const struct tree_change *change,
                       GError **error)
{
    g_autoptr(GBytes) shown =
        change->append ? NULL : render_lessons(call, call->caller->for_writing, error);

    if (!change->append && !shown)
        return FALSE;

    g_autoptr(GPtrArray) entries = journal_split(change->bytes, shown);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < entries->len; i++)
        journal_append_lesson(lines, entries->pdata[i], call->now);
    return project_append(call, KEPT_LESSONS, LESSONS_PREAMBLE, lines, error);
}

gboolean decisions_write(const struct tree_call *call, const struct tree_change *change,
                         GError **error)
{
    const struct caller *caller = call->caller;
    g_autoptr(GBytes) shown = change->append ? NULL : decisions_view(call, error);
    gint64 mtime;
    g_autoptr(GBytes) text =
        change->append || shown ? project_read(call, KEPT_DECISIONS, &mtime, error) : NULL;

    if (!text)
        return FALSE;

    g_autoptr(Journal) kept = journal_new();
    g_autoptr(GPtrArray) entries = journal_split(change->bytes, shown);
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autofree char *session = actor_name((int)caller->kind, caller->label, caller->session_id);
    guint last = journal_last_number(text);
    journal_add_file(kept, text, NULL, mtime);
    for (guint i = 0; i < entries->len; i++) {
        g_autofree char *entry = journal_restate_decision(kept, entries->pdata[i]);

        journal_append_decision(lines, entry, ++last, call->now, session, caller->place->branch);
    }
    return project_append(call, KEPT_DECISIONS, DECISIONS_PREAMBLE, lines, error);
}
