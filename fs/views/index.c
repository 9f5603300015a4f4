/* Pages and their names. index_render.c and index_assemble.c have the rest of index.h. */
#include "fs/views/index.h"

#include "fs/views/index_lines.h"

/* As many as a marker can hold. */
#define MAX_DIGITS 9

static void page_free(gpointer data)
{
    struct index_page *page = data;

    g_bytes_unref(page->text);
    g_free(page);
}

GPtrArray *index_pages_new(void)
{
    return g_ptr_array_new_with_free_func(page_free);
}

void index_pages_add(GPtrArray *pages, guint number, GBytes *text)
{
    struct index_page *page = g_new(struct index_page, 1);

    *page = (struct index_page){number, g_bytes_ref(text)};
    g_ptr_array_add(pages, page);
}

char *index_page_name(guint number)
{
    return number == 1 ? g_strdup("MEMORY.md") : g_strdup_printf("MEMORY-%u.md", number);
}

guint index_page_number(const char *name)
{
    struct line digits = {name, strlen(name)};
    guint number;

    if (strcmp(name, "MEMORY.md") == 0)
        return 1;
    if (!index_line_skip(&digits, "MEMORY-") || !index_line_trim(&digits, ".md"))
        return 0;
    if (digits.size > MAX_DIGITS || strspn(digits.text, "0123456789") != digits.size ||
        *digits.text == '0')
        return 0;
    number = (guint)g_ascii_strtoull(digits.text, NULL, 10);
    return number >= 2 ? number : 0;
}
