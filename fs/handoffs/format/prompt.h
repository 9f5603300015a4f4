/* Whether what a user has typed names a handoff. */
#pragma once

#include <glib.h>

/*
 * It does if it has one of the handoff's files, or enough of the telling words of its title: all
 * of them, or two, or one beside a word such as "continue". `prompt` is valid UTF-8.
 */
gboolean prompt_names_handoff(const char *prompt, GBytes *handoff);
