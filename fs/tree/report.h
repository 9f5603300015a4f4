/* What the subcommands tell of a tree. All text is safe for a terminal. */
#pragma once

#include "fs/tree/tree.h"

struct tree_project_report {
    char *name; /* a project's, "(no project)" or "(unassigned)" */
    guint pending;
    gint64 oldest; /* the mtime of its oldest pending handoff */
};

struct tree_report {
    guint files; /* and links; generated ones aside */
    guint pending, consumed;
    GPtrArray *projects; /* struct tree_project_report */
    guint topics, note_lines;
    guint pages;          /* besides MEMORY.md */
    GPtrArray *needs_you; /* sentences: conflict files, projects that share this folder */
};

struct tree_report *tree_report(struct tree_folder *folder, gint64 now, GError **error);
void tree_report_free(struct tree_report *report);

/* For a pending handoff, a sentence on who will be given it and why. Else "". */
char *tree_explain(struct tree_folder *folder, const char *path, gint64 now, GError **error);

/* A memory folder's index with all its notes, as one text of any bytes. Empty if it has none. */
GBytes *tree_whole_index(struct tree_folder *folder, GError **error);

/* Ranked passages from the attached folders: the caller's project, or `all`. Sets `*found`. */
GBytes *tree_search(struct tree *tree, struct caller *caller, const char *words, gboolean all,
                    gint64 now, guint *found, GError **error);
