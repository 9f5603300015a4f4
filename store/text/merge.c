#include "store/text/merge.h"

#include "store/base/bytes.h"
#include "store/git/diff.h"
#include "store/text/lines.h"
#include "store/text/utf8.h"

#define MAX_MERGED_BYTES ((gsize)4 << 20)

/* One of the three texts. */
struct side {
    GArray *lines; /* struct line, as written but for a byte order mark */
    GBytes *bare;  /* what is compared: the same lines, each ending in a plain '\n' */
    GArray *hunks; /* struct diff_hunk, from the base to this text */
    guint next;    /* the first hunk that is not merged yet */
    gboolean has_mark, is_crlf, is_unended;
};

/* The indices [start, end). */
struct range {
    guint start, end;
};

/* What one side made of a region of the base. */
struct edit {
    const struct side *side;
    struct range hunks, lines;
};

struct merge {
    struct side base, earlier, later;
    GString *out;
    gboolean conflict;
};

/* Removals, and changes that keep the count of lines, go line by line, so that fewer overlap. */
static GArray *fine_hunks(GBytes *base, GBytes *text)
{
    g_autoptr(GArray) coarse = diff_hunks(base, text);
    GArray *fine = g_array_new(FALSE, FALSE, sizeof(struct diff_hunk));

    for (guint i = 0; i < coarse->len; i++) {
        struct diff_hunk hunk = g_array_index(coarse, struct diff_hunk, i);
        guint step = MIN(hunk.new_count, 1);

        if (hunk.new_count != step * hunk.old_count) {
            g_array_append_val(fine, hunk);
            continue;
        }
        for (guint k = 0; k < hunk.old_count; k++) {
            struct diff_hunk one = {hunk.old_start + k, 1, hunk.new_start + k * step, step};

            g_array_append_val(fine, one);
        }
    }
    return fine;
}

static void side_init(struct side *side, GBytes *text)
{
    gsize size;
    const char *data = bytes_data(text, &size);
    gsize mark = text_mark_size(data, size);
    g_autoptr(GBytes) body = g_bytes_new_from_bytes(text, mark, size - mark);
    GString *bare = g_string_sized_new(size);
    const char *newline = memchr(data, '\n', size);

    side->lines = lines_split(body);
    for (guint i = 0; i < side->lines->len; i++) {
        struct line line = line_chomp(*lines_at(side->lines, i));

        g_string_append_len(bare, line.text, (gssize)line.size);
        g_string_append_c(bare, '\n');
    }
    side->bare = g_string_free_to_bytes(bare);
    side->has_mark = mark > 0;
    side->is_crlf = newline && newline > data && newline[-1] == '\r';
    side->is_unended = size > mark && data[size - 1] != '\n';
}

static void side_clear(struct side *side)
{
    g_array_unref(side->lines);
    g_bytes_unref(side->bare);
    g_clear_pointer(&side->hunks, g_array_unref);
}

static const struct diff_hunk *side_hunk(const struct side *side, guint index)
{
    return &g_array_index(side->hunks, struct diff_hunk, index);
}

static const struct diff_hunk *side_peek(const struct side *side)
{
    return side->next < side->hunks->len ? side_hunk(side, side->next) : NULL;
}

/* Where the base's line `line`, which the hunks merged so far do not reach past, is in the side. */
static guint side_position(const struct side *side, guint line)
{
    const struct diff_hunk *last;

    if (side->next == 0)
        return line;
    last = side_hunk(side, side->next - 1);
    return line - (last->old_start + last->old_count) + last->new_start + last->new_count;
}

/* Takes the side's next hunk if it starts within `region`, which grows to cover it. */
static gboolean side_take_overlap(struct side *side, struct range *region)
{
    const struct diff_hunk *hunk = side_peek(side);

    if (!hunk)
        return FALSE;
    if (hunk->old_start >= region->end && (hunk->old_count > 0 || hunk->old_start > region->start))
        return FALSE;
    region->end = MAX(region->end, hunk->old_start + hunk->old_count);
    side->next++;
    return TRUE;
}

/* Of two changes to one property of the base, such as its line ends, the one that differs. */
static gboolean merged_trait(gboolean base, gboolean earlier, gboolean later)
{
    return later != base ? later : earlier;
}

/* Lines keep their own ends unless the texts differ in which they use. */
static void emit_line(struct merge *merge, const struct side *side, guint index)
{
    gboolean crlf = merged_trait(merge->base.is_crlf, merge->earlier.is_crlf, merge->later.is_crlf);
    struct line line = *lines_at(side->lines, index);
    gboolean as_written = side->is_crlf == crlf && line.text[line.size - 1] == '\n';

    if (!as_written)
        line = line_chomp(line);
    g_string_append_len(merge->out, line.text, (gssize)line.size);
    if (!as_written)
        g_string_append(merge->out, crlf ? "\r\n" : "\n");
}

static void emit(struct merge *merge, const struct side *side, struct range range)
{
    for (guint i = range.start; i < range.end; i++)
        emit_line(merge, side, i);
}

static guint range_size(struct range range)
{
    return range.end - range.start;
}

static gboolean edit_only_adds(const struct edit *edit)
{
    for (guint i = edit->hunks.start; i < edit->hunks.end; i++)
        if (side_hunk(edit->side, i)->old_count > 0)
            return FALSE;
    return TRUE;
}

