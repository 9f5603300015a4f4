/* The rules for the handoffs tree, but for latest.md, writing, taking, closing and adoption. */
#include "fs/handoffs/rules.h"

#include "fs/core/files.h"
#include "fs/core/last_read.h"
#include "fs/handoffs/continued.h"
#include "fs/handoffs/ending.h"
#include "fs/handoffs/format/latest.h"
#include "fs/handoffs/format/name.h"
#include "fs/handoffs/hooks.h"
#include "fs/handoffs/latest.h"
#include "fs/handoffs/recipients.h"
#include "fs/handoffs/state.h"
#include "fs/handoffs/take.h"
#include "fs/handoffs/write_by_name.h"
#include "store/base/timers.h"

/* A taken handoff's old name has an inode of its own, or mv would refuse "the same file". */
#define FORMER_INODES (G_GUINT64_CONSTANT(1) << 48)

/* A larger text is not taken for a copy of latest.md: looking would take long. */
#define MAX_COMPARED_BYTES (1 << 20)

gboolean handoffs_is_archive(const char *name, gsize length)
{
    static const char *const archives[] = {"done", "archive", "consumed"};

    for (gsize i = 0; i < G_N_ELEMENTS(archives); i++)
        if (length == strlen(archives[i]) && g_ascii_strncasecmp(name, archives[i], length) == 0)
            return TRUE;
    return FALSE;
}

static gboolean is_archived(const char *path)
{
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
        if (handoffs_is_archive(path, (gsize)(slash - path)))
            return TRUE;
    return FALSE;
}

enum entry_role handoffs_role(const char *path)
{
    g_autofree char *name = g_ascii_strdown(path_name(path), -1);

    if (!path_is_document(path) || g_str_equal(name, "readme.md") || g_str_equal(name, "index.md"))
        return ROLE_OTHER;
    return handoff_ends_consumed(name) || is_archived(path) ? ROLE_CONSUMED : ROLE_PENDING;
}

char *handoffs_stem(const char *path)
{
    return g_strndup(path, strlen(path) - strlen(".md"));
}

/* A new handoff that gives another checkout as its project is as if it had been written there. */
static gboolean address(const struct tree_call *call, struct db_entry *entry, GBytes *text,
                        GError **error)
{
    g_autoptr(DbOrigin) author = db_origin_get(call_db(call), entry->origin, error);
    gint64 checkout = 0;

    if (!author || (recipients_is_callers(call, author) && !recipients_is_remote(author) &&
                    !recipients_find_addressee(call, text, &checkout, error)))
        return FALSE;
    if (!checkout)
        return TRUE;
    g_clear_pointer(&entry->place, g_free);
    entry->origin =
        db_origin_ensure(call_db(call), call->caller->session_id, checkout, NULL, NULL, error);
    return entry->origin != 0;
}

static gboolean is_just_written(const struct tree_call *call, const struct db_entry *entry)
{
    return entry->role == ROLE_PENDING && entry->written == call->now;
}

static gboolean classify(const struct tree_call *call, struct db_entry *entry, GError **error)
{
    entry->role = S_ISREG(entry->mode) && entry->size > 0 ? handoffs_role(entry->path) : ROLE_OTHER;
    if (entry->role != ROLE_OTHER && entry->size <= MAX_COMPARED_BYTES) {
        g_autoptr(GBytes) text = files_read(call, entry, error);

        if (!text)
            return FALSE;
        if (latest_is_copy(text))
            entry->role = ROLE_OTHER;
        if (is_just_written(call, entry) && !address(call, entry, text, error))
            return FALSE;
    }
    entry->held = entry->held && entry->role == ROLE_CONSUMED && !is_archived(entry->path);
    if (entry->role != ROLE_CONSUMED) {
        entry->taker = entry->taken = 0;
        g_clear_pointer(&entry->former, g_free);
    }
    return TRUE;
}

static gboolean is_generated(const struct tree_call *call G_GNUC_UNUSED, const char *path)
{
    return latest_is_name(path);
}

static gboolean is_common(const struct tree_folder *folder G_GNUC_UNUSED, const char *path)
{
    return !latest_is_name(path);
}

