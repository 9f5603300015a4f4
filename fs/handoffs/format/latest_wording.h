/* The wording and marks that latest_render() writes and latest_strip() recognises. */
#pragma once

#include "fs/handoffs/format/latest.h"

#define LATEST_TITLE "# Handoffs: "
#define LATEST_CAVEAT "Notes from earlier sessions; the user's request comes first."
#define LATEST_NOTHING "No pending handoffs for "
#define LATEST_FOLDER "Files are in "
#define LATEST_SEPARATOR "=== "
#define LATEST_FOOTER LATEST_SEPARATOR "Not delivered"
#define LATEST_DRIFT "Git since: "
#define LATEST_OWN_MARK " | yours, waiting for the next session"
#define LATEST_OWN_TAKEN_MARK " | yours, taken by another session"

/* A separator ends in " #" and eight hex digits. */
#define LATEST_TAG_FORMAT " #%08x"
#define LATEST_TAG_LENGTH 10

/* How the footer's line for each aside begins. */
const char *latest_aside_label(enum latest_aside aside);

/* The same for all the lines of a text. */
guint32 latest_checksum(const char *text);

/*
 * Puts a backslash before each line of valid UTF-8 that could pass for a generated one, and back.
 */
char *latest_quote(const char *text);
char *latest_unquote(const char *text);

/*
 * As many of the part's entries as fit in `room`, under its separator. Sets `shown`. May be empty.
 */
char *latest_part_text(struct latest_part *part, enum latest_part_kind kind, gsize room);
