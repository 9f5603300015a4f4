/* Those who have called mirror_flush() and wait for a goal, in a queue that owns them. */
#pragma once

#include "fs/mirror/mirror.h"

/* `scan` is the number of the scan that this one needs. */
void waiters_add(GQueue *waiters, enum mirror_goal goal, guint64 scan, mirror_func done,
                 gpointer data);

/* Answers those who wait for `goal` and need no scan after number `scan`, from a clean stack. */
void waiters_answer(GQueue *waiters, enum mirror_goal goal, guint64 scan, const GError *error);

gboolean waiters_want(const GQueue *waiters, enum mirror_goal goal);

/* Whether any goal that is waited for needs a copy. */
gboolean waiters_want_a_copy(const GQueue *waiters);
