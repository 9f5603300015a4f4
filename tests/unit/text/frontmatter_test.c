#include "test.h"

#include "store/text/frontmatter.h"
#include "store/text/lines.h"
#include "support/samples.h"

static void assert_field_of(GBytes *text, const char *key, const char *expected)
{
    g_autoptr(GArray) lines = lines_split(text);
    g_autoptr(GHashTable) fields = frontmatter_read(lines);
    const char *value = g_hash_table_lookup(fields, key);

    assert_string_equal(value ? value : "(absent)", expected);
}

static void assert_field(const char *yaml, const char *key, const char *expected)
{
    g_autofree char *text = g_strconcat("---\n", yaml, "\n---\nbody: text\n", NULL);
    g_autoptr(GBytes) bytes = bytes_from_text(text);

    assert_field_of(bytes, key, expected);
}

static void yaml_scalars_are_read_in_every_style(void **state G_GNUC_UNUSED)
{
    assert_field("Name: \"a\\u00e9: b\"", "name", "aé: b");
    assert_field("name: >\n  one\n  two", "name", "one two");
    assert_field("name: null", "name", "");
    assert_field("metadata: {tags: [a, b], type: user}", "metadata.type", "user");
}

static void fields_of_lists_deep_mappings_and_the_body_are_left_out(void **state G_GNUC_UNUSED)
{
    assert_field("steps:\n  - type: a", "type", "(absent)");
    assert_field("a:\n  metadata:\n    type: b", "metadata.type", "(absent)");
    assert_field("name: a", "body", "(absent)");
}

static void invalid_yaml_is_read_by_line(void **state G_GNUC_UNUSED)
{
    const char *yaml = "name: `make` rules: all\n  of them\nmetadata:\n\ttype: 'user'\n"
                       "description: >-\n  Note: folded\n";

    assert_field(yaml, "name", "`make` rules: all of them");
    assert_field(yaml, "metadata.type", "user");
    assert_field(yaml, "description", "Note: folded");
    assert_field("name:joined", "name", "joined");
}

static void endless_nesting_does_not_hide_other_fields(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = sample_repeating("---\nx: ", "[", 100000, "\nname: a\n---\n");

    assert_field_of(text, "name", "a");
}

static void an_unclosed_fence_is_not_frontmatter(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = bytes_from_text("---\nname: a\n");

    assert_field_of(text, "name", "(absent)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(yaml_scalars_are_read_in_every_style),
        cmocka_unit_test(fields_of_lists_deep_mappings_and_the_body_are_left_out),
        cmocka_unit_test(invalid_yaml_is_read_by_line),
        cmocka_unit_test(endless_nesting_does_not_hide_other_fields),
        cmocka_unit_test(an_unclosed_fence_is_not_frontmatter),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
