/*
 * Seeded random operations by several sessions, with restarts and outside edits among them, done
 * to a tree and to the model in model.h. After each, both must hold the same files, in the same
 * states.
 *
 * BATONFS_MODEL_RUNS sets the number of runs, and BATONFS_MODEL_SEED the first one's seed.
 */
#include "store/base/path.h"
#include "store/db/entry.h"
#include "support/faults.h"
#include "support/model.h"
#include "support/rig.h"

#define QUICK_RUNS 5
#define STEPS 300
#define SESSIONS 5
#define MAX_FILES 25

struct actor {
    struct caller *caller;
    struct model_session session;
};

struct run {
    guint32 seed;
    GRand *rand;
    GString *log; /* what was done, for the report of a failure */
    struct rig *rig;
    struct world *w;
    struct model model;
    struct actor actors[SESSIONS];
    int serial;
    GTree *copied;        /* what the plain copy holds */
    GHashTable *promised; /* every text that a handoff has had */
};

static int pick(struct run *run, int count)
{
    return g_rand_int_range(run->rand, 0, count);
}

static const char *any_name(struct run *run)
{
    static const char *const names[] = {"HANDOFF.md", "HANDOFF.md", "a.md",      "a-2.md",
                                        "a_done.md",  "sub/a.md",   "done/a.md", "README.md",
                                        "notes.txt",  "sub/a.tmp"};

    return names[pick(run, G_N_ELEMENTS(names))];
}

static const char *any_latest(struct run *run)
{
    return pick(run, 4) ? "latest.md" : "sub/latest.md";
}

static const char *any_target(struct run *run)
{
    return pick(run, 3) ? any_name(run) : any_latest(run);
}

/* The path of a file that exists, or NULL if none does. */
static const char *any_file(struct run *run)
{
    GPtrArray *files = run->model.files;
    const struct model_file *file = files->len ? files->pdata[pick(run, files->len)] : NULL;

    return file ? world_keep(run->w, g_strdup(file->path)) : NULL;
}

static const char *new_text(struct run *run)
{
    const char *title = pick(run, 2) ? "login" : "taxes";

    return world_keep(run->w, g_strdup_printf("# %s\n\nText %d%s.\n", title, ++run->serial,
                                              pick(run, 2) ? " on " MODEL_FILE : ""));
}

static void note(struct run *run, const char *what, const char *path)
{
    g_string_append_printf(run->log, " %s %s", what, path);
}

static GTree *snapshot_of_model(const struct model *model)
{
    GTree *snapshot = snapshot_new();

    for (guint i = 0; i < model->files->len; i++) {
        const struct model_file *file = model->files->pdata[i];

        snapshot_set(snapshot, file->path, file->text);
    }
    return snapshot;
}

static void step_write(struct run *run, struct actor *actor)
{
    const char *path = any_target(run);
    const char *text = new_text(run);
    gboolean at_end = pick(run, 4) == 0;

    note(run, at_end ? "appends to" : "writes", path);
    assert_int_equal((at_end ? try_append : try_put)(run->w, actor->caller, path, text), 0);
    model_write(&run->model, &actor->session, path, text, at_end);
}

static void step_rename(struct run *run, struct actor *actor)
{
    const char *from = any_file(run);
    const char *to = any_target(run);

    if (!from || g_str_equal(from, to))
        return;
    note(run, "renames", from);
    note(run, "to", to);
    move(run->w, actor->caller, from, to);
    model_rename(&run->model, &actor->session, from, to);
}

static void step_remove(struct run *run, struct actor *actor)
{
    const char *path = any_file(run);

    if (!path)
        return;
    note(run, "removes", path);
    erase(run->w, actor->caller, path);
    model_remove(&run->model, path);
}

static void step_read_latest(struct run *run, struct actor *actor)
{
    const char *path = any_latest(run);
    const char *program = pick(run, 3) ? "cat" : "grep";
    g_autofree char *folder = path_parent(path);
    g_autoptr(GPtrArray) expected = model_shown(&run->model, &actor->session, folder);

    note(run, program, path);
    const char *shown = get(run->w, world_run(run->w, actor->caller, program), path);
    for (guint i = 0; i < run->model.files->len; i++) {
        const struct model_file *file = run->model.files->pdata[i];

        if (model_is_foreign(&actor->session, file))
            assert_lacks(shown, file->text);
    }
    for (guint i = 0; i < expected->len; i++) {
        struct model_file *file = expected->pdata[i];

        assert_contains(shown, file->text);
        shown = strstr(shown, file->text);
        if (g_str_equal(program, "cat"))
            model_serve(&run->model, &actor->session, file, MODEL_LATEST);
    }
}

