/*
 * The passages that best answer a text. FTS5 scores them: a file's best passage counts with the
 * file's score added, and any other by itself. The index is read as it is; see search_catch_up().
 */
#pragma once

#include "fs/core/feature.h"
#include "fs/history/search_terms.h"

enum search_mode {
    SEARCH_WORDS,    /* any of the text's words, but for stop words and the commonest */
    SEARCH_THOROUGH, /* also the beginnings of words, and those others if there are no better */
    SEARCH_PHRASE,   /* all of them in a row, as for the name of a file */
};

struct search_question {
    const char *text; /* any bytes, of any length */
    enum search_mode mode;
    GPtrArray *folders; /* struct tree_folder */
    GPtrArray *guests;  /* optional: from search_index_guests() */
    guint wanted;

    /* Bounds the work: the rarest words are used, until they are in so many passages together. */
    guint effort;

    /* Optional. Clears `*admitted` for a file that is to be left out. */
    gboolean (*admit)(struct tree_folder *folder, const struct db_entry *entry, gpointer data,
                      gboolean *admitted, GError **error);
    gpointer data;
};

struct search_hit {
    struct tree_folder *folder; /* NULL for a guest */
    struct db_entry *entry;
    guint line;
    char *text;          /* valid UTF-8, but not safe for a terminal */
    char *stems;         /* of the text and its heading, for search_term_is_in() */
    gboolean is_summary; /* a topic's frontmatter, or its line in the index */
    double score;        /* BM25: above 0, and only comparable within one answer */
};

struct search_answer {
    GPtrArray *hits;            /* struct search_hit, best first */
    struct search_terms *terms; /* all that were looked up, rarest first */
    guint total;                /* the hits that there were to choose from */
    gboolean has_more;          /* more files match than were looked at */
};

struct search_answer *search_rank(struct db *db, const struct search_question *question,
                                  GError **error);
void search_answer_free(struct search_answer *answer);

typedef struct search_answer SearchAnswer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchAnswer, search_answer_free)
