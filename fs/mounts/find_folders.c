#include "fs/mounts/find_folders.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "fs/agents/claude_folders.h"
#include "fs/agents/claude_session.h"
#include "fs/agents/claude_settings.h"
#include "fs/mounts/named_folders.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/os/fs.h"
#include "store/os/mountinfo.h"
#include "store/os/notify.h"

#define MAX_SAMPLES 32
#define ANY_NAME ""
#define NAME_EVENTS (NOTIFY_NAMES | NOTIFY_GONE)
#define FILE_EVENTS (NAME_EVENTS | NOTIFY_SAVED)

struct scanner {
    const struct settings *settings;
    const struct paths *paths;
    const char *const *open;
    GHashTable *named;
    const char *const *mounted, *const *ours; /* by any store, and by this one */
    int notices;
    GHashTable *by_path; /* struct scan_finding */
    struct scan *scan;
};

static const char *find_above(const char *const *roots, const char *path)
{
    for (; *roots; roots++)
        if (path_below(path, *roots))
            return *roots;
    return NULL;
}

/* The served folder that `path` is or lies in, or NULL. */
static const char *find_cover(const struct scanner *scanner, const char *path)
{
    const char *cover = find_above(scanner->open, path);

    return cover ? cover : find_above(scanner->mounted, path);
}

/* NULL if it is no folder. A path that is plainly covered is not walked. */
static char *resolve(const struct scanner *scanner, const char *path)
{
    return find_cover(scanner, path) ? g_strdup(path) : paths_resolve(path);
}

static char *resolve_uncovered(const struct scanner *scanner, const char *path)
{
    g_autofree char *real = resolve(scanner, path);

    return real && !find_cover(scanner, real) ? g_steal_pointer(&real) : NULL;
}

static int watch(struct scanner *scanner, const char *real, const char *name, guint events)
{
    if (scanner->notices < 0)
        return -1;

    int watch = notify_watch(scanner->notices, real, events);
    if (watch < 0) {
        if (errno == ENOSPC)
            g_warning("cannot watch %s: %s", real, notify_explain(ENOSPC));
        return -1;
    }

    GHashTable *names = g_hash_table_lookup(scanner->scan->watches, GINT_TO_POINTER(watch));
    if (!names) {
        names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_insert(scanner->scan->watches, GINT_TO_POINTER(watch), names);
    }
    g_hash_table_add(names, g_strdup(name));
    return watch;
}

/* Watches for `path` to come or go. While its parent is missing too, watches for that. */
static void watch_name(struct scanner *scanner, const char *path, guint events)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *real = resolve(scanner, parent);

    if (!real && strcmp(parent, path) != 0) {
        watch_name(scanner, parent, NAME_EVENTS);
        real = resolve(scanner, parent); /* it may have come before that watch did */
    }
    if (real && !find_cover(scanner, real))
        watch(scanner, real, path_name(path), events);
}

/* The earlier of birth and last change, since not every filesystem knows the first. */
static gint64 time_of_birth(const char *path)
{
    struct fs_facts facts;

    if (!fs_examine(path, &facts))
        return 0;
    gint64 seconds = facts.mtime.tv_sec;
    if (facts.has_birth)
        seconds = MIN(seconds, facts.birth.tv_sec);
    return seconds > 0 && seconds <= time_now() / SECOND ? seconds * SECOND : 0;
}

static gboolean is_empty(const char *path)
{
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);

    return dir && !g_dir_read_name(dir);
}

static void sample_clear(gpointer sample)
{
    g_free(((struct scan_sample *)sample)->name);
}

static void take_samples(const struct scanner *scanner, struct scan_finding *finding)
{
    g_auto(Fd) fd = fd_pin(AT_FDCWD, finding->path, O_DIRECTORY);
    g_autoptr(GDir) dir = g_dir_open(finding->path, 0, NULL);

    for (const char *name;
         dir && finding->samples->len < MAX_SAMPLES && (name = g_dir_read_name(dir));) {
        g_autofree char *path = path_join(finding->path, name);
        struct scan_sample sample;

        if (!find_cover(scanner, path) && plain_stat(fd, name, &sample.stat, NULL) &&
            sample.stat.mode) {
            sample.name = g_strdup(name);
            g_array_append_val(finding->samples, sample);
        }
    }
}

