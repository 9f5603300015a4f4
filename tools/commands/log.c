/* batonfs log: who wrote, consumed and deleted what. It reads the store beside the server. */
#include "fs/memory/format/index.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/db/content.h"
#include "store/db/entry.h"
#include "store/db/folder.h"
#include "store/db/version.h"
#include "store/git/diff.h"
#include "store/text/utf8.h"
#include "tools/cli/command.h"
#include "tools/cli/path_arg.h"

struct history {
    const struct invocation *invocation;
    gboolean patch;
    gint64 session; /* or 0 for all */
    struct db *db;
    GPtrArray *folders; /* struct db_folder */
    json_t *told;       /* for --json, or NULL */
};

static const char *folder_path(const struct history *history, gint64 id)
{
    for (guint i = 0; i < history->folders->len; i++) {
        const struct db_folder *folder = history->folders->pdata[i];

        if (folder->id == id)
            return folder->path;
    }
    return "";
}

/* "session 3 (claude in ledger, main@4be91c0)". */
static void append_origin(GString *line, const struct db_version *version)
{
    if (!version->session)
        return;
    g_string_append_printf(line, "  session %" G_GINT64_FORMAT " (%s", version->session,
                           version->label ? version->label : "unknown");
    if (version->project && *version->project)
        g_string_append_printf(line, " in %s", version->project);
    if (version->branch && *version->branch)
        g_string_append_printf(line, ", %s", version->branch);
    if (version->commit && *version->commit)
        g_string_append_printf(line, "@%.7s", version->commit);
    g_string_append_c(line, ')');
}

static void print_heading(const struct history *history, const struct db_version *version)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(version->time / SECOND);
    g_autofree char *date = g_date_time_format(time, "%F %T");
    g_autofree char *path = path_join(folder_path(history, version->folder), version->path);
    g_autofree char *shown = paths_show(history->invocation->paths, path);
    g_autoptr(GString) line = g_string_new(date);

    g_string_append_printf(line, "  version %" G_GINT64_FORMAT, version->id);
    append_origin(line, version);
    g_string_append_printf(line, "  %s %s", db_version_verb(version->action), shown);
    if (version->other && *version->other)
        g_string_append_printf(line, " (%s %s)", version->action == VERSION_MOVE_IN ? "was" : "now",
                               version->other);
    command_print("%s", line->str);
}

static GBytes *as_text(GBytes *bytes)
{
    return text_is_utf16(bytes) ? text_decode(bytes, NULL) : g_bytes_ref(bytes);
}

static char *describe_difference(GBytes *old, GBytes *new)
{
    if (text_is_binary(old) || text_is_binary(new))
        return g_strdup_printf("Binary: %zu bytes, then %zu\n", g_bytes_get_size(old),
                               g_bytes_get_size(new));

    g_autoptr(GBytes) old_text = as_text(old);
    g_autoptr(GBytes) new_text = as_text(new);
    g_autoptr(GBytes) difference = diff_unified(old_text, new_text);
    return text_escape_lines(difference);
}

static char *make_patch(const struct history *history, const struct db_version *version,
                        GError **error)
{
    gint64 previous;

    if (version->action == VERSION_MOVE_IN || version->action == VERSION_MOVE_OUT ||
        version->action == VERSION_CONSUME)
        return g_strdup("");
    if (!db_version_previous_content(history->db, version, &previous, error))
        return NULL;

    g_autoptr(GBytes) old = db_content_get(history->db, previous, error);
    g_autoptr(GBytes) new = old ? db_content_get(history->db, version->content, error) : NULL;
    return new ? describe_difference(old, new) : NULL;
}

/* Unlike the wording of db_version_verb(), these are a promise. */
static const char *action_name(enum version_action action)
{
    static const char *const names[] = {
        [VERSION_WRITE] = "write",       [VERSION_APPEND] = "append",
        [VERSION_DELETE] = "delete",     [VERSION_MOVE_IN] = "move-in",
        [VERSION_MOVE_OUT] = "move-out", [VERSION_CONSUME] = "consume",
        [VERSION_ADOPT] = "adopt",       [VERSION_RESTORE] = "restore",
        [VERSION_ABANDON] = "abandon",
    };

    return (gsize)action < G_N_ELEMENTS(names) ? names[action] : "other";
}

static json_t *text_or_null(const char *text)
{
    return wire_from_text(text && *text ? text : NULL);
}

static void add_json(const struct history *history, const struct db_version *version,
                     const char *patch)
{
    g_autofree char *path = path_join(folder_path(history, version->folder), version->path);

    json_array_append_new(
        json_object_get(history->told, "versions"),
        json_pack("{s:I, s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "version",
                  (json_int_t)version->id, "time", command_json_time(version->time), "action",
                  action_name(version->action), "path", wire_from_text(path), "other",
                  text_or_null(version->other), "session",
                  version->session ? json_integer(version->session) : json_null(), "label",
                  text_or_null(version->label), "project", text_or_null(version->project), "branch",
                  text_or_null(version->branch), "commit", text_or_null(version->commit), "patch",
                  wire_from_text(patch)));
}

static gboolean print_version(const struct history *history, const struct db_version *version,
                              GError **error)
{
    g_autofree char *patch = history->patch ? make_patch(history, version, error) : NULL;

    if (history->patch && !patch)
        return FALSE;
    if (history->told) {
        add_json(history, version, patch);
        return TRUE;
    }
    print_heading(history, version);
    if (patch && *patch)
        puts(patch);
    return TRUE;
}

