/* Cuts the notes into entries, and finds out what ranks each of them. */
#include "fs/memory/format/index_layout.h"
#include "fs/memory/format/link_line.h"
#include "fs/memory/format/markers.h"
#include "fs/memory/format/superseded.h"
#include "store/text/utf8.h"

#define TITLE_CHARS 100

/* A longer line fits no page anyway, so each of its bytes is taken for a character. */
#define MAX_COUNTED_BYTES ((gsize)256 << 10)

struct cutter {
    const struct index_content *content;
    GArray *lines;
    GArray *entries;
    struct index_size largest; /* a block above this size is cut further */
    int heading;               /* the last one so far */
    guint pinned_level;        /* of the pinned heading whose section this is, or 0 */
    guint next_link, next_link_line;
};

struct index_size index_size_of_line(const char *text, gsize size)
{
    gboolean ended = size > 0 && text[size - 1] == '\n';
    gsize chars = size > MAX_COUNTED_BYTES ? size : text_utf16_length(text, size);

    return (struct index_size){1, chars + !ended};
}

static struct index_size measure(const struct cutter *cutter, guint start, guint end)
{
    struct index_size size = {0};

    for (guint i = start; i < end; i++) {
        const struct line *line = lines_at(cutter->lines, i);

        size = index_size_add(size, index_size_of_line(line->text, line->size));
        /* On a page, a marker will have to vouch for it. */
        if (markers_wording(*line) == INDEX_WORDING_CONTINUED)
            size = index_size_add(size, (struct index_size){1, INDEX_MARKER_CHARS});
    }
    return size;
}

static gboolean has_flag(const struct cutter *cutter, guint line, enum markdown_flag flag)
{
    return (markdown_shape(cutter->content->markdown, line).flags & flag) != 0;
}

static gboolean has_pin(const struct cutter *cutter, guint at)
{
    const struct line *line = lines_at(cutter->lines, at);
    const char *pin = memmem(line->text, line->size, INDEX_PIN, strlen(INDEX_PIN));

    return pin && !(pin > line->text && pin[-1] == '`') && !has_flag(cutter, at, MARKDOWN_CODE);
}

/* The line that an entry from `start` is about: a pin on a line of its own belongs to the next. */
static guint find_lead(const struct cutter *cutter, guint start, guint end)
{
    while (start + 1 < end && (markers_is_pin(*lines_at(cutter->lines, start)) ||
                               line_is_blank(*lines_at(cutter->lines, start))))
        start++;
    return start;
}

static enum index_kind kind_of_topic(const struct index_topic *topic)
{
    if (topic->archived || (topic->superseded && !topic->pinned))
        return INDEX_KIND_RETIRED;
    if (topic->pinned)
        return INDEX_KIND_PINNED;
    return topic->personal ? INDEX_KIND_PERSONAL : INDEX_KIND_TOPIC;
}

/* A line that only stands for its topic is as old as that, whenever it was written. */
static void rank_as_topic(struct index_entry *entry, const struct index_topic *topic)
{
    entry->topic = topic;
    entry->kind = kind_of_topic(topic);
    entry->time = topic->mtime;
    entry->used = topic->used;
}

/* A note that says something of its own can only gain by a link. */
static void rank_by_topic(struct index_entry *entry, const struct index_topic *topic)
{
    if (!entry->topic)
        entry->topic = topic;
    if (kind_of_topic(topic) == INDEX_KIND_RETIRED)
        return;
    if (kind_of_topic(topic) != INDEX_KIND_TOPIC)
        entry->kind = MIN(entry->kind, kind_of_topic(topic));
    entry->is_behind |= topic->mtime > entry->time;
    entry->time = MAX(entry->time, topic->mtime);
    entry->used = MAX(entry->used, topic->used);
}

