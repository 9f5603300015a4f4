#include "fs/server/mountinfo.h"

#include "fs/fuse/mount.h"
#include "store/base/path.h"

enum {
    FIELD_PATH = 4,
    FIELD_FIRST_OPTIONAL = 6, /* then "-", the type and the source */
};

static void mountinfo_free(gpointer data)
{
    struct mountinfo *mount = data;

    g_free(mount->path);
    g_free(mount->type);
    g_free(mount->source);
    g_free(mount);
}

static void parse_line(GPtrArray *mounts, const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, " ", -1);
    guint count = g_strv_length(fields);

    for (guint i = FIELD_FIRST_OPTIONAL; i + 2 < count; i++) {
        if (strcmp(fields[i], "-") != 0)
            continue;

        /* The kernel writes blanks and backslashes as octal escapes. */
        struct mountinfo *mount = g_new(struct mountinfo, 1);
        mount->path = g_strcompress(fields[FIELD_PATH]);
        mount->type = g_strcompress(fields[i + 1]);
        mount->source = g_strcompress(fields[i + 2]);
        g_ptr_array_add(mounts, mount);
        return;
    }
}

GPtrArray *mountinfo_parse(const char *text)
{
    GPtrArray *mounts = g_ptr_array_new_with_free_func(mountinfo_free);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++)
        parse_line(mounts, *line);
    return mounts;
}

GPtrArray *mountinfo_read(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;

    if (!g_file_get_contents("/proc/self/mountinfo", &text, NULL, &error))
        g_warning("%s", error->message);
    return mountinfo_parse(text ? text : "");
}

const struct mountinfo *mountinfo_covering(GPtrArray *mounts, const char *path)
{
    const struct mountinfo *best = NULL;

    for (guint i = 0; i < mounts->len; i++) {
        const struct mountinfo *mount = mounts->pdata[i];
        gboolean covers = strcmp(mount->path, "/") == 0 || path_below(path, mount->path);

        if (covers && (!best || strlen(mount->path) >= strlen(best->path)))
            best = mount;
    }
    return best;
}

char **mountinfo_paths(GPtrArray *mounts, const char *source)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (guint i = 0; i < mounts->len; i++) {
        const struct mountinfo *mount = mounts->pdata[i];

        if (strcmp(mount->type, MOUNT_TYPE) == 0 && (!source || strcmp(mount->source, source) == 0))
            g_strv_builder_add(paths, mount->path);
    }
    return g_strv_builder_end(paths);
}

gboolean mountinfo_has(const char *path, const char *source)
{
    g_autoptr(GPtrArray) mounts = mountinfo_read();
    g_auto(GStrv) paths = mountinfo_paths(mounts, source);

    return g_strv_contains((const char *const *)paths, path);
}

gboolean mountinfo_is_inside(const char *path)
{
    g_autoptr(GPtrArray) mounts = mountinfo_read();
    g_auto(GStrv) paths = mountinfo_paths(mounts, NULL);

    for (char **mounted = paths; *mounted; mounted++)
        if (path_below(path, *mounted))
            return TRUE;
    return FALSE;
}