static gboolean print_versions(const struct history *history, GPtrArray *versions, GError **error)
{
    for (guint i = 0; i < versions->len; i++) {
        const struct db_version *version = versions->pdata[i];

        if ((!history->session || version->session == history->session) &&
            !print_version(history, version, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_consumption(const struct db_version *version)
{
    return version->action == VERSION_CONSUME && version->other;
}

/* The versions at or below `path`, with a handoff followed both ways across its consumption. */
static GPtrArray *select_versions(GPtrArray *all, const char *path)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) later = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree gboolean *leads_here = g_new0(gboolean, all->len + 1);
    GPtrArray *selected = g_ptr_array_new();

    for (guint i = all->len; i-- > 0;) {
        const struct db_version *version = all->pdata[i];

        if (is_consumption(version) && path_below(version->other, path))
            g_hash_table_add(earlier, version->path);
        else if (is_consumption(version))
            g_hash_table_remove(earlier, version->path); /* an older handoff of that name */
        leads_here[i] = g_hash_table_contains(earlier, version->path);
    }
    for (guint i = 0; i < all->len; i++) {
        struct db_version *version = all->pdata[i];

        if (!leads_here[i] && !path_below(version->path, path) &&
            !g_hash_table_contains(later, version->path))
            continue;
        g_ptr_array_add(selected, version);
        if (is_consumption(version))
            g_hash_table_add(later, version->other);
    }
    return selected;
}

static gboolean explain(const struct history *history, const struct db_folder *folder,
                        const char *path, GError **error)
{
    g_autoptr(DbEntry) entry = NULL;

    if (!db_entry_find(history->db, folder->id, path_below(path, folder->path), &entry, error))
        return FALSE;
    if (!entry || entry->role != ROLE_PENDING)
        return TRUE;

    g_autoptr(json_t) request = client_new_request("explain");
    json_object_set_new(request, "path", wire_from_string(path));
    g_autoptr(json_t) reply = client_question(history->invocation->paths, request, error);
    if (history->told)
        json_object_set(history->told, "explanation", json_object_get(reply, "text"));
    else if (*wire_get_text(reply, "text"))
        command_print("%s", wire_get_text(reply, "text"));
    return reply != NULL;
}

static gboolean print_file(const struct history *history, const char *file, GError **error)
{
    g_autofree char *path = path_arg_resolve(history->invocation->paths, file);
    const struct db_folder *folder = path_arg_folder(history->folders, path);

    if (!folder)
        return failure(error, ENOENT, "%s is not in a handoffs or memory folder", path);
    g_autoptr(GPtrArray) all =
        db_version_list(history->db, (struct db_version_filter){.folder = folder->id}, error);
    if (!all)
        return FALSE;

    const char *inside = path_below(path, folder->path);
    g_autoptr(GPtrArray) versions = select_versions(all, inside);
    if (versions->len == 0 && folder->kind == FOLDER_MEMORY && index_page_number(inside) > 1) {
        g_ptr_array_unref(versions);
        versions = select_versions(all, "MEMORY.md");
    }
    if (versions->len == 0 && *inside)
        return failure(error, ENOENT, "%s has no history", path);
    return print_versions(history, versions, error) && explain(history, folder, path, error);
}

static gboolean print_all(const struct history *history, GError **error)
{
    g_autoptr(GPtrArray) versions = db_version_list(
        history->db, (struct db_version_filter){.session = history->session}, error);

    return versions && print_versions(history, versions, error);
}

static gboolean find_session(struct history *history, const char *name, GError **error)
{
    g_autoptr(json_t) request = client_new_request("session");

    json_object_set_new(request, "session", wire_from_string(name));
    g_autoptr(json_t) reply = client_question(history->invocation->paths, request, error);
    history->session = wire_get_number(reply, "session");
    return reply != NULL;
}

static int run(struct invocation *invocation)
{
    struct history history = {.invocation = invocation};
    g_autofree char *session = NULL;
    const GOptionEntry options[] = {
        {"patch", 'p', 0, G_OPTION_ARG_NONE, &history.patch, "Show what each version changed",
         NULL},
        {"session", 0, 0, G_OPTION_ARG_FILENAME, &session, "Only what this session did", "ID"},
        COMMAND_JSON_OPTION(invocation),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;

    if (!command_parse(invocation, options, 1))
        return EXIT_USAGE;
    if (!command_require_store(invocation, &error))
        return command_failed(error);

    g_autoptr(Db) db = db_open(invocation->paths->store, DB_READ, &error);
    g_autoptr(GPtrArray) folders = db ? db_folder_list(db, &error) : NULL;
    history.db = db;
    history.folders = folders;
    if (!folders || (session && !find_session(&history, session, &error)))
        return command_failed(error);

    g_autoptr(json_t) told = invocation->json ? json_pack("{s:[]}", "versions") : NULL;
    history.told = told;

    gboolean ok = invocation->count ? print_file(&history, invocation->operands[0], &error)
                                    : print_all(&history, &error);
    if (ok && told)
        command_print_json(json_incref(told));
    return ok ? EXIT_SUCCESS : command_failed(error);
}

const struct command log_command = {
    .name = "log",
    .synopsis = "[FILE] [-p] [--session ID]",
    .summary = "Show who wrote, consumed and deleted what, oldest first.",
    .run = run,
};
