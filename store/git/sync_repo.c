#include "store/git/sync_repo.h"

#include <ftw.h>
#include <unistd.h>

#include "store/base/bytes.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/git/init.h"
#include "store/git/repository.h"

/* A few objects can spell billions of paths. */
#define MAX_ENTRIES 1000000
#define MAX_COMMITS_SEARCHED 200
#define OPEN_FOLDERS 16

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_odb, git_odb_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference_iterator, git_reference_iterator_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_signature, git_signature_free)

struct sync_repo {
    git_repository *repository;
};

static gboolean fail(GError **error, int code, const char *what)
{
    const git_error *last = git_error_last();

    return failure(error, code, "cannot %s the sync repository: %s", what,
                   last ? last->message : "no reason given");
}

static git_oid to_oid(const char *id)
{
    git_oid oid = {0};

    git_oid_fromstr(&oid, id);
    return oid;
}

static char *from_oid(const git_oid *oid)
{
    return g_strdup(git_oid_tostr_s(oid));
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED)
{
    return remove(path);
}

gboolean sync_repo_delete(const char *path, GError **error)
{
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           failure_errno(error, "cannot delete %s", path);
}

/* What a git that was killed leaves behind would stop every later one. */
static int remove_lock(const char *path, const struct stat *status G_GNUC_UNUSED,
                       int type G_GNUC_UNUSED, struct FTW *walk)
{
    if (g_str_has_suffix(path, ".lock"))
        unlink(path);
    /* objects/ has a lock of its own, and the folders of loose objects have none. */
    return walk->level == 2 && strlen(path + walk->base) == 2 && g_ascii_isxdigit(path[walk->base])
               ? FTW_SKIP_SUBTREE
               : FTW_CONTINUE;
}

struct sync_repo *sync_repo_open(const char *path, GError **error)
{
    struct sync_repo sync_repo;

    git_library_start();
    nftw(path, remove_lock, OPEN_FOLDERS, FTW_ACTIONRETVAL | FTW_PHYS);
    if (git_repository_open_bare(&sync_repo.repository, path) == 0)
        return g_memdup2(&sync_repo, sizeof sync_repo);
    if (!sync_repo_delete(path, error))
        return NULL;
    if (git_repository_init(&sync_repo.repository, path, TRUE) == 0)
        return g_memdup2(&sync_repo, sizeof sync_repo);
    fail(error, EIO, "make");
    return NULL;
}

void sync_repo_close(struct sync_repo *sync_repo)
{
    git_repository_free(sync_repo->repository);
    g_free(sync_repo);
}

static void tip_free(gpointer data)
{
    struct sync_repo_tip *tip = data;

    g_free(tip->branch);
    g_free(tip->commit);
    g_free(tip);
}

static int by_commit(gconstpointer a, gconstpointer b)
{
    return strcmp((*(struct sync_repo_tip *const *)a)->commit,
                  (*(struct sync_repo_tip *const *)b)->commit);
}

static gint64 time_of(const git_commit *commit)
{
    return CLAMP(git_commit_time(commit), 0, G_MAXINT64 / SECOND) * SECOND;
}

/* The reference may be a tag. */
static git_commit *commit_at(struct sync_repo *sync_repo, const char *name)
{
    g_autoptr(git_reference) reference = NULL;
    git_object *commit;

    return git_reference_lookup(&reference, sync_repo->repository, name) == 0 &&
                   git_reference_peel(&commit, reference, GIT_OBJECT_COMMIT) == 0
               ? (git_commit *)commit
               : NULL;
}

GPtrArray *sync_repo_tips(struct sync_repo *sync_repo, GError **error)
{
    g_autoptr(GPtrArray) tips = g_ptr_array_new_with_free_func(tip_free);
    g_autoptr(git_reference_iterator) references = NULL;
    const char *name;
    int result = git_reference_iterator_glob_new(&references, sync_repo->repository,
                                                 SYNC_REPO_OUR_BRANCHES "*");

    while (result == 0 && (result = git_reference_next_name(&name, references)) == 0) {
        g_autoptr(git_commit) commit = commit_at(sync_repo, name);

        if (!commit)
            break;

        struct sync_repo_tip tip = {g_strdup(name + strlen(SYNC_REPO_OUR_BRANCHES)),
                                    from_oid(git_commit_id(commit)), time_of(commit)};
        g_ptr_array_add(tips, g_memdup2(&tip, sizeof tip));
    }
    g_ptr_array_sort(tips, by_commit);
    return result == GIT_ITEROVER || fail(error, EUCLEAN, "read") ? g_steal_pointer(&tips) : NULL;
}

