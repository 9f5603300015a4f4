/* batonfs search: what .baton/search gives, from anywhere and mounted or not. */
#include "command.h"
#include "store/text/encoding.h"

/* One match of fs/views/matches.h. A file's text is indented there, so it cannot pass for one. */
#define MATCH "^(?<path>[~/].*):(?<line>\\d+) \\((?<date>[-\\d]+)\\)\\n(?<text>(?:    .*\\n)*)"

static json_t *describe_match(const struct paths *paths, const GMatchInfo *match)
{
    g_autofree char *shown = g_match_info_fetch_named(match, "path");
    g_autofree char *path = paths_expand(paths, shown);
    g_autofree char *line = g_match_info_fetch_named(match, "line");
    g_autofree char *date = g_match_info_fetch_named(match, "date");
    g_autofree char *indented = g_match_info_fetch_named(match, "text");
    g_autoptr(GString) text = g_string_new("\n");

    g_string_append(text, indented);
    g_string_replace(text, "\n    ", "\n", 0);
    return json_pack("{s:o, s:I, s:s, s:s}", "path", wire_from_text(path), "line",
                     (json_int_t)g_ascii_strtoll(line, NULL, 10), "date", date, "text",
                     g_strchomp(text->str + 1));
}

static void print_json(const struct paths *paths, const char *result)
{
    g_autoptr(GRegex) regex = g_regex_new(MATCH, G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    json_t *matches = json_array();

    for (g_regex_match(regex, result, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        json_array_append_new(matches, describe_match(paths, match));
    command_print_json(json_pack("{s:o}", "matches", matches));
}

static int run(struct invocation *invocation)
{
    gboolean all = FALSE;
    const GOptionEntry options[] = {
        {"all", 'a', 0, G_OPTION_ARG_NONE, &all, "Search every project, not only this one", NULL},
        COMMAND_JSON_OPTION(invocation),
        G_OPTION_ENTRY_NULL,
    };

    if (!command_parse(invocation, options, G_MAXUINT))
        return EXIT_USAGE;
    g_autofree char *words = invocation->count ? g_strjoinv(" ", invocation->operands) : NULL;
    if (!words || !*g_strstrip(words))
        return command_misused(invocation, "give the words to search for");

    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = ask_new_request("search");
    json_object_set_new(request, "words", wire_from_string(words));
    json_object_set_new(request, "all", json_boolean(all));
    g_autoptr(json_t) reply = ask_question(invocation->paths, request, &error);
    if (!reply)
        return command_failed(error);

    g_autoptr(GBytes) text = wire_get_bytes(reply, "text");
    g_autofree char *safe = text_escape_lines(text);
    if (invocation->json)
        print_json(invocation->paths, safe);
    else
        fputs(safe, stdout);
    return wire_get_number(reply, "found") ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command search_command = {
    .name = "search",
    .synopsis = "WORDS... [--all]",
    .summary = "Find passages in this project's handoffs and memory. Consumes nothing.",
    .run = run,
};
