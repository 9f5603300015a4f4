#include "test.h"

#include "store/text/frontmatter.h"
#include "store/text/lines.h"
#include "store/text/utf8.h"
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
    g_autoptr(GPtrArray) samples = samples_of(text);

    for (guint i = 0; i < samples->len; i++) {
        g_autoptr(GBytes) decoded = text_decode(samples->pdata[i], NULL);

        assert_field_of(decoded, key, expected);
    }
}

static void yaml_scalars_are_read_in_every_style(void **state G_GNUC_UNUSED)
{
    assert_field("Name: \"a\\u00e9: b\"", "name", "aé: b");
    assert_field("name: >\n  one\n  two", "name", "one two");
    assert_field("name: null", "name", "");
    assert_field("metadata: {tags: [a, b], type: user}", "metadata.type", "user");
}

static void prose_is_taken_as_it_stands(void **state G_GNUC_UNUSED)
{
    static const char *const values[] = {
        "Fix: use pnpm",    "PR #41 broke it",       "#41 broke it",      "use the # sign",
        "[WIP] the parser", "\"Done\" means \"in\"", "'tis the rule",     "*.md & @ann: 100%",
        "> 5 s is slow",    "{name} is filled in",   "C:\\new is a path", "-",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(values); i++) {
        g_autofree char *yaml = g_strdup_printf("description: %s\ntype: user", values[i]);

        assert_field(yaml, "description", values[i]);
        assert_field(yaml, "type", "user");
    }
    assert_field("description:\n  Fix: use pnpm", "description", "Fix: use pnpm");
}

static void quotes_and_their_escapes_are_taken_off(void **state G_GNUC_UNUSED)
{
    assert_field("name: 'it''s #1'", "name", "it's #1");
    assert_field("name: ''", "name", "");
    assert_field("name: \"say \\\"hi\\\"\\nor \\\\ \\xE9\"", "name", "say \"hi\" or \\ é");
    assert_field("name: \"C:\\Users\\u0000\"", "name", "C:\\Users\\u0000");
    assert_field("\"name\": \"one\n  two\"", "name", "one two");
    assert_field("name: |-\n  \"one\"\n\n  two\ntype: a", "name", "\"one\" two");
}

static void comments_are_no_part_of_a_value(void **state G_GNUC_UNUSED)
{
    assert_field("pinned: true  # for now", "pinned", "true");
    assert_field("name: \"a b\" # c", "name", "a b");
    assert_field("name: a b\n# c\ntype: d", "name", "a b");
    assert_field("metadata: # a\n# b\n\n  type: user", "metadata.type", "user");
}

static void fields_of_lists_deep_mappings_and_the_body_are_left_out(void **state G_GNUC_UNUSED)
{
    assert_field("steps:\n  - type: a", "type", "(absent)");
    assert_field("steps:\n- name: a\n  type: b", "type", "(absent)");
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
        cmocka_unit_test(prose_is_taken_as_it_stands),
        cmocka_unit_test(quotes_and_their_escapes_are_taken_off),
        cmocka_unit_test(comments_are_no_part_of_a_value),
        cmocka_unit_test(fields_of_lists_deep_mappings_and_the_body_are_left_out),
        cmocka_unit_test(invalid_yaml_is_read_by_line),
        cmocka_unit_test(endless_nesting_does_not_hide_other_fields),
        cmocka_unit_test(an_unclosed_fence_is_not_frontmatter),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