gboolean sync_repo_set_tip(struct sync_repo *sync_repo, const char *branch, const char *commit,
                           GError **error)
{
    g_autofree char *name = g_strconcat(SYNC_REPO_OUR_BRANCHES, branch, NULL);
    g_autoptr(git_reference) reference = NULL;
    git_oid oid = to_oid(commit);

    return git_reference_create(&reference, sync_repo->repository, name, &oid, TRUE, NULL) == 0 ||
           fail(error, EIO, "write");
}

gboolean sync_repo_contains(struct sync_repo *sync_repo, const char *tip, const char *commit)
{
    git_oid new = to_oid(tip), old = to_oid(commit);

    return git_oid_equal(&new, &old) ||
           git_graph_descendant_of(sync_repo->repository, &new, &old) == 1;
}

GPtrArray *sync_repo_merge_bases(struct sync_repo *sync_repo, const char *one, const char *other)
{
    GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);
    git_oid a = to_oid(one), b = to_oid(other);
    git_oidarray bases;

    if (git_merge_bases(&bases, sync_repo->repository, &a, &b) != 0)
        return ids;
    for (gsize i = 0; i < bases.count; i++)
        g_ptr_array_add(ids, from_oid(&bases.ids[i]));
    git_oidarray_free(&bases);
    return ids;
}

gint64 sync_repo_commit_time(struct sync_repo *sync_repo, const char *commit)
{
    g_autoptr(git_commit) found = repository_commit(sync_repo->repository, commit);

    return found ? time_of(found) : 0;
}

struct walk {
    GTree *listing;
    guint entries;
};

/* Positive passes over the entry and all below it. */
static int list_entry(const char *folder, const git_tree_entry *entry, void *data)
{
    struct walk *walk = data;
    const char *name = git_tree_entry_name(entry);
    git_filemode_t mode = git_tree_entry_filemode(entry);

    if (++walk->entries > MAX_ENTRIES)
        return GIT_EUSER;
    if (!*name || *name == '.' || strchr(name, '/') || strlen(folder) > 2 * LIMIT_PATH_BYTES)
        return 1;
    if (mode == GIT_FILEMODE_BLOB || mode == GIT_FILEMODE_BLOB_EXECUTABLE)
        g_tree_replace(walk->listing, g_strconcat(folder, name, NULL),
                       from_oid(git_tree_entry_id(entry)));
    return 0;
}

GTree *sync_repo_list(struct sync_repo *sync_repo, const char *commit, GError **error)
{
    g_autoptr(GTree) listing = g_tree_new_full(path_compare, NULL, g_free, g_free);
    g_autoptr(git_commit) found = commit ? repository_commit(sync_repo->repository, commit) : NULL;
    g_autoptr(git_tree) tree = NULL;
    struct walk walk = {listing, 0};

    if (!commit || (found && git_commit_tree(&tree, found) == 0 &&
                    git_tree_walk(tree, GIT_TREEWALK_PRE, list_entry, &walk) == 0))
        return g_steal_pointer(&listing);
    if (walk.entries > MAX_ENTRIES)
        error_set(error, EFBIG, "a branch of the remote has over %d files", MAX_ENTRIES);
    else
        fail(error, EUCLEAN, "read");
    return NULL;
}

GPtrArray *sync_repo_top_names(struct sync_repo *sync_repo, const char *commit, GError **error)
{
    g_autoptr(git_commit) found = repository_commit(sync_repo->repository, commit);
    g_autoptr(git_tree) tree = NULL;

    if (!found || git_commit_tree(&tree, found) != 0) {
        fail(error, EUCLEAN, "read");
        return NULL;
    }

    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (gsize i = 0; i < git_tree_entrycount(tree); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
        gboolean is_file = git_tree_entry_type(entry) == GIT_OBJECT_BLOB;

        g_ptr_array_add(names, g_strconcat(git_tree_entry_name(entry), is_file ? "" : "/", NULL));
    }
    return names;
}

