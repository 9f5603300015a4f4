#include "fs/baton/numbered_list.h"

#include "fs/baton/rules.h"
#include "fs/core/caller_view.h"
#include "fs/core/project_folders.h"
#include "fs/handoffs/recent.h"
#include "fs/handoffs/state.h"
#include "store/base/timers.h"

#define MAX_OLDER_OPEN 50

/* A GArray of the rows' entries, by number from 1. */
static const struct caller_view_kind last_shown = {CALLER_VIEW_PER_SESSION};

static char *describe_standing(const struct tree_call *call, const struct db_entry *handoff,
                               const struct match *match, const char *state, GError **error)
{
    g_autoptr(GString) out = g_string_new(state);

    if (state_of_handoff(handoff) == HANDOFF_CLOSED)
        return g_strdup(state);
    if (state_of_handoff(handoff) == HANDOFF_TAKEN) {
        g_autofree char *taker = state_taker_name(call, handoff, error);

        if (!taker)
            return NULL;
        g_string_append_printf(out, " by %s", taker);
    } else if (match->relation == RELATION_OTHER_CHECKOUT) {
        g_string_append(out, " in another checkout");
    }
    return g_strconcat(out->str, handoff->mtime < call_stale_before(call) ? ", stale" : "", NULL);
}

static struct list_row *row_new(const struct tree_call *call, const struct db_entry *handoff,
                                const struct match *match, struct outline *outline, GError **error)
{
    static const char *const states[] = {
        [HANDOFF_PENDING] = "pending", [HANDOFF_TAKEN] = "taken", [HANDOFF_CLOSED] = "closed"};
    const char *state = states[state_of_handoff(handoff)];
    const struct db_origin *author = match->author;
    const char *writer = author->session ? author->session->label : "adopted";
    char *standing = describe_standing(call, handoff, match, state, error);

    if (!standing)
        return NULL;

    struct list_row row = {
        .entry = handoff->id,
        .name = g_strdup(handoff->path),
        .path = path_join(call->folder->path, handoff->path),
        .author = g_strdup(*outline->label ? outline->label : writer),
        .branch = g_strdup(author->branch && *author->branch ? author->branch : NULL),
        .state = state,
        .standing = standing,
        .is_closed = state_of_handoff(handoff) == HANDOFF_CLOSED,
        .mtime = handoff->mtime,
        .outline = outline_ref(outline),
    };
    return g_memdup2(&row, sizeof row);
}

/* For a handoff that is not among the recent ones, whose outlines are at hand. */
static struct list_row *row_read(const struct tree_call *call, const struct db_entry *handoff,
                                 const struct match *match, GError **error)
{
    g_autoptr(GBytes) text =
        db_content_get_start(call_db(call), handoff->content, OUTLINE_MAX_BYTES + 1, error);
    g_autoptr(Outline) outline = text ? outline_new(text, &call_settings(call)->titles) : NULL;

    return outline ? row_new(call, handoff, match, outline, error) : NULL;
}

static const struct list_row *find_row(const struct numbered_list *list, gint64 entry)
{
    for (guint i = 0; i < list->rows->len; i++)
        if (((const struct list_row *)list->rows->pdata[i])->entry == entry)
            return list->rows->pdata[i];
    return NULL;
}

static gboolean add_recent(struct numbered_list *list, const struct recent *recent, GError **error)
{
    for (guint i = 0; i < recent->handoffs->len; i++) {
        const struct recent_handoff *one = recent_at(recent, i);
        struct list_row *row = row_new(&recent->call, one->entry, &one->match, one->outline, error);

        if (!row)
            return FALSE;
        row->number = i + 1;
        g_ptr_array_add(list->rows, row);
    }
    return TRUE;
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    gint64 one = (*(struct db_entry *const *)a)->mtime;
    gint64 other = (*(struct db_entry *const *)b)->mtime;

    return (one < other) - (one > other);
}

/* They get no numbers, since closing one would change those of the rest. */
static gboolean add_older_open(struct numbered_list *list, const struct recent *recent,
                               GError **error)
{
    const struct tree_call *call = &recent->call;
    g_autoptr(GPtrArray) open =
        db_entry_newest_first(call_db(call), call->folder->id, ROLE_PENDING, error);
    GPtrArray *taken = open ? db_entry_held(call_db(call), call->folder->id, 0, error) : NULL;
    guint most = list->rows->len + MAX_OLDER_OPEN;

    if (!taken)
        return FALSE;
    g_ptr_array_extend_and_steal(open, taken);
    g_ptr_array_sort(open, newest_first);
    for (guint i = 0; i < open->len && list->rows->len < most; i++) {
        const struct db_entry *handoff = open->pdata[i];
        struct match match;

        if (!recipients_judge(recent->recipients, handoff, &match, error))
            return FALSE;
        if (match.relation == RELATION_OTHER_PROJECT || match.relation == RELATION_UNASSIGNED ||
            find_row(list, handoff->id))
            continue;

        struct list_row *row = row_read(call, handoff, &match, error);
        if (!row)
            return FALSE;
        g_ptr_array_add(list->rows, row);
    }
    return TRUE;
}

