/* What a writer of a topic or an index page started from. */
#pragma once

#include "fs/tree/state.h"
#include "store/db/base.h"

struct base {
    GBytes *bytes; /* NULL if there is none */
    struct db_base record;
    gboolean by_process;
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

gboolean bases_prune(struct tree *tree, gint64 now, GError **error);
