#include "fs/fuse/handle.h"

struct handle *handle_new(struct node *node, struct caller *opener, struct fuse_file_info *info)
{
    struct handle *handle = g_new(struct handle, 1);
    *handle = (struct handle){
        .node = node_ref(node),
        .opener = caller_ref(opener),
        .flags = info->flags,
    };
    node->handles = g_slist_prepend(node->handles, handle);
    g_hash_table_add(node->mount->handles, handle);

    info->fh = (uintptr_t)handle;
    info->direct_io = TRUE;
#if FUSE_VERSION >= FUSE_MAKE_VERSION(3, 11)
    info->noflush = !flags_write(info->flags);
#endif
    return handle;
}

void handle_free(struct handle *handle)
{
    struct node *node = handle->node;
    g_hash_table_remove(node->mount->handles, handle);
    node->handles = g_slist_remove(node->handles, handle);
    g_clear_pointer(&handle->reading, tree_close);
    caller_unref(handle->opener);
    node_unref(node);
    g_free(handle);
}

struct handle *handle_find(const struct node *node, const struct caller *caller)
{
    for (GSList *link = node->handles; link; link = link->next) {
        struct handle *handle = link->data;
        if (handle->reading && g_str_equal(handle->opener->process, caller->process))
            return handle;
    }
    return NULL;
}