static gboolean add_to_index(git_index *index, const char *path, const char *blob)
{
    git_index_entry entry = {.mode = GIT_FILEMODE_BLOB, .id = to_oid(blob), .path = path};

    return git_index_add(index, &entry) == 0;
}

gboolean sync_repo_has_folder(GTree *listing, const char *folder)
{
    GTreeNode *first = folder ? g_tree_lower_bound(listing, folder) : NULL;

    return first && g_str_has_prefix(g_tree_node_key(first), folder);
}

gboolean sync_repo_has_room(GTree *listing, const char *path)
{
    g_autofree char *above = g_strconcat(path, "/", NULL);
    GTreeNode *below = g_tree_lower_bound(listing, above);
    g_autoptr(git_index) trial = NULL;

    if (below && g_str_has_prefix(g_tree_node_key(below), above))
        return FALSE;
    above[strlen(path)] = '\0';
    for (char *slash; (slash = strrchr(above, '/'));) {
        *slash = '\0';
        if (g_tree_lookup(listing, above))
            return FALSE;
    }
    return git_index_new(&trial) == 0 &&
           add_to_index(trial, path, "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391");
}

GBytes *sync_repo_read(struct sync_repo *sync_repo, const char *blob, GError **error)
{
    g_autoptr(git_odb) objects = NULL;
    g_autoptr(git_blob) found = NULL;
    git_oid oid = to_oid(blob);
    git_object_t type;
    size_t size;

    if (git_repository_odb(&objects, sync_repo->repository) == 0 &&
        git_odb_read_header(&size, &type, objects, &oid) == 0 && size > LIMIT_FILE_BYTES) {
        failure_on(error, EFBIG, "a file of the remote");
        return NULL;
    }
    if (git_blob_lookup(&found, sync_repo->repository, &oid) == 0)
        return g_bytes_new(git_blob_rawcontent(found), (gsize)git_blob_rawsize(found));
    fail(error, EUCLEAN, "read");
    return NULL;
}

GBytes *sync_repo_read_file(struct sync_repo *sync_repo, const char *commit, const char *path)
{
    g_autoptr(git_commit) found = repository_commit(sync_repo->repository, commit);
    g_autoptr(git_tree) tree = NULL;

    if (!found || git_commit_tree(&tree, found) != 0)
        return NULL;

    git_oid blob = repository_blob_in(tree, path);
    return sync_repo_read(sync_repo, git_oid_tostr_s(&blob), NULL);
}

char *sync_repo_write(struct sync_repo *sync_repo, GBytes *bytes, GError **error)
{
    gsize size;
    const char *data = bytes_data(bytes, &size);
    git_oid oid;

    return git_blob_create_from_buffer(&oid, sync_repo->repository, data, size) == 0 ||
                   fail(error, EIO, "write")
               ? from_oid(&oid)
               : NULL;
}

/* A path that git does not take can only have come from the remote, and is dropped. */
static git_tree *write_tree(struct sync_repo *sync_repo, GTree *listing)
{
    g_autoptr(git_index) index = NULL;
    git_tree *tree;
    git_oid oid;

    if (git_index_new(&index) != 0)
        return NULL;
    for (GTreeNode *node = g_tree_node_first(listing); node; node = g_tree_node_next(node))
        add_to_index(index, g_tree_node_key(node), g_tree_node_value(node));
    return git_index_write_tree_to(&oid, index, sync_repo->repository) == 0 &&
                   git_tree_lookup(&tree, sync_repo->repository, &oid) == 0
               ? tree
               : NULL;
}

