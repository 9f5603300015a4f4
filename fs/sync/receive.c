#include "fs/sync/receive.h"

#include "fs/mirror/state.h"
#include "store/base/bytes.h"
#include "store/db/content.h"
#include "store/db/entry.h"
#include "store/db/memory.h"
#include "store/db/sync.h"

/* Past so many deletions at once, a rename is taken as a deletion and a new handoff. */
#define MAX_RENAMES 500

#define NAMES_IN_SLICE 1024

struct incoming_file {
    gint64 folder;
    char *name;
    char *blob;      /* NULL if deleted */
    gint64 base;     /* a content, or 0 */
    char *base_blob; /* instead, if that has been forgotten */
    gboolean base_held;

    /* From the worker. */
    GBytes *bytes; /* NULL if deleted or too large */
    GBytes *base_bytes;
    char *machine;
};

struct receive_plan {
    const struct sync_state *state;
    char *head;
    GPtrArray *files; /* the deletions come after the rest */
    guint first, end; /* the batch */
    GHashTable *left; /* from the bytes of a deleted handoff to its name */

    /* While it is being planned. */
    GPtrArray *deletions;
    GTree *listing;      /* borrowed */
    GHashTable *planned; /* for selection_take_turn() */
};

static void incoming_free(gpointer data)
{
    struct incoming_file *incoming = data;

    g_free(incoming->name);
    g_free(incoming->blob);
    bytes_replace(&incoming->bytes, NULL);
    g_free(incoming->base_blob);
    bytes_replace(&incoming->base_bytes, NULL);
    g_free(incoming->machine);
    g_free(incoming);
}

void receive_free(struct receive_plan *in)
{
    g_free(in->head);
    g_ptr_array_unref(in->files);
    g_hash_table_unref(in->left);
    g_clear_pointer(&in->deletions, g_ptr_array_unref);
    g_hash_table_unref(in->planned);
    g_free(in);
}

static void add(struct receive_plan *in, const struct share *share, const char *name,
                const char *blob, const struct db_shared *agreed)
{
    struct incoming_file incoming = {share->id,
                                     g_strdup(name),
                                     g_strdup(blob),
                                     .base = agreed ? agreed->content : 0,
                                     .base_blob =
                                         agreed && !agreed->content ? g_strdup(agreed->blob) : NULL,
                                     .base_held = agreed && agreed->held};

    g_ptr_array_add(blob ? in->files : in->deletions, g_memdup2(&incoming, sizeof incoming));
}

static void plan_deletion(struct receive_plan *in, const struct share *share,
                          const struct db_shared *agreed)
{
    GBytes *bytes = !share->prefix && agreed->content && g_hash_table_size(in->left) < MAX_RENAMES
                        ? db_content_get(in->state->db, agreed->content, NULL)
                        : NULL;

    add(in, share, agreed->name, NULL, agreed);
    if (bytes)
        g_hash_table_replace(in->left, bytes, g_strdup(agreed->name));
}

/*
 * A file that is the same under both keys of its project is one change. It counts under the first,
 * against what was agreed under either, and is then no news under the alias.
 */
static void plan_change(struct receive_plan *in, const struct share *share, const char *name,
                        GTree *listing, GHashTable *shared)
{
    char *blob = g_tree_lookup(listing, name);
    const struct db_shared *agreed = g_hash_table_lookup(shared, name), no_news = {.blob = blob};
    g_autofree char *other =
        share->prefix && share->other_prefix
            ? g_strconcat(share->other_prefix, name + strlen(share->prefix), NULL)
            : NULL;

    if (other && g_strcmp0(g_tree_lookup(listing, other), blob) == 0) {
        if (share->is_alias)
            agreed = &no_news;
        else if (!agreed)
            agreed = g_hash_table_lookup(shared, other);
    }
    add(in, share, name, blob, agreed);
}

static const char *last_key(GHashTable *table)
{
    GHashTableIter iter;
    gpointer key, last = NULL;

    for (g_hash_table_iter_init(&iter, table); g_hash_table_iter_next(&iter, &key, NULL);)
        last = g_strcmp0(key, last) > 0 ? key : last;
    return last;
}

