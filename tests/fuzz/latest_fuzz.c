/*
 * No text, name or branch adds a separator to latest.md or takes it over its budget, and written
 * back it leaves only what the writer added. Parts: two handoffs, a name, a provenance.
 */
#include "fs/handoffs/format/latest_wording.h"
#include "fs/handoffs/format/prompt.h"
#include "fuzz.h"
#include "store/text/utf8.h"

#define HANDOFFS 2

static struct latest_view *make_view(GBytes *input)
{
    g_autofree char *name = fuzz_part_text(input, HANDOFFS);
    g_autofree char *provenance = fuzz_part_text(input, HANDOFFS + 1);
    struct latest_view *view;

    name[MIN(strlen(name), 40)] = '\0';
    view = latest_view_new(name, name);
    for (guint i = 0; i < HANDOFFS; i++) {
        struct latest_item *item = latest_view_add(view, fuzz_number(input, i, LATEST_LISTED));

        item->name = g_strdup(name);
        item->consumed_name = g_strdup(name);
        item->provenance = g_strdup(provenance);
        item->text = fuzz_part(input, i);
    }
    latest_view_mention(view, LATEST_OTHER_PROJECT, name);
    return view;
}

/* As a reader would take them: after a carriage return too. */
static guint count_separators(GBytes *shown)
{
    g_autofree char *text = bytes_to_text(shown);
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    guint count = 0;

    for (char **line = lines; *line; line++)
        count += g_str_has_prefix(*line, LATEST_SEPARATOR) &&
                 g_ascii_isdigit((*line)[strlen(LATEST_SEPARATOR)]);
    return count;
}

static void check_written_back(GBytes *shown)
{
    g_autoptr(GBytes) news = bytes_from_text("# A new handoff\n");
    g_autoptr(GBytes) written = bytes_join(shown, news);
    g_autoptr(GBytes) kept = latest_strip(written);
    g_autofree char *text = bytes_to_text(kept);

    g_assert_true(latest_is_copy(shown));
    g_assert_true(g_str_has_suffix(text, "# A new handoff\n"));
}

static void check_quoting(GBytes *input)
{
    g_autoptr(GBytes) decoded = text_decode(input, NULL);
    g_autofree char *text = bytes_to_text(decoded);
    g_autofree char *quoted = latest_quote(text);
    g_autofree char *back = latest_unquote(quoted);

    g_assert_cmpstr(back, ==, text);
    /* Nothing is named by an empty prompt. */
    g_assert_false(prompt_signs_of("", input, NULL));
    prompt_signs_of(text, input, NULL);
    prompt_goes_on(text);
}

void fuzz_one(GBytes *input)
{
    gsize budget = fuzz_number(input, 1000, 3000);
    g_autoptr(LatestView) view = make_view(input);
    g_autoptr(GBytes) shown = latest_render(view, budget);
    g_autoptr(GBytes) stripped = latest_strip(input);

    fuzz_assert_utf8(shown);
    g_assert_cmpuint(g_bytes_get_size(shown), <=, budget);
    g_assert_cmpuint(count_separators(shown), <=, HANDOFFS + 1);
    g_assert_cmpuint(g_bytes_get_size(stripped), <=, g_bytes_get_size(input) + 1);
    for (guint i = 0; i < HANDOFFS; i++) {
        const struct latest_item *item = view->items->pdata[i];
        gboolean faithful;
        g_autoptr(GBytes) text = text_decode(item->text, &faithful);

        g_assert_true(faithful || !item->whole);
    }
    check_written_back(shown);
    check_quoting(input);
}
