/* The lines of a parsed text are its bytes, and whatever points at a line points at a real one. */
#include "fuzz.h"
#include "store/text/lines.h"
#include "store/text/markdown.h"

static void check_line(const struct markdown *markdown, guint line)
{
    guint end = markdown_solid_end(markdown, line);

    g_assert_cmpuint(end, >, line);
    g_assert_cmpuint(end, <=, markdown->lines->len);
    g_assert_cmpuint(markdown_shape(markdown, line).heading, <=, 6);
    if (markdown_shape(markdown, line).heading) {
        g_autofree char *words = markdown_heading_text(markdown, line);

        g_assert_true(g_utf8_validate(words, -1, NULL));
    }
}

static void check_links(const struct markdown *markdown)
{
    guint previous = 0;

    for (guint i = 0; i < markdown->links->len; i++) {
        guint line = g_array_index(markdown->links, struct markdown_link, i).line;

        g_assert_cmpuint(line, >=, previous);
        g_assert_cmpuint(line, <, markdown->lines->len);
        previous = line;
    }
}

void fuzz_one(GBytes *input)
{
    g_autoptr(Markdown) markdown = markdown_parse(input);
    gsize size, offset = 0;
    const char *text = bytes_data(input, &size);
    g_autofree char *plain = markdown_plain_text(text, size);

    g_assert_cmpuint(markdown->shapes->len, ==, markdown->lines->len);
    for (guint i = 0; i < markdown->lines->len; i++) {
        g_assert_true(lines_at(markdown->lines, i)->text == text + offset);
        offset += lines_at(markdown->lines, i)->size;
        check_line(markdown, i);
    }
    g_assert_cmpuint(offset, ==, size);
    g_assert_true(g_utf8_validate(plain, -1, NULL));
    check_links(markdown);
}
