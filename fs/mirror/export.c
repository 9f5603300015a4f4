#include "fs/mirror/export.h"

#include <fcntl.h>

#include "fs/core/import.h"
#include "fs/mirror/state.h"
#include "store/base/limits.h"
#include "store/db/content.h"
#include "store/db/entry.h"
#include "store/plain/batch.h"

struct export
{
    struct db *db;
    struct tree_folder *folder;
    const char *target;
    struct plain_batch batch;
    gsize bytes; /* in the batch */
    gint *files;
};

static gboolean add_entry(struct export *export, const struct db_entry *entry, GError **error)
{
    struct plain_change *change = g_new(struct plain_change, 1);

    *change = (struct plain_change){
        .path = g_strdup(entry->path), .mode = entry->mode, .mtime = entry->mtime};
    g_ptr_array_add(export->batch.changes, change);
    if (S_ISDIR(entry->mode))
        return TRUE;
    if (S_ISREG(entry->mode))
        change->labels = tree_author_attrs(export->folder, entry->path, NULL);
    export->bytes += (gsize)entry->size;
    change->content = db_content_get(export->db, entry->content, error);
    return change->content != NULL;
}

static gboolean flush(struct export *export, GError **error)
{
    plain_batch_apply(&export->batch);
    for (guint i = 0; i < export->batch.changes->len; i++) {
        const struct plain_change *change = export->batch.changes->pdata[i];

        if (change->error)
            return failure(error, change->error->code, "%s/%s %s", export->target, change->path,
                           change->error->message);
        g_atomic_int_add(export->files, !S_ISDIR(change->mode));
    }
    g_ptr_array_set_size(export->batch.changes, 0);
    export->bytes = 0;
    return TRUE;
}

gboolean mirror_export_write(struct db *db, struct tree_folder *folder, const char *target,
                             gint *files, GError **error)
{
    static const gint never = FALSE;
    g_auto(Fd) root = open(target, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    if (root < 0)
        return failure_errno(error, "cannot open %s", target);
    if (!tree_settle(folder, TRUE, time_now(), error))
        return FALSE;

    g_autoptr(GPtrArray) entries = db_entry_descendants(db, tree_folder_id(folder), "", error);
    g_autoptr(GPtrArray) changes =
        g_ptr_array_new_with_free_func((GDestroyNotify)plain_change_free);
    struct export export = {db, folder, target, {root, changes, FALSE, &never}, 0, files};

    for (guint i = 0; entries && i < entries->len; i++) {
        gboolean is_full = batch_is_full(changes->len, export.bytes);

        if ((is_full && !flush(&export, error)) || !add_entry(&export, entries->pdata[i], error))
            return FALSE;
    }
    return entries && flush(&export, error);
}
