#include "fs/baton/format/decisions.h"

#include "store/base/bytes.h"
#include "store/base/limits.h"
#include "store/text/items.h"
#include "store/text/regex.h"
#include "store/text/time_text.h"
#include "store/text/utf8.h"
#include "store/text/wording.h"

#define REMOVED "<!-- removed: #"

/* Also "supersedes #1, #2b and #4". */
static struct regex mention = {
    .pattern = "(?:\\bsupersedes(?: decisions?)?:?|\\G(?!^),?(?: and)?) ?\\K#(\\d{1,9})([a-z]?)\\b",
    .flags = G_REGEX_CASELESS,
};

/* "#2" or "#2b". */
static char *label_of(const struct journal_entry *entry)
{
    return g_strdup_printf("#%u%.1s", entry->number, &entry->letter);
}

static guint mentioned_number(const GMatchInfo *match)
{
    g_autofree char *digits = g_match_info_fetch(match, 1);

    return (guint)g_ascii_strtoull(digits, NULL, 10);
}

/* The decisions with the mention's number, in the order of the file; or NULL. */
static const GPtrArray *find_twins(const struct journal *journal, const GMatchInfo *match)
{
    return g_hash_table_lookup(journal->twins, GUINT_TO_POINTER(mentioned_number(match)));
}

/* The one that the view shows under the mention's label, or NULL. */
static struct journal_entry *find_by_label(const GPtrArray *twins, const GMatchInfo *match)
{
    g_autofree char *letter = g_match_info_fetch(match, 2);
    guint index = *letter ? (guint)(g_ascii_tolower(*letter) - 'a') : 0;

    return twins && index < twins->len ? twins->pdata[index] : NULL;
}

/* Either half will do, since a decision's words or its stamp may have been mended by hand. */
static struct journal_entry *find_by_fingerprint(const GPtrArray *twins, guint32 fingerprint)
{
    struct journal_entry *best = NULL;
    int best_score = 0;

    for (guint i = 0; i < twins->len; i++) {
        struct journal_entry *twin = twins->pdata[i];
        guint32 difference = twin->fingerprint ^ fingerprint;
        int score = 2 * ((difference & JOURNAL_OF_WORDS) == 0) + (difference <= JOURNAL_OF_WORDS);

        if (score > best_score) {
            best = twin;
            best_score = score;
        }
    }
    return best;
}

/* A merge keeps each machine's lines together, so its own twin is the nearest above. */
static struct journal_entry *find_above(const GPtrArray *twins, const struct journal_entry *entry)
{
    guint index = twins->len - 1;

    while (index > 0 && ((const struct journal_entry *)twins->pdata[index])->first > entry->first)
        index--;
    return twins->pdata[index];
}

struct settling {
    const struct journal *journal;
    const struct journal_entry *entry;
    const char *retires; /* those of its fingerprints that no mention has used yet */
};

static struct journal_entry *find_meant(struct settling *s, const GMatchInfo *match)
{
    const GPtrArray *twins = find_twins(s->journal, match);
    guint number = mentioned_number(match);
    g_autofree char *letter = g_match_info_fetch(match, 2);
    g_autofree char *start = g_strdup_printf(" %u.", number);
    const char *fingerprint = strstr(s->retires, start);

    if (!twins || (s->entry->number && number >= s->entry->number))
        return NULL;
    if (!fingerprint)
        return *letter || !s->entry->is_kept ? find_by_label(twins, match)
                                             : find_above(twins, s->entry);
    s->retires = fingerprint + strlen(start);
    return find_by_fingerprint(twins, (guint32)g_ascii_strtoull(s->retires, NULL, 16));
}

