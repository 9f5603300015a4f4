#include "support/index_folder.h"

#include "store/text/lines.h"
#include "store/text/utf8.h"

static gboolean is_deleted(const char *path, gpointer deleted)
{
    return g_hash_table_contains(deleted, path);
}

struct folder *folder_new(const char *notes)
{
    g_autoptr(GBytes) text = bytes_from_text(notes);
    struct folder *folder = g_new0(struct folder, 1);

    folder->deleted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    folder->source = (struct index_source){
        .topics = g_array_new(FALSE, FALSE, sizeof(struct index_topic)),
        .taken = g_hash_table_new(NULL, NULL),
        .notices = g_ptr_array_new_with_free_func(g_free),
        .mark = FOLDER_MARK,
        .max_lines = 200,
        .max_chars = 25000,
        .is_deleted = is_deleted,
        .data = folder->deleted,
    };
    g_array_set_clear_func(folder->source.topics, (GDestroyNotify)index_topic_clear);
    folder_set_notes(folder, notes_new(text, NULL, 0));
    return folder;
}

void folder_free(struct folder *folder)
{
    g_clear_pointer(&folder->pages, g_ptr_array_unref);
    g_ptr_array_unref(folder->source.notices);
    g_hash_table_unref(folder->source.taken);
    g_hash_table_unref(folder->deleted);
    g_array_unref(folder->source.topics);
    notes_free(folder->notes);
    g_free(folder);
}

struct index_topic *folder_add_topic(struct folder *folder, const char *path)
{
    GArray *topics = folder->source.topics;
    g_autofree char *name = g_strndup(path, strlen(path) - strlen(".md"));
    struct index_topic topic = {.mtime = ++folder->clock};
    guint at;

    index_topic_init(&topic, path, name, "about it");
    index_topics_find(topics, path, &at);
    g_array_insert_val(topics, at, topic);
    g_hash_table_remove(folder->deleted, path);
    return &g_array_index(topics, struct index_topic, at);
}

void folder_delete_topic(struct folder *folder, const char *path)
{
    GArray *topics = folder->source.topics;

    g_hash_table_add(folder->deleted, g_strdup(path));
    for (guint i = 0; i < topics->len; i++) {
        if (strcmp(g_array_index(topics, struct index_topic, i).path, path) == 0) {
            g_array_remove_index(topics, i);
            return;
        }
    }
}

void folder_set_notes(struct folder *folder, struct notes *notes)
{
    notes_free(folder->notes);
    folder->source.notes = folder->notes = notes;
}

void folder_render(struct folder *folder)
{
    g_autoptr(GArray) lines = NULL;
    const struct index_page *index;
    const char *text;
    gsize size;

    g_clear_pointer(&folder->pages, g_ptr_array_unref);
    folder->pages = index_render(&folder->source, NULL);
    index = folder->pages->pdata[0];
    lines = lines_split(index->text);
    text = bytes_data(index->text, &size);
    assert_int_equal(index->number, 1);
    assert_true(lines->len <= folder->source.max_lines);
    assert_true(text_utf16_length(text, size) <= folder->source.max_chars);
}

char *folder_read(struct folder *folder, guint number)
{
    folder_render(folder);
    for (guint i = 0; i < folder->pages->len; i++) {
        const struct index_page *page = folder->pages->pdata[i];

        if (page->number == number)
            return bytes_to_text(page->text);
    }
    fail_msg("there is no page %u", number);
    return NULL;
}

char *folder_read_all(struct folder *folder)
{
    GString *all = g_string_new(NULL);

    folder_render(folder);
    for (guint i = 0; i < folder->pages->len; i++) {
        const struct index_page *page = folder->pages->pdata[i];
        g_autofree char *text = bytes_to_text(page->text);

        line_append(all, (struct line){text, strlen(text)});
    }
    return g_string_free(all, FALSE);
}

static void apply(struct folder *folder, guint number, const char *base, gboolean seen,
                  const char *written)
{
    g_autoptr(GBytes) base_bytes = bytes_from_text(base);
    g_autoptr(GBytes) written_bytes = bytes_from_text(written);
    struct notes_edit edit = {
        .base = base_bytes,
        .base_was_seen = seen,
        .written = written_bytes,
        .page = number,
        .now = ++folder->clock,
    };

    folder_render(folder);
    edit.pages = folder->pages;
    folder_set_notes(folder, notes_apply(folder->notes, &edit));
}

void folder_write(struct folder *folder, guint number, const char *base, const char *written)
{
    apply(folder, number, base, TRUE, written);
}

void folder_write_blindly(struct folder *folder, guint number, const char *written)
{
    g_autofree char *shown = folder_read(folder, number);

    apply(folder, number, shown, FALSE, written);
}

void folder_edit(struct folder *folder, guint number, const char *old, const char *new)
{
    g_autofree char *base = folder_read(folder, number);
    g_autofree char *written = folder_text_replace(base, old, new);

    folder_write(folder, number, base, written);
}

void folder_assert_assembles(struct folder *folder)
{
    g_autofree char *notes = bytes_to_text(folder->notes->text);
    g_autoptr(GBytes) assembled = NULL;

    folder_render(folder);
    assembled = index_assemble(folder->pages);
    assert_bytes_equal(assembled, notes);
}

char *folder_sample_notes(guint sections, guint items)
{
    GString *text = g_string_new(NULL);

    for (guint section = 0; section < sections; section++) {
        g_string_append_printf(text, "## Section %u\n", section);
        for (guint item = 0; item < items; item++)
            g_string_append_printf(text, "- fact %u.%u\n", section, item);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

char *folder_text_replace(const char *text, const char *old, const char *new)
{
    GString *result = g_string_new(text);

    assert_contains(text, old);
    g_string_replace(result, old, new, 1);
    return g_string_free(result, FALSE);
}

guint folder_text_count(const char *text, const char *part)
{
    const char *end = text + strlen(text);
    guint count = 0;

    for (; (text = memmem(text, (gsize)(end - text), part, strlen(part))); text++)
        count++;
    return count;
}
