#include "fs/fuse/held_reply.h"

#include "fs/fuse/reply.h"
#include "store/db/db.h"

struct held {
    fuse_req_t req; /* NULL once it has been answered */
    enum {
        HELD_STATUS,
        HELD_ENTRY,
        HELD_ATTRIBUTES
    } kind;
    struct node *node;
    struct tree_stat stat;
};

static void answer(struct held *held, int code)
{
    fuse_req_t req = g_steal_pointer(&held->req);

    g_queue_remove(&mount_of(req)->held, held);
    if (code || held->kind == HELD_STATUS)
        fuse_reply_err(req, code);
    else if (held->kind == HELD_ENTRY)
        reply_entry(req, held->node, &held->stat, NULL);
    else
        reply_attributes(req, held->node, &held->stat);
    g_clear_pointer(&held->node, node_unref);
}

static void on_synced(const GError *error, gpointer data)
{
    g_autofree struct held *held = data;

    if (held->req)
        answer(held, reply_code(error));
}

static void hold(struct held reply)
{
    struct mount *mount = mount_of(reply.req);
    struct held *held = g_memdup2(&reply, sizeof reply);

    g_queue_push_tail(&mount->held, held);
    db_when_synced(tree_folder_db(mount->setup.folder), on_synced, held);
}

void held_reply_status(fuse_req_t req, const GError *error)
{
    if (error)
        reply_status(req, error);
    else
        hold((struct held){.req = req, .kind = HELD_STATUS});
}

void held_reply_entry(fuse_req_t req, struct node *node, const struct tree_stat *stat)
{
    hold((struct held){req, HELD_ENTRY, node_ref(node), *stat});
}

void held_reply_attributes(fuse_req_t req, struct node *node, const struct tree_stat *stat)
{
    hold((struct held){req, HELD_ATTRIBUTES, node_ref(node), *stat});
}

void held_reply_for_draft(fuse_req_t req, struct draft *draft, const GError *error)
{
    if (error || !draft || !draft->is_unsynced) {
        reply_status(req, error);
        return;
    }
    draft->is_unsynced = FALSE;
    held_reply_status(req, NULL);
}

void held_replies_cancel(struct mount *mount)
{
    while (mount->held.head)
        answer(mount->held.head->data, ECONNABORTED);
}
