/* Adopting handoffs from the plain copy, and finding out which project each is for. */
#include "fs/core/author_attrs.h"
#include "fs/core/files.h"
#include "fs/core/sessions.h"
#include "fs/handoffs/format/latest.h"
#include "fs/handoffs/format/title.h"
#include "fs/handoffs/latest.h"
#include "fs/handoffs/rules.h"
#include "fs/handoffs/write_by_name.h"

/* Of the handoffs of one adoption that name no project, so many are given to any reader. */
#define NEWEST_FOR_ANYONE 5

/* Deciding on all of a large adoption at its end would hold up other callers. */
#define DECIDE_EVERY 256

/* The first folder of the path that is no archive, or NULL. */
static char *folder_hint(const char *path)
{
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
        if (!handoffs_is_archive(path, (gsize)(slash - path)))
            return g_strndup(path, (gsize)(slash - path));
    return NULL;
}

/* Borrowed, or NULL. Thousands of handoffs name the same few projects, and each look is slow. */
static const struct checkout *locate(struct tree_folder *folder, const char *path)
{
    const struct tree_host *host = &folder->tree->host;
    gpointer checkout;
    gboolean unknown;

    if (g_hash_table_lookup_extended(handoffs_state(folder)->located, path, NULL, &checkout))
        return checkout;
    checkout = host->locate(path, &unknown, host->data);
    if (checkout || !unknown)
        g_hash_table_insert(handoffs_state(folder)->located, g_strdup(path), checkout);
    return checkout;
}

/* Sets the entry's origin if the path is a project on this machine, else its hint. */
static gboolean assign_to_path(const struct tree_call *call, struct db_entry *entry,
                               const char *label, GError **error)
{
    struct tree *tree = call->folder->tree;
    const char *in_home = path_below(label, "~");
    g_autofree char *path = g_canonicalize_filename(in_home ? in_home : label, tree->host.home);
    const struct checkout *found = locate(call->folder, path);

    if (!found) {
        if (!g_str_equal(path, tree->host.home) && *path_name(path))
            entry->hint = g_strdup(path_name(path));
        return TRUE;
    }

    gint64 checkout = sessions_checkout(tree, found, error);
    entry->origin = checkout ? db_origin_ensure(tree->db, 0, checkout, NULL, NULL, error) : 0;
    return entry->origin != 0;
}

static gboolean assign(const struct tree_call *call, struct db_entry *entry,
                       const struct tree_import *change, GError **error)
{
    g_autofree char *label = handoff_labelled_project(change->content);

    /* An edit that says nothing of a project leaves the handoff with the one it had. */
    if (handoffs_is_handoff(entry) && (!label || entry->origin))
        return TRUE;
    entry->assignment = ASSIGNED_UNDECIDED;
    g_clear_pointer(&entry->hint, g_free);
    if (!author_attrs_restore(call, entry, change->provenance, error))
        return FALSE;
    if (entry->origin)
        return TRUE;
    if (label && (label[0] == '/' || label[0] == '~') && !assign_to_path(call, entry, label, error))
        return FALSE;
    if (!entry->origin && !entry->hint)
        entry->hint = folder_hint(entry->path);
    if (!entry->origin && !entry->hint && label && label[0] != '/' && label[0] != '~')
        entry->hint = g_steal_pointer(&label);
    return TRUE;
}

static gboolean adopt(const struct tree_call *call, const char *path,
                      const struct tree_import *change, GError **error)
{
    g_autoptr(DbEntry) entry = files_prepare(call, path, error);
    struct tree_change write = {change->content, FALSE, {change->mode, change->mtime}};

    if (!entry)
        return FALSE;
    entry->mtime = change->mtime;
    if (!assign(call, entry, change, error))
        return FALSE;
    entry->written = MIN(change->mtime, call->now);
    return files_commit(call, entry, &write, VERSION_ADOPT, error) &&
           (entry->id % DECIDE_EVERY != 0 ||
            db_entry_decide(call_db(call), call->folder->id, NEWEST_FOR_ANYONE, FALSE, error));
}

/* A plain latest.md is a handoff, unless it is a copy of one beside it or of the generated file. */
static gboolean adopt_latest(const struct tree_call *call, const struct tree_import *change,
                             GError **error)
{
    g_autofree char *folder = path_parent(change->path);
    g_autoptr(GPtrArray) beside =
        db_entry_descendants(call_db(call), call->folder->id, folder, error);
    gboolean is_copy;

    if (!beside || !latest_find_equal(call, beside, change->content, &is_copy, error))
        return FALSE;
    if (is_copy || bytes_are_blank(change->content) || latest_is_copy(change->content))
        return TRUE;

    g_autofree char *name =
        latest_generate_name(call, change->path, change->content, change->mtime, error);
    return name && adopt(call, name, change, error);
}

/* The plain copy never had the pending text that is there now, so its writer has not seen it. */
static gboolean displace_unseen(const struct tree_call *call, const struct tree_import *change,
                                GError **error)
{
    g_autoptr(DbEntry) entry = NULL;

    if (!files_find(call, change->path, &entry, error))
        return FALSE;
    if (!entry || entry->role != ROLE_PENDING)
        return TRUE;

    g_autoptr(GBytes) text = files_read(call, entry, error);
    return text && ((change->base && g_bytes_equal(text, change->base)) ||
                    g_bytes_equal(text, change->content) || handoffs_displace(call, entry, error));
}

gboolean handoffs_import(const struct tree_call *call, const struct tree_import *change,
                         GError **error)
{
    if (latest_is_name(change->path))
        return !change->mode || adopt_latest(call, change, error);
    if (!change->mode)
        return files_remove(call, change->path, error);
    if (!S_ISREG(change->mode) || handoffs_role(change->path) == ROLE_OTHER)
        return files_import(call, change, error);
    return displace_unseen(call, change, error) && adopt(call, change->path, change, error);
}

gboolean handoffs_finish_import(const struct tree_call *call, GError **error)
{
    g_hash_table_remove_all(handoffs_state(call->folder)->located);
    return db_entry_decide(call_db(call), call->folder->id, NEWEST_FOR_ANYONE, TRUE, error);
}
