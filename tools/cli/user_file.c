#include "tools/cli/user_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/base/bytes.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/os/fs.h"
#include "store/plain/file.h"
#include "tools/cli/whole_file.h"

char *user_file_link_target(const char *path)
{
    g_autofree char *target = g_file_read_link(path, NULL);
    g_autofree char *parent = g_path_get_dirname(path);

    if (!target || g_path_is_absolute(target))
        return g_steal_pointer(&target);
    return g_build_filename(parent, target, NULL);
}

/* Unlike realpath(3), also for a link to a file that is yet to be made. */
static char *follow_links(const char *path)
{
    char *current = g_strdup(path), *next;

    for (guint i = 0; i < LIMIT_LINKS && (next = user_file_link_target(current)); i++)
        text_replace(&current, next);
    return current;
}

static gboolean read_text(const char *path, const struct stat *info, GString *content,
                          GError **error)
{
    if (!S_ISREG(info->st_mode))
        return failure(error, EINVAL, "it is not a text file");

    g_autoptr(GBytes) bytes = whole_file_read(path, error);
    if (!bytes) {
        g_prefix_error(error, "cannot read it: ");
        return FALSE;
    }

    gsize size;
    const char *text = bytes_data(bytes, &size);
    if (memchr(text, '\0', size))
        return failure(error, EILSEQ, "it is UTF-16 or binary; save it as UTF-8");
    g_string_append_len(content, text, (gssize)size);
    return TRUE;
}

GString *user_file_read(const char *path, gboolean *exists, GError **error)
{
    g_autoptr(GString) content = g_string_new(NULL);
    struct stat info;

    *exists = stat(path, &info) == 0;
    gboolean ok = *exists ? read_text(path, &info, content, error)
                          : errno == ENOENT || failure_errno(error, "cannot read it");
    return ok ? g_steal_pointer(&content) : NULL;
}

char **user_file_missing_folders(const char *path)
{
    g_autoptr(GStrvBuilder) missing = g_strv_builder_new();
    g_autofree char *folder = path_parent(path);

    while (*folder && access(folder, F_OK) != 0) {
        g_strv_builder_add(missing, folder);
        *strrchr(folder, '/') = '\0';
    }
    return g_strv_builder_end(missing);
}

static gboolean overwrite(const char *path, const GString *content, GError **error)
{
    g_auto(Fd) fd = open(path, O_WRONLY | O_CLOEXEC);
    int no_room = fd >= 0 && content->len ? posix_fallocate(fd, 0, (off_t)content->len) : 0;

    if (no_room)
        return failure(error, no_room, "cannot write it: %s", g_strerror(no_room));
    if (fd < 0 || write(fd, content->str, content->len) != (ssize_t)content->len ||
        ftruncate(fd, (off_t)content->len) != 0 || fsync(fd) != 0)
        return failure_errno(error, "cannot write it");
    return TRUE;
}

static gboolean replace(const char *path, const GString *content, int mode, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(content->str, content->len);

    return whole_file_write(
        path, bytes, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, mode, error);
}

/* A rename would part hard links or change the owner, and fails on a file that is bind-mounted. */
static gboolean can_replace(const char *path, const struct stat *info)
{
    g_autofree char *parent = g_path_get_dirname(path);
    struct fs_facts facts;

    return info->st_nlink == 1 && info->st_uid == geteuid() && access(parent, W_OK) == 0 &&
           !(fs_examine(path, &facts) && facts.is_mount_root);
}

gboolean user_file_write(const char *path, const GString *content, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *target = follow_links(path);
    struct stat info;

    if (stat(target, &info) != 0) {
        if (g_mkdir_with_parents(parent, 0700) != 0)
            return failure_errno(error, "cannot make %s", parent);
        return replace(target, content, 0644, error);
    }
    if (access(target, W_OK) != 0)
        return failure_errno(error, "cannot write it");
    if (!can_replace(target, &info))
        return overwrite(target, content, error);
    /* The umask applies to the new file. */
    return replace(target, content, (int)(info.st_mode & ALLPERMS), error) &&
           (chmod(target, info.st_mode & ALLPERMS) == 0 ||
            failure_errno(error, "cannot give it its mode back"));
}

gboolean user_file_remove(const char *path, GError **error)
{
    g_autofree char *target = follow_links(path);

    return unlink(target) == 0 || errno == ENOENT || failure_errno(error, "cannot remove it");
}
