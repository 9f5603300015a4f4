#include "fs/fuse/node.h"

#include "fs/fuse/reply.h"
#include "store/base/path.h"

static void add_name(struct node *node)
{
    GPtrArray *namesakes = g_hash_table_lookup(node->mount->named, node->path);
    if (!namesakes) {
        namesakes = g_ptr_array_new();
        g_hash_table_insert(node->mount->named, g_strdup(node->path), namesakes);
    }
    g_ptr_array_add(namesakes, node);
}

static void drop_name(struct node *node)
{
    GPtrArray *namesakes = g_hash_table_lookup(node->mount->named, node->path);
    g_ptr_array_remove(namesakes, node);
    if (namesakes->len == 0)
        g_hash_table_remove(node->mount->named, node->path);
}

static void mark_gone(struct node *node)
{
    drop_name(node);
    node->gone = TRUE;
}

static struct node *node_new(struct mount *mount, enum node_kind kind, const char *path,
                             const struct tree_stat *stat)
{
    struct node *node = g_new(struct node, 1);
    *node = (struct node){
        .mount = mount,
        .references = 1,
        .kind = kind,
        .inode = stat->inode,
        .path = g_strdup(path),
        .stat = *stat,
    };
    g_hash_table_add(mount->nodes, node);
    add_name(node);
    return node;
}

static void node_free(gpointer data)
{
    struct node *node = data;
    g_clear_pointer(&node->owner, caller_unref);
    g_free(node->path);
    g_free(node);
}

void nodes_init(struct mount *mount)
{
    mount->nodes = g_hash_table_new_full(NULL, NULL, node_free, NULL);
    mount->named =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    mount->root = node_new(mount, NODE_FOLDER, "", &(struct tree_stat){.mode = S_IFDIR | S_IRWXU});
}

void nodes_finish(struct mount *mount)
{
    g_hash_table_unref(mount->named);
    g_hash_table_unref(mount->nodes);
}

static enum node_kind shared_kind(const struct tree_stat *stat)
{
    if (S_ISDIR(stat->mode))
        return NODE_FOLDER;
    return stat->nature == TREE_STORED ? NODE_VERSION : NODE_PERSONAL;
}

/* Whether `stat`, found at the node's path, describes the node. */
static gboolean stands_for(const struct node *node, const struct tree_stat *stat)
{
    if ((node->stat.mode ^ stat->mode) & S_IFMT)
        return FALSE;
    if (node->kind != NODE_VERSION)
        return TRUE;
    return stat->nature == TREE_STORED && stat->inode == node->inode &&
           stat->generation == node->stat.generation;
}

static struct node *find_shared(struct mount *mount, const char *path, const struct tree_stat *stat)
{
    GPtrArray *namesakes = g_hash_table_lookup(mount->named, path);
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        struct node *node = namesakes->pdata[i];
        if (node->kind == shared_kind(stat) && node->inode == stat->inode && stands_for(node, stat))
            return node;
    }
    return NULL;
}

struct node *node_get_shared(struct mount *mount, const char *path, const struct tree_stat *stat)
{
    struct node *node = find_shared(mount, path, stat);
    if (!node)
        return node_new(mount, shared_kind(stat), path, stat);
    if (!stat->is_quick)
        node->stat = *stat;
    return node_ref(node);
}

struct node *node_new_private(struct mount *mount, struct caller *owner, const char *path,
                              const struct tree_stat *stat)
{
    struct node *node = node_new(mount, NODE_PRIVATE, path, stat);
    node->owner = caller_ref(owner);
    return node;
}

struct node *node_copy_private(const struct node *node, struct caller *owner)
{
    struct node *copy = node_new_private(node->mount, owner, node->path, &node->stat);
    copy->inode = node->inode;
    if (node->gone)
        mark_gone(copy);
    return copy;
}

struct node *node_ref(struct node *node)
{
    node->references++;
    return node;
}

void node_forget(struct node *node, guint64 references)
{
    if (node == node->mount->root)
        return;
    node->references -= references;
    if (node->references > 0)
        return;
    if (!node->gone)
        drop_name(node);
    g_hash_table_remove(node->mount->nodes, node);
}

void node_unref(struct node *node)
{
    node_forget(node, 1);
}

fuse_ino_t node_id(const struct node *node)
{
    return node == node->mount->root ? FUSE_ROOT_ID : (uintptr_t)node;
}

struct node *node_in(const struct mount *mount, fuse_ino_t id)
{
    return id == FUSE_ROOT_ID ? mount->root : (struct node *)(uintptr_t)id;
}

struct node *node_of(fuse_req_t req, fuse_ino_t id)
{
    return node_in(mount_of(req), id);
}

char *node_child_path(const struct node *folder, const char *name, GError **error)
{
    if (folder->gone || strlen(name) > LIMIT_NAME_BYTES) {
        (void)failure_on(error, folder->gone ? ENOENT : ENAMETOOLONG, name);
        return NULL;
    }
    return path_join(folder->path, name);
}

typedef gboolean stat_func(const struct tree_call *call, const char *path, struct tree_stat *stat,
                           GError **error);

