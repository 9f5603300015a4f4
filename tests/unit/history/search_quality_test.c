/*
 * How often a search puts the note that answers a question first, and among its first five hits,
 * beside stock FTS5 on whole files. All projects' notes are searched together.
 */
#include <sqlite3.h>

#include "fs/history/search.h"
#include "support/notes.h"
#include "support/project.h"

#define FIRST_PERCENT 72
#define IN_FIVE_PERCENT 86

struct tally {
    guint asked, first, in_five;
};

/* `place` counts from 1, and is 0 for none among the first five. */
static void count(struct tally *tally, guint place)
{
    tally->asked++;
    tally->first += place == 1;
    tally->in_five += place > 0;
}

static void report(const char *name, struct tally tally)
{
    print_message("%-10s %u questions: %.1f%% first, %.1f%% in the first five\n", name, tally.asked,
                  100.0 * tally.first / tally.asked, 100.0 * tally.in_five / tally.asked);
}

static void store_notes(struct world *w, GPtrArray *notes)
{
    for (guint i = 0; i < notes->len; i++) {
        const struct sample_note *note = notes->pdata[i];

        (note->is_handoff ? go_to_handoffs : go_to_memory)(w);
        put(w, named(w, note->name), note->name, note->text->str);
    }
    world_wait(w, MINUTE);
}

static guint our_place(struct world *w, const char *question, const char *name)
{
    for (gboolean complete = FALSE; !complete;)
        assert_true(search_catch_up(w->tree, &complete, NULL));

    g_autoptr(SearchResults) results = search_tree(
        w->tree, (struct tree_call){NULL, named(w, "reader"), w->now}, question, FALSE, NULL, NULL);

    assert_non_null(results);
    assert_false(results->behind);
    for (guint i = 0; i < MIN(results->best->len, 5); i++)
        if (g_str_equal(path_name(g_array_index(results->best, struct search_result, i).path),
                        name))
            return i + 1;
    return 0;
}

static void run_sql(sqlite3 *stock, char *sql)
{
    assert_int_equal(sqlite3_exec(stock, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_free(sql);
}

static sqlite3 *stock_new(GPtrArray *notes)
{
    sqlite3 *stock;

    assert_int_equal(sqlite3_open(":memory:", &stock), SQLITE_OK);
    run_sql(stock, sqlite3_mprintf("CREATE VIRTUAL TABLE note USING fts5"
                                   " (name, text, tokenize = 'porter unicode61')"));
    for (guint i = 0; i < notes->len; i++) {
        const struct sample_note *note = notes->pdata[i];

        run_sql(stock,
                sqlite3_mprintf("INSERT INTO note VALUES (%Q, %Q)", note->name, note->text->str));
    }
    return stock;
}

static guint stock_place(sqlite3 *stock, const char *question, const char *name)
{
    g_auto(GStrv) words = g_regex_split_simple("\\W+", question, 0, 0);
    g_autofree char *joined = g_strjoinv("\" OR \"", words);
    char *sql = sqlite3_mprintf(
        "SELECT name FROM note WHERE note MATCH '\"%q\"' ORDER BY bm25(note) LIMIT 5", joined);
    sqlite3_stmt *statement;
    guint place = 0;

    assert_int_equal(sqlite3_prepare_v2(stock, sql, -1, &statement, NULL), SQLITE_OK);
    for (guint i = 1; place == 0 && sqlite3_step(statement) == SQLITE_ROW; i++)
        if (g_str_equal(sqlite3_column_text(statement, 0), name))
            place = i;
    assert_int_equal(sqlite3_finalize(statement), SQLITE_OK);
    sqlite3_free(sql);
    return place;
}

static void questions_find_their_notes_at_least_as_well_as_with_stock_fts5(void **state)
{
    struct world *w = *state;
    g_autoptr(GPtrArray) notes = sample_notes();
    sqlite3 *stock = stock_new(notes);
    struct tally ours = {0}, theirs = {0};

    store_notes(w, notes);
    for (guint i = 0; i < notes->len; i++) {
        const struct sample_note *note = notes->pdata[i];

        for (guint j = 0; j < note->questions->len; j++) {
            count(&ours, our_place(w, note->questions->pdata[j], note->name));
            count(&theirs, stock_place(stock, note->questions->pdata[j], note->name));
        }
    }
    sqlite3_close(stock);
    report("batonfs", ours);
    report("stock FTS5", theirs);
    assert_true(ours.asked >= 300);
    assert_true(ours.first * 100 >= ours.asked * FIRST_PERCENT);
    assert_true(ours.in_five * 100 >= ours.asked * IN_FIVE_PERCENT);
    assert_true(ours.first >= theirs.first);
    assert_true(ours.in_five >= theirs.in_five);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(questions_find_their_notes_at_least_as_well_as_with_stock_fts5),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
