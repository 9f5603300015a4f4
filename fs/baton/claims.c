#include "fs/baton/claims.h"

#include "fs/baton/format/claims.h"
#include "fs/baton/format/path_glob.h"
#include "fs/baton/rules.h"
#include "fs/core/project_folders.h"
#include "fs/core/sessions.h"
#include "store/base/timers.h"
#include "store/db/claim.h"
#include "store/text/wording.h"

#define MAX_CLAIMS 1024 /* in a checkout: each new one is compared with all */

gboolean claims_renew(struct tree *tree, const struct caller *caller, gint64 now, GError **error)
{
    return db_claim_rewind(tree->db, now + CLAIM_RENEWAL_STEP, now, error) &&
           db_claim_renew(tree->db, caller->session_id, now - CLAIM_IDLE_LIMIT,
                          now - CLAIM_RENEWAL_STEP, now, error);
}

/* A session's claims mostly stand together, so `*last` spares asking about it again. */
struct liveness {
    gint64 session;
    gboolean is_over;
};

static gboolean has_lapsed(struct tree *tree, const struct db_claim *claim, gint64 now,
                           struct liveness *last)
{
    if (last->session != claim->session)
        *last = (struct liveness){claim->session, sessions_session_is_over(tree, claim->session)};
    return last->is_over || claim->active <= now - CLAIM_IDLE_LIMIT;
}

/* Those that hold. If `prune`, the others are deleted, so that a resumed session gets none back. */
static GPtrArray *list_live(struct tree *tree, gint64 checkout, gint64 now, gboolean prune,
                            GError **error)
{
    g_autoptr(GPtrArray) claims = db_claim_list(tree->db, checkout, error);
    struct liveness last = {0};

    for (guint i = claims ? claims->len : 0; i-- > 0;) {
        if (!has_lapsed(tree, claims->pdata[i], now, &last))
            continue;
        if (prune && !db_claim_delete(tree->db, claims->pdata[i], error))
            return NULL;
        g_ptr_array_remove_index(claims, i);
    }
    return g_steal_pointer(&claims);
}

static GPtrArray *list_here(const struct tree_call *call, gboolean prune, GError **error)
{
    return list_live(call->folder->tree, call->caller->checkout_id, call->now, prune, error);
}

gboolean claims_prune(struct tree *tree, gint64 now, GError **error)
{
    g_autoptr(GPtrArray) live = list_live(tree, -1, now, TRUE, error);

    return live != NULL;
}

static gboolean describe(const struct tree_call *call, const struct db_claim *claim, GString *out,
                         GError **error)
{
    g_autofree char *session = sessions_name_of(call->folder->tree, claim->session, error);

    if (session)
        claim_lines_append(out, claim->pattern, claim->name, session,
                           claim->session == call->caller->session_id, claim->time);
    return session != NULL;
}

GBytes *claims_view(const struct tree_call *call, GError **error)
{
    g_autoptr(GPtrArray) claims = list_here(call, FALSE, error);

    if (!claims)
        return NULL;

    g_autoptr(GString) out = g_string_new(claims->len ? "# Claims in " : "# No claims in ");
    wording_name(out, project_name(call));
    g_string_append_c(out, '\n');
    for (guint i = 0; i < claims->len; i++)
        if (!describe(call, claims->pdata[i], out, error))
            return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&out));
}

static gboolean is_owned(const struct tree_call *call, const struct db_claim *claim,
                         const char *name)
{
    return claim->session == call->caller->session_id && g_str_equal(claim->name, name);
}

/* Keeps `claims` up to date. */
static gboolean take(const struct tree_call *call, GPtrArray *claims, const struct claim_line *line,
                     GError **error)
{
    struct db_claim claim = {call->caller->checkout_id,
                             call->caller->session_id,
                             line->name,
                             line->pattern,
                             call->now,
                             call->now};

    for (guint i = 0; i < claims->len; i++) {
        const struct db_claim *other = claims->pdata[i];

        if (!is_owned(call, other, line->name) && path_glob_overlaps(other->pattern, line->pattern))
            return failure_on(error, EBUSY, "a claim overlaps another owner's");
        if (g_str_equal(other->pattern, line->pattern))
            return TRUE;
    }
    if (claims->len >= MAX_CLAIMS)
        return failure(error, E2BIG, "a checkout holds at most %d claims", MAX_CLAIMS);
    g_ptr_array_add(claims, db_claim_copy(&claim));
    return db_claim_add(call_db(call), &claim, error);
}

