/*
 * Fails the Nth write or sync of each operation, for N = 1, 2, ... until the operation makes no
 * Nth call. EIO strikes once; ENOSPC lasts. Each test prints how many calls it failed.
 */
#include "store/base/path.h"
#include "support/faults.h"
#include "support/rig.h"

#define OLD "# Login\n\nThe token expires early.\n"
#define NEW "# Login\n\nThe clock was wrong.\n"

/* It succeeds with 0, or fails with an errno. */
typedef int (*operation_func)(struct rig *rig, struct caller *caller);

static const struct fault store_faults[] = {{FAULT_STORE, EIO, FALSE}, {FAULT_STORE, ENOSPC, TRUE}};

static struct rig *furnished_rig(enum folder_kind kind)
{
    struct rig *rig = rig_new(kind);
    struct caller *writer = world_named(rig->world, "writer", rig->world->ledger);

    put(rig->world, writer, "login.md", OLD);
    put(rig->world, writer, "notes.txt", "Old notes, in more than one piece.\n");
    put(rig->world, writer, "sub/gone.txt", "Soon gone.\n");
    if (kind == FOLDER_MEMORY)
        put(rig->world, writer, "MEMORY.md", "A note.\n");
    assert_int_equal(rig_flush(rig), 0);
    return rig;
}

static void assert_store_holds(struct rig *rig, GTree *expected)
{
    g_autoptr(GTree) stored = snapshot_of_store(rig);

    assert_same_files(stored, expected);
}

static void assert_recovers_to(struct rig *rig, GTree *expected)
{
    assert_int_equal(rig_flush(rig), 0);

    g_autoptr(GTree) disk = snapshot_of_disk(rig);
    assert_same_files(disk, expected);
    assert_store_holds(rig, expected);
    assert_store_is_sound(rig->world->store);
}

static struct caller *newcomer(struct rig *rig)
{
    return world_agent(rig->world, "newcomer", rig->world->ledger);
}

static GTree *result_without_faults(enum folder_kind kind, operation_func operation)
{
    struct rig *rig = furnished_rig(kind);

    assert_int_equal(operation(rig, newcomer(rig)), 0);
    assert_int_equal(rig_flush(rig), 0);

    GTree *result = snapshot_of_store(rig);
    rig_free(rig);
    return result;
}

/* All that the caller can see: a failed change must leave no trace in its overlays either. */
static char *view_of(struct rig *rig, struct caller *caller)
{
    static const char *const paths[] = {"latest.md", "MEMORY.md", "login.md", "notes.txt"};
    struct tree_call call = world_call(rig->world, caller);
    GString *view = g_string_new(list(rig->world, caller, ""));

    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GBytes) bytes = tree_peek(&call, paths[i], NULL);
        g_autofree char *text = bytes ? bytes_to_text(bytes) : g_strdup("absent");

        g_string_append_printf(view, "\n%s: %s", paths[i], text);
    }
    return g_string_free(view, FALSE);
}

/* A failure changes nothing, so one rig serves for every N. Returns how many calls failed. */
static int fail_each_store_call(enum folder_kind kind, operation_func operation, struct fault fault)
{
    g_autoptr(GTree) after = result_without_faults(kind, operation);
    struct rig *rig = furnished_rig(kind);
    struct caller *caller = newcomer(rig);
    gint64 start = rig->world->now;
    g_autofree char *view_before = view_of(rig, caller);
    g_autoptr(GTree) before = snapshot_of_store(rig);
    int failed = 0;

    for (;; failed++) {
        rig->world->now = start;
        faults_arm(fault, failed + 1);
        int code = operation(rig, caller);
        if (code == 0)
            break;

        g_autofree char *view = view_of(rig, caller);
        assert_true(faults_disarm());
        assert_int_equal(code, fault.code);
        assert_string_equal(view, view_before);
        assert_store_holds(rig, before);
        assert_store_is_sound(rig->world->store);
    }
    assert_false(faults_disarm());
    assert_true(faults_store_gets_synced(rig->world->db));
    assert_true(failed > 0);
    world_wait(rig->world, MINUTE);
    assert_recovers_to(rig, after);
    rig_free(rig);
    return failed;
}

static int replace_file(struct rig *rig, struct caller *caller)
{
    return try_put(rig->world, caller, "notes.txt", long_text(rig->world, "Notes", 10000));
}

