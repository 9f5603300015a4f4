#include "store/git/diff.h"

#include <git2.h>

#include "store/base/bytes.h"
#include "store/git/init.h"

#define CONTEXT_LINES 3

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_patch, git_patch_free)

/* NULL if libgit2 runs out of memory. The patch borrows both texts. */
static git_patch *compare(GBytes *old, GBytes *new, guint32 context_lines)
{
    git_diff_options options = {
        .version = GIT_DIFF_OPTIONS_VERSION,
        .flags = GIT_DIFF_PATIENCE | GIT_DIFF_FORCE_TEXT,
        .context_lines = context_lines,
    };
    gsize old_size, new_size;
    const char *old_data = bytes_data(old, &old_size);
    const char *new_data = bytes_data(new, &new_size);
    git_patch *patch = NULL;

    git_library_start();
    git_patch_from_buffers(&patch, old_data, old_size, NULL, new_data, new_size, NULL, &options);
    return patch;
}

/* The unified format counts from 1, but names an empty range by the line before it. */
static guint start_from_unified(int start, int count)
{
    return (guint)(count > 0 ? start - 1 : start);
}

static guint count_lines(GBytes *text)
{
    gsize size;
    const char *data = bytes_data(text, &size);
    guint count = 0;

    for (gsize i = 0; i < size; i++)
        count += data[i] == '\n' || i + 1 == size;
    return count;
}

GArray *diff_hunks(GBytes *old, GBytes *new)
{
    GArray *hunks = g_array_new(FALSE, FALSE, sizeof(struct diff_hunk));

    if (g_bytes_equal(old, new))
        return hunks;

    g_autoptr(git_patch) patch = compare(old, new, 0);
    const git_diff_hunk *found;
    for (gsize i = 0; patch && git_patch_get_hunk(&found, NULL, patch, i) == 0; i++) {
        struct diff_hunk hunk = {
            .old_start = start_from_unified(found->old_start, found->old_lines),
            .old_count = (guint)found->old_lines,
            .new_start = start_from_unified(found->new_start, found->new_lines),
            .new_count = (guint)found->new_lines,
        };

        g_array_append_val(hunks, hunk);
    }
    if (hunks->len == 0)
        g_array_append_vals(hunks, &(struct diff_hunk){0, count_lines(old), 0, count_lines(new)},
                            1);
    return hunks;
}

static int print_line(const git_diff_delta *delta G_GNUC_UNUSED,
                      const git_diff_hunk *hunk G_GNUC_UNUSED, const git_diff_line *line, void *out)
{
    if (strchr(" +-", line->origin))
        g_string_append_c(out, line->origin);
    if (line->origin != GIT_DIFF_LINE_FILE_HDR)
        g_string_append_len(out, line->content, (gssize)line->content_len);
    return 0;
}

GBytes *diff_unified(GBytes *old, GBytes *new)
{
    g_autoptr(git_patch) patch = compare(old, new, CONTEXT_LINES);
    GString *out = g_string_new(NULL);

    if (!patch || git_patch_print(patch, print_line, out) != 0)
        g_string_assign(out, "The texts are too large to compare.\n");
    return g_string_free_to_bytes(out);
}
