/* What a client's hook has to tell, in terms that are the same for every client. */
#pragma once

/* These numbers travel between the command and the server. */
enum hook_kind {
    HOOK_BEFORE_EDIT = 1, /* of `path`. The reply, if any, is why it must not be made. */
    HOOK_EDIT = 2,        /* of `path`, by the tool that `text` names */
    HOOK_ERROR = 3,
    HOOK_TODOS = 4, /* `text` is as checkpoint_change_todos() takes it */
    HOOK_BEFORE_COMPACTION = 5,
    HOOK_SUMMARY = 6,
    HOOK_RESTART = 7, /* after a compaction, or resumed. The reply, if any, is its checkpoint. */
    HOOK_END = 8,
};

/* No string is NULL. */
struct hook_event {
    enum hook_kind kind;
    char *session; /* the client's id for it, or "" */
    char *path;    /* real */
    char *text;    /* valid UTF-8 */
};
