/* Who is answered after which sync, on a disk whose syncs end when the test says so. */
#include "store/db/syncer.h"

#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

#include "test.h"

#define WAITING (-1)

static GAsyncQueue *outcomes; /* each an errno, plus one */

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's is reserved */
int fdatasync(G_GNUC_UNUSED int fd)
{
    errno = GPOINTER_TO_INT(g_async_queue_pop(outcomes)) - 1;
    return errno ? -1 : 0;
}

struct log {
    char *path;
    struct syncer *syncer;
};

static void on_synced(const GError *error, gpointer answer)
{
    *(int *)answer = error ? error->code : 0;
}

static void wait_for(const struct log *log, int *answer)
{
    *answer = WAITING;
    syncer_await(log->syncer, on_synced, answer);
}

static void commit(const struct log *log, int *answer)
{
    syncer_request(log->syncer);
    wait_for(log, answer);
}

/* Ends one sync with `code`, and returns the answer that this brings. */
static int end_sync(int code, const int *answer)
{
    assert_int_equal(*answer, WAITING);
    g_async_queue_push(outcomes, GINT_TO_POINTER(code + 1));
    while (*answer == WAITING)
        g_main_context_iteration(NULL, TRUE);
    return *answer;
}

static int setup(void **state)
{
    struct log *log = *state = g_new0(struct log, 1);
    int fd = g_file_open_tmp("batonfs-test-XXXXXX", &log->path, NULL);

    assert_int_equal(write(fd, "frames", 6), 6);
    outcomes = g_async_queue_new();
    log->syncer = syncer_new(log->path, NULL);
    return close(fd);
}

static int teardown(void **state)
{
    g_autofree struct log *log = *state;
    g_autofree char *path = log->path;

    syncer_free(log->syncer);
    g_async_queue_unref(outcomes);
    return g_unlink(path);
}

static void what_a_crash_has_left_is_synced_once(void **state)
{
    int answer;

    wait_for(*state, &answer);
    assert_int_equal(end_sync(0, &answer), 0);
    wait_for(*state, &answer);
    assert_int_equal(answer, 0);
}

static void commits_during_a_sync_share_the_next(void **state)
{
    int first, second, third;

    commit(*state, &first);
    commit(*state, &second);
    commit(*state, &third);
    assert_int_equal(end_sync(0, &first), 0);
    assert_int_equal(end_sync(0, &second), 0);
    assert_int_equal(third, 0);
}

static void after_a_failure_the_log_is_written_and_synced_again(void **state)
{
    const struct log *log = *state;
    g_autofree char *content = NULL;
    struct stat info;
    int answer;

    assert_int_equal(utime(log->path, &(struct utimbuf){0}), 0);
    commit(log, &answer);
    assert_int_equal(end_sync(EDQUOT, &answer), ENOSPC);
    assert_int_equal(stat(log->path, &info), 0);
    assert_int_not_equal(info.st_mtime, 0);
    assert_true(g_file_get_contents(log->path, &content, NULL, NULL));
    assert_string_equal(content, "frames");

    wait_for(log, &answer);
    assert_int_equal(end_sync(0, &answer), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(what_a_crash_has_left_is_synced_once, setup, teardown),
        cmocka_unit_test_setup_teardown(commits_during_a_sync_share_the_next, setup, teardown),
        cmocka_unit_test_setup_teardown(after_a_failure_the_log_is_written_and_synced_again, setup,
                                        teardown),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
