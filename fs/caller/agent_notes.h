/*
 * The memory that subagents keep inside a project, in .claude/agent-memory/NAME. It is part of the
 * repository, so it is read where it lies. Reading can block, and follows no link.
 */
#pragma once

#include "fs/caller/repo_notes.h"

/* The paths of these folders from `root`, in order, as an array that owns them. */
GPtrArray *agent_notes_folders(const char *root);
