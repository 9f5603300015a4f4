/*
 * Writers of every habit read the index's pages, wait, and write them back. The model is only the
 * set of notes: a write takes out the lines that its writer took out, and puts in those it put in.
 */
#include "support/world.h"

#define RUNS 6
#define STEPS 400
#define MAX_PAGES 12
#define INDEX_LINES 60

enum habit {
    EDITOR,   /* one process reads, and saves again and again */
    IN_PLACE, /* sed -i: one process reads, and renames a temporary over the page */
    CAT,      /* cat, and then the shell writes */
    FILTER,   /* sed > elsewhere, a look with diff, and then mv */
    AGENT,    /* the client's Read and Write */
    HABITS,
};

struct draft {
    struct caller *process;
    char *text; /* as that process was served it, or last wrote it */
};

struct writer {
    struct caller *session;
    struct draft drafts[MAX_PAGES + 1];
};

struct trial {
    struct world *w;
    GRand *rand;
    guint32 seed;
    guint step, serial, unmoved_edits;
    struct writer writers[HABITS];
    struct caller *checker;
    GHashTable *notes; /* the model */
    GHashTable *pages; /* each note -> the page that it was last seen on */
};

static const char *page_name(struct world *w, guint number)
{
    return number == 1 ? "MEMORY.md" : world_keep(w, g_strdup_printf("MEMORY-%u.md", number));
}

static gboolean is_note(const char *line)
{
    return g_str_has_prefix(line, "- note ");
}

static guint pick(struct trial *t, guint count)
{
    return (guint)g_rand_int_range(t->rand, 0, (gint32)count);
}

static char *new_note(struct trial *t)
{
    return g_strdup_printf("- note %u, about %08x", ++t->serial, g_rand_int(t->rand));
}

#define expect(t, condition, line) \
    if (!(condition))              \
    fail_msg("seed %u, step %u: not %s: %s", (t)->seed, (t)->step, #condition, line)

/* Every note of the model is shown once, and no other. If `still`, none has changed its page. */
static void check(struct trial *t, gboolean still)
{
    g_autoptr(GHashTable) before = t->pages;

    t->pages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint number = 1; number <= MAX_PAGES; number++) {
        if (!exists(t->w, t->checker, page_name(t->w, number)))
            continue;

        g_auto(GStrv) lines = g_strsplit(get(t->w, t->checker, page_name(t->w, number)), "\n", -1);
        expect(t, number > 1 || g_strv_length(lines) <= INDEX_LINES + 1, "");
        for (char **line = lines; *line; line++) {
            guint was = GPOINTER_TO_UINT(g_hash_table_lookup(before, *line));

            if (!is_note(*line) && !g_str_has_prefix(*line, "- [t"))
                continue;
            expect(t, !still || !was || was == number, *line);
            expect(t, !is_note(*line) || g_hash_table_contains(t->notes, *line), *line);
            expect(t, !g_hash_table_contains(t->pages, *line), *line);
            g_hash_table_insert(t->pages, g_strdup(*line), GUINT_TO_POINTER(number));
        }
    }

    g_autofree gpointer *notes = g_hash_table_get_keys_as_array(t->notes, NULL);
    for (gpointer *note = notes; *note; note++)
        expect(t, g_hash_table_contains(t->pages, *note), (char *)*note);
}

static void read_page(struct trial *t, enum habit habit, guint number)
{
    static const char *const programs[] = {"vim", "sed", "cat", "awk"};
    struct writer *writer = &t->writers[habit];
    struct draft *draft = &writer->drafts[number];
    const char *name = page_name(t->w, number);

    if (draft->process && habit != EDITOR && habit != AGENT)
        world_exit(&(struct caller){.owner = draft->process->process});
    if (habit == AGENT || habit == EDITOR)
        draft->process = writer->session;
    else
        draft->process = world_run(t->w, writer->session, programs[habit]);
    if (!exists(t->w, draft->process, name))
        return;
    g_free(draft->text);
    draft->text = g_strdup(get(t->w, draft->process, name));
}

static void save_page(struct trial *t, enum habit habit, guint number, const char *text)
{
    struct writer *writer = &t->writers[habit];
    struct caller *process = writer->drafts[number].process;
    const char *name = page_name(t->w, number);

    if (habit == FILTER && exists(t->w, t->checker, name))
        get(t->w, world_run(t->w, writer->session, "diff"), name);
    if (habit == CAT || habit == FILTER)
        process = world_run(t->w, writer->session, habit == CAT ? "sh" : "mv");
    if (habit == IN_PLACE || habit == AGENT) {
        put(t->w, process, "temporary", text);
        move(t->w, process, "temporary", name);
    } else {
        put(t->w, process, name, text);
    }
}

/* Rewords or deletes the note, or adds one after it. Returns whether the page has room as before.
 */
static gboolean edit_line(struct trial *t, enum habit habit, const char *line, guint number,
                          GString *out)
{
    gboolean is_there = GPOINTER_TO_UINT(g_hash_table_lookup(t->pages, line)) == number;
    /* Without a read of its own, a writer that deletes a new line may as well never have seen it.
     */
    guint choice = pick(t, habit == FILTER ? 3 : 4);
    char *added =
        choice == 0 ? new_note(t) : g_strdup_printf("%.40s %08x", line, g_rand_int(t->rand));

    if (choice == 0)
        g_string_append_printf(out, "%s\n", line);
    else
        g_hash_table_remove(t->notes, line);
    if (choice == 3) {
        g_free(added);
        return TRUE;
    }
    g_string_append_printf(out, "%s\n", added);
    g_hash_table_add(t->notes, added);
    return choice > 0 && is_there;
}

