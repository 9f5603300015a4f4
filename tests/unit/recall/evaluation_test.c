/*
 * How often recall speaks when it should, and when it should not, on the model-labelled notes and
 * prompts of tests/notes. It prints the table of docs/recall.md. Prompts are counted in two halves:
 * the weights were set on the first (the questions of every other note, and unrelated_prompts.txt),
 * and the second is the one to report.
 */
#include "fs/history/search.h"
#include "support/notes.h"
#include "support/project.h"

struct tally {
    guint hits, total;
};

struct half {
    struct tally related;   /* questions that got the note that answers them */
    struct tally wrong;     /* questions that got only other notes */
    struct tally unrelated; /* prompts that got anything */
    struct tally foreign;   /* questions about another project that got anything */
};

static GStrv read_prompts(const char *path)
{
    g_autoptr(GStrvBuilder) prompts = g_strv_builder_new();
    g_autofree char *text = NULL;

    assert_true(g_file_get_contents(path, &text, NULL, NULL));

    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *prompt = g_strcompress(*line);

        if (*prompt != '#')
            g_strv_builder_add(prompts, prompt);
    }
    return g_strv_builder_end(prompts);
}

static void count(struct tally *tally, gboolean is_hit)
{
    tally->hits += is_hit;
    tally->total++;
}

static const char *ask(struct world *w, const struct caller *agent, const char *prompt)
{
    const char *reply = send_hook(w, agent, HOOK_PROMPT, "", prompt);

    if (*reply)
        send_hook(w, agent, HOOK_START, "", "");
    return reply;
}

static void ask_questions(struct world *w, const struct caller *agent,
                          const struct sample_note *note, struct half *half)
{
    g_autofree char *heading = g_strconcat("/", note->name, " (", NULL);

    for (guint i = 0; i < note->questions->len; i++) {
        const char *reply = ask(w, agent, note->questions->pdata[i]);

        count(&half->related, strstr(reply, heading) != NULL);
        count(&half->wrong, *reply && !strstr(reply, heading));
    }
}

/* These are harder to refuse than chatter, being technical and in the same words. */
static void ask_foreign_questions(struct world *w, const struct caller *agent, GPtrArray *topics,
                                  guint first, guint last, struct half *halves)
{
    const struct sample_note *one = topics->pdata[first], *other = topics->pdata[last];

    for (guint i = 0; i < topics->len; i++) {
        const struct sample_note *note = topics->pdata[i];
        gboolean is_here =
            strcmp(note->project, one->project) >= 0 && strcmp(note->project, other->project) <= 0;

        for (guint j = 0; !is_here && j < note->questions->len; j++)
            count(&halves[i % 2].foreign, *ask(w, agent, note->questions->pdata[j]) != '\0');
    }
}

/* One store, whose only memory folder has the topics [first, first + size). */
static void try_folder(GPtrArray *topics, guint first, guint size, GStrv *prompts,
                       struct half *halves)
{
    void *state;

    project_setup(&state);

    struct world *w = state;
    const struct caller *agent = world_agent(w, "a", w->ledger);
    go_to_memory(w);
    for (guint i = first; i < first + size; i++) {
        const struct sample_note *note = topics->pdata[i];

        put(w, world_terminal(w, w->ledger), note->name, note->text->str);
    }
    world_wait(w, DAY);
    for (gboolean complete = FALSE; !complete;)
        assert_true(search_catch_up(w->tree, &complete, NULL));
    for (guint i = first; i < first + size; i++)
        ask_questions(w, agent, topics->pdata[i], &halves[i % 2]);
    for (guint half = 0; half < 2; half++)
        for (char **prompt = prompts[half]; *prompt; prompt++)
            count(&halves[half].unrelated, *ask(w, agent, *prompt) != '\0');
    ask_foreign_questions(w, agent, topics, first, first + size - 1, halves);
    world_free(w);
}

static double percent(struct tally tally)
{
    return 100.0 * tally.hits / MAX(tally.total, 1);
}

static void print_row(guint size, const char *name, const struct half *half)
{
    print_message("| %u | %s | %.1f%% of %u | %.0f%% of %u | %.0f%% | %.1f%% of %u |\n", size, name,
                  percent(half->unrelated), half->unrelated.total, percent(half->related),
                  half->related.total, percent(half->wrong), percent(half->foreign),
                  half->foreign.total);
}

static void few_unrelated_prompts_get_anything_and_many_questions_their_note(void **state)
{
    g_autoptr(GPtrArray) notes = sample_notes();
    g_autoptr(GPtrArray) topics = g_ptr_array_new();
    g_auto(GStrv) tuned_on = read_prompts(NOTES_DIR "/unrelated_prompts.txt");
    g_auto(GStrv) held_out = read_prompts(NOTES_DIR "/unrelated_held_out.txt");
    GStrv prompts[] = {tuned_on, held_out};

    (void)state;
    for (guint i = 0; i < notes->len; i++)
        if (!((struct sample_note *)notes->pdata[i])->is_handoff)
            g_ptr_array_add(topics, notes->pdata[i]);
    print_message(
        "| Topics | Half | Unrelated: anything | Related: their note | Only others | Foreign |\n");

    const guint sizes[] = {5, 14, topics->len};
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        struct half halves[2] = {0};

        for (guint first = 0; first + sizes[i] <= topics->len; first += sizes[i])
            try_folder(topics, first, sizes[i], prompts, halves);
        print_row(sizes[i], "tuned on", &halves[0]);
        print_row(sizes[i], "held out", &halves[1]);
        assert_true(percent(halves[0].unrelated) < 5);
        assert_true(percent(halves[1].unrelated) < 5);
        assert_true(percent(halves[1].related) > 45);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_unrelated_prompts_get_anything_and_many_questions_their_note),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
