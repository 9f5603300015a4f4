#include "fs/memory/format/markers.h"

#include "store/text/utf8.h"

#define MARKER_OPEN "<!-- batonfs:"
#define MARKER_CLOSE " -->"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* Takes the longest start of `*rest` that is made of `allowed`. */
static struct line take_span(struct line *rest, const char *allowed)
{
    struct line span = {rest->text, line_span(*rest, allowed)};

    *rest = line_skip(*rest, span.size);
    return span;
}

static gboolean take_number(struct line *rest, guint base, guint32 *number)
{
    struct line digits = take_span(rest, base == 16 ? HEX_DIGITS : DIGITS);

    *number = 0;
    for (gsize i = 0; i < digits.size; i++)
        *number = *number * base + (guint)g_ascii_xdigit_value(digits.text[i]);
    return digits.size > 0 && digits.size <= (base == 16 ? 8 : 9);
}

static gboolean take_page(struct line *rest, struct index_marker *marker)
{
    struct line mark = take_span(rest, HEX_DIGITS);

    if (mark.size != INDEX_MARK_LENGTH)
        return FALSE;
    memcpy(marker->mark, mark.text, mark.size);
    return line_take_prefix(rest, " page=") && take_number(rest, 10, &marker->page);
}

static gboolean take_field(struct line *rest, struct index_marker *marker)
{
    if (line_take_prefix(rest, " mark="))
        return take_page(rest, marker);
    if (line_take_prefix(rest, " runs=")) {
        marker->runs = take_span(rest, DIGITS ",");
        return TRUE;
    }
    if (line_take_prefix(rest, " generated=")) {
        marker->opens_block = TRUE;
        return take_number(rest, 16, &marker->block_sum);
    }
    if (line_take_prefix(rest, " unended=")) {
        marker->follows_unended = TRUE;
        return take_number(rest, 16, &marker->unended_sum);
    }
    marker->vouches = line_take_prefix(rest, " note");
    return marker->vouches;
}

gboolean index_marker_parse(struct line line, struct index_marker *marker)
{
    struct line rest = line_chomp(line);

    line_take_prefix(&rest, TEXT_MARK);
    if (!line_take_prefix(&rest, MARKER_OPEN) || !line_take_suffix(&rest, MARKER_CLOSE))
        return FALSE;
    *marker = (struct index_marker){0};
    do {
        if (!take_field(&rest, marker))
            return FALSE;
    } while (rest.size > 0);
    return TRUE;
}

void index_marker_append(GString *out, const struct index_marker *marker)
{
    line_append(out, (struct line){MARKER_OPEN, strlen(MARKER_OPEN)});
    if (marker->page > 0)
        g_string_append_printf(out, " mark=%s page=%u", marker->mark, marker->page);
    if (marker->runs.size > 0)
        g_string_append_printf(out, " runs=%.*s", (int)marker->runs.size, marker->runs.text);
    if (marker->opens_block)
        g_string_append_printf(out, " generated=%08x", marker->block_sum);
    if (marker->follows_unended)
        g_string_append_printf(out, " unended=%08x", marker->unended_sum);
    if (marker->vouches)
        g_string_append(out, " note");
    g_string_append(out, MARKER_CLOSE "\n");
}

void markers_append_block(GString *out, struct index_marker marker, const GString *lines)
{
    if (lines->len == 0)
        return;
    if (out->len > 0 && out->str[out->len - 1] != '\n') {
        const char *newline = memrchr(out->str, '\n', out->len);
        const char *start = newline ? newline + 1 : out->str;
        struct line last = {start, (gsize)(out->str + out->len - start)};

        marker.follows_unended = TRUE;
        marker.unended_sum = line_checksum(TEXT_CHECKSUM_START, last);
    }
    marker.opens_block = TRUE;
    marker.block_sum = text_checksum(TEXT_CHECKSUM_START, lines->str, lines->len);
    index_marker_append(out, &marker);
    g_string_append_len(out, lines->str, (gssize)lines->len);
}

static gboolean is_more_heading(struct line line)
{
    if (!line_take_prefix(&line, INDEX_MORE_HEADING))
        return FALSE;
    return line.size == 0 || (line_take_prefix(&line, " (") && line_take_suffix(&line, ")"));
}

static gboolean is_page_link(struct line line)
{
    guint32 shown, linked;

    line = line_skip(line, line_span(line, "-*+ "));
    return line_take_prefix(&line, "[MEMORY-") && take_number(&line, 10, &shown) &&
           line_take_prefix(&line, ".md](MEMORY-") && take_number(&line, 10, &linked) &&
           line_take_prefix(&line, ".md)") && shown == linked;
}

enum index_wording markers_wording(struct line line)
{
    line = line_chomp(line);
    if (is_more_heading(line) || line_equals(line, INDEX_MORE_HINT) ||
        line_equals(line, INDEX_MORE_ADVICE))
        return INDEX_WORDING_MORE;
    if (is_page_link(line))
        return INDEX_WORDING_PAGE_LINK;
    if (line_take_prefix(&line, "#") && line_take_suffix(&line, INDEX_CONTINUED))
        return INDEX_WORDING_CONTINUED;
    return INDEX_WORDING_NONE;
}

gboolean markers_is_pin(struct line line)
{
    take_span(&line, " \t");
    return line_take_prefix(&line, INDEX_PIN) && line_is_blank(line);
}
