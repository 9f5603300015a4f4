/*
 * Describes the "versions" with these "ids", perhaps each with its "patch". So that the server is
 * not held up, it may stop early: "done" says how many of the IDs it has dealt with.
 *
 * With a "home", each is only a "time" and a "line" for a terminal. Making, sending and parsing all
 * the fields of each would take several times as long as reading them from the store.
 */
#include "fs/control/request.h"
#include "fs/handoffs/format/name.h"
#include "store/base/path.h"
#include "store/base/worker.h"
#include "store/db/content.h"
#include "store/db/session.h"
#include "store/git/diff.h"
#include "store/text/utf8.h"

#define PAGE_BYTES ((gsize)4 << 20) /* of the contents that one request compares */

struct change {
    json_t *version; /* in the reply */
    GBytes *old, *new;
};

/* One request's. Comparing can take long, so a worker does that. */
struct page {
    struct request *request;
    GArray *changes; /* struct change */
    gsize bytes;
    char *home; /* NULL unless lines are wanted */
};

static void change_clear(gpointer data)
{
    struct change *change = data;

    g_bytes_unref(change->old);
    g_bytes_unref(change->new);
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

static void make_patches(gpointer data)
{
    const struct page *page = data;

    for (guint i = 0; i < page->changes->len; i++) {
        const struct change *change = &g_array_index(page->changes, struct change, i);
        g_autofree char *patch = describe_difference(change->old, change->new);

        json_object_set_new(change->version, "patch", wire_from_text(patch));
    }
}

static void on_patches_made(gpointer data)
{
    g_autofree struct page *page = data;

    g_array_unref(page->changes);
    g_free(page->home);
    request_resume(page->request, NULL);
}

static gboolean add_change(struct page *page, const struct db_version *version, json_t *described,
                           GError **error)
{
    struct db *db = page->request->db;
    gint64 previous;

    json_object_set_new(described, "patch", json_string(""));
    if (version->action == VERSION_MOVE_IN || version->action == VERSION_MOVE_OUT ||
        version->action == VERSION_CONSUME)
        return TRUE;
    if (!db_version_previous_content(db, version, &previous, error))
        return FALSE;

    g_autoptr(GBytes) old = db_content_get(db, previous, error);
    GBytes *new = old ? db_content_get(db, version->content, error) : NULL;
    if (!new)
        return FALSE;

    struct change change = {described, g_bytes_ref(old), new};
    page->bytes += g_bytes_get_size(old) + g_bytes_get_size(new);
    g_array_append_val(page->changes, change);
    return TRUE;
}

/* Unlike the wording of db_version_verb(), these are a promise. */
static const char *action_name(enum version_action action)
{
    static const char *const names[] = {
        [VERSION_WRITE] = "write",       [VERSION_APPEND] = "append",
        [VERSION_DELETE] = "delete",     [VERSION_MOVE_IN] = "move-in",
        [VERSION_MOVE_OUT] = "move-out", [VERSION_CONSUME] = "consume",
        [VERSION_ADOPT] = "adopt",       [VERSION_RESTORE] = "restore",
        [VERSION_ABANDON] = "abandon",   [VERSION_CLOSE] = "close",
    };

    return (gsize)action < G_N_ELEMENTS(names) ? names[action] : "other";
}

static json_t *text_or_null(const char *text)
{
    return wire_from_text(text && *text ? text : NULL);
}

/* The id that its client gave an agent's session, or NULL. */
static const char *conversation_of(const struct db_session *session)
{
    const char *colon = session ? strchr(session->key, ':') : NULL;

    return colon && session->kind == SESSION_AGENT && !session->provisional ? colon + 1 : NULL;
}

static json_t *describe(const struct db_version *version, const char *path,
                        const char *conversation)
{
    return json_pack("{s:I, s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:n}", "version",
                     (json_int_t)version->id, "time", wire_from_time(version->time), "action",
                     action_name(version->action), "path", wire_from_text(path), "other",
                     text_or_null(version->other), "session",
                     version->session ? json_integer(version->session) : json_null(), "label",
                     text_or_null(version->label), "conversation", text_or_null(conversation),
                     "project", text_or_null(version->project), "branch",
                     text_or_null(version->branch), "commit", text_or_null(version->commit),
                     "patch");
}

/* "session 3 (claude in ledger, main@4be91c0, id 5f0c2a1e)". */
static void append_origin(GString *line, const struct db_version *version, const char *conversation)
{
    g_string_append_printf(line, "  session %" G_GINT64_FORMAT " (%s", version->session,
                           version->label && *version->label ? version->label : "unknown");
    if (version->project)
        g_string_append(g_string_append(line, " in "), version->project);
    if (version->branch)
        g_string_append(g_string_append(line, ", "), version->branch);
    if (version->commit)
        g_string_append_printf(line, "@%.7s", version->commit);
    if (conversation)
        g_string_append_printf(line, ", id %.*s", DB_SHORT_AGENT_ID, conversation);
    g_string_append_c(line, ')');
}

/* A handoff that comes back is on record as renamed, from X_done.md to X.md. */
static const char *verb_of(const struct db_version *version)
{
    if (version->action != VERSION_MOVE_OUT || !version->other ||
        !g_str_has_suffix(version->path, HANDOFF_CONSUMED_ENDING))
        return db_version_verb(version->action);

    int stem = (int)(strlen(version->path) - strlen(HANDOFF_CONSUMED_ENDING));
    g_autofree char *pending = g_strdup_printf("%.*s" HANDOFF_PENDING_ENDING, stem, version->path);
    return g_str_equal(version->other, pending) ? "reopened" : db_version_verb(version->action);
}

static json_t *describe_as_line(const struct db_version *version, const char *path,
                                const char *conversation, const char *home)
{
    g_autofree char *shown = path_abbreviate(path, home);
    g_autoptr(GString) line = g_string_new(NULL);

    g_string_printf(line, "version %" G_GINT64_FORMAT, version->id);
    if (version->session)
        append_origin(line, version, conversation);
    g_string_append_printf(line, "  %s %s", verb_of(version), shown);
    if (version->other)
        g_string_append_printf(line, " (%s %s)", version->action == VERSION_MOVE_IN ? "was" : "now",
                               version->other);

    g_autofree char *safe = text_escape(line->str);
    return json_pack("{s:I, s:s}", "time", (json_int_t)version->time, "line", safe);
}

/* Passes over one that has been forgotten meanwhile, or that the caller cannot see. */
static gboolean add_version(struct page *page, const GPtrArray *folders, gint64 id, GError **error)
{
    struct request *request = page->request;
    g_autoptr(DbVersion) version = NULL;

    if (!db_version_get(request->db, id, &version, error))
        return FALSE;

    const struct db_folder *folder = version ? request_folder_of(folders, version) : NULL;
    if (!folder)
        return TRUE;

    g_autoptr(DbOrigin) origin = db_origin_get(request->db, version->origin, error);
    if (!origin)
        return FALSE;

    g_autofree char *path = path_join(folder->path, version->path);
    const char *conversation = conversation_of(origin->session);
    json_t *described = page->home ? describe_as_line(version, path, conversation, page->home)
                                   : describe(version, path, conversation);
    json_array_append_new(json_object_get(request->reply, "versions"), described);
    return !wire_get_flag(request->body, "patch") || add_change(page, version, described, error);
}

static gboolean run(struct request *request, GError **error)
{
    const json_t *ids = json_object_get(request->body, "ids");
    g_autoptr(GPtrArray) folders = request_list_folders(request, error);
    struct page *page = g_new(struct page, 1);
    gboolean ok = folders != NULL;
    size_t done = 0;

    *page = (struct page){request, g_array_new(FALSE, FALSE, sizeof(struct change)), 0,
                          wire_get_string(request->body, "home")};
    g_array_set_clear_func(page->changes, change_clear);
    json_object_set_new(request->reply, "versions", json_array());
    while (ok && done < json_array_size(ids) && page->bytes < PAGE_BYTES)
        ok = add_version(page, folders, json_integer_value(json_array_get(ids, done++)), error);
    json_object_set_new(request->reply, "done", json_integer((json_int_t)done));
    request_wait(request);
    worker_start(make_patches, on_patches_made, page);
    return ok;
}

const struct request_type versions_request = {
    .command = "versions",
    .effect = EFFECT_NONE,
    .patience_ms = NO_PATIENCE,
    .run = run,
};
