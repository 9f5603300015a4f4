#include "tools/setup/templates.h"

#include "store/base/bytes.h"
#include "store/base/path.h"
#include "store/os/process.h"
#include "store/text/lines.h"
#include "store/text/markdown.h"
#include "tools/cli/say.h"

#define USUAL_FOLDER "~/.claude/handoffs"

static const struct {
    const char *name, *text;
} templates[] = {
#include "embedded.inc"
};

const char *template_text(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(templates); i++)
        if (g_str_equal(templates[i].name, name))
            return templates[i].text;
    g_assert_not_reached();
}

char *template_folder(const struct settings *settings)
{
    g_autofree char *usual = paths_expand(settings->paths, USUAL_FOLDER);
    g_autofree char *real_usual = paths_resolve_partly(usual);
    g_autofree char *real = paths_resolve_partly(settings->handoffs_folder);

    return g_strdup(g_str_equal(real, real_usual) ? usual : settings->handoffs_folder);
}

char *template_render(const char *name, const struct settings *settings)
{
    g_autoptr(GBytes) text = bytes_from_text(template_text(name));
    g_autoptr(Markdown) markdown = markdown_parse(text);
    g_autofree char *folder = template_folder(settings);
    g_autofree char *in_prose = path_abbreviate(folder, settings->paths->home);
    g_autofree char *in_code = say_shell_path(settings->paths, folder);
    GString *out = g_string_new(NULL);

    for (guint i = 0; i < markdown->lines->len; i++) {
        const struct line *source = lines_at(markdown->lines, i);
        g_autoptr(GString) line = g_string_new_len(source->text, (gssize)source->size);
        gboolean is_code = markdown_shape(markdown, i).flags & MARKDOWN_CODE;

        g_string_replace(line, USUAL_FOLDER, is_code ? in_code : in_prose, 0);
        g_string_append(out, line->str);
    }
    return g_string_free(out, FALSE);
}

char *template_program(void)
{
    char *path = process_own_program();

    return path ? path : g_strdup("batonfs");
}
