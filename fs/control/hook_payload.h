/* From a hook's payload to a request for the server, and back. */
#pragma once

#include "fs/agents/clients.h"
#include "fs/control/wire.h"

#define HOOK_COMMAND "hook"

/* NULL unless it is a JSON object. */
json_t *hook_payload_parse(const char *text, gsize size);

/*
 * An array of small requests: one for each file of a patch, and none if nothing in the payload
 * matters. `client` is the one that the hook's command names; without one the form is Claude
 * Code's.
 */
json_t *hook_payload_requests(const struct client *client, json_t *payload);

/* What the hook is to print, given the array of the server's replies. May be empty. */
char *hook_payload_output(const struct client *client, const json_t *requests,
                          const json_t *replies);
