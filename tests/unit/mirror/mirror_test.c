#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/base/limits.h"
#include "store/plain/file.h"
#include "support/mirror_fixture.h"

#define SAMPLE                                                                           \
    "mkdir -p d/e empty; printf one > a; printf '\\0\\377' > d/e/bin; ln -s ../a d/l;"   \
    "echo '# Plan' > plan.md; touch d/nothing; chmod 400 a; chmod 555 d/e; chmod 750 .;" \
    "touch -h -d '2001-02-03 04:05:06.789' a d/l d/e d ."

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
gboolean __real_plain_read(int root, const char *path, struct plain_file *file, GError **error);
gboolean __wrap_plain_read(int root, const char *path, struct plain_file *file, GError **error);

/* A file of this name goes between being listed and being read. */
gboolean __wrap_plain_read(int root, const char *path, struct plain_file *file, GError **error)
{
    if (g_str_equal(path, "fleeting"))
        unlinkat(root, path, 0);
    return __real_plain_read(root, path, file, error);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void run_until_up_to_date(struct fixture *f)
{
    while (!mirror_is_up_to_date(f->mirror))
        g_main_context_iteration(NULL, TRUE);
}

static void adoption_leaves_the_folder_untouched(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, SAMPLE);
    g_autofree char *before = scratch_describe(f->disk);
    for (int mount = 0; mount < 2; mount++) {
        fixture_adopt(f);
        assert_true(mirror_is_up_to_date(f->mirror));
        fixture_stop(f);
    }
    g_autofree char *after = scratch_describe(f->disk);
    assert_string_equal(after, before);
    assert_tree(f, "a=one d/ d/e/ d/e/bin= d/l->../a d/nothing= empty/ plan.md=# Plan\n ");
}

static void change_while_stopped(struct fixture *f, const char *script)
{
    fixture_stop(f);
    scratch_run(f->disk, script);
    fixture_adopt(f);
}

static void only_a_folder_that_is_found_empty_is_refilled(void **state)
{
    struct fixture *f = *state;

    change_while_stopped(f, "mkdir d; printf one >a; printf two >d/b");
    change_while_stopped(f, "rm -r ./*");
    assert_settles_on(f, "a=one d/ d/b=two ");
    change_while_stopped(f, "rm -r d");
    assert_settles_on(f, "a=one ");
    change_while_stopped(f, "mv a b");
    assert_settles_on(f, "b=one ");
    change_while_stopped(f, "rm b; printf new >c");
    assert_settles_on(f, "c=new ");
}

static void a_dry_run_never_writes(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, "printf one > a; touch " TEMPORARY_PREFIX "left");
    g_autofree char *before = scratch_describe(f->disk);
    fixture_write(f, "b", "two");
    fixture_start(f, MIRROR_DRY_RUN);
    fixture_reach(f, MIRROR_COMPLETE);
    g_autofree char *after = scratch_describe(f->disk);
    assert_string_equal(after, before);
    assert_tree(f, "a=one b=two ");
}

static void a_folder_that_cannot_be_adopted_whole_is_not_adopted_at_all(void **state)
{
    static const char *const obstacles[] = {
        "mkfifo z",
        "truncate -s 65M z",
        "touch z; chmod 0 z",
        "mkdir -m 0 z",
        "mkdir -p $(seq 70 | sed s/.*/z/ | paste -sd/)",
    };
    struct fixture *f = *state;

    scratch_run(f->disk, "seq 100 | xargs touch");
    for (gsize i = 0; i < G_N_ELEMENTS(obstacles); i++) {
        scratch_run(f->disk, obstacles[i]);
        fixture_start(f, MIRROR_BOTH_WAYS);
        g_autofree char *message = fixture_try(f, MIRROR_ADOPTED);
        assert_non_null(message);
        assert_contains(message, "disk/z");
        assert_tree(f, "");
        fixture_stop(f);
        scratch_run(f->disk, "chmod 700 z; rm -r z");
    }
}

static void a_file_that_vanishes_does_not_fail_an_adoption(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, "printf one > a; printf two > fleeting");
    fixture_adopt(f);
    assert_settles_on(f, "a=one ");
}

static void a_later_obstacle_is_reported_and_left_alone(void **state)
{
    struct fixture *f = *state;

    fixture_adopt(f);
    scratch_run(f->disk, "mkfifo pipe; printf one > z");
    fixture_reach(f, MIRROR_COMPLETE);
    assert_tree(f, "z=one ");
    assert_contains(mirror_problem(f->mirror), "disk/pipe");

    fixture_write(f, "pipe", "two");
    g_autofree char *message = fixture_try(f, MIRROR_COMPLETE);
    assert_non_null(message);
    scratch_run(f->disk, "test -p pipe; rm pipe");
    assert_settles_on(f, "pipe=two z=one ");
}