static void examine(struct scanner *scanner, struct scan_finding *finding)
{
    finding->covered = find_cover(scanner, finding->path) != NULL;
    if (finding->covered)
        return;
    if (is_empty(finding->path))
        watch(scanner, finding->path, ANY_NAME, NAME_EVENTS);
    /* Asked again, for a file that came before the watch did. */
    finding->has_files = !is_empty(finding->path);
    finding->born = time_of_birth(finding->path);
    take_samples(scanner, finding);
}

/* Returns the finding if it is a new one. */
static struct scan_finding *consider(struct scanner *scanner, const char *path,
                                     enum folder_kind kind)
{
    if (settings_exclude(scanner->settings, path))
        return NULL;
    watch_name(scanner, path, NAME_EVENTS);

    g_autofree char *real = resolve(scanner, path);
    if (!real && kind == FOLDER_HANDOFFS)
        g_ptr_array_add(scanner->scan->missing, g_strdup(path));
    if (!real || settings_exclude(scanner->settings, real))
        return NULL;
    g_hash_table_insert(scanner->scan->aliases, g_strdup(path), g_strdup(real));
    if (g_hash_table_contains(scanner->by_path, real))
        return NULL;

    struct scan_finding *finding = g_new0(struct scan_finding, 1);
    finding->path = g_steal_pointer(&real);
    finding->kind = kind;
    finding->samples = g_array_new(FALSE, FALSE, sizeof(struct scan_sample));
    g_array_set_clear_func(finding->samples, sample_clear);
    examine(scanner, finding);
    g_ptr_array_add(scanner->scan->findings, finding);
    g_hash_table_insert(scanner->by_path, finding->path, finding);
    return finding;
}

/* The sorted paths in one of the client's folders, which is watched from now on. */
static GPtrArray *list_client_folder(struct scanner *scanner, const char *name, guint events,
                                     int *watched)
{
    GPtrArray *children = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = g_build_filename(scanner->paths->client_dir, name, NULL);

    watch_name(scanner, path, NAME_EVENTS);
    g_autofree char *real = resolve_uncovered(scanner, path);
    if (!real)
        return children;
    *watched = watch(scanner, real, ANY_NAME, events);

    g_autoptr(GDir) dir = g_dir_open(real, 0, NULL);
    for (const char *child; dir && (child = g_dir_read_name(dir));)
        g_ptr_array_add(children, g_build_filename(path, child, NULL));
    path_sort(children);
    return children;
}

/* Considers `inner` (or with NULL, the child itself) in each child of a folder of the client's. */
static void consider_children(struct scanner *scanner, const char *name, const char *inner)
{
    int watched;
    g_autoptr(GPtrArray) children = list_client_folder(scanner, name, NAME_EVENTS, &watched);

    for (guint i = 0; i < children->len; i++) {
        g_autofree char *path = g_build_filename(children->pdata[i], inner, NULL);

        consider(scanner, path, FOLDER_MEMORY);
    }
}

static void consider_auto_memory(struct scanner *scanner)
{
    g_autofree char *path = g_build_filename(scanner->paths->client_dir, CLAUDE_SETTINGS, NULL);

    watch_name(scanner, path, FILE_EVENTS);
    g_autofree char *named = claude_settings_memory(path);
    scanner->scan->auto_memory = paths_expand(scanner->paths, named ? named : "");
    if (scanner->scan->auto_memory)
        consider(scanner, scanner->scan->auto_memory, FOLDER_MEMORY);
}

static void consider_named(struct scanner *scanner)
{
    GHashTableIter iter;
    gpointer project, path;

    g_hash_table_iter_init(&iter, scanner->named);
    while (g_hash_table_iter_next(&iter, &project, &path)) {
        struct scan_finding *finding = consider(scanner, path, FOLDER_MEMORY);

        if (finding && !finding->covered)
            finding->refusal = named_folders_refusal(scanner->paths, project, finding->path);
    }
}

