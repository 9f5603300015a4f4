/*
 * The text of latest.md, and the way back from it.
 *
 * Each handoff stands under a separator that ends in a checksum of the lines below it. So when
 * the text is written back, even days later or by someone else, latest_strip() can tell what is
 * unchanged without asking the store.
 */
#pragma once

#include "store/text/sections.h"

/* Why a handoff is shown. All but the last are shown whole if they fit. */
enum latest_reason {
    LATEST_DELIVER, /* this read takes it */
    LATEST_PEEK,    /* pending, and this read takes nothing */
    LATEST_LATE,    /* pending, but written after the reader began */
    LATEST_OWN,
    LATEST_HELD,   /* the reader has taken it */
    LATEST_LISTED, /* open, and only an entry */
};

/* A task without an entry is as good as lost, and an entry costs a small part of a handoff. */
#define LATEST_MAX_ENTRIES 30
#define LATEST_GLOBAL_BYTES 2500
#define LATEST_PART_SHARE 4 /* answers, and each notice, take a quarter of the budget at most */

struct latest_item {
    enum latest_reason reason;
    char *name;
    char *consumed_name; /* for LATEST_DELIVER: its name after this read */
    char *provenance;
    char *drift;  /* what git says has happened since, as one safe line; or NULL */
    char *remark; /* for its entry: its branch and who has it; or NULL */
    gint64 mtime;
    gboolean is_taken;
    GBytes *text; /* or NULL if too large even for an excerpt */
    gint64 entry, content;
    GPtrArray *decisions; /* the entries of that part which only repeat it; borrowed */

    gboolean whole, listed; /* set by latest_render() */
};

/* Pending handoffs that are not of the reader's project are only counted. */
enum latest_aside {
    LATEST_OTHER_PROJECT,
    LATEST_UNASSIGNED,
    LATEST_ASIDES,
};

/* What is said besides the handoffs, in the order of the text. */
enum latest_part_kind {
    LATEST_ANSWERS, /* comes before them */
    LATEST_CHECKPOINT,
    LATEST_REPOSITORY,
    LATEST_GLOBAL,  /* has room of its own, and is printed last */
    LATEST_LESSONS, /* these three end the text, and share a tenth of the budget */
    LATEST_DECISIONS,
    LATEST_REPOSITORY_LESSONS,
    LATEST_PARTS,
};

struct latest_part {
    GPtrArray *entries; /* strings of whole lines, the most important first */
    char *rest;         /* where to read those that there is no room for, or NULL */
    guint left_out;     /* further entries, which are only counted */

    guint shown; /* set by latest_render() */
};

struct latest_view {
    char *project; /* "ledger (main)" */
    char *folder;
    GPtrArray *items;     /* struct latest_item, in the order of their right to the room */
    guint unlisted;       /* further open handoffs, which there is no entry for */
    gboolean has_pending; /* one is waiting for this reader, be it only an entry */
    gboolean has_memory;  /* the reader's client loads MEMORY.md beside this */
    gint64 now;
    struct {
        GPtrArray *names; /* the first few */
        guint count;
    } asides[LATEST_ASIDES];
    struct latest_part parts[LATEST_PARTS];
    const struct section_titles *titles; /* or NULL */
};

/* The strings may hold any bytes. */
struct latest_view *latest_view_new(const char *project, const char *folder);
void latest_view_free(struct latest_view *view);
struct latest_item *latest_view_add(struct latest_view *view, enum latest_reason reason);

void latest_view_mention(struct latest_view *view, enum latest_aside aside, const char *name);

/* Takes `text`. If it is from a `handoff` (or 0) that is shown whole, it is not said again. */
void latest_view_add_entry(struct latest_view *view, enum latest_part_kind kind, char *text,
                           gint64 handoff);

typedef struct latest_view LatestView;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LatestView, latest_view_free)

/* Valid UTF-8 of at most `most` bytes with its fence, unless that is too little for the header. */
GBytes *latest_render(struct latest_view *view, gsize most);

/* After latest_render(): whether the text says more than that nothing is pending. */
gboolean latest_view_has_news(const struct latest_view *view);

/*
 * What a writer of latest.md means: `written` without generated lines, and without other sessions'
 * handoffs that came back unchanged. Empty if nothing in it is new.
 */
GBytes *latest_strip(GBytes *written);

/* Whether this is a copy of latest.md with nothing added. */
gboolean latest_is_copy(GBytes *text);
