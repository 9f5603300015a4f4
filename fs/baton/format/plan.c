#include "fs/baton/format/plan.h"

#include "fs/baton/format/path_glob.h"
#include "store/text/items.h"
#include "store/text/sections.h"
#include "store/text/tidy.h"
#include "store/text/utf8.h"

#define MAX_LINES 20000
#define MAX_TITLE_CHARS 120

struct reader {
    const struct markdown *markdown;
    const char *root;
    struct plan *plan;
    struct task *task;  /* or NULL outside one */
    guint level;        /* of its heading */
    GPtrArray *list;    /* the one that the items which follow belong to, or NULL */
    gssize list_indent; /* of the item that opened it, or -1 */
    guint files;
};

static void task_free(gpointer data)
{
    struct task *task = data;

    g_free(task->title);
    g_ptr_array_unref(task->reads);
    g_ptr_array_unref(task->writes);
    g_free(task->concern);
    g_free(task);
}

/* What follows "Task:", "Task 3:" or "Task 3 -", or NULL. */
static const char *task_title(const char *heading)
{
    static const char *const marks[] = {":", "：", "- ", "—", "–", ")"};

    /* A number or an emoji may come first. */
    while (*heading && !g_unichar_isalpha(g_utf8_get_char(heading)))
        heading = g_utf8_next_char(heading);
    if (g_ascii_strncasecmp(heading, "task", strlen("task")) != 0)
        return NULL;

    const char *number = heading + strlen("task"),
               *end = number + strspn(number, " \t#0123456789.");
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++)
        if (g_str_has_prefix(end, marks[i]))
            return end + strlen(marks[i]);
    return strcspn(number, "0123456789") < (gsize)(end - number) ? heading : NULL;
}

static void start_task(struct reader *r, const char *title, guint level)
{
    struct task task = {.title = text_abridge(title, MAX_TITLE_CHARS),
                        .reads = g_ptr_array_new_with_free_func(g_free),
                        .writes = g_ptr_array_new_with_free_func(g_free)};

    r->task = g_memdup2(&task, sizeof task);
    r->level = level;
    g_ptr_array_add(r->plan->tasks, r->task);
}

static void add_path(struct reader *r, GPtrArray *list, char *text)
{
    if (!*text || (!strpbrk(text, "*.") && sections_says_nothing(text, strlen(text))))
        return;

    /* A file outside the checkout orders tasks all the same. */
    g_autofree char *pattern = path_glob_normalise(text, r->root, NULL);
    guint before = list->len;
    text[text_cut(text, strlen(text), PATH_GLOB_MAX_BYTES)] = '\0';
    if (r->files >= PLAN_MAX_FILES ||
        !path_glob_expand(pattern ? pattern : text, list, before + PLAN_MAX_FILES - r->files))
        r->plan->is_cut = TRUE;
    r->files += list->len - before;
}

/* From "Create `a.c` and `b.c`". */
static void add_quoted(struct reader *r, GPtrArray *list, const char *text, const char *quote)
{
    g_auto(GStrv) pieces = g_strsplit(text, quote, -1);

    for (guint i = 1; pieces[i - 1] && pieces[i]; i += 2) {
        if (i == 1 || strpbrk(pieces[i], "./"))
            add_path(r, list, pieces[i]);
        if (!pieces[i + 1] || pieces[i + 1][strspn(pieces[i + 1], " ,&+and")])
            return;
    }
}

/* From "a.c and b.c". "Create my notes.md" may be one name or hold one, so both are taken. */
static void add_words(struct reader *r, GPtrArray *list, char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    gboolean has_many = words[0] && words[1];

    if (!has_many || !path_glob_looks_whole(words[0]))
        add_path(r, list, text);
    for (char **word = words; has_many && *word; word++)
        if (path_glob_looks_whole(*word) && (path_glob_looks_whole(words[0]) || strchr(*word, '/')))
            add_path(r, list, *word);
}

/* From "`src/a.c` (new)" or "src/a.c - what for". */
static void add_file(struct reader *r, GPtrArray *list, char *text)
{
    static const char *const remarks[] = {" (", " - ", " — ", " – ", " # ", ": "};
    char quote[] = {*g_strstrip(text), '\0'};

    if (*quote && strchr("`\"'", *quote)) {
        add_quoted(r, list, text, quote);
        return;
    }

    gsize verb = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z ": ");
    if (text[verb] == '`') {
        add_quoted(r, list, text, "`");
        return;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(remarks); i++)
        if (strstr(text, remarks[i]))
            *strstr(text, remarks[i]) = '\0';
    add_words(r, list, text);
}

static gboolean starts_remark(const char *at)
{
    return g_str_has_prefix(at, " - ") || g_str_has_prefix(at, " — ");
}

