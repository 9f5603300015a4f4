#include "store/git/gone.h"

#include <errno.h>
#include <sys/stat.h>

#include "store/base/path.h"
#include "store/git/file_history.h"

/* Merged branches can rename a file in a circle. */
#define MAX_RENAMES 100

struct inquiry {
    const struct uncommitted_scope *scope;
    const struct file_history *history;
    gboolean has_looked_at_work;
    struct uncommitted *work; /* or NULL */
};

static void file_clear(gpointer data)
{
    struct gone_file *file = data;

    g_free(file->path);
    g_free(file->now);
}

struct gone *gone_new(gint64 key, GPtrArray *names, GPtrArray *known)
{
    struct gone gone = {key, names, known, g_array_new(FALSE, FALSE, sizeof(struct gone_file))};

    g_array_set_clear_func(gone.files, file_clear);
    return g_memdup2(&gone, sizeof gone);
}

void gone_free(struct gone *gone)
{
    g_ptr_array_unref(gone->names);
    g_ptr_array_unref(gone->known);
    g_array_unref(gone->files);
    g_free(gone);
}

/* A plain word, such as `build`, is too likely to be something else to stand for a path's end. */
static gboolean can_mean(const char *name, const char *path)
{
    if (!g_str_has_suffix(path, name))
        return FALSE;

    const char *end = path + strlen(path) - strlen(name);
    return end == path ||
           (end[-1] == '/' && (strpbrk(name, "./") || g_str_has_suffix(name, "file")));
}

static const struct tracked_file *find_tracked(const struct inquiry *inquiry, const char *path)
{
    const GPtrArray *files = file_history_tracked(inquiry->history, path);

    for (guint i = 0; files && i < files->len; i++)
        if (g_str_equal(((const struct tracked_file *)files->pdata[i])->path, path))
            return files->pdata[i];
    return NULL;
}

static gboolean is_there(const struct inquiry *inquiry, const char *path)
{
    g_autofree char *file = g_build_filename(inquiry->scope->root, path, NULL);
    struct stat status;

    if (path_is_below_any(file, inquiry->scope->mounts) || lstat(file, &status) == 0 ||
        (errno != ENOENT && errno != ENOTDIR))
        return TRUE;

    const struct tracked_file *tracked = find_tracked(inquiry, path);
    return tracked && tracked->is_left_out;
}

static const struct departure *last_departure(const struct inquiry *inquiry, const char *path)
{
    const GPtrArray *all = file_history_departures(inquiry->history, path);
    const struct departure *last = NULL;

    for (guint i = 0; all && i < all->len; i++) {
        const struct departure *each = all->pdata[i];

        if (g_str_equal(each->path, path) && (!last || each->order > last->order))
            last = each;
    }
    return last;
}

/* The next rename of the same file, though another may have taken its path since. */
static const struct departure *next_rename(const struct inquiry *inquiry,
                                           const struct departure *rename)
{
    const GPtrArray *all = file_history_departures(inquiry->history, rename->successor);
    const struct departure *next = NULL;

    for (guint i = 0; all && i < all->len; i++) {
        const struct departure *each = all->pdata[i];

        if (each->successor && g_str_equal(each->path, rename->successor) &&
            each->order > rename->order && (!next || each->order < next->order))
            next = each;
    }
    return next;
}

/* For a file that only the disk lacks. A new one with its bytes, or else its name, is the same. */
static enum gone_fate follow_on_disk(struct inquiry *inquiry, const char *path, const char **now)
{
    if (!inquiry->has_looked_at_work)
        inquiry->work = uncommitted_find(inquiry->scope, NULL);
    inquiry->has_looked_at_work = TRUE;

    const struct uncommitted_file *old = uncommitted_file(inquiry->work, path);
    for (guint i = 0; old && i < inquiry->work->files->len; i++) {
        const struct uncommitted_file *new = uncommitted_at(inquiry->work, i);

        if (new->status == 'A' && (g_str_equal(new->blob, old->base) ||
                                   (!*now && g_str_equal(path_name(new->path), path_name(path)))))
            *now = new->path;
    }
    if (*now)
        return GONE_RENAMED;
    return old && inquiry->work->count == inquiry->work->files->len ? GONE_DELETED : GONE_SOMEHOW;
}

