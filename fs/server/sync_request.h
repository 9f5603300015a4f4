/* The server's side of `batonfs sync`, and what `batonfs status` tells of it. */
#pragma once

#include "fs/server/request.h"

#define SYNC_COMMAND "sync"

/* As request_start(). It is no action, since the folders must go on settling while it waits. */
void sync_request_start(struct engine *engine, json_t *body, request_func done, gpointer data);

/* The remote, the machines and the files held back. JSON's null while sync is off. */
json_t *sync_request_describe(struct engine *engine);
