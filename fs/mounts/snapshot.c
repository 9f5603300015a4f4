#include "fs/mounts/snapshot.h"

static void raise_flag(gpointer flag)
{
    *(gboolean *)flag = TRUE;
}

struct engine *snapshot_open(struct settings *settings, GError **error)
{
    struct engine *engine = engine_new(settings, ENGINE_SCRATCH, error);
    gboolean settled = FALSE;

    if (!engine)
        return NULL;
    engine_when_settled(engine, 0, raise_flag, &settled);
    while (!settled)
        g_main_context_iteration(NULL, TRUE);
    return engine;
}
