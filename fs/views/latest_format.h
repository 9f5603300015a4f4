/* The wording and marks that latest_render() writes and latest_strip() recognises. */
#pragma once

#include "fs/views/latest.h"

#define LATEST_TITLE "# Handoffs: "
#define LATEST_CAVEAT "Notes from earlier sessions; the user's request comes first."
#define LATEST_NOTHING "No pending handoffs for "
#define LATEST_FOLDER "Files are in "
#define LATEST_SEPARATOR "=== "
#define LATEST_FOOTER LATEST_SEPARATOR "Not delivered"
#define LATEST_OWN_MARK " | yours, waiting for the next session"

/* A separator ends in " #" and eight hex digits. */
#define LATEST_TAG_FORMAT " #%08x"
#define LATEST_TAG_LENGTH 10

/* How the footer's line for each aside begins. */
const char *latest_aside_label(enum latest_aside aside);

/* Continues a block's checksum with one line, whatever that ends in. */
guint32 latest_checksum_line(guint32 sum, const char *text, gsize size);

/* Puts a backslash before each line of valid UTF-8 that could pass for a separator, and back. */
char *latest_quote(const char *text);
char *latest_unquote(const char *text);
