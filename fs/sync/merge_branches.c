#include "fs/sync/merge_branches.h"

#include "fs/handoffs/format/name.h"
#include "fs/memory/format/notes.h"
#include "fs/sync/apply.h"
#include "fs/sync/layout.h"
#include "store/base/bytes.h"
#include "store/base/path.h"
#include "store/text/merge.h"

enum side {
    BASE,
    EARLIER,
    LATER,
    SIDES,
};

struct merging {
    struct sync_repo *sync_repo;
    const char *commits[SIDES];
    GTree *listings[SIDES];
    GTree *result; /* starts as the later side */
};

static void put(struct merging *m, const char *name, const char *blob)
{
    g_tree_replace(m->result, g_strdup(name), g_strdup(blob));
}

static gboolean is_free(const struct merging *m, const char *name)
{
    return !g_tree_lookup(m->result, name) && !g_tree_lookup(m->listings[EARLIER], name);
}

/* Keeps the earlier side's file beside the later one's: a handoff as X-2.md, else as a conflict. */
static void keep_beside(struct merging *m, const char *name, gboolean is_handoff)
{
    g_autoptr(GHashTable) authors = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    const char *suffix = is_handoff ? handoff_ending(name) : name + strlen(name) - strlen(".md");
    g_autofree char *beside = NULL;

    g_hash_table_insert(authors, (gpointer)name, NULL);
    sync_repo_find_authors(m->sync_repo, m->commits[EARLIER], authors);

    g_autofree char *machine = layout_machine(g_hash_table_lookup(authors, name));
    g_autofree char *stem =
        g_strdup_printf("%.*s%s%s", (int)(suffix - name), name, is_handoff ? "" : ".conflict-",
                        is_handoff ? "" : machine);
    for (guint number = 1; !beside || !is_free(m, beside); number++) {
        text_replace(&beside, path_numbered(stem, number, suffix));
    }
    put(m, beside, g_tree_lookup(m->listings[EARLIER], name));
}

