/* Why Linux does not let this process mount, and what the user can do about it. */
#pragma once

#include "store/base/error.h"

/* Fails if a server that inherits from this process could not mount, or only for itself. */
gboolean refusal_foresee(GError **error);

/* libfuse and fusermount3 give their reasons only on standard error, so that is overheard. */
struct refusal_tap {
    int heard, saved;
};

struct refusal_tap refusal_listen(void);

/* Passes on what was said meanwhile, and returns it. */
char *refusal_stop_listening(struct refusal_tap tap);

/* The cause and the remedy, from what was said during a mount that failed. */
char *refusal_explain(const char *said);
