#include "fs/baton/questions.h"

#include "fs/baton/format/questions.h"
#include "fs/baton/rules.h"
#include "fs/core/project_folders.h"
#include "store/db/answer.h"
#include "store/text/time_text.h"
#include "store/text/utf8.h"

/* Of latest.md, the most for a question and for its answer. */
#define ANSWER_SHARE 12

/* Question as it is shown -> the newest struct db_entry that asks it. */
static GHashTable *find_askers(const struct recent *recent)
{
    GHashTable *askers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = recent->handoffs->len; i-- > 0;) {
        const struct recent_handoff *handoff = recent_at(recent, i);
        g_autoptr(GArray) questions = g_array_new(FALSE, FALSE, sizeof(struct question));

        questions_collect(questions, handoff->outline, handoff->entry->path);
        for (guint j = 0; j < questions->len; j++)
            g_hash_table_insert(askers,
                                text_escape(g_array_index(questions, struct question, j).text),
                                handoff->entry);
    }
    return askers;
}

/* Whoever asks again after the answer was told means a new question, such as "OK to deploy?". */
static gboolean is_spent(const struct tree_call *call, const struct answer *answer,
                         const struct db_entry *asker, gboolean *spent, GError **error)
{
    g_autofree char *key = answers_key(answer);
    struct db_answer record = {0};

    if (asker && !db_answer_get(call_db(call), key, &record, error))
        return FALSE;
    *spent = asker && record.taker && record.time < asker->mtime;
    return TRUE;
}

GPtrArray *questions_answers(const struct recent *recent, GError **error)
{
    const struct tree_call *call = &recent->call;
    gint64 mtime;
    g_autoptr(GBytes) text = project_read(call, KEPT_ANSWERS, &mtime, error);
    g_autoptr(GPtrArray) answers = text ? answers_parse(text, NULL) : NULL;

    if (!answers || answers->len == 0)
        return g_steal_pointer(&answers);

    g_autoptr(GHashTable) askers = find_askers(recent);
    g_autoptr(GHashTable) answered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < answers->len;) {
        const struct answer *answer = answers->pdata[i];
        gboolean is_over = !answer->question ||
                           !g_hash_table_add(answered, g_strdup(answer->question)) ||
                           (answer->time ? answer->time : mtime) < call_stale_before(call);

        if (!is_over &&
            !is_spent(call, answer, g_hash_table_lookup(askers, answer->question), &is_over, error))
            return NULL;
        if (is_over)
            g_ptr_array_remove_index(answers, i);
        else
            i++;
    }
    return g_steal_pointer(&answers);
}

/*
 * An array of struct question. With `only` not -1, those of the handoffs that have that relation.
 */
static GArray *collect(const struct recent *recent, int only, GError **error)
{
    g_autoptr(GArray) questions = g_array_new(FALSE, FALSE, sizeof(struct question));

    for (guint i = 0; i < recent->handoffs->len; i++) {
        const struct recent_handoff *handoff = recent_at(recent, i);
        gboolean current;

        if (!recent_is_current(recent, handoff, &current, error))
            return NULL;
        if (current && (only < 0 || (int)handoff->match.relation == only))
            questions_collect(questions, handoff->outline, handoff->entry->path);
    }
    return g_steal_pointer(&questions);
}

GBytes *questions_view(const struct tree_call *call, GError **error)
{
    g_autoptr(Recent) recent = recent_load(call, error);
    g_autoptr(GArray) questions = recent ? collect(recent, -1, error) : NULL;
    g_autoptr(GPtrArray) answers = questions ? questions_answers(recent, error) : NULL;

    return answers ? questions_render(project_name(call), questions, answers) : NULL;
}

/* The answers in the file as the change leaves it. Text that is none would be lost, so it fails. */
static GPtrArray *parse_change(const struct tree_call *call, const struct tree_change *change,
                               GError **error)
{
    g_autoptr(GBytes) shown = change->append ? questions_view(call, error) : g_bytes_new(NULL, 0);
    gboolean stray;

    if (!shown)
        return NULL;

    g_autoptr(GBytes) whole = bytes_join(shown, change->bytes);
    g_autoptr(GPtrArray) answers = answers_parse(whole, &stray);
    for (guint i = 0; i < answers->len; i++)
        stray |= !((const struct answer *)answers->pdata[i])->question;
    if (stray)
        error_set(error, EINVAL, "questions.md takes only \"Answer:\" lines under its questions");
    return stray ? NULL : g_steal_pointer(&answers);
}

gboolean questions_check_write(const struct tree_call *call, const struct tree_change *change,
                               GError **error)
{
    /* An editor's write ends anywhere. It is refused at its close, and then kept in the history. */
    if (!change->append)
        return TRUE;

    g_autoptr(GPtrArray) answers = parse_change(call, change, error);
    return answers != NULL;
}

static gboolean keep(const struct tree_call *call, struct answer *answer, GString *lines,
                     GError **error)
{
    g_autofree char *time = time_text(call->now, TIME_FOR_PEOPLE);
    g_autofree char *text = answers_format(answer, G_MAXSIZE);
    struct db_answer record = {.time = call->now};

    answer->time = time_from_text(time);
    g_string_append_printf(lines, "\n## %s\n%s", time, text);

    g_autofree char *key = answers_key(answer);
    return sessions_origin(call, &record.author, error) &&
           db_answer_put(call_db(call), key, &record, error);
}

