#include "fs/handoffs/format/outline.h"

#include "fs/handoffs/format/title.h"
#include "store/base/bytes.h"
#include "store/text/regex.h"
#include "store/text/tidy.h"
#include "store/text/utf8.h"

enum {
    MAX_LINES = 5000,
    MAX_HEADER_LINES = 20,
    MAX_SHORT_CHARS = 120,
    MAX_STEP_CHARS = 160,
    MAX_FILE_NAMES = 200,
    MAX_FILE_NAME_BYTES = 512,
};

static GBytes *decode_start(GBytes *content)
{
    gsize size;
    const char *data = bytes_data(content, &size);
    g_autoptr(GBytes) start =
        g_bytes_new_from_bytes(content, 0, text_cut(data, size, OUTLINE_MAX_BYTES));

    return tidy_start(start, MAX_LINES);
}

/* A header's "Date: today" and "**Branch:** main" say nothing of the work. */
static const char *first_prose(const GPtrArray *items)
{
    static struct regex field = {.pattern = "^[>*_ ]*(?:[^\\s:]+ ?){1,2}[:：]"};

    for (guint i = 0; i < items->len; i++)
        if (!g_regex_match(regex_get(&field), items_at(items, i)->text, 0, NULL))
            return items_at(items, i)->text;
    return NULL;
}

