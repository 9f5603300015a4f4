#include "fs/handoffs/format/name.h"

static const char *consumed_ending(const char *path)
{
    static const char *const endings[] = {HANDOFF_CONSUMED_ENDING, ".used.md"};
    gsize length = strlen(path);

    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        gsize size = strlen(endings[i]);

        if (length >= size && g_ascii_strcasecmp(path + length - size, endings[i]) == 0)
            return path + length - size;
    }
    return NULL;
}

gboolean handoff_ends_consumed(const char *path)
{
    return consumed_ending(path) != NULL;
}

const char *handoff_ending(const char *path)
{
    const char *ending = consumed_ending(path);

    return ending ? ending : path + strlen(path) - strlen(HANDOFF_PENDING_ENDING);
}
