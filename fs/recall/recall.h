/* Gives a model the notes that bear on a prompt, or that name a file, through the client's hook. */
#pragma once

#include "fs/core/feature.h"

/* It must come last, since what the others reply counts as given. */
extern const struct feature recall_feature;