/* NULL for a file that is absent, or too large to be taken by any machine. */
static gboolean read_side(const struct merging *m, enum side side, const char *name, GBytes **bytes,
                          GError **error)
{
    const char *blob = g_tree_lookup(m->listings[side], name);
    g_autoptr(GError) cause = NULL;

    *bytes = blob ? sync_repo_read(m->sync_repo, blob, &cause) : NULL;
    if (!cause || cause->code == EFBIG)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

static gboolean same_handoff(GBytes *one, GBytes *other)
{
    g_autoptr(GBytes) a = one ? layout_take_header(one, NULL) : NULL;
    g_autoptr(GBytes) b = other ? layout_take_header(other, NULL) : NULL;

    return a && b && g_bytes_equal(a, b);
}

static gboolean is_held(GBytes *file)
{
    g_auto(LayoutHeader) header = {0};
    g_autoptr(GBytes) text = layout_take_header(file, &header);

    return header.held;
}

static GBytes *merge_notes(GBytes *base, GBytes *earlier, GBytes *later)
{
    g_autoptr(Notes) notes = notes_new(earlier, NULL, 0);
    g_autoptr(Notes) merged = notes_merge(notes, base, later, 0);

    return g_bytes_ref(merged->text);
}

static gboolean merge_file(struct merging *m, const char *name, const struct layout_name *parsed,
                           GError **error)
{
    g_autoptr(GBytes) base = NULL, earlier = NULL, later = NULL, merged = NULL;
    gboolean conflict = FALSE;

    if (!read_side(m, BASE, name, &base, error) || !read_side(m, EARLIER, name, &earlier, error) ||
        !read_side(m, LATER, name, &later, error))
        return FALSE;
    if (parsed->kind == FOLDER_HANDOFFS && same_handoff(earlier, later) &&
        is_held(earlier) != is_held(later))
        put(m, name, g_tree_lookup(m->listings[is_held(later) ? EARLIER : LATER], name));
    else if (parsed->kind == FOLDER_HANDOFFS && same_handoff(later, base))
        put(m, name, g_tree_lookup(m->listings[EARLIER], name));
    else if (parsed->kind == FOLDER_HANDOFFS)
        conflict = !same_handoff(earlier, later) && !same_handoff(earlier, base);
    else if (earlier && later && g_str_equal(parsed->path, INDEX_NAME))
        merged = merge_notes(base, earlier, later);
    else if (merge_is_possible(base) && merge_is_possible(earlier) && merge_is_possible(later))
        merged = merge_three_way(base, earlier, later, &conflict);
    else
        conflict = TRUE;
    if (conflict)
        keep_beside(m, name, parsed->kind == FOLDER_HANDOFFS);

    g_autofree char *blob = merged ? sync_repo_write(m->sync_repo, merged, error) : NULL;
    if (blob)
        put(m, name, blob);
    return blob || !merged;
}

/* One side has removed this name and the other has changed it. If that closed a handoff, it wins.
 */
static gboolean drop_given_back(struct merging *m, const char *name, enum side changer,
                                GError **error)
{
    if (!handoff_ends_consumed(name))
        return TRUE;

    enum side remover = changer == EARLIER ? LATER : EARLIER;
    g_autofree char *pending =
        g_strdup_printf("%.*s" HANDOFF_PENDING_ENDING, (int)(handoff_ending(name) - name), name);
    g_autoptr(GBytes) changed = NULL, given_back = NULL;
    if (!read_side(m, changer, name, &changed, error) ||
        !read_side(m, remover, pending, &given_back, error))
        return FALSE;
    if (same_handoff(changed, given_back) && !is_held(changed) &&
        !g_tree_lookup(m->listings[changer], pending))
        g_tree_remove(m->result, pending);
    return TRUE;
}

static gboolean let_closed_win(struct merging *m, GError **error)
{
    for (GTreeNode *node = g_tree_node_first(m->listings[BASE]); node;
         node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        const char *earlier = g_tree_lookup(m->listings[EARLIER], name);
        const char *later = g_tree_lookup(m->listings[LATER], name);

        if (!earlier != !later &&
            !g_str_equal(earlier ? earlier : later, g_tree_node_value(node)) &&
            !drop_given_back(m, name, earlier ? EARLIER : LATER, error))
            return FALSE;
    }
    return TRUE;
}

/* Brings what the earlier side did to one name into the result. A deletion loses to an edit. */
static gboolean merge_name(struct merging *m, const char *name, GError **error)
{
    const char *base = g_tree_lookup(m->listings[BASE], name);
    const char *earlier = g_tree_lookup(m->listings[EARLIER], name);
    const char *later = g_tree_lookup(m->listings[LATER], name);
    g_auto(LayoutName) parsed = {0};

    if (g_strcmp0(earlier, base) == 0 || g_strcmp0(earlier, later) == 0)
        return TRUE;
    if (!earlier) {
        if (g_strcmp0(later, base) == 0)
            g_tree_remove(m->result, name);
        return TRUE;
    }
    if (later && g_strcmp0(later, base) != 0)
        return !layout_parse(name, &parsed) || merge_file(m, name, &parsed, error);
    if (later || sync_repo_has_room(m->result, name))
        put(m, name, earlier);
    else if (layout_parse(name, &parsed))
        keep_beside(m, name, parsed.kind == FOLDER_HANDOFFS);
    return TRUE;
}

static gboolean merge_listings(struct merging *m, GError **error)
{
    for (GTreeNode *node = g_tree_node_first(m->listings[BASE]); node;
         node = g_tree_node_next(node))
        if (!g_tree_lookup(m->listings[EARLIER], g_tree_node_key(node)) &&
            !merge_name(m, g_tree_node_key(node), error))
            return FALSE;
    for (GTreeNode *node = g_tree_node_first(m->listings[EARLIER]); node;
         node = g_tree_node_next(node))
        if (!merge_name(m, g_tree_node_key(node), error))
            return FALSE;
    return TRUE;
}

static gboolean join(struct sync_repo *sync_repo, char **head, const char *commit, GError **error);

/*
 * Where branches have merged each other there are several bases, and their merge stands for them.
 */
static gboolean find_base(struct sync_repo *sync_repo, const char *one, const char *other,
                          char **base, GError **error)
{
    g_autoptr(GPtrArray) bases = sync_repo_merge_bases(sync_repo, one, other);

    for (guint i = 0; i < bases->len; i++)
        if (!join(sync_repo, base, bases->pdata[i], error))
            return FALSE;
    return TRUE;
}

static char *merge(struct sync_repo *sync_repo, const char *one, const char *other, GError **error)
{
    gint64 one_time = sync_repo_commit_time(sync_repo, one),
           other_time = sync_repo_commit_time(sync_repo, other);
    gboolean in_order = one_time != other_time ? one_time < other_time : strcmp(one, other) < 0;
    const char *earlier = in_order ? one : other, *later = in_order ? other : one;
    g_autofree char *base = NULL;
    g_autoptr(GTree) old = find_base(sync_repo, earlier, later, &base, error)
                               ? sync_repo_list(sync_repo, base, error)
                               : NULL;
    g_autoptr(GTree) first = old ? sync_repo_list(sync_repo, earlier, error) : NULL;
    g_autoptr(GTree) second = first ? sync_repo_list(sync_repo, later, error) : NULL;
    g_autoptr(GTree) result = second ? sync_repo_list(sync_repo, later, error) : NULL;
    struct merging m = {sync_repo, {base, earlier, later}, {old, first, second}, result};

    if (!result || !merge_listings(&m, error) || !let_closed_win(&m, error))
        return NULL;
    return sync_repo_commit(sync_repo,
                            &(struct sync_repo_change){result,
                                                       {later, earlier},
                                                       "batonfs",
                                                       "Merge two machines' changes\n",
                                                       MAX(one_time, other_time)},
                            error);
}

/* Makes `*head`, which may be NULL, contain `commit` too. */
static gboolean join(struct sync_repo *sync_repo, char **head, const char *commit, GError **error)
{
    g_autofree char *old = g_steal_pointer(head);

    if (old && sync_repo_contains(sync_repo, old, commit))
        *head = g_steal_pointer(&old);
    else if (!old || sync_repo_contains(sync_repo, commit, old))
        *head = g_strdup(commit);
    else
        *head = merge(sync_repo, old, commit, error);
    return *head != NULL;
}

static gboolean is_contained(struct sync_repo *sync_repo, GPtrArray *tips, const char *commit)
{
    for (guint i = 0; i < tips->len; i++) {
        const char *tip = ((const struct sync_repo_tip *)tips->pdata[i])->commit;

        if (!g_str_equal(tip, commit) && sync_repo_contains(sync_repo, tip, commit))
            return TRUE;
    }
    return FALSE;
}

gboolean merge_branches(struct sync_repo *sync_repo, GPtrArray *tips, char **head, GError **error)
{
    *head = NULL;
    for (guint i = 0; i < tips->len; i++) {
        const char *commit = ((const struct sync_repo_tip *)tips->pdata[i])->commit;

        if (!is_contained(sync_repo, tips, commit) && !join(sync_repo, head, commit, error))
            return FALSE;
    }
    return TRUE;
}
