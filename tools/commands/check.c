/* batonfs check: what a handoff lacks. It reads the file without taking it. */
#include <unistd.h>

#include "fs/config/settings.h"
#include "fs/handoffs/format/lint.h"
#include "store/text/utf8.h"
#include "tools/cli/command.h"
#include "tools/cli/whole_file.h"

static GBytes *read_text(const char *path, GError **error)
{
    g_autoptr(GBytes) text = g_str_equal(path, "-") ? whole_file_read_fd(STDIN_FILENO, error)
                                                    : whole_file_read(path, error);

    if (!text)
        g_prefix_error(error, "cannot read %s: ", path);
    else if (text_is_binary(text))
        error_set(error, EILSEQ, "%s is not text", path);
    else
        return g_steal_pointer(&text);
    return NULL;
}

static void print_for_people(const char *path, const struct lint *lint)
{
    for (guint i = 0; i < lint->missing->len; i++)
        command_print("%s: missing section: %s (%s shape)", path,
                      (const char *)lint->missing->pdata[i], lint->shape);
    for (guint i = 0; i < lint->placeholders->len; i++) {
        const struct lint_placeholder *found =
            &g_array_index(lint->placeholders, struct lint_placeholder, i);

        command_print("%s:%u: unfilled placeholder: %s", path, found->line, found->text);
    }
    if (lint_review_is_due(lint) && lint->is_date)
        command_print("%s: reviewed %s, which is %d days ago", path, lint->reviewed,
                      lint->review_age);
    else if (lint_review_is_due(lint))
        command_print("%s: reviewed \"%s\", which is no date like 2026-03-16", path,
                      lint->reviewed);
}

static void print_json(const struct lint *lint, gboolean is_sound)
{
    json_t *missing = json_array(), *placeholders = json_array();

    for (guint i = 0; i < lint->missing->len; i++)
        json_array_append_new(missing, json_string(lint->missing->pdata[i]));
    for (guint i = 0; i < lint->placeholders->len; i++) {
        const struct lint_placeholder *found =
            &g_array_index(lint->placeholders, struct lint_placeholder, i);

        json_array_append_new(placeholders, json_pack("{s:i, s:o}", "line", (int)found->line,
                                                      "text", wire_from_text(found->text)));
    }

    command_print_json(json_pack("{s:b, s:s, s:o, s:o, s:o, s:b}", "ok", is_sound, "shape",
                                 lint->shape, "missing", missing, "placeholders", placeholders,
                                 "reviewed", wire_from_text(lint->reviewed), "review_due",
                                 lint_review_is_due(lint)));
}

static int run(struct invocation *invocation)
{
    const GOptionEntry options[] = {COMMAND_JSON_OPTION(invocation), G_OPTION_ENTRY_NULL};

    if (!command_parse(invocation, options, 1))
        return EXIT_USAGE;
    if (invocation->count == 0)
        return command_misused(invocation, "give the handoff to check");

    const char *path = invocation->operands[0];
    g_autoptr(GError) error = NULL;
    g_autoptr(Settings) settings = settings_load(invocation->paths, &error);
    g_autoptr(GBytes) text = settings ? read_text(path, &error) : NULL;
    if (!text)
        return command_failed(error);

    GDate today = {0};
    g_date_set_time_t(&today, time(NULL));
    g_autoptr(Lint) lint = lint_handoff(text, &settings->tree.titles, &today);
    gboolean is_sound =
        !lint->missing->len && !lint->placeholders->len && !lint_review_is_due(lint);
    if (invocation->json)
        print_json(lint, is_sound);
    else
        print_for_people(path, lint);
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command check_command = {
    .name = "check",
    .synopsis = "FILE",
    .summary = "Name a handoff's missing sections, unfilled placeholders and old review date.",
    .run = run,
};
