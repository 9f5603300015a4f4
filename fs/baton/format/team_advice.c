#include "fs/baton/format/team_advice.h"

#define VOTES_TO_DECIDE 3

enum advice {
    ADVICE_NONE,
    ADVICE_SUBAGENTS,
    ADVICE_ONE,
    ADVICE_TEAM,
    ADVICE_COUNT,
};

static const char *const advice_names[ADVICE_COUNT] = {"no vote", "parallel subagents",
                                                       "one session", "a team"};

struct ballot {
    GString *lines;
    guint votes[ADVICE_COUNT];
};

static void vote(struct ballot *ballot, const char *subject, const char *finding,
                 enum advice advice)
{
    g_string_append_printf(ballot->lines, "- %s (%s): %s\n", subject, finding,
                           advice_names[advice]);
    ballot->votes[advice]++;
}

static void vote_on_files(struct ballot *ballot, const struct plan *plan)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < plan->tasks->len; i++) {
        const struct task *task = plan->tasks->pdata[i];

        for (guint j = 0; j < task->writes->len; j++)
            g_hash_table_add(files, task->writes->pdata[j]);
    }

    guint count = g_hash_table_size(files);
    g_autofree char *finding = g_strdup_printf("%u", count);
    vote(ballot, "Files written", finding,
         count <= 2   ? ADVICE_ONE
         : count <= 4 ? ADVICE_SUBAGENTS
                      : ADVICE_TEAM);
}

static void vote_on_concerns(struct ballot *ballot, const struct plan *plan)
{
    const char *first = NULL;
    gboolean differ = FALSE;

    for (guint i = 0; i < plan->tasks->len; i++) {
        const char *concern = ((const struct task *)plan->tasks->pdata[i])->concern;

        first = first ? first : concern;
        differ |= concern && !g_str_equal(concern, first);
    }
    if (plan->tasks->len == 1)
        vote(ballot, "Concerns", "a single task", ADVICE_ONE);
    else if (differ)
        vote(ballot, "Concerns", "different", ADVICE_TEAM);
    else
        vote(ballot, "Concerns", "the same", ADVICE_SUBAGENTS);
}

/* A task that reads what both of its predecessors in a chain wrote leaves that a chain. */
static void vote_on_dependencies(struct ballot *ballot, const struct schedule *schedule)
{
    guint most_after = 0, most_before = 0;

    for (guint task = 0; task < schedule->count; task++) {
        guint after = 0, before = 0;

        for (guint other = 0; other < schedule->count; other++) {
            after += schedule_is_next(schedule, other, task) ? 1 : 0;
            before += schedule_is_next(schedule, task, other) ? 1 : 0;
        }
        most_after = MAX(most_after, after);
        most_before = MAX(most_before, before);
        if (schedule_follows(schedule, task, task)) {
            vote(ballot, "Dependencies", "a cycle", ADVICE_ONE);
            return;
        }
    }
    if (most_after > 1 || most_before > 1)
        vote(ballot, "Dependencies", most_after > 1 ? "a fan-out" : "a fan-in", ADVICE_TEAM);
    else if (most_after == 1)
        vote(ballot, "Dependencies", "a chain", ADVICE_ONE);
    else
        vote(ballot, "Dependencies", "none", ADVICE_SUBAGENTS);
}

/* Of several tasks, the one that asks for most decides. `none` is the vote if none asks. */
static void vote_on_words(struct ballot *ballot, const char *subject, GPtrArray *words,
                          const char *most, enum advice none)
{
    gboolean unknown = FALSE;

    for (guint i = 0; i < words->len; i++)
        unknown |= !g_strv_contains((const char *const[]){"", "none", NULL}, words->pdata[i]);
    if (g_ptr_array_find_with_equal_func(words, most, g_str_equal, NULL)) {
        vote(ballot, subject, most, ADVICE_TEAM);
    } else if (g_ptr_array_find_with_equal_func(words, "self", g_str_equal, NULL)) {
        vote(ballot, subject, "self", ADVICE_ONE);
    } else if (unknown) {
        g_autofree char *finding = g_strdup_printf("not one of none, self and %s", most);

        vote(ballot, subject, finding, ADVICE_NONE);
    } else {
        vote(ballot, subject, "none", none);
    }
}

void team_advice_append(GString *out, const struct plan *plan, const struct schedule *schedule)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    struct ballot ballot = {.lines = lines};
    enum advice chosen = ADVICE_ONE;

    vote_on_files(&ballot, plan);
    vote_on_concerns(&ballot, plan);
    vote_on_dependencies(&ballot, schedule);
    vote_on_words(&ballot, "Review", plan->reviews, "cross", ADVICE_SUBAGENTS);
    vote_on_words(&ballot, "Style", plan->styles, "other", ADVICE_NONE);
    for (int advice = ADVICE_NONE + 1; advice < ADVICE_COUNT; advice++)
        if (ballot.votes[advice] >= VOTES_TO_DECIDE)
            chosen = advice;
    g_string_append_printf(out, "\n## Recommended: %s", advice_names[chosen]);
    if (ballot.votes[chosen] >= VOTES_TO_DECIDE)
        g_string_append_printf(out, " (%u votes)\n%s", ballot.votes[chosen], lines->str);
    else
        g_string_append_printf(out, " (nothing has three votes)\n%s", lines->str);
}
