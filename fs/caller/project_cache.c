#include "fs/caller/project_cache.h"

#define MAX_KEPT 128

struct places {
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

struct places *project_cache_new(void)
{
    struct places *places = g_atomic_rc_box_new0(struct places);

    g_mutex_init(&places->lock);
    places->kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, kept_unref);
    return places;
}

struct places *project_cache_ref(struct places *places)
{
    return g_atomic_rc_box_acquire(places);
}

static void places_clear(gpointer data)
{
    struct places *places = data;

    g_hash_table_unref(places->kept);
    g_mutex_clear(&places->lock);
}

void project_cache_unref(struct places *places)
{
    g_atomic_rc_box_release_full(places, places_clear);
}

static struct kept *recall(struct places *places, const char *key)
{
    g_mutex_lock(&places->lock);
    struct kept *kept = g_hash_table_lookup(places->kept, key);
    if (kept)
        g_atomic_rc_box_acquire(kept);
    g_mutex_unlock(&places->lock);
    return kept;
}

static void remember(struct places *places, const char *key, struct kept *kept)
{
    g_mutex_lock(&places->lock);
    if (g_hash_table_size(places->kept) >= MAX_KEPT)
        g_hash_table_remove_all(places->kept);
    g_hash_table_replace(places->kept, g_strdup(key), g_atomic_rc_box_acquire(kept));
    g_mutex_unlock(&places->lock);
}

struct checkout *project_cache_find(struct places *places, const char *folder, const char *home)
{
    g_autofree char *key = g_strconcat(folder, "//", home, NULL);
    g_autoptr(Kept) old = recall(places, key);

    if (old && file_stamps_holds(old->file_stamps))
        return checkout_copy(old->checkout);

    g_autoptr(Kept) new = g_atomic_rc_box_new(struct kept);
    new->file_stamps = file_stamps_new();
    new->checkout = checkout_find_witnessed(folder, home, new->file_stamps);
    remember(places, key, new);
    return checkout_copy(new->checkout);
}
