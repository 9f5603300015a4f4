#include "fs/caller/named_memory.h"

#include <sys/stat.h>
#include <unistd.h>

#include "fs/agents/claude_folders.h"
#include "fs/agents/claude_settings.h"
#include "store/base/path.h"
#include "store/git/tracking.h"

/* A repository can also bring a link, in place of the file or of its folder. */
static enum tracking find_tracking(const char *path, struct file_stamps *file_stamps)
{
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *parent = path_parent(path);
    enum tracking tracking = real ? tracking_of(real, file_stamps) : TRACKING_UNKNOWN;

    if (tracking != TRACKING_NO || g_str_equal(real, path))
        return tracking;
    tracking = tracking_of(parent, file_stamps);
    return tracking == TRACKING_NO ? tracking_of(path, file_stamps) : tracking;
}

/* Sets `*named`, if the settings in `folder` name one. FALSE if that cannot be told now. */
static gboolean read_setting(const char *folder, char **named, struct file_stamps *file_stamps)
{
    static const char name[] = CLAUDE_FOLDER "/" CLAUDE_LOCAL_SETTINGS;
    g_autofree char *path = path_join(folder, name);
    struct stat info;

    file_stamps_note(file_stamps, folder, name);
    if (stat(path, &info) != 0 || info.st_uid != getuid())
        return TRUE;

    g_autofree char *value = claude_settings_memory(path);
    enum tracking tracking = value ? find_tracking(path, file_stamps) : TRACKING_NO;
    if (tracking == TRACKING_NO)
        *named = g_steal_pointer(&value);
    return tracking != TRACKING_UNKNOWN;
}

/* As for the client, the main worktree's settings come before those of where it was started. */
void named_memory_find(struct checkout *checkout, const char *folder,
                       struct file_stamps *file_stamps)
{
    if (!read_setting(checkout->main_root, &checkout->named_memory, file_stamps))
        return;
    if (checkout->named_memory || g_str_equal(folder, checkout->main_root))
        checkout->named_in = g_strdup(checkout->main_root);
    else if (read_setting(folder, &checkout->named_memory, file_stamps))
        checkout->named_in = g_strdup(folder);
}
