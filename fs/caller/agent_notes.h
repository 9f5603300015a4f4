/*
 * The memory that subagents keep inside a project, in .claude/agent-memory/NAME. It is part of the
 * repository, so it is read where it lies. Reading can block, and follows no link.
 */
#pragma once

#include <glib.h>

/* The paths of these folders from `root`, in order, as an array that owns them. */
GPtrArray *agent_notes_folders(const char *root);

/* Whether an absolute path is at or in one of them, by its spelling. */
gboolean agent_notes_has_folder(const char *root, const char *path);

struct agent_note {
    char *path; /* absolute */
    gint64 mtime;
    GBytes *text;
};

/*
 * An array that owns a struct agent_note for each of their Markdown files, up to a limit on the
 * whole. Folders among `mounts` are passed over.
 */
GPtrArray *agent_notes_read(const char *root, const GPtrArray *mounts);
