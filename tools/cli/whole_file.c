#include "tools/cli/whole_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "store/base/bytes.h"
#include "store/base/limits.h"

static void blame_errno(GError **error)
{
    error_set(error, errno, "%s", g_strerror(errno));
}

GBytes *whole_file_read_fd(int fd, GError **error)
{
    g_autoptr(GByteArray) content = g_byte_array_new();
    guint8 chunk[65536];

    while (content->len <= LIMIT_FILE_BYTES) {
        ssize_t size = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));

        if (size == 0)
            return g_byte_array_free_to_bytes(g_steal_pointer(&content));
        if (size < 0) {
            blame_errno(error);
            return NULL;
        }
        g_byte_array_append(content, chunk, (guint)size);
    }
    error_set(error, EFBIG, "it is larger than %zu MiB", LIMIT_FILE_BYTES >> 20);
    return NULL;
}

GBytes *whole_file_read(const char *path, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0) {
        blame_errno(error);
        return NULL;
    }

    GBytes *content = whole_file_read_fd(fd, error);
    close(fd);
    return content;
}

gboolean whole_file_write(const char *path, GBytes *content, GFileSetContentsFlags flags, int mode,
                          GError **error)
{
    g_autoptr(GError) cause = NULL;
    gsize size;
    const char *data = bytes_data(content, &size);

    return g_file_set_contents_full(path, data, (gssize)size, flags, mode, &cause) ||
           failure(error, EIO, "%s", cause->message);
}
