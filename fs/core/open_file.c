/* Files open for reading, and how much of each has been served. */
#include "fs/core/feature.h"
#include "fs/core/render_cache.h"
#include "fs/core/sessions.h"
#include "store/base/timers.h"
#include "store/db/version.h"

static gboolean is_same_file(const struct tree_stat *one, const struct tree_stat *other)
{
    return one->inode == other->inode && one->generation == other->generation;
}

/* The kernel looked the name up a moment ago, and the file has been replaced or removed since. */
static gboolean open_replaced(const struct tree_call *call, struct tree_reading *reading,
                              const struct tree_stat *seen)
{
    GBytes *bytes = seen->content || seen->size == 0
                        ? db_content_get(call_db(call), seen->content, NULL)
                        : NULL;

    if (!bytes)
        return FALSE;
    /* Under the same name it is still a version of that file, which a write can be based on. */
    if (reading->item.entry && reading->item.stat.inode != seen->inode)
        g_clear_pointer(&reading->item.entry, db_entry_free);
    reading->item.stat = *seen;
    reading->version = 0;
    bytes_replace(&reading->item.bytes, bytes);
    return TRUE;
}

static gboolean find(const struct tree_call *call, struct tree_reading *reading,
                     const struct tree_stat *seen, GError **error)
{
    g_autoptr(GError) missing = NULL;
    gboolean found = tree_look(call, reading->path, &reading->item, &missing);

    if (seen && seen->nature == TREE_STORED &&
        !(found && is_same_file(seen, &reading->item.stat)) && open_replaced(call, reading, seen))
        return TRUE;
    if (!found)
        g_propagate_error(error, g_steal_pointer(&missing));
    return found;
}

static gboolean tell_features(const struct tree_call *call, struct tree_reading *reading,
                              GError **error)
{
    FOR_FEATURES (feature, call->folder->tree, text_read)
        if (caller_takes_text_in(call->caller) && !(*feature)->text_read(call, reading, error))
            return FALSE;
    return TRUE;
}

static gboolean prepare(const struct tree_call *call, struct tree_reading *reading,
                        const struct tree_stat *seen, GError **error)
{
    reading->store_changes = db_changes(call_db(call));
    if (!db_version_newest(call_db(call), &reading->version, error) ||
        !find(call, reading, seen, error))
        return FALSE;
    /* A second read, however soon, is made afresh. */
    render_cache_drop(call->folder->tree);
    if (!rules_for(call, reading->path)->open(call, reading, error))
        return FALSE;
    if (caller_takes_text_in(call->caller))
        reading->taken_in = tell_features;
    bytes_replace(&reading->item.bytes, item_bytes(call, &reading->item, error));
    return reading->item.bytes != NULL;
}

struct tree_reading *tree_open(const struct tree_call *call, const char *path,
                               const struct tree_stat *seen, int flags, GError **error)
{
    struct tree_reading *reading = g_new0(struct tree_reading, 1);

    reading->folder = call->folder;
    reading->opener = caller_ref(call->caller);
    reading->path = g_strdup(path);
    reading->flags = flags;
    if (!prepare(call, reading, seen, error)) {
        tree_close(reading);
        return NULL;
    }
    /* The tick has the store let go of it. */
    if (g_bytes_get_size(reading->item.bytes) >= DB_CONTENT_LARGE)
        tree_wake(call->folder->tree, call->now + UPKEEP_DELAY);
    return reading;
}

static void take_appended(struct tree_reading *reading)
{
    struct db *db = reading->folder->tree->db;
    struct item *item = &reading->item;
    g_autoptr(DbEntry) now = NULL;

    if (reading->store_changes == db_changes(db))
        return;
    if (!item->entry || !db_entry_get(db, item->entry->id, &now, NULL) || !now ||
        now->generation != item->stat.generation || now->content == item->stat.content)
        return;

    GBytes *bytes = db_content_get(db, now->content, NULL);
    if (!bytes)
        return;
    bytes_replace(&item->bytes, bytes);
    item->stat.content = now->content;
    item->stat.size = now->size;
}

GBytes *tree_reading_bytes(struct tree_reading *reading, gboolean catch_up)
{
    if (catch_up)
        take_appended(reading);
    return reading->item.bytes;
}

struct tree_stat tree_reading_stat(const struct tree_reading *reading)
{
    return reading->item.stat;
}

gboolean tree_reading_wants_reader(const struct tree_reading *reading)
{
    return reading->started || reading->finished;
}

static void release(struct tree_reading *reading)
{
    if (reading->release)
        reading->release(reading);
    reading->release = NULL;
}

void tree_served(struct tree_reading *reading, struct caller *reader, gsize offset, gsize size,
                 gint64 now)
{
    struct tree_call call = {reading->folder, reader ? reader : reading->opener, now};
    reading_func started = g_steal_pointer(&reading->started);
    reading_func finished = NULL, taken_in = NULL;
    g_autoptr(GError) error = NULL;

    if (offset <= reading->served)
        reading->served = MAX(reading->served, offset + size);
    if (reading->served >= g_bytes_get_size(reading->item.bytes)) {
        finished = g_steal_pointer(&reading->finished);
        taken_in = g_steal_pointer(&reading->taken_in);
    }
    if (!started && !finished && !taken_in)
        return;

    /* A power cut that undoes this leaves a handoff pending, which is the safe side. */
    struct db *db = call_db(&call);
    if (!sessions_register(call.folder->tree, call.caller, now, &error) ||
        !db_begin(db, DB_RELAXED, &error) ||
        !db_end(db,
                (!started || started(&call, reading, &error)) &&
                    (!finished || finished(&call, reading, &error)) &&
                    (!taken_in || taken_in(&call, reading, &error)),
                &error))
        g_warning("cannot record a read in %s: %s", call.folder->path, error->message);
    if (finished)
        release(reading);
}

void tree_close(struct tree_reading *reading)
{
    if (!reading)
        return;
    release(reading);
    item_clear(&reading->item);
    caller_unref(reading->opener);
    g_free(reading->path);
    g_free(reading);
}
