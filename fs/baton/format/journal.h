/* Lessons and decisions: lists that are added to, kept as Markdown in the memory folder. */
#pragma once

#include <glib.h>

#define LESSONS_PREAMBLE \
    "---\nname: Lessons\ndescription: Corrected mistakes, not to be made again\n---\n\n"
#define DECISIONS_PREAMBLE \
    "---\nname: Decisions\ndescription: What has been decided, numbered and dated\n---\n\n"

/*
 * The entries that a write means, as strings: each line, with the indented ones that follow it; or
 * from a heading on, all up to the next. Lines that are in `shown` (optional) are no news.
 */
GPtrArray *journal_split(GBytes *written, GBytes *shown);

/* The set of a text's lines, without bullets and the white space around them. */
GHashTable *journal_lines(GBytes *text);

/* The bytes of lines that were split from a text, after some were emptied or replaced. */
GBytes *journal_join(GArray *lines);

/* The list item that keeps one. */
void journal_append_lesson(GString *out, const char *entry, gint64 now);

/* Under which heading of the view an entry stands. */
enum journal_section {
    JOURNAL_STANDING,
    JOURNAL_SUPERSEDED,
    JOURNAL_REPOSITORY,
};

/* In a decision's stamp, what comes before the fingerprints. See decisions.h. */
#define JOURNAL_RETIRES ", retires"
/* The half of a fingerprint that is made from the words. The other is made from the stamp. */
#define JOURNAL_OF_WORDS 0xffffU

struct journal_entry {
    char *line;   /* safe, and without a bullet */
    char *source; /* where it is quoted from, or NULL */
    gint64 time;
    gint64 handoff; /* the entry that it was found in, or 0 */
    enum journal_section section;

    gboolean is_kept; /* it is from the file that keeps the journal */
    guint first, end; /* its lines there */

    guint number; /* of a decision, or 0 */
    char letter;  /* after the number, from the second that has it on; or 0 */
    guint32 fingerprint;
    char *retires; /* the fingerprints in its stamp, or NULL */
};

/* Reads "#3 (2026-03-16 08:41, claude, main):" or "2026-03-16:", and returns what follows. */
const char *journal_read_stamp(const char *text, struct journal_entry *entry);

/* An entry without its stamp. */
const char *journal_words(const char *text);

/* Equal for words that say the same. */
char *journal_key(const char *words);

/* Gathers entries from several places, and takes each text once. */
struct journal {
    GPtrArray *entries; /* struct journal_entry */
    GHashTable *seen;
    GHashTable *twins; /* number -> array of the kept entries that have it, in the file's order */
    gboolean keeps_repeats;
    gboolean has_more; /* older text was not read */
};

struct journal *journal_new(void);
void journal_free(struct journal *journal);

/* `source` is named after the text. */
void journal_add(struct journal *journal, const char *text, const char *source, gint64 time,
                 gint64 handoff);

/*
 * Adds the items of a file, last first. Those that tell no time of their own get `time`.
 * `source` is the path of a file of the repository, or NULL for the one that keeps the journal.
 */
void journal_add_file(struct journal *journal, GBytes *content, const char *source, gint64 time);

/* `noun` is "Lessons" or "Decisions". */
GBytes *journal_render(const struct journal *journal, const char *noun, const char *project);

/* The entry as latest.md shows it. */
char *journal_short_line(const struct journal_entry *entry);

typedef struct journal Journal;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)