static void mark_in_use(struct scanner *scanner, const char *session_file)
{
    pid_t pid = scan_session_pid(path_name(session_file));
    struct process process;

    if (!pid || !process_read(pid, &process) || process.zombie)
        return;
    g_autoptr(SessionFile) session = claude_session_load(scanner->paths->client_dir, &process);
    g_autofree char *cwd = session->folder ? resolve_uncovered(scanner, session->folder) : NULL;
    if (!cwd)
        return;

    g_autoptr(Checkout) checkout = checkout_find(cwd, scanner->paths->home);
    g_autofree char *memory = scan_memory_folder(scanner->scan, scanner->paths, scanner->named,
                                                 checkout ? checkout->main_root : cwd);
    struct scan_finding *finding = g_hash_table_lookup(scanner->by_path, memory);
    if (finding)
        finding->in_use = TRUE;
}

static void read_sessions(struct scanner *scanner)
{
    g_autoptr(GPtrArray) files =
        list_client_folder(scanner, CLAUDE_SESSIONS, FILE_EVENTS, &scanner->scan->sessions_watch);

    for (guint i = 0; i < files->len; i++) {
        pid_t agent = scan_session_pid(path_name(files->pdata[i]));

        mark_in_use(scanner, files->pdata[i]);
        if (agent)
            g_array_append_val(scanner->scan->agents, agent);
    }
}

static char *nesting_refusal(const struct scanner *scanner, const char *relation, const char *other)
{
    g_autofree char *shown = paths_show(scanner->paths, other);

    return g_strdup_printf("it %s %s, and mounts cannot be nested", relation, shown);
}

/* Why the folder cannot be served, whatever else was found. */
static char *find_refusal(const struct scanner *scanner, const char *path)
{
    const struct paths *paths = scanner->paths;

    if (strcmp(path, "/") == 0 || path_below(paths->home, path) ||
        path_below(paths->client_dir, path) || path_below(paths->data_dir, path))
        return g_strdup("it holds the home folder, the client's folder or the store");
    if (g_strv_contains(scanner->open, path))
        return NULL;
    if (g_strv_contains(scanner->mounted, path) && !g_strv_contains(scanner->ours, path))
        return g_strdup("a batonfs with another store has mounted it; check XDG_DATA_HOME");

    const char *cover = find_cover(scanner, path);
    if (cover && strcmp(cover, path) != 0)
        return nesting_refusal(scanner, "is inside", cover);
    for (const char *const *inner = scanner->mounted; *inner; inner++)
        if (path_below(*inner, path) && strcmp(*inner, path) != 0)
            return nesting_refusal(scanner, "holds", *inner);
    for (const char *const *inner = scanner->open; *inner; inner++)
        if (path_below(*inner, path))
            return nesting_refusal(scanner, "holds", *inner);
    return NULL;
}

/* Of two new folders, one inside the other, the outer is served. */
static char *find_outer_refusal(const struct scanner *scanner, const char *path)
{
    g_autofree char *above = g_strdup(path);

    for (char *slash; (slash = strrchr(above, '/'));) {
        *slash = '\0';
        const struct scan_finding *outer = g_hash_table_lookup(scanner->by_path, above);
        if (outer && !outer->refusal)
            return nesting_refusal(scanner, "is inside", above);
    }
    return NULL;
}

static void refuse_unfit(struct scanner *scanner)
{
    GPtrArray *findings = scanner->scan->findings;

    for (guint i = 0; i < findings->len; i++) {
        struct scan_finding *finding = findings->pdata[i];

        if (!finding->refusal)
            finding->refusal = find_refusal(scanner, finding->path);
    }
    for (guint i = 0; i < findings->len; i++) {
        struct scan_finding *finding = findings->pdata[i];

        if (!finding->refusal)
            finding->refusal = find_outer_refusal(scanner, finding->path);
    }
}

static void finding_free(gpointer data)
{
    struct scan_finding *finding = data;

    g_free(finding->path);
    g_free(finding->refusal);
    g_array_unref(finding->samples);
    g_free(finding);
}

static struct scan *scan_new(void)
{
    struct scan *scan = g_new0(struct scan, 1);

