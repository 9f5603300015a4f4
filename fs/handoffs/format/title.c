#include "fs/handoffs/format/title.h"

#include "store/text/frontmatter.h"
#include "store/text/items.h"
#include "store/text/regex.h"
#include "store/text/slug.h"
#include "store/text/tidy.h"
#include "store/text/utf8.h"

enum {
    MAX_LINES = 400,
    MAX_HEADER_LINES = 20,
    MAX_TITLE_CHARS = 200,
};

/* For slug_title_key(), which has no dates. Numbers and ids of sessions say nothing either. */
static struct regex generic_words = {
    .pattern = "\\b(?:hand-?(?:off|over)s?|context|session|checkpoint|continuation|notes?|doc|"
               "document|summary|prompt|brief|report|status|state|current|latest|last|next|new|"
               "project|agent|ai|claude|code|codex|resume|continue|here|end|of|to|for|the|auto|"
               "live-state|snapshot|where-(?:the-work|things|we|it)-(?:stands?|are)|"
               "md|de|untitled|unknown|sess?i[oó]n|sessão|übergabe|passation|traspaso|передача|"
               "контекста|сессии|[0-9a-f]*[0-9][0-9a-f]*)\\b|"
               "交接|记录|文档|文件|项目|会话|引き?継ぎ?|セッション|メモ|인수인계|핸드오프|세션"};

/* Where templates put the subject, as a field of the frontmatter or a label near the top. */
static const char *const subject_fields[] = {
    "title",   "subject", "topic",        "session_label", "session_name", "session_title",
    "label",   "session", "current_task", "task",          "working_on",   "session_focus",
    "feature", "focus",   "goal",         "name",          "description",  NULL,
};

/* How many words the text has of its own. Two characters of Chinese make one. */
static guint count_own_words(const char *text)
{
    g_autofree char *key = slug_title_key(text);
    g_autofree char *own =
        g_regex_replace_literal(regex_get(&generic_words), key, -1, 0, "", 0, NULL);
    guint halves = 0;

    for (const char *at = own; at && *at; at = g_utf8_next_char(at))
        if (g_unichar_iswide(g_utf8_get_char(at)))
            halves += 1;
        else if (*at != '-' && (at == own || at[-1] == '-'))
            halves += 2;
    return (halves + 1) / 2;
}

static gboolean says_handoff(const char *heading)
{
    static struct regex word = {
        .pattern =
            "(?i)hand[- ]?(?:off|over)|^\\W*(?:session|checkpoint|resume)\\W*(?:[:—–]|- )|übergabe|"
            "передача|交接|引き?継|인수인계|핸드오프"};

    return g_regex_match(regex_get(&word), heading, 0, NULL);
}

/* A date or the template's word. "Step 2" and "2" tell one handoff from another. */
static gboolean is_tail(const char *part)
{
    g_autofree char *key = slug_title_key(part);

    return count_own_words(part) == 0 && !strpbrk(key, "0123456789");
}

/* What a heading has beside a template's words. */
enum remainder {
    REMAINDER_SUBJECT,
    REMAINDER_WORD,    /* at most one, which may be the project's name */
    REMAINDER_PROJECT, /* it stands between the template's word and the time */
};

/* "X" from "Handoff — X — 09:30". */
static char *trim_heading(const char *heading, enum remainder *remainder)
{
    static struct regex joint = {.pattern = "(: |： ?| *[—–·|] *| --? | (?=\\([^()]*\\)$))"};
    /* Parts and joints take turns. */
    g_auto(GStrv) pieces = g_regex_split(regex_get(&joint), heading, 0);
    guint count = g_strv_length(pieces), first = 0, end = count;
    GString *kept = g_string_new(NULL);

    while (first < end && count_own_words(pieces[first]) == 0)
        first += 2;
    while (first + 1 < end && is_tail(pieces[end - 1]))
        end -= 2;
    for (guint i = first; i < end; i++)
        g_string_append(kept, pieces[i]);
    if (first > 0 && end < count && pieces[end + 1][0] != '(')
        *remainder = REMAINDER_PROJECT;
    else if (count_own_words(kept->str) < 2 ||
             (!strchr(kept->str, ' ') && g_str_is_ascii(kept->str)))
        *remainder = REMAINDER_WORD;
    else
        *remainder = REMAINDER_SUBJECT;
    return g_string_free(kept, FALSE);
}

gboolean handoff_title_is_generic(const char *title)
{
    enum remainder remainder = REMAINDER_SUBJECT;

    if (says_handoff(title))
        g_free(trim_heading(title, &remainder));
    return remainder == REMAINDER_PROJECT || count_own_words(title) == 0 ||
           section_title_is_bare(title, NULL);
}

