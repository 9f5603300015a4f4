/* The state of an engine, as `--json` shows it. `status`, `doctor` and `mount` all print from it.
 */
#pragma once

#include "fs/control/wire.h"
#include "fs/mounts/engine.h"

/*
 * The fields that docs/commands.md lists for `mount`, and `in_full` also "projects" and "sync".
 *
 * Private at the top: _settings (their checksum), _started, _advice (those of "needs_you" that are
 * no folder's problem or conflict), and from status_view.h the sentence _out_of_reach.
 *
 * Private in a folder: _covered (by another process's mount), _wanted, _over_limit, _failed, the
 * _device of its mount, the server's _descriptor for its plain copy if it has one, _note_lines,
 * _lines, _lines_loaded, _unassigned (path) and _conflicts (path, topic, text).
 */
json_t *status_of_engine(struct engine *engine, gboolean in_full);
