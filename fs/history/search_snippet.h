/* What is shown of a passage that was found. */
#pragma once

#include "fs/history/search_terms.h"

/*
 * The few lines that best show the terms, shortened, and safe for a terminal. They are parted by
 * '\n', with none at the end.
 */
char *search_snippet(const char *passage, const struct search_terms *terms);
