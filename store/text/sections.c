#include "store/text/sections.h"

#include "store/text/items.h"

enum {
    MAX_LABEL_SIZE = 120,
    /* The more unknown words a title has, the likelier it is a sentence with a key word in it. */
    MAX_STRAYS_IN_HEADING = 5,
    MAX_STRAYS_IN_LABEL = 2,
    MAX_SPACES_IN_PLAIN_LABEL = 5,
};

/* What starts a line as a title would, whether or not it is a known one. */
struct title {
    guint line;
    struct section_title says;
    guint rank;       /* a section runs up to the next title of the same or a lower rank */
    struct line rest; /* what follows a label on its line, or a heading's colon or dash */
};

enum {
    /* Headings have their level for a rank, and list items add their indentation. */
    RANK_LABEL = 7,
    RANK_ITEM = 8,
};

struct finder {
    const struct markdown *markdown;
    const struct section_titles *own;
    enum section_kind outer[RANK_LABEL]; /* for each level, that of the heading in force */
};

/* The kind of the innermost heading that is over a title of this rank. */
static enum section_kind outer_kind(const struct finder *finder, guint rank)
{
    for (guint level = MIN(rank, RANK_LABEL) - 1; level > 0; level--)
        if (finder->outer[level] != SECTION_OTHER)
            return finder->outer[level];
    return SECTION_OTHER;
}

/* Among steps or decisions, "### Fix the pending invoices" is one of them, and no new section. */
static void classify(const struct finder *finder, struct title *title, struct line words,
                     guint max_strays)
{
    enum section_kind outer = outer_kind(finder, title->rank);
    struct section_title says = section_title_read(words, outer, finder->own);

    if (says.strays <= (section_kind_describes(outer) ? max_strays : 0))
        title->says = says;
}

/* Parts `line` at the first `mark` that is near its start. */
static gboolean part_at(struct line line, const char *mark, struct line *before, struct line *after)
{
    const char *found = memmem(line.text, MIN(line.size, MAX_LABEL_SIZE), mark, strlen(mark));

    if (!found)
        return FALSE;
    *before = (struct line){line.text, (gsize)(found - line.text)};
    *after = line_strip(line_skip(line, before->size + strlen(mark)));
    return TRUE;
}

static gboolean part_at_colon(struct line line, struct line *before, struct line *after)
{
    return part_at(line, ":", before, after) || part_at(line, "：", before, after);
}

/* Reads "**Label:** rest", "**Label**: rest", "**Label** — rest" or "**Label**", perhaps after an
 * emoji. */
static gboolean read_bold_label(struct line line, const char *stars, struct line *label,
                                struct line *rest)
{
    struct line lead, inner, after, between;

    if (!part_at(line, stars, &lead, &inner) || !sections_says_nothing(lead.text, lead.size) ||
        !part_at(inner, stars, label, &after))
        return FALSE;
    if (part_at_colon(after, &between, rest) && (between.size == 0 || between.text[0] == '('))
        return TRUE;
    *rest = after;
    if (line_take_prefix(rest, "— ") || line_take_prefix(rest, "– ") ||
        line_take_prefix(rest, "- ") || line_take_prefix(rest, "→ "))
        return TRUE;
    return after.size == 0 || part_at_colon(*label, &lead, &between);
}

/* Reads "[Label] rest", "Label: rest", or a short line that is no sentence. */
static gboolean read_plain_label(struct line line, gboolean may_be_alone, struct line *label,
                                 struct line *rest)
{
    if ((line_span(line, "[") == 1 && part_at(line, "]", label, rest) && !line_span(*rest, "(")) ||
        part_at_colon(line, label, rest))
        return TRUE;
    *label = line;
    *rest = line_skip(line, line.size);
    return may_be_alone && line.size < MAX_LABEL_SIZE && !strchr(".!)", line.text[line.size - 1]);
}

static guint count_spaces(struct line line)
{
    guint spaces = 0;

    for (gsize i = 0; i < line.size; i++)
        spaces += line.text[i] == ' ';
    return spaces;
}

static gboolean is_rule(struct line line)
{
    return line.size >= 3 && line_span(line, "-*_ ") == line.size;
}

static void read_heading(struct finder *finder, struct title *title, struct line line)
{
    g_autofree char *words = markdown_heading_text(finder->markdown, title->line);
    struct line label;

    title->rank = markdown_shape(finder->markdown, title->line).heading;
    classify(finder, title, (struct line){words, strlen(words)}, MAX_STRAYS_IN_HEADING);
    if ((part_at_colon(line, &label, &line) || part_at(line, " — ", &label, &line)) &&
        section_title_read(label, SECTION_OTHER, finder->own).kind == title->says.kind)
        title->rest = line;
    for (guint level = title->rank; level < RANK_LABEL; level++)
        finder->outer[level] = SECTION_OTHER;
    /* The first level may be the name of the whole. */
    if (title->rank > 1 || title->says.strays == 0)
        finder->outer[title->rank] = title->says.kind;
}