/* Retires what the mention means, and names that as the view does. */
static gboolean retire(const GMatchInfo *match, GString *line, gpointer settling)
{
    struct journal_entry *meant = find_meant(settling, match);
    g_autofree char *label = meant ? label_of(meant) : g_match_info_fetch(match, 0);

    if (meant)
        meant->section = JOURNAL_SUPERSEDED;
    g_string_append(line, label);
    return FALSE;
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    gint64 one = (*(struct journal_entry *const *)a)->time / MINUTE;
    gint64 other = (*(struct journal_entry *const *)b)->time / MINUTE;

    return (one < other) - (one > other);
}

void decisions_settle(struct journal *journal)
{
    g_ptr_array_sort(journal->entries, newest_first);
    for (guint i = 0; i < journal->entries->len; i++) {
        struct journal_entry *entry = journal->entries->pdata[i];
        struct settling settling = {journal, entry, entry->retires ? entry->retires : ""};
        char *line = g_regex_replace_eval(regex_get(&mention), entry->line, -1, 0, 0, retire,
                                          &settling, NULL);

        if (line)
            text_replace(&entry->line, line);
    }
}

/* By lines, since a file that was edited by hand may hide its items from a parser. */
guint decisions_last_number(GBytes *kept)
{
    g_autoptr(GBytes) text = text_decode(kept, NULL);
    g_autoptr(GArray) lines = lines_split(text);
    guint last = 0;

    for (guint i = 0; i < lines->len; i++) {
        struct line line = items_skip_bullet(*lines_at(lines, i));
        gboolean is_removed = line_take_prefix(&line, REMOVED);
        g_autofree char *words = g_strndup(line.text, line.size);
        struct journal_entry stamp = {0};

        if (line_indent(*lines_at(lines, i)))
            continue;
        if (is_removed)
            stamp.number = (guint)MIN(g_ascii_strtoull(words, NULL, 10), G_MAXINT);
        else
            journal_read_stamp(words, &stamp);
        last = MAX(last, stamp.number);
    }
    return last;
}

void decisions_append_removed(GString *out, guint number)
{
    g_string_append_printf(out, REMOVED "%u -->\n", number);
}

char *decisions_restate(const char *entry, const struct journal_entry *old)
{
    g_autofree char *label = label_of(old);

    return g_strdup_printf("%s (supersedes %s)", journal_words(entry), label);
}

static char *without_stamp(const char *entry, const struct journal *kept)
{
    struct journal_entry stamp = {0};
    gsize size = (gsize)(journal_read_stamp(entry, &stamp) - entry);
    const GPtrArray *twins = g_hash_table_lookup(kept->twins, GUINT_TO_POINTER(stamp.number));

    for (guint i = 0; twins && i < twins->len; i++)
        if (strncmp(((const struct journal_entry *)twins->pdata[i])->line, entry, size) == 0)
            return decisions_restate(entry, twins->pdata[i]);
    return g_strdup(stamp.number ? journal_words(entry) : entry);
}

static void append_fingerprints(GString *out, const char *words, const struct journal *kept)
{
    g_autofree char *line = text_abridge(words, strlen(words) + 1);
    g_autoptr(GMatchInfo) match = NULL;
    const char *before = JOURNAL_RETIRES;

    for (g_regex_match(regex_get(&mention), line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        const struct journal_entry *meant = find_by_label(find_twins(kept, match), match);

        if (!meant)
            continue;
        g_string_append_printf(out, "%s %u.%08x", before, meant->number, meant->fingerprint);
        before = "";
    }
}

void decisions_append(GString *out, const char *entry, const struct decision_stamp *stamp,
                      const struct journal *kept)
{
    g_autofree char *time = time_text(stamp->time, TIME_FOR_PEOPLE);
    g_autofree char *words = without_stamp(entry, kept);

    g_string_append_printf(out, "- #%u (%s, ", stamp->number, time);
    wording_name(out, stamp->session);
    if (stamp->branch)
        wording_name(g_string_append(out, ", "), stamp->branch);
    append_fingerprints(out, words, kept);
    g_string_append_printf(out, "): %s\n", words);
}