char *sync_repo_commit(struct sync_repo *sync_repo, const struct sync_repo_change *change,
                       GError **error)
{
    git_repository *repository = sync_repo->repository;
    const char *const *ids = change->parents;
    g_autoptr(git_commit) first = ids[0] ? repository_commit(repository, ids[0]) : NULL;
    g_autoptr(git_commit) second = ids[1] ? repository_commit(repository, ids[1]) : NULL;
    g_autoptr(git_tree) tree = write_tree(sync_repo, change->listing);
    g_autoptr(git_signature) author = NULL;
    git_oid oid;

    if (tree && !first == !ids[0] && !second == !ids[1] &&
        git_signature_new(&author, change->author, "batonfs@localhost", change->time / SECOND, 0) ==
            0 &&
        git_commit_create_v(&oid, repository, NULL, author, author, NULL, change->message, tree,
                            (first ? 1 : 0) + (second ? 1 : 0), first, second) == 0)
        return from_oid(&oid);
    fail(error, EIO, "write");
    return NULL;
}

/* Returns to how many paths it has given the commit's author. */
static guint credit(git_commit *commit, GHashTable *authors)
{
    g_autoptr(git_commit) parent = NULL;
    g_autoptr(git_tree) new = NULL;
    g_autoptr(git_tree) old = NULL;
    g_autoptr(git_diff) diff = NULL;
    guint credited = 0;

    if (git_commit_parentcount(commit) > 1 || git_commit_tree(&new, commit) != 0 ||
        (git_commit_parent(&parent, commit, 0) == 0 && git_commit_tree(&old, parent) != 0) ||
        git_diff_tree_to_tree(&diff, git_commit_owner(commit), old, new, NULL) != 0)
        return 0;
    for (gsize i = 0; i < git_diff_num_deltas(diff); i++) {
        gpointer path, author;

        if (g_hash_table_lookup_extended(authors, git_diff_get_delta(diff, i)->new_file.path, &path,
                                         &author) &&
            !author) {
            g_hash_table_insert(authors, path, g_strdup(git_commit_author(commit)->name));
            credited++;
        }
    }
    return credited;
}

void sync_repo_find_authors(struct sync_repo *sync_repo, const char *commit, GHashTable *authors)
{
    g_autoptr(git_revwalk) walk = NULL;
    git_oid oid = to_oid(commit);

    if (git_revwalk_new(&walk, sync_repo->repository) != 0 || git_revwalk_push(walk, &oid) != 0)
        return;
    for (guint i = 0, left = g_hash_table_size(authors);
         left > 0 && i < MAX_COMMITS_SEARCHED && git_revwalk_next(&oid, walk) == 0; i++) {
        g_autoptr(git_commit) found = NULL;

        if (git_commit_lookup(&found, sync_repo->repository, &oid) != 0)
            return;
        left -= credit(found, authors);
    }
}

struct history_walk {
    sync_repo_file_func visit;
    gpointer data;
    GHashTable *seen; /* of each file and folder, its id and then its path */
};

static int visit_entry(const char *folder, const git_tree_entry *entry, void *data)
{
    struct history_walk *walk = data;
    char *key = g_strconcat(git_oid_tostr_s(git_tree_entry_id(entry)), folder,
                            git_tree_entry_name(entry), NULL);
    g_autofree char *blob = from_oid(git_tree_entry_id(entry));

    if (!g_hash_table_add(walk->seen, key))
        return 1;
    if (g_hash_table_size(walk->seen) > MAX_ENTRIES ||
        (git_tree_entry_type(entry) == GIT_OBJECT_BLOB &&
         !walk->visit(key + strlen(blob), blob, walk->data)))
        return GIT_EUSER;
    return 0;
}

void sync_repo_walk_history(struct sync_repo *sync_repo, const char *commit,
                            sync_repo_file_func visit, gpointer data)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(git_revwalk) commits = NULL;
    struct history_walk walk = {visit, data, seen};
    git_oid oid = to_oid(commit);

    if (git_revwalk_new(&commits, sync_repo->repository) != 0 ||
        git_revwalk_push(commits, &oid) != 0)
        return;
    while (git_revwalk_next(&oid, commits) == 0) {
        g_autoptr(git_commit) found = NULL;
        g_autoptr(git_tree) tree = NULL;

        if (git_commit_lookup(&found, sync_repo->repository, &oid) != 0 ||
            git_commit_tree(&tree, found) != 0 ||
            git_tree_walk(tree, GIT_TREEWALK_PRE, visit_entry, &walk) != 0)
            return;
    }
}
