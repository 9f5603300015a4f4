/*
 * Makes a handoffs folder again that was moved or removed under a server, since no agent would. It
 * leaves a moment for whatever is to take the old one's place, and waits for an `rm -rf` to end.
 */
#pragma once

#include "fs/mounts/watch_folders.h"

/* Starts as all zero. */
struct remake {
    gint64 missing_since; /* or 0 */
    char *remover;        /* a process, or NULL */
};

/* This process is removing a folder, and perhaps those above it. */
void remake_await(struct remake *remake, const char *process);

/* A worker's task: makes the folder, and those above it. */
void remake_folder(gpointer path);

/* Call after each scan. */
void remake_consider(struct remake *remake, struct watch_folders *watch_folders, gint64 now);

void remake_clear(struct remake *remake);
