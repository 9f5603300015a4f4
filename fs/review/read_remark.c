#include "fs/review/read_remark.h"

#include "fs/core/project_folders.h"
#include "fs/history/gone_files.h"
#include "store/db/given.h"
#include "store/text/wording.h"

/* Other features ask in the same query. */
#define KEY G_MININT64

#define MAX_FILES 10

/* The path in the project's memory folder of what was read, or NULL. Points into `path`. */
static const char *find_note(const struct tree_call *call, const char *path)
{
    struct tree_call there;

    if (g_str_has_suffix(path, "/" BATON "/" KEPT_LESSONS) ||
        g_str_has_suffix(path, "/" BATON "/" KEPT_DECISIONS))
        return path_name(path);
    return path_is_markdown(path) && project_in_memory(call, &there)
               ? path_below(path, there.folder->path)
               : NULL;
}

static gboolean ask(const struct tree_call *call, const struct hook_event *event,
                    struct repo_query *repo_query, GError **error)
{
    const char *path = event->kind == HOOK_READ ? find_note(call, event->path) : NULL;
    g_autoptr(DbEntry) entry = NULL;

    if (path && !project_find(call, path, &entry, error))
        return FALSE;
    if (!entry)
        return TRUE;

    g_autoptr(GBytes) text =
        db_content_get_start(call_db(call), entry->content, GONE_FILES_MAX_BYTES, error);
    if (text)
        gone_files_ask(repo_query, KEY, text, text);
    return text != NULL;
}

/* It goes by the words, so a later rename is told too. */
static gboolean say_once(const struct tree_call *call, const struct hook_event *event,
                         const char *line, struct hook_reply *reply, GError **error)
{
    struct db *db = call_db(call);
    struct db_conversation conversation = {call->caller->session_id, event->subagent};
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, line, -1);
    g_autoptr(GBytes) sketch = bytes_from_text(sum);
    gboolean was_said;

    if (!db_given_has(db, conversation, sketch, &was_said, error))
        return FALSE;
    if (was_said)
        return TRUE;
    g_string_append(reply->for_model, line);
    return db_begin(db, DB_RELAXED, error) &&
           db_end(db, db_given_put(db, conversation, g_str_hash(sum), FALSE, sketch, error), error);
}

static gboolean answer(const struct tree_call *call, const struct hook_event *event,
                       struct hook_reply *reply, GError **error)
{
    g_autofree char *remark =
        gone_files_text(repo_query_gone(call->caller->for_reading, KEY), MAX_FILES);
    const char *path = remark ? find_note(call, event->path) : NULL;

    if (!path)
        return TRUE;

    g_autoptr(GString) line = g_string_new("The note ");
    wording_name(line, path);
    g_string_append_printf(line, " names files that are no longer in the repository: %s.\n",
                           remark);
    return say_once(call, event, line->str, reply, error);
}

const struct feature read_remark_feature = {.hook_ask = ask, .hook_answer = answer};
