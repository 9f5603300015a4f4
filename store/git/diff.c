#include "store/git/diff.h"

#include <git2.h>

#include "store/base/bytes.h"
#include "store/git/init.h"

#define CONTEXT_LINES 3U

/* The lines of a text that have not been dealt with. */
struct cursor {
    const char *at, *end;
    guint line;
};

static struct cursor cursor_over(GBytes *text)
{
    gsize size;
    const char *data = bytes_data(text, &size);

    return (struct cursor){data, data + size, 0};
}

/* Steps over one line and returns its size. */
static gsize cursor_advance(struct cursor *cursor)
{
    const char *start = cursor->at;
    const char *newline = memchr(start, '\n', (gsize)(cursor->end - start));

    cursor->at = newline ? newline + 1 : cursor->end;
    cursor->line++;
    return (gsize)(cursor->at - start);
}

static guint cursor_count_lines(struct cursor cursor)
{
    guint first = cursor.line;

    while (cursor.at < cursor.end)
        cursor_advance(&cursor);
    return cursor.line - first;
}

static gsize first_line_size(struct cursor cursor)
{
    return cursor_advance(&cursor);
}

static gsize last_line_size(struct cursor cursor)
{
    const char *newline = memrchr(cursor.at, '\n', (gsize)(cursor.end - cursor.at) - 1);

    return (gsize)(cursor.end - (newline ? newline + 1 : cursor.at));
}

static struct diff_hunk hunk_between_common_ends(struct cursor old, struct cursor new)
{
    while (old.at < old.end && new.at < new.end) {
        gsize size = first_line_size(old);

        if (size != first_line_size(new) || memcmp(old.at, new.at, size) != 0)
            break;
        cursor_advance(&old);
        cursor_advance(&new);
    }
    while (old.at < old.end && new.at < new.end) {
        gsize size = last_line_size(old);

        if (size != last_line_size(new) || memcmp(old.end - size, new.end - size, size) != 0)
            break;
        old.end -= size;
        new.end -= size;
    }
    return (struct diff_hunk){old.line, cursor_count_lines(old), new.line, cursor_count_lines(new)};
}

/* The unified format counts from 1, but names an empty range by the line before it. */
static guint start_from_unified(int start, int count)
{
    return (guint)(count > 0 ? start - 1 : start);
}

static guint start_to_unified(guint start, guint count)
{
    return count > 0 ? start + 1 : start;
}

static int collect_hunk(const git_diff_delta *delta G_GNUC_UNUSED, const git_diff_hunk *found,
                        void *hunks)
{
    struct diff_hunk hunk = {
        .old_start = start_from_unified(found->old_start, found->old_lines),
        .old_count = (guint)found->old_lines,
        .new_start = start_from_unified(found->new_start, found->new_lines),
        .new_count = (guint)found->new_lines,
    };

    g_array_append_val(hunks, hunk);
    return 0;
}

static gboolean collect_hunks(GArray *hunks, GBytes *old, GBytes *new)
{
    git_diff_options options = {
        .version = GIT_DIFF_OPTIONS_VERSION,
        .flags = GIT_DIFF_PATIENCE | GIT_DIFF_FORCE_TEXT,
        .context_lines = 0,
    };
    gsize old_size, new_size;
    const char *old_data = bytes_data(old, &old_size);
    const char *new_data = bytes_data(new, &new_size);

    git_library_start();
    return git_diff_buffers(old_data, old_size, NULL, new_data, new_size, NULL, &options, NULL,
                            NULL, collect_hunk, NULL, hunks) == 0;
}

GArray *diff_hunks(GBytes *old, GBytes *new)
{
    GArray *hunks = g_array_new(FALSE, FALSE, sizeof(struct diff_hunk));

    if (g_bytes_equal(old, new))
        return hunks;
    if (!collect_hunks(hunks, old, new) || hunks->len == 0) {
        struct diff_hunk all = hunk_between_common_ends(cursor_over(old), cursor_over(new));

        g_array_set_size(hunks, 0);
        g_array_append_val(hunks, all);
    }
    return hunks;
}

static void append_range(GString *out, char sign, guint start, guint count)
{
    g_string_append_printf(out, " %c%u", sign, start_to_unified(start, count));
    if (count != 1)
        g_string_append_printf(out, ",%u", count);
}

static void append_lines(GString *out, char sign, struct cursor *text, guint start, guint count)
{
    while (text->line < start)
        cursor_advance(text);
    while (text->line < start + count) {
        const char *line = text->at;

        g_string_append_c(out, sign);
        g_string_append_len(out, line, (gssize)cursor_advance(text));
        if (out->str[out->len - 1] != '\n')
            g_string_append(out, "\n\\ No newline at end of file\n");
    }
}

static guint old_end(const struct diff_hunk *hunk)
{
    return hunk->old_start + hunk->old_count;
}

/* The hunks from `first` to `last` under one header, with the common lines around and between. */
static void append_group(GString *out, const struct diff_hunk *first, const struct diff_hunk *last,
                         guint old_lines, struct cursor *old, struct cursor *new)
{
    guint before = MIN(CONTEXT_LINES, first->old_start);
    guint after = MIN(CONTEXT_LINES, old_lines - old_end(last));
    guint at = first->old_start - before, new_start = first->new_start - before;

    g_string_append(out, "@@");
    append_range(out, '-', at, old_end(last) + after - at);
    append_range(out, '+', new_start, last->new_start + last->new_count + after - new_start);
    g_string_append(out, " @@\n");
    for (const struct diff_hunk *hunk = first; hunk <= last; hunk++) {
        append_lines(out, ' ', old, at, hunk->old_start - at);
        append_lines(out, '-', old, hunk->old_start, hunk->old_count);
        append_lines(out, '+', new, hunk->new_start, hunk->new_count);
        at = old_end(hunk);
    }
    append_lines(out, ' ', old, at, after);
}

GBytes *diff_unified(GBytes *old, GBytes *new)
{
    g_autoptr(GArray) hunks = diff_hunks(old, new);
    struct cursor removed = cursor_over(old), added = cursor_over(new);
    guint old_lines = cursor_count_lines(removed);
    GString *out = g_string_new(NULL);

    for (guint first = 0, i = 0; i < hunks->len; i++) {
        const struct diff_hunk *hunk = &g_array_index(hunks, struct diff_hunk, i);

        if (i + 1 < hunks->len && hunk[1].old_start - old_end(hunk) <= 2 * CONTEXT_LINES)
            continue;
        append_group(out, &g_array_index(hunks, struct diff_hunk, first), hunk, old_lines, &removed,
                     &added);
        first = i + 1;
    }
    return g_string_free_to_bytes(out);
}
