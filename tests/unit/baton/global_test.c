/* The memory for all projects, as latest.md shows it. */
#include "support/world.h"

#include "fs/core/rules.h"
#include "fs/handoffs/format/latest.h"

#define GLOBAL "/home/user/global"
#define TITLE "=== Memory for all projects"

static void put_in(struct world *w, const char *folder, struct caller *writer, const char *path,
                   const char *text)
{
    struct tree_folder *handoffs = w->folder;

    w->folder = NULL;
    for (guint i = 0; i < w->tree->folders->len; i++)
        if (g_str_equal(tree_folder_path(w->tree->folders->pdata[i]), folder))
            w->folder = w->tree->folders->pdata[i];
    if (!w->folder)
        w->folder = tree_attach(w->tree, folder, FOLDER_MEMORY, NULL);
    put(w, writer, path, text);
    w->folder = handoffs;
}

static void put_global(struct world *w, const char *path, const char *text)
{
    put_in(w, GLOBAL, world_named(w, "writer", w->ledger), path, text);
}

static void put_topic(struct world *w, const char *name, const char *more)
{
    g_autofree char *path = g_strconcat(name, ".md", NULL);
    g_autofree char *text =
        g_strdup_printf("---\nname: %s\ndescription: about %s\n%s---\nText.\n", name, name, more);

    put_global(w, path, text);
}

/* From the part's title on, for a reader in this checkout; or NULL. */
static const char *shown(struct world *w, const struct checkout *checkout)
{
    return strstr(cat(w, world_named(w, "reader", checkout), "latest.md"), TITLE);
}

static void nothing_is_said_while_it_is_empty(void **state)
{
    struct world *w = *state;

    assert_null(shown(w, w->shop));
    put_global(w, "MEMORY.md", "# Memory\n\n<!-- to be filled -->\n");
    assert_null(shown(w, w->shop));
    put_topic(w, "tabs", "");
    assert_contains(shown(w, w->shop), "- [tabs](" GLOBAL "/tabs.md) — about tabs\n");
    assert_contains(shown(w, NULL), "about tabs");
}

static void links_work_from_anywhere_however_the_index_was_saved(void **state)
{
    struct world *w = *state;

    put_global(w, "my tabs.md", "Tabs.\n");
    put_topic(w, "style", "");
    put_global(w, "MEMORY.md",
               "\xef\xbb\xbf## Code\r\n- [Tabs](my%20tabs.md#width) — wide\r\n"
               "- Before a commit, see [this](./style.md) and [that](https://example.org/a.md).\r\n"
               "- `README.md` — keep it short\r\n- `style.md` — by name\r\n");
    assert_contains(shown(w, w->shop),
                    "## Code\n- [Tabs](<" GLOBAL "/my tabs.md#width>) — wide\n"
                    "- Before a commit, see [this](" GLOBAL
                    "/style.md) and [that](https://example.org/a.md).\n"
                    "- `README.md` — keep it short\n- `" GLOBAL "/style.md` — by name\n");
}

static void a_topic_is_shown_while_its_writer_is_still_at_work(void **state)
{
    struct world *w = *state;

    put_in(w, GLOBAL, world_agent(w, "one", w->ledger), "tabs.md", "# Tabs\nAlways.\n");
    assert_contains(shown(w, w->shop), "(" GLOBAL "/tabs.md)");
}

static void a_long_index_keeps_to_its_budget_and_to_what_matters(void **state)
{
    struct world *w = *state;

    put_global(w, "MEMORY.md", "## Git\n- Old and plain.\n- Never force a push. <!-- pin -->\n");
    put_topic(w, "y-pinned", "pinned: true\n");
    put_topic(w, "z-personal", "type: feedback\n");
    for (int i = 100; i < 400; i++)
        put_topic(w, world_keep(w, g_strdup_printf("topic-%d", i)), "");
    put(w, world_named(w, "earlier", w->shop), "latest.md", long_text(w, "Large", 40000));

    const char *text = shown(w, w->shop);
    assert_in_range(strlen(text), LATEST_GLOBAL_BYTES * 4 / 5, LATEST_GLOBAL_BYTES);
    assert_contains(text, "## Git\n- Old and plain.\n- Never force a push.\n");
    assert_contains(text, "about y-pinned");
    assert_contains(text, "about z-personal");
    assert_contains(text, "about topic-399");
    assert_null(strstr(text, "about topic-100"));
    assert_null(strstr(text, "MEMORY-2"));
    assert_contains(text, " more in " GLOBAL "/MEMORY.md");
}

static void a_small_budget_goes_to_the_pinned_and_never_to_what_cannot_help(void **state)
{
    struct world *w = *state;
    g_autofree char *huge = g_strnfill(100000, '[');

    w->settings.latest_bytes = 2000;
    world_restart(w);
    put_global(w, "MEMORY.md", world_keep(w, g_strconcat("- ", huge, "\n- [[wiki]]\n", NULL)));
    put_topic(w, "wiki", "pinned: true\n");
    for (int i = 0; i < 20; i++)
        put_topic(w, world_keep(w, g_strdup_printf("topic-%d", i)), "");
    put_topic(w, "z-pinned", "pinned: true\n");
    put_topic(w, "old", "superseded_by: wiki\n");

    const char *text = shown(w, w->shop);
    assert_in_range(strlen(text), 300, 500);
    assert_contains(text, "- [wiki.md](" GLOBAL "/wiki.md)\n");
    assert_contains(text, "about z-pinned");
    assert_contains(text, "about topic-19");
    assert_null(strstr(text, "about old"));
}

static void it_is_no_part_of_a_handoff_that_is_written_back(void **state)
{
    struct world *w = *state;
    struct caller *reader = world_named(w, "reader", w->shop);

    put_topic(w, "tabs", "");
    put(w, reader, "latest.md",
        world_keep(w, g_strconcat(cat(w, reader, "latest.md"), "# Next\n", NULL)));
    assert_string_equal(stored_text(w, "next.md"), "# Next\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        handoffs_test(nothing_is_said_while_it_is_empty),
        handoffs_test(links_work_from_anywhere_however_the_index_was_saved),
        handoffs_test(a_topic_is_shown_while_its_writer_is_still_at_work),
        handoffs_test(a_long_index_keeps_to_its_budget_and_to_what_matters),
        handoffs_test(a_small_budget_goes_to_the_pinned_and_never_to_what_cannot_help),
        handoffs_test(it_is_no_part_of_a_handoff_that_is_written_back),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
