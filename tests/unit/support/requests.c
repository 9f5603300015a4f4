/* What the kernel would ask of the tree for a world's processes, and ways to see the result. */
#include "store/db/content.h"
#include "store/db/entry.h"
#include "support/world.h"

struct tree_call world_call(struct world *w, struct caller *caller)
{
    return (struct tree_call){w->folder, caller, w->now};
}

static struct tree_call change_call(struct world *w, struct caller *caller)
{
    w->now += SECOND / 1000;
    return world_call(w, caller);
}

static int outcome(gboolean ok, GError **error)
{
    assert_int_equal(ok, *error == NULL);
    return *error ? (*error)->code : 0;
}

static int try_write(struct world *w, struct caller *caller, const char *path, const char *text,
                     gboolean at_end)
{
    struct tree_call call = change_call(w, caller);
    g_autoptr(GBytes) bytes = bytes_from_text(text);
    struct tree_change change = {bytes, at_end, {0, TREE_KEEP_MTIME}};
    g_autoptr(GError) error = NULL;

    return outcome(tree_write(&call, path, &change, &error), &error);
}

int try_put(struct world *w, struct caller *caller, const char *path, const char *text)
{
    return try_write(w, caller, path, text, FALSE);
}

int try_append(struct world *w, struct caller *caller, const char *path, const char *text)
{
    return try_write(w, caller, path, text, TRUE);
}

int try_create(struct world *w, struct caller *caller, const char *path, guint32 mode,
               const char *target)
{
    struct tree_call call = change_call(w, caller);
    g_autoptr(GError) error = NULL;

    return outcome(tree_create(&call, path, mode, target, &error), &error);
}

int try_remove(struct world *w, struct caller *caller, const char *path)
{
    struct tree_call call = change_call(w, caller);
    g_autoptr(GError) error = NULL;

    return outcome(tree_remove(&call, path, &error), &error);
}

int try_move(struct world *w, struct caller *caller, const char *from, const char *to,
             unsigned flags)
{
    struct tree_call call = change_call(w, caller);
    g_autoptr(GError) error = NULL;

    return outcome(tree_rename(&call, from, to, flags, &error), &error);
}

gboolean exists(struct world *w, struct caller *caller, const char *path)
{
    struct tree_call call = world_call(w, caller);
    g_autoptr(GError) error = NULL;
    struct tree_stat stat;

    if (!tree_stat(&call, path, &stat, &error))
        assert_int_equal(error->code, ENOENT);
    return error == NULL;
}

struct tree_stat stat_of(struct world *w, struct caller *caller, const char *path)
{
    struct tree_call call = world_call(w, caller);
    struct tree_stat stat = {0};

    assert_true(tree_stat(&call, path, &stat, NULL));
    return stat;
}

struct tree_reading *open_as(struct world *w, struct caller *caller, const char *path, int flags)
{
    struct tree_call call = world_call(w, caller);
    g_autoptr(GError) error = NULL;
    struct tree_reading *reading = tree_open(&call, path, NULL, flags, &error);

    if (!reading)
        fail_msg("%s", error->message);
    return reading;
}

const char *drain(struct world *w, struct tree_reading *reading)
{
    GBytes *bytes = tree_reading_bytes(reading, FALSE);
    const char *text = world_keep(w, bytes_to_text(bytes));

    tree_served(reading, NULL, 0, g_bytes_get_size(bytes), w->now);
    tree_close(reading);
    return text;
}

const char *get(struct world *w, struct caller *caller, const char *path)
{
    return drain(w, open_as(w, caller, path, O_RDONLY));
}

const char *cat(struct world *w, const struct caller *parent, const char *path)
{
    return get(w, world_run(w, parent, "cat"), path);
}

static void add_word(GString *words, const char *word)
{
    g_string_append_printf(words, "%s%s", words->len ? " " : "", word);
}

