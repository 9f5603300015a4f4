#include "tools/setup/templates.h"

#include "fs/control/wire.h"
#include "store/base/bytes.h"
#include "store/base/path.h"
#include "store/os/process.h"
#include "store/text/lines.h"
#include "store/text/markdown.h"
#include "tools/cli/say.h"

#define USUAL_FOLDER "~/.claude/handoffs"

static const struct {
    const char *name, *text;
} templates[] = {
#include "embedded.inc"
};

const char *template_text(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(templates); i++)
        if (g_str_equal(templates[i].name, name))
            return templates[i].text;
    g_assert_not_reached();
}

/* A link in its place is not followed, since Claude Code asks before it writes through one. */
char *template_folder(const struct settings *settings)
{
    g_autofree char *usual = paths_expand(settings->paths, USUAL_FOLDER);
    g_autofree char *parent = path_parent(usual);
    g_autofree char *real_parent = paths_resolve_partly(parent);
    g_autofree char *real = path_join(real_parent, path_name(usual));

    return g_strdup(g_str_equal(real, settings->handoffs_folder) ? usual
                                                                 : settings->handoffs_folder);
}

static void fill_markdown(GString *text, const char *folder, const struct paths *paths)
{
    g_autoptr(GBytes) source = bytes_from_text(text->str);
    g_autoptr(Markdown) markdown = markdown_parse(source);
    g_autofree char *in_prose = path_abbreviate(folder, paths->home);
    g_autofree char *in_code = say_shell_path(paths, folder);

    g_string_truncate(text, 0);
    for (guint i = 0; i < markdown->lines->len; i++) {
        const struct line *old = lines_at(markdown->lines, i);
        g_autoptr(GString) line = g_string_new_len(old->text, (gssize)old->size);
        gboolean is_code = markdown_shape(markdown, i).flags & MARKDOWN_CODE;

        g_string_replace(line, USUAL_FOLDER, is_code ? in_code : in_prose, 0);
        g_string_append(text, line->str);
    }
}

static void fill_import(GString *text, const char *folder, const struct paths *paths)
{
    g_autofree char *brief = path_abbreviate(folder, paths->home);

    g_string_replace(text, USUAL_FOLDER, brief, 0);
    g_string_replace(text, " ", "\\ ", 0); /* the client ends the path at a bare space */
}

/* It does nothing where the program is missing, as in a container that shares these settings. */
static char *command_line(const struct paths *paths, const char *program, const char *arguments)
{
    g_autofree char *word = say_shell_path(paths, program);

    return g_strdup_printf("[ ! -x %s ] || exec %s%s", word, word, arguments);
}

/* In the strings that start with `start`. JSON's escapes are also those of TOML and TypeScript. */
static void fill_strings(GString *text, const char *start, const char *value)
{
    g_autoptr(json_t) string = wire_from_text(value);
    g_autofree char *literal = json_dumps(string, JSON_ENCODE_ANY);
    g_autofree char *opening = g_strconcat("\"", start, NULL);

    *strrchr(literal, '"') = '\0';
    g_string_replace(text, opening, literal, 0);
}

/* The program may have been copied somewhere without its faster companion. */
static void fill_commands(GString *text, const struct paths *paths)
{
    g_autofree char *program = template_program();
    g_autofree char *companion = g_strconcat(program, "-hook", NULL);
    g_autofree char *permit = command_line(paths, program, " permit");
    g_autofree char *hook = g_file_test(companion, G_FILE_TEST_IS_EXECUTABLE)
                                ? command_line(paths, companion, "")
                                : command_line(paths, program, " hook");

    fill_strings(text, "batonfs-hook", hook);
    fill_strings(text, "batonfs permit", permit);
}

/* Whether neither a shell nor any client's rules would read anything into it. */
static gboolean is_literal(const char *path)
{
    return g_regex_match_simple("\\A~?/[\\w./-]+\\z", path, G_REGEX_RAW, 0);
}

/* @FOLDER@ becomes a pattern for the folder's two spellings, and @LINK@ its place before a move. */
static void fill_rules(GString *text, const char *folder, const struct paths *paths)
{
    g_autofree char *brief = path_abbreviate(folder, paths->home);
    g_autofree char *left = path_join(paths->client_dir, path_name(USUAL_FOLDER));
    g_autofree char *link = path_abbreviate(left, paths->home);
    g_autofree char *one = g_regex_escape_string(brief, -1);
    g_autofree char *other = g_regex_escape_string(is_literal(folder) ? folder : brief, -1);
    g_autofree char *either = g_strdup_printf("(%s|%s)", one, other);

    g_string_replace(text, USUAL_FOLDER, brief, 0);
    g_string_replace(text, "@LINK@", is_literal(link) ? link : USUAL_FOLDER, 0);
    g_string_replace(text, "(/", "(//", 0); /* as Claude Code's rules spell the root */
    g_string_replace(text, "@FOLDER@", either, 0);
}

gboolean template_can_make_rules(const struct settings *settings)
{
    g_autofree char *folder = template_folder(settings);
    g_autofree char *brief = path_abbreviate(folder, settings->paths->home);

    return is_literal(brief);
}

char *template_render(const char *name, const struct settings *settings)
{
    g_autofree char *source = path_join("templates", name);
    g_autofree char *folder = template_folder(settings);
    GString *text = g_string_new(template_text(source));

    if (path_is_markdown(name))
        fill_markdown(text, folder, settings->paths);
    else if (g_str_has_suffix(name, ".import"))
        fill_import(text, folder, settings->paths);
    else
        fill_commands(text, settings->paths);
    if (path_below(name, "allow"))
        fill_rules(text, folder, settings->paths);
    return g_string_free(text, FALSE);
}

char *template_program(void)
{
    char *path = process_own_program();

    return path ? path : g_strdup("batonfs");
}
