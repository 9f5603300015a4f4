/* From Markdown as people type and paste it to Markdown as they mean it. */
#pragma once

#include <glib.h>

/*
 * The first lines of any bytes, decoded, and line for line the same but for this: colour codes and
 * invisible characters go, and other spaces become plain ones. Outside code, "•" is a bullet, and
 * "##Next" and a pair of tags such as <next_steps> make headings.
 */
GBytes *tidy_start(GBytes *raw, guint max_lines);
