/*
 * The index keeps to its limits, its pages give back the notes, and saving it unchanged changes
 * none. Parts: the notes, an edit of the index, a topic's description.
 */
#include "fs/memory/format/index.h"
#include "fuzz.h"
#include "store/text/lines.h"
#include "store/text/utf8.h"

static GPtrArray *render(const struct notes *notes, char *description)
{
    g_autoptr(GArray) topics = g_array_new(FALSE, TRUE, sizeof(struct index_topic));
    struct index_source source = {
        .notes = notes,
        .topics = g_array_set_size(topics, 1),
        .mark = "0c1d2e3f",
        .max_lines = INDEX_MIN_LINES,
        .max_chars = INDEX_MIN_CHARS,
    };

    g_array_set_clear_func(topics, (GDestroyNotify)index_topic_clear);
    index_topic_init(&g_array_index(topics, struct index_topic, 0), "a topic.md", "topic",
                     description);
    return index_render(&source, NULL);
}

static GBytes *front(GPtrArray *pages)
{
    return ((const struct index_page *)pages->pdata[0])->text;
}

static struct notes *save(const struct notes *notes, GPtrArray *pages, GBytes *written)
{
    struct notes_edit edit = {
        .base = front(pages), .base_was_seen = TRUE, .written = written, .pages = pages, .page = 1};

    return notes_apply(notes, &edit);
}

/* Such a page, which takes NULs or stray marks in the notes, is converted when it comes back. */
static gboolean passes_for_utf16(GPtrArray *pages)
{
    for (guint i = 0; i < pages->len; i++)
        if (text_is_utf16(((const struct index_page *)pages->pdata[i])->text))
            return TRUE;
    return FALSE;
}

/* Returns the pages. */
static GPtrArray *check_notes(const struct notes *notes, char *description)
{
    GPtrArray *pages = render(notes, description);
    g_autoptr(GArray) lines = lines_split(front(pages));
    g_autoptr(GBytes) assembled = index_assemble(pages);
    g_autoptr(Notes) saved = save(notes, pages, front(pages));
    gsize size;
    const char *text = bytes_data(front(pages), &size);

    g_assert_cmpuint(lines->len, <=, INDEX_MIN_LINES);
    g_assert_cmpuint(text_utf16_length(text, size), <=, INDEX_MIN_CHARS);
    if (!passes_for_utf16(pages)) {
        fuzz_assert_equal(assembled, notes->text);
        fuzz_assert_equal(saved->text, notes->text);
    }
    return pages;
}

void fuzz_one(GBytes *input)
{
    g_autoptr(GBytes) text = fuzz_part(input, 0);
    g_autoptr(GBytes) written = fuzz_part(input, 1);
    g_autofree char *description = fuzz_part_text(input, 2);
    g_autoptr(GBytes) empty = bytes_from_text("");
    g_autoptr(Notes) none = notes_new(empty, NULL, 0);
    g_autoptr(Notes) notes = notes_replace(none, text, 0);
    g_autoptr(GPtrArray) pages = check_notes(notes, description);
    g_autoptr(Notes) edited = save(notes, pages, written);

    g_ptr_array_unref(check_notes(edited, description));
}
