#include "support/notes.h"

#include "test.h"

static void note_free(gpointer data)
{
    struct sample_note *note = data;

    g_free(note->project);
    g_free(note->name);
    g_string_free(note->text, TRUE);
    g_ptr_array_unref(note->questions);
    g_free(note);
}

static struct sample_note *note_new(const char *project, const char *path)
{
    struct sample_note *note = g_new(struct sample_note, 1);

    note->project = g_strdup(project);
    note->name = g_path_get_basename(path);
    note->is_handoff = g_str_has_prefix(path, "handoffs/");
    note->text = g_string_new(NULL);
    note->questions = g_ptr_array_new_with_free_func(g_free);
    return note;
}

static void read_project(GPtrArray *notes, const char *project)
{
    g_autofree char *path = g_strdup_printf("%s/%s.txt", NOTES_DIR, project);
    g_autofree char *text = NULL;

    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_true(g_str_has_prefix(text, "=== "));

    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "=== ")) {
            g_ptr_array_add(notes, note_new(project, *line + 4));
            continue;
        }

        struct sample_note *note = notes->pdata[notes->len - 1];
        if (g_str_has_prefix(*line, "??? "))
            g_ptr_array_add(note->questions, g_strdup(*line + 4));
        else
            g_string_append_printf(note->text, "%s\n", *line);
    }
}

GPtrArray *sample_notes(void)
{
    static const char *const projects[] = {"forecast", "gateway", "ledger",
                                           "platform", "sensor",  "shop"};
    GPtrArray *notes = g_ptr_array_new_with_free_func(note_free);

    for (gsize i = 0; i < G_N_ELEMENTS(projects); i++)
        read_project(notes, projects[i]);
    return notes;
}
