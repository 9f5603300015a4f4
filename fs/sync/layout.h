/*
 * The sync repository's layout. Other machines' releases read it, so it is a stored format.
 *
 *     README.md                                    its first line gives the format
 *     projects/example.org+team+app/handoffs/…     a project, by its remote
 *     projects/example.org+team+app/memory/…       MEMORY.md has the notes, and nothing generated
 *     agents/reviewer/memory/…                     the memory for all projects is among these
 *     no-project/handoffs/…
 *
 * A handoff's first line is a comment that says where it came from, and is no part of its text.
 */
#pragma once

#include "store/db/folder.h"

#define LAYOUT_README "README.md"

GBytes *layout_readme(void);

/* ENOTSUP unless this release knows the format. `readme` may be NULL. */
gboolean layout_check(GBytes *readme, const char *branch, GError **error);

/* The folder, with a final '/'. NULL for a project with no remote. `project` is NULL for none. */
char *layout_folder(const char *project, enum folder_kind kind);
char *layout_agent_folder(const char *agent);

struct layout_name {
    enum folder_kind kind;
    char *project;    /* or NULL */
    const char *path; /* in the folder; points into the name */
};

/* FALSE unless it is the name of a handoff, a topic or the notes. */
gboolean layout_parse(const char *name, struct layout_name *parsed);
void layout_name_clear(struct layout_name *parsed);

typedef struct layout_name LayoutName;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LayoutName, layout_name_clear)

/* A machine's name, of letters, digits and '-' or '_' alone. `name` may be any text, or NULL. */
char *layout_machine(const char *name);

/* Any string may be NULL. */
struct layout_header {
    char *machine, *session, *branch, *commit;
    char *uncommitted; /* as uncommitted_encode() has it; only its first lines travel */
    gint64 mtime;
    char *place;
    gboolean held; /* "state=taken". Earlier releases ignore it, and take the name as closed. */
};

GBytes *layout_add_header(const struct layout_header *header, GBytes *text);

/* Returns the text. Fills `header` (optional), as far as there is one. */
GBytes *layout_take_header(GBytes *file, struct layout_header *header);
void layout_header_clear(struct layout_header *header);

typedef struct layout_header LayoutHeader;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LayoutHeader, layout_header_clear)
