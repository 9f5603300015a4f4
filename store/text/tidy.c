#include "store/text/tidy.h"

#include "store/text/lines.h"
#include "store/text/section_title.h"
#include "store/text/utf8.h"

#define ESCAPE '\033'

struct tidier {
    GString *out;
    gboolean in_code;
    struct line open_tag; /* the name in the last tag that may start a section */
    gsize open_tag_at;    /* where that tag is in `out` */
};

/* The size of the terminal's control sequence that `line` starts with, or 0. */
static gsize control_size(struct line line)
{
    struct line rest = line;

    /* The second is how `tput sgr0` starts. */
    if (!line_take_prefix(&rest, "\033[") && !line_take_prefix(&rest, "\033("))
        return 0;
    rest = line_skip(rest, line_span(rest, "0123456789:;?"));
    return rest.size > 0 && g_ascii_isalpha(rest.text[0]) ? line.size - rest.size + 1 : 0;
}

/* Not the joiners, which shape emoji and Persian words. */
static gboolean is_invisible(gunichar c)
{
    return c == 0xad || c == 0x200b || c == 0x200e || c == 0x200f || c == 0x2060 || c == 0xfeff;
}

static void append_visible(GString *out, struct line line)
{
    for (gsize step; line.size > 0; line = line_skip(line, step)) {
        for (step = 0; step < line.size && line.text[step] != ESCAPE && !(line.text[step] & 0x80);)
            step++;
        g_string_append_len(out, line.text, (gssize)step);
        if (step > 0 || (step = control_size(line)) > 0)
            continue;

        gunichar c = g_utf8_get_char(line.text);
        step = (gsize)(g_utf8_next_char(line.text) - line.text);
        if (!is_invisible(c))
            g_string_append_unichar(out, g_unichar_type(c) == G_UNICODE_SPACE_SEPARATOR ? ' ' : c);
    }
}

static gboolean names_section(struct line name)
{
    return section_title_read(name, SECTION_OTHER, NULL).kind != SECTION_OTHER;
}

/* A tag that is never closed is a placeholder, so the closing one makes the heading. */
static void mend_tag(struct tidier *tidier, struct line tag, gsize at)
{
    if (!line_take_prefix(&tag, "<") || !line_take_suffix(&tag, ">"))
        return;
    if (!line_take_prefix(&tag, "/")) {
        if (names_section(tag)) {
            tidier->open_tag = tag;
            tidier->open_tag_at = at;
        }
    } else if (tidier->open_tag.size > 0 && line_matches(tag, tidier->open_tag)) {
        g_autofree char *heading = g_strdup_printf("# %.*s", (int)tag.size, tag.text);

        g_string_overwrite(tidier->out, tidier->open_tag_at, heading);
        g_string_append(g_string_truncate(tidier->out, at), "#\n");
        tidier->open_tag.size = 0;
    }
}

/* `line` has just been appended, at `at`. */
static void mend_markup(struct tidier *tidier, struct line line, gsize at)
{
    gsize marks = line_span(line, "#");

    at += line_indent(line);
    line = line_strip(line);
    if (line_starts(line, "```") || line_starts(line, "~~~"))
        tidier->in_code = !tidier->in_code;
    if (tidier->in_code)
        return;
    /* After one '#' it is likelier a tag or an issue's number. */
    if (marks > 1 && marks < line.size && !g_ascii_isspace(line.text[marks]))
        g_string_insert_c(tidier->out, (gssize)(at + marks), ' ');
    else if (line_starts(line, "• "))
        g_string_insert_c(g_string_erase(tidier->out, (gssize)at, strlen("•")), (gssize)at, '-');
    else
        mend_tag(tidier, line, at);
}

static GBytes *visible_text(GBytes *text)
{
    gsize size;
    const char *data = g_bytes_get_data(text, &size);
    GString *out = g_string_sized_new(size);

    append_visible(out, (struct line){data, size});
    return g_string_free_to_bytes(out);
}

GBytes *tidy_start(GBytes *raw, guint max_lines)
{
    g_autoptr(GBytes) decoded = text_decode_start(raw, max_lines);
    g_autoptr(GBytes) visible = visible_text(decoded);
    g_autoptr(GArray) lines = lines_split(visible);
    struct tidier tidier = {.out = g_string_sized_new(g_bytes_get_size(visible))};

    for (guint i = 0; i < lines->len; i++) {
        struct line line = *lines_at(lines, i);
        gsize at = tidier.out->len;

        g_string_append_len(tidier.out, line.text, (gssize)line.size);
        mend_markup(&tidier, line, at);
    }
    return g_string_free_to_bytes(tidier.out);
}