static gboolean plan_slice(const struct share *share, char **after, gpointer data, GError **error)
{
    struct receive_plan *in = data;
    GTree *listing = in->listing;
    g_autoptr(GHashTable) shared = db_shared_table_new();
    const char *prefix = share->prefix ? share->prefix : "";
    int limit = share->other_prefix ? -1 : NAMES_IN_SLICE; /* each name needs its other one */
    GHashTableIter iter;
    gpointer name, agreed;

    if (!db_shared_add_after(in->state->db, share->id, *after, limit, shared, error))
        return FALSE;

    const char *last = (int)g_hash_table_size(shared) == limit ? last_key(shared) : NULL;
    for (GTreeNode *node =
             g_tree_upper_bound(listing, strcmp(*after, prefix) > 0 ? *after : prefix);
         node && g_str_has_prefix(name = g_tree_node_key(node), prefix) &&
         (!last || strcmp(name, last) <= 0);
         node = g_tree_node_next(node)) {
        const struct db_shared *old = g_hash_table_lookup(shared, name);

        if (!(old && g_str_equal(old->blob, g_tree_node_value(node))) &&
            selection_path(share, name))
            plan_change(in, share, name, listing, shared);
    }
    g_hash_table_iter_init(&iter, shared);
    while (g_hash_table_iter_next(&iter, &name, &agreed))
        if (!g_tree_lookup(listing, name) && selection_path(share, name))
            plan_deletion(in, share, agreed);
    text_replace(after, g_strdup(last));
    return TRUE;
}

struct receive_plan *receive_plan_new(const struct sync_state *state, GTree *listing,
                                      const char *head)
{
    struct receive_plan *in = g_new0(struct receive_plan, 1);

    in->state = state;
    in->head = g_strdup(head);
    in->listing = listing;
    in->files = g_ptr_array_new_with_free_func(incoming_free);
    in->deletions = g_ptr_array_new_with_free_func(incoming_free);
    in->planned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    in->left =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    return in;
}

gboolean receive_plan(struct receive_plan *in, gboolean *complete, GError **error)
{
    if (!selection_take_turn(in->state, in->planned, plan_slice, in, complete, error))
        return FALSE;
    if (*complete)
        g_ptr_array_extend_and_steal(in->files, g_steal_pointer(&in->deletions));
    return TRUE;
}

gboolean receive_is_done(const struct receive_plan *in)
{
    return in->first == in->files->len;
}

static void find_machines(struct receive_plan *in, struct sync_repo *sync_repo)
{
    g_autoptr(GHashTable) authors = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

    for (guint i = 0; i < in->files->len; i++)
        g_hash_table_insert(authors, ((struct incoming_file *)in->files->pdata[i])->name, NULL);
    if (in->head)
        sync_repo_find_authors(sync_repo, in->head, authors);
    for (guint i = 0; i < in->files->len; i++) {
        struct incoming_file *incoming = in->files->pdata[i];

        incoming->machine = layout_machine(g_hash_table_lookup(authors, incoming->name));
    }
}

gboolean receive_read(struct receive_plan *in, struct sync_repo *sync_repo, GError **error)
{
    gsize bytes = 0;

    if (in->first == 0)
        find_machines(in, sync_repo);
    for (in->end = in->first;
         in->end < in->files->len && !batch_is_full(in->end - in->first, bytes); in->end++) {
        struct incoming_file *incoming = in->files->pdata[in->end];
        g_autoptr(GError) cause = NULL;

        incoming->bytes = incoming->blob ? sync_repo_read(sync_repo, incoming->blob, &cause) : NULL;
        if (cause && cause->code != EFBIG) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
        if (incoming->base_blob)
            incoming->base_bytes = sync_repo_read(sync_repo, incoming->base_blob, NULL);
        bytes += incoming->bytes ? g_bytes_get_size(incoming->bytes) : 0;
    }
    return TRUE;
}

/* Whether the file of this name, which is to be deleted, was agreed to be taken. */
static gboolean was_held(const struct receive_plan *in, const char *name)
{
    for (guint i = in->files->len; i > 0; i--) {
        const struct incoming_file *incoming = in->files->pdata[i - 1];

        if (g_str_equal(incoming->name, name))
            return incoming->base_held;
    }
    return FALSE;
}