static void step_read_by_name(struct run *run, struct actor *actor)
{
    const char *path = any_file(run);

    if (!path)
        return;
    note(run, "cat", path);

    struct model_file *file = model_find(&run->model, path);
    assert_string_equal(cat(run->w, actor->caller, path), file->text);
    model_serve(&run->model, &actor->session, file, MODEL_BY_NAME);
}

static void step_read_a_part(struct run *run, struct actor *actor)
{
    struct tree_reading *reading = open_as(run->w, actor->caller, "latest.md", O_RDONLY);
    gsize size = g_bytes_get_size(tree_reading_bytes(reading, FALSE));

    note(run, "reads a part of", "latest.md");
    tree_served(reading, NULL, 0, pick(run, size), run->w->now);
    tree_close(reading);
}

static void step_list(struct run *run, struct actor *actor)
{
    struct caller *ls = world_run(run->w, actor->caller, "ls");
    g_auto(GStrv) names = g_strsplit(list(run->w, ls, ""), " ", 0);

    note(run, "lists", ".");
    for (guint i = 0; i < run->model.files->len; i++) {
        const struct model_file *file = run->model.files->pdata[i];

        if (!strchr(file->path, '/'))
            assert_int_equal(g_strv_contains((const char *const *)names, file->path),
                             !model_is_foreign(&actor->session, file));
    }
}

static void import(struct run *run, struct actor *actor)
{
    g_autoptr(GPtrArray) chosen = model_chosen(&run->model, &actor->session);
    const char *shown = get(run->w, actor->caller, "latest.md");

    note(run, "and imports", "latest.md");
    for (guint i = 0; i < chosen->len; i++) {
        assert_contains(shown, ((struct model_file *)chosen->pdata[i])->text);
        model_serve(&run->model, &actor->session, chosen->pdata[i], MODEL_IMPORT);
    }
}

static void step_commit(struct run *run, struct actor *actor G_GNUC_UNUSED)
{
    int project = 1 + pick(run, 2);

    note(run, "commits in", project == 1 ? "ledger" : "shop");
    world_commit(run->w, project == 1 ? run->w->ledger : run->w->shop, "src/" MODEL_FILE);
    model_commit(&run->model, project);
}

static void step_begin_session(struct run *run, struct actor *actor)
{
    const struct checkout *places[] = {NULL, run->w->ledger, run->w->shop};
    g_autofree char *name = g_strdup_printf("s%d", ++run->serial);
    gboolean was_agent = actor->caller && actor->caller->is_client;
    int project = pick(run, G_N_ELEMENTS(places));

    note(run, "becomes", name);
    if (was_agent)
        model_end(&run->model, &actor->session);
    actor->session.id = run->serial;
    actor->session.began = run->w->now;
    if (was_agent && pick(run, 2)) {
        actor->caller = world_switch(run->w, actor->caller, name);
        import(run, actor);
        return;
    }
    if (was_agent)
        world_exit(actor->caller);
    actor->session.project = places[project] ? project : MODEL_NO_PROJECT;
    actor->session.terminal = run->serial;
    if (pick(run, 4)) {
        actor->caller = world_agent(run->w, name, places[project]);
        tree_register(run->w->tree, actor->caller, run->w->now);
        if (pick(run, 2))
            import(run, actor);
    } else {
        actor->caller = world_named(run->w, name, places[project]);
        actor->session.began = G_MAXINT64;
    }
}

static void step_complete_copy(struct run *run, struct actor *actor G_GNUC_UNUSED)
{
    g_autoptr(GTree) expected = snapshot_of_model(&run->model);

    note(run, "waits for", "the copy");
    assert_int_equal(rig_flush(run->rig), 0);
    g_clear_pointer(&run->copied, g_tree_unref);
    run->copied = snapshot_of_disk(run->rig);
    assert_same_files(run->copied, expected);
}

static void step_edit_outside(struct run *run, struct actor *actor)
{
    gboolean unmounted = pick(run, 2);
    const char *path = pick(run, 2) && run->model.files->len ? any_file(run) : any_name(run);
    const char *copied = g_tree_lookup(run->copied, path);
    const char *text = copied && pick(run, 2) ? NULL : new_text(run);

    note(run, text ? "writes outside" : "deletes outside", path);
    if (unmounted)
        rig_stop(run->rig);
    rig_edit_outside(run->rig, path, text);
    model_edit_outside(&run->model, path, copied, text);
    if (unmounted)
        rig_start(run->rig);
    step_complete_copy(run, actor);
}

static void step_restart(struct run *run, struct actor *actor G_GNUC_UNUSED)
{
    note(run, "restarts", "the server");
    rig_stop(run->rig);
    rig_start(run->rig);
}

