#include "fs/agents/claude_folders.h"

#include <glib.h>

#define SLUG_MAX 200

/* The absolute value of `hash` read as a signed number, in base 36. */
static void append_hash(GString *slug, guint32 hash)
{
    guint32 rest = hash > G_MAXINT32 ? -hash : hash;
    gssize end = (gssize)slug->len;

    do {
        g_string_insert_c(slug, end, "0123456789abcdefghijklmnopqrstuvwxyz"[rest % 36]);
        rest /= 36;
    } while (rest);
}

char *claude_project_slug(const char *main_root)
{
    g_autofree char *valid = g_utf8_make_valid(main_root, -1);
    g_autofree gunichar2 *units = g_utf8_to_utf16(valid, -1, NULL, NULL, NULL);
    GString *slug = g_string_new(NULL);
    guint32 hash = 0;

    for (const gunichar2 *unit = units; *unit; unit++) {
        g_string_append_c(slug, *unit < 128 && g_ascii_isalnum(*unit) ? (char)*unit : '-');
        hash = hash * 31 + *unit;
    }
    if (slug->len > SLUG_MAX) {
        g_string_truncate(slug, SLUG_MAX);
        g_string_append_c(slug, '-');
        append_hash(slug, hash);
    }
    return g_string_free(slug, FALSE);
}
