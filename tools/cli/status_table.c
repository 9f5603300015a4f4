#include "tools/cli/status_table.h"

#include "store/base/path.h"
#include "store/git/checkout.h"
#include "store/text/utf8.h"
#include "tools/cli/running_agents.h"
#include "tools/cli/terminal.h"
#include "tools/cli/wording.h"

#define PROJECT_COLUMN 16
#define INDENT "  "

/* The numbers for a project, or for one of its checkouts, whose key is its root. */
struct tally {
    char *key, *name;
    gint64 pending, oldest, live;
    gint64 lines, lines_loaded; /* of the memory; 0 if none is known */
    GPtrArray *checkouts;       /* a project's: struct tally, a main worktree first */
};

static void tally_free(gpointer data)
{
    struct tally *tally = data;

    g_free(tally->key);
    g_free(tally->name);
    g_ptr_array_unref(tally->checkouts);
    g_free(tally);
}

static struct tally *ensure(GPtrArray *tallies, const char *key, const char *name)
{
    for (guint i = 0; i < tallies->len; i++)
        if (g_str_equal(((struct tally *)tallies->pdata[i])->key, key))
            return tallies->pdata[i];

    struct tally *tally = g_new0(struct tally, 1);
    tally->key = g_strdup(key);
    tally->name = text_escape(name);
    tally->checkouts = g_ptr_array_new_with_free_func(tally_free);
    g_ptr_array_add(tallies, tally);
    return tally;
}

static void add_numbers(struct tally *tally, const struct tally *more)
{
    if (more->pending && (!tally->pending || more->oldest < tally->oldest))
        tally->oldest = more->oldest;
    tally->pending += more->pending;
    tally->live += more->live;
    if (more->lines) {
        tally->lines = more->lines;
        tally->lines_loaded = more->lines_loaded;
    }
}

/* A place without a root stands for handoffs that have no checkout. */
static void add(GPtrArray *projects, const struct checkout *checkout, const struct tally *numbers)
{
    struct tally *project =
        ensure(projects, checkout->project ? checkout->project : checkout->name, checkout->name);

    add_numbers(project, numbers);
    if (!checkout->root || !checkout->main_root)
        return;
    ensure(project->checkouts, checkout->main_root, path_name(checkout->main_root));
    add_numbers(ensure(project->checkouts, checkout->root, path_name(checkout->root)), numbers);
}

static void add_row(GPtrArray *projects, const json_t *row)
{
    g_autoptr(Checkout) checkout = g_new0(struct checkout, 1);
    struct tally numbers = {
        .pending = wire_get_number(row, "pending"),
        .oldest = wire_get_number(row, "oldest"),
        .lines = wire_get_number(row, "lines"),
        .lines_loaded = wire_get_number(row, "lines_loaded"),
    };

    checkout->project = wire_get_string(row, "key");
    checkout->name = g_strdup(wire_get_text(row, "name"));
    checkout->root = wire_get_string(row, "root");
    checkout->main_root = wire_get_string(row, "main_root");
    add(projects, checkout, &numbers);
}

static void drop_quiet(GPtrArray *projects)
{
    for (guint i = projects->len; i-- > 0;) {
        const struct tally *project = projects->pdata[i];
        gboolean overflows = FALSE;

        for (guint j = 0; j < project->checkouts->len; j++) {
            const struct tally *checkout = project->checkouts->pdata[j];

            overflows |= checkout->lines_loaded < checkout->lines;
        }
        if (!project->pending && !project->live && !overflows)
            g_ptr_array_remove_index(projects, i);
    }
}

static int by_name(gconstpointer a, gconstpointer b)
{
    const struct tally *one = *(struct tally *const *)a, *other = *(struct tally *const *)b;
    int order = !one->checkouts->len - !other->checkouts->len;

    return order ? order : strcmp(one->name, other->name);
}