static int append_to_handoff(struct rig *rig, struct caller *caller)
{
    return try_append(rig->world, caller, "login.md", "One more thing.\n");
}

static int write_login(struct rig *rig, struct caller *caller)
{
    return try_put(rig->world, caller, "login.md", NEW);
}

static int write_latest(struct rig *rig, struct caller *caller)
{
    return try_put(rig->world, caller, "latest.md", NEW);
}

static int rename_onto_latest(struct rig *rig, struct caller *caller)
{
    return try_move(rig->world, caller, "notes.txt", "latest.md", 0);
}

static int rename_latest_away(struct rig *rig, struct caller *caller)
{
    return try_move(rig->world, caller, "latest.md", "latest.bak", 0);
}

static int rename_folder(struct rig *rig, struct caller *caller)
{
    return try_move(rig->world, caller, "sub", "moved", 0);
}

static int remove_login(struct rig *rig, struct caller *caller)
{
    return try_remove(rig->world, caller, "login.md");
}

static int write_index(struct rig *rig, struct caller *caller)
{
    return try_put(rig->world, caller, "MEMORY.md", "A note.\nAnother.\n- [Login](login.md)\n");
}

static void
failed_change_gives_its_writer_the_error_and_keeps_the_old_version(void **state G_GNUC_UNUSED)
{
    static const struct {
        enum folder_kind kind;
        operation_func operation;
    } cases[] = {
        {FOLDER_HANDOFFS, replace_file},       {FOLDER_HANDOFFS, append_to_handoff},
        {FOLDER_HANDOFFS, write_login},        {FOLDER_HANDOFFS, write_latest},
        {FOLDER_HANDOFFS, rename_onto_latest}, {FOLDER_HANDOFFS, rename_latest_away},
        {FOLDER_HANDOFFS, rename_folder},      {FOLDER_HANDOFFS, remove_login},
        {FOLDER_MEMORY, write_login},          {FOLDER_MEMORY, remove_login},
        {FOLDER_MEMORY, write_index},
    };
    int failed = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        for (gsize f = 0; f < G_N_ELEMENTS(store_faults); f++)
            failed += fail_each_store_call(cases[i].kind, cases[i].operation, store_faults[f]);
    print_message("failed %d calls of the store in changes\n", failed);
}

static void pausing_a_folder_is_synced(void **state G_GNUC_UNUSED)
{
    struct rig *rig = furnished_rig(FOLDER_MEMORY);
    struct world *w = rig->world;

    /* Unlike a read, once the plain copy's syncs are over. */
    faults_store_gets_synced(w->db);
    cat(w, newcomer(rig), "login.md");
    assert_false(faults_store_gets_synced(w->db));
    assert_true(db_folder_set_paused(w->db, tree_folder_id(w->folder), TRUE, NULL));
    assert_true(faults_store_gets_synced(w->db));
    rig_free(rig);
}

static void ignore_log(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                       const char *message G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
}

static void
reader_is_served_while_the_store_fails_and_the_handoff_stays_pending(void **state G_GNUC_UNUSED)
{
    struct rig *rig = furnished_rig(FOLDER_HANDOFFS);
    guint handler = g_log_set_handler(NULL, G_LOG_LEVEL_WARNING, ignore_log, NULL);
    int failed = 0;

    for (;; failed++) {
        g_autofree char *name = g_strdup_printf("reader%d", failed);

        faults_arm(store_faults[1], failed + 1);
        assert_contains(
            cat(rig->world, world_named(rig->world, name, rig->world->ledger), "latest.md"), OLD);
        if (!faults_disarm())
            break;
        assert_stored(rig->world, "login.md notes.txt sub/gone.txt");
    }
    assert_stored(rig->world, "login_done.md notes.txt sub/gone.txt");
    assert_store_is_sound(rig->world->store);
    g_log_remove_handler(NULL, handler);
    rig_free(rig);
    print_message("failed %d calls of the store in a read\n", failed);
}

static gboolean create_store_failing(struct fault fault, int nth)
{
    g_autofree char *folder = g_dir_make_tmp("batonfs-test-XXXXXX", NULL);
    g_autofree char *path = path_join(folder, "store.db");
    g_autoptr(GError) error = NULL;

    faults_arm(fault, nth);
    db_close(db_open(path, DB_WRITE, &error));
    gboolean fired = faults_disarm();
    if (error)
        assert_int_equal(error->code, fault.code);

    struct world *w = world_new(path, FOLDER_HANDOFFS);
    put(w, world_named(w, "writer", NULL), "login.md", OLD);
    world_free(w);
    assert_store_is_sound(path);
    remove_recursively(folder);
    return fired;
}