static void step_sleep(struct run *run, struct actor *actor G_GNUC_UNUSED)
{
    note(run, "sleeps", "for days");
    world_wait(run->w, 5 * DAY);
}

static void take_step(struct run *run)
{
    static const struct {
        int percent;
        void (*take)(struct run *run, struct actor *actor);
    } steps[] = {
        {23, step_write},        {3, step_commit},       {8, step_rename},
        {5, step_remove},        {14, step_read_latest}, {7, step_read_by_name},
        {3, step_read_a_part},   {4, step_list},         {17, step_begin_session},
        {4, step_complete_copy}, {7, step_edit_outside}, {3, step_restart},
        {2, step_sleep},
    };
    struct actor *actor = &run->actors[pick(run, SESSIONS)];
    int chosen = 0;

    /* Overlays run out, and no two steps fall in one second. */
    world_wait(run->w, 4 * SECOND - run->w->now % SECOND);
    run->model.now = run->w->now;
    g_string_append_printf(run->log, "\n[%d] %s", run->serial, actor->caller->session);
    for (int left = pick(run, 100); left >= steps[chosen].percent; chosen++)
        left -= steps[chosen].percent;
    (run->model.files->len > MAX_FILES ? step_remove : steps[chosen].take)(run, actor);
}

static void compare(struct run *run)
{
    g_autoptr(GTree) expected = snapshot_of_model(&run->model);
    g_autoptr(GTree) stored = snapshot_of_store(run->rig);

    assert_same_files(stored, expected);
    for (guint i = 0; i < run->model.files->len; i++) {
        const struct model_file *file = run->model.files->pdata[i];
        g_autoptr(DbEntry) entry = NULL;

        assert_true(
            db_entry_find(run->w->db, tree_folder_id(run->w->folder), file->path, &entry, NULL));
        if (entry->held != file->is_taken)
            fail_msg("%s should %sbe taken", file->path, file->is_taken ? "" : "not ");
        if (model_is_handoff(file->path))
            g_hash_table_add(run->promised, g_strdup(file->text));
    }
}

static void assert_nothing_was_lost(struct run *run)
{
    g_autoptr(GList) texts = g_hash_table_get_keys(run->promised);
    const char *versions = history(run->w, NULL);

    for (GList *link = texts; link; link = link->next) {
        g_autofree char *version = g_strdup_printf(" %s;", (char *)link->data);

        assert_contains(versions, version);
    }
}

static void start_run(struct run *run)
{
    run->rand = g_rand_new_with_seed(run->seed);
    run->rig = rig_new(FOLDER_HANDOFFS);
    run->w = run->rig->world;
    run->w->settings.latest_bytes = 1 << 20;
    run->w->settings.history_days = 10000;
    run->serial = 0;
    run->copied = snapshot_new();
    run->promised = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    model_init(&run->model);
    step_restart(run, NULL);
    for (int i = 0; i < SESSIONS; i++) {
        run->actors[i].caller = NULL;
        step_begin_session(run, &run->actors[i]);
    }
    assert_int_equal(try_create(run->w, run->actors[0].caller, "sub", S_IFDIR | 0755, NULL), 0);
    assert_int_equal(try_create(run->w, run->actors[0].caller, "done", S_IFDIR | 0755, NULL), 0);
}

static void finish_run(struct run *run)
{
    g_string_truncate(run->log, 0);
    model_finish(&run->model);
    g_hash_table_unref(run->promised);
    g_tree_unref(run->copied);
    rig_free(run->rig);
    g_rand_free(run->rand);
}

static guint32 setting(const char *name, guint32 fallback)
{
    const char *text = g_getenv(name);
    guint64 value = fallback;

    if (text && !g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT32, &value, NULL))
        fail_msg("%s must be a positive number", name);
    return value;
}

static void tree_and_plain_copy_follow_the_model(void **state)
{
    struct run *run = *state;
    guint32 first = setting("BATONFS_MODEL_SEED", 1);
    guint32 runs = setting("BATONFS_MODEL_RUNS", QUICK_RUNS);

    for (run->seed = first; run->seed < first + runs; run->seed++) {
        start_run(run);
        for (int step = 0; step < STEPS; step++) {
            take_step(run);
            compare(run);
        }
        step_complete_copy(run, NULL);
        assert_nothing_was_lost(run);
        assert_store_is_sound(run->w->store);
        finish_run(run);
    }
    print_message("%u runs of %d operations\n", runs, STEPS);
}

int main(void)
{
    struct run run = {.log = g_string_new(NULL)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(tree_and_plain_copy_follow_the_model, &run),
    };

    faults_install();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (failed)
        g_printerr("%s\nTo repeat this: BATONFS_MODEL_SEED=%u\n", run.log->str, run.seed);
    g_string_free(run.log, TRUE);
    return failed;
}