/* Says where it is from, and whether it is one that is here under another name. */
static gboolean describe_handoff(const struct receive_plan *in, const struct share *share,
                                 const struct incoming_file *incoming,
                                 const struct layout_header *header, struct remote_change *change,
                                 GError **error)
{
    const char *left = change->content ? g_hash_table_lookup(in->left, change->content) : NULL;
    const char *former = left ? selection_path(share, left) : NULL;
    enum share_holder of_former = HOLDER_NONE, holder;

    change->author.machine = header->machine ? header->machine : incoming->machine;
    change->author.session = header->session;
    change->author.branch = header->branch;
    change->author.commit = header->commit;
    change->author.uncommitted = header->uncommitted;
    change->author.place = header->place;
    change->held = header->held;
    change->base_held = incoming->base_held;
    change->former_held = former && was_held(in, left);
    change->mover = incoming->machine;
    if (header->mtime)
        change->mtime = MIN(header->mtime, change->mtime);
    if ((former && !selection_find_holder(share, former, left, &of_former, error)) ||
        !selection_find_holder(share, change->path, incoming->name, &holder, error))
        return FALSE;
    /* A file keeps its project when it is renamed, and its path when its project is. */
    if (of_former == HOLDER_SAME && (g_str_equal(former, change->path) ||
                                     strncmp(left, incoming->name, (gsize)(former - left)) == 0))
        change->former = former;
    change->is_same_file = holder == HOLDER_SAME;
    change->gives_way = holder == HOLDER_EARLIER;
    return TRUE;
}

/* The same id as the file's own tells later that nothing is left to send. */
static gint64 store_agreed(const struct share *share, const char *path, GBytes *text,
                           GError **error)
{
    struct db *db = share->state->db;
    g_autoptr(DbMemory) memory = NULL;
    g_autoptr(DbEntry) entry = NULL;

    if (share->prefix && g_str_equal(path, INDEX_NAME)
            ? !(memory = db_memory_get(db, share->id, error))
            : !db_entry_find(db, share->id, path, &entry, error))
        return 0;
    return db_content_put(db, text, memory ? memory->notes : entry ? entry->content : 0, error);
}

/* `file` may be NULL. */
static GBytes *text_of(const struct share *share, GBytes *file, struct layout_header *header)
{
    return !file ? NULL : share->prefix ? g_bytes_ref(file) : layout_take_header(file, header);
}

static gboolean take(const struct receive_plan *in, const struct share *share,
                     const struct incoming_file *incoming, GError **error)
{
    struct db *db = in->state->db;
    g_auto(LayoutName) parsed = {0};
    g_auto(LayoutHeader) header = {0};
    g_autoptr(GBytes) base = incoming->base ? db_content_get(db, incoming->base, error)
                                            : text_of(share, incoming->base_bytes, NULL);
    g_autoptr(GBytes) text = text_of(share, incoming->bytes, &header);
    gint64 now = in->state->now();

    if (incoming->base && !base)
        return FALSE;
    if (!layout_parse(incoming->name, &parsed) || (incoming->blob && !text))
        return failure_on(error, EFBIG, incoming->name);

    struct remote_change change = {
        parsed.path, text, base, now,
        .author = {incoming->machine, .project = share->prefix ? NULL : parsed.project}};
    struct db_shared agreed = {share->id,
                               incoming->name,
                               (char *)parsed.path,
                               incoming->blob,
                               0,
                               header.held && apply_is_consumed_path(parsed.path)};
    return (share->prefix || describe_handoff(in, share, incoming, &header, &change, error)) &&
           apply_change(share->folder, &change, now, error) &&
           (!text || (agreed.content = store_agreed(share, parsed.path, text, error))) &&
           db_shared_agree(db, &agreed, now, error);
}

/* Its folder may have gone, or become another project's, while the worker read. */
static const struct share *find_share(GPtrArray *shares, const struct incoming_file *incoming)
{
    for (guint i = 0; i < shares->len; i++) {
        const struct share *share = shares->pdata[i];

        if (share->id == incoming->folder && selection_path(share, incoming->name))
            return share;
    }
    return NULL;
}

static gboolean is_refusal(int code)
{
    return code == EINVAL || code == EFBIG || code == EISDIR || code == ENOTDIR || code == EPERM ||
           code == ENAMETOOLONG;
}

static gboolean take_batch(struct receive_plan *in, guint *taken, guint *refused, GError **error)
{
    struct db *db = in->state->db;
    g_autoptr(GPtrArray) shares = selection_shares(in->state, error);

    for (; shares && in->first < in->end; in->first++) {
        struct incoming_file *incoming = in->files->pdata[in->first];
        const struct share *share = find_share(shares, incoming);
        g_autoptr(GError) cause = NULL;

        if (share && db_begin(db, DB_DURABLE, &cause) &&
            db_end(db, take(in, share, incoming, &cause), &cause))
            ++*taken;
        if (cause && !is_refusal(cause->code)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
        *refused += cause ? 1 : 0;
        bytes_replace(&incoming->bytes, NULL);
    }
    return shares != NULL;
}

gboolean receive_apply(struct receive_plan *in, guint *taken, guint *refused, GError **error)
{
    return db_begin(in->state->db, DB_DURABLE, error) &&
           db_end(in->state->db, take_batch(in, taken, refused, error), error);
}