static gboolean refresh(struct node *node, const struct tree_call *call, stat_func find)
{
    if (node->gone)
        return FALSE;

    g_autoptr(GError) error = NULL;
    struct tree_stat stat;
    if (!find(call, node->path, &stat, &error)) {
        (void)reply_code(error);
        return FALSE;
    }
    if (!stands_for(node, &stat))
        return FALSE;
    if (!stat.is_quick || node->stat.nature != stat.nature)
        node->stat = stat;
    if (node == node->mount->root)
        node->inode = stat.inode;
    return TRUE;
}

gboolean node_refresh(struct node *node, const struct tree_call *call)
{
    return refresh(node, call, tree_stat);
}

gboolean node_follow(struct node *node, const struct tree_call *call)
{
    return refresh(node, call, tree_lookup);
}

struct tree_reading *node_open(const struct node *node, const struct tree_call *call, int flags,
                               GError **error)
{
    gboolean stored = node->kind != NODE_PERSONAL && node->stat.nature == TREE_STORED;
    if (node->gone && !stored) {
        (void)failure_on(error, ENOENT, node->path);
        return NULL;
    }
    return tree_open(call, node->path, stored ? &node->stat : NULL, flags, error);
}

GBytes *node_peek(struct node *node, const struct tree_call *call, GError **error)
{
    if (node_follow(node, call))
        return tree_peek(call, node->path, error);
    if (node->stat.nature != TREE_STORED)
        return g_bytes_new(NULL, 0);

    struct tree_reading *reading = node_open(node, call, O_RDONLY, error);
    if (!reading)
        return NULL;
    GBytes *bytes = g_bytes_ref(tree_reading_bytes(reading, FALSE));
    tree_close(reading);
    return bytes;
}

void node_share(struct node *node)
{
    if (!node->gone && node->stat.nature == TREE_STORED && node->stat.inode == node->inode &&
        !find_shared(node->mount, node->path, &node->stat))
        node->kind = NODE_VERSION;
}

/*
 * A generated name that one session unlinks or renames away goes on existing for the others, who
 * may be writing it, or be between their lookup and their open.
 */
static gboolean stays_behind(const struct node *node, gboolean vacated)
{
    if (node->kind != NODE_PRIVATE || !vacated)
        return node->kind == NODE_PERSONAL;

    struct tree_call call = mount_call(node->mount, node->owner);
    struct tree_stat stat;
    return tree_lookup(&call, node->path, &stat, NULL);
}

/* The nodes that go where a path goes. It is `vacated` if nothing was put in its place. */
static GPtrArray *collect(struct mount *mount, const char *path, gboolean vacated)
{
    GPtrArray *found = g_ptr_array_new();
    GPtrArray *namesakes = g_hash_table_lookup(mount->named, path);
    gboolean is_folder = FALSE;
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        struct node *node = namesakes->pdata[i];
        is_folder |= node->kind == NODE_FOLDER;
        if (!stays_behind(node, vacated))
            g_ptr_array_add(found, node);
    }
    if (!is_folder)
        return found;

    GHashTableIter iter;
    gpointer key, value;
    g_hash_table_iter_init(&iter, mount->named);
    while (g_hash_table_iter_next(&iter, &key, &value)) {
        const char *rest = path_below(key, path);
        if (rest && *rest)
            g_ptr_array_extend(found, value, NULL, NULL);
    }
    return found;
}

void nodes_remove(struct mount *mount, const char *path)
{
    g_autoptr(GPtrArray) removed = collect(mount, path, TRUE);
    for (guint i = 0; i < removed->len; i++)
        mark_gone(removed->pdata[i]);
}

static void move_all(GPtrArray *nodes, const char *from, const char *to)
{
    for (guint i = 0; i < nodes->len; i++) {
        struct node *node = nodes->pdata[i];
        char *path = g_strconcat(to, node->path + strlen(from), NULL);
        drop_name(node);
        g_free(node->path);
        node->path = path;
        add_name(node);
    }
}

void nodes_rename(struct mount *mount, const char *from, const char *to, gboolean exchange)
{
    g_autoptr(GPtrArray) moved = collect(mount, from, !exchange);
    g_autoptr(GPtrArray) displaced = collect(mount, to, FALSE);

    move_all(moved, from, to);
    if (exchange) {
        move_all(displaced, to, from);
        return;
    }
    /* A rename over Markdown is one more write to that name, so its other writers carry on. */
    for (guint i = 0; i < displaced->len; i++) {
        struct node *node = displaced->pdata[i];
        if (node->kind != NODE_PRIVATE || !path_is_markdown(node->path))
            mark_gone(node);
    }
}

void nodes_expire(struct mount *mount, const char *path)
{
    GPtrArray *namesakes = g_hash_table_lookup(mount->named, path);
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const struct node *node = namesakes->pdata[i];
        /* A negative offset leaves the pages alone, whose locks a waiting reader might hold. */
        if (node->kind == NODE_VERSION)
            fuse_lowlevel_notify_inval_inode(mount->session, node_id(node), -1, 0);
    }
}
