#include "store/git/file_history.h"

#include "store/base/bytes.h"
#include "store/base/path.h"
#include "store/base/worker.h"

#define MAX_WORKTREES 16

/* Each slice of commits is larger, since git walks past those before it again. */
#define FIRST_SLICE 1000U
#define SLICE_GROWTH 4U

/* Reference-counted. */
struct file_history {
    char *root;
    GMutex lock; /* for all below */
    GCond read;  /* a reading has ended */

    /* The last reading. While it lasts, only its thread changes anything here. */
    gboolean is_reading;
    gint64 readings, began;
    char *head;
    struct file_stamps *index;

    char *whole_at;                   /* the commit up to which no departure is missing, or NULL */
    GHashTable *tracked, *departures; /* from a last name to an array */
};

G_LOCK_DEFINE_STATIC(kept);
static GQueue kept = G_QUEUE_INIT; /* the last to be used comes first */

static GHashTable *table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static void table_add(GHashTable *table, const char *path, gpointer item, GDestroyNotify free_item)
{
    GPtrArray *items = g_hash_table_lookup(table, path_name(path));

    if (!items) {
        items = g_ptr_array_new_with_free_func(free_item);
        g_hash_table_insert(table, g_strdup(path_name(path)), items);
    }
    g_ptr_array_add(items, item);
}

/*
 * Takes out the departures of the `lost` commits, and moves `gained` in, which is newest first.
 * `*order` is for the first of those, and counts down.
 */
static void exchange(struct file_history *history, GHashTable *lost, GPtrArray *gained,
                     gint64 *order)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&history->lock);
    GHashTableIter each;
    gpointer value;

    for (g_hash_table_iter_init(&each, history->departures);
         g_hash_table_size(lost) > 0 && g_hash_table_iter_next(&each, NULL, &value);) {
        GPtrArray *departures = value;

        for (guint i = departures->len; i-- > 0;)
            if (g_hash_table_contains(lost, ((struct departure *)departures->pdata[i])->commit))
                g_ptr_array_remove_index_fast(departures, i);
    }

    gsize count;
    g_autofree struct departure **all = (struct departure **)g_ptr_array_steal(gained, &count);
    for (gsize i = 0; i < count; i++) {
        all[i]->order = (*order)--;
        table_add(history->departures, all[i]->path, all[i], (GDestroyNotify)departure_free);
    }
}

static gboolean read_index(struct file_history *history, struct program *program)
{
    struct program_call call = {.words = WORDS("ls-files", "-z", "-t")};
    g_autoptr(GPtrArray) lines = program_list(program, &call, '\0');
    g_autoptr(GPtrArray) staged = lines ? departures_staged(program, history->head) : NULL;
    g_autoptr(GHashTable) lost = g_hash_table_new(g_str_hash, g_str_equal);
    gint64 order = G_MAXINT64;

    if (!staged)
        return FALSE;
    g_hash_table_add(lost, STAGED);
    exchange(history, lost, staged, &order);

    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&history->lock);
    g_hash_table_remove_all(history->tracked);
    for (guint i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i], *path = line + strlen("H ");
        struct tracked_file *file = g_malloc(sizeof *file + strlen(path) + 1);

        file->is_left_out = *line == 'S';
        g_stpcpy(file->path, path);
        table_add(history->tracked, path, file, g_free);
    }
    return TRUE;
}

/* Each line is "<" and a commit that HEAD has lost, or ">" and one that it has gained. */
static gboolean read_slice(struct file_history *history, struct program *program,
                           const GPtrArray *lines, gint64 *order)
{
    g_autoptr(GHashTable) lost = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) commits = g_string_new(NULL);

    for (guint i = 0; i < lines->len; i++) {
        char *line = lines->pdata[i];

        if (*line == '<')
            g_hash_table_add(lost, line + 1);
        else
            g_string_append_printf(commits, "%s\n", line + 1);
    }

    g_autoptr(GPtrArray) gained = departures_in_commits(program, commits);
    if (gained)
        exchange(history, lost, gained, order);
    return gained != NULL;
}

static gboolean read_commits(struct file_history *history, struct program *program,
                             const char *range)
{
    /* Above all those of earlier readings. */
    gint64 order = history->readings * G_MAXUINT32;

    for (guint64 done = 0, slice = FIRST_SLICE;; done += slice, slice *= SLICE_GROWTH) {
        g_autofree char *skip = g_strdup_printf("--skip=%" G_GUINT64_FORMAT, done);
        g_autofree char *most = g_strdup_printf("--max-count=%" G_GUINT64_FORMAT, slice);
        struct program_call call = {
            .words = WORDS("rev-list", "--left-right", "--no-merges", skip, most, range, "--")};
        g_autoptr(GPtrArray) lines = program_list(program, &call, '\n');

        if (!lines || !read_slice(history, program, lines, &order))
            return FALSE;
        if (lines->len < slice)
            return TRUE;
    }
}

