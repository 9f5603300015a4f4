#include "fs/control/status_projects.h"

#include "store/base/path.h"
#include "store/text/utf8.h"

static json_t *find_row(const json_t *rows, const char *key)
{
    g_autoptr(json_t) wanted = wire_from_string(key);
    json_t *row;
    size_t i;

    json_array_foreach (rows, i, row)
        if (json_equal(json_object_get(row, "_key"), wanted))
            return row;
    return NULL;
}

static json_t *new_row(const char *key, const char *name)
{
    g_autofree char *safe = text_escape(name);

    return json_pack("{s:o, s:s, s:i, s:i, s:n, s:i}", "_key", wire_from_string(key), "name", safe,
                     "pending", 0, "taken", 0, "oldest", "live", 0);
}

/* Rows that stand for no project come last. */
static gboolean comes_after(const json_t *row, const json_t *other)
{
    int order = wire_get_flag(other, "_is_project") - wire_get_flag(row, "_is_project");

    return (order ? order : strcmp(wire_get_text(row, "name"), wire_get_text(other, "name"))) > 0;
}

static json_t *ensure_project(json_t *projects, const struct checkout *checkout)
{
    const char *key = checkout->project ? checkout->project : checkout->name;
    json_t *row = find_row(projects, key);
    size_t at = json_array_size(projects);

    if (row)
        return row;
    row = new_row(key, checkout->name);
    json_object_set_new(row, "_is_project", json_boolean(checkout->root));
    json_object_set_new(row, "checkouts", json_array());
    while (at > 0 && comes_after(json_array_get(projects, at - 1), row))
        at--;
    json_array_insert_new(projects, at, row);
    return row;
}

static json_t *ensure_checkout(json_t *project, const char *root)
{
    json_t *checkouts = json_object_get(project, "checkouts");
    json_t *row = find_row(checkouts, root);

    if (row)
        return row;
    row = new_row(root, path_name(root));
    json_object_set_new(row, "root", wire_from_text(root));
    json_object_set_new(row, "memory_lines", json_integer(0));
    json_object_set_new(row, "memory_lines_loaded", json_integer(0));
    json_array_append_new(checkouts, row);
    return json_array_get(checkouts, json_array_size(checkouts) - 1);
}

static void add_counts(json_t *row, const struct status_counts *counts)
{
    gint64 pending = wire_get_number(row, "pending");

    if (counts->pending && (!pending || counts->oldest < wire_get_time(row, "oldest")))
        json_object_set_new(row, "oldest", wire_from_time(counts->oldest));
    json_object_set_new(row, "pending", json_integer(pending + counts->pending));
    json_object_set_new(row, "taken", json_integer(wire_get_number(row, "taken") + counts->taken));
    json_object_set_new(row, "live", json_integer(wire_get_number(row, "live") + counts->live));
}

void status_projects_add(json_t *projects, const struct checkout *checkout,
                         const struct status_counts *counts)
{
    json_t *project = ensure_project(projects, checkout);

    add_counts(project, counts);
    if (!checkout->root || !checkout->main_root)
        return;
    ensure_checkout(project, checkout->main_root); /* so that the main worktree comes first */

    json_t *row = ensure_checkout(project, checkout->root);
    add_counts(row, counts);
    if (counts->lines) {
        json_object_set_new(row, "memory_lines", json_integer(counts->lines));
        json_object_set_new(row, "memory_lines_loaded", json_integer(counts->lines_loaded));
    }
}
