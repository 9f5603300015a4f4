/* The result of a search, and its text. */
#pragma once

#include <glib.h>

struct search_result {
    char *path; /* absolute; any bytes */
    guint line;
    gint64 mtime;
    char *snippet; /* as from search_snippet() */
    char *remark;  /* as from gone_files_remark() */
};

struct search_results {
    GArray *best; /* struct search_result, best first; it owns their strings */
    guint total;
    gboolean has_more; /* than `total` */
    gboolean partial;  /* none of the best has all the words */
    gboolean behind;   /* not every file has been indexed yet */
    gboolean cut;      /* the guests were too large to search them all */
    char *place;       /* for people: what it kept to, or NULL if it looked everywhere */
};

struct search_results *search_results_new(void);
void search_results_free(struct search_results *results);

typedef struct search_results SearchResults;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchResults, search_results_free)

char *search_result_date(const struct search_result *match);

/* Safe for a terminal. */
GBytes *search_results_render(const struct search_results *results, const char *query,
                              const char *home);
