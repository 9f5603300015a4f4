#include "store/text/markdown_links.h"

#include "store/base/path.h"
#include "store/text/markdown.h"

static void link_clear(gpointer link)
{
    g_free(((struct markdown_link *)link)->target);
}

static gboolean is_relative(const char *path)
{
    const char *colon = strchr(path, ':');
    g_autofree char *scheme = g_uri_parse_scheme(path);

    if (*path == '\0' || *path == '/' || g_str_has_prefix(path, "~/"))
        return FALSE;
    /* "notes:2026.md" is a file, whatever a browser would make of it. */
    return !scheme || (colon && colon[1] != '/' && path_is_markdown(path));
}

static void add_path(GArray *links, guint line, const char *path)
{
    while (g_str_has_prefix(path, "./"))
        path += strlen("./");
    /* cmark gives no line for some text, such as that after an unmatched backtick. */
    if (links->len > 0)
        line = MAX(line, g_array_index(links, struct markdown_link, links->len - 1).line);
    if (is_relative(path)) {
        struct markdown_link link = {line, g_strdup(path)};

        g_array_append_val(links, link);
    }
}

static void add_url(GArray *links, guint line, const char *url)
{
    /* A '#' in what ends as a file's name is part of that name, as in "c#.md". */
    gboolean whole = path_is_markdown(url) && !strcasestr(url, ".md#") && url[0] != '#';
    g_autofree char *path = g_strndup(url, whole ? strlen(url) : strcspn(url, "#"));
    g_autofree char *unescaped = g_uri_unescape_string(path, NULL);

    add_path(links, line, unescaped ? unescaped : path);
}

static void add_code_span(GArray *links, guint line, const char *code)
{
    if (path_is_markdown(code) && strlen(code) > strlen(".md") && !strpbrk(code, " \t*<>$"))
        add_path(links, line, code);
}

/* `inside` is what follows "[[", as in "name#heading|label]]". */
static void add_wiki_link(GArray *links, guint line, const char *inside)
{
    gsize size = strcspn(inside, "[]");
    g_autofree char *name = NULL;
    g_autofree char *path = NULL;

    if (!g_str_has_prefix(inside + size, "]]"))
        return;
    name = g_strstrip(g_strndup(inside, strcspn(inside, "#|]")));
    path = g_strconcat(name, path_is_markdown(name) ? "" : ".md", NULL);
    if (*name)
        add_path(links, line, path);
}

/* `inside` is what follows "](". People mean "[a](my notes.md)" as a link, though it is none. */
static void add_spaced_link(GArray *links, guint line, const char *inside)
{
    gsize size = strcspn(inside, "()");
    g_autofree char *url = g_strndup(inside, size);

    if (inside[size] == ')' && path_is_markdown(url))
        add_url(links, line, url);
}

static void add_from_text(GArray *links, guint line, const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "[]")); at++) {
        if (at[0] == '[' && at[1] == '[')
            add_wiki_link(links, line, at + 2);
        else if (at[0] == ']' && at[1] == '(')
            add_spaced_link(links, line, at + 2);
    }
}

/* cmark puts a link on the line where it ends, and its text on the line where it starts. */
static guint line_of(cmark_node *node, guint line_count)
{
    cmark_node *child = cmark_node_first_child(node);
    int line = cmark_node_get_start_line(child ? child : node);

    return MIN((guint)MAX(line, 1), line_count) - 1;
}

GArray *markdown_links_find(cmark_node *document, guint line_count)
{
    GArray *links = g_array_new(FALSE, FALSE, sizeof(struct markdown_link));
    cmark_iter *walk = cmark_iter_new(document);

    g_array_set_clear_func(links, link_clear);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(walk);

        switch (cmark_node_get_type(node)) {
        case CMARK_NODE_LINK:
            add_url(links, line_of(node, line_count), cmark_node_get_url(node));
            cmark_iter_reset(walk, node, CMARK_EVENT_EXIT);
            break;
        case CMARK_NODE_CODE:
            add_code_span(links, line_of(node, line_count), cmark_node_get_literal(node));
            break;
        case CMARK_NODE_TEXT:
            add_from_text(links, line_of(node, line_count), cmark_node_get_literal(node));
            break;
        default:
            break;
        }
    }
    cmark_iter_free(walk);
    return links;
}
