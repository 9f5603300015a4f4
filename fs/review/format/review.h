/* What there is to tidy in one memory folder, and its text. */
#pragma once

#include <glib.h>

/* So many items of each list are shown, and so many paths of an item, unless all are asked for. */
#define REVIEW_SHORT 10U

enum review_list {
    REVIEW_DELETED,
    REVIEW_GONE,
    REVIEW_SUPERSEDED,
    REVIEW_DUPLICATES,
    REVIEW_UNREAD,
    REVIEW_LISTS,
};

struct review_item {
    GPtrArray *paths; /* inside the folder; any bytes */
    char *remark;     /* one line that is safe to print, or NULL */
    char *restore;    /* a shell command, likewise */
};

/* Something that a session is given at its start. */
struct review_cost {
    const char *name; /* static */
    guint lines;
    gsize bytes;
};

struct review {
    char *folder; /* absolute */
    guint topics;
    guint too_new; /* topics that have not been read, and have had little time to be */
    guint deleted; /* files */
    gboolean is_mass_deletion;
    gboolean is_partial;            /* REVIEW_GONE and REVIEW_DUPLICATES may lack items */
    GPtrArray *lists[REVIEW_LISTS]; /* struct review_item, the most pressing first */
    GArray *start;                  /* struct review_cost */
};

struct review *review_new(const char *folder);
void review_free(struct review *review);

typedef struct review Review;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Review, review_free)

/* Adds an item with one path. It is the review's, and so is whatever the caller puts in it. */
struct review_item *review_add(struct review *review, enum review_list list, const char *path);

void review_add_cost(struct review *review, const char *name, GBytes *text);

/* Safe for a terminal. Shows at most `most` items of each list, and paths of each item. */
GBytes *review_render(const struct review *review, const char *home, guint most);
