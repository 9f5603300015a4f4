/* sessions/PID.json, in which Claude Code publishes its session's id and working directory. */
#pragma once

#include "store/os/process.h"

enum session_file_state {
    SESSION_FILE_ABSENT, /* or left behind by an earlier process with this pid */
    SESSION_FILE_TORN,   /* this process's, but caught while being rewritten */
    SESSION_FILE_WHOLE,
};

typedef struct session_file {
    enum session_file_state state;
    GBytes *bytes; /* what was judged; NULL if there is no file */
    char *id;      /* if whole */
    char *folder;  /* if whole, and it names one */
} SessionFile;

struct session_file *claude_session_load(const char *client_dir, const struct process *process);
void claude_session_free(struct session_file *file);

/* Whether the file of this pid still holds `bytes`, or is still missing if they are NULL. */
gboolean claude_session_is_unchanged(const char *client_dir, pid_t pid, GBytes *bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SessionFile, claude_session_free)