/* The entry at `path`, or the handoff that had that name until it was taken. */
static struct db_entry *resolve(const struct tree_call *call, const char *path, GError **error)
{
    struct db_entry *entry;

    if (files_find(call, path, &entry, error) && !entry &&
        db_entry_find_former(call_db(call), call->folder->id, path, call->caller->session_id, FALSE,
                             &entry, error) &&
        !entry)
        failure_on(error, ENOENT, path);
    return entry;
}

static gboolean look(const struct tree_call *call, const char *path, struct item *item,
                     GError **error)
{
    if (latest_is_name(path))
        return latest_look(call, path, item, error);

    struct db_entry *entry = resolve(call, path, error);
    if (!entry)
        return FALSE;
    item_from_entry(item, entry);
    if (!g_str_equal(entry->path, path))
        item->stat.inode |= FORMER_INODES;
    return TRUE;
}

static GPtrArray *list(const struct tree_call *call, const char *path, GError **error)
{
    if (caller_is_person(call->caller) || !caller_habits(call->caller).lists_for_template)
        return files_list(call, path, error);

    g_autoptr(GPtrArray) entries = db_entry_children(call_db(call), call->folder->id, path, error);
    g_autoptr(GPtrArray) names = entries ? names_new() : NULL;
    g_autoptr(Recipients) recipients = recipients_new(call);

    for (guint i = 0; entries && i < entries->len; i++) {
        const struct db_entry *entry = entries->pdata[i];
        struct match match = {0};

        if (entry->role == ROLE_PENDING && !recipients_judge(recipients, entry, &match, error))
            return NULL;
        if (match.relation != RELATION_OTHER_PROJECT || match.own)
            names_add_entry(names, entry);
    }
    return g_steal_pointer(&names);
}

/* A script's or a person's work begins with reading a handoff. */
static gboolean begins_work(const struct caller *caller)
{
    return caller->checkout && !caller_is_agent(caller) && !caller_habits(caller).only_looks;
}

static gboolean note_visit(const struct tree_call *call, struct tree_reading *reading G_GNUC_UNUSED,
                           GError **error)
{
    return !begins_work(call->caller) ||
           sessions_note_visit(call->folder->tree, call->caller, call->now, error);
}

static gboolean note_read(const struct tree_call *call, struct tree_reading *reading,
                          GError **error)
{
    take_note_read(call, reading->path);
    return (!caller_is_person(call->caller) || last_read_note_read(call, reading, error)) &&
           note_visit(call, reading, error);
}

static gboolean ask_for_handoff(const struct tree_call *call, const char *path G_GNUC_UNUSED,
                                struct repo_query *repo_query, GError **error)
{
    repo_query->topics = REPO_QUERY_WORK;
    return continued_ask(call, repo_query, error);
}

static struct needs needs(const char *path, enum tree_intent intent)
{
    if (intent == TREE_TO_READ)
        return (struct needs){.ask = latest_is_name(path) ? latest_ask : NULL};
    return (struct needs){.ask = latest_is_name(path) || handoffs_role(path) == ROLE_PENDING
                                     ? ask_for_handoff
                                     : NULL};
}

static gboolean open_handoff(const struct tree_call *call, struct tree_reading *reading,
                             GError **error)
{
    const struct db_entry *entry = reading->item.entry;

    if (begins_work(call->caller))
        reading->started = note_visit;
    if (latest_is_name(reading->path))
        return latest_open(call, reading, error);
    if (entry && state_of_handoff(entry) != HANDOFF_CLOSED)
        reading->started = note_read;
    take_open_by_name(call, reading);
    return TRUE;
}

static gboolean create(const struct tree_call *call, const char *path, guint32 mode,
                       const char *target, GError **error)
{
    if (!latest_is_name(path))
        return files_create(call, path, mode, target, error);
    if (S_ISDIR(mode))
        return failure(error, EPERM, "%s is a generated file", path);
    return !S_ISLNK(mode) || latest_check_link(call, path, target, error);
}

static gboolean write_file(const struct tree_call *call, const char *path,
                           const struct tree_change *change, GError **error)
{
    return latest_is_name(path) ? latest_write(call, path, change, error)
                                : write_by_name(call, path, change, error);
}

