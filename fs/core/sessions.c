#include "fs/core/sessions.h"

#include "fs/core/feature.h"
#include "store/base/timers.h"
#include "store/db/sync.h"

static void set_text(char **field, const char *text, gboolean *changed)
{
    if (g_strcmp0(*field, text) == 0)
        return;
    g_free(*field);
    *field = g_strdup(text);
    *changed = TRUE;
}

gboolean sessions_checkout_exists(struct tree *tree, const struct db_checkout *checkout)
{
    gboolean unknown = FALSE;
    /* One of another machine has no path here. */
    g_autoptr(Checkout) found = *checkout->root == '/'
                                    ? tree->host.locate(checkout->root, &unknown, tree->host.data)
                                    : NULL;

    return unknown || (found && g_str_equal(found->key, checkout->key));
}

/* A move to another filesystem changes a checkout's key, but not its name or its reflog hash. */
static gboolean find_moved(struct tree *tree, const struct checkout *checkout,
                           struct db_checkout **moved, GError **error)
{
    g_autoptr(GPtrArray) known = db_checkout_list(tree->db, error);

    for (guint i = 0; known && checkout->reflog_hash && i < known->len; i++) {
        const struct db_checkout *old = known->pdata[i];

        if (g_strcmp0(old->reflog_hash, checkout->reflog_hash) == 0 &&
            !g_str_equal(old->root, checkout->root) &&
            g_str_equal(path_name(old->root), path_name(checkout->root)) &&
            !sessions_checkout_exists(tree, old)) {
            *moved = g_ptr_array_steal_index(known, i);
            break;
        }
    }
    return known != NULL;
}

/* Of the roots that a repository has had, remembers the last at which it had a memory folder. */
static gboolean note_move(struct tree *tree, struct db_checkout *checkout, GError **error)
{
    g_autofree char *memory = tree->host.memory_folder(checkout->main_root, FALSE, tree->host.data);
    gint64 folder = 0;

    if (memory && !db_folder_find(tree->db, memory, &folder, error))
        return FALSE;
    if (folder || !checkout->former_root) {
        text_replace(&checkout->former_root, g_strdup(checkout->main_root));
    }
    return TRUE;
}

gint64 sessions_checkout(struct tree *tree, const struct checkout *here, GError **error)
{
    g_autoptr(DbCheckout) checkout = NULL;
    gboolean changed = FALSE;

    if (!db_checkout_find(tree->db, here->key, &checkout, error) ||
        (!checkout && !find_moved(tree, here, &checkout, error)))
        return 0;
    if (!checkout)
        checkout = g_new0(struct db_checkout, 1);
    else if (!g_str_equal(checkout->main_root, here->main_root) &&
             !note_move(tree, checkout, error))
        return 0;
    if (checkout->id && !g_str_equal(checkout->project, here->project) &&
        !db_former_project_add(tree->db, checkout->id, checkout->project, error))
        return 0;
    checkout->is_git = here->is_git;
    set_text(&checkout->key, here->key, &changed);
    set_text(&checkout->project, here->project, &changed);
    set_text(&checkout->alias, here->alias, &changed);
    set_text(&checkout->name, here->name, &changed);
    set_text(&checkout->root, here->root, &changed);
    set_text(&checkout->main_root, here->main_root, &changed);
    set_text(&checkout->reflog_hash, here->reflog_hash, &changed);
    if (changed && tree->host.found_checkout)
        tree->host.found_checkout(tree->host.data);
    return !changed || db_checkout_save(tree->db, checkout, error) ? checkout->id : 0;
}

/* A resumed agent read handoffs before its id was known, and some of them were its own. */
static gboolean absorb(struct tree *tree, const struct db_session *provisional,
                       const struct db_session *session, gint64 now, GError **error)
{
    if (!db_session_merge(tree->db, provisional->id, session->id, error))
        return FALSE;
    for (guint i = 0; i < tree->folders->len; i++) {
        struct tree_call call = tree_own_call(tree->folders->pdata[i], now);

        FOR_FEATURES (feature, tree, session_merged)
            if (!(*feature)->session_merged(&call, session->id, provisional->began, error))
                return FALSE;
    }
    return TRUE;
}

/*
 * `current` is the session that the caller's process was last seen in. If there was none the
 * session began with the process; if there was another, this is a /clear and it begins now.
 */
static gboolean settle_session(struct tree *tree, const struct caller *caller,
                               struct db_session *session, const struct db_session *current,
                               gint64 now, GError **error)
{
    gboolean first = !current || current->provisional;
    gboolean changed = FALSE;

    if (current && current->provisional && session->id && session->id != current->id &&
        !absorb(tree, current, session, now, error))
        return FALSE;
    if (current && current->provisional && !session->id)
        session->id = current->id;

    set_text(&session->key, caller->session, &changed);
    set_text(&session->owner, caller->owner, &changed);
    if (!changed && !(caller->is_client && current && current->id != session->id))
        return TRUE;
    set_text(&session->label, caller->label, &changed);
    session->kind = (int)caller->kind;
    session->provisional = caller->provisional;
    session->began = first && caller->started ? caller->started + PROCESS_START_PRECISION : now;
    /* The one that began last is the process's, also if the clock has been set back. */
    if (!first && current->id != session->id)
        session->began = MAX(session->began, current->began + 1);
    return db_session_save(tree->db, session, error);
}

