/* The result of a search, and its text. */
#pragma once

#include <glib.h>

struct match {
    char *path; /* absolute; any bytes */
    guint line;
    gint64 mtime;
    char *snippet; /* as from passages_snippet() */
};

struct matches {
    GArray *best; /* struct match, best first; it owns their strings */
    guint total;
    gboolean partial; /* no passage has all the words */
    gboolean behind;  /* not every file has been indexed yet */
    gboolean cut;     /* there was no time to read all of the large files */
};

struct matches *matches_new(void);
void matches_free(struct matches *matches);

typedef struct matches Matches;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matches, matches_free)

char *match_date(const struct match *match);

/* Safe for a terminal. */
GBytes *matches_render(const struct matches *matches, const char *query, const char *home);
