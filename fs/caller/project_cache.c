#include "fs/caller/project_cache.h"

#include "fs/caller/named_memory.h"

#define MAX_KEPT 128

struct project_cache {
    GMutex lock;
    GHashTable *kept; /* the folder and the home -> struct kept */
};

/* Reference-counted, so that it is checked without the lock: the check can hang. */
struct kept {
    struct checkout *checkout;
    struct file_stamps *file_stamps;
};

static void kept_clear(gpointer data)
{
    struct kept *kept = data;

    checkout_free(kept->checkout);
    file_stamps_free(kept->file_stamps);
}

static void kept_unref(gpointer kept)
{
    g_atomic_rc_box_release_full(kept, kept_clear);
}

typedef struct kept Kept;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kept, kept_unref)

struct project_cache *project_cache_new(void)
{
    struct project_cache *cache = g_atomic_rc_box_new0(struct project_cache);

    g_mutex_init(&cache->lock);
    cache->kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, kept_unref);
    return cache;
}

struct project_cache *project_cache_ref(struct project_cache *cache)
{
    return g_atomic_rc_box_acquire(cache);
}

static void project_cache_clear(gpointer data)
{
    struct project_cache *cache = data;

    g_hash_table_unref(cache->kept);
    g_mutex_clear(&cache->lock);
}

void project_cache_unref(struct project_cache *cache)
{
    g_atomic_rc_box_release_full(cache, project_cache_clear);
}

static struct kept *recall(struct project_cache *cache, const char *key)
{
    g_mutex_lock(&cache->lock);
    struct kept *kept = g_hash_table_lookup(cache->kept, key);
    if (kept)
        g_atomic_rc_box_acquire(kept);
    g_mutex_unlock(&cache->lock);
    return kept;
}

static void remember(struct project_cache *cache, const char *key, struct kept *kept)
{
    g_mutex_lock(&cache->lock);
    if (g_hash_table_size(cache->kept) >= MAX_KEPT)
        g_hash_table_remove_all(cache->kept);
    g_hash_table_replace(cache->kept, g_strdup(key), g_atomic_rc_box_acquire(kept));
    g_mutex_unlock(&cache->lock);
}

struct checkout *project_cache_find(struct project_cache *cache, const char *folder,
                                    const char *home)
{
    g_autofree char *key = g_strconcat(folder, "//", home, NULL);
    g_autoptr(Kept) old = recall(cache, key);

    if (old && file_stamps_holds(old->file_stamps))
        return checkout_copy(old->checkout);

    g_autoptr(Kept) new = g_atomic_rc_box_new(struct kept);
    new->file_stamps = file_stamps_new();
    new->checkout = checkout_find_stamped(folder, home, new->file_stamps);
    if (new->checkout)
        named_memory_find(new->checkout, folder, new->file_stamps);
    remember(cache, key, new);
    return checkout_copy(new->checkout);
}
