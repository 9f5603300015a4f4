#include "support/samples.h"

#include <string.h>

static void add_text(GPtrArray *samples, char *text)
{
    g_ptr_array_add(samples, g_bytes_new_take(text, strlen(text)));
}

static void add_converted(GPtrArray *samples, const char *text, const char *charset)
{
    gsize size;
    char *converted = g_convert(text, -1, charset, "UTF-8", NULL, &size, NULL);

    g_assert_nonnull(converted);
    g_ptr_array_add(samples, g_bytes_new_take(converted, size));
}

GPtrArray *samples_of(const char *text)
{
    GPtrArray *samples = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *crlf = g_strjoinv("\r\n", lines);
    g_autofree char *marked = g_strconcat("\xef\xbb\xbf", crlf, NULL);

    add_text(samples, g_strdup(text));
    add_text(samples, g_strdup(crlf));
    add_text(samples, g_strdup(marked));
    add_text(samples, g_strchomp(g_strdup(text)));
    add_text(samples, g_strconcat("\n \n", text, NULL));
    add_text(samples, g_utf8_normalize(text, -1, G_NORMALIZE_NFD));
    add_converted(samples, marked, "UTF-16LE");
    add_converted(samples, marked, "UTF-16BE");
    return samples;
}

GBytes *sample_repeating(const char *before, const char *piece, gsize size, const char *after)
{
    GString *text = g_string_new(before);
    gsize step = strlen(piece);

    for (gsize filled = 0; filled < size; filled += step)
        g_string_append_len(text, piece, (gssize)step);
    return g_string_free_to_bytes(g_string_append(text, after));
}

GBytes *sample_noise(GRand *random, int count)
{
    static const char *const pieces[] = {
        "\n",
        "\n",
        "\n",
        "\n\n",
        "\r",
        "\r\n",
        " ",
        "    ",
        "\t",
        "# ",
        "## Next\n",
        "- ",
        "1. ",
        "> ",
        "```",
        "~~~",
        "---\n",
        "===",
        "|",
        "|-|",
        "<!--",
        "-->",
        "<div>",
        "[",
        "]",
        "[[",
        "]]",
        "](",
        ")",
        "a.md",
        "`",
        "**",
        "\\",
        ":",
        ": ",
        "name: ",
        "Project",
        "Blocked",
        "/x",
        "word",
        "{",
        "\"",
        "&a ",
        "é",
        "下一步",
        "\xcc\x81",
        "\xef\xbb\xbf",
        "\xff",
        "\xe4\xb8",
        "\f",
        "",
    };
    GString *text = g_string_new(NULL);

    for (int left = g_rand_int_range(random, 0, count + 1); left > 0; left--) {
        const char *piece = pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))];

        /* The empty piece stands for a NUL. */
        g_string_append_len(text, piece, (gssize)MAX(strlen(piece), 1));
    }
    /* With no terminator after it, a read past the end is one that the sanitizer sees. */
    g_autoptr(GBytes) terminated = g_string_free_to_bytes(text);
    return g_bytes_new(g_bytes_get_data(terminated, NULL), g_bytes_get_size(terminated));
}