static gboolean write_page(struct trial *t, enum habit habit, guint number)
{
    struct draft *draft = &t->writers[habit].drafts[number];
    g_auto(GStrv) lines = g_strsplit(draft->text, "\n", -1);
    g_autoptr(GString) text = g_string_new(NULL);
    guint odds = pick(t, 8) ? 12 : 1;
    gboolean still = TRUE;

    for (char **line = lines; line[0] && line[1]; line++) {
        if (is_note(*line) && pick(t, odds) == 0)
            still &= edit_line(t, habit, *line, number, text);
        else
            g_string_append_printf(text, "%s\n", *line);
    }
    save_page(t, habit, number, text->str);
    g_free(draft->text);
    draft->text = habit == EDITOR || habit == AGENT ? g_strdup(text->str) : NULL;
    t->unmoved_edits += still;
    return still;
}

static void pass_time(struct trial *t)
{
    static const gint64 waits[] = {SECOND / 2, 3 * SECOND, 11 * SECOND, 11 * MINUTE, 40 * DAY};

    if (pick(t, 10) == 0)
        t->w->now -= 60 * MINUTE;
    else
        world_wait(t->w, waits[pick(t, G_N_ELEMENTS(waits))]);
}

static void change_topic(struct trial *t)
{
    const char *name = world_keep(t->w, g_strdup_printf("t%u.md", pick(t, 40)));
    struct caller *caller = world_named(t->w, "topics", NULL);

    if (exists(t->w, caller, name))
        erase(t->w, caller, name);
    else
        put(t->w, caller, name, "A fact.\n");
}

static void append_note(struct trial *t)
{
    char *note = new_note(t);

    append(t->w, world_named(t->w, "appender", NULL), "MEMORY.md",
           world_keep(t->w, g_strconcat(note, "\n", NULL)));
    g_hash_table_add(t->notes, note);
}

/* Returns whether the step may move no line. */
static gboolean take_step(struct trial *t)
{
    enum habit habit = pick(t, HABITS);
    guint number = 1 + pick(t, 4), choice = pick(t, 40);

    if (choice < 6)
        pass_time(t);
    else if (choice == 6)
        world_restart(t->w);
    else if (choice < 9)
        change_topic(t);
    else if (choice < 11)
        append_note(t);
    else if (choice < 18 || !t->writers[habit].drafts[number].text)
        read_page(t, habit, number);
    else
        return write_page(t, habit, number);
    return choice < 6 || choice >= 11;
}

static void start(struct trial *t)
{
    g_autoptr(GString) text = g_string_new(NULL);
    gboolean has_sections = t->seed % 2;

    t->w->settings.index_lines = INDEX_LINES;
    world_restart(t->w);
    for (guint i = 0; i < 150; i++) {
        char *note = new_note(t);

        if (has_sections && i % 10 == 0)
            g_string_append_printf(text, "\n## Subject %u\n", i / 10);
        g_string_append_printf(text, "%s\n", note);
        g_hash_table_add(t->notes, note);
    }
    adopt(t->w, "MEMORY.md", text->str, t->w->now);
    finish_adopting(t->w);
    for (enum habit habit = 0; habit < HABITS; habit++)
        t->writers[habit].session = world_terminal(t->w, NULL);
    t->writers[EDITOR].session = world_run(t->w, t->writers[EDITOR].session, "vim");
    t->writers[AGENT].session = world_agent(t->w, "one", NULL);
    for (enum habit habit = 0; habit < HABITS; habit++)
        read_page(t, habit, 1);
    t->checker = world_run(t->w, world_named(t->w, "checker", NULL), "grep");
}

static void run(guint32 seed)
{
    struct trial t = {
        .w = world_new(NULL, FOLDER_MEMORY),
        .rand = g_rand_new_with_seed(seed),
        .seed = seed,
        .notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .pages = g_hash_table_new(g_str_hash, g_str_equal),
    };

    start(&t);
    check(&t, FALSE);
    for (t.step = 1; t.step <= STEPS; t.step++)
        check(&t, take_step(&t));
    assert_true(t.unmoved_edits > 0);
    for (enum habit habit = 0; habit < HABITS; habit++)
        for (guint number = 1; number <= MAX_PAGES; number++)
            g_free(t.writers[habit].drafts[number].text);
    g_hash_table_unref(t.pages);
    g_hash_table_unref(t.notes);
    g_rand_free(t.rand);
    world_free(t.w);
}

static void an_edit_changes_just_its_lines_and_moves_no_other(void **state G_GNUC_UNUSED)
{
    const char *runs = g_getenv("BATONFS_MODEL_RUNS");

    for (guint32 seed = 1; seed <= (runs ? g_ascii_strtoull(runs, NULL, 10) : RUNS); seed++)
        run(seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_changes_just_its_lines_and_moves_no_other),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
