#include "fs/views/journal.h"

#include "fs/views/prose.h"
#include "fs/views/time_text.h"
#include "store/base/limits.h"
#include "store/text/encoding.h"
#include "store/text/items.h"

#define MAX_SHORT_CHARS 300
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

static void extend_last(GPtrArray *entries, struct line line)
{
    char **last = (char **)&entries->pdata[entries->len - 1];
    g_autofree char *start = *last;

    line = line_skip(line, MIN(line_span(line, " "), 2));
    *last = g_strdup_printf("%s\n  %.*s", start, (int)line.size, line.text);
}

GPtrArray *journal_split(GBytes *written, GBytes *shown)
{
    g_autoptr(GBytes) text = text_decode(written, NULL);
    g_autoptr(GArray) lines = lines_split(text);
    g_autoptr(GHashTable) known = set_of_lines(shown);
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    gboolean under_heading = FALSE, can_extend = FALSE;

    /* It may have been shown before someone else's entry came. */
    g_hash_table_add(known, g_strdup(NONE_YET));
    for (guint i = 0; i < lines->len; i++) {
        struct line line = line_chomp(*lines_at(lines, i)), words = line_strip(line);
        g_autofree char *stripped = g_strndup(words.text, words.size);
        gsize hashes = line_span(line, "#");
        gboolean is_heading = hashes && line_span(line_skip(line, hashes), " ");

        if (!*stripped)
            continue;
        if (g_hash_table_contains(known, stripped)) {
            under_heading = can_extend = FALSE;
        } else if (can_extend && !is_heading && (under_heading || line_span(line, " \t"))) {
            extend_last(entries, line);
        } else {
            words = is_heading ? line_strip(line_skip(line, hashes)) : items_skip_bullet(line);
            g_ptr_array_add(entries, g_strndup(words.text, words.size));
            under_heading = is_heading;
            can_extend = TRUE;
        }
    }
    return entries;
}

void journal_append_lesson(GString *out, const char *entry, gint64 now)
{
    g_autofree char *date = time_text(now, TIME_FOR_DATES);

    g_string_append_printf(out, "- %s: %s\n", date, entry);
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

void journal_add_file(struct journal *journal, GBytes *content, const char *source, gint64 time)
{
    g_autoptr(GBytes) text = text_decode(content, NULL);
    g_autoptr(Markdown) markdown = markdown_parse(text);
    g_autoptr(GPtrArray) items = items_new();

    items_read(items, markdown, 0, markdown->lines->len);
    for (guint i = items->len; i-- > 0;) {
        struct journal_entry entry = {.time = time};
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

static void collect_superseded(GHashTable *numbers, const GRegex *regex,
                               const struct journal_entry *entry)
{
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(regex, entry->line, 0, &match); g_match_info_matches(match);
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
    /* Also "supersedes #1, #2 and #4". */
    g_autoptr(GRegex) regex =
        entries->len == 0 ? NULL
                          : g_regex_new("(?:\\bsupersedes:?|\\G(?!^),?(?: and)?) ?#(\\d{1,9})\\b",
                                        G_REGEX_CASELESS, 0, NULL);

    g_ptr_array_sort(entries, newest_first);
    for (guint i = 0; i < entries->len; i++)
        collect_superseded(numbers, regex, entries->pdata[i]);
    for (guint i = 0; i < entries->len; i++) {
        struct journal_entry *entry = entries->pdata[i];

        entry->superseded =
            entry->number && g_hash_table_contains(numbers, GUINT_TO_POINTER(entry->number));
    }
}

guint journal_last_number(const struct journal *journal)
{
    guint last = 0;

    for (guint i = 0; i < journal->entries->len; i++)
        last = MAX(last, ((const struct journal_entry *)journal->entries->pdata[i])->number);
    return last;
}

static void append_entries(GString *out, const struct journal *journal, gboolean superseded,
                           const char *heading)
{
    for (guint i = 0; i < journal->entries->len; i++) {
        const struct journal_entry *entry = journal->entries->pdata[i];

        if (entry->superseded != superseded)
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
    append_entries(out, journal, FALSE, "");
    append_entries(out, journal, TRUE, "\n## Superseded\n");
    return g_string_free_to_bytes(out);
}

char *journal_short_line(const struct journal_entry *entry)
{
    GString *line = g_string_new("- ");

    prose_abridged(line, entry->line, MAX_SHORT_CHARS);
    return g_string_free(line, FALSE);
}
