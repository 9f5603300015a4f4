#include "store/base/quit.h"

#include <sys/wait.h>
#include <unistd.h>

#include "test.h"

#define ASKED 7

static int status_after(void (*prepare)(void))
{
    int status;
    pid_t child = fork();

    if (child == 0) {
        prepare();
        quit(ASKED);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void add_fatal_handler(void)
{
    atexit(abort);
}

static void exit_handlers_do_not_run(G_GNUC_UNUSED void **state)
{
    assert_int_equal(status_after(add_fatal_handler), ASKED);
}

#ifdef __SANITIZE_ADDRESS__
/* Many blocks, since the stack may still point to a few. */
static void leak_quietly(void)
{
    close(STDERR_FILENO);
    for (int i = 0; i < 100; i++)
        assert_non_null(g_malloc(1));
}

static void leaks_are_still_reported(G_GNUC_UNUSED void **state)
{
    assert_int_not_equal(status_after(leak_quietly), ASKED);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exit_handlers_do_not_run),
#ifdef __SANITIZE_ADDRESS__
        cmocka_unit_test(leaks_are_still_reported),
#endif
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
