#include "store/git/name_cache.h"

#include "store/base/path.h"
#include "store/git/file_stamps.h"
#include "store/git/worktree.h"

/* Reference-counted, so that it is checked without the lock: the check can hang. */
struct listing {
    char *git_dir;
    struct file_stamps *stamps;
    GPtrArray *paths;
    GHashTable *by_name; /* a last name -> a GSList of paths; it borrows them all */
};

G_LOCK_DEFINE_STATIC(last);
static struct listing *last;

static void listing_clear(gpointer data)
{
    struct listing *listing = data;

    g_clear_pointer(&listing->by_name, g_hash_table_unref);
    g_clear_pointer(&listing->paths, g_ptr_array_unref);
    file_stamps_free(listing->stamps);
    g_free(listing->git_dir);
}

static void listing_unref(struct listing *listing)
{
    g_atomic_rc_box_release_full(listing, listing_clear);
}

typedef struct listing Listing;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_unref)

static struct listing *recall(const struct repository *repository)
{
    G_LOCK(last);
    g_autoptr(Listing) listing = last ? g_atomic_rc_box_acquire(last) : NULL;
    G_UNLOCK(last);

    if (!listing || !g_str_equal(listing->git_dir, repository->git_dir))
        return NULL;
    return listing->paths == repository->tracked || file_stamps_holds(listing->stamps)
               ? g_steal_pointer(&listing)
               : NULL;
}

static void remember(struct listing *listing)
{
    G_LOCK(last);
    struct listing *old = last;
    last = g_atomic_rc_box_acquire(listing);
    G_UNLOCK(last);

    if (old)
        listing_unref(old);
}

static struct listing *list(struct repository *repository)
{
    g_autoptr(Listing) listing = g_atomic_rc_box_new0(struct listing);

    listing->git_dir = g_strdup(repository->git_dir);
    listing->stamps = file_stamps_new();
    file_stamps_note(listing->stamps, repository->git_dir, "index");
    /* The repository may have listed its files before the stamp was taken. */
    if (repository->tracked)
        file_stamps_doubt(listing->stamps);
    listing->paths = worktree_tracked(repository);
    if (!listing->paths)
        return NULL;
    listing->by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_slist_free);
    for (guint i = listing->paths->len; i-- > 0;) {
        char *path = listing->paths->pdata[i];
        gpointer others = NULL;

        g_hash_table_steal_extended(listing->by_name, path_name(path), NULL, &others);
        g_hash_table_insert(listing->by_name, (gpointer)path_name(path),
                            g_slist_prepend(others, path));
    }
    remember(listing);
    return g_steal_pointer(&listing);
}

GPtrArray *name_cache_find(struct repository *repository, const char *path)
{
    g_autoptr(Listing) listing = recall(repository);

    if (!listing)
        listing = list(repository);
    if (!listing)
        return NULL;

    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (GSList *at = g_hash_table_lookup(listing->by_name, path_name(path)); at; at = at->next)
        g_ptr_array_add(found, g_strdup(at->data));
    return found;
}
