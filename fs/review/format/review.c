#include "fs/review/format/review.h"

#include "store/base/path.h"
#include "store/text/lines.h"
#include "store/text/wording.h"

static const struct {
    const char *title, *advice;
} sections[REVIEW_LISTS] = {
    [REVIEW_DELETED] = {"Deleted in the last week", "The command under each brings it back."},
    [REVIEW_GONE] = {"Naming files that are gone",
                     "Put in the new name, or check whether the note still holds."},
    [REVIEW_SUPERSEDED] = {"Superseded",
                           "Each says so itself. Move it into archive/, or delete it."},
    [REVIEW_DUPLICATES] = {"Duplicates",
                           "Merge each group into one of its files, and delete the rest."},
    [REVIEW_UNREAD] =
        {"Never read",
         "Oldest first. Move into archive/ what no longer matters; search still finds it there."},
};

static void item_free(gpointer data)
{
    struct review_item *item = data;

    g_ptr_array_unref(item->paths);
    g_free(item->remark);
    g_free(item->restore);
    g_free(item);
}

struct review *review_new(const char *folder)
{
    struct review *review = g_new0(struct review, 1);

    review->folder = g_strdup(folder);
    for (int list = 0; list < REVIEW_LISTS; list++)
        review->lists[list] = g_ptr_array_new_with_free_func(item_free);
    review->start = g_array_new(FALSE, FALSE, sizeof(struct review_cost));
    return review;
}

void review_free(struct review *review)
{
    g_free(review->folder);
    for (int list = 0; list < REVIEW_LISTS; list++)
        g_ptr_array_unref(review->lists[list]);
    g_array_unref(review->start);
    g_free(review);
}

struct review_item *review_add(struct review *review, enum review_list list, const char *path)
{
    struct review_item *item = g_new0(struct review_item, 1);

    item->paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(item->paths, g_strdup(path));
    g_ptr_array_add(review->lists[list], item);
    return item;
}

void review_add_cost(struct review *review, const char *name, GBytes *text)
{
    g_autoptr(GArray) lines = lines_split(text);
    struct review_cost cost = {name, lines->len, g_bytes_get_size(text)};

    g_array_append_val(review->start, cost);
}

static void append_list(GString *out, const struct review *review, enum review_list list,
                        guint most)
{
    const GPtrArray *items = review->lists[list];

    if (items->len == 0)
        return;
    g_string_append_printf(out, "\n## %s (%u)\n%s\n\n", sections[list].title, items->len,
                           sections[list].advice);
    for (guint i = 0; i < MIN(items->len, most); i++) {
        const struct review_item *item = items->pdata[i];

        wording_names(g_string_append(out, "- "), item->paths, item->paths->len, most);
        if (item->remark)
            g_string_append_printf(out, ": %s", item->remark);
        if (item->restore)
            g_string_append_printf(out, "\n  %s", item->restore);
        g_string_append_c(out, '\n');
    }
    if (items->len > most)
        g_string_append_printf(out, "- and %u more, which batonfs review --all lists\n",
                               items->len - most);
}

static void append_size(GString *out, const struct review_cost *cost)
{
    wording_count(out, cost->lines, "line");
    wording_count(g_string_append(out, ", "), (guint)cost->bytes, "byte");
    g_string_append_c(out, '\n');
}

static void append_start(GString *out, const GArray *start)
{
    struct review_cost total = {0};

    for (guint i = 0; i < start->len; i++) {
        total.lines += g_array_index(start, struct review_cost, i).lines;
        total.bytes += g_array_index(start, struct review_cost, i).bytes;
    }
    append_size(g_string_append(out, "\n## A start costs "), &total);
    for (guint i = 0; i < start->len; i++) {
        const struct review_cost *cost = &g_array_index(start, struct review_cost, i);

        g_string_append_printf(out, "- %s: ", cost->name);
        append_size(out, cost);
    }
}

GBytes *review_render(const struct review *review, const char *home, guint most)
{
    g_autofree char *folder = path_abbreviate(review->folder, home);
    GString *out = g_string_new("# Review of ");
    guint items = 0;

    wording_name(out, folder);
    g_string_append_c(out, '\n');
    if (review->is_mass_deletion)
        g_string_append_printf(
            out,
            "**WARNING: MASS DELETION. %u files were deleted in the last week.** "
            "If that was not meant, restore them as shown below.\n",
            review->deleted);
    for (int list = 0; list < REVIEW_LISTS; list++)
        items += review->lists[list]->len;
    wording_count(out, review->topics, "topic");
    g_string_append(out, items
                             ? ". Tidy only if the user asks; batonfs restore undoes any change.\n"
                             : ". Nothing to tidy was found.\n");
    if (review->too_new)
        g_string_append_printf(out, "Unread so far, and too new to judge: %u.\n", review->too_new);
    if (review->is_partial)
        g_string_append(out, "Not every note could be checked for gone files and duplicates. A "
                             "long history takes a while to read; ask again.\n");
    for (int list = 0; list < REVIEW_LISTS; list++)
        append_list(out, review, (enum review_list)list, most);
    append_start(out, review->start);
    return g_string_free_to_bytes(out);
}
