#include "support/model.h"

#include "store/base/limits.h"
#include "store/base/path.h"

#define STALE (14 * DAY)

static void file_free(gpointer data)
{
    struct model_file *file = data;

    g_free(file->path);
    g_free(file->text);
    g_free(file);
}

void model_init(struct model *model)
{
    *model = (struct model){.files = g_ptr_array_new_with_free_func(file_free)};
}

void model_finish(struct model *model)
{
    g_ptr_array_unref(model->files);
}

struct model_file *model_find(const struct model *model, const char *path)
{
    for (guint i = 0; i < model->files->len; i++)
        if (g_str_equal(((struct model_file *)model->files->pdata[i])->path, path))
            return model->files->pdata[i];
    return NULL;
}

gboolean model_is_handoff(const char *path)
{
    return g_str_has_suffix(path, ".md") && !g_str_equal(path, "README.md");
}

static gboolean is_pending(const char *path)
{
    return model_is_handoff(path) && !g_str_has_suffix(path, "_done.md") &&
           !g_str_has_prefix(path, "done/");
}

static gboolean is_latest(const char *path)
{
    return g_str_equal(path_name(path), "latest.md");
}

static void set(char **field, char *value)
{
    g_free(*field);
    *field = value;
}

/* `path` with `suffix` in place of ".md", and a number if that is taken. */
static char *free_name(const struct model *model, const char *path, const char *suffix)
{
    int stem = strlen(path) - strlen(".md");
    char *name = g_strdup_printf("%.*s%s", stem, path, suffix);

    for (int number = 2; model_find(model, name); number++)
        set(&name, g_strdup_printf("%.*s-%d%s", stem, path, number, suffix));
    return name;
}

static char *title(const char *text)
{
    return g_strndup(text + strlen("# "), strcspn(text, "\n") - strlen("# "));
}

static char *generated_name(const struct model *model, const char *latest, const char *text)
{
    g_autoptr(GDateTime) now = g_date_time_new_from_unix_utc(model->now / SECOND);
    g_autofree char *stamp = g_date_time_format(now, "%Y-%m-%d_%H%M%S");
    g_autofree char *slug = title(text);

    return g_strdup_printf("%.*s%s_%s.md", (int)(path_name(latest) - latest), latest, stamp, slug);
}

static struct model_file *add(struct model *model, const char *path)
{
    struct model_file *file = g_new0(struct model_file, 1);

    file->path = g_strdup(path);
    file->author = MODEL_NOBODY;
    file->project = MODEL_NO_PROJECT;
    g_ptr_array_add(model->files, file);
    return file;
}

void model_remove(struct model *model, const char *path)
{
    g_ptr_array_remove(model->files, model_find(model, path));
}

static void set_text(struct model *model, struct model_file *file, const char *text,
                     gboolean at_end)
{
    set(&file->text, g_strconcat(at_end && file->text ? file->text : "", text, NULL));
    file->mtime = file->written = model->now;
}

static void displace(struct model *model, struct model_file *file)
{
    set(&file->path, free_name(model, file->path, ".md"));
}

static void displace_others(struct model *model, const struct model_session *session,
                            const char *path)
{
    struct model_file *file = model_find(model, path);

    if (file && is_pending(path) && file->author != session->id)
        displace(model, file);
}

/* The name that a write to latest.md goes to. */
static char *own_name(const struct model *model, const struct model_session *session,
                      const char *latest, const char *text, gboolean at_end)
{
    g_autofree char *folder = path_parent(latest);
    g_autofree char *wanted = title(text);
    const struct model_file *newest = NULL;

    for (guint i = 0; i < model->files->len; i++) {
        const struct model_file *file = model->files->pdata[i];
        g_autofree char *its_folder = path_parent(file->path);
        g_autofree char *its_title = title(file->text);

        if (is_pending(file->path) && file->author == session->id &&
            g_str_equal(its_folder, folder) && (at_end || g_str_equal(its_title, wanted)) &&
            (!newest || file->written > newest->written))
            newest = file;
    }
    return newest ? g_strdup(newest->path) : generated_name(model, latest, text);
}

void model_write(struct model *model, const struct model_session *session, const char *path,
                 const char *text, gboolean at_end)
{
    g_autofree char *name =
        is_latest(path) ? own_name(model, session, path, text, at_end) : g_strdup(path);

    if (!at_end)
        displace_others(model, session, name);

    struct model_file *file = model_find(model, name);
    if (!file) {
        file = add(model, name);
        file->author = session->id;
        file->project = session->project;
    }
    set_text(model, file, text, at_end);
}

void model_rename(struct model *model, const struct model_session *session, const char *from,
                  const char *to)
{
    struct model_file *file = model_find(model, from);

    if (!model_is_handoff(from) && model_is_handoff(to)) {
        model_write(model, session, to, file->text, FALSE);
        if (!is_latest(to))
            model_find(model, to)->mtime = file->mtime;
        model_remove(model, from);
    } else if (is_latest(to)) {
        set(&file->path, generated_name(model, to, file->text));
    } else {
        displace_others(model, session, to);
        model_remove(model, to);
        set(&file->path, g_strdup(to));
    }
}

void model_edit_outside(struct model *model, const char *path, const char *copied, const char *text)
{
    struct model_file *file = model_find(model, path);
    gboolean uncopied = file && g_strcmp0(file->text, copied) != 0;

    if (!text) {
        if (!uncopied)
            model_remove(model, path);
        return;
    }
    if (uncopied && is_pending(path))
        displace(model, g_steal_pointer(&file));
    if (!file) {
        file = add(model, path);
        file->unassigned = !is_pending(path) || strchr(path, '/');
    }
    set_text(model, file, text, FALSE);
}

gboolean model_is_foreign(const struct model_session *session, const struct model_file *file)
{
    return is_pending(file->path) && file->project != MODEL_NO_PROJECT &&
           file->project != session->project;
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    gint64 one = (*(struct model_file *const *)a)->mtime;
    gint64 other = (*(struct model_file *const *)b)->mtime;

    return (one < other) - (one > other);
}

GPtrArray *model_shown(const struct model *model, const struct model_session *session,
                       const char *folder)
{
    GPtrArray *shown = g_ptr_array_new();

    for (guint i = 0; i < model->files->len; i++) {
        struct model_file *file = model->files->pdata[i];

        if (is_pending(file->path) && path_below(file->path, folder) && !file->unassigned &&
            !model_is_foreign(session, file) && file->mtime >= model->now - STALE)
            g_ptr_array_add(shown, file);
    }
    g_ptr_array_sort(shown, newest_first);
    return shown;
}

void model_serve(struct model *model, const struct model_session *session, struct model_file *file)
{
    if (is_pending(file->path) && file->author != session->id && !model_is_foreign(session, file) &&
        file->written <= session->began)
        set(&file->path, free_name(model, file->path, "_done.md"));
}
