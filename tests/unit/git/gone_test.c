#include "store/git/gone.h"

#include "fs/history/gone_files.h"
#include "store/base/bytes.h"
#include "support/scene.h"

#define PATIENCE_US (60 * G_TIME_SPAN_SECOND)

/* In the repository "app". `add` makes files unlike any other, and `ci` commits everything. */
static void in_app(struct scene *scene, const char *script)
{
    scene_run(scene,
              "add() { for f; do mkdir -p $(dirname $f); echo $f | sha256sum >$f; done; }\n"
              "ci() { git add -A && git commit -qm change; }\n"
              "(cd app && %s)",
              script);
}

static void make_app(struct scene *scene, const char *options)
{
    scene_run(scene, "rm -rf app && git init -q app %s", options);
    in_app(scene, "add src/auth.c src/old.c src/util.c lib/util.c Makefile tools/build && ci");
}

static int setup(void **state)
{
    scene_setup(state);
    scene_run(*state,
              "printf '[user]\\nname=T\\nemail=t@example.org\\n[init]\\ndefaultBranch=main\\n"
              "[protocol]\\nallow=always\\n' > ~/.gitconfig");
    make_app(*state, "");
    return 0;
}

/* "" for no remark. Sets `*is_whole`. */
static char *remark_within(struct scene *scene, const char *shown, const char *note,
                           gint64 patience, gboolean *is_whole)
{
    g_autoptr(Checkout) checkout = checkout_find(scene_path(scene, "app"), scene->home);
    g_autoptr(RepoQuery) query = repo_query_new(checkout, "");
    g_autoptr(GPtrArray) mounts = g_ptr_array_new();
    g_autoptr(GBytes) part = bytes_from_text(shown), whole = bytes_from_text(note);
    struct uncommitted_scope scope = {checkout->root, mounts, g_get_monotonic_time() + patience};

    gone_files_ask(query, 1, part, whole);
    *is_whole = gone_find_all(&scope, query->head, query->gone);
    query->answered = TRUE;

    char *remark = gone_files_remark(query, 1);
    return remark ? remark : g_strdup("");
}

#define assert_part_remark(scene, shown, note, expected)                                    \
    do {                                                                                    \
        gboolean is_whole_;                                                                 \
        g_autofree char *got_ = remark_within(scene, shown, note, PATIENCE_US, &is_whole_); \
        assert_true(is_whole_);                                                             \
        assert_string_equal(got_, expected);                                                \
    } while (0)

#define assert_remark(scene, note, expected) assert_part_remark(scene, note, note, expected)

static void only_files_that_the_repository_had_are_gone(void **state)
{
    const char *note = "See `src/auth.c:12`, src/old.c, src/util.c, never/was.c and Node.js.";

    assert_remark(*state, note, "");
    in_app(*state, "git mv src/auth.c src/login.c && git rm -q src/old.c && ci");
    assert_remark(*state, note, "src/auth.c is now src/login.c; src/old.c has been deleted");
    assert_remark(*state, "other/auth.c, oauth.c and th.c", "");
}

static void a_chain_is_followed_to_its_end(void **state)
{
    in_app(*state, "git mv src/auth.c b.c && ci && git mv b.c c.c && ci");
    assert_remark(*state, "src/auth.c", "src/auth.c is now c.c");
    in_app(*state, "add b.c && ci && git mv c.c d.c && ci");
    assert_remark(*state, "src/auth.c", "src/auth.c is now d.c");
    in_app(*state, "git rm -q d.c && ci");
    assert_remark(*state, "src/auth.c", "src/auth.c has been deleted");
}

static void a_file_that_is_back_is_not_gone(void **state)
{
    in_app(*state, "git mv src/auth.c b.c && git rm -q src/old.c && ci && git mv b.c src/auth.c && "
                   "ci && add src/old.c");
    assert_remark(*state, "src/auth.c, src/old.c and old.c", "");
}

static void a_bare_name_is_gone_only_with_its_last_file(void **state)
{
    in_app(*state, "git rm -q src/util.c tools/build && git mv Makefile lib && ci");
    assert_remark(*state, "util.c, the Makefile and `build`", "");
    assert_remark(*state, "src/util.c", "src/util.c has been deleted");
    in_app(*state, "git mv lib/util.c lib/text.c && ci");
    assert_remark(*state, "util.c, or lib/util.c", "lib/util.c is now lib/text.c");
}

static void a_note_that_names_the_new_file_needs_no_remark(void **state)
{
    in_app(*state, "git mv src/auth.c src/login.c && git mv src/old.c lib && ci");
    assert_remark(*state, "src/auth.c became src/login.c", "");
    assert_part_remark(*state, "src/auth.c", "src/auth.c\n\nNow login.c", "");
    assert_part_remark(*state, "README.md", "README.md\n\nsrc/auth.c", "");
    assert_remark(*state, "src/old.c, or old.c", "src/old.c is now lib/old.c");
}

static void whole_paths_count_and_names_stay_text(void **state)
{
    g_autofree char *note = g_strconcat(scene_path(*state, "app/src/auth.c"), " /src/old.c", NULL);

    in_app(*state, "git mv src/auth.c \"$(printf 'a b\\n\\033.c')\" && git rm -q src/old.c && ci");
    assert_remark(*state, note, "src/auth.c is now a b\\x0a\\x1b.c");
}

