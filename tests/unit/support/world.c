#include "support/world.h"

#include <time.h>

#include "fs/agents/programs.h"
#include "fs/mounts/features.h"

#define COMMIT "0123456789abcdef0123456789abcdef01234567"

/* Stands for the process table, which the tree asks about without any context. */
static GHashTable *ended;
static GHashTable *watchers; /* from a process to the world that waits for its end */

struct commit {
    const char *root, *path;
    gint64 time;
};

static void watch(const char *process, gpointer w)
{
    g_hash_table_insert(watchers, g_strdup(process), w);
}

static gboolean is_running(const char *process)
{
    return !g_hash_table_contains(ended, process);
}

static struct checkout *locate(const char *path, gboolean *unknown, gpointer data)
{
    struct world *w = data;

    *unknown = FALSE;
    for (guint i = 0; i < w->checkouts->len; i++)
        if (g_str_equal(((struct checkout *)w->checkouts->pdata[i])->root, path))
            return checkout_copy(w->checkouts->pdata[i]);
    return NULL;
}

static char *memory_folder(const char *main_root, gboolean create G_GNUC_UNUSED,
                           gpointer data G_GNUC_UNUSED)
{
    return main_root ? g_strconcat(main_root, "/memory", NULL) : g_strdup("/home/user/global");
}

static char *agent_folder(const char *name, gpointer data)
{
    return g_str_equal(name, CLAUDE_GLOBAL_MEMORY) ? memory_folder(NULL, FALSE, data)
                                                   : g_strconcat("/home/user/agents/", name, NULL);
}

static void wake(gint64 time, gpointer data)
{
    struct world *w = data;

    w->wake_time = w->wake_time ? MIN(w->wake_time, time) : time;
}

static gboolean is_served(const char *path G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
    return TRUE;
}

static void answer_commits(struct world *w, const char *root, struct commits *commits)
{
    commits->known = TRUE;
    for (guint i = 0; i < w->commits->len; i++) {
        const struct commit *commit = &g_array_index(w->commits, struct commit, i);

        if (g_str_equal(commit->root, root) && commit->time >= commits->since &&
            commit->time <= commits->until)
            g_ptr_array_add(commits->paths, g_strdup(commit->path));
    }
}

static void answer_query(struct repo_query *query, tree_ready_func done, gpointer done_data,
                         gpointer data)
{
    struct world *w = data;

    repo_query_do_chore(query);
    query->answered = TRUE;
    if (query->topics & REPO_QUERY_WORK) {
        query->work = uncommitted_decode(w->uncommitted);
        query->work->newest = w->now;
        query->work->patch = query->topics & REPO_QUERY_PATCH ? bytes_from_text(w->patch) : NULL;
    }
    for (guint i = 0; i < query->drifts->len; i++) {
        struct drift *drift = query->drifts->pdata[i];

        drift->landed = w->landed;
        drift->branch_is_gone = g_strcmp0(drift->branch, w->deleted_branch) == 0;
    }
    for (guint i = 0; i < query->ranges->len; i++)
        if (((struct commits *)query->ranges->pdata[i])->until)
            answer_commits(w, query->root, query->ranges->pdata[i]);
    done(done_data);
}

static gboolean is_watcher(gpointer process G_GNUC_UNUSED, gpointer watcher, gpointer w)
{
    return watcher == w;
}

static void give_way(tree_ready_func done, gpointer done_data, G_GNUC_UNUSED gpointer data)
{
    done(done_data);
}

