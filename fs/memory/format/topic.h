/* What the index says about a topic file. */
#pragma once

#include <glib.h>

/* The strings are single lines of valid UTF-8 and of bounded length, and may be empty. */
struct topic_summary {
    char *name;        /* from the frontmatter, else the first heading, else the file's stem */
    char *description; /* from the frontmatter, else the first sentence */
    char *type;        /* in lower case, from `type` or `metadata.type` */
    gboolean pinned;
};

/* Reads any bytes. Only the start of a large file is looked at. */
void topic_summarize(struct topic_summary *summary, const char *file_name, GBytes *content);
void topic_summary_clear(struct topic_summary *summary);
