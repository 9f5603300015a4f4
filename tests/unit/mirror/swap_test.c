/* An outside writer, and a crash, at every step of replacing or removing a file. */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/plain/change.h"
#include "store/plain/list.h"
#include "support/scratch.h"

#define MAX_RENAMES 3

/* The child's. Before its Nth rename a line is appended if bit N of `appends` is set. */
static struct {
    guint appends, last_rename, renames;
    int report;
} script;

static void before_rename(int folder)
{
    char line[] = {(char)('0' + script.renames), '\n'};

    if (script.appends & 1U << script.renames++) {
        g_auto(Fd) fd = openat(folder, "a", O_WRONLY | O_APPEND | O_CREAT, 0644);

        if (write(fd, line, sizeof line) < 0 || write(script.report, line, sizeof line) < 0)
            _exit(1);
    }
}

static int after_rename(int result)
{
    if (script.renames == script.last_rename + 1)
        _exit(0);
    return result;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
int __real_renameat2(int from_folder, const char *from, int to_folder, const char *to, guint flags);
int __wrap_renameat2(int from_folder, const char *from, int to_folder, const char *to, guint flags);
int __wrap_renameat(int from_folder, const char *from, int to_folder, const char *to);

int __wrap_renameat2(int from_folder, const char *from, int to_folder, const char *to, guint flags)
{
    if (!script.report)
        return __real_renameat2(from_folder, from, to_folder, to, flags);
    before_rename(from_folder);
    return after_rename(__real_renameat2(from_folder, from, to_folder, to, flags));
}

int __wrap_renameat(int from_folder, const char *from, int to_folder, const char *to)
{
    return __wrap_renameat2(from_folder, from, to_folder, to, 0);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Changes "a" in a child that dies after its rename number `last`, and lists the appended lines. */
static void change_in_child(const char *top, int folder, guint32 mode, guint appends, guint last)
{
    int status;
    pid_t child = fork();

    if (child == 0) {
        struct plain_change change = {
            .path = "a", .mode = mode, .content = bytes_from_text("new\n")};

        plain_stat(folder, "a", &change.expected, NULL);
        script.appends = appends;
        script.last_rename = last;
        script.report = scratch_open(top, "appended", O_WRONLY);
        if (mode)
            plain_change_put(&change, folder, FALSE, NULL);
        else
            plain_change_remove(&change, folder, FALSE, NULL);
        _exit(0);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void ignore_found(G_GNUC_UNUSED const char *path,
                         G_GNUC_UNUSED const struct plain_stat *stat,
                         G_GNUC_UNUSED const GError *obstacle, G_GNUC_UNUSED gpointer data)
{
}

static void ignore_change(G_GNUC_UNUSED const char *path, G_GNUC_UNUSED gboolean deep,
                          G_GNUC_UNUSED gpointer data)
{
}

static void sweep(int folder)
{
    struct plain_listing listing = {folder, watch_tree_new(ignore_change, NULL), TRUE,
                                    ignore_found};

    plain_list(&listing, "", TRUE);
    watch_tree_free(listing.watch);
}

static void check_every_step(guint32 mode)
{
    for (guint appends = 0; appends < 1U << MAX_RENAMES; appends++) {
        for (guint last = 0; last <= MAX_RENAMES; last++) {
            char *top = scratch_new();

            scratch_run(top, "mkdir d; echo old > d/a; touch appended");
            g_auto(Fd) folder = scratch_open(top, "d", O_RDONLY);
            change_in_child(top, folder, mode, appends, last);
            sweep(folder);

            g_autofree char *appended = scratch_output(top, "cat appended");
            assert_prints(top, "grep -rh '[0-9]' d | sort", appended);
            assert_prints(top, "find d -name '.*'", "");
            if (!*appended)
                assert_prints(top, "find d -type f ! -name a", "");
            scratch_free(top);
        }
    }
}

static void replacing_loses_no_outside_write(G_GNUC_UNUSED void **state)
{
    check_every_step(S_IFREG | 0644);
}

static void removing_loses_no_outside_write(G_GNUC_UNUSED void **state)
{
    check_every_step(0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replacing_loses_no_outside_write),
        cmocka_unit_test(removing_loses_no_outside_write),
    };

    scratch_drop_root();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
