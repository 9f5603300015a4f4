#include "fs/fuse/removal.h"

#include "fs/fuse/listing.h"
#include "store/base/path.h"
#include "store/os/process.h"

void removal_watch(struct mount *mount, removal_func expected)
{
    mount->removal_expected = expected;
}

void removal_go_on(struct mount *mount)
{
    for (fuse_req_t req; (req = g_queue_pop_head(&mount->removers));)
        fuse_reply_err(req, 0);
}

/* The index may keep lines of deleted topics, which no listing shows. They go with the folder. */
static gboolean announce(struct mount *mount, struct caller *remover)
{
    struct tree_call call = mount_call(mount, remover);

    if (tree_folder_kind(call.folder) == FOLDER_MEMORY)
        tree_remove(&call, INDEX_NAME, NULL);
    return mount->removal_expected(remover, mount->setup.data);
}

static void reply(fuse_req_t req, struct caller *caller, gboolean is_remover)
{
    struct mount *mount = mount_of(req);

    if (is_remover && mount->removal_expected && announce(mount, caller))
        g_queue_push_tail(&mount->removers, req);
    else
        fuse_reply_err(req, 0);
}

/* As `find . -delete` does, which needs the folder afterwards. */
static gboolean works_inside(const struct tree_call *call)
{
    g_autofree char *cwd = process_read_link(call->caller->pid, "cwd");

    return cwd && path_below(cwd, tree_folder_path(call->folder));
}

static gboolean is_empty(const struct tree_call *call)
{
    g_autoptr(GPtrArray) names = tree_list(call, "", NULL);

    return names && names->len == 0;
}

/* A program that removes a whole tree has each folder open meanwhile. `rm *` has not. */
void removal_reply_to_root_remove(fuse_req_t req)
{
    struct tree_call call = request_call(req);

    reply(req, call.caller,
          listing_note_removal(mount_of(req), call.caller) &&
              (caller_habits(call.caller).lists_to_remove || !works_inside(&call)) &&
              is_empty(&call));
}

/* Here nothing but the program tells a removal from a look. */
void removal_reply_to_empty_listing(fuse_req_t req, struct caller *lister)
{
    reply(req, lister, caller_habits(lister).lists_to_remove);
}
