#include "store/text/distance.h"
#include "test.h"

static gsize distance(const char *one, const char *other)
{
    g_autoptr(GBytes) a = bytes_from_text(one), b = bytes_from_text(other);

    assert_int_equal(text_distance(a, b), text_distance(b, a));
    return text_distance(a, b);
}

static gboolean resembles(const char *one, const char *other)
{
    g_autoptr(GBytes) a = bytes_from_text(one), b = bytes_from_text(other);

    return text_resembles(a, b);
}

static void distance_counts_removed_and_added_bytes(void **state G_GNUC_UNUSED)
{
    assert_int_equal(distance("a\nb\nc\n", "a\nb\nc\n"), 0);
    assert_int_equal(distance("a\nb\nc\n", "a\nb\nc\nd\n"), 2);
    assert_int_equal(distance("", "four"), 4);
    assert_int_equal(distance("use port 80 here", "use port 443 here"), 5);
}

static void a_changed_word_is_nearer_than_a_missing_line(void **state G_GNUC_UNUSED)
{
    const char *written = "# Notes\n- the staging server listens on port 443 only\n- End\n";

    assert_true(distance("# notes\n- the staging server listens on port 80 only\n- end\n",
                         written) < distance("# notes\n- end\n", written));
}

static void by_lines_a_similar_line_is_another_line(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) copied = bytes_from_text("# Notes\n");
    g_autoptr(GBytes) unseen = bytes_from_text("# Notes\n- Note 15.\n- Note 16.\n");
    g_autoptr(GBytes) written = bytes_from_text("# Notes\n- Note 17.\n- Note 18.\n");

    assert_int_equal(text_line_distance(copied, written), 2);
    assert_int_equal(text_line_distance(unseen, written), 4);
    assert_int_equal(text_common_lines(unseen, written), 1);
}

static void a_shared_template_is_no_resemblance(void **state G_GNUC_UNUSED)
{
    const char *login = "# Handoff\n## Done\nThe token expired early.\n## Next\nMend the clock.\n";

    assert_true(resembles(login, "# Handoff\n## Done\nThe token expired early.\n"));
    assert_false(resembles(
        login, "# Handoff\n## Done\nRefunds round half up now.\n## Next\nExport CSV rows\n"));
    assert_false(resembles(login, ""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distance_counts_removed_and_added_bytes),
        cmocka_unit_test(a_changed_word_is_nearer_than_a_missing_line),
        cmocka_unit_test(by_lines_a_similar_line_is_another_line),
        cmocka_unit_test(a_shared_template_is_no_resemblance),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
