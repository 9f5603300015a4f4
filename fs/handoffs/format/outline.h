/* What the views say of a handoff, worked out once from the start of its text. */
#pragma once

#include "store/text/items.h"
#include "store/text/sections.h"

/* Of a larger text, only so much is read, and one byte more to see where a character ends. */
#define OUTLINE_MAX_BYTES ((gsize)128 << 10)

/* Reference-counted and constant. Every string is one line of valid UTF-8, and may be empty. */
struct outline {
    char *first_line;                /* its subject, or else the first thing that it says */
    char *label;                     /* what follows "Label:" near its top */
    char *next_step;                 /* or NULL */
    GPtrArray *items[SECTION_KINDS]; /* struct text_item */
};

struct outline *outline_new(GBytes *content, const struct section_titles *own);
struct outline *outline_ref(struct outline *outline);
void outline_unref(struct outline *outline);

/* Borrowed: the first step that is not ticked, short and without bold, or NULL. */
const char *outline_next_step(const struct outline *outline);

/* The distinct words of a text that could be names of files, such as "src/a.c" and "b.ts". */
GPtrArray *outline_file_names(GBytes *content);

typedef struct outline Outline;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_unref)
