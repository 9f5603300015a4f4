/* What the subcommands tell of a tree. Names and sentences are safe for a terminal. */
#pragma once

#include "fs/core/tree.h"

/* A checkout that has handoffs pending or taken in the folder, or whose memory the folder is. */
struct tree_project_report {
    char *name;                   /* a project's, "(no project)" or "(unassigned)" */
    char *key, *root, *main_root; /* any bytes; NULL if it is no project */
    guint pending, taken;
    gint64 oldest; /* the mtime of its oldest pending handoff */
};

struct tree_report {
    guint files;             /* and links; generated ones aside */
    guint pending, consumed; /* the second are taken or closed */
    guint taken;             /* those of the consumed that are not closed */
    GPtrArray *projects;     /* struct tree_project_report */
    guint topics, note_lines;
    guint pages;                       /* besides MEMORY.md */
    guint lines, lines_loaded;         /* of notes and topics: on all pages, and in MEMORY.md */
    GPtrArray *unassigned, *conflicts; /* paths of any bytes: pending handoffs, conflict files */
    GPtrArray *needs_you;              /* sentences: projects that share this folder */
};

struct tree_report *tree_report(struct tree_folder *folder, gint64 now, GError **error);
void tree_report_free(struct tree_report *report);

/* For a pending handoff, a sentence on who will be given it and why. Else "". */
char *tree_explain(struct tree_folder *folder, const char *path, gint64 now, GError **error);