static void rank_by_links(struct cutter *cutter, struct index_entry *entry)
{
    GArray *links = cutter->content->markdown->links;

    for (; cutter->next_link < links->len; cutter->next_link++) {
        struct markdown_link link = g_array_index(links, struct markdown_link, cutter->next_link);
        const struct index_topic *topic;

        if (link.line >= entry->end)
            break;
        topic = index_content_topic(cutter->content, link.target);
        if (topic)
            rank_by_topic(entry, topic);
    }
}

static void rank_by_lead(struct cutter *cutter, struct index_entry *entry, guint lead)
{
    GArray *links = cutter->content->link_lines;
    struct line label = *lines_at(cutter->lines, lead);

    for (; cutter->next_link_line < links->len && !entry->link; cutter->next_link_line++) {
        const struct link_line *link =
            &g_array_index(links, struct link_line, cutter->next_link_line);

        if (link->line > lead)
            break;
        entry->link = link->line == lead ? link : NULL;
    }

    const struct index_topic *topic =
        entry->link ? index_content_topic(cutter->content, entry->link->target) : NULL;
    gboolean is_alone = lead + 1 == entry->end || line_is_blank(*lines_at(cutter->lines, lead + 1));
    if (topic && (is_alone || kind_of_topic(topic) == INDEX_KIND_RETIRED))
        rank_as_topic(entry, topic);

    /* In a note, "(superseded)" may well be said of something that it mentions. */
    if (entry->kind != INDEX_KIND_PINNED &&
        ((entry->link || entry->level ? superseded_in_label(label) : superseded_in_note(label)) ||
         (entry->parent != NO_ENTRY &&
          index_entry_at(cutter->entries, entry->parent)->kind == INDEX_KIND_RETIRED)))
        entry->kind = INDEX_KIND_RETIRED;
}

/* Returns whether one of the lines has a pin. */
static gboolean rank_by_lines(const struct cutter *cutter, struct index_entry *entry)
{
    gboolean pinned = FALSE;

    for (guint i = entry->start; i < entry->end; i++) {
        if (!line_is_blank(*lines_at(cutter->lines, i)))
            entry->time =
                MAX(entry->time, g_array_index(cutter->content->notes->times, gint64,
                                               g_array_index(cutter->content->origins, guint, i)));
        pinned |= has_pin(cutter, i);
    }
    return pinned;
}

static void open_section(struct cutter *cutter, struct index_entry *entry, guint lead)
{
    const struct line *line = lines_at(cutter->lines, lead);
    g_autofree char *words = markdown_plain_text(line->text, line->size);

    entry->title = link_line_prose(words, TITLE_CHARS);
    entry->continued =
        g_strdup_printf("%.*s %s" INDEX_CONTINUED "\n", (int)entry->level, "######", entry->title);
    while (entry->parent != NO_ENTRY &&
           index_entry_at(cutter->entries, entry->parent)->level >= entry->level)
        entry->parent = index_entry_at(cutter->entries, entry->parent)->parent;
    cutter->heading = (int)cutter->entries->len;
    if (entry->level <= cutter->pinned_level)
        cutter->pinned_level = 0;
}

/* Returns whether the entry is pinned, by its own lines or by `pinned`. */
static gboolean add_note(struct cutter *cutter, guint start, guint end, gboolean pinned)
{
    guint lead = find_lead(cutter, start, end);
    struct index_entry entry = {
        .start = start,
        .end = end,
        .size = measure(cutter, start, end),
        .level = markdown_shape(cutter->content->markdown, lead).heading,
        .parent = cutter->heading,
        .kind = INDEX_KIND_NOTE,
        .time = G_MININT64,
    };

    pinned |= rank_by_lines(cutter, &entry);
    rank_by_links(cutter, &entry);
    if (entry.level > 0)
        open_section(cutter, &entry, lead);
    rank_by_lead(cutter, &entry, lead);
    if (pinned && cutter->pinned_level == 0)
        cutter->pinned_level = entry.level;
    if (pinned || cutter->pinned_level > 0)
        entry.kind = INDEX_KIND_PINNED;
    /* Anywhere but at the top of the index it would be no frontmatter. */
    if (has_flag(cutter, start, MARKDOWN_FRONTMATTER)) {
        entry.kind = INDEX_KIND_PINNED;
        entry.time = G_MAXINT64;
    }
    g_array_append_val(cutter->entries, entry);
    return pinned;
}

