#include "test.h"

#include "store/text/lines.h"
#include "store/text/markdown.h"
#include "support/samples.h"

/* A word for each line: its heading level, and the initials of its flags, or "." for neither. */
static void assert_shapes_of(GBytes *text, const char *expected)
{
    g_autoptr(Markdown) markdown = markdown_parse(text);
    g_autoptr(GString) shapes = g_string_new(NULL);

    for (guint i = 0; i < markdown->lines->len; i++) {
        struct markdown_line shape = markdown_shape(markdown, i);

        if (shape.heading)
            g_string_append_c(shapes, '0' + shape.heading);
        for (int bit = 0; bit < 5; bit++)
            if (shape.flags & 1 << bit)
                g_string_append_c(shapes, "BISCF"[bit]);
        g_string_append(shapes, shape.flags ? " " : ". ");
    }
    assert_string_equal(g_strchomp(shapes->str), expected);
}

static void assert_shapes(const char *text, const char *expected)
{
    g_autoptr(GBytes) bytes = bytes_from_text(text);

    assert_shapes_of(bytes, expected);
}

static void assert_links(const char *text, const char *expected)
{
    g_autoptr(GBytes) bytes = bytes_from_text(text);
    g_autoptr(Markdown) markdown = markdown_parse(bytes);
    g_autoptr(GString) links = g_string_new(NULL);

    for (guint i = 0; i < markdown->links->len; i++) {
        struct markdown_link link = g_array_index(markdown->links, struct markdown_link, i);

        g_string_append_printf(links, "%u:%s ", link.line, link.target);
    }
    assert_string_equal(g_strchomp(links->str), expected);
}

static void only_top_level_items_and_headings_start_blocks(void **state G_GNUC_UNUSED)
{
    assert_shapes("## A\ntext\nmore\n\n- a\n  - b\n- # c\n> - d\n", "2B B . . BI I BI BI");
}

static void a_code_block_is_solid_and_holds_no_headings(void **state G_GNUC_UNUSED)
{
    assert_shapes("```sh\n# no\n\n```\n\ntext\n", "BC SC SC SC . B");
    assert_shapes("- a\n  ```\n  - b\n  ```\n- c\n", "BI C SC SC BI");
    assert_shapes("    a\n\n    b\n\nc\n", "BC SC SC . B");
    assert_shapes("~~~\n# never closed", "BC SC");
}

static void comments_and_underlined_headings_are_solid(void **state G_GNUC_UNUSED)
{
    assert_shapes("<!-- pin -->\nTitle\n===\n<!--\n\n-->\ntext\n", "B 1B S B S S B");
}

static void a_table_is_solid_from_its_header(void **state G_GNUC_UNUSED)
{
    assert_shapes("intro\n| a | b |\n|---|:-:|\n| 1 | 2 |\n\ntext\n", "B B S S . B");
    assert_shapes("a | b\n--|--\n1 | 2\n---\n", "B S S S");
}

static void frontmatter_is_not_read_as_a_heading(void **state G_GNUC_UNUSED)
{
    assert_shapes("---\nname: a\n---\n# B\n", "BF SF SF 1B");
    assert_shapes("\xef\xbb\xbf\r\n---\r\nname: a\r\n---\r\n# B", ". BF SF SF 1B");
}

static void a_text_between_two_rules_is_not_frontmatter(void **state G_GNUC_UNUSED)
{
    assert_shapes("---\n# A\n\nNote: b\n\n---\n", "B 1B . B . B");
}

static void odd_bytes_do_not_shift_the_lines(void **state G_GNUC_UNUSED)
{
    assert_shapes("\xef\xbb\xbf# A\na\rb\r\r\n\xff\n# B\n", "1B B . 1B");
    assert_links("a\\\nb\r[c](c.md) `x\ny`\n[d](d.md)\n", "1:c.md 3:d.md");
}

static void every_way_to_name_a_file_is_a_link(void **state G_GNUC_UNUSED)
{
    assert_links("- [A](./a%20b.md#top) — hook\n- `c.md` - hook\n- [[d]] [[e#x|E]] [[f.md]]\n",
                 "0:a b.md 1:c.md 2:d.md 2:e.md 2:f.md");
    assert_links("[`a.md`](a.md) [b](my notes.md) [c](c#.md) [d](100%.md)\n\n[e]: sub/e.md\n",
                 "0:a.md 0:my notes.md 0:c#.md 0:100%.md 2:sub/e.md");
}

static void addresses_and_code_are_not_links(void **state G_GNUC_UNUSED)
{
    assert_links("[a](https://x.test/a.md) [b](#b) [c](/c.md) `*.md` `cat d.md` `[[e]]`\n"
                 "```\n[f](f.md)\n```\n<!-- [g](g.md) -->\n",
                 "");
}

static void plain_text_has_the_words_only(void **state G_GNUC_UNUSED)
{
    const char *text = "## **Fix** `a_b` in [Vec<T>](v.md) <!-- pin -->\n- now\n";
    g_autofree char *plain = markdown_plain_text(text, strlen(text));

    assert_string_equal(plain, "Fix a_b in Vec<T> now");
}

static void what_follows_a_huge_line_is_still_read(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) comment = sample_repeating("<!-- ", "words ", LONG_LINE_SIZE, "-->\n# A\n");
    g_autoptr(GBytes) nested = sample_repeating("", "> ", LONG_LINE_SIZE, "deep\n# A\n");

    assert_shapes_of(comment, "B 1B");
    assert_shapes_of(nested, "B 1B");
}

static void any_bytes_have_a_shape_for_each_line(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 3000; round++) {
        g_autoptr(GBytes) text = sample_noise(random, 60);
        g_autoptr(Markdown) markdown = markdown_parse(text);

        assert_int_equal(markdown->shapes->len, markdown->lines->len);
        for (guint i = 0; i < markdown->lines->len; i++)
            if (markdown_shape(markdown, i).flags & MARKDOWN_BLOCK)
                assert_false(line_is_blank(*lines_at(markdown->lines, i)));
        for (guint i = 0; i < markdown->links->len; i++)
            assert_true(g_array_index(markdown->links, struct markdown_link, i).line <
                        markdown->lines->len);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_top_level_items_and_headings_start_blocks),
        cmocka_unit_test(a_code_block_is_solid_and_holds_no_headings),
        cmocka_unit_test(comments_and_underlined_headings_are_solid),
        cmocka_unit_test(a_table_is_solid_from_its_header),
        cmocka_unit_test(frontmatter_is_not_read_as_a_heading),
        cmocka_unit_test(a_text_between_two_rules_is_not_frontmatter),
        cmocka_unit_test(odd_bytes_do_not_shift_the_lines),
        cmocka_unit_test(every_way_to_name_a_file_is_a_link),
        cmocka_unit_test(addresses_and_code_are_not_links),
        cmocka_unit_test(plain_text_has_the_words_only),
        cmocka_unit_test(what_follows_a_huge_line_is_still_read),
        cmocka_unit_test(any_bytes_have_a_shape_for_each_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
