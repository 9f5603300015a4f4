#include "fs/memory/format/topic.h"

#include "store/base/path.h"
#include "store/text/frontmatter.h"
#include "store/text/lines.h"
#include "store/text/markdown.h"
#include "store/text/utf8.h"

enum {
    MAX_LINES = 400,
    MAX_NAME_CHARS = 80,
    MAX_DESCRIPTION_CHARS = 200,
    MAX_TYPE_CHARS = 32,
};

/* Never NULL. Clients put their fields at the top or under "metadata", depending on the version. */
static const char *field(GHashTable *fields, const char *key)
{
    g_autofree char *nested = g_strconcat("metadata.", key, NULL);
    const char *value = g_hash_table_lookup(fields, key);

    if (!value || !*value)
        value = g_hash_table_lookup(fields, nested);
    return value ? value : "";
}

static gboolean is_true(const char *value)
{
    return g_ascii_strcasecmp(value, "true") == 0 || g_ascii_strcasecmp(value, "yes") == 0 ||
           g_ascii_strcasecmp(value, "on") == 0;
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
        gboolean ends = g_utf8_strchr("。！？", -1, g_utf8_get_char(at)) != NULL;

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
    g_autoptr(GHashTable) fields = frontmatter_read(lines);
    const char *title = field(fields, *field(fields, "name") ? "name" : "title");
    const char *hook = field(fields, "description");
    g_autoptr(Markdown) markdown = *title && *hook ? NULL : markdown_parse(text);
    g_autofree char *name = *title ? g_strdup(title) : find_name(markdown, file_name);
    g_autofree char *description = *hook ? g_strdup(hook) : find_description(markdown);
    g_autofree char *type = text_abridge(field(fields, "type"), MAX_TYPE_CHARS);

    summary->name = text_abridge(name, MAX_NAME_CHARS);
    summary->description = text_abridge(description, MAX_DESCRIPTION_CHARS);
    summary->type = g_utf8_strdown(type, -1);
    summary->pinned = is_true(field(fields, "pinned"));
}

void topic_summary_clear(struct topic_summary *summary)
{
    g_clear_pointer(&summary->name, g_free);
    g_clear_pointer(&summary->description, g_free);
    g_clear_pointer(&summary->type, g_free);
    summary->pinned = FALSE;
}
