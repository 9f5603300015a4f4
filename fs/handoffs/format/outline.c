#include "fs/handoffs/format/outline.h"

#include "fs/handoffs/format/title.h"
#include "store/base/bytes.h"
#include "store/text/utf8.h"

enum {
    MAX_LINES = 5000,
    MAX_HEADER_LINES = 20,
    MAX_SHORT_CHARS = 120,
    MAX_FILE_NAMES = 200,
    MAX_FILE_NAME_BYTES = 512,
};

static GBytes *decode_start(GBytes *content)
{
    gsize size;
    const char *data = bytes_data(content, &size);
    g_autoptr(GBytes) start =
        g_bytes_new_from_bytes(content, 0, text_cut(data, size, OUTLINE_MAX_BYTES));

    return text_decode_start(start, MAX_LINES);
}

static char *short_text(struct line line)
{
    g_autofree char *plain = markdown_plain_text(line.text, line.size);

    return text_abridge(plain, MAX_SHORT_CHARS);
}

static char *find_first_line(GBytes *text, const struct markdown *markdown,
                             const struct section_titles *own)
{
    g_autofree char *title = handoff_title(text);
    g_autoptr(GPtrArray) items = items_new();

    /* A handoff can begin with "## Summary", which says nothing of it. */
    if (*title && (strchr(title, ' ') || sections_classify(title, own) == SECTION_OTHER))
        return text_abridge(title, MAX_SHORT_CHARS);
    items_read(items, markdown, 0, MIN(markdown->lines->len, MAX_HEADER_LINES));
    return text_abridge(items->len ? items_at(items, 0)->text : title, MAX_SHORT_CHARS);
}

static char *find_label(const struct markdown *markdown)
{
    for (guint i = 0; i < MIN(markdown->lines->len, MAX_HEADER_LINES); i++) {
        struct line line = *lines_at(markdown->lines, i), value;

        /* A header's fields can share a line. */
        while (line.size > 0 && !(markdown_shape(markdown, i).flags & MARKDOWN_CODE)) {
            const char *bar = memchr(line.text, '|', line.size);
            struct line cell = {line.text, bar ? (gsize)(bar - line.text) : line.size};

            if (items_read_field(cell, "label", &value))
                return short_text(value);
            line = line_skip(line, MIN(cell.size + 1, line.size));
        }
    }
    return g_strdup("");
}

/* What a label announces goes on over the lines that continue its own. */
static guint read_labelled(GPtrArray *items, const struct markdown *markdown,
                           const struct section *section)
{
    guint end = section->first + 1;

    while (end < section->end &&
           !(markdown_shape(markdown, end).flags & (MARKDOWN_BLOCK | MARKDOWN_ITEM)))
        end++;

    struct line lines = lines_range(markdown->lines, section->first, end);
    struct line text = line_skip(lines, (gsize)(section->rest.text - lines.text));
    items_add(items, text.text, text.size);
    return end;
}

/* A line belongs to the innermost section, so "[DECISION] x" among the next steps is no step. */
static guint read_section(struct outline *outline, const struct markdown *markdown,
                          GArray *sections, guint index)
{
    const struct section *section = &g_array_index(sections, struct section, index++);
    GPtrArray *items = outline->items[section->kind];
    guint at = section->body;

    if (at == section->first) {
        at = read_labelled(items, markdown, section);
        /* Prose that follows "[DECISION] x" is no further decision. */
        if (at < section->end && !(markdown_shape(markdown, at).flags & MARKDOWN_ITEM))
            return index;
    }
    while (index < sections->len) {
        const struct section *inner = &g_array_index(sections, struct section, index);

        if (inner->first >= section->end)
            break;
        /* "- Files: move to src/" is a step like its neighbours. */
        if ((inner->kind == SECTION_FILES || inner->kind == SECTION_SUMMARY) &&
            markdown_shape(markdown, inner->first).flags & MARKDOWN_ITEM) {
            index++;
            continue;
        }
        items_read(items, markdown, at, inner->first);
        at = inner->end;
        index = read_section(outline, markdown, sections, index);
    }
    items_read(items, markdown, at, section->end);
    return index;
}

