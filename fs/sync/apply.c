#include "fs/sync/apply.h"

#include "fs/core/files.h"
#include "fs/core/sessions.h"
#include "fs/handoffs/format/name.h"
#include "fs/handoffs/latest.h"
#include "fs/handoffs/rules.h"
#include "fs/handoffs/state.h"
#include "fs/memory/index.h"
#include "store/db/content.h"
#include "store/db/sync.h"

gboolean apply_is_shared_path(enum folder_kind kind, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);

    for (char **name = names; *name; name++)
        if (!**name || strlen(*name) > LIMIT_NAME_BYTES ||
            (name[1] && (latest_is_name(*name) || index_page_number(*name))))
            return FALSE;
    return path_is_document(path) && files_check_path(path, NULL) &&
           (kind == FOLDER_MEMORY || (handoffs_role(path) != ROLE_OTHER && !latest_is_name(path)));
}

gboolean apply_is_consumed_path(const char *path)
{
    return handoffs_role(path) == ROLE_CONSUMED;
}

/* Its root is no path, so it is never found here, and the handoff goes by its branch. */
static struct checkout *remote_checkout(const struct remote_author *author)
{
    g_autofree char *root = g_strconcat(author->machine, ":", path_name(author->project), NULL);
    struct checkout *checkout = checkout_of_path(root);

    g_free(checkout->project);
    g_free(checkout->name);
    g_free(checkout->key);
    checkout->is_git = TRUE;
    checkout->project = g_strdup(author->project);
    checkout->name = g_strdup(path_name(author->project));
    checkout->key = g_strconcat(REMOTE_SESSION_PREFIX, author->machine, ":", author->project, NULL);
    checkout->branch = g_strdup(author->branch);
    checkout->commit = g_strdup(author->commit);
    return checkout;
}

/* What git would have answered there, without any path that could lead out of a checkout. */
static struct repo_query *remote_work(const struct checkout *checkout, const char *encoded)
{
    struct repo_query *query = repo_query_new(checkout, "");

    query->answered = TRUE;
    query->work = uncommitted_decode(encoded);
    for (guint i = query->work->files->len; i-- > 0;) {
        g_autofree char *path = g_strconcat("/", uncommitted_at(query->work, i)->path, "/", NULL);

        if (strstr(path, "//") || strstr(path, "/../"))
            g_array_remove_index(query->work->files, i);
    }
    return query;
}

static struct caller *remote_caller(const struct remote_author *author)
{
    struct caller *caller = caller_new();
    g_autofree char *session = caller_printable(author->session ? author->session : "");

    caller->process = g_strdup("");
    caller->program = g_strdup("");
    caller->kind = SESSION_NAMED;
    caller->manual = TRUE;
    caller->session = g_strconcat(REMOTE_SESSION_PREFIX, author->machine, ":", session, NULL);
    caller->label = g_strconcat(session, *session ? " on " : "", author->machine, NULL);
    caller->checkout = author->project ? remote_checkout(author) : NULL;
    if (caller->checkout && author->uncommitted)
        caller->for_writing = remote_work(caller->checkout, author->uncommitted);
    if (caller->checkout && author->place)
        caller->folder = path_join(caller->checkout->root, author->place);
    return caller;
}

/* Whether the entry is a file with these bytes. Either may be NULL. */
static gboolean holds(const struct tree_call *call, const struct db_entry *entry, GBytes *bytes)
{
    g_autoptr(GBytes) own =
        entry && bytes && S_ISREG(entry->mode) ? files_read(call, entry, NULL) : NULL;

    return own && g_bytes_equal(own, bytes);
}

static gboolean import_notes(const struct tree_call *call, const struct remote_change *change,
                             GError **error)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    GBytes *written = change->content ? change->content : nothing;
    g_auto(IndexState) state = {0};
    guint lines = 0;
    gsize size;
    const char *text = bytes_data(written, &size);

    return tree_may_add(call->folder, INDEX_NAME, text, size, &lines, error) &&
           index_state_load(call, &state, error) &&
           index_save_notes(call, &state,
                            notes_merge(state.notes, change->base, written, call->now), FILES_KEEP,
                            change->content ? VERSION_WRITE : VERSION_DELETE, error);
}

