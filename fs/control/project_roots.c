#include "fs/control/project_roots.h"

#include "store/base/path.h"
#include "store/db/session.h"

/* The root of another machine's checkout is no path. */
static void add(const struct request *request, GPtrArray *roots, const char *root)
{
    g_autofree char *inside = path_join(root, CLAUDE_FOLDER "/" CLAUDE_AGENT_MEMORY);

    if (*root == '/' && request_can_see(request, inside) &&
        !g_ptr_array_find_with_equal_func(roots, root, g_str_equal, NULL))
        g_ptr_array_add(roots, g_strdup(root));
}

GPtrArray *project_roots_list(const struct request *request, gboolean all)
{
    g_autoptr(GPtrArray) known = all ? db_checkout_list(request->db, NULL) : NULL;
    GPtrArray *roots = g_ptr_array_new_with_free_func(g_free);

    if (request->caller->checkout)
        add(request, roots, request->caller->checkout->root);
    for (guint i = 0; known && i < known->len; i++)
        add(request, roots, ((const struct db_checkout *)known->pdata[i])->main_root);
    return roots;
}