static void drop_placeholders(GPtrArray *items)
{
    for (guint i = items->len; i-- > 0;)
        if (g_pattern_match_simple("{{*}}", items_at(items, i)->text))
            g_ptr_array_remove_index(items, i);
}

struct outline *outline_new(GBytes *content, const struct section_titles *own)
{
    g_autoptr(GBytes) text = decode_start(content);
    g_autoptr(Markdown) markdown = markdown_parse(text);
    g_autoptr(GArray) sections = sections_find(markdown, own);
    struct outline *outline = g_rc_box_new0(struct outline);

    outline->first_line = find_first_line(text, markdown, own);
    outline->label = find_label(markdown);
    for (int kind = 0; kind < SECTION_KINDS; kind++)
        outline->items[kind] = items_new();
    for (guint i = 0; i < sections->len;)
        i = read_section(outline, markdown, sections, i);
    for (int kind = 0; kind < SECTION_KINDS; kind++)
        drop_placeholders(outline->items[kind]);
    return outline;
}

struct outline *outline_ref(struct outline *outline)
{
    return g_rc_box_acquire(outline);
}

static void outline_clear(gpointer data)
{
    struct outline *outline = data;

    g_free(outline->first_line);
    g_free(outline->label);
    for (int kind = 0; kind < SECTION_KINDS; kind++)
        g_ptr_array_unref(outline->items[kind]);
}

void outline_unref(struct outline *outline)
{
    g_rc_box_release_full(outline, outline_clear);
}

const char *outline_next_step(const struct outline *outline)
{
    const GPtrArray *steps = outline->items[SECTION_NEXT];

    for (guint i = 0; i < steps->len; i++)
        if (items_at(steps, i)->box != BOX_TICKED)
            return items_at(steps, i)->text;
    return NULL;
}

static void add_file_name(GPtrArray *names, struct line word, gboolean quoted)
{
    while (word.size > 0 && strchr(".!?/", word.text[word.size - 1]))
        word.size--;
    if (line_starts(word, "./"))
        word = line_skip(word, strlen("./"));
    if (word.size == 0 || word.size > MAX_FILE_NAME_BYTES || names->len >= MAX_FILE_NAMES)
        return;

    g_autofree char *name = g_strndup(word.text, word.size);
    /* Makefile and its kin are the only plain words that are likelier to be files than prose. */
    if ((quoted || strpbrk(name, "./") || g_str_has_suffix(name, "file")) &&
        !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_steal_pointer(&name));
}

/* Punctuation of other scripts, such as "。", ends a name too. */
static gboolean parts_words(const char *at)
{
    gunichar c = g_utf8_get_char(at);

    return c < 128 ? g_ascii_isspace(c) || strchr("`'\"()[]{}<>,;:*|#=", (int)c)
                   : g_unichar_ispunct(c) || g_unichar_isspace(c);
}

GPtrArray *outline_file_names(GBytes *content)
{
    g_autoptr(GBytes) decoded = decode_start(content);
    g_autofree char *text = bytes_to_text(decoded);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    const char *word = text, *span = NULL;

    for (const char *at = text;; at = g_utf8_next_char(at)) {
        if (*at && !parts_words(at))
            continue;
        add_file_name(names, (struct line){word, (gsize)(at - word)}, FALSE);
        if (!*at)
            return names;
        word = g_utf8_next_char(at);
        /* Between backticks, a name may hold spaces and brackets. */
        if (*at == '`' && span)
            add_file_name(names, (struct line){span, (gsize)(at - span)}, TRUE);
        if (*at == '`' || *at == '\n')
            span = *at == '`' && !span ? word : NULL;
    }
}
