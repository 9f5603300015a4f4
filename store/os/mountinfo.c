#include "store/os/mountinfo.h"

#include "store/base/bytes.h"
#include "store/base/path.h"

enum {
    FIELD_ID,
    FIELD_PARENT,
    FIELD_DEVICE,
    FIELD_ROOT,
    FIELD_PATH,
    FIELD_OPTIONS,
    FIELD_FIRST_OPTIONAL, /* then "-", the type and the source */
};

static void mountinfo_free(gpointer data)
{
    struct mountinfo *mount = data;

    g_free(mount->path);
    g_free(mount->type);
    g_free(mount->source);
    g_free(mount->device);
    g_free(mount->root);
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
        mount->id = g_ascii_strtoll(fields[FIELD_ID], NULL, 10);
        mount->parent = g_ascii_strtoll(fields[FIELD_PARENT], NULL, 10);
        mount->device = g_strdup(fields[FIELD_DEVICE]);
        mount->root = g_strcompress(fields[FIELD_ROOT]);
        mount->read_only = g_str_has_prefix(fields[FIELD_OPTIONS], "ro");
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

GPtrArray *mountinfo_read_of(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/mountinfo", pid);
    g_autofree char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) ? mountinfo_parse(text) : NULL;
}

/* The rest of the path, or NULL if it does not lead through the mount's point. */
static const char *below_point(const struct mountinfo *mount, const char *path)
{
    return strcmp(mount->path, "/") == 0 ? path : path_below(path, mount->path);
}

/* Of the mounts on `parent`, or of all if it is NULL, the first that a walk of the path meets. */
static const struct mountinfo *next_mount(GPtrArray *mounts, const struct mountinfo *parent,
                                          const char *path)
{
    const struct mountinfo *first = NULL;

    for (guint i = 0; i < mounts->len; i++) {
        const struct mountinfo *mount = mounts->pdata[i];

        if (mount != parent && (!parent || mount->parent == parent->id) &&
            below_point(mount, path) && (!first || strlen(mount->path) < strlen(first->path)))
            first = mount;
    }
    return first;
}

/* The longest match will not do, since a mount stays listed when another is put over its parent. */
const struct mountinfo *mountinfo_covering(GPtrArray *mounts, const char *path)
{
    const struct mountinfo *top = NULL, *next;

    for (guint i = 0; i < mounts->len && (next = next_mount(mounts, top, path)); i++)
        top = next;
    return top;
}

char *mountinfo_locate(const struct mountinfo *mount, const char *path)
{
    const char *rest = below_point(mount, path);

    return rest ? g_build_filename(mount->device, mount->root, rest, "/", NULL) : NULL;
}

/* Where the mount shows a path of its filesystem, unless that is outside it or covered. */
static char *path_through(GPtrArray *mounts, const struct mountinfo *mount, const char *inner)
{
    const char *rest = strcmp(mount->root, "/") == 0 ? inner + 1 : path_below(inner, mount->root);
    g_autofree char *path = rest ? g_build_filename(mount->path, rest, NULL) : NULL;

    return path && mountinfo_covering(mounts, path) == mount ? g_steal_pointer(&path) : NULL;
}

/* Of several the same path is the best, and then that through the narrowest bind mount. */
char *mountinfo_translate(GPtrArray *theirs, GPtrArray *ours, const char *path)
{
    const struct mountinfo *their = mountinfo_covering(theirs, path);
    gsize best_root = 0;
    char *best = NULL;

    if (!their)
        return NULL;

    g_autofree char *joined = g_build_filename(their->root, below_point(their, path), NULL);
    g_autofree char *inner = g_canonicalize_filename(joined, NULL);
    for (guint i = 0; i < ours->len && g_strcmp0(best, path) != 0; i++) {
        const struct mountinfo *our = ours->pdata[i];
        g_autofree char *found =
            g_str_equal(our->device, their->device) ? path_through(ours, our, inner) : NULL;

        if (found && (g_str_equal(found, path) || strlen(our->root) > best_root)) {
            text_replace(&best, g_steal_pointer(&found));
            best_root = strlen(our->root);
        }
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
