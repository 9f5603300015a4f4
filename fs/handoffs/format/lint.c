#include "fs/handoffs/format/lint.h"

#include "store/base/bytes.h"
#include "store/text/items.h"
#include "store/text/regex.h"
#include "store/text/tidy.h"
#include "store/text/utf8.h"

#define MAX_SHOWN_CHARS 80
#define MAX_LINE_BYTES 4096
#define MAX_PARTS 7

#define OF(kind) SECTION_BIT(SECTION_##kind)

/* Of two that fit equally, the earlier counts. A part is there if any of its kinds is. */
static const struct shape {
    const char *name;
    struct part {
        guint kinds;
        const char *title;
    } parts[MAX_PARTS + 1];
} shapes[] = {
    {"seven-section",
     {{OF(SUMMARY), "Summary"},
      {OF(DONE), "Completed"},
      {OF(IN_PROGRESS), "In progress"},
      {OF(BLOCKED), "Blocked"},
      {OF(NEXT), "Next steps"},
      {OF(DECISIONS), "Decisions"},
      {OF(QUESTIONS), "Open questions"}}},
    {"five-section",
     {{OF(DONE), "Done"},
      {OF(IN_PROGRESS), "Current state"},
      {OF(NEXT), "Next steps"},
      {OF(DECISIONS), "Decisions"},
      {OF(FILES), "Files to read first"}}},
    {"six-section",
     {{OF(TASK), "Current task"},
      {OF(DONE), "Completed"},
      {OF(IN_PROGRESS), "In progress"},
      {OF(NEXT), "Next steps"},
      {OF(BLOCKED) | OF(QUESTIONS), "Blockers or questions"},
      {OF(FILES), "Key context"}}},
    {"agent-to-agent",
     {{OF(SUMMARY), "Context"},
      {OF(DONE), "Accomplished"},
      {OF(FILES), "Key files"},
      {OF(QUESTIONS), "Open questions"},
      {OF(NEXT), "Next steps"},
      {OF(HOOKS), "Workflow hooks"}}},
};

/* Code spans are passed over. Brackets count only as all of a line or of a label's value. */
static const char placeholders[] =
    "`[^`]*+`(*SKIP)(*F)|\\{\\{.*?\\}\\}|\\bYYYY-MM-DD\\b|"
    "(?:^|:\\**+\\h++)[*_]*+\\K(?:\\[[^\\]]{3,}+\\]|<(?![!/]|\\w++:|\\S+@)[^>=]{3,}+>|"
    "\\{[\\w -]{3,}+\\}|TODO|TBD|FIXME|XXX|\\.\\.\\.|…)(?=[*_]*+$)";

/* Tags that stand alone on a line, and are no placeholders. */
static const char *const tags[] = {"<details>", "<summary>",  "<div>",   "<table>",        "<pre>",
                                   "<br/>",     "[DECISION]", "[STUCK]", "[PRE-EXISTING]", NULL};

/* A section that is there counts for more than one that is missing, or one too many. */
static int fit(const struct shape *shape, guint present)
{
    guint others = present;
    int score = 0;

    for (const struct part *part = shape->parts; part->kinds; part++) {
        score += present & part->kinds ? 2 : -1;
        others &= ~part->kinds;
    }
    return score - __builtin_popcount(others);
}

static void find_missing(struct lint *lint, guint present)
{
    const struct shape *best = shapes;

    for (gsize i = 1; present && i < G_N_ELEMENTS(shapes); i++)
        if (fit(&shapes[i], present) > fit(best, present))
            best = &shapes[i];
    lint->shape = best->name;
    for (const struct part *part = best->parts; part->kinds; part++)
        if (!(present & part->kinds))
            g_ptr_array_add(lint->missing, (gpointer)part->title);
}

static void find_placeholders(struct lint *lint, struct line line, guint number)
{
    static struct regex placeholder = {.pattern = placeholders};
    g_autoptr(GMatchInfo) match = NULL;

    line = items_skip_bullet(line_skip(line, line_span(line, "#> \t")));
    items_take_box(&line);

    g_autofree char *text = g_strndup(line.text, text_cut(line.text, line.size, MAX_LINE_BYTES));
    for (g_regex_match(regex_get(&placeholder), text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *found = g_match_info_fetch(match, 0);

        if (!g_strv_contains(tags, found))
            g_array_append_val(
                lint->placeholders,
                ((struct lint_placeholder){number, text_abridge(found, MAX_SHOWN_CHARS)}));
    }
}

static gboolean parse_date(const char *text, GDate *date)
{
    g_autofree char *midnight = g_strdup_printf("%.10sT00:00:00Z", text);
    g_autoptr(GDateTime) time =
        g_date_time_new_from_iso8601(g_strdelimit(midnight, "/.", '-'), NULL);

    if (time)
        g_date_set_dmy(date, (GDateDay)g_date_time_get_day_of_month(time),
                       g_date_time_get_month(time), (GDateYear)g_date_time_get_year(time));
    return time != NULL;
}

/* Returns whether the line is the comment that gives the date. */
static gboolean read_review(struct lint *lint, struct line line, const GDate *today)
{
    const char *open = memmem(line.text, line.size, "<!--", strlen("<!--"));
    struct line value;
    GDate date = {0};

    if (!open || !items_read_field(line_skip(line, (gsize)(open - line.text) + strlen("<!--")),
                                   "reviewed", &value))
        return FALSE;

    const char *close = memmem(value.text, value.size, "-->", strlen("-->"));
    g_autofree char *given =
        g_strndup(value.text, close ? (gsize)(close - value.text) : value.size);
    text_replace(&lint->reviewed, text_abridge(given, MAX_SHOWN_CHARS));
    lint->is_date = parse_date(lint->reviewed, &date);
    lint->review_age = lint->is_date ? g_date_days_between(&date, today) : 0;
    return TRUE;
}

static void placeholder_clear(gpointer placeholder)
{
    g_free(((struct lint_placeholder *)placeholder)->text);
}

struct lint *lint_handoff(GBytes *content, const struct section_titles *own, const GDate *today)
{
    g_autoptr(GBytes) text = tidy_start(content, G_MAXUINT);
    g_autoptr(Markdown) markdown = markdown_parse(text);
    struct lint *lint = g_new0(struct lint, 1);

    lint->missing = g_ptr_array_new();
    lint->placeholders = g_array_new(FALSE, FALSE, sizeof(struct lint_placeholder));
    g_array_set_clear_func(lint->placeholders, placeholder_clear);
    find_missing(lint, sections_present(markdown, own));
    for (guint i = 0; i < markdown->lines->len; i++) {
        struct line line = *lines_at(markdown->lines, i);

        if (!(markdown_shape(markdown, i).flags & MARKDOWN_CODE) && !read_review(lint, line, today))
            find_placeholders(lint, line, i + 1);
    }
    return lint;
}

void lint_free(struct lint *lint)
{
    g_ptr_array_unref(lint->missing);
    g_array_unref(lint->placeholders);
    g_free(lint->reviewed);
    g_free(lint);
}