/* FALSE too if the commit that was read last has been pruned. */
static gboolean catch_up(struct file_history *history, struct program *program)
{
    if (!history->whole_at)
        return FALSE;

    g_autofree char *range = g_strconcat(history->whole_at, "...", history->head, NULL);
    return (g_str_equal(history->whole_at, history->head) ||
            read_commits(history, program, range)) &&
           read_index(history, program);
}

static gboolean start_over(struct file_history *history, struct program *program)
{
    g_mutex_lock(&history->lock);
    g_hash_table_remove_all(history->departures);
    g_mutex_unlock(&history->lock);
    return read_index(history, program) && read_commits(history, program, history->head);
}

static void read_changes(gpointer data)
{
    struct file_history *history = data;
    struct file_stamps *index = file_stamps_new();
    g_autoptr(Gitdirs) dirs = gitdirs_at(history->root, index);
    gboolean is_whole = FALSE;

    if (dirs) {
        struct program *program = program_new(dirs, G_MAXINT64);

        file_stamps_note(index, dirs->own, "index");
        is_whole = catch_up(history, program) || start_over(history, program);
        program_free(program);
    }

    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&history->lock);
    file_stamps_free(history->index);
    history->index = index;
    text_replace(&history->whole_at, is_whole ? g_strdup(history->head) : NULL);
    history->is_reading = FALSE;
    g_cond_broadcast(&history->read);
}

static void history_clear(gpointer data)
{
    struct file_history *history = data;

    g_free(history->root);
    g_mutex_clear(&history->lock);
    g_cond_clear(&history->read);
    g_free(history->head);
    file_stamps_free(history->index);
    g_free(history->whole_at);
    g_hash_table_unref(history->tracked);
    g_hash_table_unref(history->departures);
}

static void history_unref(gpointer history)
{
    g_atomic_rc_box_release_full(history, history_clear);
}

static struct file_history *history_new(const char *root)
{
    struct file_history *history = g_atomic_rc_box_new0(struct file_history);

    history->root = g_strdup(root);
    g_mutex_init(&history->lock);
    g_cond_init(&history->read);
    history->tracked = table_new();
    history->departures = table_new();
    return history;
}

static int compare_root(gconstpointer history, gconstpointer root)
{
    return strcmp(((const struct file_history *)history)->root, root);
}

static struct file_history *history_of(const char *root)
{
    G_LOCK(kept);
    GList *link = g_queue_find_custom(&kept, root, compare_root);
    struct file_history *history = link ? link->data : history_new(root);

    if (link)
        g_queue_delete_link(&kept, link);
    g_queue_push_head(&kept, history);
    if (kept.length > MAX_WORKTREES)
        history_unref(g_queue_pop_tail(&kept));
    history = g_atomic_rc_box_acquire(history);
    G_UNLOCK(kept);
    return history;
}

/* Patience counts from the start of the reading, so that a long one holds up only the first. */
static void await_reading(struct file_history *history, gint64 asked, gint64 deadline)
{
    while (history->is_reading && g_cond_wait_until(&history->read, &history->lock,
                                                    deadline - MAX(asked - history->began, 0)))
        continue;
}

struct file_history *file_history_open(const char *root, const char *head, gint64 deadline)
{
    struct file_history *history = history_of(root);
    gint64 asked = g_get_monotonic_time();

    g_mutex_lock(&history->lock);
    await_reading(history, asked, deadline);
    if (history->is_reading ||
        (g_strcmp0(history->head, head) == 0 && file_stamps_holds(history->index)))
        return history;

    history->is_reading = TRUE;
    history->readings++;
    history->began = g_get_monotonic_time();
    text_replace(&history->head, g_strdup(head));
    worker_start(read_changes, history_unref, g_atomic_rc_box_acquire(history));
    await_reading(history, asked, deadline);
    return history;
}

void file_history_close(struct file_history *history)
{
    g_mutex_unlock(&history->lock);
    history_unref(history);
}

gboolean file_history_is_whole(const struct file_history *history)
{
    return !history->is_reading && history->whole_at;
}

const GPtrArray *file_history_tracked(const struct file_history *history, const char *path)
{
    return g_hash_table_lookup(history->tracked, path_name(path));
}

const GPtrArray *file_history_departures(const struct file_history *history, const char *path)
{
    return g_hash_table_lookup(history->departures, path_name(path));
}
