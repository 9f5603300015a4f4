/* A mount point of any bytes, written as the kernel writes it, is read back exactly. */
#include "fuzz.h"
#include "store/os/mountinfo.h"

static char *kernel_escape(const char *text)
{
    GString *out = g_string_new(NULL);

    for (; *text; text++) {
        if (strchr(" \t\n\\", *text))
            g_string_append_printf(out, "\\%03o", (guint)*text);
        else
            g_string_append_c(out, *text);
    }
    return g_string_free(out, FALSE);
}

void fuzz_one(GBytes *input)
{
    g_autofree char *name = bytes_to_text(input);
    g_autofree char *path = g_strconcat("/", name, NULL);
    g_autofree char *escaped = kernel_escape(path);
    g_autofree char *line =
        g_strdup_printf("41 30 0:52 / %s rw shared:7 - fuse.batonfs %s rw\n", escaped, escaped);
    g_autoptr(GPtrArray) mounts = mountinfo_parse(line);
    g_auto(GStrv) found = mountinfo_paths(mounts, path);

    g_assert_cmpuint(mounts->len, ==, 1);
    g_assert_cmpstr(found[0], ==, path);
    g_assert_true(mountinfo_covering(mounts, path) == mounts->pdata[0]);

    /* Lines of any other shape are passed over. The kernel leaves no backslash unescaped. */
    g_autoptr(GPtrArray) others = mountinfo_parse(g_strdelimit(name, "\\", '/'));
    g_assert_cmpuint(others->len, <=, strlen(name) / strlen("      -  "));
}
