/*
 * Requests and replies, as JSON objects. JSON holds only Unicode, so whatever may be any bytes
 * travels in base64. Getters take a missing or ill-typed member as empty.
 *
 * Where a subcommand prints a reply for `--json`, the reply already has the documented form. A
 * member whose name starts with "_" is for the subcommand alone, and is not printed.
 */
#pragma once

#include <jansson.h>

#include "store/base/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/*
 * The member that names a request. It changes whenever requests or replies change their form, so a
 * server of another version refuses them before it acts, and nothing is misread. Only "unmount" and
 * "hook" never change, since they reach a server that an upgrade has left running.
 */
const char *wire_command_key(const char *command);

/* Bytes that must arrive exactly. A NULL string is JSON's null. */
json_t *wire_from_bytes(GBytes *bytes);
json_t *wire_from_string(const char *string);
GBytes *wire_get_bytes(const json_t *object, const char *key);
char *wire_get_string(const json_t *object, const char *key); /* NULL if absent */

/* Text for people: as it is if it is UTF-8, else as text_escape() has it. NULL is JSON's null. */
json_t *wire_from_text(const char *text);
const char *wire_get_text(const json_t *object, const char *key);

/* An object with a path twice: as text in "path", and as bytes in "_path". */
json_t *wire_new_with_path(const char *path);
char *wire_get_path(const json_t *object); /* "" if absent */

/* ISO 8601 in UTC, to the second. 0 is JSON's null. */
json_t *wire_from_time(gint64 time);
gint64 wire_get_time(const json_t *object, const char *key);

gint64 wire_get_number(const json_t *object, const char *key);
gboolean wire_get_flag(const json_t *object, const char *key);

/* A reply that says the request failed, and back: FALSE if `reply` is one. */
json_t *wire_from_error(const GError *error);
gboolean wire_check(const json_t *reply, GError **error);

/* One line, with its '\n'. */
GString *wire_encode(const json_t *message);
json_t *wire_decode(const char *line, gsize size, GError **error);
