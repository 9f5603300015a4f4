#include "fs/handoffs/write_by_name.h"

#include "fs/core/files.h"
#include "fs/core/last_read.h"
#include "fs/handoffs/recipients.h"
#include "fs/handoffs/rules.h"
#include "store/text/distance.h"

gboolean handoffs_displace(const struct tree_call *call, struct db_entry *handoff, GError **error)
{
    g_autofree char *stem = handoffs_stem(handoff->path);
    g_autofree char *name = files_free_name(call, stem, handoff->path + strlen(stem), error);

    return name && files_move(call, handoff, name, error);
}

gboolean handoffs_displace_foreign(const struct tree_call *call, const char *path, GError **error)
{
    g_autoptr(DbEntry) entry = NULL;

    if (!files_find(call, path, &entry, error))
        return FALSE;
    if (!entry || entry->role != ROLE_PENDING)
        return TRUE;

    g_autoptr(DbOrigin) author = db_origin_get(call_db(call), entry->origin, error);
    return author &&
           (recipients_is_own_here(call, author) || handoffs_displace(call, entry, error));
}

static gboolean write_in_place(const struct tree_call *call, struct db_entry *entry,
                               const struct tree_change *change, GError **error)
{
    entry->written = call->now;
    return files_commit(call, entry, change, VERSION_WRITE, error);
}

/*
 * A person who has read a handoff, as it still is, edits it in place. The read may have been a
 * grep, so unless the writer did it itself, the text must be much like the old.
 */
static gboolean try_edit(const struct tree_call *call, const struct db_entry *entry,
                         const struct tree_change *change, gboolean *edited, GError **error)
{
    g_autoptr(DbEntry) old = db_entry_copy(entry);
    g_auto(LastRead) base = {0};

    if (!files_recall_replaced(call, old, error) ||
        !last_read_choose(call, old->path, old->path, change->bytes, &base, error))
        return FALSE;
    *edited = base.bytes && base.content == old->content &&
              (base.by_process || text_resembles(base.bytes, change->bytes));
    return !*edited ||
           (write_in_place(call, old, change, error) &&
            last_read_note_write(call, old->path, &base, change->bytes, old->content, error));
}

/*
 * An append under the name that a handoff had until it was taken goes to that handoff, which is
 * pending again. `*entry` is the empty file at that name, and is replaced by the handoff.
 */
static gboolean bring_back(const struct tree_call *call, struct db_entry **entry, GError **error)
{
    struct db *db = call_db(call);
    const char *path = (*entry)->path;
    g_autoptr(DbEntry) taken = NULL;

    if (!db_entry_find_former(db, call->folder->id, path, call->caller->session_id, TRUE, &taken,
                              error))
        return FALSE;
    if (!taken)
        return TRUE;

    g_autoptr(Recipients) recipients = recipients_new(call);
    struct match match;
    if (!recipients_judge(recipients, taken, &match, error))
        return FALSE;
    if (match.relation == RELATION_OTHER_PROJECT)
        return TRUE;
    if (!files_move(call, taken, path, error))
        return FALSE;
    db_entry_free(*entry);
    *entry = g_steal_pointer(&taken);
    return TRUE;
}

gboolean write_by_name(const struct tree_call *call, const char *path,
                       const struct tree_change *change, GError **error)
{
    g_autoptr(DbEntry) entry = files_prepare(call, path, error);
    if (!entry || (change->append && entry->size == 0 && !bring_back(call, &entry, error)))
        return FALSE;
    if (entry->role == ROLE_CONSUMED || (entry->role == ROLE_PENDING && change->append))
        return write_in_place(call, entry, change, error);

    gboolean edited = FALSE;
    if (caller_is_person(call->caller) && !change->append &&
        !try_edit(call, entry, change, &edited, error))
        return FALSE;
    if (edited)
        return TRUE;

    struct tree_change moved_in = *change;
    if (!moved_in.attributes.mode && entry->role == ROLE_PENDING)
        moved_in.attributes.mode = entry->mode;
    return handoffs_displace_foreign(call, path, error) &&
           files_write(call, path, &moved_in, error);
}