static gboolean set_attributes(const struct tree_call *call, const char *path,
                               struct tree_attributes attributes, GError **error)
{
    if (latest_is_name(path))
        return TRUE;

    g_autoptr(DbEntry) entry = resolve(call, path, error);
    return entry && files_set_attributes(call, entry->path, attributes, error);
}

static gboolean remove_file(const struct tree_call *call, const char *path, GError **error)
{
    if (latest_is_name(path))
        return TRUE;

    g_autoptr(DbEntry) entry = resolve(call, path, error);
    return entry && files_delete(call, entry, error);
}

static gboolean rename_file(const struct tree_call *call, const char *from, const char *to,
                            GError **error)
{
    g_autoptr(DbEntry) source = resolve(call, from, error);

    if (!source)
        return FALSE;
    if (latest_is_name(to))
        return latest_rename_onto(call, source, to, error);
    if (source->held && handoffs_role(to) == ROLE_CONSUMED && !state_close(call, source, error))
        return FALSE;
    /* The template's mv, after a read that has done the same. */
    if (g_str_equal(source->path, to)) {
        g_clear_pointer(&source->former, g_free);
        return files_save(call, source, error);
    }
    if (S_ISREG(source->mode) && !handoffs_is_handoff(source) && handoffs_role(to) != ROLE_OTHER)
        return files_rename_as_write(call, source, to, error);
    return (S_ISDIR(source->mode) || handoffs_displace_foreign(call, to, error)) &&
           files_move(call, source, to, error);
}

static gboolean changed(const struct tree_call *call, const struct db_entry *entry,
                        gboolean deleted, GError **error)
{
    if (deleted || !is_just_written(call, entry))
        return TRUE;
    if (!ending_hand_off(call, entry, error))
        return FALSE;
    if (!call->caller->checkout)
        return TRUE;
    FOR_FEATURES (feature, call->folder->tree, handoff_written)
        if (!(*feature)->handoff_written(call, error))
            return FALSE;
    return TRUE;
}

static gboolean attach(const struct tree_call *call, GError **error G_GNUC_UNUSED)
{
    struct handoffs_state *state = call->folder->state = g_new0(struct handoffs_state, 1);

    state->reserved = g_hash_table_new(g_int64_hash, g_int64_equal);
    state->watched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    state->located =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)checkout_free);
    return TRUE;
}

static void detach(struct tree_folder *folder)
{
    g_hash_table_unref(handoffs_state(folder)->reserved);
    g_hash_table_unref(handoffs_state(folder)->located);
    g_hash_table_unref(handoffs_state(folder)->watched);
    g_free(folder->state);
}

static gboolean note_session(struct tree *tree, const struct caller *caller, gint64 now,
                             GError **error)
{
    for (guint i = 0; i < tree->folders->len; i++) {
        struct tree_call call = {tree->folders->pdata[i], (struct caller *)caller, now};

        if (call.folder->kind == FOLDER_HANDOFFS &&
            !(ending_note_seen(&call, error) && take_back(&call, caller->began, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean sweep(struct tree *tree, gint64 now, GError **error)
{
    return db_taking_prune(tree->db, now - DELIVERY_RECORD_AGE, error) &&
           db_delivery_prune(tree->db, now - DELIVERY_RECORD_AGE, error);
}

static const struct rules rules = {
    .attach = attach,
    .detach = detach,
    .look = look,
    .list = list,
    .quick_stat = latest_quick_stat,
    .needs = needs,
    .open = open_handoff,
    .create = create,
    .write = write_file,
    .set_attributes = set_attributes,
    .remove = remove_file,
    .rename = rename_file,
    .import = handoffs_import,
    .finish_import = handoffs_finish_import,
    .is_generated = is_generated,
    .is_reserved = latest_is_name,
    .is_common = is_common,
    .classify = classify,
    .renamed = state_note_rename,
    .settle = ending_settle,
    .changed = changed,
};

const struct feature handoffs_feature = {
    .rules = &rules,
    .kind = FOLDER_HANDOFFS,
    .session_seen = note_session,
    .session_merged = take_undo_provisional,
    .take_answers = ending_take_answers,
    .hook_ask = handoffs_hook_ask,
    .hook_answer = handoffs_hook_answer,
    .sweep = sweep,
};
