/*
 * Whether a text names a file: by its whole path, by its path from the project's root, or by an end
 * of that, as "auth.c" is of src/auth.c. "lib/auth.c" and "auth.c.orig" name other files.
 */
#pragma once

#include <glib.h>

struct named_file {
    GPtrArray *whole; /* the paths that can mean no other file; the second is for people */
    char *inside;     /* the one from the project's root, or NULL */
};

/* All are absolute. The roots are those of the worktree and of the main one, or NULL. */
void named_file_init(struct named_file *file, const char *path, const char *root,
                     const char *main_root, const char *home);
void named_file_clear(struct named_file *file);

typedef struct named_file NamedFile;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NamedFile, named_file_clear)

/*
 * Where the text names it, or NULL. `*short_name` is NULL, or the end of `inside` by which it does.
 */
const char *named_file_find(const struct named_file *file, const char *text,
                            const char **short_name);

/* Whether none of these paths from the root, but the file's own, goes by that short name too. */
gboolean named_file_is_meant(const struct named_file *file, const char *short_name,
                             const GPtrArray *namesakes);