static void commits_are_copied_without_being_asked(void **state)
{
    struct fixture *f = *state;

    fixture_adopt(f);
    fixture_mkdir(f, "d");
    fixture_write(f, "d/a", "one");
    run_until_up_to_date(f);
    assert_prints(f->disk, "cat d/a", "one");
}

static void commits_that_never_pause_are_copied_too(void **state)
{
    struct fixture *f = *state;
    g_autofree char *copy = g_build_filename(f->disk, "a", NULL);

    fixture_adopt(f);
    while (!g_file_test(copy, G_FILE_TEST_EXISTS)) {
        fixture_write(f, "a", "one");
        g_main_context_iteration(NULL, FALSE);
    }
    assert_settles_on(f, "a=one ");
}

static void a_passing_outside_writer_is_neither_overruled_nor_reported(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, "printf old > a");
    fixture_adopt(f);
    int fd = scratch_open(f->disk, "a", O_WRONLY);
    fixture_write(f, "a", "new");
    g_autofree char *message = fixture_try(f, MIRROR_COPIED);
    assert_contains(message, "open for writing");
    assert_null(mirror_problem(f->mirror));
    assert_false(mirror_is_up_to_date(f->mirror));
    close(fd);
    fixture_reach(f, MIRROR_COPIED);
    assert_prints(f->disk, "cat *", "new");
}

static void outside_changes_are_news_until_taken_in(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, "mkdir d; printf one > d/a; printf two > b");
    fixture_adopt(f);
    assert_false(mirror_has_news(f->mirror));
    scratch_run(f->disk, "mv d e; rm b");
    assert_true(mirror_has_news(f->mirror));
    fixture_reach(f, MIRROR_TAKEN_IN);
    assert_false(mirror_has_news(f->mirror));
    assert_tree(f, "e/ e/a=one ");

    scratch_run(f->disk, "printf ONE > e/a");
    fixture_reach(f, MIRROR_TAKEN_IN);
    assert_tree(f, "e/ e/a=ONE ");
}

static void an_edit_that_keeps_size_and_mtime_is_seen(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, "printf one > a; touch -d @5 a");
    fixture_adopt(f);
    fixture_stop(f);
    scratch_run(f->disk, "printf two > a; touch -d @5 a");
    fixture_adopt(f);
    assert_settles_on(f, "a=two ");
}

static void more_events_than_the_kernel_queues_are_not_lost(void **state)
{
    struct fixture *f = *state;

    fixture_adopt(f);
    scratch_run(f->disk, "for i in $(seq 9000); do : > a; : > b; done; printf last > c");
    assert_settles_on(f, "a= b= c=last ");
}

static void an_outside_delete_loses_to_an_uncopied_write(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, "mkdir d; printf one > d/a; printf two > d/b");
    fixture_adopt(f);
    fixture_write(f, "d/a", "new");
    scratch_run(f->disk, "rm -r d");
    assert_settles_on(f, "d/ d/a=new ");
}

static void an_uncopied_delete_is_undone_only_by_new_bytes(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, "mkdir d; printf old | tee kept touched > d/edited");
    fixture_adopt(f);
    fixture_stop(f);
    fixture_remove(f, "kept");
    fixture_remove(f, "touched");
    fixture_remove(f, "d/edited");
    fixture_remove(f, "d");
    scratch_run(f->disk, "touch touched; printf new > d/edited");
    fixture_adopt(f);
    assert_settles_on(f, "d/ d/edited=new ");
}

static void types_change_in_both_directions(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, "mkdir -p a/sub; touch a/sub/x b");
    fixture_adopt(f);
    fixture_remove(f, "a/sub/x");
    fixture_remove(f, "a/sub");
    fixture_remove(f, "a");
    fixture_write(f, "a", "file");
    fixture_remove(f, "b");
    fixture_mkdir(f, "b");
    fixture_write(f, "b/y", "inside");
    assert_settles_on(f, "a=file b/ b/y=inside ");

    scratch_run(f->disk, "rm -r a b; mkdir a; touch a/x; ln -s a b");
    assert_settles_on(f, "a/ a/x= b->a ");
}

static void a_link_that_the_mount_hides_goes_with_its_folder(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, "mkdir d; ln -s x d/latest.md");
    fixture_adopt(f);
    assert_prints(f->disk, "readlink d/latest.md", "x\n");
    fixture_remove(f, "d");
    assert_settles_on(f, "");
}

