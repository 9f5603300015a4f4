/* A world with the handoffs folder and ledger's memory folder, and requests for its .baton. */
#pragma once

#include "fs/agents/hook_event.h"
#include "support/world.h"

/* For cmocka: the state is a world, whose `folder` is the handoffs folder. */
int project_setup(void **state);
#define project_test(test) cmocka_unit_test_setup_teardown(test, project_setup, world_teardown)

/* Each makes that the world's `folder`. */
void go_to_handoffs(struct world *w);
void go_to_memory(struct world *w);

/* A new process of the session with this name, in ledger. */
struct caller *named(struct world *w, const char *name);

/* These first let the tree ask git, as a mount does. `name` is that of a file in .baton. */
const char *view(struct world *w, const struct caller *parent, const char *name);
const char *pick_up(struct world *w, const struct caller *parent);

/* As a write(2) and then a close(2). Each returns 0 or an errno. */
int view_put(struct world *w, struct caller *caller, const char *name, const char *text);
int view_append(struct world *w, struct caller *caller, const char *name, const char *text);

/* Only the write(2), which is all that a shell looks at. */
int view_check(struct world *w, struct caller *caller, const char *name, const char *text,
               gboolean at_end);

/* Returns the reply. */
const char *send_hook(struct world *w, const struct caller *caller, enum hook_kind kind,
                      const char *path, const char *text);

/* The first group of each match of a regular expression, with ';' after each. '^' starts a line. */
const char *matches_of(struct world *w, const char *text, const char *pattern);

/* The lines under a separator of latest.md, or "" if it has none with that title. */
const char *part_of(struct world *w, const char *latest, const char *title);

/* The text with `new` for each `old`, of which there must be one. */
const char *replaced(struct world *w, const char *text, const char *old, const char *new);
