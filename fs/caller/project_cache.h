/* checkout_find() with a memory: an answer is reused while its files are as they were. Any thread.
 */
#pragma once

#include "store/git/checkout.h"

/* Reference-counted. */
struct places;

struct places *project_cache_new(void);
struct places *project_cache_ref(struct places *places);
void project_cache_unref(struct places *places);

struct checkout *project_cache_find(struct places *places, const char *folder, const char *home);
