#include "support/mirror_fixture.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "fs/mounts/features.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/db/content.h"
#include "store/db/entry.h"

static gboolean is_running(const char *process G_GNUC_UNUSED)
{
    return TRUE;
}

static struct checkout *locate(const char *path G_GNUC_UNUSED, gboolean *unknown,
                               gpointer data G_GNUC_UNUSED)
{
    if (unknown)
        *unknown = FALSE;
    return NULL;
}

static void wake(gint64 time G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
}

static void on_store_changed(gint64 folder G_GNUC_UNUSED, gpointer data)
{
    struct fixture *fixture = data;

    if (fixture->mirror)
        mirror_notify(fixture->mirror);
}

static struct caller *make_caller(void)
{
    struct caller *caller = caller_new();

    caller->pid = 1;
    caller->process = g_strdup("1:1");
    caller->program = g_strdup("test");
    caller->kind = SESSION_NAMED;
    caller->session = g_strdup("named:test");
    caller->label = g_strdup("test");
    return caller;
}

static char *memory_folder(G_GNUC_UNUSED const char *main_root, G_GNUC_UNUSED gboolean create,
                           G_GNUC_UNUSED gpointer data)
{
    return g_strdup("/nonexistent");
}

int fixture_setup(void **state)
{
    static const struct tree_settings settings = TREE_DEFAULT_SETTINGS;
    static const struct tree_host host = {.home = "/nonexistent",
                                          .is_running = is_running,
                                          .locate = locate,
                                          .memory_folder = memory_folder,
                                          .wake = wake};
    struct fixture *fixture = *state = g_new0(struct fixture, 1);

    fixture->top = scratch_new();
    fixture->disk = g_build_filename(fixture->top, "disk", NULL);
    assert_int_equal(mkdir(fixture->disk, 0755), 0);

    g_autofree char *store = g_build_filename(fixture->top, "store.db", NULL);
    fixture->db = db_open(store, DB_WRITE, NULL);
    assert_non_null(fixture->db);
    db_watch(fixture->db, on_store_changed, fixture);
    fixture->tree = tree_new(fixture->db, &settings, &host, all_features);
    fixture->folder = tree_attach(fixture->tree, fixture->disk, FOLDER_HANDOFFS, NULL);
    assert_non_null(fixture->folder);
    fixture->caller = make_caller();
    return 0;
}

int fixture_teardown(void **state)
{
    struct fixture *fixture = *state;

    fixture_stop(fixture);
    caller_unref(fixture->caller);
    tree_free(fixture->tree);
    db_close(fixture->db);
    scratch_free(fixture->top);
    g_free(fixture->disk);
    g_free(fixture);
    return 0;
}

void fixture_start(struct fixture *fixture, enum mirror_mode mode)
{
    int fd = scratch_open(fixture->disk, "", O_RDONLY);

    fixture->mirror = mirror_new(fixture->db, fixture->folder, fd, fixture->disk, mode, NULL);
    assert_non_null(fixture->mirror);
}

void fixture_stop(struct fixture *fixture)
{
    g_clear_pointer(&fixture->mirror, mirror_free);
}

struct answer {
    gboolean given;
    char *message;
};

static void on_flushed(const GError *error, gpointer data)
{
    *(struct answer *)data = (struct answer){TRUE, error ? g_strdup(error->message) : NULL};
}

char *fixture_try(struct fixture *fixture, enum mirror_goal goal)
{
    struct answer answer = {0};

    mirror_flush(fixture->mirror, goal, on_flushed, &answer);
    assert_false(answer.given);
    while (!answer.given)
        g_main_context_iteration(NULL, TRUE);
    return answer.message;
}

void fixture_reach(struct fixture *fixture, enum mirror_goal goal)
{
    g_autofree char *message = fixture_try(fixture, goal);

    if (message)
        fail_msg("%s", message);
}

void fixture_adopt(struct fixture *fixture)
{
    fixture_start(fixture, MIRROR_BOTH_WAYS);
    fixture_reach(fixture, MIRROR_ADOPTED);
    fixture_reach(fixture, MIRROR_COMPLETE);
}

struct tree_call fixture_call(struct fixture *fixture)
{
    return (struct tree_call){fixture->folder, fixture->caller, time_now()};
}

void fixture_write(struct fixture *fixture, const char *path, const char *text)
{
    struct tree_call call = fixture_call(fixture);
    g_autoptr(GBytes) bytes = bytes_from_text(text);
    struct tree_change change = {.bytes = bytes, .attributes.mtime = TREE_KEEP_MTIME};

    assert_true(tree_write(&call, path, &change, NULL));
}

void fixture_mkdir(struct fixture *fixture, const char *path)
{
    struct tree_call call = fixture_call(fixture);

    assert_true(tree_create(&call, path, S_IFDIR | 0755, NULL, NULL));
}

void fixture_remove(struct fixture *fixture, const char *path)
{
    struct tree_call call = fixture_call(fixture);

    assert_true(tree_remove(&call, path, NULL));
}

char *fixture_tree(struct fixture *fixture)
{
    g_autoptr(GPtrArray) entries =
        db_entry_descendants(fixture->db, tree_folder_id(fixture->folder), "", NULL);
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < entries->len; i++) {
        const struct db_entry *entry = entries->pdata[i];
        g_autoptr(GBytes) bytes = db_content_get(fixture->db, entry->content, NULL);
        g_autofree char *content = bytes_to_text(bytes);
        const char *sign = S_ISDIR(entry->mode) ? "/" : S_ISLNK(entry->mode) ? "->" : "=";

        g_string_append_printf(text, "%s%s%s ", entry->path, sign, content);
    }
    return g_string_free(text, FALSE);
}

char *fixture_disk(struct fixture *fixture)
{
    return scratch_output(fixture->disk,
                          "find . -mindepth 1 -printf '%P\\n' | sort | while read -r name; do"
                          "  if [ -L $name ]; then printf '%s->%s ' $name $(readlink $name);"
                          "  elif [ -d $name ]; then printf '%s/ ' $name;"
                          "  else printf %s= $name; cat $name; printf ' '; fi; done");
}

void assert_tree(struct fixture *fixture, const char *expected)
{
    g_autofree char *tree = fixture_tree(fixture);

    assert_string_equal(tree, expected);
}

void assert_settles_on(struct fixture *fixture, const char *expected)
{
    fixture_reach(fixture, MIRROR_COMPLETE);
    assert_tree(fixture, expected);

    g_autofree char *disk = fixture_disk(fixture);
    assert_string_equal(disk, expected);
    assert_null(mirror_problem(fixture->mirror));
}
