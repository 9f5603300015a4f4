#include "fs/history/gone_files.h"

#include "fs/handoffs/format/outline.h"
#include "store/base/bytes.h"
#include "store/base/path.h"
#include "store/text/utf8.h"
#include "store/text/wording.h"

#define MAX_REMARKED_FILES 3

/* Small enough that outline_file_names() leaves none out. */
#define PIECE_BYTES 1024

/* A note may give whole paths, in this worktree or in the main one. */
static char *from_root(const struct repo_query *repo_query, const char *name)
{
    g_autofree char *whole = g_str_has_prefix(name, "~/")
                                 ? g_strconcat(g_get_home_dir(), name + 1, NULL)
                                 : g_strdup(name);
    const char *inside = path_below(whole, repo_query->root);

    if (!inside)
        inside = path_below(whole, repo_query->main_root);
    return g_strdup(inside ? inside : name);
}

/* Such a link leads to another note, whatever the repository once had by that name. */
static gboolean is_link_to_note(const char *piece, const char *name)
{
    g_autofree char *link = path_is_markdown(name) ? g_strconcat("](", name, NULL) : NULL;

    return link && strstr(piece, link);
}

static void add_names(GPtrArray *names, const struct repo_query *repo_query, GBytes *piece)
{
    g_autoptr(GPtrArray) found = outline_file_names(piece);
    g_autofree char *text = bytes_to_text(piece);

    for (guint i = 0; i < found->len; i++)
        if (!is_link_to_note(text, found->pdata[i]))
            g_ptr_array_add(names, from_root(repo_query, found->pdata[i]));
}

static GPtrArray *named_files(const struct repo_query *repo_query, GBytes *note)
{
    g_autoptr(GBytes) start =
        g_bytes_new_from_bytes(note, 0, MIN(g_bytes_get_size(note), GONE_FILES_MAX_BYTES));
    g_autoptr(GBytes) text = text_decode(start, NULL);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    gsize size;
    const char *data = bytes_data(text, &size);

    for (gsize first = 0, end; first < size; first = end) {
        for (end = MIN(first + PIECE_BYTES, size); end < size && data[end] != '\n';)
            end++;

        g_autoptr(GBytes) piece = g_bytes_new_from_bytes(text, first, end - first);
        add_names(names, repo_query, piece);
    }
    return names;
}

void gone_files_ask(struct repo_query *repo_query, gint64 key, GBytes *shown, GBytes *note)
{
    g_autoptr(GPtrArray) names = repo_query->head ? named_files(repo_query, shown) : NULL;

    if (!names || names->len == 0)
        return;

    GPtrArray *known = shown == note ? g_ptr_array_ref(names) : named_files(repo_query, note);
    g_ptr_array_add(repo_query->gone, gone_new(key, g_steal_pointer(&names), known));
}

char *gone_files_text(const struct gone *gone, guint most)
{
    static const char *const fates[] = {
        [GONE_RENAMED] = " is now ",
        [GONE_DELETED] = " has been deleted",
        [GONE_SOMEHOW] = " has been deleted or renamed",
    };

    if (!gone || gone->files->len == 0)
        return NULL;

    GString *out = g_string_new(NULL);
    for (guint i = 0; i < MIN(gone->files->len, most); i++) {
        const struct gone_file *file = &g_array_index(gone->files, struct gone_file, i);

        wording_name(g_string_append(out, i ? "; " : ""), file->path);
        wording_name(g_string_append(out, fates[file->fate]), file->now ? file->now : "");
    }
    if (gone->files->len > most)
        g_string_append_printf(out, "; and %u more", gone->files->len - most);
    return g_string_free(out, FALSE);
}

char *gone_files_remark(const struct repo_query *repo_query, gint64 key)
{
    return gone_files_text(repo_query_gone(repo_query, key), MAX_REMARKED_FILES);
}
