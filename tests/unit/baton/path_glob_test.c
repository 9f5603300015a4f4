#include "test.h"

#include "fs/baton/format/path_glob.h"

#define SEED 1
#define ROUNDS 400

static void assert_overlap(const char *one, const char *other, gboolean expected)
{
    if (path_glob_overlaps(one, other) != expected || path_glob_overlaps(other, one) != expected)
        fail_msg("%s and %s should%s overlap", one, other, expected ? "" : " not");
}

static void patterns_overlap_where_one_file_could_match_both(void **state G_GNUC_UNUSED)
{
    assert_overlap("src/a*", "src/*z.c", TRUE);
    assert_overlap("**/*.c", "docs/", TRUE);
    assert_overlap("**/*.c", "src", TRUE);
    assert_overlap("conf.d", "conf.d/**/x", TRUE);
    assert_overlap("conf.d", "*/x", TRUE);
    assert_overlap("caf?.md", "café.md", TRUE);
    assert_overlap("app/[id]/a.c", "app/[id]", TRUE);
    assert_overlap("src/*.c", "src/*.h", FALSE);
    assert_overlap("src/*.c", "src/deep/a.c", FALSE);
    assert_overlap("**/*.c", "README.md", FALSE);
    assert_overlap("**/*.c", "**/*.h", FALSE);
    assert_overlap("app/[id]/a.c", "app/[slug]/a.c", FALSE);
    assert_overlap("a*b*c", "abxbc", TRUE);
    assert_overlap("a*b*c", "a*d", FALSE);
    assert_overlap("src", "src2", FALSE);
    assert_overlap("[a-c].md", "d.md", FALSE);
}

static void a_files_name_has_no_special_characters(void **state G_GNUC_UNUSED)
{
    assert_false(path_glob_covers("src/a.c", "src/*.c"));
    assert_false(path_glob_covers("src/a.c", "**"));
    assert_true(path_glob_covers("src/", "src/*"));
    assert_true(path_glob_covers("**/a.c", "a.c"));
}

static char *random_pattern(GRand *random)
{
    static const char *const folders[] = {"", "", "a/", "b/", "*/", "**/", "[ab]/"};
    static const char *const ends[] = {"a", "b/", "*", "a*", "a.c", "*.c", "?.h", "[ab].*"};

    const char *first = folders[g_rand_int_range(random, 0, G_N_ELEMENTS(folders))];
    const char *second = folders[g_rand_int_range(random, 0, G_N_ELEMENTS(folders))];
    return g_strconcat(first, second, ends[g_rand_int_range(random, 0, G_N_ELEMENTS(ends))], NULL);
}

/* What lets two claims stand together must never let the hook find both on one file. */
static void two_patterns_that_cover_one_file_overlap(void **state G_GNUC_UNUSED)
{
    static const char *const folders[] = {"", "a/", "b/", "a/a/", "a/b/", "b/a/", "b/b/a/"};
    static const char *const names[] = {"a.c", "b.c", "a.h", "b.h", "ab", "x"};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    guint shared = 0;

    for (guint round = 0; round < ROUNDS; round++) {
        g_autofree char *one = random_pattern(random);
        g_autofree char *other = random_pattern(random);

        for (gsize i = 0; i < G_N_ELEMENTS(folders) * G_N_ELEMENTS(names); i++) {
            g_autofree char *file =
                g_strconcat(folders[i / G_N_ELEMENTS(names)], names[i % G_N_ELEMENTS(names)], NULL);

            if (!path_glob_covers(one, file) || !path_glob_covers(other, file))
                continue;
            assert_overlap(one, other, TRUE);
            shared++;
        }
    }
    assert_true(shared > ROUNDS);
}

static void assert_expands(const char *pattern, const char *expected)
{
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(g_free);

    assert_true(path_glob_expand(pattern, patterns, 10));
    g_ptr_array_add(patterns, NULL);

    g_autofree char *joined = g_strjoinv(" ", (char **)patterns->pdata);
    assert_string_equal(joined, expected);
}

static void braces_without_a_comma_are_part_of_a_name(void **state G_GNUC_UNUSED)
{
    assert_expands("src/{id}/x.{c,h}", "src/{id}/x.c src/{id}/x.h");
    assert_expands("{a,b}/{id}", "a/{id} b/{id}");
    assert_expands("{{id},new}/x", "{id}/x new/x");
    assert_expands("{a,{b,c}d,}.e", "a.e bd.e cd.e .e");
    assert_expands("a}/{b,c}", "a}/b a}/c");
    assert_expands("{a/{b,c}", "{a/b {a/c");
    assert_expands("{a,b", "{a,b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_overlap_where_one_file_could_match_both),
        cmocka_unit_test(braces_without_a_comma_are_part_of_a_name),
        cmocka_unit_test(a_files_name_has_no_special_characters),
        cmocka_unit_test(two_patterns_that_cover_one_file_overlap),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
