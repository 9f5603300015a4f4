#include "fs/fuse/listing.h"

#include "fs/fuse/reply.h"

#define DOT_NAMES 2

struct listing {
    struct caller *opener;
    GPtrArray *names;
    gboolean begun;
    gboolean is_of_root;
};

static void listing_free(gpointer data)
{
    struct listing *listing = data;
    caller_unref(listing->opener);
    g_ptr_array_unref(listing->names);
    g_free(listing);
}

static struct listing *listing_of(const struct fuse_file_info *info)
{
    return (struct listing *)(uintptr_t)info->fh;
}

void listings_init(struct mount *mount)
{
    mount->listings = g_hash_table_new_full(NULL, NULL, listing_free, NULL);
}

void listings_finish(struct mount *mount)
{
    removal_go_on(mount);
    g_hash_table_unref(mount->listings);
}

gboolean listing_has_root_open(struct mount *mount, const struct caller *caller)
{
    GHashTableIter iter;
    gpointer key;

    g_hash_table_iter_init(&iter, mount->listings);
    while (g_hash_table_iter_next(&iter, &key, NULL)) {
        struct listing *listing = key;

        if (listing->is_of_root && g_str_equal(listing->opener->process, caller->process))
            return TRUE;
    }
    return FALSE;
}

static GPtrArray *list_names(const struct node *folder, struct caller *caller, GError **error)
{
    struct tree_call call = mount_call(folder->mount, caller);
    return folder->gone ? g_ptr_array_new() : tree_list(&call, folder->path, error);
}

void listing_open(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info)
{
    g_autoptr(GError) error = NULL;
    struct mount *mount = mount_of(req);
    GPtrArray *names = list_names(node_of(req, id), mount->caller, &error);
    if (!names) {
        reply_status(req, error);
        return;
    }

    struct listing *listing = g_new(struct listing, 1);
    *listing = (struct listing){
        .opener = caller_ref(mount->caller), .names = names, .is_of_root = id == FUSE_ROOT_ID};
    if (listing->is_of_root)
        mount->names_in_root = names->len;
    g_hash_table_add(mount->listings, listing);
    info->fh = (uintptr_t)listing;
    if (fuse_reply_open(req, info) != 0)
        g_hash_table_remove(mount->listings, listing);
}

/* Returns the room that the entry takes, and adds it only if it has that much. */
static size_t add_entry(fuse_req_t req, const struct node *folder, const GPtrArray *names,
                        off_t position, char *buffer, size_t room)
{
    const char *name = position == 0 ? "." : "..";
    struct stat stat = {.st_ino = folder->inode, .st_mode = S_IFDIR};
    if (position >= DOT_NAMES) {
        const struct tree_name *entry = names->pdata[position - DOT_NAMES];
        name = entry->name;
        stat = (struct stat){.st_ino = entry->inode, .st_mode = entry->mode};
    }
    return fuse_add_direntry(req, buffer, room, name, &stat, position + 1);
}

void listing_read(fuse_req_t req, fuse_ino_t id, size_t size, off_t offset,
                  struct fuse_file_info *info)
{
    g_autoptr(GError) error = NULL;
    struct listing *listing = listing_of(info);
    const struct node *folder = node_of(req, id);

    if (offset == 0 && listing->begun) {
        GPtrArray *names = list_names(folder, listing->opener, &error);
        if (!names) {
            reply_status(req, error);
            return;
        }
        g_ptr_array_unref(listing->names);
        listing->names = names;
    }
    listing->begun = TRUE;
    if (listing->is_of_root && listing->names->len == 0 && offset >= DOT_NAMES) {
        removal_reply_to_empty_listing(req, listing->opener);
        return;
    }

    g_autofree char *buffer = g_malloc(size);
    size_t used = 0;
    for (off_t at = offset; at >= 0 && at < (off_t)listing->names->len + DOT_NAMES; at++) {
        size_t needed = add_entry(req, folder, listing->names, at, buffer + used, size - used);
        if (needed > size - used)
            break;
        used += needed;
    }
    fuse_reply_buf(req, buffer, used);
}

void listing_release(fuse_req_t req, G_GNUC_UNUSED fuse_ino_t id, struct fuse_file_info *info)
{
    g_hash_table_remove(mount_of(req)->listings, listing_of(info));
    fuse_reply_err(req, 0);
}
