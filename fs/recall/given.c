#include "fs/recall/given.h"

#include "fs/baton/format/journal.h"
#include "fs/memory/format/markers.h"
#include "store/text/items.h"
#include "store/text/utf8.h"

/* No client shows a model more of a file. */
#define MAX_TEXT_BYTES ((gsize)256 << 10)

/* Of all sessions together. One that has ended may be resumed, and a named one never ends. */
#define KEPT_TEXTS 8192

static void end_word(GByteArray *sketch, guint32 *sum)
{
    guint8 hash[] = {(guint8)(*sum ^ *sum >> 16), (guint8)(*sum >> 8 ^ *sum >> 24)};

    if (*sum != TEXT_CHECKSUM_START)
        g_byte_array_append(sketch, hash, sizeof hash);
    *sum = TEXT_CHECKSUM_START;
}

static void add_words(GByteArray *sketch, struct line text)
{
    guint32 sum = TEXT_CHECKSUM_START;

    for (const char *at = text.text, *end = at + text.size; at < end;) {
        gsize size = 0;

        /* Bit 5 makes a letter small, and leaves a digit as it is. */
        for (; at < end && g_ascii_isalnum(*at); at++, size++)
            sum = sum * 31 + (guint32)(*at | 0x20);
        /* Other scripts may have no spaces, so each of their letters is a word. */
        if (size == 0 && (guchar)*at >= 0x80 && g_unichar_isalnum(g_utf8_get_char(at)))
            sum = g_utf8_get_char(at);
        if (size == 0)
            at = g_utf8_next_char(at);
        end_word(sketch, &sum);
    }
}

static guint32 checksum_of(GBytes *bytes)
{
    gsize size;
    const char *data = bytes_data(bytes, &size);

    return text_checksum(TEXT_CHECKSUM_START, data, size);
}

GBytes *given_sketch(GBytes *text)
{
    g_autoptr(GBytes) start =
        g_bytes_new_from_bytes(text, 0, MIN(g_bytes_get_size(text), MAX_TEXT_BYTES));
    g_autoptr(GBytes) decoded = text_decode(start, NULL);
    g_autoptr(GArray) lines = lines_split(decoded);
    GByteArray *sketch = g_byte_array_new();

    /* The index's line for a page names its subjects, which is not to give them. */
    for (guint i = 0; i < lines->len; i++)
        if (markers_wording(*lines_at(lines, i)) != INDEX_WORDING_PAGE_LINK)
            add_words(sketch, *lines_at(lines, i));
    return g_byte_array_free_to_bytes(sketch);
}

gboolean given_note(struct db *db, struct db_conversation conversation, GBytes *text,
                    const char *import, GError **error)
{
    g_autoptr(GBytes) sketch = given_sketch(text);
    /* An import takes the place of the one before, and a text that is read again is kept once. */
    gint64 key = import ? -(gint64)g_str_hash(import) : checksum_of(sketch);

    return g_bytes_get_size(sketch) == 0 ||
           db_given_put(db, conversation, key, import != NULL, sketch, error);
}

/* A lesson or a decision is quoted, and was written, without the bullet and stamp that it has. */
static GBytes *sketch_of_line(struct line line)
{
    struct line item = items_skip_bullet(line);
    g_autofree char *text = g_strndup(item.text, item.size);
    const char *words = journal_words(text);
    GByteArray *sketch = g_byte_array_new();

    add_words(sketch, (struct line){words, strlen(words)});
    return g_byte_array_free_to_bytes(sketch);
}

gboolean given_has(struct db *db, struct db_conversation conversation, GBytes *also,
                   const char *passage, gboolean *has, GError **error)
{
    g_autoptr(GBytes) text = g_bytes_new_static(passage, strlen(passage));
    g_autoptr(GArray) lines = lines_split(text);

    *has = TRUE;
    for (guint i = 0; i < lines->len && *has; i++) {
        g_autoptr(GBytes) sketch = sketch_of_line(*lines_at(lines, i));
        gsize size;
        const char *words = bytes_data(sketch, &size);

        if (!memmem(bytes_data(also, NULL), g_bytes_get_size(also), words, size) &&
            !db_given_has(db, conversation, sketch, has, error))
            return FALSE;
    }
    return TRUE;
}

gboolean given_note_read(const struct tree_call *call, struct tree_reading *reading, GError **error)
{
    struct db_conversation own = {call->caller->session_id, ""};
    enum read_kind kind = caller_read_kind(call->caller, reading->flags);
    gboolean is_import = kind == READ_AUTOMATIC && (reading->item.stat.nature == TREE_PERSONAL ||
                                                    g_str_equal(reading->path, INDEX_NAME));

    return call_settings(call)->recall_off || kind == READ_PROBE ||
           given_note(call_db(call), own, reading->item.bytes, is_import ? reading->path : NULL,
                      error);
}

gboolean given_note_write(const struct tree_call *call, GBytes *written, GError **error)
{
    struct db_conversation own = {call->caller->session_id, ""};

    return call_settings(call)->recall_off || given_note(call_db(call), own, written, NULL, error);
}

gboolean given_prune(struct tree *tree, G_GNUC_UNUSED gint64 now, GError **error)
{
    return db_given_prune(tree->db, KEPT_TEXTS, error);
}
