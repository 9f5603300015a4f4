#include <fcntl.h>
#include <unistd.h>

#include "store/base/limits.h"
#include "store/plain/batch.h"
#include "support/scratch.h"

#define FILE_MODE (S_IFREG | 0644)

struct bench {
    char *folder;
    struct plain_batch batch;
    gint cancelled;
};

static int setup(void **state)
{
    struct bench *bench = *state = g_new0(struct bench, 1);

    bench->folder = scratch_new();
    bench->batch.root = scratch_open(bench->folder, "", O_RDONLY);
    bench->batch.changes = g_ptr_array_new_with_free_func((GDestroyNotify)plain_change_free);
    bench->batch.cancelled = &bench->cancelled;
    return 0;
}

static int teardown(void **state)
{
    struct bench *bench = *state;

    close(bench->batch.root);
    g_ptr_array_unref(bench->batch.changes);
    scratch_free(bench->folder);
    g_free(bench);
    return 0;
}

/* A change that expects what is there now. */
static struct plain_change *add(struct bench *bench, const char *path, guint32 mode,
                                const char *text)
{
    struct plain_change *change = g_new0(struct plain_change, 1);

    change->path = g_strdup(path);
    change->mode = mode;
    change->mtime = 1000 * SECOND + 5;
    change->content = text ? bytes_from_text(text) : NULL;
    plain_stat(bench->batch.root, path, &change->expected, NULL);
    g_ptr_array_add(bench->batch.changes, change);
    return change;
}

static int code_of(const struct plain_change *change)
{
    return change->error ? change->error->code : 0;
}

static void a_file_reads_back_with_its_attributes_and_signature(void **state)
{
    struct bench *bench = *state;
    struct plain_change *change = add(bench, "a", S_IFREG | 0440, "text");
    struct plain_file file = {0};

    change->mtime = -SECOND - 7;
    plain_batch_apply(&bench->batch);
    assert_true(plain_read(bench->batch.root, "a", &file, NULL));
    assert_bytes_equal(file.content, "text");
    assert_int_equal(file.stat.mode, S_IFREG | 0440);
    assert_true(file.stat.mtime == -SECOND - 7);
    assert_true(plain_stat_matches(&change->result, &file.stat));
    plain_file_clear(&file);
}

static void what_changed_meanwhile_is_neither_replaced_nor_removed(void **state)
{
    struct bench *bench = *state;

    scratch_run(bench->folder, "printf old | tee replaced > removed; mkdir folder");
    add(bench, "made", FILE_MODE, "ours");
    add(bench, "replaced", FILE_MODE, "ours");
    add(bench, "removed", 0, NULL);
    add(bench, "folder", 0, NULL);
    scratch_run(bench->folder, "printf theirs | tee made replaced removed > folder/new");

    g_autofree char *before = scratch_describe(bench->folder);
    plain_batch_apply(&bench->batch);
    g_autofree char *after = scratch_describe(bench->folder);
    assert_string_equal(after, before);
    for (guint i = 0; i < bench->batch.changes->len; i++)
        assert_int_equal(code_of(bench->batch.changes->pdata[i]), ESTALE);
}

static void a_link_is_never_followed(void **state)
{
    struct bench *bench = *state;
    struct plain_file file = {0};

    scratch_run(bench->folder, "mkdir real; printf safe > real/a; ln -s real d; ln -s real/a l");
    struct plain_change *through = add(bench, "d/a", FILE_MODE, "ours");
    struct plain_change *onto = add(bench, "l", FILE_MODE, "ours");
    plain_batch_apply(&bench->batch);
    assert_int_equal(code_of(through), ESTALE);
    assert_int_equal(code_of(onto), 0);
    assert_prints(bench->folder, "cat real/a l", "safeours");
    assert_false(plain_read(bench->batch.root, "d/a", &file, NULL));
}

static void closed_folders_are_written_in_and_left_as_they_were(void **state)
{
    struct bench *bench = *state;

    scratch_run(bench->folder, "mkdir -p a/b; touch a/b/old; touch -d @5 a/b a; chmod 500 a/b");
    add(bench, "a/b/new", FILE_MODE, "text");
    add(bench, "a/b/old", 0, NULL);
    scratch_run(bench->folder, "chmod 0 a");
    plain_batch_apply(&bench->batch);
    assert_prints(bench->folder, "stat -c '%a %Y' a; chmod 700 a; stat -c '%a %Y' a/b; ls -A a/b",
                  "0 5\n500 5\nnew\n");
}

static void a_new_folder_gets_its_mode_and_mtime_after_its_files(void **state)
{
    struct bench *bench = *state;

    scratch_run(bench->folder, "touch d");
    add(bench, "d", S_IFDIR | 0555, NULL);
    add(bench, "d/link", S_IFLNK | 0777, "nowhere");
    plain_batch_apply(&bench->batch);
    assert_prints(bench->folder, "stat -c '%A %Y' d d/link", "dr-xr-xr-x 1000\nlrwxrwxrwx 1000\n");
}

static void nothing_is_removed_after_a_file_found_no_room(void **state)
{
    struct bench *bench = *state;

    scratch_run(bench->folder, "touch old");
    error_set(&add(bench, "new", FILE_MODE, "text")->error, ENOSPC, "full");
    struct plain_change *removal = add(bench, "old", 0, NULL);
    plain_batch_apply(&bench->batch);
    assert_int_equal(code_of(removal), ENOSPC);
    assert_prints(bench->folder, "ls -A", "old\n");
}

#define bench_test(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        bench_test(a_file_reads_back_with_its_attributes_and_signature),
        bench_test(what_changed_meanwhile_is_neither_replaced_nor_removed),
        bench_test(a_link_is_never_followed),
        bench_test(closed_folders_are_written_in_and_left_as_they_were),
        bench_test(a_new_folder_gets_its_mode_and_mtime_after_its_files),
        bench_test(nothing_is_removed_after_a_file_found_no_room),
    };

    scratch_drop_root();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