static gboolean register_session(struct tree *tree, struct caller *caller, gint64 now,
                                 GError **error)
{
    g_autoptr(DbSession) session = NULL;
    g_autoptr(DbSession) current = NULL;

    if (!db_session_find(tree->db, caller->session, &session, error) ||
        (caller_is_agent(caller) && !db_session_current(tree->db, caller->owner, &current, error)))
        return FALSE;
    if (!session)
        session = g_new0(struct db_session, 1);

    /* An agent's id can go missing again, as when its session file is removed before it exits. */
    const struct db_session *own = caller->provisional && current ? current : session;
    if (own == session && !settle_session(tree, caller, session, current, now, error))
        return FALSE;
    caller->session_id = own->id;
    caller->began = own->began;
    return TRUE;
}

gboolean sessions_note_visit(struct tree *tree, const struct caller *caller, gint64 now,
                             GError **error)
{
    const struct checkout *checkout = caller->checkout;

    return !checkout || !checkout->is_git ||
           db_visit_note(tree->db, caller->session_id, caller->checkout_id, checkout->commit, now,
                         error);
}

/* An agent registers as it starts. Any other session may do so only once its work is done. */
static gboolean register_caller(struct tree *tree, struct caller *caller, gint64 now,
                                GError **error)
{
    if (!register_session(tree, caller, now, error))
        return FALSE;
    FOR_FEATURES (feature, tree, session_seen)
        if (!(*feature)->session_seen(tree, caller, now, error))
            return FALSE;
    if (!caller->checkout)
        return TRUE;
    caller->checkout_id = sessions_checkout(tree, caller->checkout, error);
    return caller->checkout_id &&
           (!caller_is_agent(caller) || sessions_note_visit(tree, caller, now, error));
}

/* A job can outlast the provisional session that it was registered in. */
static gboolean was_absorbed(struct tree *tree, const struct caller *caller)
{
    g_autoptr(DbSession) session = NULL;

    return caller->provisional && db_session_get(tree->db, caller->session_id, &session, NULL) &&
           !session;
}

gboolean sessions_register(struct tree *tree, struct caller *caller, gint64 now, GError **error)
{
    if (caller->registered && !was_absorbed(tree, caller))
        return TRUE;
    caller->registered = db_begin(tree->db, DB_RELAXED, error) &&
                         db_end(tree->db, register_caller(tree, caller, now, error), error);
    if (!caller->registered)
        caller->session_id = caller->checkout_id = caller->began = 0;
    return caller->registered;
}

void tree_register(struct tree *tree, struct caller *caller, gint64 now)
{
    /* Reading goes on while the disk is full; a change registers the caller again and is refused.
     */
    sessions_register(tree, caller, now, NULL);
}

gboolean sessions_origin(const struct tree_call *call, gint64 *origin, GError **error)
{
    const struct caller *caller = call->caller;
    const struct checkout *checkout = caller->checkout;

    *origin = 0;
    if (caller == call->folder->tree->nobody)
        return TRUE;

    g_autofree char *uncommitted = uncommitted_encode(repo_query_work(caller->for_writing));
    *origin = db_origin_ensure_with(call_db(call), caller->session_id, caller->checkout_id,
                                    checkout ? checkout->branch : NULL,
                                    checkout ? checkout->commit : NULL, uncommitted, error);
    return *origin != 0;
}

gboolean sessions_session_ended(struct tree *tree, const struct db_session *session)
{
    g_autoptr(DbSession) current = NULL;

    if (!session->owner)
        return FALSE;
    if (!tree->host.is_running(session->owner))
        return TRUE;
    return db_session_current(tree->db, session->owner, &current, NULL) && current &&
           current->id != session->id;
}

gboolean sessions_session_is_over(struct tree *tree, gint64 id)
{
    g_autoptr(DbSession) session = NULL;

    return db_session_get(tree->db, id, &session, NULL) &&
           (!session || sessions_session_ended(tree, session));
}

char *sessions_name(int kind, const char *label, gint64 id)
{
    return kind == SESSION_NAMED ? g_strdup(label)
                                 : g_strdup_printf("%s session %" G_GINT64_FORMAT, label, id);
}

char *sessions_name_of(struct tree *tree, gint64 id, GError **error)
{
    g_autoptr(DbSession) session = NULL;

    if (!db_session_get(tree->db, id, &session, error))
        return NULL;
    return session ? sessions_name(session->kind, session->label, id) : g_strdup("someone");
}
