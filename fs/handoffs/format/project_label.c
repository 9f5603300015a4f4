/* Finds the project that a handoff names under a label, in a line, a table or its frontmatter. */
#include "fs/handoffs/format/title.h"

#include "store/text/lines.h"
#include "store/text/sections.h"
#include "store/text/utf8.h"

enum {
    MAX_LINES = 60,
    MAX_LINE_SIZE = 8 * 1024,
    MAX_NAME_CHARS = 80,
};

/* As text_words() gives them. */
/* clang-format off */
static const char *const labels[] = {
    "project", "project path", "project root", "project dir", "project directory", "project name",
    "working directory", "working dir", "workdir", "directory", "cwd", "workspace", "worktree",
    "repo", "repo path", "repo root", "repository", "projeto", "proyecto", "projet", "projekt",
    "项目", "项目路径", "專案", "工作目录", "工作目錄", "プロジェクト", "作業ディレクトリ",
    "프로젝트", NULL,
};
/* clang-format on */

/* The first of each that was seen. */
struct findings {
    char *path, *name;
};

static gboolean is_label(const char *text, gsize size)
{
    g_autofree char *words = text_words(text, (gssize)size, ' ');

    return g_strv_contains(labels, words);
}

static gboolean starts_path(const char *text)
{
    return (text[0] == '/' && text[1] != '\0' && !strchr("/ ", text[1])) ||
           g_str_has_prefix(text, "~/");
}

/* A copy of the value up to a remark such as " (main)", without the markup around it. */
static char *copy_without_remark(const char *value)
{
    static const char *const remarks[] = {" (", " - ", " — ", " – ", ", ", "; ", "**", "`", "]("};
    char *copy = g_strdup(value + strspn(value, "*`\"'[ \t"));
    gsize size;

    for (gsize i = 0; i < G_N_ELEMENTS(remarks); i++) {
        char *remark = strstr(copy, remarks[i]);

        if (remark)
            *remark = '\0';
    }
    for (size = strlen(copy); size > 0 && strchr("*\"'.\\ \t", copy[size - 1]);)
        size--;
    copy[size] = '\0';
    return copy;
}

/* The path that is the value, or that is in it between backticks, quotes or brackets. */
static char *find_path(const char *value)
{
    static const char openers[] = "`\"'(<", closers[] = "`\"')>";
    const char *start = value + strspn(value, "* \t");

    if (starts_path(start))
        return copy_without_remark(start);
    for (const char *at = start; *at; at++) {
        const char *opener = strchr(openers, *at);

        if (opener && starts_path(at + 1))
            return g_strndup(at + 1,
                             (gsize)(strchrnul(at + 1, closers[opener - openers]) - at - 1));
        if (*at == ' ' && starts_path(at + 1))
            return g_strndup(at + 1, strcspn(at + 1, " ,;)"));
    }
    return NULL;
}

static char *find_name(const char *value)
{
    g_autofree char *name = copy_without_remark(value);

    if (strpbrk(name, "/\\") || g_utf8_strlen(name, -1) > MAX_NAME_CHARS ||
        sections_says_nothing(name, strlen(name)))
        return NULL;
    return text_abridge(name, MAX_NAME_CHARS);
}

static void consider(struct findings *findings, const char *value)
{
    if (!findings->path)
        findings->path = find_path(value);
    if (!findings->name)
        findings->name = find_name(value);
}

/* The line's parts between '|', which is one part for most lines. None past the last line. */
static GStrv cells_of(const struct markdown *markdown, guint index)
{
    struct line line = {"", 0};
    g_autofree char *text = NULL;
    g_autoptr(GString) row = NULL;

    if (index < markdown->lines->len)
        line = line_strip(*lines_at(markdown->lines, index));
    text = g_strndup(line.text, text_cut(line.text, line.size, MAX_LINE_SIZE));
    row = g_string_new(text);
    g_string_replace(row, " · ", "|", 0);
    g_string_replace(row, "：", ":", 0);
    return g_strsplit(row->str, "|", -1);
}

/* Takes the value of a cell that is only a label: beside it, or below it in a table's header. */
static void read_label_cell(struct findings *findings, const struct markdown *markdown, guint line,
                            GStrv cells, guint column)
{
    const char *beside = cells[column + 1] ? cells[column + 1] : "";
    g_autofree char *path = find_path(beside);

    if (!path && line + 1 < markdown->lines->len && markdown_is_delimiter_row(markdown, line + 1)) {
        g_auto(GStrv) below = cells_of(markdown, line + 2);

        if (column < g_strv_length(below))
            consider(findings, below[column]);
    } else {
        consider(findings, beside);
    }
}

static void read_line(struct findings *findings, const struct markdown *markdown, guint line)
{
    g_auto(GStrv) cells = cells_of(markdown, line);

    for (guint column = 0; cells[column]; column++) {
        const char *cell = cells[column], *colon = strchrnul(cell, ':');
        const char *value = colon + strspn(colon, ":*_ \t");

        if (!is_label(cell, (gsize)(colon - cell)))
            continue;
        if (*value)
            consider(findings, value);
        else
            read_label_cell(findings, markdown, line, cells, column);
    }
}

char *handoff_labelled_project(GBytes *content)
{
    g_autoptr(GBytes) text = text_decode_start(content, MAX_LINES);
    g_autoptr(Markdown) markdown = markdown_parse(text);
    struct findings findings = {0};

    for (guint i = 0; i < markdown->lines->len && !findings.path; i++)
        if (!(markdown_shape(markdown, i).flags & MARKDOWN_CODE))
            read_line(&findings, markdown, i);
    if (!findings.path)
        return findings.name;
    g_free(findings.name);
    return findings.path;
}
