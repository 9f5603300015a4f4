/* From the bytes that people save to UTF-8 that is safe to measure, match and print. */
#pragma once

#include <glib.h>

/* The byte order mark, in UTF-8. */
#define TEXT_MARK "\xef\xbb\xbf"

/*
 * The text as valid UTF-8 with no NUL and no byte order mark. UTF-16 is converted if it has its
 * mark; line ends stay as they are. Anything else that is not UTF-8 becomes U+FFFD, and then
 * `*faithful` (optional) is FALSE. Text that needs no change is not copied.
 */
GBytes *text_decode(GBytes *raw, gboolean *faithful);

/* The same for only the first lines. */
GBytes *text_decode_start(GBytes *raw, guint max_lines);

/* Decodes UTF-16, and leaves any other bytes as they are. */
GBytes *text_convert(GBytes *raw);

/* The size of the UTF-8 byte order marks that `text` starts with. */
gsize text_mark_size(const char *text, gsize size);

/* The largest size up to `limit` at which UTF-8 can be cut without splitting a character. */
gsize text_cut(const char *text, gsize size, gsize limit);

/* Whether text_decode() would convert `raw` from UTF-16. */
gboolean text_is_utf16(GBytes *raw);

/* Whether it has a NUL, and is not UTF-16. */
gboolean text_is_binary(GBytes *bytes);

/* The length in UTF-16 code units, as JavaScript counts it. An invalid byte counts as one. */
gsize text_utf16_length(const char *text, gsize size);

/*
 * For a name or label of any bytes that goes into one line of generated text or to a terminal.
 * Invalid bytes, control characters, line separators and bidirectional overrides become \xNN.
 */
char *text_escape(const char *text);

/* The same for several lines: '\n' and '\t' stay, and "\r\n" becomes '\n'. */
char *text_escape_lines(GBytes *text);

/*
 * Prose as one line of at most `max_chars` characters: valid UTF-8 in NFC, no control characters,
 * white space folded and trimmed. A cut falls between words where it can, and ends in an ellipsis.
 */
char *text_abridge(const char *text, gsize max_chars);

/* For comparing and searching: valid UTF-8, case-folded, in NFKC. */
char *text_fold(const char *text, gssize size);

/* The runs of letters and digits in text_fold(), in any script, with `separator` between them. */
char *text_words(const char *text, gssize size, char separator);

/* Whether `word` is in a list that has a space on either side of each: " a an the ". */
gboolean text_has_word(const char *list, const char *word);

/* A 32-bit checksum that can be continued: start with TEXT_CHECKSUM_START, feed it the pieces. */
#define TEXT_CHECKSUM_START 0x811c9dc5U
guint32 text_checksum(guint32 sum, const char *text, gsize size);
