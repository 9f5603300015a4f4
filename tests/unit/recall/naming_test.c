#include "fs/recall/naming.h"

#include "test.h"

/* "whole", the short name by which the text names the file of the worktree, or "no". */
static void assert_named(const char *inside, const char *text, const char *how)
{
    g_autofree char *path = g_strconcat("/home/ann/side/", inside, NULL);
    g_auto(NamedFile) file = {0};
    const char *short_name;

    named_file_init(&file, path, "/home/ann/side", "/home/ann/app", "/home/ann");
    if (!named_file_find(&file, text, &short_name))
        assert_string_equal("no", how);
    else
        assert_string_equal(short_name ? short_name : "whole", how);
}

static void a_file_is_named_in_many_ways(void **state G_GNUC_UNUSED)
{
    static const char *const texts[] = {
        "See src/db/auth.c.",  "(./src/db/auth.c:12)",         "在src/db/auth.c里",
        "~/app/src/db/auth.c", "/home/ann/side/src/db/auth.c", "lib/auth.c and `src/db/auth.c`",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_named("src/db/auth.c", texts[i], "whole");
    assert_named("src/db/auth.c", "in db/auth.c", "db/auth.c");
    assert_named("src/db/auth.c", "auth.c's lock", "auth.c");
    assert_named("my docs/a b.md", "see my docs/a b.md", "whole");
    assert_named("Makefile", "the Makefile is", "whole");
    assert_named("bin/build", "run `build` first", "build");
}

static void other_files_and_plain_words_do_not_name_it(void **state G_GNUC_UNUSED)
{
    static const char *const texts[] = {
        "lib/auth.c",  "vendor/src/db/auth.c", "oauth.c",   "auth.cpp",
        "auth.c.orig", "test_auth.c",          "../auth.c", "~/shop/src/db/auth.c",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_named("src/db/auth.c", texts[i], "no");
    assert_named("bin/build", "build it first", "no");
    assert_named("env", "copy .env", "no");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_named_in_many_ways),
        cmocka_unit_test(other_files_and_plain_words_do_not_name_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
