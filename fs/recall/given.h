/*
 * What a conversation knows already, so that recall never repeats it.
 *
 * The rule goes by words and not by files: a passage is given if each of its lines stood in a text
 * that the session has read, written or been told. So it holds for a lesson that latest.md quoted
 * and for a line that has moved to another page, and not for a note that has changed since. A
 * short hash of each word is kept. Much can be read from that, so `batonfs forget` drops it all.
 */
#pragma once

#include "fs/core/rules.h"
#include "store/db/given.h"

/* Two bytes for each word of a text of any bytes. Case, spaces and punctuation do not count. */
GBytes *given_sketch(GBytes *text);

/* `import` is the path if the client has loaded the text by itself, else NULL. Any bytes will do.
 */
gboolean given_note(struct db *db, struct db_conversation conversation, GBytes *text,
                    const char *import, GError **error);

/* `also` is the sketch of one more text that counts as given. */
gboolean given_has(struct db *db, struct db_conversation conversation, GBytes *also,
                   const char *passage, gboolean *has, GError **error);

/* These answer to core/feature.h. */
gboolean given_note_read(const struct tree_call *call, struct tree_reading *reading,
                         GError **error);
gboolean given_note_write(const struct tree_call *call, GBytes *written, GError **error);
gboolean given_prune(struct tree *tree, gint64 now, GError **error);
