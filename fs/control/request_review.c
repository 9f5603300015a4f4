/* Reviews the memory folder at "path", or else that of the caller's project; with "all", in full.
 */
#include "fs/control/request.h"
#include "fs/core/project_folders.h"
#include "fs/review/review.h"
#include "store/base/timers.h"

static json_t *describe_item(const struct review_item *item, guint most)
{
    json_t *paths = json_array();

    for (guint i = 0; i < MIN(item->paths->len, most); i++)
        json_array_append_new(paths, wire_from_text(item->paths->pdata[i]));
    return json_pack("{s:o, s:i, s:o, s:o}", "paths", paths, "count", (int)item->paths->len,
                     "remark", wire_from_text(item->remark), "restore",
                     wire_from_text(item->restore));
}

static json_t *describe_start(const GArray *start)
{
    json_t *costs = json_array();

    for (guint i = 0; i < start->len; i++) {
        const struct review_cost *cost = &g_array_index(start, struct review_cost, i);

        json_array_append_new(costs, json_pack("{s:s, s:i, s:I}", "name", cost->name, "lines",
                                               (int)cost->lines, "bytes", (json_int_t)cost->bytes));
    }
    return costs;
}

static void describe(json_t *reply, const struct review *review, guint most)
{
    static const char *const names[REVIEW_LISTS] = {
        [REVIEW_DELETED] = "deleted",       [REVIEW_GONE] = "gone",
        [REVIEW_SUPERSEDED] = "superseded", [REVIEW_DUPLICATES] = "duplicates",
        [REVIEW_UNREAD] = "never_read",
    };
    json_t *counts = json_object();

    json_object_set_new(reply, "folder", wire_from_text(review->folder));
    json_object_set_new(reply, "topics", json_integer(review->topics));
    json_object_set_new(reply, "too_new", json_integer(review->too_new));
    json_object_set_new(reply, "mass_deletion", json_boolean(review->is_mass_deletion));
    json_object_set_new(reply, "partial", json_boolean(review->is_partial));
    json_object_set_new(reply, "counts", counts);
    for (int list = 0; list < REVIEW_LISTS; list++) {
        const GPtrArray *items = review->lists[list];
        json_t *described = json_array();

        for (guint i = 0; i < MIN(items->len, most); i++)
            json_array_append_new(described, describe_item(items->pdata[i], most));
        json_object_set_new(reply, names[list], described);
        json_object_set_new(counts, names[list], json_integer(items->len));
    }
    json_object_set_new(reply, "start", describe_start(review->start));
}

/* NULL if there is none. Without memory of its own, a project may still have deleted some. */
static struct tree_folder *find_own_folder(const struct request *request)
{
    struct tree *tree = request->engine->context.tree;
    struct tree_call any = {.caller = request->caller}, memory;

    any.folder = tree->folders->len > 0 ? tree->folders->pdata[0] : NULL;
    return any.folder && project_in_memory(&any, &memory) ? memory.folder
                                                          : project_first_handoffs(tree);
}

/* Found anew for each step, since a folder may go while the repository is asked. */
static gboolean find_call(struct request *request, struct tree_call *call, GError **error)
{
    *call = (struct tree_call){find_own_folder(request), request->caller, time_now()};
    if (request_has(request, "path")) {
        g_autofree char *inside = NULL;
        struct served_folder *folder = request_find_path(request, &inside, error);

        if (!folder)
            return FALSE;
        call->folder = folder->tree;
    }
    return (call->folder && request_can_see(request, call->folder->path)) ||
           failure(error, ENOENT, "there is no memory to review; batonfs status shows the folders");
}

static void resume(gpointer request)
{
    request_resume(request, NULL);
}

static gboolean prepare(struct request *request, GError **error)
{
    struct tree_call call;

    if (!find_call(request, &call, error))
        return FALSE;
    request_wait(request);
    if (!tree_prefetch(&call, REVIEW_PATH, TREE_TO_READ, resume, request))
        resume(request);
    return TRUE;
}

static gboolean run(struct request *request, GError **error)
{
    guint most = wire_get_flag(request->body, "all") ? G_MAXUINT : REVIEW_SHORT;
    struct tree_call call;
    g_autoptr(Review) review =
        find_call(request, &call, error) ? review_gather(&call, error) : NULL;

    if (!review)
        return FALSE;

    g_autoptr(GBytes) text = review_render(review, request->engine->context.paths->home, most);
    json_object_set_new(request->reply, "_text", wire_from_bytes(text));
    describe(request->reply, review, most);
    return TRUE;
}

const struct request_type review_request = {
    .command = "review",
    .effect = EFFECT_NONE,
    .patience_ms = PATIENCE_WANTED_MS,
    .prepare = prepare,
    .run = run,
};
