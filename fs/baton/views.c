/* What is in .baton/. */
#include "fs/baton/rules.h"
#include "fs/core/project_folders.h"
#include "fs/handoffs/latest.h"
#include "fs/history/search.h"
#include "fs/history/versions_view.h"
#include "fs/review/review.h"

static GBytes *readme_view(const struct tree_call *call G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    GString *text = g_string_new(
        "# batonfs\n\n"
        "This folder is served by batonfs. Use it as plain files.\n\n"
        "- In the handoffs folder, read `latest.md` to get your project's pending handoffs, which "
        "takes them for your session. Write it to leave your own.\n"
        "- In a memory folder, add topic files and lines to `MEMORY.md` freely. What does not fit "
        "moves to `MEMORY-2.md` and on, so never shorten it to make room.\n\n"
        "The files below are in `.baton/`, and answer for the project that you work in.\n");

    for (const struct view *view = baton_views; view->name; view++) {
        if (view->heading)
            g_string_append_printf(text, "\n## %s\n\n", view->heading);
        if (view->purpose)
            g_string_append_printf(text, "- `%s`: %s.\n", view->usage ? view->usage : view->name,
                                   view->purpose);
    }
    return g_string_free_to_bytes(text);
}

/* In a memory folder too, this is about the handoffs. */
static gboolean peek_look(const struct tree_call *call, const char *path,
                          const char *rest G_GNUC_UNUSED, struct item *item, GError **error)
{
    struct tree_call there;

    return project_in_handoffs(call, &there) ? latest_peek(&there, "", path, item, error)
                                             : failure_on(error, ENOENT, path);
}

static gboolean peek_ask(const struct tree_call *call, const char *path G_GNUC_UNUSED,
                         struct repo_query *query, GError **error)
{
    struct tree_call there;

    return !project_in_handoffs(call, &there) || latest_ask(&there, "latest.md", query, error);
}

/* For a program that may write through the link, the folder is made if it is not there. */
static gboolean link_to_memory(const struct tree_call *call, const char *path,
                               const char *main_root, struct item *item)
{
    const struct tree_host *host = &call->folder->tree->host;
    g_autofree char *target =
        host->memory_folder(main_root, caller_may_write(call->caller), host->data);

    item_generate(item, path, S_IFLNK | 0777, bytes_from_text(target), BATON_MTIME);
    return TRUE;
}

static gboolean memory_look(const struct tree_call *call, const char *path,
                            const char *rest G_GNUC_UNUSED, struct item *item, GError **error)
{
    const struct checkout *checkout = call->caller->checkout;

    return checkout ? link_to_memory(call, path, checkout->main_root, item)
                    : failure_on(error, ENOENT, path);
}

static gboolean global_look(const struct tree_call *call, const char *path,
                            const char *rest G_GNUC_UNUSED, struct item *item,
                            GError **error G_GNUC_UNUSED)
{
    return link_to_memory(call, path, NULL, item);
}

/* In the order of README.md. */
const struct view baton_views[] = {
    {"README.md", NULL, .render = readme_view, .is_unfenced = TRUE},
    {"list.md", "the handoffs, numbered, to pick from without consuming", .render = list_view,
     .ask = list_ask, .heading = "Every day"},
    {"peek.md", "what latest.md holds for you, without consuming it", .type = S_IFREG,
     .look = peek_look, .ask = peek_ask},
    {"draft.md", "a handoff to fill in, with what git knows and what is still open",
     .render = draft_view, .is_unfenced = TRUE, .is_form = TRUE, .ask = draft_ask},
    {"search",
     "ranked passages from your project's handoffs and memory, as in cat '.baton/search/token "
     "refresh'",
     .type = S_IFDIR, .usage = "search/WORDS", .look = search_look, .ask = search_ask,
     .catch_up = search_catch_up},
    {"memory", "your project's memory folder; start at MEMORY.md", .type = S_IFLNK,
     .usage = "memory/", .look = memory_look, .is_projects_own = TRUE},
    {"global",
     "the memory for all projects, whose index every session is shown. Save there what holds "
     "everywhere, such as the user's preferences, a topic file each; `mv` a topic there to promote "
     "it",
     .type = S_IFLNK, .usage = "global/", .look = global_look},
    {"lessons.md",
     "append a line to keep a corrected mistake from being made again; edit or delete a line that "
     "no longer holds",
     .render = lessons_view, .ask = lessons_ask, .ask_for_write = lessons_ask,
     .open = baton_open_for_edit, .write = lessons_write, .kept_in = KEPT_LESSONS},
    {"decisions.md", "append a line to record one; `supersedes #N` in it retires that one",
     .render = decisions_view, .open = baton_open_for_edit, .write = decisions_write,
     .kept_in = KEPT_DECISIONS},
    {"questions.md", "open questions and blockers; a person writes `Answer:` under one",
     .render = questions_view, .open = baton_open_for_edit, .write = questions_write,
     .check_write = questions_check_write, .kept_in = KEPT_ANSWERS},
    {"history",
     "every version of a file, oldest first, deleted files too; cp one over the file to restore it",
     .type = S_IFDIR, .usage = "history/PATH/", .look = history_look, .list = history_list,
     .heading = "Looking back and tidying"},
    {"changelog.md", "what each handoff did and decided, with its commits",
     .render = changelog_view, .ask = changelog_ask},
    {"review.md",
     "what there is to tidy in memory: notes that name files that are gone, superseded, duplicate "
     "and unread ones, and what was deleted lately",
     .render = review_view, .ask = review_ask},
    {"wip.md", "the checkpoint, for reading", .render = checkpoint_view, .ask = checkpoint_ask},
    {"wip.patch", "the uncommitted work at the checkpoint, for git apply",
     .render = checkpoint_patch_view, .ask = checkpoint_ask_with_patch},
    {"wip-state.json", "your checkpoint; write a JSON object with any of its fields to take one",
     .render = checkpoint_state_view, .is_unfenced = TRUE, .ask = checkpoint_ask,
     .ask_for_write = checkpoint_ask_with_patch, .write = checkpoint_state_write,
     .check_write = checkpoint_state_check_write},
    {"plan.md",
     "write tasks here, each `## Task: title` with `files_to_read:`, `files_to_write:` and boxes "
     "to tick",
     .render = plan_view, .is_unfenced = TRUE, .open = plan_open, .write = plan_write,
     .remove = plan_remove, .kept_in = KEPT_PLAN, .heading = "For several agents at once"},
    {"waves.md", "the plan's tasks in order, which are ready, and whether they call for a team",
     .render = waves_view},
    {"claims.md",
     "who is to write which files. Append `PATH-OR-GLOB @name` to claim, which fails if it is "
     "another's, and `release @name` to let go; emptying it releases all of the session's",
     .render = claims_view, .write = claims_write, .check_write = claims_check_write},
    {0},
};
