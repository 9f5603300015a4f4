#include "support/scene.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int scene_setup(void **state)
{
    struct scene *scene = g_new0(struct scene, 1);
    g_autofree char *root = g_dir_make_tmp("batonfs-caller-XXXXXX", NULL);

    scene->root = realpath(root, NULL);
    scene->home = g_build_filename(scene->root, "home", NULL);
    scene->client_dir = g_build_filename(scene->home, ".claude", NULL);
    scene->strings = g_ptr_array_new_with_free_func(g_free);

    g_autofree char *home = g_strconcat("HOME=", scene->home, NULL);
    char *argv[] = {"setsid", "--fork", "bash", NULL};
    char *environment[] = {home, "PATH=/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1", NULL};
    int replies;

    assert_true(g_spawn_async_with_pipes(scene->root, argv, environment, G_SPAWN_SEARCH_PATH, NULL,
                                         NULL, NULL, &scene->commands, &replies, NULL, NULL));
    scene->replies = fdopen(replies, "r");
    scene_run(scene, "mkdir -p ~/.claude/sessions");
    *state = scene;
    return 0;
}

int scene_teardown(void **state)
{
    struct scene *scene = *state;
    char *argv[] = {"rm", "-rf", scene->root, NULL};

    close(scene->commands);
    while (fgetc(scene->replies) != EOF)
        continue;
    fclose(scene->replies);
    assert_true(
        g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
    g_ptr_array_unref(scene->strings);
    g_free(scene->client_dir);
    g_free(scene->home);
    g_free(scene->root);
    g_free(scene);
    return 0;
}

pid_t scene_run(struct scene *scene, const char *format, ...)
{
    va_list arguments;
    char reply[256];

    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    dprintf(scene->commands, "%s\necho \"status $? $$\"\n", command);
    do {
        assert_non_null(fgets(reply, sizeof reply, scene->replies));
    } while (!g_str_has_prefix(reply, "status "));
    if (!g_str_has_prefix(reply, "status 0 "))
        fail_msg("%s: %s", command, reply);
    return (pid_t)g_ascii_strtoll(reply + strlen("status 0 "), NULL, 10);
}

const char *scene_path(struct scene *scene, const char *name)
{
    char *path = g_build_filename(scene->root, name, NULL);

    g_ptr_array_add(scene->strings, path);
    return path;
}

void scene_release(struct scene *scene, const char *name)
{
    const char *path = scene_path(scene, name);
    int fd = open(path, O_RDWR);

    assert_true(fd >= 0);
    assert_int_equal(unlink(path), 0);
    close(fd);
}
