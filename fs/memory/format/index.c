/* Topics and pages. index_render.c, index_digest.c and index_assemble.c have the rest of index.h.
 */
#include "fs/memory/format/index.h"

#include "fs/memory/format/link_line.h"
#include "fs/memory/format/topic.h"
#include "store/text/lines.h"
#include "store/text/utf8.h"

/* As many as a marker can hold. */
#define MAX_DIGITS 9

void index_topic_init(struct index_topic *topic, const char *path, const char *name,
                      const char *description)
{
    topic->path = g_strdup(path);
    topic->name = g_strdup(*name ? name : path);
    topic->line = link_line_format(topic->name, path, description);
    topic->path_sum = text_checksum(TEXT_CHECKSUM_START, path, strlen(path));
    topic->archived = topic_is_archived(path);
    topic->chars = text_utf16_length(topic->line, strlen(topic->line));
}

void index_topic_clear(struct index_topic *topic)
{
    g_free(topic->path);
    g_free(topic->name);
    g_free(topic->line);
}

gboolean index_topics_find(GArray *topics, const char *path, guint *at)
{
    *at = 0;
    for (guint end = topics->len; *at < end;) {
        guint middle = *at + (end - *at) / 2;

        if (strcmp(g_array_index(topics, struct index_topic, middle).path, path) < 0)
            *at = middle + 1;
        else
            end = middle;
    }
    return *at < topics->len &&
           g_str_equal(g_array_index(topics, struct index_topic, *at).path, path);
}

static void page_free(gpointer data)
{
    struct index_page *page = data;

    g_bytes_unref(page->text);
    g_free(page);
}

GPtrArray *index_pages_new(void)
{
    return g_ptr_array_new_with_free_func(page_free);
}

void index_pages_add(GPtrArray *pages, guint number, GBytes *text)
{
    struct index_page *page = g_new(struct index_page, 1);

    *page = (struct index_page){number, g_bytes_ref(text)};
    g_ptr_array_add(pages, page);
}

GBytes *index_pages_find(GPtrArray *pages, guint number)
{
    for (guint i = 0; pages && i < pages->len; i++)
        if (((struct index_page *)pages->pdata[i])->number == number)
            return ((struct index_page *)pages->pdata[i])->text;
    return NULL;
}

char *index_page_name(guint number)
{
    return number == 1 ? g_strdup("MEMORY.md") : g_strdup_printf("MEMORY-%u.md", number);
}

guint index_page_number(const char *name)
{
    struct line digits = {name, strlen(name)};
    guint number;

    if (strcmp(name, "MEMORY.md") == 0)
        return 1;
    if (!line_take_prefix(&digits, "MEMORY-") || !line_take_suffix(&digits, ".md"))
        return 0;
    if (digits.size > MAX_DIGITS || strspn(digits.text, "0123456789") != digits.size ||
        *digits.text == '0')
        return 0;
    number = (guint)g_ascii_strtoull(digits.text, NULL, 10);
    return number >= 2 ? number : 0;
}