char *handoff_title_with(const char *generic, const char *sentence)
{
    enum remainder remainder;
    g_autofree char *trimmed = trim_heading(generic, &remainder);

    return remainder == REMAINDER_PROJECT ? g_strconcat(trimmed, ": ", sentence, NULL)
                                          : g_strdup(sentence);
}

char *handoff_header_field(const struct markdown *markdown, const char *name)
{
    for (guint i = 0; i < MIN(markdown->lines->len, MAX_HEADER_LINES); i++) {
        struct line line = *lines_at(markdown->lines, i), value;

        line = line_skip(line, line_span(line, "> "));
        /* A header's fields can share a line. */
        while (line.size > 0 &&
               !(markdown_shape(markdown, i).flags & (MARKDOWN_CODE | MARKDOWN_FRONTMATTER))) {
            const char *bar = memchr(line.text, '|', line.size);
            struct line cell = {line.text, bar ? (gsize)(bar - line.text) : line.size};

            if (items_read_field(cell, name, &value))
                return markdown_plain_text(value.text, value.size);
            line = line_skip(line, MIN(cell.size + 1, line.size));
        }
    }
    return g_strdup("");
}

static gboolean is_subject(const char *text)
{
    return text && !handoff_title_is_generic(text) && !sections_says_nothing(text, strlen(text)) &&
           !g_str_has_prefix(text, "{{");
}

static char *find_field(const struct markdown *markdown, GHashTable *frontmatter)
{
    for (const char *const *name = subject_fields; *name; name++) {
        const char *value = g_hash_table_lookup(frontmatter, *name);
        g_autofree char *labelled = handoff_header_field(markdown, *name);

        if (is_subject(value))
            return g_strdup(value);
        if (is_subject(labelled))
            return g_steal_pointer(&labelled);
    }
    return NULL;
}

char *handoff_first_sentence(const char *item)
{
    static struct regex stop = {.pattern = "(?<=\\w{3}|\\))(?:\\.(?: .*)?|。.*|:)$"};
    g_autofree char *plain = markdown_plain_text(item, strlen(item));

    return g_regex_replace_literal(regex_get(&stop), plain, -1, 0, "", 0, NULL);
}

static char *find_task(const struct markdown *markdown, GArray *found)
{
    g_autoptr(GArray) sections = found ? g_array_ref(found) : sections_find(markdown, NULL);
    g_autoptr(GPtrArray) items = items_new();

    for (guint i = 0, listed_to = 0; i < sections->len && items->len == 0; i++) {
        const struct section *section = &g_array_index(sections, struct section, i);

        /* The goal of one step is not that of the whole. */
        if (!section_kind_describes(section->title.kind))
            listed_to = MAX(listed_to, section->end);
        if (section->title.kind != SECTION_TASK || section->first < listed_to)
            continue;
        if (section->body == section->first)
            items_add(items, section->rest.text, section->rest.size);
        else
            items_read(items, markdown, section->body, section->end);
    }
    return items->len > 0 && is_subject(items_at(items, 0)->text)
               ? handoff_first_sentence(items_at(items, 0)->text)
               : NULL;
}

char *handoff_subject(const struct markdown *markdown, GArray *sections,
                      const struct section_titles *own)
{
    g_autoptr(GHashTable) frontmatter = frontmatter_read(markdown->lines);
    const char *title = g_hash_table_lookup(frontmatter, "title");
    g_autofree char *first = markdown_first_heading(markdown);
    g_autofree char *heading = text_abridge(
        title && (count_own_words(title) > 0 || !*first) ? title : first, MAX_TITLE_CHARS);

    if (!says_handoff(heading) && !handoff_title_is_generic(heading) &&
        !section_title_is_bare(heading, own))
        return g_steal_pointer(&heading);

    enum remainder remainder;
    g_autofree char *trimmed = trim_heading(heading, &remainder);
    if (remainder == REMAINDER_SUBJECT && says_handoff(heading))
        return g_steal_pointer(&trimmed);

    g_autofree char *field = find_field(markdown, frontmatter);
    g_autofree char *stated = field ? g_steal_pointer(&field) : find_task(markdown, sections);
    if (stated)
        return text_abridge(stated, MAX_TITLE_CHARS);
    return g_strdup(*trimmed && remainder != REMAINDER_PROJECT ? trimmed : heading);
}

char *handoff_title(GBytes *content)
{
    g_autoptr(GBytes) text = tidy_start(content, MAX_LINES);
    g_autoptr(Markdown) markdown = markdown_parse(text);

    return handoff_subject(markdown, NULL, NULL);
}