static gboolean is_among(const GPtrArray *lines, const struct db_claim *claim)
{
    g_autoptr(GString) shown = g_string_new(NULL);

    wording_name(shown, claim->pattern);
    for (guint i = 0; i < lines->len; i++) {
        const struct claim_line *line = lines->pdata[i];

        if (g_str_equal(line->name, claim->name) &&
            g_strcmp0(line->pattern, line->verb == CLAIM_KEEP ? shown->str : claim->pattern) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_released_by(const struct claim_line *line, const struct db_claim *claim)
{
    return (!line->pattern || g_str_equal(line->pattern, claim->pattern)) &&
           (!*line->name || g_str_equal(line->name, claim->name));
}

/* Of the session's claims, those that `line` releases; or with NULL, all that are not in `kept`. */
static gboolean release(const struct tree_call *call, GPtrArray *claims,
                        const struct claim_line *line, const GPtrArray *kept, GError **error)
{
    for (guint i = claims->len; i-- > 0;) {
        const struct db_claim *claim = claims->pdata[i];

        if (claim->session != call->caller->session_id ||
            (line ? !is_released_by(line, claim) : is_among(kept, claim)))
            continue;
        if (!db_claim_delete(call_db(call), claim, error))
            return FALSE;
        g_ptr_array_remove_index(claims, i);
    }
    return TRUE;
}

/* Doing this twice with the same text changes nothing more. */
static gboolean apply(const struct tree_call *call, GBytes *text, gboolean replacing,
                      GError **error)
{
    g_autoptr(GPtrArray) lines = claim_lines_parse(text, call->caller->checkout->root, error);
    g_autoptr(GPtrArray) claims = lines ? list_here(call, TRUE, error) : NULL;

    if (!claims || (replacing && !release(call, claims, NULL, lines, error)))
        return FALSE;
    for (guint i = 0; i < lines->len; i++) {
        const struct claim_line *line = lines->pdata[i];

        if ((line->verb == CLAIM_TAKE && !take(call, claims, line, error)) ||
            (line->verb == CLAIM_RELEASE && !release(call, claims, line, NULL, error)))
            return FALSE;
    }
    return TRUE;
}

/* A shell ignores an error from close(2), so a claim is not only checked but taken at the write. */
gboolean claims_check_write(const struct tree_call *call, const struct tree_change *change,
                            GError **error)
{
    return db_begin(call_db(call), DB_DURABLE, error) &&
           db_end(call_db(call), apply(call, change->bytes, FALSE, error), error);
}

gboolean claims_write(const struct tree_call *call, const struct tree_change *change,
                      GError **error)
{
    if (!change->append && bytes_are_blank(change->bytes))
        return db_claim_delete_session(call_db(call), call->caller->session_id, error);
    return apply(call, change->bytes, !change->append, error);
}

/* A worktree can lie within another, whose claims do not reach into it. */
static gsize innermost_root(const GPtrArray *checkouts, const char *file)
{
    gsize longest = 0;

    for (guint i = 0; i < checkouts->len; i++) {
        const struct db_checkout *checkout = checkouts->pdata[i];

        if (checkout->is_git && path_below(file, checkout->root))
            longest = MAX(longest, strlen(checkout->root));
    }
    return longest;
}

static gboolean guard_in(const struct tree_call *call, gint64 checkout, const char *path,
                         GString *out, GError **error)
{
    g_autoptr(GPtrArray) claims = list_live(call->folder->tree, checkout, call->now, FALSE, error);

    for (guint i = 0; claims && i < claims->len; i++) {
        const struct db_claim *claim = claims->pdata[i];

        if (claim->session == call->caller->session_id || !path_glob_covers(claim->pattern, path))
            continue;
        wording_name(out, path);
        g_string_append(out, " is claimed by another session. Leave it to its owner:\n");
        return describe(call, claim, out, error);
    }
    return claims != NULL;
}

gboolean claims_guard(const struct tree_call *call, const char *file, char **refusal,
                      GError **error)
{
    g_autoptr(GPtrArray) checkouts = db_checkout_list(call_db(call), error);
    g_autoptr(GString) out = g_string_new(NULL);
    gsize innermost = checkouts ? innermost_root(checkouts, file) : 0;

    for (guint i = 0; checkouts && i < checkouts->len && out->len == 0; i++) {
        const struct db_checkout *checkout = checkouts->pdata[i];
        const char *path = path_below(file, checkout->root);

        if (path && strlen(checkout->root) >= innermost &&
            !guard_in(call, checkout->id, path, out, error))
            return FALSE;
    }
    *refusal = out->len ? g_strchomp(g_strdup(out->str)) : NULL;
    return checkouts != NULL;
}
