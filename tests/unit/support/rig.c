#include "support/rig.h"

#include <glib/gstdio.h>

#include "store/base/path.h"
#include "store/db/content.h"
#include "store/db/entry.h"

static void on_store_changed(gint64 folder G_GNUC_UNUSED, gpointer data)
{
    struct rig *rig = data;

    if (rig->mirror)
        mirror_notify(rig->mirror);
}

void rig_start(struct rig *rig)
{
    struct world *w = rig->world;
    int fd = open(rig->disk, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    world_restart(w);
    assert_true(tree_settle(w->folder, FALSE, w->now, NULL));
    db_watch(w->db, on_store_changed, rig);
    rig->mirror = mirror_new(w->db, w->folder, fd, rig->disk, MIRROR_BOTH_WAYS, NULL);
    assert_non_null(rig->mirror);
}

void rig_stop(struct rig *rig)
{
    g_clear_pointer(&rig->mirror, mirror_free);
}

struct rig *rig_new(enum folder_kind kind)
{
    struct rig *rig = g_new0(struct rig, 1);

    rig->top = g_dir_make_tmp("batonfs-test-XXXXXX", NULL);
    assert_non_null(rig->top);
    rig->disk = path_join(rig->top, "disk");
    assert_int_equal(g_mkdir(rig->disk, 0700), 0);

    g_autofree char *store = path_join(rig->top, "store.db");
    rig->world = world_new(store, kind);
    rig_start(rig);
    assert_int_equal(rig_flush(rig), 0);
    return rig;
}

void remove_recursively(const char *path)
{
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *child = path_join(path, name);

        remove_recursively(child);
    }
    assert_int_equal(g_remove(path), 0);
}

void rig_free(struct rig *rig)
{
    rig_stop(rig);
    world_free(rig->world);
    remove_recursively(rig->top);
    g_free(rig->top);
    g_free(rig->disk);
    g_free(rig);
}

static void on_flushed(const GError *error, gpointer code)
{
    *(int *)code = error ? error->code : 0;
}

int rig_flush(struct rig *rig)
{
    int code = -1;

    mirror_flush(rig->mirror, MIRROR_COMPLETE, on_flushed, &code);
    while (code < 0)
        g_main_context_iteration(NULL, TRUE);
    return code;
}

void rig_edit_outside(struct rig *rig, const char *path, const char *text)
{
    g_autofree char *file = path_join(rig->disk, path);
    g_autofree char *folder = path_parent(file);
    gint64 now = rig->world->now;
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {now / SECOND, now % SECOND}};

    g_unlink(file);
    if (!text)
        return;
    assert_int_equal(g_mkdir_with_parents(folder, 0755), 0);
    assert_true(g_file_set_contents_full(file, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    assert_int_equal(g_chmod(file, 0644), 0);
    assert_int_equal(utimensat(AT_FDCWD, file, times, 0), 0);
}

static int compare_paths(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

GTree *snapshot_new(void)
{
    return g_tree_new_full(compare_paths, NULL, g_free, g_free);
}

void snapshot_set(GTree *snapshot, const char *path, const char *text)
{
    g_tree_insert(snapshot, g_strdup(path), g_strdup(text));
}

GTree *snapshot_of_store(struct rig *rig)
{
    struct world *w = rig->world;
    g_autoptr(GPtrArray) entries = db_entry_descendants(w->db, tree_folder_id(w->folder), "", NULL);
    GTree *snapshot = snapshot_new();

    assert_non_null(entries);
    for (guint i = 0; i < entries->len; i++) {
        const struct db_entry *entry = entries->pdata[i];
        g_autoptr(GBytes) bytes = db_content_get(w->db, entry->content, NULL);

        assert_non_null(bytes);
        if (S_ISREG(entry->mode))
            g_tree_insert(snapshot, g_strdup(entry->path), bytes_to_text(bytes));
    }
    return snapshot;
}

static void add_from_disk(GTree *snapshot, const char *root, const char *path)
{
    g_autofree char *whole = path_join(root, path);
    g_autoptr(GDir) dir = g_dir_open(whole, 0, NULL);
    g_autofree char *text = NULL;

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *child = path_join(path, name);

        add_from_disk(snapshot, root, child);
    }
    if (dir)
        return;
    assert_true(g_file_get_contents(whole, &text, NULL, NULL));
    snapshot_set(snapshot, path, text);
}

GTree *snapshot_of_disk(struct rig *rig)
{
    GTree *snapshot = snapshot_new();

    add_from_disk(snapshot, rig->disk, "");
    return snapshot;
}

static gboolean describe(gpointer path, gpointer text, gpointer out)
{
    g_autofree char *escaped = g_strescape(text, NULL);

    g_string_append_printf(out, "%s: %s\n", (char *)path, escaped);
    return FALSE;
}

char *snapshot_text(GTree *snapshot)
{
    GString *out = g_string_new(NULL);

    g_tree_foreach(snapshot, describe, out);
    return g_string_free(out, FALSE);
}

void assert_same_files(GTree *actual, GTree *expected)
{
    g_autofree char *is = snapshot_text(actual);
    g_autofree char *should_be = snapshot_text(expected);

    if (g_str_equal(is, should_be))
        return;
    g_printerr("--- expected\n%s--- actual\n%s", should_be, is); /* too long for fail_msg() */
    fail_msg("the files differ");
}