/* From "a.c, b.c" or "[a.c, b.c]". A comma within braces or a remark parts nothing. */
static void add_files(struct reader *r, GPtrArray *list, struct line value)
{
    gboolean bracketed = line_starts(value, "[") && value.text[value.size - 1] == ']';
    g_autofree char *text = g_strndup(value.text + bracketed, value.size - 2 * (gsize)bracketed);
    char *start = text;
    int depth = 0;

    if (sections_says_none(text, strlen(text)) && !strchr("`\"'", *text))
        return;
    for (char *at = text; *at && !starts_remark(at); at++) {
        depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
        if (*at == ',' && depth <= 0) {
            *at = '\0';
            add_file(r, list, start);
            start = at + 1;
        }
    }
    add_file(r, list, start);
}

static gboolean read_list_field(struct reader *r, struct line line, gssize indent)
{
    struct line value;
    GPtrArray *list = items_read_field(line, "files_to_read", &value)    ? r->task->reads
                      : items_read_field(line, "files_to_write", &value) ? r->task->writes
                                                                         : NULL;

    if (!list)
        return FALSE;
    add_files(r, list, value);
    r->list = value.size == 0 ? list : NULL;
    r->list_indent = indent;
    return TRUE;
}

static void add_first_word(GPtrArray *words, struct line value)
{
    char *word = text_words(value.text, (gssize)text_cut(value.text, value.size, 40), ' ');

    *strchrnul(word, ' ') = '\0';
    g_ptr_array_add(words, word);
}

static gboolean read_vote_field(struct reader *r, struct line line)
{
    struct line value;

    if (items_read_field(line, "review", &value)) {
        add_first_word(r->plan->reviews, value);
    } else if (items_read_field(line, "style", &value)) {
        add_first_word(r->plan->styles, value);
    } else if (r->task && items_read_field(line, "concern", &value)) {
        g_free(r->task->concern);
        r->task->concern = value.size ? text_words(value.text, (gssize)value.size, ' ') : NULL;
    } else {
        return FALSE;
    }
    return TRUE;
}

static void read_heading(struct reader *r, guint index, guint level)
{
    g_autofree char *heading = markdown_heading_text(r->markdown, index);
    g_autofree char *field = g_strconcat(heading, strchr(heading, ':') ? "" : ":", NULL);
    const char *title = task_title(heading);

    r->list = NULL;
    if (title || level <= r->level)
        r->task = NULL;
    if (title && r->plan->tasks->len == PLAN_MAX_TASKS)
        r->plan->is_cut = TRUE;
    else if (title)
        start_task(r, title, level);
    else if (r->task)
        read_list_field(r, (struct line){field, strlen(field)}, -1);
}

static void read_line(struct reader *r, guint index)
{
    struct line line = *lines_at(r->markdown->lines, index), rest;
    enum item_box box = items_box_at(r->markdown, index, &rest);
    gboolean is_item = items_skip_bullet(line).text != line_strip(line).text;
    gssize indent = is_item ? (gssize)line_indent(line) : -1;

    if (line_is_blank(line) || (r->task && read_list_field(r, line, indent)))
        return;
    /* The lists may stand in a block of YAML. A "style:" in code is no vote. */
    if ((!(markdown_shape(r->markdown, index).flags & MARKDOWN_CODE) && read_vote_field(r, line)) ||
        box != BOX_NONE || indent <= r->list_indent)
        r->list = NULL;
    if (r->list)
        add_files(r, r->list, rest);
    if (r->task) {
        r->task->boxes += box != BOX_NONE;
        r->task->ticked += box == BOX_TICKED;
    }
}

struct plan *plan_parse(GBytes *content, const char *root)
{
    g_autoptr(GBytes) text = tidy_start(content, MAX_LINES);
    g_autoptr(Markdown) markdown = markdown_parse(text);
    struct plan *plan = g_new0(struct plan, 1);
    struct reader reader = {markdown, root, .plan = plan};

    plan->tasks = g_ptr_array_new_with_free_func(task_free);
    plan->reviews = g_ptr_array_new_with_free_func(g_free);
    plan->styles = g_ptr_array_new_with_free_func(g_free);
    plan->is_cut = markdown->lines->len >= MAX_LINES;
    for (guint i = 0; i < markdown->lines->len; i++) {
        struct markdown_line shape = markdown_shape(markdown, i);

        if (shape.heading)
            read_heading(&reader, i, shape.heading);
        else if (reader.task || !(shape.flags & MARKDOWN_CODE))
            read_line(&reader, i);
    }
    return plan;
}

void plan_free(struct plan *plan)
{
    g_ptr_array_unref(plan->tasks);
    g_ptr_array_unref(plan->reviews);
    g_ptr_array_unref(plan->styles);
    g_free(plan);
}
