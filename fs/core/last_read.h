/*
 * The one record of what each writer was served, and the rule that finds a write's base in it.
 *
 * A write is a difference against what the writing process read. If it read nothing itself, as in
 * `grep -v x f > t; mv t f`, it is against the nearest of the texts that the programs of its
 * session have read since that session last wrote the file or was shown it. No clock is involved.
 */
#pragma once

#include "fs/core/rules.h"
#include "store/db/base.h"

struct base {
    GBytes *bytes; /* NULL if there is none */
    gint64 content, version;
    enum base_kind kind;
    gboolean by_process;   /* by the writer itself */
    gboolean others_wrote; /* another session has changed the file since */
};

void base_clear(struct base *base);
typedef struct base Base;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Base, base_clear)

/* The `started` step of a reading. */
gboolean bases_note_read(const struct tree_call *call, struct tree_reading *reading,
                         GError **error);

/* `history` is the path under which the file's versions are kept. */
gboolean bases_choose(const struct tree_call *call, const char *path, const char *history,
                      GBytes *written, struct base *base, GError **error);

/* What was written, and not what merging made of it, is the base of the writer's next write. */
gboolean bases_note_write(const struct tree_call *call, const char *path, const struct base *base,
                          GBytes *written, gint64 like, GError **error);
gboolean bases_note_append(const struct tree_call *call, const char *path, GBytes *appended,
                           GError **error);

gboolean bases_prune(struct tree *tree, GError **error);