void world_restart(struct world *w)
{
    struct tree_host host = {"/home/user",
                             is_running,
                             locate,
                             memory_folder,
                             wake,
                             w,
                             is_served,
                             answer_query,
                             .agent_folder = agent_folder,
                             .watch = watch,
                             .give_way = give_way};
    g_autoptr(GError) error = NULL;

    tree_free(w->tree);
    if (w->store)
        g_clear_pointer(&w->db, db_close);
    if (!w->db)
        w->db = w->store ? db_open(w->store, DB_WRITE, &error) : db_open("", DB_SCRATCH, &error);
    if (!w->db)
        fail_msg("%s", error->message);
    g_hash_table_foreach_remove(watchers, is_watcher, w);
    w->wake_time = 0;
    w->tree = tree_new(w->db, &w->settings, &host, all_features);
    w->folder = tree_attach(w->tree, "/home/user/notes", w->kind, NULL);
    assert_non_null(w->folder);
    for (guint i = 0; i < w->callers->len; i++)
        ((struct caller *)w->callers->pdata[i])->registered = FALSE;
}

struct world *world_new(const char *store, enum folder_kind kind)
{
    struct world *w = g_new(struct world, 1);

    *w = (struct world){
        .store = g_strdup(store),
        .kind = kind,
        .settings = TREE_DEFAULT_SETTINGS,
        .now = WORLD_START,
        .uncommitted = "0",
        .patch = "",
        .commits = g_array_new(FALSE, FALSE, sizeof(struct commit)),
        .checkouts = g_ptr_array_new_with_free_func((GDestroyNotify)checkout_free),
        .callers = g_ptr_array_new_with_free_func((GDestroyNotify)caller_unref),
        .strings = g_ptr_array_new_with_free_func(g_free),
    };
    if (g_strcmp0(g_getenv("TZ"), "UTC") != 0)
        g_setenv("TZ", "UTC", TRUE);
    tzset();
    if (!ended)
        ended = g_hash_table_new(g_str_hash, g_str_equal);
    if (!watchers)
        watchers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    w->ledger = world_clone(w, "ledger", "/src/ledger", "main");
    w->shop = world_clone(w, "shop", "/src/shop", "main");
    world_restart(w);
    return w;
}

void world_free(struct world *w)
{
    tree_free(w->tree);
    db_close(w->db);
    g_clear_pointer(&ended, g_hash_table_unref);
    g_hash_table_foreach_remove(watchers, is_watcher, w);
    g_array_unref(w->commits);
    g_ptr_array_unref(w->checkouts);
    g_ptr_array_unref(w->callers);
    g_ptr_array_unref(w->strings);
    g_free(w->store);
    g_free(w);
}

int world_setup_handoffs(void **state)
{
    *state = world_new(NULL, FOLDER_HANDOFFS);
    return 0;
}

int world_setup_memory(void **state)
{
    *state = world_new(NULL, FOLDER_MEMORY);
    return 0;
}

int world_teardown(void **state)
{
    world_free(*state);
    return 0;
}

void world_wait(struct world *w, gint64 duration)
{
    gint64 until = w->now + duration;

    while (w->wake_time && w->wake_time <= until) {
        w->now = MAX(w->now, w->wake_time);
        w->wake_time = 0;
        tree_tick(w->tree, w->now);
    }
    w->now = until;
}

const char *world_keep(struct world *w, char *string)
{
    g_ptr_array_add(w->strings, string);
    return string;
}

struct checkout *world_clone(struct world *w, const char *name, const char *root,
                             const char *branch)
{
    struct checkout *checkout = g_new(struct checkout, 1);

    *checkout = (struct checkout){
        .is_git = TRUE,
        .project = g_strconcat("example.org/", name, NULL),
        .name = g_strdup(name),
        .key = g_strconcat("checkout:", root, NULL),
        .root = g_strdup(root),
        .main_root = g_strdup(root),
        .branch = g_strdup(branch),
        .commit = g_strdup(COMMIT),
        .on_default_branch = g_str_equal(branch, "main"),
    };
    g_ptr_array_add(w->checkouts, checkout);
    return checkout;
}

void world_delete_clone(struct world *w, struct checkout *checkout)
{
    assert_true(g_ptr_array_remove(w->checkouts, checkout));
}

