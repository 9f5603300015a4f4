/*
 * One look for the folders to serve. It reads the disk and can block, so it runs on a worker. It
 * never stats, lists or watches a batonfs mount.
 */
#pragma once

#include "fs/config/settings.h"
#include "store/plain/file.h"

struct scan_sample {
    char *name;
    struct plain_stat stat;
};

struct scan_finding {
    char *path; /* real */
    enum folder_kind kind;
    char *refusal;      /* why it cannot be served, or NULL */
    gboolean covered;   /* mounted or about to be, so the next three are not known */
    gboolean has_files; /* also if it cannot be listed, so that adoption says why */
    gint64 born;
    GArray *samples; /* struct scan_sample: some of its files, to know it by after a move */
    gboolean in_use; /* by a running agent */
};

struct scan {
    GPtrArray *findings; /* struct scan_finding: handoffs first, each real path once */
    GHashTable *aliases; /* from the path by which a folder was found to its real path */
    char *auto_memory;   /* the client's autoMemoryDirectory, or NULL */
    GHashTable *watches; /* from a watch to the set of names that matter; "" is all */
    GArray *agents;      /* pid_t: those that have a session file */
    int sessions_watch;  /* or -1 */
    GPtrArray *missing;  /* the paths of the handoffs folders that are not there */
};

/* What a scan cannot find out by itself. */
struct scan_known {
    char **open;       /* the real paths that are being served; they win when folders are nested */
    GHashTable *named; /* as in named_folders.h */
};

/* Whatever could change the result is first given a watch on `notices`, unless that is -1. */
struct scan *scan_run(const struct settings *settings, const struct scan_known *known, int notices);
void scan_free(struct scan *scan);

/* Whether an event for this name, "" for the watched folder itself, calls for another scan. */
gboolean scan_depends_on(const struct scan *scan, int watch, const char *name);

/* The real path of a folder, if the scan has found it by this one; else a copy of that. */
char *scan_real_path(const struct scan *scan, const char *path);

/*
 * Where the client keeps a project's memory, or with no root the memory for all projects: the real
 * path if known. Does not read the disk.
 */
char *scan_memory_folder(const struct scan *scan, const struct paths *paths, GHashTable *named,
                         const char *main_root);

/* The same for a subagent. */
char *scan_agent_folder(const struct scan *scan, const struct paths *paths, const char *name);

/* The pid in a session file's name, "PID.json", or 0. */
pid_t scan_session_pid(const char *name);

typedef struct scan Scan;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scan, scan_free)
