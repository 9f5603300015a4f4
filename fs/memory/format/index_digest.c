/*
 * An index in a few lines, for a reader who is not in its folder. What is kept is chosen as the
 * front page is, and links name their topics by whole paths.
 */
#include "fs/memory/format/index_layout.h"
#include "fs/memory/format/markers.h"
#include "store/base/path.h"
#include "store/text/utf8.h"

struct digest {
    const struct index_content *content;
    const char *folder;
};

static char *locate(const char *target, gconstpointer data)
{
    const struct digest *digest = data;

    return index_content_topic(digest->content, target) ? path_join(digest->folder, target) : NULL;
}

static GString *word_notes(const struct digest *digest, const struct index_entry *entry)
{
    const struct markdown *markdown = digest->content->markdown;
    GString *text = g_string_new(NULL);

    for (guint i = entry->start; i < entry->end; i++) {
        struct line line = *lines_at(markdown->lines, i);
        guint flags = markdown_shape(markdown, i).flags;

        line = line_chomp(line_skip(line, text_mark_size(line.text, line.size)));
        if ((flags & MARKDOWN_FRONTMATTER) || markers_is_pin(line))
            continue;
        if (flags & MARKDOWN_CODE) {
            g_string_append_len(text, line.text, (gssize)line.size);
        } else {
            line_take_suffix(&line, " " INDEX_PIN);
            link_line_append_located(text, line, locate, digest);
        }
        g_string_append_c(text, '\n');
    }
    return text;
}

/* Without its last line end. NULL if it has no words, as a comment has none. */
static char *word_entry(const struct digest *digest, const struct index_entry *entry)
{
    g_autoptr(GString) text = word_notes(digest, entry);
    g_autofree char *words = markdown_plain_text(text->str, text->len);

    if (entry->generated)
        link_line_append_located(text, (struct line){entry->generated, strlen(entry->generated)},
                                 locate, digest);
    return entry->generated || *words ? g_strchomp(g_utf8_make_valid(text->str, (gssize)text->len))
                                      : NULL;
}

GPtrArray *index_render_digest(const struct index_source *source, const char *folder, gsize bytes,
                               guint *left_out)
{
    /* Only bytes count here, and no text has more lines than bytes. */
    struct index_size room = {bytes, bytes};
    g_autoptr(IndexContent) content = index_content_new(source, TRUE);
    g_autoptr(GArray) entries = index_entries_new(content, room);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *kept = g_ptr_array_new_with_free_func(g_free);
    struct digest digest = {content, folder};

    for (int at = 0; at < (int)entries->len; at++) {
        struct index_entry *entry = index_entry_at(entries, at);
        gboolean fits = index_size_fits(entry->size, room);
        char *text = fits ? word_entry(&digest, entry) : NULL;

        if (text)
            entry->size.chars = strlen(text) + 1;
        /* A heading is worth its room only for what is under it. */
        if ((fits && !text) || (entry->level > 0 && !entry->topic))
            entry->kind = INDEX_KIND_RETIRED;
        g_ptr_array_add(texts, text);
    }
    index_front_page_choose(entries, room, room);
    *left_out = 0;
    for (int at = 0; at < (int)entries->len; at++) {
        const struct index_entry *entry = index_entry_at(entries, at);

        if (!entry->in_front)
            *left_out += entry->kind != INDEX_KIND_RETIRED;
        else if (texts->pdata[at])
            g_ptr_array_add(kept, g_steal_pointer(&texts->pdata[at]));
    }
    return kept;
}
