#include "fs/views/journal.h"

#include "fs/views/prose.h"
#include "fs/views/time_text.h"
#include "store/base/limits.h"
#include "store/text/encoding.h"
#include "store/text/items.h"
#include "store/text/regex.h"

#define MAX_SHORT_CHARS 300
#define MIN_WRAPPED_BYTES 60
#define NONE_YET "None yet."
#define DATE_SIZE (sizeof "2026-03-16" - 1)

static GHashTable *set_of_lines(GBytes *text)
{
    GHashTable *set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) lines = text ? lines_split(text) : NULL;

    for (guint i = 0; lines && i < lines->len; i++) {
        struct line line = line_strip(*lines_at(lines, i));

        g_hash_table_add(set, g_strndup(line.text, line.size));
    }
    return set;
}

/* Reads "#3 (2026-03-16 08:41, claude, main): " or "2026-03-16: ", and returns what follows. */
static const char *read_stamp(const char *text, struct journal_entry *entry)
{
    char *end = NULL;
    guint64 number =
        *text == '#' && g_ascii_isdigit(text[1]) ? g_ascii_strtoull(text + 1, &end, 10) : 0;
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
    g_autofree char *stripped = g_strndup(words.text, words.size);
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
        words = is_heading ? line_strip(line_skip(line, hashes)) : items_skip_bullet(line);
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
    g_autoptr(GHashTable) known = set_of_lines(shown);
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
    struct journal_entry stamp = {0};

    if (read_stamp(entry, &stamp) != entry)
        g_string_append_printf(out, "- %s\n", entry);
    else
        g_string_append_printf(out, "- %s: %s\n", date, entry);
}

char *journal_restate_decision(const struct journal *kept, const char *entry)
{
    struct journal_entry stamp = {0};
    const char *words = read_stamp(entry, &stamp);

    if (!stamp.number)
        return g_strdup(entry);
    for (guint i = 0; i < kept->entries->len; i++)
        if (strncmp(((const struct journal_entry *)kept->entries->pdata[i])->line, entry,
                    (gsize)(words - entry)) == 0)
            return g_strdup_printf("%s (supersedes #%u)", words + strspn(words, " "), stamp.number);
    return g_strdup(words + strspn(words, " "));
}

void journal_append_decision(GString *out, const char *entry, guint number, gint64 now,
                             const char *session, const char *branch)
{
    g_autofree char *time = time_text(now, TIME_FOR_PEOPLE);

    g_string_append_printf(out, "- #%u (%s, ", number, time);
    prose_name(out, session);
    if (branch)
        prose_name(g_string_append(out, ", "), branch);
    g_string_append_printf(out, "): %s\n", entry);
}

static void entry_free(gpointer data)
{
    struct journal_entry *entry = data;

    g_free(entry->line);
    g_free(entry);
}

struct journal *journal_new(void)
{
    struct journal journal = {g_ptr_array_new_with_free_func(entry_free), set_of_lines(NULL)};

    return g_memdup2(&journal, sizeof journal);
}

void journal_free(struct journal *journal)
{
    g_ptr_array_unref(journal->entries);
    g_hash_table_unref(journal->seen);
    g_free(journal);
}

/* Letter case, emphasis and a full stop do not tell two apart. Other marks do, as in "C++". */
static char *key_of(const char *words)
{
    g_autofree char *folded = text_fold(words, -1);
    GString *key = g_string_new(NULL);

    for (const char *at = folded; *at; at++)
        if (!strchr(" *`", *at) && !(*at == '.' && !at[1]))
            g_string_append_c(key, *at);
    return g_string_free(key, FALSE);
}

static void add(struct journal *journal, const char *text, const char *words, const char *source,
                struct journal_entry entry)
{
    /* A numbered decision can be referred to, so it stays even if it repeats another. */
    if (!g_hash_table_add(journal->seen, key_of(words)) && !entry.number)
        return;

    GString *line = g_string_new(NULL);
    prose_name(line, text);
    if (source) {
        prose_name(g_string_append(line, " ("), source);
        g_string_append_c(line, ')');
    }
    entry.line = g_string_free(line, FALSE);
    g_ptr_array_add(journal->entries, g_memdup2(&entry, sizeof entry));
}

void journal_add(struct journal *journal, const char *text, const char *source, gint64 time,
                 gint64 handoff)
{
    struct journal_entry copied = {0};

    add(journal, text, read_stamp(text, &copied), source,
        (struct journal_entry){.time = time, .handoff = handoff});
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

    items_read(items, markdown, skip_introduction(markdown), markdown->lines->len);
    for (guint i = items->len; i-- > 0;) {
        struct journal_entry entry = {.time = time,
                                      .section = source ? JOURNAL_REPOSITORY : JOURNAL_STANDING};
        const char *words = read_stamp(items_at(items, i)->text, &entry);

        add(journal, items_at(items, i)->text, words, source, entry);
    }
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    gint64 one = (*(struct journal_entry *const *)a)->time / MINUTE;
    gint64 other = (*(struct journal_entry *const *)b)->time / MINUTE;

    return (one < other) - (one > other);
}

static void collect_superseded(GHashTable *numbers, const struct journal_entry *entry)
{
    /* Also "supersedes #1, #2 and #4". */
    static struct regex mention = {
        .pattern = "(?:\\bsupersedes(?: decisions?)?:?|\\G(?!^),?(?: and)?) ?#(\\d{1,9})\\b",
        .flags = G_REGEX_CASELESS,
    };
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(regex_get(&mention), entry->line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *digits = g_match_info_fetch(match, 1);
        guint number = (guint)g_ascii_strtoull(digits, NULL, 10);

        if (!entry->number || number < entry->number)
            g_hash_table_add(numbers, GUINT_TO_POINTER(number));
    }
}

void journal_settle_decisions(struct journal *journal)
{
    GPtrArray *entries = journal->entries;
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);

    g_ptr_array_sort(entries, newest_first);
    for (guint i = 0; i < entries->len; i++)
        collect_superseded(numbers, entries->pdata[i]);
    for (guint i = 0; i < entries->len; i++) {
        struct journal_entry *entry = entries->pdata[i];

        if (entry->number && g_hash_table_contains(numbers, GUINT_TO_POINTER(entry->number)))
            entry->section = JOURNAL_SUPERSEDED;
    }
}

/* By lines, since a file that was edited by hand may hide its items from a parser. */
guint journal_last_number(GBytes *kept)
{
    g_autoptr(GBytes) text = text_decode(kept, NULL);
    g_autoptr(GArray) lines = lines_split(text);
    guint last = 0;

    for (guint i = 0; i < lines->len; i++) {
        struct line line = items_skip_bullet(*lines_at(lines, i));
        g_autofree char *words = g_strndup(line.text, line.size);
        struct journal_entry stamp = {0};

        if (!line_indent(*lines_at(lines, i)))
            read_stamp(words, &stamp);
        last = MAX(last, stamp.number);
    }
    return last;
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
    prose_name(out, project);
    g_string_append(out, journal->entries->len ? "\n" : "\n" NONE_YET "\n");
    append_entries(out, journal, JOURNAL_STANDING, "");
    append_entries(out, journal, JOURNAL_SUPERSEDED, "\n## Superseded\n");
    append_entries(out, journal, JOURNAL_REPOSITORY, "\n## In the repository" NOT_THE_USERS "\n");
    return g_string_free_to_bytes(out);
}

char *journal_short_line(const struct journal_entry *entry)
{
    GString *line = g_string_new("- ");

    prose_abridged(line, entry->line, MAX_SHORT_CHARS);
    return g_string_free(line, FALSE);
}
