/* What the index says about a topic file. */
#pragma once

#include <glib.h>

/* The strings are single lines of valid UTF-8 and of bounded length, and may be empty. */
struct topic_summary {
    char *name;        /* from the frontmatter, else the first heading, else the file's stem */
    char *description; /* from the frontmatter, else the first sentence */
    char *type;        /* in lower case, from `type` or `metadata.type` */
    gboolean pinned;
    gboolean superseded; /* it says so of itself */
};

/* Reads any bytes. Only the start of a large file is looked at. */
void topic_summarize(struct topic_summary *summary, const char *file_name, GBytes *content);
void topic_summary_clear(struct topic_summary *summary);

/* Whether a path in a memory folder is under archive/. Such a topic has no line on the index. */
static inline gboolean topic_is_archived(const char *path)
{
    return g_str_has_prefix(path, "archive/");
}
