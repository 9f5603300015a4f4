/*
 * MEMORY.md and its pages. They are entries like any other, so they are read, listed and copied
 * like any other; but they are generated (pages.c), lazily, and a change to one is a change to the
 * notes (pages_write.c). The notes' history is kept under the index's name.
 */
#pragma once

#include "fs/tree/state.h"
#include "fs/views/index.h"
#include "store/db/memory.h"
#include "store/db/version.h"

/* The folder's record and its notes, for one operation. */
struct index_state {
    struct db_memory *memory;
    struct notes *notes;
};

gboolean index_state_load(const struct tree_call *call, struct index_state *state, GError **error);
void index_state_clear(struct index_state *state);

typedef struct index_state IndexState;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IndexState, index_state_clear)

/*
 * Gives a new folder its record, and has the pages laid out anew, as the limits may have changed.
 */
gboolean pages_attach(const struct tree_call *call, GError **error);

/* Regenerates the pages if they are out of date. If `final`, no topic's line is held back. */
gboolean pages_refresh(const struct tree_call *call, gboolean final, GError **error);

/* The pages as last generated: an array of struct index_page. */
GPtrArray *pages_load(const struct tree_call *call, GError **error);

/* Takes `notes`, and makes them the folder's, as a version if they differ. */
gboolean pages_save_notes(const struct tree_call *call, struct index_state *state,
                          struct notes *notes, struct tree_attributes attributes,
                          enum version_action action, GError **error);

/* The notes as a version left them, with the times of their lines worked out from the history. */
struct notes *pages_recall_notes(const struct tree_call *call, gint64 version, GError **error);

/* Whether the history of this path is that of the notes. */
gboolean pages_is_notes(const struct tree_call *call, const char *path);

/* What any path holds now, as far as a version needs it. Its content is 0 if that is nothing. */
struct db_entry *pages_find_present(const struct tree_call *call, const char *path, GError **error);

/* Whether `bytes`, written to `path`, are a write to the index although no page has that name. */
gboolean pages_is_page_text(const char *path, GBytes *bytes);

gboolean pages_write(const struct tree_call *call, const char *path,
                     const struct tree_change *change, GError **error);
gboolean pages_set_attributes(const struct tree_call *call, struct tree_attributes attributes,
                              GError **error);
gboolean pages_import(const struct tree_call *call, const struct tree_import *change,
                      GError **error);
gboolean pages_finish_import(const struct tree_call *call, GError **error);

/*
 * Removing a page drops the notes that it showed, but only after a moment: if it is written again
 * by then, the two steps were one write, and no reader sees the gap between them.
 */
GPtrArray *pages_drops_new(void);
gboolean pages_remove(const struct tree_call *call, const char *path, GError **error);
gboolean pages_is_being_removed(const struct tree_call *call, const char *path);
gboolean pages_apply_drops(struct tree_folder *folder, gboolean all, gint64 now, GError **error);
