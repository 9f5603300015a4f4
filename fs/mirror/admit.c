#include "fs/mirror/admit.h"

#include "fs/handoffs/latest.h"
#include "fs/memory/format/index.h"

gboolean tree_ignores(enum folder_kind kind, const char *path, guint32 mode)
{
    return kind == FOLDER_HANDOFFS && S_ISLNK(mode) && latest_is_name(path);
}

enum tree_admission tree_admit(const struct tree_folder *folder, const char *path, guint32 mode,
                               GError **error)
{
    if (path_is_baton(path)) {
        error_set(error, EEXIST, "%s: batonfs needs this name; rename it", path);
        return TREE_REFUSE;
    }
    if (S_ISREG(mode) || !folder->rules->is_reserved(path))
        return TREE_ADMIT;
    if (tree_ignores(folder->kind, path, mode))
        return TREE_IGNORE;
    error_set(error, EEXIST, "%s: batonfs generates this name; make it a regular file or rename it",
              path);
    return TREE_REFUSE;
}

gboolean tree_deletion_comes_first(const char *path)
{
    return index_page_number(path) > 0;
}
