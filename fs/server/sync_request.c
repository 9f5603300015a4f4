#include "fs/server/sync_request.h"

#include "store/base/path.h"
#include "store/db/content.h"
#include "store/db/entry.h"
#include "store/db/sync.h"
#include "store/text/secrets.h"

/* The hyphen and eight hex digits that tell two stores of one name apart. */
#define BRANCH_SUFFIX_SIZE 9

struct sync_call {
    struct engine *engine;
    json_t *body;
    GPtrArray *held; /* struct folder */
    request_func done;
    gpointer data;
};

static json_t *describe_machines(struct db *db, const char *own_branch)
{
    g_autoptr(GPtrArray) machines = db_machine_list(db, NULL);
    json_t *list = json_array();

    for (guint i = 0; machines && i < machines->len; i++) {
        const struct db_machine *machine = machines->pdata[i];
        gsize size = strlen(machine->branch);
        g_autofree char *name = g_strndup(
            machine->branch, size > BRANCH_SUFFIX_SIZE ? size - BRANCH_SUFFIX_SIZE : size);

        if (!g_str_equal(machine->branch, own_branch))
            json_array_append_new(list, json_pack("{s:o, s:I}", "name", wire_from_text(name),
                                                  "heard", (json_int_t)machine->heard));
    }
    return list;
}

/* The notes are laid out on pages, and it is there that the user must find the line. */
static void find_on_pages(struct db *db, struct db_held *held)
{
    g_autoptr(GPtrArray) pages = db_entry_newest_first(db, held->folder, ROLE_PAGE, NULL);

    for (guint i = 0; pages && i < pages->len; i++) {
        const struct db_entry *page = pages->pdata[i];
        g_autoptr(GBytes) text = db_content_get(db, page->content, NULL);
        struct secret secret;

        if (text && secrets_find(text, &secret)) {
            g_free(held->path);
            held->path = g_strdup(page->path);
            held->line = secret.line;
            return;
        }
    }
}

static json_t *describe_held(const struct engine *engine)
{
    g_autoptr(GPtrArray) all = db_held_list(engine->context.db, NULL);
    json_t *list = json_array();

    for (guint i = 0; all && i < all->len; i++) {
        struct db_held *held = all->pdata[i];

        if (g_str_equal(held->path, REMOTE_NOTES))
            find_on_pages(engine->context.db, held);

        g_autofree char *path = path_join(held->folder_path, held->path);
        g_autofree char *shown = paths_show(engine->context.paths, path);
        g_autofree char *text =
            held->line
                ? g_strdup_printf(
                      "%s:%" G_GINT64_FORMAT
                      " is held back from sync: it has %s. Remove it, or add " SECRETS_MARKER
                      " to the line",
                      shown, held->line, held->reason)
                : g_strdup_printf("%s is held back from sync: it has %s", shown, held->reason);

        json_array_append_new(list,
                              json_pack("{s:o, s:I, s:s, s:o}", "path", wire_from_string(path),
                                        "line", (json_int_t)held->line, "reason", held->reason,
                                        "text", wire_from_text(text)));
    }
    return list;
}

json_t *sync_request_describe(struct engine *engine)
{
    struct db *db = engine->context.db;
    g_autoptr(DbSync) state = db_sync_get(db, NULL);

    if (!state || !state->url)
        return json_null();
    return json_pack("{s:o, s:I, s:I, s:o, s:o, s:o}", "url", wire_from_text(state->url), "fetched",
                     (json_int_t)state->fetched, "pushed", (json_int_t)state->pushed, "error",
                     wire_from_text(state->error), "machines", describe_machines(db, state->branch),
                     "held", describe_held(engine));
}

static void on_synced(const struct sync_outcome *outcome, gpointer data)
{
    g_autofree struct sync_call *call = data;
    g_autoptr(json_t) reply =
        outcome->error ? wire_from_error(outcome->error)
                       : json_pack("{s:i, s:i, s:i, s:o}", "received", (int)outcome->received,
                                   "refused", (int)outcome->refused, "sent", (int)outcome->sent,
                                   "sync", sync_request_describe(call->engine));

    for (guint i = 0; i < call->held->len; i++)
        engine_release(call->engine, call->held->pdata[i]);
    call->done(reply, call->data);
    call->engine->errands--;
    g_ptr_array_unref(call->held);
    json_decref(call->body);
}

static gboolean changes_remote(const json_t *body)
{
    return wire_get_flag(body, "off") || json_is_string(json_object_get(body, "url"));
}

static void run(gpointer data)
{
    struct sync_call *call = data;
    g_autofree char *url = wire_get_string(call->body, "url");
    g_autoptr(GError) error = NULL;

    if (changes_remote(call->body) && (!sync_set_remote(call->engine->sync, url, &error) || !url))
        on_synced(&(struct sync_outcome){.error = error}, call);
    else
        sync_now(call->engine->sync, on_synced, call);
}

/* With no server, the folders are opened for as long as this takes. */
static void prepare(gpointer data)
{
    struct sync_call *call = data;
    struct engine *engine = call->engine;

    for (guint i = 0; engine->mode == ENGINE_OFFLINE && i < engine->folders->len; i++) {
        struct folder *folder = engine->folders->pdata[i];

        if (folder->found && !folder->refusal && !folder->paused &&
            !wire_get_flag(call->body, "off")) {
            engine_hold(engine, folder);
            g_ptr_array_add(call->held, folder_ref(folder));
        }
    }
    if (changes_remote(call->body))
        sync_interrupt(engine->sync);
    engine_when_settled(engine, 0, run, call);
}

void sync_request_start(struct engine *engine, json_t *body, request_func done, gpointer data)
{
    struct sync_call *call = g_new(struct sync_call, 1);

    *call = (struct sync_call){engine, json_incref(body),
                               g_ptr_array_new_with_free_func((GDestroyNotify)folder_unref), done,
                               data};
    engine->errands++;
    engine_when_settled(engine, 0, prepare, call);
}
