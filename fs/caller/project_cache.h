/* checkout_find() with a memory: an answer is reused while its files are as they were. Any thread.
 */
#pragma once

#include "store/git/checkout.h"

/* Reference-counted. */
struct project_cache;

struct project_cache *project_cache_new(void);
struct project_cache *project_cache_ref(struct project_cache *cache);
void project_cache_unref(struct project_cache *cache);

struct checkout *project_cache_find(struct project_cache *cache, const char *folder,
                                    const char *home);
