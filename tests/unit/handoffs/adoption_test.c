/* Handoffs that were there before the mount, and the project that each is taken to be for. */
#include "fs/control/report.h"
#include "fs/mirror/admit.h"
#include "support/world.h"

static const char *latest_in(struct world *w, const struct checkout *checkout)
{
    return cat(w, world_named(w, checkout->name, checkout), "latest.md");
}

static void project_is_taken_from_the_folder(void **state)
{
    struct world *w = *state;

    adopt(w, "ledger/login.md", "# Login\n", w->now);
    finish_adopting(w);
    assert_lacks(latest_in(w, w->shop), "# Login");
    assert_contains(latest_in(w, w->ledger), "# Login");
}

static void project_is_taken_from_a_labelled_path(void **state)
{
    struct world *w = *state;

    adopt(w, "login.md", "# Login\n\nProject: /src/ledger\n", w->now);
    finish_adopting(w);
    assert_contains(latest_in(w, w->shop), "other projects: ledger 1");
    assert_contains(latest_in(w, w->ledger), "# Login");
}

static void a_project_that_was_missing_is_found_by_the_next_adoption(void **state)
{
    struct world *w = *state;

    adopt(w, "early.md", "# Early\n\nProject: /src/blog\n", w->now);
    finish_adopting(w);
    world_clone(w, "blog", "/src/blog", "main");
    adopt(w, "late.md", "# Late\n\nProject: /src/blog\n", w->now);
    finish_adopting(w);
    assert_contains(world_keep(w, tree_explain(w->folder, "early.md", w->now, NULL)), "named blog");
    assert_contains(world_keep(w, tree_explain(w->folder, "late.md", w->now, NULL)), "/src/blog");
}

static void newest_five_without_a_project_are_for_anyone_and_the_rest_unassigned(void **state)
{
    struct world *w = *state;
    struct caller *reader = world_named(w, "reader", w->shop);

    for (int i = 1; i <= 7; i++) {
        g_autofree char *name = g_strdup_printf("%d.md", i);

        adopt(w, name, "# Notes\n", w->now - i * MINUTE);
    }
    finish_adopting(w);
    assert_contains(cat(w, reader, "latest.md"), "unassigned: 2\n");
    assert_string_equal(list(w, reader, ""),
                        "1_done.md 2_done.md 3_done.md 4_done.md 5_done.md 6.md 7.md");
    cat(w, reader, "7.md");
    assert_true(exists(w, reader, "7_done.md"));
}

static void plain_latest_is_adopted_as_a_handoff(void **state)
{
    struct world *w = *state;

    adopt(w, "latest.md", "# Login\n", w->now - DAY);
    finish_adopting(w);
    assert_string_equal(stored_path(w, ".md"), "2023-12-31_000000_login.md");
    assert_contains(latest_in(w, w->ledger), "# Login");
}

static void plain_latest_that_copies_a_handoff_is_not_adopted_twice(void **state)
{
    struct world *w = *state;

    adopt(w, "a.md", "# Login\n", w->now);
    adopt(w, "latest.md", "# Login\n", w->now);
    finish_adopting(w);
    assert_stored(w, "a.md");
}

static void outside_write_displaces_a_handoff_that_was_never_copied(void **state)
{
    struct world *w = *state;

    put(w, world_named(w, "a", w->ledger), "login.md", "# Inside\n");
    adopt(w, "login.md", "# Outside\n", w->now);
    finish_adopting(w);
    assert_string_equal(stored_text(w, "login-2.md"), "# Inside\n");
    assert_string_equal(stored_text(w, "login.md"), "# Outside\n");
}

static void outside_file_is_kept_beside_a_folder_of_its_name(void **state)
{
    struct world *w = *state;

    put(w, world_named(w, "a", w->ledger), "notes/login.md", "# Login\n");
    adopt(w, "notes", "outside\n", w->now);
    assert_stored(w, "notes-2 notes/login.md");
}

static void adopt_folder(struct world *w, const char *path, const char *copied)
{
    g_autoptr(GBytes) base = copied ? bytes_from_text(copied) : NULL;
    struct tree_import change = {path, S_IFDIR | 0755, NULL, w->now, base, NULL};

    assert_true(db_begin(w->db, DB_RELAXED, NULL));
    assert_true(db_end(w->db, tree_import(w->folder, &change, w->now, NULL), NULL));
}

static void outside_folder_replaces_a_file_only_if_that_was_copied(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", w->ledger);

    put(w, a, "copied", "old\n");
    put(w, a, "unseen", "new\n");
    adopt_folder(w, "copied", "old\n");
    adopt_folder(w, "unseen", NULL);
    assert_stored(w, "unseen-2");
    assert_true(S_ISDIR(stat_of(w, a, "unseen").mode));
}

static void names_that_the_mount_would_hide_are_refused(void **state)
{
    struct world *w = *state;

    assert_int_equal(tree_admit(w->folder, ".baton", S_IFDIR | 0755, NULL), TREE_REFUSE);
    assert_int_equal(tree_admit(w->folder, "a/latest.md", S_IFDIR | 0755, NULL), TREE_REFUSE);
    assert_int_equal(tree_admit(w->folder, "latest.md", S_IFLNK | 0777, NULL), TREE_IGNORE);
    assert_int_equal(tree_admit(w->folder, "a/.baton", S_IFREG | 0644, NULL), TREE_ADMIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        handoffs_test(project_is_taken_from_the_folder),
        handoffs_test(project_is_taken_from_a_labelled_path),
        handoffs_test(a_project_that_was_missing_is_found_by_the_next_adoption),
        handoffs_test(newest_five_without_a_project_are_for_anyone_and_the_rest_unassigned),
        handoffs_test(plain_latest_is_adopted_as_a_handoff),
        handoffs_test(plain_latest_that_copies_a_handoff_is_not_adopted_twice),
        handoffs_test(outside_write_displaces_a_handoff_that_was_never_copied),
        handoffs_test(outside_file_is_kept_beside_a_folder_of_its_name),
        handoffs_test(outside_folder_replaces_a_file_only_if_that_was_copied),
        handoffs_test(names_that_the_mount_would_hide_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
