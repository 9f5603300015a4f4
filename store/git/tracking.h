/* Whether git tracks a file. Finding out can block. */
#pragma once

#include "store/git/file_stamps.h"

enum tracking {
    TRACKING_NO,
    TRACKING_YES,
    TRACKING_UNKNOWN,
};

/* Whether the index of the repository around this absolute path has that very file or link. */
enum tracking tracking_of(const char *path, struct file_stamps *file_stamps);
