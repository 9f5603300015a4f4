#include "fs/control/sync_status.h"

#include "fs/core/project_folders.h"
#include "fs/core/sessions.h"
#include "fs/sync/check_remote.h"
#include "store/base/bytes.h"
#include "store/base/path.h"
#include "store/db/content.h"
#include "store/db/entry.h"
#include "store/db/sync.h"
#include "store/db/waiting.h"
#include "store/text/secrets.h"
#include "store/text/wording.h"

/* The hyphen and eight hex digits that tell two stores of one name apart. */
#define BRANCH_SUFFIX_SIZE 9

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
            json_array_append_new(list, json_pack("{s:o, s:o}", "name", wire_from_text(name),
                                                  "heard", wire_from_time(machine->heard)));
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
            text_replace(&held->path, g_strdup(page->path));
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

        if (g_str_equal(held->path, INDEX_NAME))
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

        json_array_append_new(list, json_pack("{s:o, s:I, s:s, s:o}", "path", wire_from_text(path),
                                              "line", (json_int_t)held->line, "reason",
                                              held->reason, "_text", wire_from_text(text)));
    }
    return list;
}

static json_t *describe_accident(const struct engine *engine, const char *folder, guint files)
{
    g_autoptr(GString) word = g_string_new(NULL);

    wording_shell_path(word, folder, engine->context.paths->home);

    g_autofree char *text =
        g_strdup_printf("%u %s deleted or set back here. Your other machines are unchanged. "
                        "To undo that, run `batonfs sync --bring-back %s`. To send it, run "
                        "`batonfs sync --confirm %s`",
                        files, files == 1 ? "file was" : "files were", word->str, word->str);

    return json_pack("{s:o, s:I, s:o}", "path", wire_from_text(folder), "files", (json_int_t)files,
                     "_text", wire_from_text(text));
}

/* One for each folder. */
static json_t *describe_waiting(const struct engine *engine)
{
    g_autoptr(GPtrArray) rows = db_waiting_list(engine->context.db, 0, NULL);
    json_t *list = json_array();

    for (guint i = 0, files = 0; rows && i < rows->len; i++) {
        const struct db_waiting *row = rows->pdata[i];
        gboolean ends_folder =
            i + 1 == rows->len ||
            ((const struct db_waiting *)rows->pdata[i + 1])->folder != row->folder;

        files += row->confirmed ? 0 : 1;
        if (files > 0 && ends_folder) {
            json_array_append_new(list, describe_accident(engine, row->folder_path, files));
            files = 0;
        }
    }
    return list;
}

static gboolean has_notes(struct engine *engine, const struct db_checkout *checkout)
{
    g_autofree char *path = tree_memory_path(engine->context.tree, checkout);
    const struct served_folder *memory = path ? engine_find_folder(engine, path, NULL, NULL) : NULL;
    gboolean has_written = FALSE;

    return path &&
           ((memory && folder_holds_files(memory)) ||
            (db_checkout_has_written(engine->context.db, checkout->id, &has_written, NULL) &&
             has_written));
}

json_t *sync_status_check_remotes(struct engine *engine, struct caller *caller)
{
    struct tree *tree = engine->context.tree;
    g_autoptr(DbSync) state = db_sync_get(tree->db, NULL);
    json_t *names = json_array();

    tree_register(tree, caller, time_now());

    g_autoptr(GPtrArray) known = state && state->url ? db_checkout_list(tree->db, NULL) : NULL;
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean hangs = FALSE;
    for (guint i = 0; known && i < known->len; i++) {
        const struct db_checkout *old = known->pdata[i];

        if (checkout_is_remote_key(old->project) || !has_notes(engine, old))
            continue;

        /* A disk that does not answer is waited for once. */
        g_autoptr(Checkout) now =
            hangs ? NULL : tree->host.locate(old->root, &hangs, tree->host.data);
        gboolean is_there = now && g_str_equal(now->key, old->key);
        if (is_there && checkout_is_remote_key(now->project)) {
            if (db_begin(tree->db, DB_RELAXED, NULL))
                db_end(tree->db, sessions_checkout(tree, now, NULL) != 0, NULL);
        } else if ((is_there || hangs) && g_hash_table_add(told, old->project)) {
            json_array_append_new(names, wire_from_text(old->name));
        }
    }
    return names;
}

json_t *sync_status(struct engine *engine)
{
    struct db *db = engine->context.db;
    g_autoptr(DbSync) state = db_sync_get(db, NULL);

    if (!state || !state->url)
        return json_null();
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "url", wire_from_text(state->url),
                     "fetched", wire_from_time(state->fetched), "pushed",
                     wire_from_time(state->pushed), "error", wire_from_text(state->error),
                     "machines", describe_machines(db, state->branch), "held",
                     describe_held(engine), "waiting", describe_waiting(engine));
}

json_t *sync_status_needs(const json_t *sync)
{
    json_t *needs = json_array();
    const json_t *item;
    size_t i;

    if (strstr(wire_get_text(sync, "error"), SYNC_CHECK_ADVICE))
        json_array_append_new(needs,
                              json_sprintf("Sync has stopped: %s. If notes were pushed, delete "
                                           "the branches machines/* there",
                                           wire_get_text(sync, "error")));
    json_array_foreach (json_object_get(sync, "waiting"), i, item)
        json_array_append(needs, json_object_get(item, "_text"));
    return needs;
}
