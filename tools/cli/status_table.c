#include "tools/cli/status_table.h"

#include "fs/control/status_projects.h"
#include "tools/cli/running_agents.h"
#include "tools/cli/say.h"
#include "tools/cli/status_shared.h"
#include "tools/cli/terminal.h"

#define PROJECT_COLUMN 16
#define INDENT "  "

static gboolean overflows(const json_t *checkout)
{
    return wire_get_number(checkout, "memory_lines_loaded") <
           wire_get_number(checkout, "memory_lines");
}

static gboolean is_quiet(const json_t *project)
{
    const json_t *checkout;
    size_t i;

    json_array_foreach (json_object_get(project, "checkouts"), i, checkout)
        if (overflows(checkout))
            return FALSE;
    return !wire_get_number(project, "pending") && !wire_get_number(project, "taken") &&
           !wire_get_number(project, "live");
}

void status_table_complete(struct paths *paths, json_t *projects)
{
    g_autoptr(GPtrArray) running = running_agents_checkouts(paths);

    for (guint i = 0; i < running->len; i++)
        status_projects_add(projects, running->pdata[i], &(struct status_counts){.live = 1});
    for (size_t i = json_array_size(projects); i-- > 0;)
        if (is_quiet(json_array_get(projects, i)))
            json_array_remove(projects, i);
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

static char *describe_memory(const json_t *checkout)
{
    gint64 count = wire_get_number(checkout, "memory_lines");
    g_autofree char *loaded = say_number(wire_get_number(checkout, "memory_lines_loaded"));
    g_autofree char *lines = say_number(count);

    if (overflows(checkout))
        return g_strdup_printf("%s of %s lines", loaded, lines);
    return g_strdup(count ? "all" : "");
}

struct columns {
    int name;           /* its width */
    gboolean has_taken; /* there is no such column while nothing is taken */
};

/* `row` is a checkout, or a project that has none. */
static void print_row(const char *indent, const char *name, struct columns columns,
                      const json_t *row)
{
    g_autofree char *count = say_number(wire_get_number(row, "taken"));
    g_autofree char *taken = columns.has_taken ? g_strdup_printf("%-6s ", count) : g_strdup("");
    g_autofree char *pending = say_number(wire_get_number(row, "pending"));
    g_autofree char *age = say_age(wire_get_time(row, "oldest"));
    g_autofree char *live = say_number(wire_get_number(row, "live"));
    g_autofree char *memory = describe_memory(row);
    g_autofree char *line =
        g_strdup_printf("%s%s%*s%-8s %-7s %s%-5s %s", indent, name,
                        columns.name - display_width(indent) - display_width(name), "", pending,
                        wire_get_number(row, "pending") ? age : "", taken,
                        json_object_get(row, "root") ? live : "", memory);

    puts(g_strchomp(line));
}

static struct columns measure(const json_t *projects)
{
    int column = PROJECT_COLUMN;
    gboolean has_taken = FALSE;
    const json_t *project, *checkout;
    size_t i, j;

    json_array_foreach (projects, i, project) {
        has_taken |= wire_get_number(project, "taken") > 0;
        column = MAX(column, display_width(wire_get_text(project, "name")) + 2);
        json_array_foreach (json_object_get(project, "checkouts"), j, checkout)
            if (j > 0)
                column = MAX(column, display_width(INDENT) +
                                         display_width(wire_get_text(checkout, "name")) + 2);
    }
    return (struct columns){column, has_taken};
}

enum interest {
    INTEREST_LIVE,
    INTEREST_HANDOFFS,
    INTEREST_MEMORY,
    INTEREST_COUNT,
};

static enum interest interest_of(const json_t *project)
{
    if (wire_get_number(project, "live"))
        return INTEREST_LIVE;
    return wire_get_number(project, "pending") || wire_get_number(project, "taken")
               ? INTEREST_HANDOFFS
               : INTEREST_MEMORY;
}

/* As many as fit, those of most interest first. */
static json_t *choose_rows(const json_t *projects)
{
    json_t *chosen = json_array(), *project;
    size_t i;

    for (enum interest interest = 0; interest < INTEREST_COUNT; interest++)
        json_array_foreach (projects, i, project)
            if (interest_of(project) == interest && json_array_size(chosen) < STATUS_LONGEST_LIST)
                json_array_append(chosen, project);
    return chosen;
}

void status_table_print(const json_t *projects)
{
    g_autoptr(json_t) rows = choose_rows(projects);
    g_autofree char *rest = status_describe_rest(json_array_size(projects));
    struct columns columns = measure(rows);
    g_autofree char *heading =
        g_strdup_printf("%-*sPENDING  OLDEST  %sLIVE  MEMORY LOADED", columns.name, "PROJECT",
                        columns.has_taken ? "TAKEN  " : "");
    const json_t *project, *checkout;
    size_t i, j;

    if (json_array_size(projects) == 0)
        return;
    putchar('\n');
    terminal_paint(TONE_HEADING, heading);
    putchar('\n');
    json_array_foreach (rows, i, project) {
        const json_t *checkouts = json_object_get(project, "checkouts");

        if (json_array_size(checkouts) == 0)
            print_row("", wire_get_text(project, "name"), columns, project);
        json_array_foreach (checkouts, j, checkout)
            print_row(j ? INDENT : "", wire_get_text(j ? checkout : project, "name"), columns,
                      checkout);
    }
    if (rest)
        puts(rest);
}
