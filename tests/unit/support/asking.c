#include "support/asking.h"

#include "store/os/process.h"

struct resolver *resolver_for(const struct scene *scene)
{
    return resolver_new(scene->home, scene->client_dir);
}

static void keep(struct caller *caller, gpointer data)
{
    struct caller **answer = data;

    assert_null(*answer);
    *answer = caller_ref(caller);
}

struct caller *ask(struct resolver *resolver, pid_t thread)
{
    struct caller *answer = NULL;

    resolver_start(resolver, thread, keep, &answer);
    assert_null(answer);
    while (!answer)
        g_main_context_iteration(NULL, TRUE);
    return answer;
}

void publish(struct scene *scene, pid_t pid, const char *id)
{
    struct process process;

    assert_true(process_read(pid, &process));
    scene_run(scene,
              "mkdir -p %s && echo '{\"sessionId\": \"%s\", \"cwd\": \"%s\", "
              "\"procStart\": \"%" G_GUINT64_FORMAT "\"}' > ~/.claude/sessions/%d.json",
              scene_path(scene, "app"), id, scene_path(scene, "app"), process.ticks, pid);
}
