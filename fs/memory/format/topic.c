#include "fs/memory/format/topic.h"

#include "fs/memory/format/index_lines.h"
#include "fs/memory/format/superseded.h"
#include "store/base/path.h"
#include "store/text/frontmatter.h"
#include "store/text/lines.h"
#include "store/text/markdown.h"
#include "store/text/regex.h"
#include "store/text/utf8.h"

enum {
    MAX_LINES = 400,
    MAX_BLOCKS = 4, /* of frontmatter */
    MAX_NAME_CHARS = 80,
    MAX_DESCRIPTION_CHARS = 200,
    MAX_TYPE_CHARS = 32,
};

static gboolean is_fence(struct line line)
{
    line = line_strip(line);
    return (line.size >= 3 && line_span(line, "-") == line.size) || line_equals(line, "...") ||
           line_equals(line, "```yaml");
}

static gboolean is_known_field(struct line line)
{
    static struct regex key = {.pattern = "^\\s*(name|title|description|type|metadata):",
                               .flags = G_REGEX_RAW};

    return g_regex_match_full(regex_get(&key), line.text, (gssize)line.size, 0, 0, NULL, NULL);
}

static gboolean has_known_field(GArray *lines, guint end)
{
    while (end > 0 && !is_known_field(*lines_at(lines, end - 1)))
        end--;
    return end > 0;
}

/* Where the fields from `first` on end. Without a closing fence, that is at a blank line. */
static guint find_fields_end(GArray *lines, guint first)
{
    while (first < lines->len && !line_is_blank(*lines_at(lines, first)) &&
           !is_fence(*lines_at(lines, first)) && !line_starts(*lines_at(lines, first), "```") &&
           !line_heading_marks(*lines_at(lines, first)))
        first++;
    return first;
}

/* Makes frontmatter of fields that lack a fence, or come after a title or a comment. */
static void mend_frontmatter(GArray *lines)
{
    static const struct line fence = {"---\n", 4};
    g_autoptr(GArray) mended = g_array_new(FALSE, FALSE, sizeof(struct line));
    guint first = 0;

    for (; first < lines->len && !is_known_field(*lines_at(lines, first)); first++) {
        struct line line = *lines_at(lines, first);

        if (line_heading_marks(line) || line_starts(line, "<!--"))
            g_array_append_val(mended, line);
        else if (!line_is_blank(line) && !is_fence(line))
            return;
    }
    if (first == lines->len)
        return;

    guint end = find_fields_end(lines, first);
    gboolean is_closed = end < lines->len && !line_heading_marks(*lines_at(lines, end));
    g_array_prepend_val(mended, fence);
    g_array_prepend_vals(mended, lines_at(lines, first), end - first);
    g_array_prepend_val(mended, fence);
    g_array_remove_range(lines, 0, end + is_closed);
    g_array_prepend_vals(lines, mended->data, mended->len);
}

/* A client that writes a topic again may put its own frontmatter above the one that is there. */
static GHashTable *take_fields(GArray *lines)
{
    GHashTable *all = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    for (guint blocks = 0; blocks < MAX_BLOCKS; blocks++) {
        if (frontmatter_find(lines).end == 0)
            mend_frontmatter(lines);

        guint end = frontmatter_find(lines).end;
        /* Further down, two rules may just have prose between them. */
        if (end == 0 || (blocks > 0 && !has_known_field(lines, end)))
            break;

        g_autoptr(GHashTable) fields = frontmatter_read(lines);
        GHashTableIter iter;
        gpointer key, value;

        /* A value such as "---" or "[]" says nothing. */
        for (g_hash_table_iter_init(&iter, fields); g_hash_table_iter_next(&iter, &key, &value);)
            if (((char *)value)[strspn(value, "-|>[]{}\"' ")] && !g_hash_table_contains(all, key))
                g_hash_table_insert(all, g_strdup(key), g_strdup(value));
        g_array_remove_range(lines, 0, end);
    }
    return all;
}

/* Never NULL. Clients put their fields at the top or under "metadata", depending on the version. */
static const char *field(GHashTable *fields, const char *key)
{
    g_autofree char *nested = g_strconcat("metadata.", key, NULL);
    const char *value = g_hash_table_lookup(fields, key);

    if (!value)
        value = g_hash_table_lookup(fields, nested);
    return value ? value : "";
}

static gboolean is_true(const char *value)
{
    return g_ascii_strcasecmp(value, "true") == 0 || g_ascii_strcasecmp(value, "yes") == 0 ||
           g_ascii_strcasecmp(value, "on") == 0;
}

