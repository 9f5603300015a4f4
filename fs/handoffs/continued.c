#include "fs/handoffs/continued.h"

gboolean continued_ask(const struct tree_call *call G_GNUC_UNUSED,
                       struct repo_query *repo_query G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return TRUE;
}

GPtrArray *continued_by_caller(const struct tree_call *call, GError **error)
{
    return db_entry_taken_by(call_db(call), call->folder->id, call->caller->session_id, error);
}