/* What became of a file that is not there. Sets `*now` if it was renamed. */
static enum gone_fate follow(struct inquiry *inquiry, const char *path, const char **now)
{
    const struct departure *step = NULL;

    for (int renames = 0; renames < MAX_RENAMES; renames++) {
        step = step ? next_rename(inquiry, step) : NULL;
        if (!step && is_there(inquiry, path)) {
            *now = path;
            return GONE_RENAMED;
        }
        if (!step && find_tracked(inquiry, path))
            return follow_on_disk(inquiry, path, now);
        if (!step)
            step = last_departure(inquiry, path);
        if (!step || !step->successor)
            return step && !step->is_unsure ? GONE_DELETED : GONE_SOMEHOW;
        path = step->successor;
    }
    return GONE_SOMEHOW;
}

/* The path that was the last to go of those that `name` means; NULL if one is there, or none was.
 */
static const char *find_missing(const struct inquiry *inquiry, const char *name)
{
    const GPtrArray *tracked = file_history_tracked(inquiry->history, name);
    const GPtrArray *departures = file_history_departures(inquiry->history, name);
    const struct departure *last = NULL;
    const char *missing = NULL;

    if ((!tracked && !departures) || is_there(inquiry, name))
        return NULL;
    if (strchr(name, '/') && (find_tracked(inquiry, name) || last_departure(inquiry, name)))
        return name;
    for (guint i = 0; tracked && i < tracked->len; i++) {
        const struct tracked_file *each = tracked->pdata[i];

        if (!can_mean(name, each->path))
            continue;
        if (is_there(inquiry, each->path))
            return NULL;
        missing = each->path;
    }
    for (guint i = 0; departures && i < departures->len; i++) {
        const struct departure *each = departures->pdata[i];

        if (!can_mean(name, each->path))
            continue;
        if (is_there(inquiry, each->path))
            return NULL;
        last = !last || each->order > last->order ? each : last;
    }
    return missing || !last ? missing : last->path;
}

/* Whether the note has a name that can only be for the new path. */
static gboolean knows_of(const struct gone *gone, const char *path, const char *now)
{
    for (guint i = 0; i < gone->known->len; i++)
        if (can_mean(gone->known->pdata[i], now) && !can_mean(gone->known->pdata[i], path))
            return TRUE;
    return FALSE;
}

static gboolean is_listed(const struct gone *gone, const char *path)
{
    for (guint i = 0; i < gone->files->len; i++)
        if (g_str_equal(g_array_index(gone->files, struct gone_file, i).path, path))
            return TRUE;
    return FALSE;
}

static void check_name(struct inquiry *inquiry, struct gone *gone, const char *name)
{
    const char *path = find_missing(inquiry, name), *now = NULL;

    if (!path || is_listed(gone, path))
        return;

    enum gone_fate fate = follow(inquiry, path, &now);
    if (now && (g_str_equal(name, path_name(now)) || knows_of(gone, path, now)))
        return;

    struct gone_file file = {g_strdup(path), fate, g_strdup(now)};
    g_array_append_val(gone->files, file);
}

gboolean gone_find_all(const struct uncommitted_scope *scope, const char *head,
                       GPtrArray *questions)
{
    if (!head || questions->len == 0)
        return TRUE;

    g_autoptr(FileHistory) history = file_history_open(scope->root, head, scope->deadline);
    struct inquiry inquiry = {.scope = scope, .history = history};

    for (guint i = 0; i < questions->len; i++) {
        struct gone *gone = questions->pdata[i];

        for (guint j = 0; j < gone->names->len; j++)
            check_name(&inquiry, gone, gone->names->pdata[j]);
    }
    uncommitted_free(inquiry.work);
    return file_history_is_whole(history);
}
