/* Seeded random folders and edits. Every fact has a token of its own, such as "{17}". */
#include "support/index_folder.h"

#include "store/text/lines.h"

#define SEEDS 30
#define STEPS 20

struct trial {
    GRand *rand;
    struct folder *folder;
    GArray *alive; /* gboolean for each token */
    guint paths;
};

static guint pick(struct trial *trial, guint count)
{
    return (guint)g_rand_int_range(trial->rand, 0, (gint32)count);
}

static void append_fact(struct trial *trial, GString *out, const char *before, const char *after)
{
    const gboolean alive = TRUE;

    g_string_append_printf(out, "%s{%u}%s", before, trial->alive->len, after);
    g_array_append_val(trial->alive, alive);
}

static void append_entry(struct trial *trial, GString *out)
{
    static const char *const shapes[][2] = {
        {"- ", "\n"},
        {"- ", "\n"},
        {"- ", " 记𠮷\xff\r\n"},
        {"- ", "\n  wrapped\n  - nested\n"},
        {"- ", "\n- same\n\n"},
        {"- ", " <!-- pin -->\n"},
        {"prose ", "\n\n"},
        {"# ", "\n"},
        {"## ", "\n\n"},
        {"\n### ", " (continued)\n"},
        {"\nunderlined ", "\n---\n"},
        {"```\n# ", "\n\nsame\n```\n"},
        {"\n| a |\n|---|\n| ", " |\n\n"},
    };
    guint shape = pick(trial, G_N_ELEMENTS(shapes));

    if (pick(trial, 30) == 0)
        g_string_append_printf(out, "long %0*d\n\n", (int)pick(trial, 3000), 0);
    if (pick(trial, 10) == 0 && trial->paths > 0)
        g_string_append_printf(out, "- [link](t%u.md) — hook\n", pick(trial, trial->paths));
    append_fact(trial, out, shapes[shape][0], shapes[shape][1]);
}

static void add_topic(struct trial *trial)
{
    g_autofree char *path = g_strdup_printf("t%u.md", trial->paths++);
    struct index_topic *topic = folder_add_topic(trial->folder, path);

    topic->pinned = pick(trial, 20) == 0;
    topic->personal = pick(trial, 10) == 0;
}

static void trial_init(struct trial *trial, guint32 seed)
{
    g_autoptr(GString) text = g_string_new(seed % 3 ? "" : "---\nkey: value\n---\n");

    *trial = (struct trial){g_rand_new_with_seed(seed), folder_new(""),
                            g_array_new(FALSE, FALSE, sizeof(gboolean)), 0};
    trial->folder->source.max_lines = INDEX_MIN_LINES + pick(trial, 3) * 50;
    trial->folder->source.max_chars = INDEX_MIN_CHARS + pick(trial, 3) * 4000;
    for (guint count = pick(trial, 40); count > 0; count--)
        add_topic(trial);
    for (guint count = pick(trial, 150); count > 0; count--)
        append_entry(trial, text);
    if (seed % 2)
        append_fact(trial, text, "- ", "");
    folder_write_blindly(trial->folder, 1, text->str);
}

static void trial_finish(struct trial *trial)
{
    g_array_unref(trial->alive);
    folder_free(trial->folder);
    g_rand_free(trial->rand);
}

/* Deletes some lines of a page and adds others, anywhere, generated text included. */
static void edit_page(struct trial *trial, const struct index_page *page)
{
    g_autoptr(GArray) lines = lines_split(page->text);
    g_autofree char *base = bytes_to_text(page->text);
    g_autoptr(GString) written = g_string_new(NULL);

    for (guint i = 0; i < lines->len; i++) {
        struct line line = *lines_at(lines, i);
        gboolean is_fact = line.size > 3 && memcmp(line.text, "- {", 3) == 0;

        if (is_fact && pick(trial, 15) == 0)
            g_array_index(trial->alive, gboolean, g_ascii_strtoull(line.text + 3, NULL, 10)) =
                FALSE;
        else
            line_append(written, line);
        if (pick(trial, 25) == 0) {
            line_append(written, (struct line){"", 0});
            append_fact(trial, written, "- ", "\n");
        }
    }
    folder_write(trial->folder, page->number, base, written->str);
}

