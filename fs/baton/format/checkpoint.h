/*
 * A checkpoint as JSON and as Markdown, and the changes to what it holds.
 *
 * Its state is the text of a JSON object, with the fields that an agent may write. Its todos are
 * that of an array of {"id", "content", "status"}. NULL is empty, for either.
 */
#pragma once

#include "store/base/error.h"
#include "store/git/uncommitted.h"

#define CHECKPOINT_MAX_STATE_BYTES ((gsize)64 << 10)

struct checkpoint {
    const char *work_id; /* unless the state has one */
    const char *state, *todos;
    const char *summary; /* or NULL */
    const char *author;  /* or NULL for the reader itself */

    gint64 time;
    const char *branch, *head; /* or NULL */
    gboolean in_git;
    const struct uncommitted *work; /* or NULL if unknown */
    gboolean discarded;             /* the worktree no longer has it */
    const char *folder;             /* the .baton that has its files */
};

GBytes *checkpoint_json(const struct checkpoint *checkpoint);

/* A few lines if `brief`. Else, the summary aside, under the 10,000 bytes that a hook may print. */
char *checkpoint_markdown(const struct checkpoint *checkpoint, gboolean brief);

/* Refuses, with EINVAL, what cannot be the start of a JSON object. */
gboolean checkpoint_check_start(GBytes *written, GError **error);

/* Lays the fields of `written` over the state; null removes one. EINVAL unless it is an object. */
gboolean checkpoint_merge_fields(char **state, GBytes *written, GError **error);

/* `text` is valid UTF-8, or NULL to remove the field. */
void checkpoint_set(char **state, const char *field, const char *text);

/*
 * `change` is a whole list of todos, or one of them, with the status "deleted" to remove it. Those
 * in progress become the state's current todo.
 */
void checkpoint_change_todos(char **state, char **todos, const char *change);

/* Whether any todo is not completed. */
gboolean checkpoint_has_open_todos(const char *todos);
