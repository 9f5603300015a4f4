/* Asking a resolver about the processes of a scene, as if it answered at once. */
#pragma once

#include "fs/caller/resolver.h"
#include "support/scene.h"

typedef struct resolver Resolver;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Resolver, resolver_free)

struct resolver *resolver_for(const struct scene *scene);

/* Runs the loop until the answer comes. */
struct caller *ask(struct resolver *resolver, pid_t thread);

/* Makes `pid` a Claude Code with this session id, at work in the scene's folder "app". */
void publish(struct scene *scene, pid_t pid, const char *id);

#define assert_session(resolver, pid, expected)          \
    do {                                                 \
        g_autoptr(Caller) caller_ = ask(resolver, pid);  \
        assert_string_equal(caller_->session, expected); \
    } while (0)
