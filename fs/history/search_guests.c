#include "fs/history/search_guests.h"

#include "fs/caller/agent_notes.h"
#include "fs/core/project_folders.h"

/* In a caller's `kept`: a tree from each root to its struct repo_query. */
#define QUERIES_KEY "search guests"

void search_guests_ask(struct caller *caller, struct repo_query *repo_query)
{
    GTree *queries = g_datalist_get_data(&caller->kept, QUERIES_KEY);

    if (!queries) {
        queries = g_tree_new_full(path_compare, NULL, NULL, (GDestroyNotify)repo_query_unref);
        g_datalist_set_data_full(&caller->kept, QUERIES_KEY, queries, (GDestroyNotify)g_tree_unref);
    }
    repo_query->topics |= REPO_QUERY_AGENT_NOTES;
    g_tree_replace(queries, repo_query->root, repo_query_ref(repo_query));
}

/* Only so much is indexed, and one large file must not take the room of many. */
static int smallest_first(gconstpointer a, gconstpointer b)
{
    gsize one = g_bytes_get_size(((const struct search_guest *)a)->bytes);
    gsize other = g_bytes_get_size(((const struct search_guest *)b)->bytes);

    return (one > other) - (one < other);
}

GArray *search_guests_list(const struct tree *tree, struct caller *caller)
{
    GTree *queries = g_datalist_get_data(&caller->kept, QUERIES_KEY);
    GArray *guests = g_array_new(FALSE, FALSE, sizeof(struct search_guest));

    for (GTreeNode *node = queries ? g_tree_node_first(queries) : NULL; node;
         node = g_tree_node_next(node)) {
        const GPtrArray *notes = repo_query_agent_notes(g_tree_node_value(node));

        for (guint i = 0; notes && i < notes->len; i++) {
            const struct agent_note *note = notes->pdata[i];
            struct search_guest guest = {note->path, note->mtime, note->text};

            if (!tree_has_path(tree, note->path))
                g_array_append_val(guests, guest);
        }
    }
    g_array_sort(guests, smallest_first);
    return guests;
}
