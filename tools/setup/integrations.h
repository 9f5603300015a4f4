/* What setup offers to add to the agents' own files. Adding an offer is a row in integrations.c. */
#pragma once

#include "tools/setup/ledger.h"
#include "fs/config/settings.h"

struct offer {
    const char *name; /* its flag, and the item of its edits */
    const char *help;
    void (*plan)(const struct offer *offer, const struct settings *settings, GPtrArray *edits);
};

#define OFFER_COUNT 4
extern const struct offer offers[OFFER_COUNT];