void world_commit(struct world *w, struct checkout *checkout, const char *path)
{
    struct commit commit = {world_keep(w, g_strdup(checkout->root)), path, w->now += SECOND};

    g_array_append_val(w->commits, commit);
    text_replace(&checkout->commit, g_strdup_printf("%040x", w->commits->len));
    for (guint i = 0; i < w->callers->len; i++) {
        struct checkout *copy = ((struct caller *)w->callers->pdata[i])->checkout;

        if (copy && g_str_equal(copy->key, checkout->key))
            text_replace(&copy->commit, g_strdup(checkout->commit));
    }
}

static struct caller *process_new(struct world *w, pid_t pid, const char *program,
                                  const struct checkout *checkout)
{
    struct caller *caller = caller_new();

    caller->pid = pid;
    caller->process = g_strdup_printf("%d:1", pid);
    caller->program = g_strdup(program);
    caller->traits = program_traits((const char *[]){program, NULL});
    caller->checkout = checkout_copy(checkout);
    g_ptr_array_add(w->callers, caller);
    return caller;
}

/* A second passes on either side, so that what is written is clearly before or after. */
static struct caller *leader_new(struct world *w, const char *program,
                                 const struct checkout *checkout)
{
    struct caller *caller = process_new(w, ++w->last_pid, program, checkout);

    caller->owner = g_strdup(caller->process);
    caller->started = w->now + SECOND;
    w->now += 2 * SECOND;
    return caller;
}

struct caller *world_named(struct world *w, const char *name, const struct checkout *checkout)
{
    struct caller *caller = process_new(w, ++w->last_pid, "sh", checkout);

    caller->kind = SESSION_NAMED;
    caller->session = g_strconcat("named:", name, NULL);
    caller->label = g_strdup(name);
    return caller;
}

struct caller *world_terminal(struct world *w, const struct checkout *checkout)
{
    struct caller *caller = leader_new(w, "bash", checkout);

    caller->kind = SESSION_SHELL;
    caller->session = g_strconcat("shell:", caller->process, NULL);
    caller->label = g_strdup("shell");
    return caller;
}

static struct caller *make_agent(struct caller *caller, const char *id)
{
    caller->kind = SESSION_AGENT;
    caller->is_client = TRUE;
    caller->client = &claude_client;
    caller->provisional = id == NULL;
    caller->session = g_strconcat("claude:", id ? id : caller->process, NULL);
    caller->label = g_strdup("claude");
    return caller;
}

struct caller *world_agent(struct world *w, const char *id, const struct checkout *checkout)
{
    return make_agent(leader_new(w, "claude", checkout), id);
}

struct caller *world_switch(struct world *w, const struct caller *agent, const char *id)
{
    struct caller *caller = make_agent(process_new(w, agent->pid, "claude", agent->checkout), id);

    caller->owner = g_strdup(agent->owner);
    caller->started = agent->started;
    caller->run = agent->run;
    caller->folder = g_strdup(agent->folder);
    tree_register(w->tree, caller, w->now + SECOND);
    world_wait(w, 2 * SECOND);
    return caller;
}

struct caller *world_run(struct world *w, const struct caller *parent, const char *program)
{
    struct caller *caller = process_new(w, ++w->last_pid, program, parent->checkout);

    caller->kind = parent->kind;
    caller->manual = parent->manual;
    caller->provisional = parent->provisional;
    caller->session = g_strdup(parent->session);
    caller->label = g_strdup(parent->label);
    caller->owner = g_strdup(parent->owner);
    caller->started = parent->started;
    caller->client = parent->client;
    caller->run = parent->run;
    caller->folder = g_strdup(parent->folder);
    return caller;
}

void world_exit(const struct caller *caller)
{
    struct world *w = g_hash_table_lookup(watchers, caller->owner);

    g_hash_table_add(ended, caller->owner);
    if (w) {
        wake(w->now, w);
        world_wait(w, 0);
    }
}