static gboolean fields_say_superseded(GHashTable *fields)
{
    static const char *const marks[] = {"superseded",   "superseded_by", "superseded-by",
                                        "supersededby", "replaced_by",   "deprecated",
                                        "obsolete"};
    static const char *const denials[] = {"", "false", "no", "off", "none", "n/a", NULL};
    static const char *const states[] = {"deprecated", "obsolete", "outdated", "replaced", NULL};
    static const char *const labels[] = {"name", "title", "description", "status"};
    g_autofree char *status = g_ascii_strdown(field(fields, "status"), -1);
    gboolean found = g_strv_contains(states, status);

    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        g_autofree char *value = g_ascii_strdown(field(fields, marks[i]), -1);

        found |= !g_strv_contains(denials, value);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
        const char *label = field(fields, labels[i]);

        found |= superseded_in_label((struct line){label, strlen(label)});
    }
    return found;
}

static char *find_name(const struct markdown *markdown, const char *file_name)
{
    g_autofree char *heading = markdown_first_heading(markdown);
    g_autofree char *stem = NULL;

    if (*heading)
        return g_steal_pointer(&heading);
    stem = g_path_get_basename(file_name);
    if (path_is_markdown(stem))
        stem[strlen(stem) - strlen(".md")] = '\0';
    return g_steal_pointer(&stem);
}

/* Whether the full stop at `stop` ends something like "e.g." or "1.", and not a sentence. */
static gboolean ends_abbreviation(const char *text, const char *stop)
{
    const char *word = stop;

    while (word > text && (g_ascii_isalnum(word[-1]) || word[-1] == '.'))
        word--;
    if (word == text && g_ascii_isdigit(*word))
        return TRUE;
    return (stop - word == 3 && word[1] == '.' && g_ascii_isalpha(word[2])) ||
           g_str_has_prefix(word, "vs.") || g_str_has_prefix(word, "cf.");
}

static void keep_first_sentence(char *text)
{
    for (char *at = text; *at; at = g_utf8_next_char(at)) {
        gboolean ends =
            (guchar)*at >= 0x80 && g_utf8_strchr("。！？", -1, g_utf8_get_char(at)) != NULL;

        if (strchr(".!?", *at) && at[1] == ' ')
            ends = *at != '.' || !ends_abbreviation(text, at);
        if (ends) {
            *g_utf8_next_char(at) = '\0';
            return;
        }
    }
}

static gboolean starts_prose(const struct markdown *markdown, guint line)
{
    struct markdown_line shape = markdown_shape(markdown, line);

    return (shape.flags & MARKDOWN_BLOCK) && !shape.heading &&
           !(shape.flags & (MARKDOWN_CODE | MARKDOWN_FRONTMATTER)) &&
           !(line + 1 < markdown->lines->len && markdown_is_delimiter_row(markdown, line + 1));
}

/* The words from `first` up to the next block or list item. */
static char *block_words(const struct markdown *markdown, guint first)
{
    guint end = first + 1;
    struct line block;

    while (end < markdown->lines->len &&
           !(markdown_shape(markdown, end).flags & (MARKDOWN_BLOCK | MARKDOWN_ITEM)))
        end++;
    block = lines_range(markdown->lines, first, end);
    return markdown_plain_text(block.text, block.size);
}

static char *find_description(const struct markdown *markdown)
{
    for (guint i = 0; i < markdown->lines->len; i++) {
        g_autofree char *words = starts_prose(markdown, i) ? block_words(markdown, i) : NULL;

        if (words && *words) {
            keep_first_sentence(words);
            return g_steal_pointer(&words);
        }
    }
    return g_strdup("");
}

void topic_summarize(struct topic_summary *summary, const char *file_name, GBytes *content)
{
    g_autoptr(GBytes) text = text_decode_start(content, MAX_LINES);
    g_autoptr(GArray) lines = lines_split(text);
    g_autoptr(GHashTable) fields = take_fields(lines);
    g_autoptr(GBytes) body = index_lines_join(lines);
    const char *title = field(fields, *field(fields, "name") ? "name" : "title");
    const char *hook = field(fields, "description");
    g_autoptr(Markdown) markdown = markdown_parse(body);
    g_autofree char *name = *title ? g_strdup(title) : find_name(markdown, file_name);
    g_autofree char *description = *hook ? g_strdup(hook) : find_description(markdown);
    g_autofree char *type = text_abridge(field(fields, "type"), MAX_TYPE_CHARS);

    summary->name = text_abridge(name, MAX_NAME_CHARS);
    summary->description = text_abridge(description, MAX_DESCRIPTION_CHARS);
    summary->type = g_utf8_strdown(type, -1);
    summary->pinned = is_true(field(fields, "pinned"));
    summary->superseded = fields_say_superseded(fields) || superseded_in_text(markdown);
}

void topic_summary_clear(struct topic_summary *summary)
{
    g_clear_pointer(&summary->name, g_free);
    g_clear_pointer(&summary->description, g_free);
    g_clear_pointer(&summary->type, g_free);
    summary->pinned = summary->superseded = FALSE;
}
