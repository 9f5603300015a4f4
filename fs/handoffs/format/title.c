#include "fs/handoffs/format/title.h"

#include "store/text/frontmatter.h"
#include "store/text/markdown.h"
#include "store/text/utf8.h"

enum {
    MAX_LINES = 400,
    MAX_TITLE_CHARS = 200,
};

char *handoff_title(GBytes *content)
{
    g_autoptr(GBytes) text = text_decode_start(content, MAX_LINES);
    g_autoptr(Markdown) markdown = markdown_parse(text);
    g_autoptr(GHashTable) fields = frontmatter_read(markdown->lines);
    const char *title = g_hash_table_lookup(fields, "title");
    g_autofree char *heading = markdown_first_heading(markdown);

    return text_abridge(title && *title ? title : heading, MAX_TITLE_CHARS);
}
