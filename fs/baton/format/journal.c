#include "fs/baton/format/journal.h"

#include "store/base/bytes.h"
#include "store/text/items.h"
#include "store/text/time_text.h"
#include "store/text/utf8.h"
#include "store/text/wording.h"

#define MAX_SHORT_CHARS 300
#define MIN_WRAPPED_BYTES 60
#define NONE_YET "None yet."
#define DATE_SIZE (sizeof "2026-03-16" - 1)

GHashTable *journal_lines(GBytes *text)
{
    GHashTable *set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GBytes) decoded = text ? text_decode(text, NULL) : NULL;
    g_autoptr(GArray) lines = text ? lines_split(decoded) : NULL;

    for (guint i = 0; lines && i < lines->len; i++) {
        struct line line = items_skip_bullet(*lines_at(lines, i));

        g_hash_table_add(set, g_strndup(line.text, line.size));
    }
    return set;
}

GBytes *journal_join(GArray *lines)
{
    GString *out = g_string_new(NULL);

    for (guint i = 0; i < lines->len; i++)
        if (lines_at(lines, i)->size > 0)
            line_append(out, *lines_at(lines, i));
    return g_string_free_to_bytes(out);
}

const char *journal_read_stamp(const char *text, struct journal_entry *entry)
{
    char *end = NULL;
    guint64 number =
        *text == '#' && g_ascii_isdigit(text[1]) ? g_ascii_strtoull(text + 1, &end, 10) : 0;

    if (number && g_ascii_islower(*end))
        end++;

    gboolean numbered =
        number && number < G_MAXINT && g_str_has_prefix(end, " (") && strstr(end, "):");
    gint64 time = time_from_text(numbered ? end + strlen(" (") : text);
    if (time)
        entry->time = time;
    if (!numbered)
        return time && text[DATE_SIZE] == ':' ? text + DATE_SIZE + 1 : text;
    entry->number = (guint)number;
    return strstr(end, "):") + strlen("):");
}

const char *journal_words(const char *text)
{
    const char *words = journal_read_stamp(text, &(struct journal_entry){0});

    return words + strspn(words, " ");
}

struct splitter {
    GPtrArray *entries;
    GHashTable *known;
    GString *entry; /* the one that lines may be added to, or NULL */
    gboolean under_heading, in_code;
    struct line last;
};

static void end_entry(struct splitter *s)
{
    if (s->entry)
        g_ptr_array_add(s->entries, g_string_free(g_steal_pointer(&s->entry), FALSE));
}

/* Prose that was wrapped: a long line without an end, and then a small letter. */
static gboolean continues_sentence(struct line last, struct line line)
{
    return last.size >= MIN_WRAPPED_BYTES && !strchr(".!?", last.text[last.size - 1]) &&
           g_ascii_islower(line.text[0]);
}

static void split_line(struct splitter *s, struct line line)
{
    struct line words = line_strip(line);
    struct line bare = items_skip_bullet(line);
    g_autofree char *stripped = g_strndup(bare.text, bare.size);
    gsize hashes = line_heading_marks(line);
    gboolean is_heading = hashes > 0;
    gboolean is_fence = line_starts(words, "```"), is_code = s->in_code || is_fence;

    s->in_code ^= is_fence;
    if (!is_code && g_hash_table_contains(s->known, stripped)) {
        end_entry(s);
    } else if (s->entry && (is_code || (!is_heading && (s->under_heading || line_indent(line) ||
                                                        continues_sentence(s->last, line))))) {
        line = line_skip(line, is_code ? 0 : MIN(line_span(line, " "), 2));
        g_string_append_len(g_string_append(s->entry, "\n  "), line.text, (gssize)line.size);
    } else {
        end_entry(s);
        words = is_heading ? line_strip(line_skip(line, hashes)) : bare;
        s->entry = g_string_new_len(words.text, (gssize)words.size);
        s->under_heading = is_heading;
    }
    s->last = line;
}

