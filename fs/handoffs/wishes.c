#include "fs/handoffs/wishes.h"

#include "fs/handoffs/choice.h"
#include "fs/handoffs/format/prompt.h"

static gboolean has_asked(const struct selection *selection)
{
    for (guint i = 0; i < selection->open->len; i++) {
        const struct db_taking *holding = selection_at(selection, i)->holding;

        if (holding && holding->wish == WISH_THIS)
            return TRUE;
    }
    return FALSE;
}

gboolean wishes_find_named(const struct tree_call *call, struct selection *selection,
                           const char *prompt, const struct open_handoff **named, GError **error)
{
    guint most = 0;

    *named = NULL;
    if (has_asked(selection))
        return TRUE;
    for (guint i = 0; i < selection->open->len; i++) {
        struct open_handoff *one = selection_at(selection, i);

        /* The user waits for this, so it is compared with no more than a start can list. */
        if ((i >= LATEST_MAX_ENTRIES && !one->holding) ||
            !choice_may_take(call, one->entry, &one->match))
            continue;
        if (!selection_load(call, selection, one, error))
            return FALSE;

        guint signs =
            one->text ? prompt_signs_of(prompt, one->text, &call_settings(call)->titles) : 0;
        if (signs >= most)
            *named = signs > most ? one : NULL;
        most = MAX(most, signs);
    }
    return TRUE;
}

/* One handoff of the task that has come by itself since the last prompt, if only one has. */
static const struct open_handoff *find_at_hand(const struct selection *selection)
{
    const struct open_handoff *first = NULL;

    for (guint i = 0; i < selection->open->len; i++) {
        const struct open_handoff *one = selection_at(selection, i);

        if (!one->holding || one->holding->wish != WISH_UNKNOWN)
            continue;
        if (first && !choice_is_same_task(first, one))
            return NULL;
        first = one;
    }
    return first;
}

/* `wanted` may be NULL. */
static gboolean note_wishes(const struct tree_call *call, const struct selection *selection,
                            const struct open_handoff *wanted, GError **error)
{
    for (guint i = 0; i < selection->open->len; i++) {
        const struct open_handoff *one = selection_at(selection, i);
        enum taking_wish wish = wanted && choice_is_same_task(wanted, one) ? WISH_THIS : WISH_OTHER;

        if (!one->holding || one->holding->wish == WISH_THIS || one->holding->wish == wish)
            continue;
        one->holding->wish = wish;
        if (!db_taking_save(call_db(call), one->holding, error))
            return FALSE;
    }
    return TRUE;
}

gboolean wishes_hear(const struct tree_call *call, const char *prompt, gint64 *to_take,
                     GError **error)
{
    struct db *db = call_db(call);
    g_autoptr(Selection) selection = selection_get(call, "", error);
    const struct open_handoff *wanted = NULL;

    if (!selection || !wishes_find_named(call, selection, prompt, &wanted, error))
        return FALSE;
    *to_take = wanted && !wanted->holding ? wanted->entry->id : 0;
    if (!wanted && prompt_goes_on(prompt))
        wanted = find_at_hand(selection);
    return db_begin(db, DB_RELAXED, error) &&
           db_end(db, note_wishes(call, selection, wanted, error), error);
}