static gboolean import_topic(const struct tree_call *call, const struct db_entry *entry,
                             const struct remote_change *change, GError **error)
{
    struct tree_import topic = {
        change->path,    entry && S_ISREG(entry->mode) ? entry->mode : S_IFREG | 0644,
        change->content, change->mtime,
        change->base,    NULL};

    if (index_is_page_text(change->path, change->content))
        return failure(error, EINVAL, "%s is generated text", change->path);
    return holds(call, entry, change->content) || call->folder->rules->import(call, &topic, error);
}

static char *name_aside(const struct tree_call *call, const char *path, GError **error)
{
    const char *suffix = handoff_ending(path);
    g_autofree char *stem = g_strndup(path, (gsize)(suffix - path));

    return files_free_name(call, stem, suffix, error);
}

/* By a rename, a handoff that was taken or closed elsewhere keeps its author here. */
static gboolean import_rename(const struct tree_call *call, struct db_entry *former,
                              const struct remote_change *change, GError **error)
{
    g_autoptr(Caller) mover = remote_caller(&(struct remote_author){.machine = change->mover});
    struct tree_call as_mover = {call->folder, mover, call->now};
    g_autoptr(DbEntry) target = files_prepare(call, change->path, error);

    return target && sessions_register(call->folder->tree, mover, call->now, error) &&
           files_move(&as_mover, former, change->path, error);
}

static gboolean is_own_checkout(struct db *db, gint64 origin, const char *project)
{
    g_autoptr(DbOrigin) author = db_origin_get(db, origin, NULL);

    return author && author->checkout && g_strcmp0(author->checkout->project, project) == 0 &&
           !g_str_has_prefix(author->checkout->key, REMOTE_SESSION_PREFIX);
}

/* Who wrote the handoff, if that was here: in this folder, or in one that has been moved away. */
static gint64 find_own_author(struct db *db, const struct remote_change *change)
{
    g_autoptr(GPtrArray) pasts = db_authors_of(db, change->path, NULL);

    for (guint i = 0; pasts && i < pasts->len; i++) {
        const struct db_authored *past = pasts->pdata[i];
        g_autoptr(GBytes) text = is_own_checkout(db, past->author, change->author.project)
                                     ? db_content_get(db, past->content, NULL)
                                     : NULL;

        if (text && g_bytes_equal(text, change->content))
            return past->author;
    }
    return 0;
}

/* One that was lost here comes back as its checkout's, and not as another machine's. */
static gboolean write_handoff(const struct tree_call *call, const struct remote_change *change,
                              const struct tree_change *write, GError **error)
{
    gint64 author = find_own_author(call_db(call), change);

    if (!author)
        return files_write(call, change->path, write, error);

    g_autoptr(DbEntry) entry = files_prepare(call, change->path, error);
    if (!entry)
        return FALSE;
    entry->origin = author;
    entry->assignment = ASSIGNED_TO_ANYONE;
    entry->written = change->mtime;
    return files_commit(call, entry, write, VERSION_WRITE, error);
}

static gboolean import_handoff(const struct tree_call *call, struct db_entry *entry,
                               const struct remote_change *change, GError **error)
{
    struct tree_change write = {change->content, FALSE, {0, change->mtime}};
    gboolean is_replaced = change->is_same_file && holds(call, entry, change->base);
    g_autoptr(DbEntry) former = NULL;

    if (change->is_same_file && holds(call, entry, change->content))
        return TRUE;
    /* Its project has another remote now. */
    if (g_strcmp0(change->former, change->path) == 0 && holds(call, entry, change->content))
        return files_delete(call, entry, error) && files_write(call, change->path, &write, error);
    if (entry && !is_replaced) {
        g_autofree char *aside = name_aside(call, change->path, error);

        if (aside && change->gives_way)
            return files_write(call, aside, &write, error);
        if (!aside || !files_move(call, entry, aside, error))
            return FALSE;
    }
    if (change->former && !is_replaced && !files_find(call, change->former, &former, error))
        return FALSE;
    return holds(call, former, change->content) ? import_rename(call, former, change, error)
                                                : write_handoff(call, change, &write, error);
}

