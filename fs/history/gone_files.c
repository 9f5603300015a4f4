#include "fs/history/gone_files.h"

#include "fs/handoffs/format/outline.h"
#include "store/base/bytes.h"
#include "store/base/path.h"
#include "store/text/wording.h"

#define MAX_REMARKED_FILES 3

/* A note may give whole paths, in this worktree or in the main one. */
static GPtrArray *named_files(const struct repo_query *repo_query, GBytes *text)
{
    GPtrArray *names = outline_file_names(text);

    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        g_autofree char *expanded =
            g_str_has_prefix(name, "~/") ? g_strconcat(g_get_home_dir(), name + 1, NULL) : NULL;
        const char *whole = expanded ? expanded : name;
        const char *inside = path_below(whole, repo_query->root);

        if (!inside)
            inside = path_below(whole, repo_query->main_root);
        if (inside)
            text_replace((char **)&names->pdata[i], g_strdup(inside));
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