    scan->findings = g_ptr_array_new_with_free_func(finding_free);
    scan->aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    scan->watches = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    scan->agents = g_array_new(FALSE, FALSE, sizeof(pid_t));
    scan->sessions_watch = -1;
    scan->missing = g_ptr_array_new_with_free_func(g_free);
    return scan;
}

struct scan *scan_run(const struct settings *settings, const struct scan_known *known, int notices)
{
    g_autoptr(GPtrArray) mounts = mountinfo_read();
    g_auto(GStrv) mounted = mountinfo_paths(mounts, NULL);
    g_auto(GStrv) ours = mountinfo_paths(mounts, settings->paths->source);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    struct scanner scanner = {
        .settings = settings,
        .paths = settings->paths,
        .open = (const char *const *)known->open,
        .named = known->named,
        .mounted = (const char *const *)mounted,
        .ours = (const char *const *)ours,
        .notices = notices,
        .by_path = by_path,
        .scan = scan_new(),
    };

    consider(&scanner, settings->handoffs_folder, FOLDER_HANDOFFS);
    for (char **path = settings->more_handoffs; *path; path++)
        consider(&scanner, *path, FOLDER_HANDOFFS);
    for (char **path = settings->more_memory; *path; path++)
        consider(&scanner, *path, FOLDER_MEMORY);
    consider_auto_memory(&scanner);
    consider_children(&scanner, CLAUDE_PROJECTS, CLAUDE_MEMORY);
    consider_children(&scanner, CLAUDE_AGENT_MEMORY, NULL);
    consider_named(&scanner);
    read_sessions(&scanner);
    refuse_unfit(&scanner);
    return scanner.scan;
}

void scan_free(struct scan *scan)
{
    g_ptr_array_unref(scan->findings);
    g_hash_table_unref(scan->aliases);
    g_hash_table_unref(scan->watches);
    g_array_unref(scan->agents);
    g_ptr_array_unref(scan->missing);
    g_free(scan->auto_memory);
    g_free(scan);
}

gboolean scan_depends_on(const struct scan *scan, int watch, const char *name)
{
    GHashTable *names = g_hash_table_lookup(scan->watches, GINT_TO_POINTER(watch));

    return names &&
           (!*name || g_hash_table_contains(names, name) || g_hash_table_contains(names, ANY_NAME));
}

static gboolean is_refused(const struct scan *scan, const char *path)
{
    const char *real = scan ? g_hash_table_lookup(scan->aliases, path) : NULL;

    for (guint i = 0; real && i < scan->findings->len; i++) {
        const struct scan_finding *finding = scan->findings->pdata[i];

        if (g_str_equal(finding->path, real))
            return finding->refusal != NULL;
    }
    return FALSE;
}

char *scan_memory_folder(const struct scan *scan, const struct paths *paths, GHashTable *named,
                         const char *main_root)
{
    if (!main_root)
        return scan_agent_folder(scan, paths, CLAUDE_GLOBAL_MEMORY);

    /* An agent can write a project's settings, and `setup --allow` grants it what they name. */
    const char *own = g_hash_table_lookup(named, main_root);
    if (own && is_refused(scan, own))
        own = NULL;
    if (own || (scan && scan->auto_memory))
        return scan_real_path(scan, own ? own : scan->auto_memory);

    g_autofree char *slug = claude_project_slug(main_root);
    g_autofree char *usual =
        g_build_filename(paths->client_dir, CLAUDE_PROJECTS, slug, CLAUDE_MEMORY, NULL);
    return scan_real_path(scan, usual);
}

char *scan_agent_folder(const struct scan *scan, const struct paths *paths, const char *name)
{
    g_autofree char *path = g_build_filename(paths->client_dir, CLAUDE_AGENT_MEMORY, name, NULL);

    return scan_real_path(scan, path);
}

pid_t scan_session_pid(const char *name)
{
    char *end;
    guint64 pid = g_ascii_strtoull(name, &end, 10);

    return g_ascii_isdigit(*name) && strcmp(end, ".json") == 0 && pid <= G_MAXINT ? (pid_t)pid : 0;
}

char *scan_real_path(const struct scan *scan, const char *path)
{
    const char *real = scan ? g_hash_table_lookup(scan->aliases, path) : NULL;

    return g_strdup(real ? real : path);
}