static void a_file_open_for_writing_is_not_replaced_under_its_writer(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, "printf old > a");
    fixture_adopt(f);
    int fd = scratch_open(f->disk, "a", O_WRONLY);
    fixture_write(f, "a", "new");
    while (!mirror_problem(f->mirror))
        g_main_context_iteration(NULL, TRUE);
    assert_prints(f->disk, "cat a", "old");
    close(fd);
    run_until_up_to_date(f);
    assert_prints(f->disk, "cat a", "new");

    fd = scratch_open(f->disk, "a", O_WRONLY);
    fixture_write(f, "a", "last");
    fixture_reach(f, MIRROR_COMPLETE);
    assert_int_equal(write(fd, "late", 4), 4);
    close(fd);
    assert_prints(f->disk, "cat a recovered-*", "lastlate");
}

static gpointer close_soon(gpointer fd)
{
    g_usleep(50 * G_TIME_SPAN_MILLISECOND);
    close(*(int *)fd);
    return NULL;
}

static void the_last_copy_waits_for_a_writer_that_is_about_to_close(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, "printf old > a");
    fixture_adopt(f);
    int fd = scratch_open(f->disk, "a", O_WRONLY);
    fixture_write(f, "a", "new");
    GThread *writer = g_thread_new("writer", close_soon, &fd);
    fixture_reach(f, MIRROR_COMPLETE);
    g_thread_join(writer);
    assert_prints(f->disk, "cat *", "new");
}

static void files_closed_to_their_owner_are_no_obstacle_to_the_next_mount(void **state)
{
    struct fixture *f = *state;
    struct tree_call call = fixture_call(f);

    fixture_adopt(f);
    fixture_mkdir(f, "d");
    fixture_write(f, "d/a", "one");
    fixture_write(f, "b", "two");
    assert_true(tree_set_attributes(&call, "d", (struct tree_attributes){S_IFDIR, SECOND}, NULL));
    assert_true(tree_set_attributes(&call, "b", (struct tree_attributes){S_IFREG, SECOND}, NULL));
    fixture_reach(f, MIRROR_COMPLETE);
    fixture_stop(f);
    fixture_adopt(f);
    assert_tree(f, "b=two d/ d/a=one ");
    assert_prints(f->disk, "stat -c %a b d", "0\n0\n");
}

static void a_folder_larger_than_any_batch_goes_both_ways(void **state)
{
    struct fixture *f = *state;
    struct tree_call call = fixture_call(f);

    scratch_run(f->disk, "mkdir d; cd d; seq 4200 | xargs touch; mkdir ../e; mv 1?? ../e");
    fixture_adopt(f);
    fixture_stop(f);
    assert_true(tree_rename(&call, "e", "f", 0, NULL));
    scratch_run(f->disk, "rm d/999");
    fixture_adopt(f);
    assert_prints(f->disk, "ls; ls d | wc -l; ls f | wc -l", "d\nf\n4099\n100\n");
    g_autofree char *tree = fixture_tree(f);
    assert_lacks(tree, "d/999=");
}

static void the_folder_is_followed_when_it_moves(void **state)
{
    struct fixture *f = *state;

    fixture_adopt(f);
    scratch_run(f->top, "mv disk moved");
    fixture_write(f, "a", "one");
    fixture_reach(f, MIRROR_COMPLETE);
    assert_prints(f->top, "cat moved/a", "one");
    g_autofree char *path = mirror_current_path(f->mirror);
    assert_true(g_str_has_suffix(path, "/moved"));
    scratch_run(f->top, "rm -r moved");
    assert_null(mirror_current_path(f->mirror));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(adoption_leaves_the_folder_untouched),
        fixture_test(only_a_folder_that_is_found_empty_is_refilled),
        fixture_test(a_dry_run_never_writes),
        fixture_test(a_folder_that_cannot_be_adopted_whole_is_not_adopted_at_all),
        fixture_test(a_file_that_vanishes_does_not_fail_an_adoption),
        fixture_test(a_later_obstacle_is_reported_and_left_alone),
        fixture_test(commits_are_copied_without_being_asked),
        fixture_test(commits_that_never_pause_are_copied_too),
        fixture_test(a_passing_outside_writer_is_neither_overruled_nor_reported),
        fixture_test(outside_changes_are_news_until_taken_in),
        fixture_test(an_edit_that_keeps_size_and_mtime_is_seen),
        fixture_test(more_events_than_the_kernel_queues_are_not_lost),
        fixture_test(an_outside_delete_loses_to_an_uncopied_write),
        fixture_test(an_uncopied_delete_is_undone_only_by_new_bytes),
        fixture_test(types_change_in_both_directions),
        fixture_test(a_link_that_the_mount_hides_goes_with_its_folder),
        fixture_test(a_file_open_for_writing_is_not_replaced_under_its_writer),
        fixture_test(the_last_copy_waits_for_a_writer_that_is_about_to_close),
        fixture_test(files_closed_to_their_owner_are_no_obstacle_to_the_next_mount),
        fixture_test(a_folder_larger_than_any_batch_goes_both_ways),
        fixture_test(the_folder_is_followed_when_it_moves),
    };

    scratch_drop_root();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