/* The wrapped lines of a nested item stay with it for as long as that is small enough. */
static guint find_piece_end(const struct cutter *cutter, guint start, guint block_end)
{
    guint end = find_lead(cutter, start, block_end) + 1;
    struct index_size size = measure(cutter, start, end);

    for (; end < block_end; end++) {
        struct line line = *lines_at(cutter->lines, end);
        gboolean wrapped =
            line_indent(line) > 0 && !has_flag(cutter, end, MARKDOWN_ITEM) && !markers_is_pin(line);

        size = index_size_add(size, measure(cutter, end, end + 1));
        if (has_flag(cutter, end, MARKDOWN_SOLID) || line_is_blank(line))
            continue;
        if (!wrapped || !index_size_fits(size, cutter->largest))
            break;
    }
    return end;
}

static void add_pieces(struct cutter *cutter, guint start, guint block_end)
{
    gboolean outer_is_pinned = FALSE;

    while (start < block_end) {
        guint end = find_piece_end(cutter, start, block_end);

        if (line_indent(*lines_at(cutter->lines, start)) > 0)
            add_note(cutter, start, end, outer_is_pinned);
        else
            outer_is_pinned = add_note(cutter, start, end, FALSE);
        start = end;
    }
}

static void add_notes(struct cutter *cutter)
{
    guint count = cutter->lines->len;

    for (guint start = 0, end; start < count; start = end) {
        end = find_lead(cutter, start, count) + 1;
        while (end < count && !has_flag(cutter, end, MARKDOWN_BLOCK))
            end++;
        if (index_size_fits(measure(cutter, start, end), cutter->largest))
            add_note(cutter, start, end, FALSE);
        else
            add_pieces(cutter, start, end);
    }
}

static struct index_entry generated_entry(const char *line, struct index_size size)
{
    return (struct index_entry){
        .generated = line,
        .size = size,
        .parent = NO_ENTRY,
        .kind = INDEX_KIND_NOTICE,
    };
}

static void add_notices(struct cutter *cutter)
{
    GPtrArray *notices = cutter->content->notices;

    for (guint i = 0; i < notices->len; i++) {
        const char *line = notices->pdata[i];
        struct index_entry entry = generated_entry(line, index_size_of_line(line, strlen(line)));

        g_array_append_val(cutter->entries, entry);
    }
}

static void add_topics(struct cutter *cutter)
{
    GPtrArray *listed = cutter->content->listed;
    int first = (int)cutter->entries->len;

    g_array_set_size(cutter->entries, cutter->entries->len + listed->len);
    for (guint i = 0; i < listed->len; i++) {
        const struct index_topic *topic = listed->pdata[i];
        struct index_entry *entry = index_entry_at(cutter->entries, first + (int)i);

        *entry = generated_entry(topic->line, (struct index_size){1, topic->chars});
        rank_as_topic(entry, topic);
    }
}

static void entry_clear(gpointer data)
{
    struct index_entry *entry = data;

    if (entry->level == 0)
        return;
    g_free(entry->title);
    g_free(entry->continued);
}

GArray *index_entries_new(const struct index_content *content, struct index_size limit)
{
    struct cutter cutter = {
        .content = content,
        .lines = content->markdown->lines,
        .entries = g_array_new(FALSE, FALSE, sizeof(struct index_entry)),
        .largest = index_size_part(limit, 1, 4),
        .heading = NO_ENTRY,
    };

    g_array_set_clear_func(cutter.entries, entry_clear);
    add_notes(&cutter);
    add_notices(&cutter);
    add_topics(&cutter);
    return cutter.entries;
}
