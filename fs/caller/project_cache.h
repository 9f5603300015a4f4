/* place_find() with a memory: an answer is reused while its files are as they were. Any thread. */
#pragma once

#include "store/git/checkout.h"

/* Reference-counted. */
struct places;

struct places *places_new(void);
struct places *places_ref(struct places *places);
void places_unref(struct places *places);

struct place *places_find(struct places *places, const char *folder, const char *home);