/* Another machine has closed what this one has given back meanwhile. */
static gboolean close_given_back(const struct tree_call *call, const struct remote_change *change,
                                 gboolean *closed, GError **error)
{
    const char *ending = handoff_ending(change->path);
    g_autofree char *name =
        g_strdup_printf("%.*s" HANDOFF_PENDING_ENDING, (int)(ending - change->path), change->path);
    g_autoptr(DbEntry) pending = NULL;

    if (!files_find(call, name, &pending, error))
        return FALSE;
    *closed = holds(call, pending, change->content);
    return !*closed || import_rename(call, pending, change, error);
}

/* Whether the handoff at `path` has been closed here, and the remote does not know that yet. */
static gboolean is_closed_here(const struct tree_call *call, const char *path, gboolean was_open)
{
    g_autoptr(DbEntry) entry = NULL;

    return path && was_open && files_find(call, path, &entry, NULL) && entry &&
           entry->role == ROLE_CONSUMED && !entry->held;
}

static gboolean import_state(const struct tree_call *call, const struct remote_change *change,
                             gboolean is_closed, GError **error)
{
    g_autoptr(Caller) mover = remote_caller(&(struct remote_author){.machine = change->mover});
    struct tree_call as_mover = {call->folder, mover, call->now};
    g_autoptr(DbEntry) entry = NULL;

    if (!files_find(call, change->path, &entry, error))
        return FALSE;
    if (!holds(call, entry, change->content) || !handoffs_is_handoff(entry) || change->gives_way)
        return TRUE;
    if (is_closed)
        return state_close(&(struct tree_call){call->folder, call->folder->tree->nobody, call->now},
                           entry, error);
    if (entry->role == ROLE_PENDING || entry->held == change->held)
        return TRUE;
    return sessions_register(call->folder->tree, mover, call->now, error) &&
           (change->held ? state_take_elsewhere : state_close)(&as_mover, entry, error);
}

/* Where machines disagree, closed wins. */
static gboolean import_with_state(const struct tree_call *call, struct db_entry *entry,
                                  const struct remote_change *change, GError **error)
{
    gboolean is_same = change->is_same_file && holds(call, entry, change->content);
    gboolean is_closed =
        is_closed_here(call, change->former, change->former_held) ||
        (is_same && is_closed_here(call, change->path, !change->base || change->base_held));
    gboolean done = FALSE;

    if (!entry && change->base_held && !change->held &&
        !close_given_back(call, change, &done, error))
        return FALSE;
    return done || (import_handoff(call, entry, change, error) &&
                    import_state(call, change, is_closed, error));
}

gboolean apply_change(struct tree_folder *folder, const struct remote_change *change, gint64 now,
                      GError **error)
{
    g_autoptr(Caller) caller = remote_caller(&change->author);
    struct tree_call call = {folder, caller, now};
    gboolean is_memory = folder->kind == FOLDER_MEMORY;
    g_autoptr(DbEntry) entry = NULL;

    if (!sessions_register(folder->tree, caller, now, error))
        return FALSE;
    if (is_memory && g_str_equal(change->path, INDEX_NAME))
        return import_notes(&call, change, error);
    if (!files_find(&call, change->path, &entry, error))
        return FALSE;
    /* A deletion loses to an edit, and to a closing: it may be half of a rename back. */
    if (!change->content)
        return is_closed_here(&call, change->path, change->base_held) ||
               !(is_memory || change->is_same_file) || !holds(&call, entry, change->base) ||
               files_delete(&call, entry, error);
    if (entry && !S_ISREG(entry->mode))
        return failure_on(error, EISDIR, change->path);
    return is_memory ? import_topic(&call, entry, change, error)
                     : import_with_state(&call, entry, change, error);
}
