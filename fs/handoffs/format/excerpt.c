/* Chooses the lines of a handoff that stand for it when there is no room for all. */
#include "fs/handoffs/format/title.h"

#include "store/text/tidy.h"

enum {
    MAX_LINES = 10 * 1000,
    /* A fence that is indented this much more than its opening one is code. */
    CODE_INDENT = 4,
};

static const enum section_kind by_importance[] = {
    SECTION_NEXT,        SECTION_BLOCKED,   SECTION_QUESTIONS,   SECTION_TASK,
    SECTION_IN_PROGRESS, SECTION_DEAD_ENDS, SECTION_CONSTRAINTS,
};

struct excerpt {
    const struct markdown *markdown;
    gboolean *chosen; /* for each line */
    gsize room;       /* that is left */
    gboolean is_empty;
};

/* Whether the solid run of lines [first, end) is a fenced code block that is never closed. */
static gboolean leaves_code_open(const struct markdown *markdown, guint first, guint end)
{
    struct line opening = *lines_at(markdown->lines, first);
    struct line closing = *lines_at(markdown->lines, end - 1);
    gsize margin = line_span(opening, " \t>-+*0123456789.)");
    gsize closing_margin = line_span(closing, " \t>");
    const char *fence;

    opening = line_skip(opening, margin);
    closing = line_strip(line_skip(closing, closing_margin));
    fence = line_span(opening, "`") > 0 ? "`" : "~";
    if (!(markdown_shape(markdown, first).flags & MARKDOWN_CODE) || line_span(opening, fence) < 3)
        return FALSE;
    return end - first < 2 || closing_margin >= margin + CODE_INDENT ||
           line_span(closing, fence) < MAX(closing.size, line_span(opening, fence));
}

/* Chooses all of the lines [first, end) or none, and sets `reserve` more bytes aside. */
static gboolean choose(struct excerpt *excerpt, guint first, guint end, gsize reserve)
{
    gsize cost = reserve;

    for (guint i = first; i < end; i++)
        if (!excerpt->chosen[i])
            cost += line_chomp(*lines_at(excerpt->markdown->lines, i)).size + 1;
    if (cost > excerpt->room)
        return FALSE;
    excerpt->room -= cost;
    excerpt->is_empty = FALSE;
    for (guint i = first; i < end; i++)
        excerpt->chosen[i] = TRUE;
    return TRUE;
}

/* Chooses from the section's start until a line does not fit. A title never goes alone. */
static void choose_section(struct excerpt *excerpt, struct section section)
{
    const struct markdown *markdown = excerpt->markdown;
    /* Every section but the first to be chosen may need a blank line to set it apart. */
    gsize gap = !excerpt->chosen[section.first] && !excerpt->is_empty;
    guint from = section.first;

    for (guint at = section.body, end; at < section.end; at = end) {
        end = markdown_solid_end(markdown, at);
        if (line_is_blank(*lines_at(markdown->lines, at)))
            continue;
        if (leaves_code_open(markdown, at, end) || !choose(excerpt, from, end, gap))
            return;
        from = end;
        gap = 0;
    }
}

/* Returns whether the text has any section that matters, whether or not it fits. */
static gboolean choose_sections(struct excerpt *excerpt, const struct section_titles *own)
{
    g_autoptr(GArray) sections = sections_find(excerpt->markdown, own);
    gboolean any = FALSE;

    for (gsize rank = 0; rank < G_N_ELEMENTS(by_importance); rank++) {
        for (guint i = 0; i < sections->len; i++) {
            struct section section = g_array_index(sections, struct section, i);

            if (section.title.kind != by_importance[rank])
                continue;
            choose_section(excerpt, section);
            any = TRUE;
        }
    }
    return any;
}

static gboolean is_flagged(struct line line)
{
    return memmem(line.text, line.size, "[STUCK]", strlen("[STUCK]")) ||
           memmem(line.text, line.size, "[PRE-EXISTING]", strlen("[PRE-EXISTING]"));
}

/* They take half of the room at most, so that the next steps are still there. */
static void choose_flagged(struct excerpt *excerpt)
{
    const struct markdown *markdown = excerpt->markdown;
    gsize spared = excerpt->room / 2;

    excerpt->room -= spared;
    for (guint i = 0; i < markdown->lines->len; i++)
        if (!(markdown_shape(markdown, i).flags & MARKDOWN_CODE) &&
            is_flagged(*lines_at(markdown->lines, i)))
            choose(excerpt, i, i + 1, 1);
    excerpt->room += spared;
}

static void choose_opening(struct excerpt *excerpt)
{
    const struct markdown *markdown = excerpt->markdown;
    guint first = 0, end = markdown->lines->len;

    while (first < end && (line_is_blank(*lines_at(markdown->lines, first)) ||
                           markdown_shape(markdown, first).flags & MARKDOWN_FRONTMATTER))
        first++;
    if (first < end)
        choose_section(excerpt, (struct section){.first = first, .body = first, .end = end});
}

static GBytes *chosen_lines(const struct excerpt *excerpt)
{
    GString *out = g_string_new(NULL);

    for (guint i = 0; i < excerpt->markdown->lines->len; i++) {
        struct line line = line_chomp(*lines_at(excerpt->markdown->lines, i));

        if (!excerpt->chosen[i])
            continue;
        if (out->len > 0 && !excerpt->chosen[i - 1])
            g_string_append_c(out, '\n');
        g_string_append_len(out, line.text, (gssize)line.size);
        g_string_append_c(out, '\n');
    }
    return g_string_free_to_bytes(out);
}

GBytes *handoff_excerpt(GBytes *content, gsize room, const struct section_titles *own)
{
    g_autoptr(GBytes) text = tidy_start(content, MAX_LINES);
    g_autoptr(Markdown) markdown = markdown_parse(text);
    g_autofree gboolean *chosen = g_new0(gboolean, markdown->lines->len);
    struct excerpt excerpt = {markdown, chosen, room, .is_empty = TRUE};

    choose_flagged(&excerpt);
    if (!choose_sections(&excerpt, own))
        choose_opening(&excerpt);
    return chosen_lines(&excerpt);
}
