#include "fs/baton/format/journal_edit.h"

#include "fs/baton/format/decisions.h"
#include "store/base/bytes.h"
#include "store/base/error.h"
#include "store/text/items.h"
#include "store/text/regex.h"
#include "store/text/utf8.h"

/* Changed lines keep their order, so a line's new form is among the next few that were added. */
#define MAX_COMPARED 16
/* A change is looked for in the file with so many of the bytes beside it. */
#define CONTEXT 16

void journal_edit_clear(struct journal_edit *edit)
{
    g_clear_pointer(&edit->removed, g_ptr_array_unref);
    g_clear_pointer(&edit->added, g_ptr_array_unref);
}

/*
 * New entries come at the top. So where it is not known what the writer saw, only what stands below
 * an entry that it kept counts as removed.
 */
static void find_removed(struct journal_edit *edit, GBytes *view, gboolean was_seen,
                         GBytes *written)
{
    g_autoptr(GHashTable) staying = journal_lines(written);
    g_autoptr(GBytes) text = text_decode(view, NULL);
    g_autoptr(GArray) lines = lines_split(text);

    for (guint i = 0; i < lines->len; i++) {
        struct line line = items_skip_bullet(*lines_at(lines, i));
        g_autofree char *entry = g_strndup(line.text, line.size);
        gboolean is_entry = line.size > 0 && !line_heading_marks(*lines_at(lines, i));

        if (line.size > 0 && g_hash_table_contains(staying, entry)) {
            edit->is_edit = TRUE;
            was_seen |= is_entry;
        } else if (is_entry && was_seen) {
            g_ptr_array_add(edit->removed, g_steal_pointer(&entry));
        }
    }
    if (!edit->is_edit)
        g_ptr_array_set_size(edit->removed, 0);
}

void journal_edit_find(struct journal_edit *edit, GBytes *served, GBytes *current, GBytes *written)
{
    g_autoptr(GBytes) known = served ? bytes_join(current, served) : g_bytes_ref(current);

    *edit = (struct journal_edit){.removed = g_ptr_array_new_with_free_func(g_free),
                                  .added = journal_split(written, known)};
    find_removed(edit, served ? served : current, served != NULL, written);
}

gboolean journal_edit_check(const struct journal_edit *edit, const struct journal *journal,
                            GError **error)
{
    g_autoptr(GHashTable) removed = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < edit->removed->len; i++)
        g_hash_table_add(removed, edit->removed->pdata[i]);
    for (guint i = 0; i < journal->entries->len; i++) {
        const struct journal_entry *entry = journal->entries->pdata[i];

        if (!entry->is_kept && g_hash_table_contains(removed, entry->line))
            return failure(error, EPERM,
                           "an entry can only be changed in the file that it is quoted from (%s)",
                           entry->source);
    }
    return TRUE;
}

/* How many bytes two texts share at their starts, and after that at their ends. */
struct overlap {
    gsize start, end;
};

static struct overlap overlap_of(const char *one, const char *other)
{
    gsize one_size = strlen(one), other_size = strlen(other), most = MIN(one_size, other_size);
    struct overlap shared = {0};

    while (shared.start < most && one[shared.start] == other[shared.start])
        shared.start++;
    while (shared.start + shared.end < most &&
           one[one_size - shared.end - 1] == other[other_size - shared.end - 1])
        shared.end++;
    return shared;
}

/* 0 unless they have a decision's stamp in common, or half of the shorter one's words. */
static gsize resemblance(const char *old, const char *new)
{
    struct journal_entry stamp = {0};
    gsize stamp_size = (gsize)(journal_read_stamp(old, &stamp) - old);
    const char *old_words = journal_words(old), *new_words = journal_words(new);
    struct overlap shared = overlap_of(old_words, new_words);
    gsize size = shared.start + shared.end;

    if (stamp.number && strncmp(old, new, stamp_size) == 0)
        return G_MAXSIZE;
    return 2 * size >= MIN(strlen(old_words), strlen(new_words)) ? size : 0;
}

/* Takes from `added` the entry that `old` has become, if there is one. */
static char *take_successor(GPtrArray *added, const char *old)
{
    gsize best = 0;
    guint index = 0;

    for (guint i = 0; i < MIN(added->len, MAX_COMPARED); i++) {
        gsize score = resemblance(old, added->pdata[i]);

        if (score > best) {
            best = score;
            index = i;
        }
    }
    return best ? g_ptr_array_steal_index(added, index) : NULL;
}

/* Makes the change from `old` to `new` in `text`, if with so much context it has one place there.
 */