const char *list(struct world *w, struct caller *caller, const char *path)
{
    struct tree_call call = world_call(w, caller);
    g_autoptr(GPtrArray) names = tree_list(&call, path, NULL);
    GString *words = g_string_new(NULL);

    assert_non_null(names);
    for (guint i = 0; i < names->len; i++)
        add_word(words, ((struct tree_name *)names->pdata[i])->name);
    return world_keep(w, g_string_free(words, FALSE));
}

void adopt(struct world *w, const char *path, const char *text, gint64 mtime)
{
    g_autoptr(GBytes) bytes = bytes_from_text(text);
    struct tree_import change = {path, S_IFREG | 0644, bytes, mtime, NULL, NULL};

    assert_true(db_begin(w->db, DB_RELAXED, NULL));
    assert_true(db_end(w->db, tree_import(w->folder, &change, w->now, NULL), NULL));
}

void finish_adopting(struct world *w)
{
    assert_true(tree_import_finish(w->folder, w->now, NULL));
}

static GPtrArray *stored_entries(struct world *w)
{
    GPtrArray *entries = db_entry_descendants(w->db, tree_folder_id(w->folder), "", NULL);

    assert_non_null(entries);
    return entries;
}

const char *stored_names(struct world *w)
{
    g_autoptr(GPtrArray) entries = stored_entries(w);
    g_autoptr(GString) words = g_string_new(NULL);
    g_autoptr(GRegex) stamp = g_regex_new("\\d{4}-\\d\\d-\\d\\d_\\d{6}", 0, 0, NULL);

    for (guint i = 0; i < entries->len; i++) {
        const struct db_entry *entry = entries->pdata[i];

        if (!S_ISDIR(entry->mode))
            add_word(words, entry->path);
    }
    return world_keep(w, g_regex_replace_literal(stamp, words->str, -1, 0, "*", 0, NULL));
}

static struct db_entry *stored_entry(struct world *w, const char *suffix)
{
    g_autoptr(GPtrArray) entries = stored_entries(w);

    for (guint i = entries->len; i > 0; i--)
        if (!g_str_has_suffix(((struct db_entry *)entries->pdata[i - 1])->path, suffix))
            g_ptr_array_remove_index(entries, i - 1);
    if (entries->len != 1)
        fail_msg("%u names end in %s: %s", entries->len, suffix, stored_names(w));
    return g_ptr_array_steal_index(entries, 0);
}

const char *stored_path(struct world *w, const char *suffix)
{
    g_autoptr(DbEntry) entry = stored_entry(w, suffix);

    return world_keep(w, g_strdup(entry->path));
}

static const char *content_text(struct world *w, gint64 content)
{
    g_autoptr(GBytes) bytes = db_content_get(w->db, content, NULL);

    assert_non_null(bytes);
    return world_keep(w, bytes_to_text(bytes));
}

const char *stored_text(struct world *w, const char *suffix)
{
    g_autoptr(DbEntry) entry = stored_entry(w, suffix);

    return content_text(w, entry->content);
}

const char *history(struct world *w, const char *path)
{
    struct db_version_filter filter = {.folder = tree_folder_id(w->folder), .path = path};
    g_autoptr(GPtrArray) versions = db_version_list(w->db, filter, NULL);
    GString *out = g_string_new(NULL);

    assert_non_null(versions);
    for (guint i = 0; i < versions->len; i++) {
        const struct db_version *version = versions->pdata[i];

        g_string_append_printf(out, "%s%s%s;", db_version_verb(version->action),
                               version->content ? " " : "", content_text(w, version->content));
    }
    return world_keep(w, g_string_free(out, FALSE));
}

const char *long_text(struct world *w, const char *title, gsize size)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, "# %s\n\n## Background\n\n", title);
    while (text->len < size)
        g_string_append(text, "How things came to be as they are.\n");
    g_string_append_printf(text, "\n## Next steps\n\n- finish %s\n", title);
    return world_keep(w, g_string_free(text, FALSE));
}
