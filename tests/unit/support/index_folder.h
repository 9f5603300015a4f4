/* A memory folder in memory, for the tests of the index and the notes. */
#pragma once

#include "test.h"

#include "fs/memory/format/index.h"

#define FOLDER_MARK "0c1d2e3f"

struct folder {
    struct index_source source;
    struct notes *notes;
    GPtrArray *pages;
    GHashTable *deleted; /* paths */
    gint64 clock;        /* goes up with each topic and each write; the first notes are from 0 */
};

/* With the default limits. */
struct folder *folder_new(const char *notes);
void folder_free(struct folder *folder);

typedef struct folder Folder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_free)

/* Named after its path. The result is valid until the next topic is added. */
struct index_topic *folder_add_topic(struct folder *folder, const char *path);
void folder_delete_topic(struct folder *folder, const char *path);
void folder_set_notes(struct folder *folder, struct notes *notes);

/* Lays the folder out, and checks that the index is within both limits. */
void folder_render(struct folder *folder);

/* These two render first. Page 1 is the index. */
char *folder_read(struct folder *folder, guint number);
char *folder_read_all(struct folder *folder);

/* A write by someone who had read `base`, and one by someone who had read nothing. */
void folder_write(struct folder *folder, guint number, const char *base, const char *written);
void folder_write_blindly(struct folder *folder, guint number, const char *written);

/* Reads a page, replaces the first `old` in it, and writes it back. */
void folder_edit(struct folder *folder, guint number, const char *old, const char *new);

void folder_assert_assembles(struct folder *folder);

/* `sections` headings "## Section s", each over `items` lines "- fact s.i" and a blank one. */
char *folder_sample_notes(guint sections, guint items);

char *folder_text_replace(const char *text, const char *old, const char *new);
guint folder_text_count(const char *text, const char *part);
