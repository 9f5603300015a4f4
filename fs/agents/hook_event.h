/* What a client's hook has to tell, and is told, in terms that are the same for every client. */
#pragma once

#include <glib.h>

/* These numbers travel between the command and the server, which may be of another version. */
enum hook_kind {
    HOOK_BEFORE_EDIT = 1, /* of `path`. A reply is why it must not be made. */
    HOOK_EDIT = 2,        /* of `path`, by the tool that `text` names */
    HOOK_ERROR = 3,
    HOOK_TODOS = 4, /* `text` is as checkpoint_change_todos() takes it */
    HOOK_BEFORE_COMPACTION = 5,
    HOOK_SUMMARY = 6,
    HOOK_COMPACTED = 7,
    HOOK_END = 8,
    HOOK_START = 9, /* of a new conversation, also by /clear */
    HOOK_RESUMED = 10,
    HOOK_PROMPT = 11, /* `text` is what the user has typed, or both ends of that */
    HOOK_READ = 12,   /* of `path`, by the agent's read tool; has a `text` if it showed a part */
    HOOK_BEFORE_READ = 13, /* of `path`. It tells only whose turn it is, and gets no reply. */
    HOOK_LATE_START = 14,  /* a HOOK_START, unless the session has had one */
};

struct client;

/* No string is NULL. */
struct hook_event {
    enum hook_kind kind;
    char *session;  /* the client's id for it, or "" */
    char *subagent; /* the client's id for the subagent that alone sees the reply, or "" */
    char *path;     /* real */
    char *text;     /* valid UTF-8 */
    const struct client *client; /* that the hook's command names, or NULL */
};

static inline void hook_event_clear(struct hook_event *event)
{
    g_free(event->session);
    g_free(event->subagent);
    g_free(event->path);
    g_free(event->text);
}

/* Each has whole lines, or is empty. */
struct hook_reply {
    GString *for_model;
    GString *for_person;
};
