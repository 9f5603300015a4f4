/* What is done only for a person at a terminal: colour, questions and progress. */
#pragma once

#include <glib.h>

enum tone {
    TONE_PLAIN,
    TONE_HEADING,
    TONE_GOOD,
    TONE_WARNING,
    TONE_BAD,
};

/* Prints our own text, in colour if standard output is a terminal and NO_COLOR is not set. */
void terminal_paint(enum tone tone, const char *text);

gboolean terminal_can_ask(void);

/* Anything but a yes is a no. */
gboolean terminal_ask(const char *question);

/* The same, but an empty line is a yes. */
gboolean terminal_suggest(const char *question);

/*
 * Keeps a line on standard error up to date until it is stopped, and then erases it. `describe`,
 * if any, is called on another thread, and may return NULL for no news. Without a terminal the
 * result is NULL, and no thread is started.
 */
struct progress *progress_start(const char *label, char *(*describe)(gpointer data), gpointer data);
void progress_stop(struct progress *progress);

typedef struct progress Progress;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_stop)