static void uncommitted_changes_count(void **state)
{
    const char *note = "src/auth.c src/old.c lib/util.c";

    assert_remark(*state, note, "");
    in_app(*state, "git mv src/auth.c a.c && mv src/old.c b.c && rm lib/util.c");
    assert_remark(*state, note,
                  "src/auth.c is now a.c; src/old.c is now b.c; lib/util.c has been deleted");
    in_app(*state, "git reset -q --hard");
    assert_remark(*state, note, "");
}

static void another_branch_leaves_no_trace_until_it_is_merged(void **state)
{
    in_app(*state, "git checkout -qb side && add x.c && ci && git mv x.c y.c && ci");
    assert_remark(*state, "x.c", "x.c is now y.c");
    in_app(*state, "git checkout -q main");
    assert_remark(*state, "x.c y.c", "");
    in_app(*state, "git merge -q --no-ff -m merge side");
    assert_remark(*state, "x.c", "x.c is now y.c");
}

static void another_repository_at_the_same_path_starts_afresh(void **state)
{
    in_app(*state, "add x.c && ci && git rm -q x.c && ci");
    assert_remark(*state, "x.c", "x.c has been deleted");
    make_app(*state, "--object-format=sha256");
    in_app(*state, "git mv src/auth.c src/login.c && ci");
    assert_remark(*state, "x.c src/auth.c", "src/auth.c is now src/login.c");
}

static void what_a_sparse_checkout_leaves_out_is_not_gone(void **state)
{
    in_app(*state, "git mv src/auth.c lib/login.c && ci && git sparse-checkout set src");
    assert_remark(*state, "lib/util.c src/auth.c", "src/auth.c is now lib/login.c");
}

static void a_partial_clone_says_no_more_than_it_knows(void **state)
{
    in_app(*state, "git mv src/auth.c a.c && git mv src/old.c b.c && echo >>b.c && ci && "
                   "git config uploadpack.allowFilter true");
    scene_run(*state, "mv app far && git clone -q --filter=blob:none \"file://$PWD/far\" app");
    assert_remark(*state, "src/auth.c src/old.c",
                  "src/auth.c is now a.c; src/old.c has been deleted or renamed");
}

static void a_long_history_is_read_on_after_its_asker_has_left(void **state)
{
    gboolean is_whole;

    in_app(*state, "git mv src/auth.c a.c && ci && for i in $(seq 1500); do "
                   "printf 'commit refs/heads/main\\ncommitter T <t@example.org> 2000000000 +0000"
                   "\\ndata 0\\n'; [ $i != 1 ] || echo 'from main^0'; done | "
                   "git fast-import --quiet && git mv a.c b.c && ci");
    g_free(remark_within(*state, "src/auth.c", "", 0, &is_whole));
    assert_false(is_whole);
    assert_remark(*state, "src/auth.c", "src/auth.c is now b.c");
}

static void a_long_note_is_read_to_its_end_but_for_links_to_notes(void **state)
{
    g_autoptr(GString) note = g_string_new("\xef\xbb\xbf- [Guide](guide.md)\r\n");

    for (int i = 0; i < 500; i++)
        g_string_append_printf(note, "- never%d.c\r\n", i);
    g_string_append(note, "- src/old.c\r\n");
    in_app(*state, "add docs/guide.md && ci && git rm -q docs/guide.md src/old.c && ci");
    assert_remark(*state, note->str, "src/old.c has been deleted");
    assert_remark(*state, "See guide.md", "docs/guide.md has been deleted");
}

static void git_is_not_run_again_while_nothing_changes(void **state)
{
    g_autofree char *path = g_strdup(g_getenv("PATH"));

    /* An index that has only just been written could change again unseen. */
    in_app(*state, "git mv src/auth.c a.c && ci && sleep 0.1");
    assert_remark(*state, "src/util.c", "");
    g_setenv("PATH", "/nowhere", TRUE);
    assert_remark(*state, "never/was.c src/auth.c", "src/auth.c is now a.c");
    g_setenv("PATH", path, TRUE);
}

#define gone_test(test) cmocka_unit_test_setup_teardown(test, setup, scene_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        gone_test(only_files_that_the_repository_had_are_gone),
        gone_test(a_chain_is_followed_to_its_end),
        gone_test(a_file_that_is_back_is_not_gone),
        gone_test(a_bare_name_is_gone_only_with_its_last_file),
        gone_test(a_note_that_names_the_new_file_needs_no_remark),
        gone_test(whole_paths_count_and_names_stay_text),
        gone_test(a_long_note_is_read_to_its_end_but_for_links_to_notes),
        gone_test(git_is_not_run_again_while_nothing_changes),
        gone_test(uncommitted_changes_count),
        gone_test(another_branch_leaves_no_trace_until_it_is_merged),
        gone_test(another_repository_at_the_same_path_starts_afresh),
        gone_test(what_a_sparse_checkout_leaves_out_is_not_gone),
        gone_test(a_partial_clone_says_no_more_than_it_knows),
        gone_test(a_long_history_is_read_on_after_its_asker_has_left),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
