/* Topics: ordinary files, but for what the index says of them and for merging. */
#pragma once

#include "fs/core/rules.h"

/* Whether a regular file at this path is a topic, unless it is one of the index's pages. */
gboolean topics_is_name(const char *path);

/* Whether a topic is named like a conflict file, and is one; and the sentence that tells of it. */
gboolean topics_is_conflict_name(const char *path);
gboolean topics_is_conflict(const struct tree_call *call, const char *path);
char *topics_describe_conflict(const char *path);

/* The topic that a conflict file stands beside. */
char *topics_conflict_topic(const char *path);

/* Keeps the summary of an entry that has been saved or deleted. */
gboolean topics_changed(const struct tree_call *call, const struct db_entry *entry,
                        gboolean deleted, GError **error);

/* Summarizes again what an older release has summarized. */
gboolean topics_renew_summaries(const struct tree_call *call, GError **error);

/* The `finished` step of a reading: counts it, if it showed a topic to an agent. */
gboolean topics_note_use(const struct tree_call *call, struct tree_reading *reading,
                         GError **error);

/* After a rename. The use stays behind if the topic has only been put aside as a backup. */
gboolean topics_move_use(const struct tree_call *call, const char *from, const char *to,
                         GError **error);

gboolean topics_write(const struct tree_call *call, const char *path,
                      const struct tree_change *change, GError **error);
gboolean topics_import(const struct tree_call *call, const struct tree_import *change,
                       GError **error);

/* files_move(), after which the notes' link lines follow each topic that moved. */
gboolean topics_move(const struct tree_call *call, struct db_entry *entry, const char *to,
                     GError **error);
