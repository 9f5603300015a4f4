/* Whether a branch has been merged into the default one. For this folder only. */
#pragma once

#include "store/git/repository.h"

/* The default branch's name if so, else NULL. `then` stands for a branch that has been deleted. */
char *merged_into(struct repository *repository, const char *branch, const char *then);