/* Whether the lines of `part` are among those of `whole`, `offset` lines in. */
static gboolean edit_holds_at(const struct edit *whole, const struct edit *part, guint offset)
{
    for (guint i = 0; i < range_size(part->lines); i++) {
        struct line a = line_chomp(*lines_at(whole->side->lines, whole->lines.start + offset + i));
        struct line b = line_chomp(*lines_at(part->side->lines, part->lines.start + i));

        if (!line_matches(a, b))
            return FALSE;
    }
    return TRUE;
}

/* Whether `whole` is `part`, perhaps with more lines before or after. Nothing extends a removal. */
static gboolean edit_extends(const struct edit *whole, const struct edit *part)
{
    guint size = range_size(whole->lines), part_size = range_size(part->lines);

    if (part_size == 0 || part_size > size)
        return size == part_size;
    return edit_holds_at(whole, part, 0) || edit_holds_at(whole, part, size - part_size);
}

/* Emits an edit, then the lines that the other side added within what it replaces. */
static void emit_with_additions(struct merge *merge, const struct edit *edit,
                                const struct edit *additions)
{
    emit(merge, edit->side, edit->lines);
    for (guint i = additions->hunks.start; i < additions->hunks.end; i++) {
        const struct diff_hunk *hunk = side_hunk(additions->side, i);

        emit(merge, additions->side,
             (struct range){hunk->new_start, hunk->new_start + hunk->new_count});
    }
}

static void emit_edits(struct merge *merge, const struct edit *earlier, const struct edit *later)
{
    gboolean both_changed = range_size(earlier->hunks) > 0 && range_size(later->hunks) > 0;

    if (both_changed && edit_extends(later, earlier)) {
        emit(merge, later->side, later->lines);
    } else if (both_changed && edit_extends(earlier, later)) {
        emit(merge, earlier->side, earlier->lines);
    } else if (edit_only_adds(later)) {
        emit_with_additions(merge, earlier, later);
    } else if (edit_only_adds(earlier)) {
        emit_with_additions(merge, later, earlier);
    } else {
        emit(merge, later->side, later->lines);
        merge->conflict = TRUE;
    }
}

static struct edit edit_begin(const struct side *side, struct range region)
{
    return (struct edit){side, .hunks.start = side->next,
                         .lines.start = side_position(side, region.start)};
}

static void edit_end(struct edit *edit, struct range region)
{
    edit->hunks.end = edit->side->next;
    edit->lines.end = side_position(edit->side, region.end);
}

/* The base's lines under the next hunk of either side. An addition goes before a change. */
static struct range next_region(const struct merge *merge)
{
    const struct diff_hunk *first = side_peek(&merge->earlier);
    const struct diff_hunk *other = side_peek(&merge->later);

    if (!first || (other && (other->old_start < first->old_start ||
                             (other->old_start == first->old_start && other->old_count == 0))))
        first = other;
    return (struct range){first->old_start, first->old_start + first->old_count};
}

/*
 * Merges the base's lines from `from` through the next run of overlapping hunks. Returns its end.
 */
static guint merge_next_region(struct merge *merge, guint from)
{
    struct range region = next_region(merge);
    struct edit earlier = edit_begin(&merge->earlier, region);
    struct edit later = edit_begin(&merge->later, region);

    while (side_take_overlap(&merge->earlier, &region) || side_take_overlap(&merge->later, &region))
        continue;
    edit_end(&earlier, region);
    edit_end(&later, region);
    emit(merge, &merge->base, (struct range){from, region.start});
    emit_edits(merge, &earlier, &later);
    return region.end;
}

static GBytes *merge_lines(struct merge *merge)
{
    const struct side *base = &merge->base, *earlier = &merge->earlier, *later = &merge->later;
    GString *out = merge->out = g_string_new(NULL);
    guint done = 0;

    if (merged_trait(base->has_mark, earlier->has_mark, later->has_mark))
        g_string_append(out, TEXT_MARK);
    while (side_peek(earlier) || side_peek(later))
        done = merge_next_region(merge, done);
    emit(merge, base, (struct range){done, base->lines->len});
    if (merged_trait(base->is_unended, earlier->is_unended, later->is_unended))
        g_string_truncate(out, line_chomp((struct line){out->str, out->len}).size);
    return g_string_free_to_bytes(out);
}

/* UTF-16 cannot be split at a '\n' byte, so it is merged as UTF-8. */
static GBytes *merge_changed(GBytes *base, GBytes *earlier, GBytes *later, gboolean *conflict)
{
    g_autoptr(GBytes) base_text = text_convert(base);
    g_autoptr(GBytes) earlier_text = text_convert(earlier);
    g_autoptr(GBytes) later_text = text_convert(later);
    struct merge merge = {0};
    GBytes *merged;

    side_init(&merge.base, base_text);
    side_init(&merge.earlier, earlier_text);
    side_init(&merge.later, later_text);
    merge.earlier.hunks = fine_hunks(merge.base.bare, merge.earlier.bare);
    merge.later.hunks = fine_hunks(merge.base.bare, merge.later.bare);
    merged = merge_lines(&merge);
    *conflict = merge.conflict;
    side_clear(&merge.base);
    side_clear(&merge.earlier);
    side_clear(&merge.later);
    return merged;
}

GBytes *merge_three_way(GBytes *base, GBytes *earlier, GBytes *later, gboolean *conflict)
{
    *conflict = FALSE;
    if (g_bytes_equal(base, earlier) || g_bytes_equal(earlier, later))
        return g_bytes_ref(later);
    if (g_bytes_equal(base, later))
        return g_bytes_ref(earlier);
    return merge_changed(base, earlier, later, conflict);
}

gboolean merge_is_possible(GBytes *text)
{
    return text && g_bytes_get_size(text) <= MAX_MERGED_BYTES && !text_is_binary(text);
}
