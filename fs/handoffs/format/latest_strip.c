/* Taking the generated text out of what is written to latest.md. */
#include "fs/handoffs/format/latest_wording.h"
#include "store/base/bytes.h"
#include "store/text/fence.h"
#include "store/text/lines.h"
#include "store/text/utf8.h"

/* A larger text is kept as it is, since going through it would hold up other callers. */
#define MAX_STRIPPED_BYTES ((gsize)4 << 20)

struct stripping {
    GArray *lines;
    guint at;
    GString *kept;
    gboolean has_news;
};

/* Past the end, an empty line. */
static struct line peek(const struct stripping *s, guint index)
{
    return index < s->lines->len ? line_chomp(*lines_at(s->lines, index)) : (struct line){"", 0};
}

static gboolean ends(struct line line, const char *suffix)
{
    return line_take_suffix(&line, suffix);
}

static gboolean is_separator(struct line line, guint32 *tag)
{
    const gsize digits = 8;

    if (!line_starts(line, LATEST_SEPARATOR) ||
        line.size <= strlen(LATEST_SEPARATOR) + LATEST_TAG_LENGTH ||
        !g_ascii_isalnum(line.text[strlen(LATEST_SEPARATOR)]) ||
        !ends((struct line){line.text, line.size - digits}, " #"))
        return FALSE;

    g_autofree char *hex = g_strndup(line.text + line.size - digits, digits);
    guint64 value;
    if (!g_ascii_string_to_unsigned(hex, 16, 0, G_MAXUINT32, &value, NULL))
        return FALSE;
    *tag = (guint32)value;
    return TRUE;
}

/* Copies that earlier releases made have more kinds of these lines. */
static gboolean is_aside(struct line line)
{
    static const char *const starts[] = {"Pending in other ",
                                         "Pending and unassigned: ",
                                         "Pending but stale: ",
                                         "Pending, to be read by name: ",
                                         "Being given to another session: ",
                                         "Taken lately: "};

    for (gsize i = 0; i < G_N_ELEMENTS(starts); i++)
        if (line_starts(line, starts[i]))
            return TRUE;
    return FALSE;
}

/* How many lines of header or footer start here. */
static guint frame_length(const struct stripping *s)
{
    struct line line = peek(s, s->at);
    guint count = 0;
    guint32 tag;

    if (line_starts(line, LATEST_NOTHING) && ends(line, "."))
        return 1;
    if (line_equals(line, LATEST_FOOTER)) {
        for (count = 1; is_aside(peek(s, s->at + count));)
            count++;
        return count;
    }
    if (line_starts(line, LATEST_TITLE))
        count++;
    if (count && line_is_blank(peek(s, s->at + 1)) && is_separator(peek(s, s->at + 2), &tag))
        return count;
    if (!ends(peek(s, s->at + count), LATEST_CAVEAT))
        return 0;
    count++;
    return count + (line_starts(peek(s, s->at + count), LATEST_FOLDER) ? 1 : 0);
}

/* How many lines from here have the checksum, or 0. */
static guint unchanged_length(const struct stripping *s, guint32 tag)
{
    guint32 sum = TEXT_CHECKSUM_START;
    guint32 next;

    for (guint i = s->at; i < s->lines->len && !is_separator(peek(s, i), &next); i++) {
        sum = line_checksum(sum, *lines_at(s->lines, i));
        if (sum == tag)
            return i - s->at + 1;
    }
    return 0;
}

static void keep_line(struct stripping *s, gboolean quoted)
{
    struct line line = *lines_at(s->lines, s->at++);

    if (s->kept->len == 0 && line_is_blank(line))
        return;
    if (quoted && g_utf8_validate_len(line.text, line.size, NULL)) {
        g_autofree char *text = g_strndup(line.text, line.size);
        g_autofree char *plain = latest_unquote(text);

        line_append(s->kept, (struct line){plain, strlen(plain)});
    } else {
        line_append(s->kept, line);
    }
}

/* The writer's own handoff stays even if unchanged, since what is new may belong to it. */
static void take_block(struct stripping *s, guint32 tag)
{
    struct line separator = peek(s, s->at++);
    struct line untagged = {separator.text, separator.size - LATEST_TAG_LENGTH};
    gboolean own = ends(untagged, LATEST_OWN_MARK) || ends(untagged, LATEST_OWN_TAKEN_MARK);

    if (line_starts(peek(s, s->at), LATEST_DRIFT))
        s->at++;

    guint end = s->at + unchanged_length(s, tag);
    while (own && s->at < end)
        keep_line(s, TRUE);
    s->at = end;
}

/* The blank line before a separator or a footer is generated too. */
static void drop_spacing(GString *kept)
{
    if (kept->len >= 2 && memcmp(kept->str + kept->len - 2, "\n\n", 2) == 0)
        g_string_truncate(kept, kept->len - 1);
}

/* NULL if nothing in it is generated. */
static GBytes *strip(GBytes *written)
{
    g_autoptr(GArray) lines = lines_split(written);
    g_autoptr(GString) kept = g_string_new(NULL);
    struct stripping s = {.lines = lines, .kept = kept};
    gboolean any_generated = FALSE;
    gboolean in_block = FALSE;
    guint32 tag;

    while (s.at < lines->len) {
        guint frame = frame_length(&s);

        if (frame > 0) {
            drop_spacing(kept);
            s.at += frame;
            any_generated = TRUE;
            in_block = FALSE;
        } else if (is_separator(peek(&s, s.at), &tag)) {
            drop_spacing(kept);
            take_block(&s, tag);
            any_generated = in_block = TRUE;
        } else {
            s.has_news |= !line_is_blank(peek(&s, s.at));
            keep_line(&s, in_block);
        }
    }
    if (!any_generated)
        return NULL;
    return s.has_news ? g_string_free_to_bytes(g_steal_pointer(&kept)) : g_bytes_new(NULL, 0);
}

static gboolean has_signs(GBytes *text)
{
    static const char *const signs[] = {LATEST_CAVEAT, LATEST_NOTHING, LATEST_SEPARATOR};
    gsize size;
    const char *data = bytes_data(text, &size);

    for (gsize i = 0; i < G_N_ELEMENTS(signs); i++)
        if (memmem(data, size, signs[i], strlen(signs[i])))
            return TRUE;
    return FALSE;
}

/* Without the fence, and without a byte order mark or UTF-16 that an editor has saved it in. */
static GBytes *as_generated(GBytes *written)
{
    gboolean faithful;
    g_autoptr(GBytes) text = text_decode(written, &faithful);

    return fence_remove(faithful ? text : written);
}

GBytes *latest_strip(GBytes *written)
{
    if (g_bytes_get_size(written) > MAX_STRIPPED_BYTES)
        return g_bytes_ref(written);

    g_autoptr(GBytes) text = as_generated(written);
    GBytes *news = has_signs(text) ? strip(text) : NULL;
    return news ? news : fence_remove(written);
}

gboolean latest_is_copy(GBytes *text)
{
    g_autoptr(GBytes) first_lines = text_decode_start(text, 2);
    g_autoptr(GBytes) inside = fence_remove(first_lines);
    struct line start;

    start.text = bytes_data(inside, &start.size);
    if (!line_starts(start, LATEST_TITLE) && !line_starts(start, LATEST_NOTHING))
        return FALSE;

    g_autoptr(GBytes) news = latest_strip(text);
    return g_bytes_get_size(news) == 0;
}
