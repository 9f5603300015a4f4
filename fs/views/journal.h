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

/* The list items that keep them. */
void journal_append_lesson(GString *out, const char *entry, gint64 now);
void journal_append_decision(GString *out, const char *entry, guint number, gint64 now,
                             const char *session, const char *branch);

/* Under which heading of the view an entry stands. */
enum journal_section {
    JOURNAL_STANDING,
    JOURNAL_SUPERSEDED,
    JOURNAL_REPOSITORY,
    JOURNAL_SECTIONS,
};

struct journal_entry {
    char *line; /* safe, and without a bullet */
    gint64 time;
    gint64 handoff; /* the entry that it was found in, or 0 */
    guint number;   /* of a decision, or 0 */
    enum journal_section section;
};

/* Gathers entries from several places, and takes each text once. */
struct journal {
    GPtrArray *entries; /* struct journal_entry */
    GHashTable *seen;
};

struct journal *journal_new(void);
void journal_free(struct journal *journal);

/* `source` (optional) is named after the text. */
void journal_add(struct journal *journal, const char *text, const char *source, gint64 time,
                 gint64 handoff);

/*
 * Adds the items of a file, last first. Those that tell no time of their own get `time`.
 * `source` is the path of a file of the repository, or NULL for the one that keeps the journal.
 */
void journal_add_file(struct journal *journal, GBytes *content, const char *source, gint64 time);

/* Puts the newest first, and marks those that another says it supersedes. */
void journal_settle_decisions(struct journal *journal);

/* The highest number of a decision in the file. */
guint journal_last_number(GBytes *kept);

/* A written entry without a stamp of its own. One with a kept decision's stamp supersedes that. */
char *journal_restate_decision(const struct journal *kept, const char *entry);

/* `noun` is "Lessons" or "Decisions". */
GBytes *journal_render(const struct journal *journal, const char *noun, const char *project);

/* The entry as latest.md shows it. */
char *journal_short_line(const struct journal_entry *entry);

typedef struct journal Journal;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)
