/*
 * The topics of a memory folder, as its index needs them. Loading and wording thousands takes seven
 * times as long as laying them out, so the tree keeps those of the folder that it last laid out,
 * and reads again only the ones that have changed. Any rollback has it read them all.
 */
#pragma once

#include "fs/core/rules.h"
#include "fs/memory/format/index.h"

/* Call whenever the topic of this entry is saved, released or deleted in the store. */
void topic_cache_note_change(const struct tree_call *call, gint64 entry);

/* Sets the source's topics, which last until the next call, and adds a notice for each conflict. */
gboolean topic_cache_fill(const struct tree_call *call, struct index_source *source,
                          GError **error);
