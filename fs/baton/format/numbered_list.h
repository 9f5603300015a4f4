/* list.md: a project's handoffs, numbered. `batonfs list` shows the same rows. */
#pragma once

#include "fs/handoffs/format/outline.h"

/* The strings may hold any bytes. */
struct list_row {
    guint number;      /* or 0 if it has none */
    gint64 entry;      /* 0 for a file of the repository */
    char *name;        /* from the handoffs folder, or from the repository's root */
    char *path;        /* the whole */
    char *author;      /* its "Label:", or else who wrote it */
    char *branch;      /* or NULL */
    const char *state; /* "pending", "taken", "closed" or "repository" */
    char *standing;    /* that for people, with what else they should know: "taken by a, stale" */
    gboolean is_closed;
    gint64 mtime;
    struct outline *outline;
};

void list_row_free(struct list_row *row);

struct numbered_list {
    char *project, *folder;
    GPtrArray *rows;   /* struct list_row, newest first; the repository's follow the others */
    gboolean has_more; /* older ones are left out */
};

void numbered_list_free(struct numbered_list *list);

GBytes *numbered_list_render(const struct numbered_list *list);

typedef struct list_row ListRow;
typedef struct numbered_list NumberedList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ListRow, list_row_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NumberedList, numbered_list_free)