GPtrArray *journal_split(GBytes *written, GBytes *shown)
{
    /* A view may have said "None yet." before someone else's entry came. */
    static const char *const no_entries[] = {NONE_YET, "# Lessons", "# Decisions"};
    g_autoptr(GBytes) text = text_decode(written, NULL);
    g_autoptr(GArray) lines = lines_split(text);
    g_autoptr(GHashTable) known = journal_lines(shown);
    struct splitter splitter = {g_ptr_array_new_with_free_func(g_free), .known = known};

    for (gsize i = 0; i < G_N_ELEMENTS(no_entries); i++)
        g_hash_table_add(known, g_strdup(no_entries[i]));
    for (guint i = 0; i < lines->len; i++)
        if (!line_is_blank(*lines_at(lines, i)))
            split_line(&splitter, line_chomp(*lines_at(lines, i)));
    end_entry(&splitter);
    return splitter.entries;
}

void journal_append_lesson(GString *out, const char *entry, gint64 now)
{
    g_autofree char *date = time_text(now, TIME_FOR_DATES);

    if (journal_read_stamp(entry, &(struct journal_entry){0}) != entry)
        g_string_append_printf(out, "- %s\n", entry);
    else
        g_string_append_printf(out, "- %s: %s\n", date, entry);
}

static void entry_free(gpointer data)
{
    struct journal_entry *entry = data;

    g_free(entry->line);
    g_free(entry->source);
    g_free(entry->retires);
    g_free(entry);
}

struct journal *journal_new(void)
{
    struct journal journal = {
        .entries = g_ptr_array_new_with_free_func(entry_free),
        .seen = journal_lines(NULL),
        .twins = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
    };

    return g_memdup2(&journal, sizeof journal);
}

void journal_free(struct journal *journal)
{
    g_ptr_array_unref(journal->entries);
    g_hash_table_unref(journal->seen);
    g_hash_table_unref(journal->twins);
    g_free(journal);
}

/*
 * Letter case, emphasis and a full stop do not tell two apart. Other marks do, as in "C++", and so
 * does everything in a code span or an option: "-f" is not "-F".
 */
char *journal_key(const char *words)
{
    g_auto(GStrv) each = g_strsplit(words, " ", -1);
    GString *key = g_string_new(NULL);
    gboolean in_code = FALSE;

    for (char **word = each; *word; word++) {
        gboolean is_exact = in_code || **word == '-' || strchr(*word, '`');
        g_autofree char *folded = is_exact ? g_strdup(*word) : text_fold(*word, -1);

        for (const char *at = folded; *at; at++) {
            in_code ^= *at == '`';
            if (in_code ? *at != '`' : !strchr("*`", *at) && !(*at == '.' && !at[1] && !word[1]))
                g_string_append_c(key, *at);
        }
    }
    return g_string_free(key, FALSE);
}

static void add(struct journal *journal, const char *text, const char *source,
                struct journal_entry entry)
{
    /* A numbered decision can be referred to, so it stays even if it repeats another. */
    if (!g_hash_table_add(journal->seen, journal_key(journal_words(text))) && !entry.number &&
        !journal->keeps_repeats)
        return;
    entry.line = text_escape(text);
    if (source) {
        entry.source = text_escape(source);
        text_replace(&entry.line, g_strdup_printf("%s (%s)", entry.line, entry.source));
    }
    g_ptr_array_add(journal->entries, g_memdup2(&entry, sizeof entry));
}

void journal_add(struct journal *journal, const char *text, const char *source, gint64 time,
                 gint64 handoff)
{
    add(journal, text, source, (struct journal_entry){.time = time, .handoff = handoff});
}

