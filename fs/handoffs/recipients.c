#include "fs/handoffs/recipients.h"

struct audience {
    struct tree_call call;
    GHashTable *origins;  /* id -> struct known_origin */
    GPtrArray *checkouts; /* all of them, once a hint needs them */
};

struct known_origin {
    gint64 id;
    struct db_origin *origin;
    gboolean judged;
    enum standing standing;
};

static void known_origin_free(gpointer data)
{
    struct known_origin *known = data;

    db_origin_unref(known->origin);
    g_free(known);
}

struct audience *audience_new(const struct tree_call *call)
{
    struct audience *audience = g_new0(struct audience, 1);

    audience->call = *call;
    audience->origins = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, known_origin_free);
    return audience;
}

void audience_free(struct audience *audience)
{
    g_hash_table_unref(audience->origins);
    g_clear_pointer(&audience->checkouts, g_ptr_array_unref);
    g_free(audience);
}

static struct known_origin *know(struct audience *audience, gint64 id, GError **error)
{
    struct known_origin *known = g_hash_table_lookup(audience->origins, &id);

    if (known)
        return known;

    struct db_origin *origin = db_origin_get(call_db(&audience->call), id, error);
    if (!origin)
        return NULL;
    known = g_new0(struct known_origin, 1);
    known->id = id;
    known->origin = origin;
    g_hash_table_insert(audience->origins, &known->id, known);
    return known;
}

const struct db_origin *audience_origin(struct audience *audience, gint64 id, GError **error)
{
    const struct known_origin *known = know(audience, id, error);

    return known ? known->origin : NULL;
}

/* Outside git a project is a folder and what is below it, and it may become a repository later. */
static gboolean same_checkout(const struct db_checkout *checkout, const struct place *place)
{
    if (checkout->is_git)
        return g_str_equal(checkout->key, place->checkout);
    return path_below(checkout->root, place->root) ||
           (!place->is_git && path_below(place->root, checkout->root));
}

static gboolean is_key_of(const char *key, const struct place *place)
{
    return key && (g_str_equal(key, place->project) || g_strcmp0(key, place->alias) == 0);
}

gboolean audience_same_project(const struct db_checkout *checkout, const struct place *place)
{
    if (!checkout || !place)
        return !checkout && !place;
    return same_checkout(checkout, place) || is_key_of(checkout->project, place) ||
           is_key_of(checkout->alias, place);
}

gboolean audience_is_callers(const struct tree_call *call, const struct db_origin *origin)
{
    return origin->session && origin->session->id == call->caller->session_id;
}

gboolean audience_is_own_here(const struct tree_call *call, const struct db_origin *author)
{
    return audience_is_callers(call, author) &&
           audience_same_project(author->checkout, call->caller->place);
}

static enum standing judge_origin(const struct tree_call *call, const struct db_origin *origin)
{
    const struct place *place = call->caller->place;

    if (!audience_same_project(origin->checkout, place))
        return STANDING_OTHER_PROJECT;
    if (same_checkout(origin->checkout, place))
        return STANDING_FOR_READER;
    /* Every clone has the default branch, so it says nothing while the writer's own is there. */
    if (g_strcmp0(origin->branch, place->branch) == 0 &&
        !(place->on_default_branch && actor_checkout_exists(call->folder->tree, origin->checkout)))
        return STANDING_FOR_READER;
    return STANDING_OTHER_CHECKOUT;
}

static gboolean hint_names(const char *hint, const char *name, const char *main_root)
{
    g_autofree char *slug = caller_project_slug(main_root);

    return g_ascii_strcasecmp(hint, name) == 0 ||
           g_ascii_strcasecmp(hint, path_name(main_root)) == 0 || g_str_equal(hint, slug);
}

/* A folder's name counts as a project's only if there is one: it could as well be "2026-03". */
static gboolean judge_hint(struct audience *audience, const char *hint, struct verdict *verdict,
                           GError **error)
{
    const struct place *place = audience->call.caller->place;

    if (place && hint_names(hint, place->name, place->main_root)) {
        verdict->standing = STANDING_FOR_READER;
        verdict->project = place->name;
        return TRUE;
    }
    if (!audience->checkouts)
        audience->checkouts = db_checkout_list(call_db(&audience->call), error);
    for (guint i = 0; audience->checkouts && !verdict->project && i < audience->checkouts->len;
         i++) {
        const struct db_checkout *checkout = audience->checkouts->pdata[i];

        if (hint_names(hint, checkout->name, checkout->main_root)) {
            verdict->standing = STANDING_OTHER_PROJECT;
            verdict->project = checkout->name;
        }
    }
    return audience->checkouts != NULL;
}

gboolean audience_judge(struct audience *audience, const struct db_entry *handoff,
                        struct verdict *verdict, GError **error)
{
    struct known_origin *known = know(audience, handoff->origin, error);

    if (!known)
        return FALSE;
    *verdict = (struct verdict){.author = known->origin,
                                .own = audience_is_callers(&audience->call, known->origin)};
    if (known->origin->checkout) {
        if (!known->judged)
            known->standing = judge_origin(&audience->call, known->origin);
        known->judged = TRUE;
        verdict->standing = known->standing;
        verdict->project = known->origin->checkout->name;
    } else if (handoff->claim != CLAIM_ANYONE) {
        verdict->standing = STANDING_UNASSIGNED;
        if (handoff->hint && !judge_hint(audience, handoff->hint, verdict, error))
            return FALSE;
    }
    if (call_settings(&audience->call)->scope_all)
        verdict->standing = STANDING_FOR_READER;
    return TRUE;
}

gboolean audience_left_nothing(const struct tree_call *call, const struct db_origin *taker,
                               gint64 time, gboolean *nothing, GError **error)
{
    const struct place *place = call->caller->place;
    gint64 handed_off;

    *nothing = FALSE;
    if (!taker->session || taker->session->kind != SESSION_AGENT ||
        !audience_same_project(taker->checkout, place) ||
        !g_str_equal(taker->head, place && place->commit ? place->commit : ""))
        return TRUE;
    if (!db_entry_last_handoff(call_db(call), taker->session->id, &handed_off, error))
        return FALSE;
    *nothing = handed_off < time && actor_session_ended(call->folder->tree, taker->session);
    return TRUE;
}
