/*
 * The topics of a memory folder, as its index needs them. The tree keeps those of the folder that
 * it last laid out, and reads again only the ones that have changed. Any rollback has it read them
 * all. Among 10,000 topics, writing one and reading the index takes the serving thread 7 ms with
 * this cache and 18 ms without, which is why it is kept; tests/bench has the row.
 */
#pragma once

#include "fs/core/rules.h"
#include "fs/memory/format/index.h"

/* Call whenever the topic of this entry is saved, released or deleted in the store. */
void topic_cache_note_change(const struct tree_call *call, gint64 entry);

/* Sets the source's topics, which last until the next call, and adds a notice for each conflict. */
gboolean topic_cache_fill(const struct tree_call *call, struct index_source *source,
                          GError **error);
