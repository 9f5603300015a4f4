/*
 * One round of questions about a caller's project, answered on a worker while its request waits.
 *
 * Make it, add to it, start it, and read it once `done` has been called. A worker that is late may
 * still be writing to it, so answers are read through the functions at the end.
 */
#pragma once

#include "fs/caller/repo_notes.h"
#include "fs/caller/hung_work.h"
#include "store/git/commits.h"
#include "store/git/drift.h"
#include "store/git/checkout.h"

enum inquiry_topic {
    INQUIRE_FILES = 1 << 0,
    INQUIRE_WORK = 1 << 1,
    INQUIRE_PATCH = 1 << 2, /* with INQUIRE_WORK */
};

/* For what a caller is told besides what it came for, and for what it came for. */
#define INQUIRY_ASIDE_MS 1000
#define INQUIRY_WANTED_MS 4000

/* Reference-counted. */
struct inquiry {
    char *root;
    gboolean is_git;
    guint patience_ms;
    unsigned topics;   /* enum inquiry_topic */
    GPtrArray *drifts; /* owns its struct drift */
    GPtrArray *ranges; /* owns its struct commits */
    char *subject;     /* the asker's, to know it again by */

    gboolean answered;
    GPtrArray *files;
    struct work *work;
};

struct inquiry *inquiry_new(const struct place *place, const char *subject);
struct inquiry *inquiry_ref(struct inquiry *inquiry);
void inquiry_unref(struct inquiry *inquiry);

/* Whether nothing is asked that could have an answer. */
gboolean inquiry_is_empty(const struct inquiry *inquiry);

typedef void (*inquiry_func)(gpointer data);

/*
 * Calls `done` once, later, on the event loop, and soon after `patience_ms` at the latest. `mounts`
 * is as in project_finder.h. Takes `stall`; with NULL, nothing is tried.
 */
void inquiry_start(struct inquiry *inquiry, GPtrArray *mounts, struct stall *stall,
                   inquiry_func done, gpointer data);

/* Each is borrowed, or NULL if it is not known. `inquiry` may be NULL. */
const GPtrArray *inquiry_files(const struct inquiry *inquiry);
const struct work *inquiry_work(const struct inquiry *inquiry);
const struct drift *inquiry_drift(const struct inquiry *inquiry, gint64 key);
const struct commits *inquiry_commits(const struct inquiry *inquiry,
                                      const struct commits *question);

typedef struct inquiry Inquiry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquiry, inquiry_unref)
