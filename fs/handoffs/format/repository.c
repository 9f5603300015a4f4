#include "fs/handoffs/format/repository.h"

#include "fs/handoffs/format/outline.h"
#include "store/base/limits.h"
#include "store/git/commits.h"
#include "store/text/time_text.h"
#include "store/text/utf8.h"
#include "store/text/wording.h"

#define MAX_NAMED_FILES 6
#define MAX_STEP_CHARS 200
#define MAX_SECTION_BYTES 1500

static GString *clause(GString *out)
{
    return g_string_append(out, out->len ? "; " : "");
}

static void append_commits(GString *out, gint count)
{
    g_string_append(out, count >= COMMITS_MAX_COUNTED ? "at least " : "");
    wording_count(out, (guint)count, "commit");
}

static void append_files(GString *out, const char *what, const GPtrArray *paths)
{
    if (paths->len > 0)
        wording_names(g_string_append(clause(out), what), paths, paths->len, MAX_NAMED_FILES);
}

static void append_changes(GString *out, const struct drift *drift)
{
    g_string_append(out, drift->ahead < 0 ? "commits unknown" : "");
    if (drift->ahead > 0) {
        append_commits(out, drift->ahead);
        g_string_append_printf(out, " (git log %.*s..)", COMMITS_SHORT_ID, drift->commit);
    }
    if (drift->behind > 0) {
        append_commits(g_string_append(clause(out), "HEAD lacks "), drift->behind);
        g_string_append(out, " that it had");
    }
    if (drift->merged_into) {
        wording_name(clause(out), drift->branch);
        wording_name(g_string_append(out, " is merged into "), drift->merged_into);
    }
    append_files(out, "changed, and named below: ", drift->changed);
    append_files(out, "gone, and named below: ", drift->gone);
}

static void append_left_behind(GString *out, const struct drift *drift)
{
    wording_count(clause(out), drift->left->count, "uncommitted file");
    wording_name(g_string_append(out, " stayed behind on "), drift->machine);
    if (drift->left->files->len > 0)
        wording_work(g_string_append(out, ": "), drift->left, MAX_NAMED_FILES);
}

char *repo_text_drift(const struct drift *drift)
{
    GString *out = g_string_new(NULL);

    if (!drift || drift->state == DRIFT_UNKNOWN)
        g_string_append(out, "unknown");
    else if (drift->state == DRIFT_NO_COMMIT)
        g_string_append(out, "its commit is not in this clone");
    else
        append_changes(out, drift);
    if (drift && drift->left && drift->left->count > 0)
        append_left_behind(out, drift);
    g_string_append(out, out->len ? "." : "unchanged.");
    return g_string_free(out, FALSE);
}

/* In whole days, so that the bytes seldom change with the clock. */
static GString *start_entry(const struct repo_note *note)
{
    g_autofree char *time = time_text(note->mtime, TIME_FOR_PEOPLE);
    gint64 days = (note->now - note->mtime) / DAY;
    GString *out = g_string_new("- ");

    wording_name(out, note->path);
    g_string_append_printf(out, ", %s (", time);
    if (days > 0)
        wording_count(out, (guint)days, "day");
    return g_string_append(out, days > 0 ? " old)" : "under a day old)");
}

static char *finish_entry(GString *out, const char *step)
{
    if (step)
        wording_abridged(g_string_append(out, ". Next: "), step, MAX_STEP_CHARS);
    return g_string_free(out, FALSE);
}

char *repo_text_handoff(const struct repo_note *note, const struct section_titles *titles)
{
    g_autoptr(Outline) outline = outline_new(note->text, titles);

    return finish_entry(start_entry(note), outline_next_step(outline));
}

/* Sets `*first`, which the caller frees, to the text of the first one. */
static guint count_unticked(const struct markdown *markdown, char **first)
{
    guint count = 0;

    for (guint i = 0; i < markdown->lines->len; i++) {
        struct line rest;

        if (items_box_at(markdown, i, &rest) == BOX_OPEN && count++ == 0)
            *first = g_strndup(rest.text, rest.size);
    }
    return count;
}

static gboolean is_handoff_heading(const struct markdown *markdown, guint line)
{
    if (!markdown_shape(markdown, line).heading)
        return FALSE;

    g_autofree char *heading = markdown_heading_text(markdown, line);
    g_autofree char *words = text_words(heading, -1, ' ');
    return g_str_equal(words, "handoff") ||
           (markdown_shape(markdown, line).heading > 1 && g_str_has_prefix(words, "handoff "));
}

/* What stands under "## Handoff", or NULL. */
static char *find_handoff_section(const struct markdown *markdown)
{
    guint count = markdown->lines->len, title = 0;

    while (title < count && !is_handoff_heading(markdown, title))
        title++;
    if (title == count)
        return NULL;

    guint first = markdown_solid_end(markdown, title), end = first;
    while (end < count &&
           (!markdown_shape(markdown, end).heading ||
            markdown_shape(markdown, end).heading > markdown_shape(markdown, title).heading))
        end++;

    struct line body =
        end > first ? lines_range(markdown->lines, first, end) : (struct line){"", 0};
    return sections_says_nothing(body.text, body.size) ? NULL : g_strndup(body.text, body.size);
}

char *repo_text_task(const struct repo_note *note)
{
    g_autoptr(GBytes) text = text_decode(note->text, NULL);
    g_autoptr(Markdown) markdown = markdown_parse(text);
    g_autofree char *section = find_handoff_section(markdown);
    g_autofree char *step = NULL;

    count_unticked(markdown, &step);

    g_autofree char *first_line = finish_entry(start_entry(note), step);
    GString *out = g_string_new(first_line);
    if (section)
        wording_block(g_string_append(out, "\n  "), section, MAX_SECTION_BYTES, "  ");
    return g_string_free(out, FALSE);
}

char *repo_text_todo(const struct repo_note *note)
{
    g_autoptr(GBytes) text = text_decode(note->text, NULL);
    g_autoptr(Markdown) markdown = markdown_parse(text);
    g_autofree char *first = NULL;
    guint count = count_unticked(markdown, &first);

    if (count == 0)
        return NULL;

    GString *out = g_string_new("- ");
    wording_name(out, note->path);
    wording_count(g_string_append(out, ": "), count, "unticked item");
    return g_string_free(out, FALSE);
}