static gboolean patch_with(GString *text, const char *old, const char *new, gsize left, gsize right)
{
    struct overlap shared = overlap_of(old, new);
    gsize start = shared.start - MIN(shared.start, left);
    gsize end = shared.end - MIN(shared.end, right);
    g_autofree char *before = g_strndup(old + start, strlen(old) - start - end);
    g_autofree char *after = g_strndup(new + start, strlen(new) - start - end);
    const char *found = strstr(text->str, before);

    return found && !strstr(found + 1, before) && g_string_replace(text, before, after, 1) == 1;
}

/* On either side, the file may have a line end where the view has none. */
static gboolean patch(GString *text, const char *old, const char *new)
{
    return patch_with(text, old, new, CONTEXT, CONTEXT) || patch_with(text, old, new, CONTEXT, 0) ||
           patch_with(text, old, new, 0, CONTEXT);
}

struct editing {
    GArray *lines;       /* of the kept text; an entry's are replaced by its first */
    GStringChunk *texts; /* what they are replaced with */
    GHashTable *by_key;  /* arrays of the entries that say the same, newest first */
    GPtrArray *restated; /* decisions to add */
    guint last_number;
};

static void replace_entry(struct editing *e, const struct journal_entry *entry, const GString *text)
{
    for (guint i = entry->first; i < entry->end; i++)
        lines_at(e->lines, i)->size = 0;
    *lines_at(e->lines, entry->first) =
        (struct line){g_string_chunk_insert_len(e->texts, text->str, (gssize)text->len), text->len};
}

/* The view shows an entry as one line. The file keeps its wrapping, its code and its heading. */
static void change_entry(struct editing *e, const struct journal_entry *entry, const char *old,
                         const char *new)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = entry->first; i < entry->end; i++)
        line_append(text, *lines_at(e->lines, i));
    if (!patch(text, old, new))
        g_string_printf(text, "- %s\n", new);
    replace_entry(e, entry, text);
}

static void remove_entry(struct editing *e, const struct journal_entry *entry)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (entry->number && entry->number == e->last_number)
        decisions_append_removed(text, entry->number);
    replace_entry(e, entry, text);
}

/* A writer that edits its own last text again has not seen what decisions_restate() added. */
static char *key_of(const char *line)
{
    static struct regex added = {.pattern = "(?: \\(supersedes #\\w+\\))+$", .flags = G_REGEX_RAW};
    g_autofree char *words =
        g_regex_replace_literal(regex_get(&added), journal_words(line), -1, 0, "", 0, NULL);

    return journal_key(words ? words : line);
}

static GHashTable *group_by_key(const struct journal *journal)
{
    GHashTable *groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);

    for (guint i = 0; i < journal->entries->len; i++) {
        g_autofree char *key = key_of(((struct journal_entry *)journal->entries->pdata[i])->line);
        GPtrArray *group = g_hash_table_lookup(groups, key);

        if (!group) {
            group = g_ptr_array_new();
            g_hash_table_insert(groups, g_steal_pointer(&key), group);
        }
        g_ptr_array_add(group, journal->entries->pdata[i]);
    }
    return groups;
}

static gboolean has_line(gconstpointer entry, gconstpointer line)
{
    return g_str_equal(((const struct journal_entry *)entry)->line, line);
}

static void apply_one(struct editing *e, const char *old, GPtrArray *added)
{
    g_autofree char *key = key_of(old);
    GPtrArray *group = g_hash_table_lookup(e->by_key, key);
    guint index = 0;

    /* Someone else has changed or removed it meanwhile. */
    if (!group || group->len == 0)
        return;
    g_ptr_array_find_with_equal_func(group, old, has_line, &index);

    const struct journal_entry *entry = g_ptr_array_remove_index(group, index);
    g_autofree char *new = take_successor(added, old);
    if (!new)
        remove_entry(e, entry);
    else if (entry->number)
        g_ptr_array_add(e->restated, decisions_restate(new, entry));
    else
        change_entry(e, entry, old, new);
    /* The view hid these as repeats, and would show them next. */
    for (guint i = group->len; i-- > 0;)
        if (!((const struct journal_entry *)group->pdata[i])->number)
            remove_entry(e, g_ptr_array_remove_index(group, i));
}

GBytes *journal_edit_apply(struct journal_edit *edit, GBytes *kept)
{
    g_autoptr(Journal) journal = journal_new();

    journal->keeps_repeats = TRUE;
    journal_add_file(journal, kept, NULL, 0);
    decisions_settle(journal);

    g_autoptr(GArray) lines = lines_split(kept);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    g_autoptr(GHashTable) by_key = group_by_key(journal);
    struct editing e = {lines, texts, by_key, g_ptr_array_new(), decisions_last_number(kept)};
    for (guint i = 0; i < edit->removed->len; i++)
        apply_one(&e, edit->removed->pdata[i], edit->added);
    g_ptr_array_extend_and_steal(edit->added, e.restated);
    return journal_join(lines);
}