/* A handoff that states no subject is known by the first thing that it says of the work. */
static char *find_first_line(const struct outline *outline, const struct markdown *markdown,
                             GArray *sections, const struct section_titles *own)
{
    static const enum section_kind telling[] = {SECTION_SUMMARY, SECTION_DONE, SECTION_IN_PROGRESS};
    g_autofree char *title = handoff_subject(markdown, sections, own);
    g_autoptr(GPtrArray) opening = items_new();
    const char *said = NULL;

    if (!handoff_title_is_generic(title) && !section_title_is_bare(title, own))
        return text_abridge(title, MAX_SHORT_CHARS);
    for (gsize i = 0; i < G_N_ELEMENTS(telling) && !said; i++)
        said = first_prose(outline->items[telling[i]]);
    items_read(opening, markdown, 0, MIN(markdown->lines->len, MAX_HEADER_LINES));
    said = said ? said : first_prose(opening);
    if (!said && !*title && opening->len > 0)
        said = items_at(opening, 0)->text;
    if (!said)
        return text_abridge(title, MAX_SHORT_CHARS);

    g_autofree char *sentence = handoff_first_sentence(said);
    g_autofree char *shown = handoff_title_with(title, sentence);
    return text_abridge(shown, MAX_SHORT_CHARS);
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

/* How surely an item is the next thing to do. The first of the surest is the first step. */
enum claim {
    CLAIM_NONE,
    CLAIM_IN_PASSING, /* an open box, or after a label such as "Open:" */
    CLAIM_HINTED,     /* under a heading such as "Invoice export follow-up" */
    CLAIM_LEFT,       /* under a heading such as "Remaining" */
    CLAIM_NEXT,
};

struct reader {
    struct outline *outline;
    const struct markdown *markdown;
    GArray *sections;
    const char *first_step; /* borrowed from the outline's items */
    enum claim claim;       /* that of `first_step` */
};

static gboolean is_question(const char *text)
{
    static struct regex mark = {.pattern = "[?？][*_)]*(?: |$)"};

    return g_regex_match(regex_get(&mark), text, 0, NULL);
}

static gboolean is_undecided(const struct text_item *item)
{
    static struct regex words = {
        .pattern = "(?i)^[^.;(]*\\b(?:TBD|undecided|(?:to be|not(?: yet)?(?: been)?) (?:decided|"
                   "determined)|(?:still|yet|needs?) to decide|decision (?:is )?(?:pending|needed))"
                   "\\b|^[*_]*whether\\b|[?？][*_]*$"};

    return item->box == BOX_NONE && g_regex_match(regex_get(&words), item->text, 0, NULL);
}

static gboolean is_finished(const struct text_item *item)
{
    static struct regex mark = {.pattern = "^[*_]*(?:✅|✔|✓|☑|~~|(?i:done)[*_]*[.:])"};

    return item->box == BOX_TICKED || g_regex_match(regex_get(&mark), item->text, 0, NULL);
}

/* Under a title such as "Open questions and next steps", each item shows which it is. */
static enum section_kind kind_of_item(const struct section_title *title,
                                      const struct text_item *item)
{
    gboolean is_step = title->kind == SECTION_NEXT;

    if (is_finished(item) && (is_step || section_kind_describes(title->kind)))
        return SECTION_DONE;
    if (title->kind == SECTION_DECISIONS && (item->box == BOX_OPEN || is_undecided(item)))
        return SECTION_QUESTIONS;
    /* What is merely "Open" may be work or a choice. */
    if (is_step && !title->is_firm && !title->strays && is_undecided(item))
        return SECTION_QUESTIONS;
    if (!(title->kinds & SECTION_BIT(SECTION_QUESTIONS)) ||
        !(title->kinds & SECTION_BIT(SECTION_NEXT)))
        return title->kind;
    return is_question(item->text) ? SECTION_QUESTIONS : SECTION_NEXT;
}

static enum claim claim_of(const struct markdown *markdown, const struct section *section,
                           const struct text_item *item, enum section_kind kind)
{
    if (is_finished(item))
        return CLAIM_NONE;
    /* A quotation is mostly a remark on the steps. */
    if (kind == SECTION_NEXT && *item->text == '>')
        return CLAIM_IN_PASSING;
    if (kind == SECTION_NEXT && section->title.is_firm)
        return CLAIM_NEXT;
    if (kind == SECTION_NEXT && markdown_shape(markdown, section->first).heading)
        return section->title.strays > 1 ? CLAIM_HINTED : CLAIM_LEFT;
    if (section->title.kinds & SECTION_BIT(SECTION_NEXT))
        return CLAIM_IN_PASSING;
    return item->box == BOX_OPEN && section_kind_describes(kind) ? CLAIM_IN_PASSING : CLAIM_NONE;
}

/* Whether the item is a paragraph, and the next one starts a numbered list. */
static gboolean introduces(const struct markdown *markdown, const struct text_item *item,
                           const struct text_item *next)
{
    struct markdown_line shape = markdown_shape(markdown, item->first);

    return item->end > 0 && !shape.heading && !(shape.flags & MARKDOWN_ITEM) &&
           line_starts(*lines_at(markdown->lines, next->first), "1. ");
}

/* Moves `items` into the outline. */
static void file_items(struct reader *reader, const struct section *section, GPtrArray *items)
{
    gsize count;
    g_autofree gpointer *taken = g_ptr_array_steal(items, &count);

    for (gsize i = 0; i < count; i++) {
        struct text_item *item = taken[i];
        enum section_kind kind = kind_of_item(&section->title, item);
        enum claim claim = claim_of(reader->markdown, section, item, kind);

        if (i + 1 < count && introduces(reader->markdown, item, taken[i + 1]))
            claim = MIN(claim, CLAIM_IN_PASSING);
        g_ptr_array_add(reader->outline->items[kind], item);
        if (claim > reader->claim) {
            reader->first_step = item->text;
            reader->claim = claim;
        }
    }
}

static void drop_placeholders(GPtrArray *items)
{
    for (guint i = items->len; i-- > 0;)
        if (g_pattern_match_simple("{{*}}", items_at(items, i)->text))
            g_ptr_array_remove_index(items, i);
}

static void read_lines(struct reader *reader, const struct section *section, GPtrArray *items,
                       guint first, guint end)
{
    items_read(items, reader->markdown, first, end);
    drop_placeholders(items);
    file_items(reader, section, items);
}

/* "- Files: move to src/" is a step like its neighbours, and "Status: half" part of one. */
static gboolean is_detail(const struct markdown *markdown, const struct section *inner,
                          const struct section *outer)
{
    struct markdown_line shape = markdown_shape(markdown, inner->first);

    return section_kind_describes(inner->title.kind) && !shape.heading &&
           inner->body == inner->first &&
           (shape.flags & MARKDOWN_ITEM || !section_kind_describes(outer->title.kind));
}

/* A line belongs to the innermost section, so "[DECISION] x" among the next steps is no step. */
static guint read_section(struct reader *reader, guint index)
{
    const struct markdown *markdown = reader->markdown;
    const struct section *section = &g_array_index(reader->sections, struct section, index++);
    g_autoptr(GPtrArray) items = items_new();
    guint at = section->body;

    if (at == section->first) {
        at = read_labelled(items, markdown, section);
        /* Prose that follows "[DECISION] x" is no further decision. */
        if (at < section->end && !(markdown_shape(markdown, at).flags & MARKDOWN_ITEM)) {
            read_lines(reader, section, items, at, at);
            return index;
        }
    }
    while (index < reader->sections->len) {
        const struct section *inner = &g_array_index(reader->sections, struct section, index);

        if (inner->first >= section->end)
            break;
        if (is_detail(markdown, inner, section)) {
            index++;
            continue;
        }
        read_lines(reader, section, items, at, inner->first);
        at = inner->end;
        index = read_section(reader, index);
    }
    read_lines(reader, section, items, at, section->end);
    return index;
}

/* Under a title that says nothing, only a box tells what an item is. */
static void read_loose_boxes(struct reader *reader, guint first, guint end)
{
    g_autoptr(GPtrArray) items = items_new();
    struct line rest;

    for (guint i = first; i < end; i++)
        if (items_box_at(reader->markdown, i, &rest) != BOX_NONE)
            items_read(items, reader->markdown, i, i + 1);
    file_items(reader, &(struct section){.first = first}, items);
}

static void read_sections(struct reader *reader)
{
    guint at = 0;

    for (guint i = 0; i < reader->sections->len; i = read_section(reader, i)) {
        const struct section *section = &g_array_index(reader->sections, struct section, i);

        read_loose_boxes(reader, at, section->first);
        at = MAX(at, section->end);
    }
    read_loose_boxes(reader, at, reader->markdown->lines->len);
}

/* Without bold, a drawn box and any block of code. Code spans and globs stay as they are. */
static char *clean_step(const char *step)
{
    static struct regex markup = {
        .pattern = "^(?:☐|⬜)\\S* |:? ```.*|`[^`]*`(*SKIP)(*F)|(?<![/\\w])\\*\\*(?!/)(.+?)\\*\\*"};
    g_autofree char *clean = g_regex_replace(regex_get(&markup), step, -1, 0, "\\1", 0, NULL);

    return text_abridge(clean ? clean : step, MAX_STEP_CHARS);
}

struct outline *outline_new(GBytes *content, const struct section_titles *own)
{
    g_autoptr(GBytes) text = decode_start(content);
    g_autoptr(Markdown) markdown = markdown_parse(text);
    g_autoptr(GArray) sections = sections_find(markdown, own);
    g_autofree char *label = handoff_header_field(markdown, "label");
    struct outline *outline = g_rc_box_new0(struct outline);
    struct reader reader = {outline, markdown, .sections = sections};

    for (int kind = 0; kind < SECTION_KINDS; kind++)
        outline->items[kind] = items_new();
    read_sections(&reader);
    outline->first_line = find_first_line(outline, markdown, sections, own);
    outline->label = text_abridge(label, MAX_SHORT_CHARS);
    outline->next_step = reader.first_step ? clean_step(reader.first_step) : NULL;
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
    g_free(outline->next_step);
    for (int kind = 0; kind < SECTION_KINDS; kind++)
        g_ptr_array_unref(outline->items[kind]);
}

void outline_unref(struct outline *outline)
{
    g_rc_box_release_full(outline, outline_clear);
}

const char *outline_next_step(const struct outline *outline)
{
    return outline->next_step;
}

/* Makefile and its kin are the only plain words that are likelier to be files than prose. */
static gboolean may_be_file_name(struct line word)
{
    gsize stem = word.size - MIN(word.size, strlen("file"));

    return memchr(word.text, '.', word.size) || memchr(word.text, '/', word.size) ||
           line_equals(line_skip(word, stem), "file");
}

static void add_file_name(GPtrArray *names, struct line word, gboolean quoted)
{
    while (word.size > 0 && strchr(".!?/", word.text[word.size - 1]))
        word.size--;
    if (line_starts(word, "./"))
        word = line_skip(word, strlen("./"));
    if (word.size == 0 || word.size > MAX_FILE_NAME_BYTES || names->len >= MAX_FILE_NAMES)
        return;
    if (!quoted && !may_be_file_name(word))
        return;

    g_autofree char *name = g_strndup(word.text, word.size);
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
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
        if (g_ascii_isalnum(*at) || (*at && !parts_words(at)))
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