/* Takes the fingerprints out of a kept decision's line, and puts its letter in. */
static void label_decision(struct journal *journal, struct journal_entry *entry)
{
    const char *words = journal_read_stamp(entry->line, entry);
    const char *first = strchr(entry->line, ' '), *end = words - strlen("):");
    const char *retires = g_strrstr_len(first, end - first, JOURNAL_RETIRES " ");
    GPtrArray *twins = g_hash_table_lookup(journal->twins, GUINT_TO_POINTER(entry->number));

    if (!twins) {
        twins = g_ptr_array_new();
        g_hash_table_insert(journal->twins, GUINT_TO_POINTER(entry->number), twins);
    }
    if (twins->len > 0)
        entry->letter = (char)MIN('a' + twins->len, 'z');
    g_ptr_array_add(twins, entry);
    entry->fingerprint =
        (text_checksum(TEXT_CHECKSUM_START, first, (gsize)(end - first)) & ~JOURNAL_OF_WORDS) |
        (text_checksum(TEXT_CHECKSUM_START, words, strlen(words)) & JOURNAL_OF_WORDS);
    if (retires)
        entry->retires = g_strndup(retires, (gsize)(end - retires));
    text_replace(&entry->line,
                 g_strdup_printf("#%u%.1s%.*s%s", entry->number, &entry->letter,
                                 (int)((retires ? retires : end) - first), first, end));
}

/* Prose between the title and the first item or subheading tells what the file is for. */
static guint skip_introduction(const struct markdown *markdown)
{
    gboolean has_title = FALSE;

    for (guint i = 0; i < markdown->lines->len; i++) {
        struct markdown_line shape = markdown_shape(markdown, i);

        if (shape.heading > 1 || shape.flags & MARKDOWN_ITEM)
            return has_title ? i : 0;
        has_title |= shape.heading == 1;
    }
    return 0;
}

void journal_add_file(struct journal *journal, GBytes *content, const char *source, gint64 time)
{
    g_autoptr(GBytes) text = text_decode(content, NULL);
    g_autoptr(Markdown) markdown = markdown_parse(text);
    g_autoptr(GPtrArray) items = items_new();
    guint start = journal->entries->len;

    items_read(items, markdown, skip_introduction(markdown), markdown->lines->len);
    for (guint i = items->len; i-- > 0;) {
        const struct text_item *item = items_at(items, i);
        struct journal_entry entry = {
            .time = time,
            .section = source ? JOURNAL_REPOSITORY : JOURNAL_STANDING,
            .is_kept = !source,
            .first = item->first,
            .end = item->end,
        };

        journal_read_stamp(item->text, &entry);
        add(journal, item->text, source, entry);
    }
    for (guint i = journal->entries->len; !source && i-- > start;)
        if (((const struct journal_entry *)journal->entries->pdata[i])->number)
            label_decision(journal, journal->entries->pdata[i]);
}

static void append_entries(GString *out, const struct journal *journal,
                           enum journal_section section, const char *heading)
{
    for (guint i = 0; i < journal->entries->len; i++) {
        const struct journal_entry *entry = journal->entries->pdata[i];

        if (entry->section != section)
            continue;
        g_string_append_printf(out, "%s- %s\n", heading, entry->line);
        heading = "";
    }
}

GBytes *journal_render(const struct journal *journal, const char *noun, const char *project)
{
    GString *out = g_string_new(NULL);

    g_string_printf(out, "# %s for ", noun);
    wording_name(out, project);
    g_string_append(out, journal->entries->len ? "\n" : "\n" NONE_YET "\n");
    if (journal->has_more)
        g_string_append(out, "Older entries may be left out; `batonfs search` finds them.\n");
    append_entries(out, journal, JOURNAL_STANDING, "");
    append_entries(out, journal, JOURNAL_SUPERSEDED, "\n## Superseded\n");
    append_entries(out, journal, JOURNAL_REPOSITORY, "\n## In the repository" NOT_THE_USERS "\n");
    return g_string_free_to_bytes(out);
}

char *journal_short_line(const struct journal_entry *entry)
{
    GString *line = g_string_new("- ");

    wording_abridged(line, entry->line, MAX_SHORT_CHARS);
    return g_string_free(line, FALSE);
}
