#include "fs/fuse/removal.h"

#include "fs/fuse/held_reply.h"
#include "fs/fuse/listing.h"
#include "fs/memory/format/index.h"
#include "store/os/process.h"

#define MAX_VANISHED 64 /* pages of the index go by themselves, with their topics */

void removal_go_on(struct mount *mount)
{
    for (fuse_req_t req; (req = g_queue_pop_head(&mount->removers));)
        held_reply_status(req, NULL);
}

static void reply_when_aside(fuse_req_t req, struct caller *caller, enum emptying how)
{
    struct mount *mount = mount_of(req);
    struct tree_call call = mount_call(mount, caller);

    /* The index may keep lines of deleted topics, which no listing shows. They go with the folder.
     */
    if (how == EMPTIED_TO_REMOVE && tree_folder_kind(call.folder) == FOLDER_MEMORY)
        tree_remove(&call, INDEX_NAME, NULL);
    if (mount->setup.emptied && mount->setup.emptied(how, caller, mount->setup.data))
        g_queue_push_tail(&mount->removers, req);
    else
        held_reply_status(req, NULL);
}

/* Counts down from the last listing, since to list a large folder at each deletion is too slow. */
static gboolean is_emptied(struct mount *mount, const struct tree_call *call)
{
    if (mount->names_in_root > MAX_VANISHED) {
        mount->names_in_root--;
        return FALSE;
    }
    g_autoptr(GPtrArray) names = tree_list(call, "", NULL);

    mount->names_in_root = names ? names->len : 0;
    return names && names->len == 0;
}

/* Such a program has each folder open meanwhile. But `find . -delete` needs its own afterwards. */
static gboolean removes_a_tree(struct mount *mount, const struct tree_call *call)
{
    return listing_has_root_open(mount, call->caller) &&
           (caller_habits(call->caller).lists_to_remove ||
            !process_works_in(call->caller->pid, tree_folder_path(call->folder)));
}

void removal_reply_to_root_remove(fuse_req_t req, const char *name)
{
    struct mount *mount = mount_of(req);
    struct tree_call call = request_call(req);

    if (!index_page_number(name))
        mount->deleter = call.caller->pid;
    if (!is_emptied(mount, &call))
        held_reply_status(req, NULL);
    else if (removes_a_tree(mount, &call))
        reply_when_aside(req, call.caller, EMPTIED_TO_REMOVE);
    else
        reply_when_aside(req, call.caller,
                         mount->deleter == call.caller->pid ? EMPTIED_OF_FILES : EMPTIED_OF_INDEX);
}

/* Here nothing but the program tells a removal from a look. */
void removal_reply_to_empty_listing(fuse_req_t req, struct caller *lister)
{
    if (caller_habits(lister).lists_to_remove)
        reply_when_aside(req, lister, EMPTIED_TO_REMOVE);
    else
        fuse_reply_err(req, 0);
}
