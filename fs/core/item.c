/* What a path shows, and the inode numbers for it. */
#include "fs/core/rules.h"
#include "store/text/utf8.h"

/* High, so that a descriptor on another filesystem is seldom taken for one of ours. */
#define STORED_INODES (G_GUINT64_CONSTANT(1) << 40)
#define GENERATED_INODES (G_GUINT64_CONSTANT(1) << 52)

static guint64 generated_inode(const char *path)
{
    guint64 low = text_checksum(TEXT_CHECKSUM_START, path, strlen(path));

    return GENERATED_INODES | (((guint64)g_str_hash(path) << 20) ^ low);
}

struct delivery *delivery_new(void)
{
    struct delivery *delivery = g_rc_box_new(struct delivery);

    delivery->integrations = g_array_new(FALSE, FALSE, sizeof(struct integration));
    delivery->answers = g_ptr_array_new_with_free_func(g_free);
    return delivery;
}

static void delivery_clear(gpointer data)
{
    struct delivery *delivery = data;

    g_array_unref(delivery->integrations);
    g_ptr_array_unref(delivery->answers);
}

void delivery_unref(struct delivery *delivery)
{
    g_rc_box_release_full(delivery, delivery_clear);
}

void item_clear(struct item *item)
{
    g_clear_pointer(&item->delivery, delivery_unref);
    db_entry_free(item->entry);
    bytes_replace(&item->bytes, NULL);
    *item = (struct item){0};
}

void item_from_entry(struct item *item, struct db_entry *entry)
{
    item_clear(item);
    item->entry = entry;
    item->stat = (struct tree_stat){
        .inode = STORED_INODES + (guint64)entry->id,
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
        .inode = generated_inode(path),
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

static void name_free(gpointer data)
{
    struct tree_name *name = data;

    g_free(name->name);
    g_free(name);
}

GPtrArray *names_new(void)
{
    return g_ptr_array_new_with_free_func(name_free);
}

static void names_add(GPtrArray *names, const char *name, guint64 inode, guint32 mode)
{
    struct tree_name added = {g_strdup(name), inode, mode};

    g_ptr_array_add(names, g_memdup2(&added, sizeof added));
}

void names_add_entry(GPtrArray *names, const struct db_entry *entry)
{
    names_add(names, path_name(entry->path), STORED_INODES + (guint64)entry->id, entry->mode);
}

void names_add_generated(GPtrArray *names, const char *parent, const char *name, guint32 mode)
{
    g_autofree char *path = path_join(parent, name);

    names_add(names, name, generated_inode(path), mode);
}

gboolean path_is_hidden(const char *path)
{
    return path[0] == '.' || strstr(path, "/.");
}

gboolean path_is_document(const char *path)
{
    return path_is_markdown(path) && !path_is_hidden(path);
}

gboolean path_is_baton(const char *path)
{
    return path_below(path, BATON) != NULL;
}
