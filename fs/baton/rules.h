/* .baton/: its rules are in rules.c, and each view is one row of the table in views.c. */
#pragma once

#include "fs/core/rules.h"

/* `path` is the whole path, and `rest` what follows the view's name: "" for the view itself. */
typedef gboolean view_look(const struct tree_call *call, const char *path, const char *rest,
                           struct item *item, GError **error);
typedef gboolean view_list(const struct tree_call *call, const char *path, const char *rest,
                           GPtrArray *names, GError **error);
typedef GBytes *view_render(const struct tree_call *call, GError **error);

/* The caller has a project. */
typedef gboolean view_change(const struct tree_call *call, const struct tree_change *change,
                             GError **error);

struct view {
    const char *name;
    const char *purpose; /* for README.md */
    const char *heading; /* there, over this view and those that follow */

    /* A file needs only this. */
    view_render *render;
    gboolean is_unfenced; /* it quotes nothing, or sees to that itself: see fence.h */
    gboolean is_form;     /* cp gives a copy its mode, and a copy of this one is to be filled in */

    /* For anything else: its type, how README.md spells it, and what is there. */
    guint32 type;
    const char *usage;
    view_look *look;
    view_list *list;
    gboolean is_projects_own; /* it is not there for a caller in no project */

    /* What to find out about the project before it is read, and written. */
    ask_func *ask, *ask_for_write;
    tree_catch_up_func *catch_up; /* before it is read */
    reading_func open;

    view_change *write;
    view_change *check_write; /* is shown what has been written so far, at each write(2) */
    gboolean (*remove)(const struct tree_call *call, GError **error);
    const char *kept_in; /* the file of the memory folder that takes what is written */
};

extern const struct rules baton_rules;

/* Ends with a row that has no name. */
extern const struct view baton_views[];

/* The `open` of a view whose whole text is written back, with changes. */
gboolean baton_open_for_edit(const struct tree_call *call, struct tree_reading *reading,
                             GError **error);

/* Sets `*served` to what the writer made `written` from, or to NULL if that is not known. */
gboolean baton_begin_edit(const struct tree_call *call, const char *name, GBytes *written,
                          GBytes **served, GError **error);

view_render changelog_view, claims_view, decisions_view, draft_view, lessons_view, list_view,
    plan_view, questions_view, waves_view, checkpoint_patch_view, checkpoint_state_view,
    checkpoint_view;
view_change claims_check_write, claims_write, decisions_write, lessons_write, plan_write,
    questions_check_write, questions_write, checkpoint_state_check_write, checkpoint_state_write;
ask_func changelog_ask, draft_ask, lessons_ask, list_ask, checkpoint_ask, checkpoint_ask_with_patch;

gboolean plan_open(const struct tree_call *call, struct tree_reading *reading, GError **error);
gboolean plan_remove(const struct tree_call *call, GError **error);
