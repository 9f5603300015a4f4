/* Reading and writing all of an ordinary file at once. */
#pragma once

#include "store/base/error.h"

/* To its end, so it may be a pipe. EFBIG past LIMIT_FILE_BYTES. A message is only the reason. */
GBytes *whole_file_read_fd(int fd, GError **error);
GBytes *whole_file_read(const char *path, GError **error);

/* g_file_set_contents_full(), with our kind of error. */
gboolean whole_file_write(const char *path, GBytes *content, GFileSetContentsFlags flags, int mode,
                          GError **error);
