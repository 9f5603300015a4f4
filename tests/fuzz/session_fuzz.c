/* A client's session file names a session only for its own process. */
#include <fcntl.h>
#include <sys/stat.h>

#include "fs/agents/claude_session.h"
#include "fuzz.h"

void fuzz_one(GBytes *input)
{
    const struct timespec long_ago[2] = {0};
    struct process process = {.pid = 7, .ticks = 1234};

    /* A recent file that is not JSON would be waited for. */
    fuzz_write_file("client", "sessions/7.json", input);
    g_assert_no_errno(utimensat(AT_FDCWD, "client/sessions/7.json", long_ago, 0));

    g_autoptr(SessionFile) file = claude_session_load("client", &process);
    g_assert_true(claude_session_is_unchanged("client", process.pid, file->bytes));
    if (file->state != SESSION_FILE_WHOLE) {
        g_assert_null(file->id);
        return;
    }
    g_assert_cmpstr(file->id, !=, "");
    g_assert_true(!file->folder || g_path_is_absolute(file->folder));

    process.ticks++;
    g_autoptr(SessionFile) successor = claude_session_load("client", &process);
    g_assert_cmpint(successor->state, ==, SESSION_FILE_ABSENT);
}