/* Rules and plain list items count as titles of no kind, because they end a label's section. */
static gboolean read_title(struct finder *finder, guint index, struct title *title)
{
    struct markdown_line shape = markdown_shape(finder->markdown, index);
    struct line line = *lines_at(finder->markdown->lines, index), label;
    gboolean is_item = shape.flags & MARKDOWN_ITEM;
    guint indent = (guint)line_indent(line);

    line = line_strip(line_skip(line, line_span(line, "> \t")));
    *title = (struct title){.line = index, .rank = RANK_LABEL, .rest = {line.text, 0}};
    if (line.size == 0 || (shape.flags & (MARKDOWN_CODE | MARKDOWN_SOLID | MARKDOWN_FRONTMATTER)))
        return FALSE;
    if (shape.heading) {
        read_heading(finder, title, line);
        return TRUE;
    }
    if (is_item || indent > 0)
        title->rank = RANK_ITEM + indent;
    if (is_item) {
        line = line_skip(line, line_span(line, "0123456789"));
        line = line_strip(line_skip(line, MIN(line.size, 1)));
    }
    if (read_bold_label(line, "**", &label, &title->rest) ||
        read_bold_label(line, "__", &label, &title->rest)) {
        classify(finder, title, label, is_item ? 0 : MAX_STRAYS_IN_LABEL);
        return TRUE;
    }
    /* Prose has colons and brackets too, so these are labels only if they are short and known. */
    if (read_plain_label(line, !is_item && shape.flags & MARKDOWN_BLOCK, &label, &title->rest) &&
        count_spaces(label) <= MAX_SPACES_IN_PLAIN_LABEL) {
        gboolean leads_in = !is_item && title->rest.size == 0 && label.size < line.size;

        classify(finder, title, label, leads_in ? 1 : 0);
    }
    return title->says.kind != SECTION_OTHER || is_item || is_rule(line);
}

static GArray *read_titles(const struct markdown *markdown, const struct section_titles *own)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(struct title));
    struct finder finder = {.markdown = markdown, .own = own};
    struct title title;

    for (guint i = 0; i < markdown->lines->len; i++)
        if (read_title(&finder, i, &title))
            g_array_append_val(found, title);
    return found;
}

static guint section_end(const struct markdown *markdown, GArray *found, guint index)
{
    const struct title *title = &g_array_index(found, struct title, index);
    guint end = markdown->lines->len;

    for (guint i = index + 1; i < found->len && end == markdown->lines->len; i++)
        if (g_array_index(found, struct title, i).rank <= title->rank)
            end = g_array_index(found, struct title, i).line;
    for (guint i = title->line + 1; title->rank >= RANK_ITEM && i < end; i++)
        if (markdown_shape(markdown, i).flags & MARKDOWN_BLOCK)
            end = i;
    while (end > markdown_solid_end(markdown, title->line)) {
        struct line last = line_strip(*lines_at(markdown->lines, end - 1));

        if (last.size > 0 &&
            (!is_rule(last) || markdown_shape(markdown, end - 1).flags & MARKDOWN_SOLID))
            break;
        end--;
    }
    return end;
}

/* Whether the lines [first, end) go on with more than remarks: a list, a heading or a question. */
static gboolean says_more(const struct markdown *markdown, guint first, guint end)
{
    for (guint i = first; i < end; i++) {
        struct markdown_line shape = markdown_shape(markdown, i);
        struct line line = line_strip(*lines_at(markdown->lines, i));

        if (shape.heading || (shape.flags & MARKDOWN_ITEM && shape.flags & MARKDOWN_BLOCK) ||
            line_take_suffix(&line, "?"))
            return TRUE;
    }
    return FALSE;
}

/* Sets the section's `body`, and returns whether it says anything. */
static gboolean find_body(const struct markdown *markdown, const struct title *title,
                          struct section *section)
{
    gboolean rest_says = !sections_says_nothing(title->rest.text, title->rest.size);
    guint body = markdown_solid_end(markdown, section->first);

    while (body < section->end && line_is_blank(*lines_at(markdown->lines, body)))
        body++;
    /* What a heading has after its colon or dash counts only if there is nothing under it. */
    section->body =
        rest_says && (title->rank >= RANK_LABEL || body >= section->end) ? section->first : body;
    if (section->body == section->first || body >= section->end)
        return rest_says;
    if (sections_says_none(title->rest.text, title->rest.size))
        return says_more(markdown, body, section->end);

    struct line first = items_skip_bullet(*lines_at(markdown->lines, body));
    struct line all = lines_range(markdown->lines, body, section->end);
    if (sections_says_none(first.text, first.size))
        return title->rank >= RANK_ITEM || says_more(markdown, body + 1, section->end);
    return !sections_says_nothing(all.text, all.size);
}

/* "# Next steps for billing", over everything else, is the name of the handoff and no section. */
static gboolean names_the_whole(GArray *found, guint index)
{
    gboolean has_parts = FALSE;

    if (g_array_index(found, struct title, index).rank != 1)
        return FALSE;
    for (guint i = 0; i < found->len; i++) {
        const struct title *other = &g_array_index(found, struct title, i);

        if (i != index && other->rank == 1)
            return FALSE;
        has_parts |= i > index && other->says.kind != SECTION_OTHER;
    }
    return has_parts;
}

GArray *sections_find(const struct markdown *markdown, const struct section_titles *own)
{
    g_autoptr(GArray) found = read_titles(markdown, own);
    GArray *sections = g_array_new(FALSE, FALSE, sizeof(struct section));

    for (guint i = 0; i < found->len; i++) {
        const struct title *title = &g_array_index(found, struct title, i);
        struct section section = {title->says, title->line, .rest = title->rest};

        if (title->says.kind == SECTION_OTHER || names_the_whole(found, i))
            continue;
        section.end = section_end(markdown, found, i);
        if (find_body(markdown, title, &section))
            g_array_append_val(sections, section);
    }
    return sections;
}

guint sections_present(const struct markdown *markdown, const struct section_titles *own)
{
    g_autoptr(GArray) found = read_titles(markdown, own);
    guint kinds = 0;

    for (guint i = 0; i < found->len; i++) {
        const struct title *title = &g_array_index(found, struct title, i);

        if (title->says.kinds && !names_the_whole(found, i))
            kinds |= title->says.kinds;
    }
    return kinds;
}
