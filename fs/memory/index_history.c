/* A version keeps only the text of the notes. The layout also depends on each line's time. */
#include "fs/core/files.h"
#include "fs/memory/index.h"

/* Lines from before so much history count as equally old. They are on pages by then. */
#define MAX_VERSIONS 256
#define MAX_BYTES ((gint64)16 << 20)

static guint find_first(GPtrArray *versions)
{
    guint first = versions->len;

    for (gint64 bytes = 0; first > 0 && versions->len - first < MAX_VERSIONS && bytes < MAX_BYTES;)
        bytes += ((const struct db_version *)versions->pdata[--first])->size;
    return first;
}

static gint64 time_of(const struct db_version *version)
{
    return version->action == VERSION_ADOPT ? MIN(version->mtime, version->time) : version->time;
}

/* `known` maps each text so far to its times, which a restore has brought back with it. */
static struct notes *follow(const struct notes *before, const struct db_version *version,
                            GBytes *text, GHashTable *known)
{
    GArray *times = version->action == VERSION_RESTORE ? g_hash_table_lookup(known, text) : NULL;
    struct notes *notes = times || !before ? notes_new(text, times, time_of(version))
                                           : notes_replace(before, text, time_of(version));

    g_hash_table_insert(known, g_bytes_ref(text), g_array_ref(notes->times));
    return notes;
}

struct notes *index_recall_notes(const struct tree_call *call, gint64 version, GError **error)
{
    struct db_version_filter filter = {.folder = call->folder->id, .path = INDEX_NAME};
    g_autoptr(GPtrArray) versions = db_version_list(call_db(call), filter, error);
    g_autoptr(GHashTable) known = g_hash_table_new_full(
        g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, (GDestroyNotify)g_array_unref);
    g_autoptr(Notes) notes = NULL;

    if (!versions)
        return NULL;
    for (guint i = versions->len; i > 0; i--) {
        const struct db_version *at = versions->pdata[i - 1];

        if (at->id > version || (at->id < version && at->action == VERSION_ABANDON))
            g_ptr_array_remove_index(versions, i - 1);
    }
    for (guint i = find_first(versions); i < versions->len; i++) {
        const struct db_version *at = versions->pdata[i];
        g_autoptr(GBytes) text = db_content_get(call_db(call), at->content, error);
        g_autoptr(Notes) before = g_steal_pointer(&notes);

        if (!text)
            return NULL;
        notes = follow(before, at, text, known);
    }
    if (!notes)
        error_set(error, ENOENT, INDEX_NAME " has no version %" G_GINT64_FORMAT, version);
    return g_steal_pointer(&notes);
}

gboolean index_is_notes(const struct tree_call *call, const char *path)
{
    return call->folder->kind == FOLDER_MEMORY && g_str_equal(path, INDEX_NAME);
}

struct db_entry *index_find_present(const struct tree_call *call, const char *path, GError **error)
{
    g_autoptr(DbMemory) memory = NULL;
    struct db_entry *entry = NULL;

    if (index_is_notes(call, path)
            ? !(memory = db_memory_get(call_db(call), call->folder->id, error))
            : !files_find(call, path, &entry, error))
        return NULL;
    if (entry)
        return entry;
    return db_entry_copy(&(struct db_entry){.folder = call->folder->id,
                                            .path = (char *)path,
                                            .mode = memory ? memory->mode : 0,
                                            .mtime = memory ? memory->mtime : 0,
                                            .content = memory ? memory->notes : 0});
}
