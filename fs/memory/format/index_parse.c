#include "fs/memory/format/index_parse.h"

#include "fs/memory/format/index_lines.h"
#include "store/text/utf8.h"

struct parser {
    struct index_parsed *out;
    const struct index_known_lines *known;
    GArray *lines;
    gboolean after_generated;
    gboolean on_page;         /* past the marker of an overflow page */
    gboolean in_broken_block; /* its end is unknown, so it lasts until the next marker */
    gboolean in_page_list;
    gboolean vouched;
};

static void keep_note(struct parser *parser, guint at)
{
    g_array_append_vals(parser->out->notes, lines_at(parser->lines, at), 1);
    g_array_append_val(parser->out->after_generated, parser->after_generated);
    parser->after_generated = FALSE;
}

static void keep_generated(struct parser *parser, guint at, guint count)
{
    g_array_append_vals(parser->out->generated, lines_at(parser->lines, at), count);
    parser->after_generated = TRUE;
}

/* How many lines from `start` have the checksum `wanted`; 0 if the block was changed. */
static guint measure_block(GArray *lines, guint start, guint32 wanted)
{
    guint32 sum = TEXT_CHECKSUM_START;
    struct index_marker marker;

    for (guint i = start; i < lines->len; i++) {
        struct line line = *lines_at(lines, i);

        if (line_is_blank(line) || index_marker_parse(line, &marker))
            break;
        sum = line_checksum(sum, line);
        if (sum == wanted)
            return i + 1 - start;
    }
    return 0;
}

/* Takes back the '\n' that was put after the last note only so that a block could follow. */
static void unend_last_note(struct parser *parser, guint32 sum)
{
    GArray *notes = parser->out->notes;
    struct line *last = notes->len > 0 ? lines_at(notes, notes->len - 1) : NULL;

    if (last && last->size > 1 && line_checksum(TEXT_CHECKSUM_START, *last) == sum)
        line_take_suffix(last, "\n");
}

/* Returns how many lines the marker accounts for, itself included. */
static guint parse_marker(struct parser *parser, guint at, const struct index_marker *marker)
{
    guint block = marker->opens_block ? measure_block(parser->lines, at + 1, marker->block_sum) : 0;

    if (marker->follows_unended)
        unend_last_note(parser, marker->unended_sum);
    if (marker->page > 0 && parser->out->page.page == 0)
        parser->out->page = *marker;
    if (marker->page > 0)
        parser->on_page = marker->page > 1;
    parser->in_broken_block = marker->opens_block && block == 0;
    parser->in_page_list = parser->in_broken_block && marker->page == 1;
    parser->vouched = marker->vouches;
    keep_generated(parser, at, 1 + block);
    return 1 + block;
}

static gboolean is_known(const struct parser *parser, const struct line *line)
{
    const struct index_known_lines *known = parser->known;

    if (!known)
        return FALSE;
    return g_hash_table_contains(known->anywhere, line) ||
           (parser->in_broken_block && g_hash_table_contains(known->in_broken_block, line));
}

/* People link to a MEMORY-2.md of their own and continue headings too, so the place counts. */
static gboolean is_generated(struct parser *parser, const struct line *line)
{
    const struct index_known_lines *known = parser->known;

    switch (markers_wording(*line)) {
    case INDEX_WORDING_MORE:
        parser->in_page_list = TRUE;
        return TRUE;
    case INDEX_WORDING_PAGE_LINK:
        return parser->in_page_list || is_known(parser, line);
    case INDEX_WORDING_CONTINUED:
        if (parser->vouched)
            return FALSE;
        if (!parser->on_page)
            return is_known(parser, line);
        return !known || !known->knows_headings ||
               g_hash_table_contains(known->in_broken_block, line);
    default:
        return is_known(parser, line);
    }
}

/* Returns how many lines it dealt with. */
static guint parse_at(struct parser *parser, guint at)
{
    const struct line *line = lines_at(parser->lines, at);
    struct index_marker marker;

    if (index_marker_parse(*line, &marker))
        return parse_marker(parser, at, &marker);
    if (is_generated(parser, line))
        keep_generated(parser, at, 1);
    else
        keep_note(parser, at);
    parser->vouched = FALSE;
    return 1;
}

struct index_parsed *index_parse(GBytes *text, const struct index_known_lines *known)
{
    struct index_parsed *parsed = g_new0(struct index_parsed, 1);
    struct parser parser = {.out = parsed, .known = known};

    parsed->text = text_is_utf16(text) ? text_decode(text, NULL) : g_bytes_ref(text);
    parsed->notes = index_lines_new();
    parsed->generated = index_lines_new();
    parsed->after_generated = g_array_new(FALSE, FALSE, sizeof(gboolean));

    parser.lines = lines_split(parsed->text);
    for (guint at = 0; at < parser.lines->len;)
        at += parse_at(&parser, at);
    g_array_unref(parser.lines);
    return parsed;
}

void index_parsed_free(struct index_parsed *parsed)
{
    g_array_unref(parsed->after_generated);
    g_array_unref(parsed->generated);
    g_array_unref(parsed->notes);
    g_bytes_unref(parsed->text);
    g_free(parsed);
}
