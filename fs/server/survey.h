/* The state of an engine as JSON, from which `status`, `mount` and `mount --dry-run` all print. */
#pragma once

#include "fs/server/engine.h"
#include "fs/server/wire.h"

/*
 * Adds to `reply`: version, settings (their checksum), running, server_pid, supervisor_pid,
 * started, copy_up_to_date, needs_you (sentences), projects (name, pending, oldest) and folders.
 *
 * A folder has: path (bytes), kind, mounted, covered (by another process's mount), wanted, failed,
 * problem (or null), and the counts of a struct tree_report.
 */
void survey_engine(struct engine *engine, json_t *reply);

/* A folder's path, kind, failed and problem. */
json_t *survey_folder(const struct engine *engine, const struct folder *folder);
