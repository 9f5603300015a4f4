/* What a path shows, and the inode numbers for it. */
#include "fs/core/rules.h"
#include "store/text/utf8.h"

/* High, so that a descriptor on another filesystem is seldom taken for one of ours. */
#define STORED_INODES (G_GUINT64_CONSTANT(1) << 40)
#define GENERATED_INODES (G_GUINT64_CONSTANT(1) << 52)

guint64 item_stored_inode(const struct db_entry *entry)
{
    return STORED_INODES + (guint64)entry->id;
}

guint64 item_generated_inode(const char *path)
{
    guint64 low = text_checksum(TEXT_CHECKSUM_START, path, strlen(path));

    return GENERATED_INODES | (((guint64)g_str_hash(path) << 20) ^ low);
}

void item_clear(struct item *item)
{
    if (item->effect)
        g_rc_box_release_full(item->effect, item->clear_effect);
    db_entry_free(item->entry);
    bytes_replace(&item->bytes, NULL);
    *item = (struct item){0};
}

void item_from_entry(struct item *item, struct db_entry *entry)
{
    item_clear(item);
    item->entry = entry;
    item->stat = (struct tree_stat){
        .inode = item_stored_inode(entry),
        .generation = entry->generation,
        .nature = TREE_STORED,
        .mode = entry->mode,
        .size = entry->size,
        .mtime = entry->mtime,
        .ctime = entry->ctime,
        .content = entry->content,
    };
}

void item_generate(struct item *item, const char *path, guint32 mode, GBytes *bytes, gint64 mtime)
{
    item_clear(item);
    item->bytes = bytes;
    item->stat = (struct tree_stat){
        .inode = item_generated_inode(path),
        .nature = S_ISDIR(mode) ? TREE_STORED : TREE_PERSONAL,
        .mode = mode,
        .size = bytes ? (gint64)g_bytes_get_size(bytes) : 0,
        .mtime = mtime,
        .ctime = mtime,
    };
}

gboolean item_cover(const struct tree_call *call, struct item *item, GBytes *bytes,
                    gint64 generation, GError **error)
{
    if (item->entry) {
        g_autoptr(GBytes) real = item_bytes(call, item, error);

        if (!real || g_bytes_equal(real, bytes))
            return real != NULL;
    }
    g_clear_pointer(&item->entry, db_entry_free);
    bytes_replace(&item->bytes, g_bytes_ref(bytes));
    item->stat.size = (gint64)g_bytes_get_size(bytes);
    item->stat.content = 0;
    if (item->stat.nature == TREE_STORED)
        item->stat.generation = generation;
    return TRUE;
}

GBytes *item_bytes(const struct tree_call *call, const struct item *item, GError **error)
{
    return item->bytes ? g_bytes_ref(item->bytes)
                       : db_content_get(call_db(call), item->stat.content, error);
}
