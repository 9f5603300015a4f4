#include "tools/cli/agent_budgets.h"

#include "fs/caller/agent_notes.h"
#include "store/base/bytes.h"
#include "store/base/path.h"
#include "store/base/timers.h"
#include "store/base/worker.h"
#include "store/plain/file.h"
#include "store/text/utf8.h"
#include "tools/cli/say.h"

/* The look at one project, which owns all that it uses, since it may hang. */
struct look {
    struct settings *settings;
    char *root;
    GPtrArray *served; /* the paths of the folders that batonfs has already */
    GPtrArray *advice;
};

/* NULL if the folder's index loads whole. */
static char *describe_excess(const struct tree_settings *budget, GBytes *index)
{
    g_autoptr(GBytes) text = text_decode(index, NULL);
    g_autoptr(GArray) lines = lines_split(text);
    gsize size;
    const char *data = bytes_data(text, &size);
    gboolean is_long = lines->len > budget->index_lines;
    gsize has = is_long ? lines->len : text_utf16_length(data, size);
    gsize most = is_long ? budget->index_lines : budget->index_chars;
    g_autofree char *loaded = say_number((gint64)most);
    g_autofree char *all = say_count((gint64)has, is_long ? "line" : "character");

    return has > most ? g_strdup_printf("%s of %s load", loaded, all) : NULL;
}

/* `add` is one line, so this is what it has now and the folder. */
static char *setting_that_adds(const struct settings *settings, const char *folder)
{
    GString *line = g_string_new("add = ");
    g_autofree char *shown = paths_show(settings->paths, folder);

    for (char **path = settings->more_memory; *path; path++) {
        g_autofree char *other = paths_show(settings->paths, *path);

        g_string_append_printf(line, "%s; ", other);
    }
    return g_string_free(g_string_append(line, shown), FALSE);
}

static char *advise(const struct settings *settings, const char *folder, const char *excess)
{
    g_autofree char *shown = paths_show(settings->paths, folder);
    g_autofree char *setting = setting_that_adds(settings, folder);
    g_autofree char *config = paths_show(settings->paths, settings->paths->config);

    return g_strdup_printf("%s is over budget, and not mounted: %s. To have it paged, set `%s` "
                           "under [memory] in %s, then run `batonfs unmount && batonfs mount`",
                           shown, excess, setting, config);
}

static void check_folder(struct look *look, int root, const char *inside)
{
    g_autofree char *folder = path_join(look->root, inside);
    g_autofree char *index = path_join(inside, INDEX_NAME);
    struct plain_file file = {0};

    if (!path_is_below_any(folder, look->served) && !settings_exclude(look->settings, folder) &&
        plain_read(root, index, &file, NULL) && S_ISREG(file.stat.mode)) {
        g_autofree char *excess = describe_excess(&look->settings->tree, file.content);

        if (excess)
            g_ptr_array_add(look->advice, advise(look->settings, folder, excess));
    }
    plain_file_clear(&file);
}

static void look_run(gpointer data)
{
    struct look *look = data;
    g_autoptr(GPtrArray) folders = agent_notes_folders(look->root);
    g_auto(Fd) root = fd_pin(AT_FDCWD, look->root, O_DIRECTORY);

    for (guint i = 0; root >= 0 && i < folders->len; i++)
        check_folder(look, root, folders->pdata[i]);
}

static void look_free(gpointer data)
{
    struct look *look = data;

    settings_unref(look->settings);
    g_free(look->root);
    g_ptr_array_unref(look->served);
    g_clear_pointer(&look->advice, g_ptr_array_unref);
    g_free(look);
}

GPtrArray *agent_budgets_advise(struct settings *settings, const json_t *status)
{
    GPtrArray *advice = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) served = g_ptr_array_new_with_free_func(g_free);
    const json_t *item;
    size_t i;

    json_array_foreach (json_object_get(status, "folders"), i, item)
        g_ptr_array_add(served, wire_get_path(item));
    json_array_foreach (json_object_get(status, "_roots"), i, item) {
        struct look *look = g_new(struct look, 1);

        *look = (struct look){settings_ref(settings), wire_get_path(item), g_ptr_array_ref(served),
                              g_ptr_array_new_with_free_func(g_free)};
        if (!worker_wait(look_run, look_free, look, PATIENCE_ASIDE_MS))
            continue;
        g_ptr_array_extend_and_steal(advice, g_steal_pointer(&look->advice));
        look_free(look);
    }
    return advice;
}
