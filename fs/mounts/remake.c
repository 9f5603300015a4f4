#include "fs/mounts/remake.h"

#include "fs/mounts/lifecycle.h"
#include "store/base/bytes.h"
#include "store/base/timers.h"
#include "store/base/worker.h"
#include "store/os/process.h"

void remake_await(struct remake *remake, const char *process)
{
    text_replace(&remake->remover, g_strdup(process));
}

void remake_folder(gpointer path)
{
    if (g_mkdir_with_parents(path, 0700) != 0)
        g_warning("cannot make %s: %s", (const char *)path, g_strerror(errno));
}

static gboolean is_due(const struct remake *remake, gint64 now)
{
    gboolean is_removing = remake->remover && process_is_running(remake->remover);

    return now - remake->missing_since >= (is_removing ? REMAKE_PATIENCE : FOLDER_ASIDE);
}

void remake_consider(struct remake *remake, struct watch_folders *watch_folders, gint64 now)
{
    const GPtrArray *missing = watch_folders_latest(watch_folders)->missing;

    if (missing->len == 0) {
        remake->missing_since = 0;
        return;
    }
    if (!remake->missing_since || now < remake->missing_since)
        remake->missing_since = now;
    if (!is_due(remake, now)) {
        watch_folders_scan_by(watch_folders, now + FOLDER_ASIDE / 4);
        return;
    }
    for (guint i = 0; i < missing->len; i++)
        worker_start(remake_folder, g_free, g_strdup(missing->pdata[i]));
}

void remake_clear(struct remake *remake)
{
    g_free(remake->remover);
}
