#include "store/git/tracking.h"

#include "store/base/path.h"
#include "store/base/timers.h"
#include "store/git/program.h"

enum tracking tracking_of(const char *path, struct file_stamps *file_stamps)
{
    g_autofree char *folder = path_parent(path);
    g_autoptr(Gitdirs) dirs = gitdirs_find(folder, "/", file_stamps);

    if (!dirs)
        return TRACKING_NO;
    file_stamps_note(file_stamps, dirs->own, "index");

    const char *inside = path_below(path, dirs->root);
    struct program *program =
        program_new(dirs, g_get_monotonic_time() + PATIENCE_WANTED_MS * G_TIME_SPAN_MILLISECOND);
    struct program_call call = {.words = WORDS("ls-files", "-z", "--", inside)};
    g_autoptr(GPtrArray) listed = program_list(program, &call, '\0');

    program_free(program);
    if (!listed) {
        file_stamps_doubt(file_stamps);
        return TRACKING_UNKNOWN;
    }
    return g_ptr_array_find_with_equal_func(listed, inside, g_str_equal, NULL) ? TRACKING_YES
                                                                               : TRACKING_NO;
}
