/* A title cannot choose a path, an excerpt keeps to its room, and sections lie within the text. */
#include "fs/handoffs/format/title.h"
#include "fuzz.h"
#include "store/text/sections.h"
#include "store/text/slug.h"

static void check_title(GBytes *input)
{
    g_autofree char *title = handoff_title(input);
    g_autofree char *key = slug_title_key(title);
    g_autofree char *slug = slug_from_title(title);

    fuzz_assert_printable(title, "");
    fuzz_assert_printable(key, "");
    fuzz_assert_printable(slug, "");
    g_assert_cmpuint(strlen(slug), >, 0);
    g_assert_cmpuint(strlen(slug), <=, 60);
    /* With '_' or '.', a title could end a name in "_done" or ".used". */
    g_assert_null(strpbrk(slug, "/._ "));
}

static void check_sections(GBytes *input)
{
    g_autoptr(Markdown) markdown = markdown_parse(input);
    g_autoptr(GArray) sections = sections_find(markdown, NULL);
    guint previous = 0;

    for (guint i = 0; i < sections->len; i++) {
        struct section section = g_array_index(sections, struct section, i);

        g_assert_cmpuint(previous, <=, section.first);
        g_assert_cmpuint(section.first, <=, section.body);
        g_assert_cmpuint(section.body, <, section.end);
        g_assert_cmpuint(section.end, <=, markdown->lines->len);
        previous = section.first;
    }
}

void fuzz_one(GBytes *input)
{
    gsize room = fuzz_number(input, 0, 600);
    g_autoptr(GBytes) excerpt = handoff_excerpt(input, room, NULL);
    g_autofree char *project = handoff_labelled_project(input);

    fuzz_assert_utf8(excerpt);
    g_assert_cmpuint(g_bytes_get_size(excerpt), <=, room);
    g_assert_true(!project || (*project && !strchr(project, '\n')));
    check_title(input);
    check_sections(input);
}
