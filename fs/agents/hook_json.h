/*
 * The JSON that a client gives a hook, and what it expects the hook to print. Claude Code's form
 * is the one that is understood here. Each other client's file translates to it and back, and may
 * use two things that Claude Code lacks: the tool "apply_patch", whose "command" is the patch, and
 * "is_partial" beside a Read that showed only some of its file.
 */
#pragma once

#include "fs/agents/clients.h"
#include "fs/agents/hook_event.h"

/*
 * Keeps only what matters of the payload, which it may change; FALSE if nothing does. The event
 * holds for each of `*paths`, which are not yet real ones, and its text may be NULL. The caller
 * clears the one and frees the others in either case.
 */
gboolean hook_json_read(const struct client *client, json_t *payload, struct hook_event *event,
                        char ***paths);

/* What the hook is to print, given the server's reply to an event of this kind. May be empty. */
char *hook_json_output(const struct client *client, enum hook_kind kind, const char *for_model,
                       const char *for_person);

/* ---- For the translations. Each does nothing where the object or its member is missing. */

/* "" if there is no such string. */
const char *hook_json_text(const json_t *object, const char *key);

void hook_json_rename(json_t *object, const char *from, const char *to);

/* Replaces a string that is the first of a pair by the second. The list ends with NULL. */
void hook_json_replace(json_t *object, const char *key, const char *const *pairs);

/* Makes a tool's input a TodoWrite's, given the names of its list and of an item's words. */
void hook_json_set_todos(json_t *input, const char *list, const char *words);

/* Makes a PostToolUse that of a tool that failed with this output. */
void hook_json_set_failure(json_t *payload, const char *output);
