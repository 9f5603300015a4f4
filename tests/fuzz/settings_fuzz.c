/* A config.ini gives values in range and absolute paths, or an error with its file and line. */
#include "fs/config/settings.h"
#include "fs/memory/format/index.h"
#include "fuzz.h"

static void assert_absolute(char **list)
{
    for (; *list; list++)
        g_assert_true(g_path_is_absolute(*list));
}

static void check_crlf(struct paths *paths, const char *text, const struct settings *expected)
{
    g_autoptr(GString) saved = g_string_new(text);

    g_string_replace(saved, "\n", "\r\n", 0);
    g_autoptr(Settings) settings = settings_parse(paths, saved->str, NULL);
    g_assert_nonnull(settings);
    g_assert_cmpstr(settings->checksum, ==, expected->checksum);
}

void fuzz_one(GBytes *input)
{
    char *environment[] = {"HOME=/nonexistent", NULL};
    g_autoptr(GError) error = NULL;
    g_autoptr(Paths) paths = paths_new(environment, NULL);
    g_autofree char *text = bytes_to_text(input);
    g_autoptr(Settings) settings = settings_parse(paths, text, &error);

    if (!settings) {
        g_assert_true(g_str_has_prefix(error->message, paths->config));
        g_assert_true(g_ascii_isdigit(error->message[strlen(paths->config) + 1]));
        return;
    }
    g_assert_no_error(error);
    g_assert_true(g_path_is_absolute(settings->handoffs_folder));
    assert_absolute(settings->more_handoffs);
    assert_absolute(settings->more_memory);
    g_assert_cmpuint(settings->tree.index_lines, >=, INDEX_MIN_LINES);
    g_assert_cmpuint(settings->tree.index_chars, >=, INDEX_MIN_CHARS);
    check_crlf(paths, text, settings);
}
