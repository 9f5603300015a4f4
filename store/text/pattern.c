#include "store/text/pattern.h"

#include <fnmatch.h>

#include "store/base/path.h"

#define ANY_FOLDERS "**"
#define SPECIAL "*?["

char *pattern_normalise(const char *written, const char *root, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(written, root);
    const char *inside = path_below(absolute, root);

    if (!inside || g_str_has_prefix(written, "~/"))
        error_set(error, EINVAL, "a path is outside %s", root);
    else if (strlen(inside) > PATTERN_MAX_BYTES)
        error_set(error, ENAMETOOLONG, "a path is over %d bytes", PATTERN_MAX_BYTES);
    else if (!*inside)
        return g_strdup(ANY_FOLDERS);
    else
        return g_strconcat(inside, g_str_has_suffix(written, "/") ? "/" : "", NULL);
    return NULL;
}

gboolean pattern_expand(const char *pattern, GPtrArray *patterns, guint most)
{
    const char *close = strchr(pattern, '}');
    const char *open = close ? memrchr(pattern, '{', (gsize)(close - pattern)) : NULL;

    if (!open || !memchr(open, ',', (gsize)(close - open))) {
        g_ptr_array_add(patterns, g_strdup(pattern));
        return patterns->len <= most;
    }
    for (const char *at = open; at < close;) {
        gsize size = strcspn(++at, ",}");
        g_autofree char *one =
            g_strdup_printf("%.*s%.*s%s", (int)(open - pattern), pattern, (int)size, at, close + 1);

        if (!pattern_expand(one, patterns, most))
            return FALSE;
        at += size;
    }
    return TRUE;
}

/*
 * A pattern is a sequence of names, and a name a sequence of characters. On both levels some parts
 * stand for any run of others, so one search serves to tell whether two can spell the same.
 */
struct level {
    const char *run; /* the part that stands for any number of them */
    gboolean (*meet)(const char *one, const char *other);
};

static gboolean is_run(const struct level *level, const char *part)
{
    return part && g_str_equal(part, level->run);
}

/* reached[i * (m + 2) + j]: the first i parts of `a` and j of `b` can have spelt the same. */
static gboolean can_agree(const struct level *level, char **a, char **b)
{
    guint n = g_strv_length(a), m = g_strv_length(b);
    g_autofree guint8 *reached = g_new0(guint8, (gsize)(n + 2) * (m + 2));

    reached[0] = TRUE;
    for (guint i = 0; i <= n; i++) {
        for (guint j = 0; j <= m; j++) {
            guint8 *here = &reached[i * (m + 2) + j], *below = here + m + 2;

            if (*here && (is_run(level, a[i]) || is_run(level, b[j])))
                here[1] = below[0] = TRUE;
            else if (*here && a[i] && b[j] && level->meet(a[i], b[j]))
                below[1] = TRUE;
        }
    }
    return reached[n * (m + 2) + m];
}

/* Characters, and classes in brackets. */
static char **split_name(const char *name)
{
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();

    while (*name) {
        const char *close = *name == '[' && name[1] ? strchr(name + 2, ']') : NULL;
        gsize size = close ? (gsize)(close - name) + 1 : 1;

        while (((guchar)name[size] & 0xc0) == 0x80)
            size++;

        g_autofree char *part = g_strndup(name, size);
        g_strv_builder_add(parts, part);
        name += size;
    }
    return g_strv_builder_end(parts);
}

static gboolean is_class(const char *part)
{
    return part[0] == '[' && part[1];
}

static gboolean characters_meet(const char *one, const char *other)
{
    if (*one == '?' || *other == '?' || (is_class(one) && is_class(other)))
        return TRUE;
    if (is_class(one) || is_class(other))
        return (is_class(one) ? fnmatch(one, other, 0) : fnmatch(other, one, 0)) == 0;
    return g_str_equal(one, other);
}

static gboolean names_meet(const char *one, const char *other)
{
    static const struct level characters = {"*", characters_meet};

    if (!strpbrk(one, SPECIAL) && !strpbrk(other, SPECIAL))
        return g_str_equal(one, other);

    g_auto(GStrv) a = split_name(one);
    g_auto(GStrv) b = split_name(other);
    return can_agree(&characters, a, b);
}

/* Against "**", which could reach below anything, a name like "a.c" is taken for a file's. */
static char **split_pattern(const char *pattern, const char *other)
{
    const char *name = path_name(pattern);
    gboolean is_file = *name && strchr(name + 1, '.') && strstr(other, ANY_FOLDERS);
    g_autofree char *whole = g_strconcat(pattern, is_file ? "" : *name ? "/**" : "**", NULL);

    return g_strsplit(whole, "/", -1);
}

/* "src/" and "src" alike. */
static gboolean is_within(const char *path, const char *folder)
{
    gsize size = strlen(folder) - g_str_has_suffix(folder, "/");

    return strncmp(path, folder, size) == 0 && (!path[size] || path[size] == '/');
}

gboolean pattern_overlaps(const char *one, const char *other)
{
    static const struct level names = {ANY_FOLDERS, names_meet};

    /* Brackets are also found in real names, as in "app/[id]/page.tsx". */
    if (is_within(one, other) || is_within(other, one))
        return TRUE;
    if (!strpbrk(one, SPECIAL) && !strpbrk(other, SPECIAL))
        return FALSE;

    g_auto(GStrv) a = split_pattern(one, other);
    g_auto(GStrv) b = split_pattern(other, one);
    return can_agree(&names, a, b);
}

/* The file's names are marked with a '/', which none can hold, so that none is taken for "**". */
static gboolean name_matches(const char *glob, const char *marked)
{
    return g_str_equal(glob, marked + 1) || fnmatch(glob, marked + 1, FNM_NOESCAPE) == 0;
}

gboolean pattern_covers(const char *pattern, const char *path)
{
    static const struct level names = {ANY_FOLDERS, name_matches};
    g_auto(GStrv) globs = split_pattern(pattern, "");
    g_auto(GStrv) marked = g_strsplit(path, "/", -1);

    for (char **name = marked; *name; name++) {
        g_autofree char *plain = *name;

        *name = g_strconcat("/", plain, NULL);
    }
    return can_agree(&names, globs, marked);
}
