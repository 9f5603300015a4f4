/* From a hook's payload to a request for the server, and back. */
#pragma once

#include "fs/control/wire.h"

#define HOOK_COMMAND "hook"

/* NULL unless it is a JSON object. */
json_t *hook_payload_parse(const char *text, gsize size);

/* Keeps only what matters of it, so the request is small. NULL if nothing does. */
json_t *hook_payload_request(const json_t *payload);

/* What the hook is to print, given the server's reply. May be empty. */
char *hook_payload_output(const json_t *request, const json_t *reply);