/* They are numbered last, so that a checkout or a slow disk changes no other number. */
static void add_repository(struct numbered_list *list, const struct tree_call *call, guint number)
{
    const GPtrArray *files = repo_query_files(call->caller->for_reading);

    for (guint i = 0; files && i < files->len; i++) {
        const struct repo_note_file *file = files->pdata[i];

        if (file->kind != PROJECT_HANDOFF)
            continue;

        struct list_row row = {
            .number = number++,
            .name = g_strdup(file->path),
            .path = path_join(call->caller->checkout->root, file->path),
            .state = "repository",
            .standing = g_strconcat("in the repository as ", file->path, NULL),
            .mtime = file->mtime,
            .outline = outline_new(file->text, &call_settings(call)->titles),
        };
        g_ptr_array_add(list->rows, g_memdup2(&row, sizeof row));
    }
}

struct numbered_list *numbered_list_load(const struct tree_call *call, GError **error)
{
    g_autoptr(Recent) recent = recent_load(call, error);

    if (!recent)
        return NULL;

    g_autoptr(NumberedList) list = g_new(struct numbered_list, 1);
    *list = (struct numbered_list){
        .project = g_strdup(project_name(call)),
        .folder = project_show_path(&recent->call, ""),
        .rows = g_ptr_array_new_with_free_func((GDestroyNotify)list_row_free),
        .has_more = recent->has_more,
    };
    if (!add_recent(list, recent, error) ||
        (recent->has_more && !add_older_open(list, recent, error)))
        return NULL;
    add_repository(list, call, recent->handoffs->len + 1);
    return g_steal_pointer(&list);
}

const struct list_row *numbered_list_at(const struct numbered_list *list, guint64 number,
                                        GError **error)
{
    for (guint i = 0; number && i < list->rows->len; i++)
        if (((const struct list_row *)list->rows->pdata[i])->number == number)
            return list->rows->pdata[i];
    error_set(error, ENOENT,
              "there is no handoff %" G_GUINT64_FORMAT " for %s; `batonfs list --all` shows them",
              number, list->project);
    return NULL;
}

struct list_row *numbered_list_describe(const struct tree_call *call,
                                        const struct numbered_list *list,
                                        const struct db_entry *handoff, GError **error)
{
    g_autoptr(Recipients) recipients = recipients_new(call);
    const struct list_row *listed = find_row(list, handoff->id);
    struct match match;
    struct list_row *row = recipients_judge(recipients, handoff, &match, error)
                               ? row_read(call, handoff, &match, error)
                               : NULL;

    if (row && listed)
        row->number = listed->number;
    return row;
}

/* A session's lists of two projects are kept apart. */
static const char *key_of(const struct tree_call *call)
{
    return call->caller->checkout ? call->caller->checkout->project : "";
}

void numbered_list_note_shown(const struct tree_call *call, const struct numbered_list *list)
{
    struct tree_call there;

    if (!project_in_handoffs(call, &there))
        return;

    GArray *entries = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0; i < list->rows->len; i++) {
        const struct list_row *row = list->rows->pdata[i];

        if (row->number)
            g_array_append_val(entries, row->entry);
    }
    /* By then all that it had is stale. */
    caller_view_set(&there, &last_shown, key_of(call), call->now - call_stale_before(call), entries,
                    (GDestroyNotify)g_array_unref);
}

gboolean numbered_list_check_unmoved(const struct tree_call *call, const struct list_row *row,
                                     GError **error)
{
    const GArray *entries = caller_view_get(call, &last_shown, key_of(call));

    return !entries || row->number > entries->len ||
           g_array_index(entries, gint64, row->number - 1) == row->entry ||
           failure(error, ESTALE,
                   "the list has changed since you saw it, and %u is now \"%s\"; nothing was done. "
                   "Run `batonfs list` again",
                   row->number, row->outline->first_line);
}

gboolean list_ask(const struct tree_call *call G_GNUC_UNUSED, const char *path G_GNUC_UNUSED,
                  struct repo_query *query, GError **error G_GNUC_UNUSED)
{
    query->topics = REPO_QUERY_FILES | REPO_QUERY_EARLIER_FILES;
    query->patience_ms = PATIENCE_WANTED_MS;
    return TRUE;
}

GBytes *list_view(const struct tree_call *call, GError **error)
{
    g_autoptr(NumberedList) list = numbered_list_load(call, error);

    if (!list)
        return NULL;
    numbered_list_note_shown(call, list);
    return numbered_list_render(list);
}
