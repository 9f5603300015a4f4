#include "fs/baton/global.h"

#include "fs/core/project_folders.h"
#include "fs/memory/index.h"
#include "store/base/path.h"

#define ADVICE "Save what holds in every project as a topic file in %s."

/* The part's title, the advice and the count of the rest, apart from the paths in those two. */
#define FRAME_BYTES 160

gboolean global_tell(const struct tree_call *call, struct latest_part *part, GError **error)
{
    struct tree_folder *folder = tree_global_folder(call->folder->tree);

    if (!folder)
        return TRUE;

    gsize room = MIN(LATEST_GLOBAL_BYTES, call_settings(call)->latest_bytes / LATEST_PART_SHARE);
    gsize frame = FRAME_BYTES + 2 * strlen(folder->path);
    GPtrArray *digest =
        index_digest(folder, call->now, room - MIN(room, frame), &part->left_out, error);

    if (!digest)
        return FALSE;
    if (digest->len > 0)
        g_ptr_array_add(part->entries, g_strdup_printf(ADVICE, folder->path));
    g_ptr_array_extend_and_steal(part->entries, digest);
    part->rest = path_join(folder->path, INDEX_NAME);
    return TRUE;
}
