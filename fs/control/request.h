/* What each request does, in up to three steps. The folders settle before each. */
#pragma once

#include "fs/control/permission.h"
#include "fs/control/wire.h"
#include "fs/mounts/engine.h"

struct action_call {
    struct engine *engine;
    struct caller *caller;
    struct peer_mounts *mounts; /* the caller's, or NULL if they are not known */
    json_t *body, *reply;
    GPtrArray *held; /* struct served_folder */

    /* For action_wait() and action_resume(). */
    GError *error;
    guint waits;
    void (*after_step)(struct action_call *call);
};

typedef gboolean (*action_step)(struct action_call *call, GError **error);

/* What a request may change. Its caller must be able to write that itself. */
enum action_effect {
    EFFECT_ON_ALL,     /* the store and every folder */
    EFFECT_ON_HELD,    /* the store and the folders that it holds */
    EFFECT_ON_SESSION, /* what .baton in a handoffs folder can change too; or else the store */
    EFFECT_NONE,       /* the caller must only be able to read the store */
};

struct action {
    const char *command;
    enum action_effect effect;
    guint patience_ms;    /* how long a server waits for them to settle; 0 is for ever */
    action_step prepare;  /* optional; holds the folders that `run` needs */
    action_step run;      /* after it they are released */
    action_step conclude; /* optional */
};

/* NULL if there is no such command. */
const struct action *action_find(const char *command);

enum action_effect action_effect(const struct action *action, const json_t *body);

/* Fails if the caller's mounts keep it from writing a folder. */
gboolean action_check_writable(const struct action_call *call, const char *path, GError **error);

/* Whether the request has a string by this name. */
gboolean action_has(const struct action_call *call, const char *key);

/* The id of the request's "session", or 0 after a failure. */
gint64 action_find_session(struct action_call *call, GError **error);

/* Fails, naming each, if any of these folders is still mounted or lacks something. */
gboolean action_check_plain(GPtrArray *folders, GError **error);

/* The folder of the request's "path". `*inside` is the rest of it, for the caller to free. */
struct served_folder *action_find_path(struct action_call *call, char **inside, GError **error);

/* For `prepare`: keeps the folder open until `run` is over, even if it has failed before. */
void action_hold(struct action_call *call, struct served_folder *folder);

/* For `run`: fails, saying why, if a folder that was held could not be opened. */
gboolean action_check_open(const struct served_folder *folder, GError **error);

/* A step that calls the first goes on, past its return, until the second. `error` may be NULL. */
void action_wait(struct action_call *call);
void action_resume(struct action_call *call, const GError *error);
