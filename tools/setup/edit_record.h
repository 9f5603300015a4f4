/*
 * Setup's changes to the user's files, and the record by which they are taken back: setup.json in
 * the data folder. Text that is not in the record, or has been changed since, is the user's.
 */
#pragma once

#include "fs/config/paths.h"
#include "tools/setup/edit_form.h"

struct edit {
    char *item; /* what it is part of: "hooks", "login" */
    const struct edit_form *form;
    char *path, *text;
};

/* Takes `path` and `text`. */
struct edit *edit_new(const char *item, const struct edit_form *form, char *path, char *text);

/* An empty array that owns its edits. */
GPtrArray *edits_new(void);
gboolean edits_have_path(GPtrArray *edits, const char *path);

enum edit_outcome {
    EDIT_FAILED,
    EDIT_ABSENT,
    EDIT_ADDED,
    EDIT_UPDATED,
    EDIT_PRESENT,
    EDIT_THEIRS, /* the user's own text is in its place, and stays */
    EDIT_REMOVED,
};

struct edit_record;

struct edit_record *edit_record_open(const struct paths *paths, GError **error);
void edit_record_free(struct edit_record *record);

/* The edits that were made, oldest first, as an array that owns them. */
GPtrArray *edit_record_edits(const struct edit_record *record);

gboolean edit_is_recorded(const struct edit_record *record, const struct edit *edit);

/* Whether the file has, unchanged, another text that was written for this edit earlier. */
gboolean edit_is_outdated(const struct edit_record *record, const struct edit *edit);

/* Brings an earlier edit for that item and file up to date. If there is none, makes it only if
 * `wanted`. */
enum edit_outcome edit_make(struct edit_record *record, const struct edit *edit, gboolean wanted,
                            GError **error);

/* Also removes the file and the folders that were made for it, once they are empty. */
enum edit_outcome edit_take_back(struct edit_record *record, const struct edit *edit,
                                 GError **error);

/* Whether the file has the edit now. Changes nothing. */
enum presence edit_find(const struct edit *edit, GError **error);

typedef struct edit_record EditRecord;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EditRecord, edit_record_free)