/* Removes the answers that a write of the whole view lacks. Returns those that its writer saw. */
static GPtrArray *take_back(const struct tree_call *call, const struct tree_change *change,
                            GError **error)
{
    g_autoptr(GBytes) served = NULL;
    gint64 mtime;

    if (!change->append && !baton_begin_edit(call, "questions.md", change->bytes, &served, error))
        return NULL;
    if (!served)
        return g_ptr_array_new();

    g_autoptr(GPtrArray) seen = answers_parse(served, NULL);
    g_autoptr(GBytes) kept = project_read(call, KEPT_ANSWERS, &mtime, error);
    g_autoptr(GBytes) text = kept ? answers_take_back(kept, seen, change->bytes) : NULL;
    return text && project_replace(call, KEPT_ANSWERS, kept, text, error) ? g_steal_pointer(&seen)
                                                                          : NULL;
}

gboolean questions_write(const struct tree_call *call, const struct tree_change *change,
                         GError **error)
{
    g_autoptr(GPtrArray) given = parse_change(call, change, error);
    g_autoptr(GPtrArray) seen = given ? take_back(call, change, error) : NULL;
    g_autoptr(Recent) recent = seen ? recent_load(call, error) : NULL;
    g_autoptr(GPtrArray) known = recent ? questions_answers(recent, error) : NULL;
    g_autoptr(GString) lines = g_string_new(NULL);

    for (guint i = known ? given->len : 0; i-- > 0;)
        if (!answers_have(known, given->pdata[i]) && !answers_have(seen, given->pdata[i]) &&
            !keep(call, given->pdata[i], lines, error))
            return FALSE;
    return known && project_append(call, KEPT_ANSWERS, ANSWERS_PREAMBLE, lines, error);
}

/* Like a handoff, an answer goes to one session, and to another if that did nothing with it. */
static gboolean is_untold(const struct recent *recent, const char *key, gboolean *untold,
                          GError **error)
{
    struct db_answer record;

    if (!db_answer_get(call_db(&recent->call), key, &record, error))
        return FALSE;

    const struct db_origin *taker = recipients_origin(recent->recipients, record.taker, error);
    if (!taker)
        return FALSE;
    *untold = !record.taker || recipients_is_callers(&recent->call, taker);
    return *untold || recipients_left_nothing(&recent->call, taker, record.time, untold, error);
}

static gboolean asks(GArray *questions, const struct answer *answer)
{
    for (guint i = 0; i < questions->len; i++)
        if (answers_match(answer, g_array_index(questions, struct question, i).text))
            return TRUE;
    return FALSE;
}

static gboolean tell(const struct recent *recent, GPtrArray *entries, GPtrArray *keys,
                     GError **error)
{
    g_autoptr(GPtrArray) answers = questions_answers(recent, error);

    if (!answers || answers->len == 0)
        return answers != NULL;

    g_autoptr(GArray) here = collect(recent, RELATION_FOR_READER, error);
    g_autoptr(GArray) elsewhere = here ? collect(recent, RELATION_OTHER_CHECKOUT, error) : NULL;
    for (guint i = 0; elsewhere && i < answers->len; i++) {
        const struct answer *answer = answers->pdata[i];
        g_autofree char *key = answers_key(answer);
        gboolean untold;

        if (!is_untold(recent, key, &untold, error))
            return FALSE;
        if (!untold || (asks(elsewhere, answer) && !asks(here, answer)))
            continue;
        g_ptr_array_add(entries, answers_format(answer, call_settings(&recent->call)->latest_bytes /
                                                            ANSWER_SHARE));
        g_ptr_array_add(keys, g_steal_pointer(&key));
    }
    return elsewhere != NULL;
}

gboolean questions_tell(const struct tree_call *call, GPtrArray *entries, GPtrArray *keys,
                        GError **error)
{
    g_autoptr(DbEntry) kept = NULL;

    if (!project_find(call, KEPT_ANSWERS, &kept, error))
        return FALSE;
    if (!kept || MAX(kept->mtime, kept->ctime) < call_stale_before(call))
        return TRUE;

    g_autoptr(Recent) recent = recent_load(call, error);
    return recent && tell(recent, entries, keys, error);
}

gboolean questions_mark_told(const struct tree_call *call, GPtrArray *keys, GError **error)
{
    for (guint i = 0; i < keys->len; i++) {
        struct db_answer record;
        g_autoptr(DbOrigin) author = db_answer_get(call_db(call), keys->pdata[i], &record, error)
                                         ? db_origin_get(call_db(call), record.author, error)
                                         : NULL;

        if (!author)
            return FALSE;
        /* An agent takes only what was there when it began, as with handoffs. */
        if (recipients_is_callers(call, author) ||
            (caller_is_agent(call->caller) && !record.taker && record.time > call->caller->began))
            continue;
        record.time = call->now;
        if (!sessions_origin(call, &record.taker, error) ||
            !db_answer_put(call_db(call), keys->pdata[i], &record, error))
            return FALSE;
    }
    return TRUE;
}
