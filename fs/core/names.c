#include "fs/core/names.h"

#include "fs/core/rules.h"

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
    names_add(names, path_name(entry->path), item_stored_inode(entry), entry->mode);
}

void names_add_generated(GPtrArray *names, const char *parent, const char *name, guint32 mode)
{
    g_autofree char *path = path_join(parent, name);

    names_add(names, name, item_generated_inode(path), mode);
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
