/* The server's side of `batonfs hook`. Unlike an action, it never waits for the folders. */
#pragma once

#include "fs/server/hook_payload.h"
#include "fs/server/request.h"

/* As request_start(). The reply has the "text" that tree_hook() gave. */
void hook_start(struct engine *engine, json_t *body, pid_t peer, request_func done, gpointer data);
