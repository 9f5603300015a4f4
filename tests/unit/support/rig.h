/*
 * A world with its store and its plain copy in a temporary folder: a server but for the kernel.
 * The mirror works only inside rig_flush(), so a test decides what has been copied.
 */
#pragma once

#include "fs/mirror/mirror.h"
#include "support/world.h"

struct rig {
    struct world *world;
    char *top, *disk;
    struct mirror *mirror;
};

struct rig *rig_new(enum folder_kind kind);
void rig_free(struct rig *rig);

/* Ends the server without completing the copy, and starts another, which has not looked yet. */
void rig_stop(struct rig *rig);
void rig_start(struct rig *rig);

/* Takes in outside changes and completes the copy. Returns 0 or an errno. */
int rig_flush(struct rig *rig);

/* As a program that knows nothing of batonfs would. A NULL text deletes the file. */
void rig_edit_outside(struct rig *rig, const char *path, const char *text);

/* A snapshot is a GTree from each regular file's path to its text. */
GTree *snapshot_new(void);
void snapshot_set(GTree *snapshot, const char *path, const char *text);
GTree *snapshot_of_store(struct rig *rig);
GTree *snapshot_of_disk(struct rig *rig);

/* Every path and text, for comparing and for messages. */
char *snapshot_text(GTree *snapshot);
void assert_same_files(GTree *actual, GTree *expected);

/* Removes a folder and all that is in it. */
void remove_recursively(const char *path);