static void change_topics(struct trial *trial)
{
    struct folder *folder = trial->folder;
    GArray *topics = folder->source.topics;
    g_autofree char *from = NULL, *to = g_strdup_printf("t%u.md", trial->paths);

    if (topics->len > 0)
        from = g_strdup(g_array_index(topics, struct index_topic, pick(trial, topics->len)).path);
    add_topic(trial);
    if (from && pick(trial, 2))
        folder_set_notes(folder, notes_follow_rename(folder->notes, from, to));
    if (from)
        folder_delete_topic(folder, from);
}

static void assert_each_fact_once(struct trial *trial, const char *text)
{
    g_autofree guint *counts = g_new0(guint, trial->alive->len + 1);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++) {
        assert_false(g_str_has_prefix(*line, "- [t") || g_str_has_prefix(*line, "- [MEMORY"));
        assert_lacks(*line, "batonfs");
        if (strchr(*line, '{'))
            counts[g_ascii_strtoull(strchr(*line, '{') + 1, NULL, 10)]++;
    }
    for (guint i = 0; i < trial->alive->len; i++)
        assert_int_equal(counts[i], g_array_index(trial->alive, gboolean, i));
}

static void assert_pages_written_back_change_nothing(struct folder *folder)
{
    for (guint i = 0; i < folder->pages->len; i++) {
        const struct index_page *page = folder->pages->pdata[i];
        struct notes_edit edit = {page->text,    i % 2,        page->text,
                                  folder->pages, page->number, .now = -1};
        g_autoptr(Notes) notes = notes_apply(folder->notes, &edit);

        assert_true(g_bytes_equal(notes->text, folder->notes->text));
        for (guint line = 0; line < notes->times->len; line++)
            assert_int_equal(g_array_index(notes->times, gint64, line),
                             g_array_index(folder->notes->times, gint64, line));
    }
}

static void edits_keep_every_fact_exactly_once(void **state)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GPtrArray) read = NULL;
        struct trial trial;

        trial_init(&trial, seed);
        for (guint step = 0; step < STEPS; step++) {
            g_autoptr(GBytes) assembled = NULL;
            g_autofree char *text = NULL;

            folder_render(trial.folder);
            assembled = index_assemble(trial.folder->pages);
            text = bytes_to_text(assembled);
            assert_each_fact_once(&trial, text);
            if (step % 5 == 0)
                assert_pages_written_back_change_nothing(trial.folder);

            /* Now and then a writer goes on from what it read some steps ago. */
            if (!read || pick(&trial, 3) > 0) {
                g_clear_pointer(&read, g_ptr_array_unref);
                read = g_ptr_array_ref(trial.folder->pages);
            }
            if (pick(&trial, 4) == 0)
                change_topics(&trial);
            else
                edit_page(&trial, read->pdata[pick(&trial, read->len)]);
        }
        g_hash_table_remove_all(trial.folder->deleted);
        folder_assert_assembles(trial.folder);
        trial_finish(&trial);
    }
}

static void files_copied_in_any_order_end_in_the_same_notes(void **state)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(Folder) copy = folder_new("");
        g_autoptr(GPtrArray) arrived = index_pages_new();
        struct trial trial;
        GPtrArray *left;

        trial_init(&trial, seed);
        folder_assert_assembles(trial.folder);
        for (left = trial.folder->pages; left->len > 0;) {
            g_autoptr(GBytes) before = index_assemble(arrived);
            g_autoptr(GBytes) after = NULL;
            g_autofree char *base = bytes_to_text(before), *written = NULL;

            g_ptr_array_add(arrived, g_ptr_array_steal_index(left, pick(&trial, left->len)));
            after = index_assemble(arrived);
            written = bytes_to_text(after);
            folder_write(copy, 0, base, written);
        }
        assert_true(g_bytes_equal(copy->notes->text, trial.folder->notes->text));
        trial_finish(&trial);
    }
}

static void writing_the_notes_over_their_index_changes_nothing(void **state)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autofree char *notes = NULL;
        struct trial trial;

        trial_init(&trial, seed);
        notes = bytes_to_text(trial.folder->notes->text);
        folder_write_blindly(trial.folder, 1, notes);
        assert_bytes_equal(trial.folder->notes->text, notes);
        trial_finish(&trial);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_keep_every_fact_exactly_once),
        cmocka_unit_test(files_copied_in_any_order_end_in_the_same_notes),
        cmocka_unit_test(writing_the_notes_over_their_index_changes_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
