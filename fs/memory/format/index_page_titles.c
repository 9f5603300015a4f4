/* What the index says about its pages, so that a reader knows when to open which. */
#include "fs/memory/format/index_layout.h"
#include "fs/memory/format/link_line.h"
#include "store/text/utf8.h"
#include "store/text/wording.h"

#define SUBJECT_CHARS 32
#define REST_CHARS 10 /* for ", +17" */

/* Below this many sections, their headings alone say too little about a page. */
#define TELLING_SECTIONS 3

struct subjects {
    GString *text;
    gsize room;
    guint left_out;
};

/* The heading that names an entry's section, or NO_ENTRY. */
static int heading_of(GArray *entries, int at)
{
    const struct index_entry *entry = index_entry_at(entries, at);

    return entry->level > 0 ? at : entry->parent;
}

/* A span with no number stands for all pages. */
static gboolean is_on(const struct index_entry *entry, struct index_span span)
{
    return span.page ? entry->page == span.page : !entry->in_front;
}

/* Whether the entry is a note on the page. A heading with something under it is not. */
static gboolean is_note_on(GArray *entries, int at, struct index_span span)
{
    const struct index_entry *entry = index_entry_at(entries, at);

    if (!is_on(entry, span) || entry->generated)
        return FALSE;
    return entry->level == 0 || at + 1 == (int)entries->len || entry[1].parent != at;
}

static guint count_sections(GArray *entries, struct index_span span)
{
    guint count = 0;
    int last = NO_ENTRY;

    for (int at = span.start; at < span.end; at++) {
        if (!is_note_on(entries, at, span))
            continue;
        count += count == 0 || heading_of(entries, at) != last;
        last = heading_of(entries, at);
    }
    return count;
}

static void add_subject(struct subjects *subjects, const char *words)
{
    g_autofree char *subject = link_line_prose(words, SUBJECT_CHARS);
    gsize chars = text_utf16_length(subject, strlen(subject)) + strlen(", ");

    if (!*subject)
        return;
    if (subjects->left_out > 0 || chars > subjects->room) {
        subjects->left_out++;
        return;
    }
    subjects->room -= chars;
    g_string_append_printf(subjects->text, "%s%s", subjects->text->len ? ", " : "", subject);
}

static char *describe(const struct index_content *content, const struct index_entry *entry)
{
    const struct index_topic *topic = entry->topic;

    if (topic)
        return g_strdup(topic->name);
    if (entry->generated)
        return g_strdup(entry->generated);
    for (guint i = entry->start; i < entry->end; i++) {
        const struct line *line = lines_at(content->markdown->lines, i);
        g_autofree char *words = markdown_plain_text(line->text, line->size);

        if (*g_strstrip(words))
            return g_steal_pointer(&words);
    }
    return g_strdup("");
}

static void add_entry(struct subjects *subjects, const struct index_content *content,
                      const struct index_entry *entry)
{
    g_autofree char *words = describe(content, entry);

    add_subject(subjects, words);
}

static void add_headings(struct subjects *subjects, GArray *entries, struct index_span span)
{
    int last = NO_ENTRY;

    for (int at = span.start; at < span.end; at++) {
        if (!is_note_on(entries, at, span) || heading_of(entries, at) == last)
            continue;
        last = heading_of(entries, at);
        add_subject(subjects, index_entry_at(entries, last)->title);
    }
}

char *index_page_titles_list(const struct index_content *content, GArray *entries,
                             struct index_span span, gsize max_chars)
{
    struct subjects subjects = {.text = g_string_new(NULL), .room = max_chars - REST_CHARS};
    gboolean headings_suffice = count_sections(entries, span) >= TELLING_SECTIONS;

    add_headings(&subjects, entries, span);
    for (int at = span.start; at < span.end; at++) {
        const struct index_entry *entry = index_entry_at(entries, at);

        if (!is_on(entry, span) || entry->level > 0 ||
            (entry->parent != NO_ENTRY && headings_suffice))
            continue;
        /* Past the room entries are only counted, which spares parsing each of them. */
        if (subjects.left_out > 0)
            subjects.left_out++;
        else
            add_entry(&subjects, content, entry);
    }
    if (subjects.left_out > 0)
        g_string_append_printf(subjects.text, "%s+%u", subjects.text->len ? ", " : "",
                               subjects.left_out);
    return g_string_free(subjects.text, FALSE);
}

static void append_count(GString *out, guint count, const char *noun)
{
    if (count > 0)
        wording_count(g_string_append(out, out->len ? ", " : " ("), count, noun);
}

char *index_page_titles_count(GArray *entries)
{
    g_autoptr(GHashTable) linked = g_hash_table_new(NULL, NULL);
    GString *text = g_string_new(NULL);
    guint topics = 0;

    for (int at = 0; at < (int)entries->len; at++) {
        const struct index_entry *entry = index_entry_at(entries, at);

        if (entry->topic && !entry->in_front)
            topics += entry->generated || g_hash_table_add(linked, (gpointer)entry->topic);
    }
    append_count(text, count_sections(entries, (struct index_span){0, (int)entries->len, 0}),
                 "section");
    append_count(text, topics, "topic");
    if (text->len > 0)
        g_string_append_c(text, ')');
    return g_string_free(text, FALSE);
}
