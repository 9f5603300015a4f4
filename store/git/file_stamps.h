/*
 * The files that an answer was read from, so that a few stat calls show later whether it holds.
 * Note each one before reading it. Every function takes a NULL witness, and then does nothing.
 */
#pragma once

#include <glib.h>

struct witness;

struct witness *witness_new(void);
void witness_free(struct witness *witness);

/* A file's absence counts too. Of a folder, only that it is the same one. */
void witness_note(struct witness *witness, const char *folder, const char *name);

/* The answer also rests on files that were not noted. */
void witness_doubt(struct witness *witness);

/* FALSE too if a file was so new that it could have changed again with the same time. */
gboolean witness_holds(const struct witness *witness);
