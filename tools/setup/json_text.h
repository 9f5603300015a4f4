/*
 * Adding to and removing from JSON text, leaving every other byte as it is. Removing what was just
 * added gives the first text back. The text may have comments and trailing commas, and no comment
 * is ever removed.
 *
 * The text must have passed json_text_parse(). A value is named by the offset at which it starts,
 * which holds until something before it changes.
 */
#pragma once

#include "fs/control/wire.h"

/* The whole text, which must be one object. The message names the line of a mistake. */
json_t *json_text_parse(const GString *text, gboolean may_have_comments, GError **error);

/* Whether there is nothing but white space, as in a file that is yet to be written. */
gboolean json_text_is_blank(const GString *text);

/* Where the outermost value starts. */
gsize json_text_root(const GString *text);

/* Where the value of an object's member starts, or 0 if it has no such member. */
gsize json_text_member(const GString *text, gsize object, const char *key);

/* Where an array's element starts. It must exist. */
gsize json_text_element(const GString *text, gsize array, guint index);

json_t *json_text_value(const GString *text, gsize value);

/* Adds a last member, or with no `key` a last element, laid out like the rest of the text. */
void json_text_append(GString *text, gsize container, const char *key, const json_t *value);

/* Removes the member or element whose value starts at `value`. */
void json_text_remove(GString *text, gsize container, gsize value);
