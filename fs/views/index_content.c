/* What an index has to show, before any limit is thought of. */
#include "fs/views/index_layout.h"
#include "fs/views/index_lines.h"
#include "fs/views/index_link.h"

#define NEWEST_TOPICS 5
#define NOTICE_CHARS 300

/* Hiding such a line would leave what is under it to the entry before. */
static gboolean has_children(GArray *lines, guint at)
{
    for (guint next = at + 1; next < lines->len; next++) {
        struct line line = *lines_at(lines, next);

        if (!line_is_blank(line))
            return index_line_indent(line) > index_line_indent(*lines_at(lines, at));
    }
    return FALSE;
}

static GHashTable *find_hidden_lines(const struct index_content *content, GHashTable *deleted)
{
    g_autoptr(GArray) links = index_link_find_all(content->markdown);
    GHashTable *hidden = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < links->len; i++) {
        const struct index_link *link = &g_array_index(links, struct index_link, i);

        if (g_hash_table_contains(deleted, link->target) &&
            !g_hash_table_contains(content->topics, link->target) &&
            !has_children(content->markdown->lines, link->line))
            g_hash_table_add(hidden, GUINT_TO_POINTER(link->line));
    }
    return hidden;
}

static void content_set_notes(struct index_content *content, GBytes *text, GArray *times)
{
    g_clear_pointer(&content->markdown, markdown_free);
    g_clear_pointer(&content->times, g_array_unref);
    g_clear_pointer(&content->text, g_bytes_unref);
    content->text = text;
    content->times = times;
    content->markdown = markdown_parse(text);
}

static void hide_links(struct index_content *content, GHashTable *deleted)
{
    g_autoptr(GHashTable) hidden = find_hidden_lines(content, deleted);
    GArray *lines = content->markdown->lines;
    GString *text;
    GArray *times;

    if (g_hash_table_size(hidden) == 0)
        return;
    text = g_string_new(NULL);
    times = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0; i < lines->len; i++) {
        if (g_hash_table_contains(hidden, GUINT_TO_POINTER(i)))
            continue;
        line_append(text, *lines_at(lines, i));
        g_array_append_val(times, g_array_index(content->times, gint64, i));
    }
    content_set_notes(content, g_string_free_to_bytes(text), times);
}

static GHashTable *find_newest(GArray *topics)
{
    GHashTable *found = g_hash_table_new(NULL, NULL);

    while (g_hash_table_size(found) < MIN(topics->len, NEWEST_TOPICS)) {
        struct index_topic *newest = NULL;

        for (guint i = 0; i < topics->len; i++) {
            struct index_topic *topic = &g_array_index(topics, struct index_topic, i);

            if ((!newest || topic->mtime > newest->mtime) && !g_hash_table_contains(found, topic))
                newest = topic;
        }
        g_hash_table_add(found, newest);
    }
    return found;
}

static void add_generated(struct index_content *content, const char *text,
                          const struct index_topic *topic)
{
    struct index_generated line = {g_strconcat(text, "\n", NULL), topic};

    g_array_append_val(content->generated, line);
}

static void add_notices(struct index_content *content, GPtrArray *notices)
{
    for (guint i = 0; notices && i < notices->len; i++) {
        g_autofree char *text = index_link_prose(notices->pdata[i], NOTICE_CHARS);

        if (*text)
            add_generated(content, text, NULL);
    }
}

static void add_unlinked_topics(struct index_content *content, GArray *topics)
{
    g_autoptr(GHashTable) linked = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *links = content->markdown->links;

    for (guint i = 0; i < links->len; i++)
        g_hash_table_add(linked, g_array_index(links, struct markdown_link, i).target);
    for (guint i = 0; i < topics->len; i++) {
        const struct index_topic *topic = &g_array_index(topics, struct index_topic, i);

        if (!topic->held && !g_hash_table_contains(linked, topic->path)) {
            g_autofree char *text = index_link_format(topic);

            add_generated(content, text, topic);
        }
    }
}

struct index_content *index_content_new(const struct index_source *source)
{
    struct index_content *content = g_new0(struct index_content, 1);

    content->topics = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < source->topics->len; i++) {
        struct index_topic *topic = &g_array_index(source->topics, struct index_topic, i);

        g_hash_table_insert(content->topics, topic->path, topic);
    }
    content->newest = find_newest(source->topics);

    content_set_notes(content, g_bytes_ref(source->notes->text), g_array_ref(source->notes->times));
    if (source->deleted && g_hash_table_size(source->deleted) > 0)
        hide_links(content, source->deleted);

    content->generated = g_array_new(FALSE, FALSE, sizeof(struct index_generated));
    add_notices(content, source->notices);
    add_unlinked_topics(content, source->topics);
    return content;
}

void index_content_free(struct index_content *content)
{
    for (guint i = 0; i < content->generated->len; i++)
        g_free(g_array_index(content->generated, struct index_generated, i).text);
    g_array_unref(content->generated);
    g_hash_table_unref(content->newest);
    g_hash_table_unref(content->topics);
    markdown_free(content->markdown);
    g_array_unref(content->times);
    g_bytes_unref(content->text);
    g_free(content);
}