static void store_that_could_not_be_made_or_closed_opens_the_next_time(void **state G_GNUC_UNUSED)
{
    int failed = 0;

    while (create_store_failing(store_faults[1], failed + 1))
        failed++;
    assert_true(failed > 0);
    print_message("failed %d calls of the store in making and closing it\n", failed);
}

/* A replacement, a new folder, a rename and a removal to copy, and an outside write to take in. */
static void make_work_for_the_mirror(struct rig *rig)
{
    struct caller *caller = newcomer(rig);

    put(rig->world, caller, "notes.txt", "New notes, also in more than one piece.\n");
    put(rig->world, caller, "new/taxes.md", "# Taxes\n");
    move(rig->world, caller, "login.md", "login_done.md");
    erase(rig->world, caller, "sub/gone.txt");
    rig_edit_outside(rig, "outside.md", "# Outside\n");
}

/* Each file on the disk is an old or a new version, whole, and none that is to stay is missing. */
static void assert_disk_is_between(struct rig *rig, GTree *before, GTree *after)
{
    g_autoptr(GTree) disk = snapshot_of_disk(rig);

    for (GTreeNode *node = g_tree_node_first(disk); node; node = g_tree_node_next(node)) {
        const char *path = g_tree_node_key(node);
        const char *text = g_tree_node_value(node);

        if (g_strcmp0(text, g_tree_lookup(before, path)) != 0 &&
            g_strcmp0(text, g_tree_lookup(after, path)) != 0)
            fail_msg("%s holds \"%s\"", path, text);
    }
    assert_non_null(g_tree_lookup(disk, "notes.txt"));
    assert_non_null(g_tree_lookup(disk, "outside.md"));
    assert_true(g_tree_lookup(disk, "login.md") || g_tree_lookup(disk, "login_done.md"));
}

static gboolean copy_failing(struct fault fault, int nth)
{
    struct rig *rig = furnished_rig(FOLDER_HANDOFFS);

    make_work_for_the_mirror(rig);
    g_autoptr(GTree) before = snapshot_of_disk(rig);
    g_autoptr(GTree) after = snapshot_of_store(rig);
    snapshot_set(after, "outside.md", "# Outside\n");

    faults_arm(fault, nth);
    int code = rig_flush(rig);
    gboolean fired = faults_disarm();
    if (code != 0 || (fired && fault.lasting))
        assert_int_equal(code, fault.code);
    assert_disk_is_between(rig, code ? before : after, after);
    if (nth % 2) {
        rig_stop(rig);
        rig_start(rig);
    }
    assert_recovers_to(rig, after);
    rig_free(rig);
    return fired;
}

static int fail_each_call_of_a_copy(struct fault fault)
{
    int failed = 0;

    while (copy_failing(fault, failed + 1))
        failed++;
    assert_true(failed > 0);
    return failed;
}

static void plain_copy_stays_usable_and_catches_up_when_its_disk_fails(void **state G_GNUC_UNUSED)
{
    int failed = fail_each_call_of_a_copy((struct fault){FAULT_COPY, EIO, FALSE}) +
                 fail_each_call_of_a_copy((struct fault){FAULT_COPY, ENOSPC, TRUE});

    print_message("failed %d calls of the plain copy\n", failed);
}

static void plain_copy_stays_usable_and_catches_up_when_the_store_fails(void **state G_GNUC_UNUSED)
{
    print_message("failed %d calls of the store in a copy\n",
                  fail_each_call_of_a_copy(store_faults[1]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failed_change_gives_its_writer_the_error_and_keeps_the_old_version),
        cmocka_unit_test(pausing_a_folder_is_synced),
        cmocka_unit_test(reader_is_served_while_the_store_fails_and_the_handoff_stays_pending),
        cmocka_unit_test(store_that_could_not_be_made_or_closed_opens_the_next_time),
        cmocka_unit_test(plain_copy_stays_usable_and_catches_up_when_its_disk_fails),
        cmocka_unit_test(plain_copy_stays_usable_and_catches_up_when_the_store_fails),
    };

    faults_install();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
