/* The result of a search, as text that is safe for a terminal. Add the matches, best first. */
#pragma once

#include <glib.h>

struct matches {
    const char *query;
    guint total;
    gboolean partial; /* no passage has all the words */
    gboolean behind;  /* not every file has been indexed yet */

    guint shown;
    GString *body;
};

void matches_add(struct matches *matches, const char *path, guint line, gint64 time,
                 const char *snippet);
GBytes *matches_render(const struct matches *matches);
void matches_clear(struct matches *matches);

typedef struct matches Matches;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matches, matches_clear)
