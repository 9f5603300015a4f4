/* What the tree asks of the world outside it, answered from an engine. */
#pragma once

#include "fs/mounts/engine.h"

struct tree_host tree_host_of(struct engine *engine);
