/* What setup offers to add to the agents' own files. Each is a row in integrations.c. */
#pragma once

#include "fs/config/settings.h"
#include "tools/setup/edit_record.h"

struct integration {
    const char *name; /* its flag, and the item of its edits */
    const char *help;
    void (*plan)(const struct integration *integration, const struct settings *settings,
                 GPtrArray *edits);
};

#define INTEGRATION_COUNT 4
extern const struct integration integrations[INTEGRATION_COUNT];
