/* What the parts of `batonfs setup` share: setup.c has the offers, setup_login.c the rest. */
#pragma once

#include "fs/config/settings.h"
#include "tools/cli/command.h"
#include "tools/setup/login.h"

struct setup {
    struct invocation *invocation;
    struct ledger *ledger;
    json_t *told; /* for --json: the outcome of each edit */
    gboolean failed;
};

/* Each reports what it did, and notes a failure. */
enum edit_outcome setup_make(struct setup *setup, const struct edit *edit, gboolean wanted);
enum edit_outcome setup_take_back(struct setup *setup, const struct edit *edit);
void setup_fail(struct setup *setup, const GError *error);

/* Mounts now and at each login. Returns whether a server runs. */
gboolean setup_start(struct setup *setup, struct settings *settings, enum login_method method);

/* Ends both. Returns whether the plain copy is complete. */
gboolean setup_stop(struct setup *setup);
