#include "store/git/gitdirs.h"

#include <limits.h>
#include <stdio.h>

void gitdirs_free(struct gitdirs *dirs)
{
    g_free(dirs->root);
    g_free(dirs->own);
    g_free(dirs->common);
    g_free(dirs);
}

char *gitdirs_first_line(const char *folder, const char *name, struct file_stamps *file_stamps)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char line[PATH_MAX];

    file_stamps_note(file_stamps, folder, name);

    FILE *file = fopen(path, "re");
    char *result =
        file && fgets(line, sizeof line, file) ? g_strndup(line, strcspn(line, "\r\n")) : NULL;
    /* Any other failure may pass, with no change to the file. */
    if (!result && (!file || ferror(file)) && errno != ENOENT && errno != ENOTDIR &&
        errno != EISDIR)
        file_stamps_doubt(file_stamps);
    if (file)
        fclose(file);
    return result;
}

char *gitdirs_follow(const char *base, const char *path)
{
    g_autofree char *full = g_build_filename(*path == '/' ? "/" : base, path, NULL);

    return realpath(full, NULL);
}

struct gitdirs *gitdirs_at(const char *root, struct file_stamps *file_stamps)
{
    g_autofree char *link = gitdirs_first_line(root, ".git", file_stamps);
    gboolean linked = link && g_str_has_prefix(link, "gitdir: ");
    g_autofree char *own = gitdirs_follow(root, linked ? link + strlen("gitdir: ") : ".git");
    g_autofree char *head = own ? gitdirs_first_line(own, "HEAD", file_stamps) : NULL;

    if (linked && !own)
        file_stamps_doubt(file_stamps);
    if (!head)
        return NULL;

    g_autofree char *pointer = gitdirs_first_line(own, "commondir", file_stamps);
    char *common = pointer ? gitdirs_follow(own, pointer) : NULL;
    struct gitdirs dirs = {g_strdup(root), g_strdup(own), common ? common : g_strdup(own)};

    if (pointer && !common)
        file_stamps_doubt(file_stamps);
    return g_memdup2(&dirs, sizeof dirs);
}

struct gitdirs *gitdirs_find(const char *folder, const char *ceiling,
                             struct file_stamps *file_stamps)
{
    g_autofree char *root = g_strdup(folder);

    while (*root == '/' && !g_str_equal(root, ceiling)) {
        struct gitdirs *dirs = gitdirs_at(root, file_stamps);

        if (dirs)
            return dirs;
        *strrchr(root, '/') = '\0';
    }
    return NULL;
}