GPtrArray *status_table_new(struct paths *paths, const json_t *survey)
{
    GPtrArray *projects = g_ptr_array_new_with_free_func(tally_free);
    g_autoptr(GPtrArray) live = running_agents_places(paths);
    const json_t *row;
    size_t i;

    json_array_foreach (json_object_get(survey, "projects"), i, row)
        add_row(projects, row);
    for (i = 0; i < live->len; i++)
        add(projects, live->pdata[i], &(struct tally){.live = 1});
    drop_quiet(projects);
    g_ptr_array_sort(projects, by_name);
    return projects;
}

static int display_width(const char *text)
{
    int width = 0;

    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);

        if (!g_unichar_iszerowidth(c))
            width += g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

static char *describe_memory(const struct tally *checkout)
{
    g_autofree char *loaded = say_number(checkout->lines_loaded);
    g_autofree char *lines = say_number(checkout->lines);

    if (checkout->lines_loaded < checkout->lines)
        return g_strdup_printf("%s of %s lines", loaded, lines);
    return g_strdup(checkout->lines ? "all" : "");
}

static void print_row(const char *indent, const char *name, int column, const struct tally *tally,
                      gboolean is_checkout)
{
    g_autofree char *pending = say_number(tally->pending);
    g_autofree char *age = say_age(tally->oldest);
    g_autofree char *live = say_number(tally->live);
    g_autofree char *memory = describe_memory(tally);
    g_autofree char *row =
        g_strdup_printf("%s%s%*s%-8s %-7s %-5s %s", indent, name,
                        column - display_width(indent) - display_width(name), "", pending,
                        tally->pending ? age : "", is_checkout ? live : "", memory);

    puts(g_strchomp(row));
}

static int measure_names(GPtrArray *projects)
{
    int column = PROJECT_COLUMN;

    for (guint i = 0; i < projects->len; i++) {
        const struct tally *project = projects->pdata[i];

        column = MAX(column, display_width(project->name) + 2);
        for (guint j = 1; j < project->checkouts->len; j++) {
            const struct tally *checkout = project->checkouts->pdata[j];

            column = MAX(column, display_width(INDENT) + display_width(checkout->name) + 2);
        }
    }
    return column;
}

void status_table_print(GPtrArray *projects)
{
    int column = measure_names(projects);
    g_autofree char *heading =
        g_strdup_printf("%-*sPENDING  OLDEST  LIVE  MEMORY LOADED", column, "PROJECT");

    if (projects->len == 0)
        return;
    putchar('\n');
    terminal_paint(TONE_HEADING, heading);
    putchar('\n');
    for (guint i = 0; i < projects->len; i++) {
        const struct tally *project = projects->pdata[i];

        if (project->checkouts->len == 0)
            print_row("", project->name, column, project, FALSE);
        for (guint j = 0; j < project->checkouts->len; j++) {
            const struct tally *checkout = project->checkouts->pdata[j];

            print_row(j ? INDENT : "", j ? checkout->name : project->name, column, checkout, TRUE);
        }
    }
}

static json_t *tally_as_json(const struct tally *tally)
{
    return json_pack("{s:s, s:I, s:o, s:I}", "name", tally->name, "pending",
                     (json_int_t)tally->pending, "oldest",
                     command_json_time(tally->pending ? tally->oldest : 0), "live",
                     (json_int_t)tally->live);
}

static json_t *checkout_as_json(const struct tally *checkout)
{
    json_t *object = tally_as_json(checkout);

    json_object_set_new(object, "root", wire_from_text(checkout->key));
    json_object_set_new(object, "memory_lines", json_integer(checkout->lines));
    json_object_set_new(object, "memory_lines_loaded", json_integer(checkout->lines_loaded));
    return object;
}

json_t *status_table_as_json(GPtrArray *projects)
{
    json_t *array = json_array();

    for (guint i = 0; i < projects->len; i++) {
        const struct tally *project = projects->pdata[i];
        json_t *object = tally_as_json(project), *checkouts = json_array();

        for (guint j = 0; j < project->checkouts->len; j++)
            json_array_append_new(checkouts, checkout_as_json(project->checkouts->pdata[j]));
        json_object_set_new(object, "checkouts", checkouts);
        json_array_append_new(array, object);
    }
    return array;
}
