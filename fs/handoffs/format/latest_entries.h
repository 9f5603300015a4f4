/* The short forms of open handoffs: their entries in latest.md, and the line for the person. */
#pragma once

#include "fs/handoffs/format/latest.h"

/*
 * The part for the items that are not shown whole, pending before taken and newest first, within
 * `room`. Sets each one's `listed`. Empty if there are none.
 */
char *latest_entries_text(struct latest_view *view, gsize room);

/* After latest_render(): a line on what the reader has picked up or what is open. May be empty. */
char *latest_entries_notice(const struct latest_view *view);
