#include "tools/setup/run.h"

static const struct {
    const char *name;     /* for --json */
    const char *sentence; /* before the file's name */
} outcomes[] = {
    [EDIT_FAILED] = {"failed", NULL},
    [EDIT_ABSENT] = {"absent", NULL},
    [EDIT_ADDED] = {"added", "Added to"},
    [EDIT_UPDATED] = {"updated", "Updated"},
    [EDIT_PRESENT] = {"present", "Already in"},
    [EDIT_THEIRS] = {"yours", "Left your own text in"},
    [EDIT_REMOVED] = {"removed", "Took back from"},
};

void setup_fail(struct setup *setup, const GError *error)
{
    command_failed(error);
    setup->failed = TRUE;
}

static void tell_of_move(const struct invocation *invocation, const struct edit *edit,
                         const char *shown, enum edit_outcome outcome)
{
    g_autofree char *place = paths_show(invocation->paths, edit->text);

    if (outcome == EDIT_ADDED)
        command_say(invocation, "Moved %s to %s, and left a link to it", shown, place);
    else if (outcome == EDIT_REMOVED)
        command_say(invocation, "Moved the handoffs back to %s", shown);
    else
        command_say(invocation, "The handoffs stay in %s", place);
}

static enum edit_outcome tell(struct setup *setup, const struct edit *edit,
                              enum edit_outcome outcome, const GError *error)
{
    g_autofree char *shown = paths_show(setup->invocation->paths, edit->path);

    json_array_append_new(setup->told,
                          json_pack("{s:s, s:o, s:s}", "item", edit->item, "path",
                                    wire_from_text(edit->path), "outcome", outcomes[outcome].name));
    if (outcome == EDIT_FAILED) {
        command_warn("left %s as it is: %s. Mend that, and run this again", shown, error->message);
        setup->failed = TRUE;
    } else if (edit->form == &moved_form) {
        tell_of_move(setup->invocation, edit, shown, outcome);
    } else if (outcomes[outcome].sentence) {
        command_say(setup->invocation, "%s %s (%s)", outcomes[outcome].sentence, shown, edit->item);
    }
    return outcome;
}

static gboolean was_told(const struct setup *setup, const struct edit *edit)
{
    const json_t *told;
    size_t i;

    json_array_foreach (setup->told, i, told)
        if (g_str_equal(wire_get_text(told, "item"), edit->item) &&
            g_str_equal(wire_get_text(told, "path"), edit->path) &&
            !g_str_equal(wire_get_text(told, "outcome"), outcomes[EDIT_ABSENT].name))
            return TRUE;
    return FALSE;
}

enum edit_outcome setup_make(struct setup *setup, const struct edit *edit, gboolean wanted)
{
    g_autoptr(GError) error = NULL;

    if (was_told(setup, edit))
        return EDIT_PRESENT;

    enum edit_outcome outcome = edit_make(setup->record, edit, wanted, &error);
    return tell(setup, edit, outcome, error);
}

enum edit_outcome setup_take_back(struct setup *setup, const struct edit *edit)
{
    g_autoptr(GError) error = NULL;
    enum edit_outcome outcome = edit_take_back(setup->record, edit, &error);

    return tell(setup, edit, outcome, error);
}

void setup_leave(struct setup *setup, const struct edit *edit)
{
    if (!was_told(setup, edit))
        tell(setup, edit, EDIT_THEIRS, NULL);
}
