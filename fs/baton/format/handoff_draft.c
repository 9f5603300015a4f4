#include "fs/baton/format/handoff_draft.h"

#include "fs/baton/format/handoff_lists.h"
#include "fs/baton/format/questions.h"
#include "store/text/fence.h"
#include "store/text/time_text.h"
#include "store/text/wording.h"

#define MAX_NAMED_FILES 40
#define MAX_ANSWER_CHARS 1000

/* Which of a section's items go on into the draft. */
enum carry {
    CARRY_UNFINISHED,
    CARRY_UNTICKED_BOXES,
    CARRY_ANSWERED,
};

static void append_header(GString *out, const struct handoff_draft *draft)
{
    const struct checkout *checkout = draft->checkout;
    g_autofree char *time = time_text(draft->now, TIME_FOR_PEOPLE);
    g_autofree char *date = time_text(draft->now, TIME_FOR_DATES);

    g_string_append(out, "# {{title}}\n\n");
    if (checkout) {
        wording_name(g_string_append(out, "- **Project:** "), checkout->name);
        wording_name(g_string_append(out, "\n- **Directory:** "), checkout->root);
        g_string_append_c(out, '\n');
    }
    if (checkout && checkout->is_git) {
        g_string_append(out, "- **Branch:** ");
        wording_position(out,
                         checkout->branch   ? checkout->branch
                         : checkout->commit ? "detached"
                                            : "unknown",
                         checkout->commit);
        g_string_append_c(out, '\n');
    }
    g_string_append_printf(out, "- **Time:** %s\n\n<!-- reviewed: %s -->\n", time, date);
}

static gboolean is_carried(const struct text_item *item, gboolean answered, enum carry carry)
{
    if (carry == CARRY_UNTICKED_BOXES)
        return item->box == BOX_OPEN;
    return item->box != BOX_TICKED && answered == (carry == CARRY_ANSWERED);
}

/* The handoffs of one task often repeat each other. */
static void carry_items(GString *out, const struct handoff_draft *draft, enum section_kind kind,
                        enum carry carry)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < draft->continued->len; i++) {
        const GPtrArray *items = ((const struct outline *)draft->continued->pdata[i])->items[kind];

        for (guint j = 0; j < items->len; j++) {
            const struct text_item *item = items_at(items, j);
            const struct answer *answer = answers_find(draft->answers, item->text);

            if (!is_carried(item, answer != NULL, carry) || !g_hash_table_add(seen, item->text))
                continue;
            wording_name(g_string_append(out, item->box ? "- [ ] " : "- "), item->text);
            if (answer)
                wording_abridged(g_string_append(out, " Answer: "), answer->text, MAX_ANSWER_CHARS);
            g_string_append_c(out, '\n');
        }
    }
}

static void append_git(GString *out, const struct handoff_draft *draft)
{
    gboolean in_git = draft->checkout && draft->checkout->is_git;

    g_string_append(out, "\n## Completed\n");
    if (draft->commits)
        handoff_list_append_commits(out, draft->commits);
    else if (in_git)
        g_string_append(out, "- Commits: unknown\n");
    g_string_append(out, "- {{what is finished, and how you checked it}}\n\n## In progress\n");
    if (draft->work && draft->work->count > 0) {
        wording_work(g_string_append(out, "- Uncommitted: "), draft->work, MAX_NAMED_FILES);
        g_string_append_c(out, '\n');
    } else if (!draft->work && in_git) {
        g_string_append(out, "- Uncommitted: unknown\n");
    }
}

/* A form is better without a fence, so the header's own '@' and comment do not count. */
static gboolean quotes_markup(const struct checkout *checkout, const char *body)
{
    g_autofree char *quoted =
        checkout ? g_strconcat(body, checkout->name, checkout->root, checkout->branch, NULL)
                 : g_strdup(body);

    return fence_is_needed((struct line){quoted, strlen(quoted)});
}

GBytes *handoff_draft_render(const struct handoff_draft *draft)
{
    GString *out = g_string_new(NULL);

    append_header(out, draft);

    gsize header_size = out->len;
    g_string_append(out, "\n## Summary\n{{the goal, and where the work stands}}\n");
    append_git(out, draft);
    carry_items(out, draft, SECTION_TASK, CARRY_UNTICKED_BOXES);
    carry_items(out, draft, SECTION_IN_PROGRESS, CARRY_UNTICKED_BOXES);
    g_string_append(out, "- {{what is half done, or None}}\n\n## Blocked\n");
    carry_items(out, draft, SECTION_BLOCKED, CARRY_UNFINISHED);
    g_string_append(out, "- {{what stands in the way, or None}}\n\n## Next steps\n");
    carry_items(out, draft, SECTION_NEXT, CARRY_UNFINISHED);
    g_string_append(out, "- {{what to do next}}\n\n## Decisions\n");
    carry_items(out, draft, SECTION_BLOCKED, CARRY_ANSWERED);
    carry_items(out, draft, SECTION_QUESTIONS, CARRY_ANSWERED);
    g_string_append(out, "- {{what you chose and why, or None}}\n\n## Open questions\n");
    carry_items(out, draft, SECTION_QUESTIONS, CARRY_UNFINISHED);
    g_string_append(out, "- {{what only a person can settle, or None}}\n");

    gboolean is_fenced = quotes_markup(draft->checkout, out->str + header_size);
    g_autoptr(GBytes) text = g_string_free_to_bytes(out);
    return is_fenced ? fence_add(text) : g_bytes_ref(text);
}
