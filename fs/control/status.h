/* The state of an engine as JSON, from which `status`, `doctor` and `mount` all print. */
#pragma once

#include "fs/control/wire.h"
#include "fs/mounts/engine.h"

/*
 * Adds to `reply`: version, settings (their checksum), running, server_pid, supervisor_pid, sync,
 * started, copy_up_to_date, needs_you (sentences), advice (those of them that are
 * no folder's problem or conflict), projects (each struct tree_project_report, with the lines of
 * the folder that it is from) and folders.
 *
 * A folder has: path (bytes), kind, mounted, covered (by another process's mount), wanted, failed,
 * problem (or null), the server's descriptor for its plain copy if it has one, the counts of a
 * struct tree_report, unassigned (path) and conflicts (path, topic, text).
 */
void status_engine(struct engine *engine, json_t *reply);
