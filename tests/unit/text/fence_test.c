/* The fence around a generated text. */
#include "store/text/fence.h"

#include "store/text/markdown.h"
#include "test.h"

static void assert_protected_as(const char *text, const char *expected)
{
    g_autoptr(GBytes) shown = fence_protect(bytes_from_text(text));

    assert_bytes_equal(shown, expected);
}

static void only_what_could_be_an_import_or_a_comment_is_fenced(void **state G_GNUC_UNUSED)
{
    assert_protected_as("@@ -1 +1 @@\n```\n<b>\n", "@@ -1 +1 @@\n```\n<b>\n");
    assert_protected_as("*a*@b\n", "````quoted\n*a*@b\n````\n");
    assert_protected_as("<!-- a", "````quoted\n<!-- a\n````\n");
}

static void fence_is_longer_than_any_run_inside(void **state G_GNUC_UNUSED)
{
    assert_protected_as("@a\r`````\r\n", "``````quoted\n@a\r`````\r\n``````\n");
}

static void removing_takes_only_its_own_lines(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) saved =
        bytes_from_text("a\n`````quoted\r\n````quoted\n````\n`````\r\nb\n`````\n");
    g_autoptr(GBytes) inside = fence_remove(saved);

    assert_bytes_equal(inside, "a\n````quoted\n````\nb\n`````\n");
}

static void copy_of_a_fenced_text_has_its_headings(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = fence_protect(bytes_from_text("# Bump @types\n```\n# code\n```\n"));
    g_autoptr(Markdown) markdown = markdown_parse(text);

    assert_int_equal(markdown_shape(markdown, 1).heading, 1);
    assert_int_equal(markdown_shape(markdown, 3).heading, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_could_be_an_import_or_a_comment_is_fenced),
        cmocka_unit_test(fence_is_longer_than_any_run_inside),
        cmocka_unit_test(removing_takes_only_its_own_lines),
        cmocka_unit_test(copy_of_a_fenced_text_has_its_headings),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
