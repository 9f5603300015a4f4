#include "fs/baton/format/path_glob.h"

#include <fnmatch.h>

#include "store/base/path.h"
#include "store/text/lines.h"

#define ANY_FOLDERS "**"
#define SPECIAL "*?["

char *path_glob_normalise(const char *written, const char *root, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(written, root);
    const char *inside = path_below(absolute, root);

    if (!inside || g_str_has_prefix(written, "~/"))
        error_set(error, EINVAL, "a path is outside %s", root);
    else if (strlen(inside) > PATH_GLOB_MAX_BYTES)
        error_set(error, ENAMETOOLONG, "a path is over %d bytes", PATH_GLOB_MAX_BYTES);
    else if (!*inside)
        return g_strdup(ANY_FOLDERS);
    else
        return g_strconcat(inside, g_str_has_suffix(written, "/") ? "/" : "", NULL);
    return NULL;
}

/* The ',' or '}' that ends the alternative which starts at `at`, or else the text's end. */
static const char *end_of_alternative(const char *at)
{
    for (guint depth = 0; *at && (depth > 0 || !strchr(",}", *at)); at++) {
        depth += *at == '{';
        depth -= *at == '}';
    }
    return at;
}

/* The '}' of the list that starts at `open`. NULL for braces that are part of a name, as "{id}". */
static const char *end_of_list(const char *open)
{
    const char *first = end_of_alternative(open + 1), *last = first;

    while (*last == ',')
        last = end_of_alternative(last + 1);
    return *last && last != first ? last : NULL;
}

gboolean path_glob_expand(const char *pattern, GPtrArray *patterns, guint most)
{
    const char *open = strchr(pattern, '{'), *close = NULL;

    while (open && !(close = end_of_list(open)))
        open = strchr(open + 1, '{');
    if (!open) {
        g_ptr_array_add(patterns, g_strdup(pattern));
        return patterns->len <= most;
    }
    for (const char *at = open; at < close;) {
        const char *start = at + 1;

        at = end_of_alternative(start);
        g_autofree char *one = g_strdup_printf("%.*s%.*s%s", (int)(open - pattern), pattern,
                                               (int)(at - start), start, close + 1);

        if (!path_glob_expand(one, patterns, most))
            return FALSE;
    }
    return TRUE;
}

/*
 * A pattern is a sequence of names, and a name a sequence of characters. On both levels some parts
 * stand for any run of others, so one search serves to tell whether two can spell the same.
 */
struct level {
    struct line (*take)(struct line *text); /* its first part, which it must have */
    const char *run;                        /* the part that stands for any number of them */
    gboolean (*meet)(struct line one, struct line other);
};

/* What follows the last run of a text, or all of it. */
struct tail {
    struct line text;
    guint parts;
    gboolean follows_run;
};

static struct tail find_tail(const struct level *level, struct line text)
{
    struct tail tail = {.text = text};

    while (text.size > 0) {
        tail.parts++;
        if (line_equals(level->take(&text), level->run))
            tail = (struct tail){text, 0, TRUE};
    }
    return tail;
}

/* Up to the first run or the end of either. */
static gboolean starts_agree(const struct level *level, struct line a, struct line b)
{
    while (a.size > 0 && b.size > 0) {
        struct line one = level->take(&a), other = level->take(&b);

        if (line_equals(one, level->run) || line_equals(other, level->run))
            break;
        if (!level->meet(one, other))
            return FALSE;
    }
    return TRUE;
}

/* Nothing in `plain` is a run. After a mismatch, only the latest run of `glob` need take more. */
static gboolean matches(const struct level *level, struct line glob, struct line plain)
{
    struct line after_run = {0}, taken = {0};

    while (glob.size > 0 || plain.size > 0) {
        struct line part = glob.size > 0 ? level->take(&glob) : (struct line){0};

        if (part.text && line_equals(part, level->run)) {
            after_run = glob;
            taken = plain;
        } else if (!part.text || plain.size == 0 || !level->meet(part, level->take(&plain))) {
            if (taken.size == 0)
                return FALSE;
            level->take(&taken);
            glob = after_run;
            plain = taken;
        }
    }
    return TRUE;
}

/* If both have a run, each can take up the other's middle, and only their ends must agree. */
static gboolean can_agree(const struct level *level, struct line a, struct line b)
{
    if (!starts_agree(level, a, b))
        return FALSE;

    struct tail one = find_tail(level, a), other = find_tail(level, b);
    if (!one.follows_run || !other.follows_run)
        return other.follows_run ? matches(level, b, a) : matches(level, a, b);
    for (; one.parts > other.parts; one.parts--)
        level->take(&one.text);
    for (; other.parts > one.parts; other.parts--)
        level->take(&other.text);
    return starts_agree(level, one.text, other.text);
}

/* A character, or a class in brackets. */
static struct line take_character(struct line *name)
{
    const char *close =
        name->text[0] == '[' && name->size > 2 ? memchr(name->text + 2, ']', name->size - 2) : NULL;
    struct line part = {name->text, close ? (gsize)(close - name->text) + 1 : 1};

    while (part.size < name->size && ((guchar)part.text[part.size] & 0xc0) == 0x80)
        part.size++;
    *name = line_skip(*name, part.size);
    return part;
}

static struct line take_name(struct line *path)
{
    const char *slash = memchr(path->text, '/', path->size);
    struct line name = {path->text, slash ? (gsize)(slash - path->text) : path->size};

    *path = line_skip(*path, name.size + (slash != NULL));
    return name;
}

/* Brackets are also found in real names, as in "app/[id]/page.tsx". */
static gboolean name_matches(struct line glob, struct line name)
{
    g_autofree char *pattern = g_strndup(glob.text, glob.size);
    g_autofree char *text = g_strndup(name.text, name.size);

    return line_matches(glob, name) || fnmatch(pattern, text, FNM_NOESCAPE) == 0;
}

static gboolean is_class(struct line part)
{
    return part.size > 1 && part.text[0] == '[';
}

static gboolean characters_meet(struct line one, struct line other)
{
    if (one.text[0] == '?' || other.text[0] == '?' || (is_class(one) && is_class(other)))
        return TRUE;
    if (is_class(one) || is_class(other))
        return is_class(one) ? name_matches(one, other) : name_matches(other, one);
    return line_matches(one, other);
}

/* Like "[id]", which is likelier to be a folder of that name than one of a single letter. */
static gboolean is_bracketed_word(struct line name)
{
    return is_class(name) && memchr(name.text, ']', name.size) == name.text + name.size - 1 &&
           name.size >= strlen("[id]") && !memchr(name.text, '-', name.size);
}

static gboolean names_meet(struct line one, struct line other)
{
    static const struct level characters = {take_character, "*", characters_meet};

    if (line_matches(one, other))
        return TRUE;
    return !(is_bracketed_word(one) && is_bracketed_word(other)) &&
           can_agree(&characters, one, other);
}

/* Against "**", which could reach below anything, a name like "a.c" is taken for a file's. */
static char *with_all_below(const char *pattern, const char *other)
{
    const char *name = path_name(pattern);
    gboolean is_file = *name && strchr(name + 1, '.') && strstr(other, ANY_FOLDERS);

    return g_strconcat(pattern, is_file ? "" : *name ? "/**" : "**", NULL);
}

/* "src/" and "src" alike. */
static gboolean is_within(const char *path, const char *folder)
{
    gsize size = strlen(folder) - g_str_has_suffix(folder, "/");

    return strncmp(path, folder, size) == 0 && (!path[size] || path[size] == '/');
}

gboolean path_glob_overlaps(const char *one, const char *other)
{
    static const struct level names = {take_name, ANY_FOLDERS, names_meet};

    if (is_within(one, other) || is_within(other, one))
        return TRUE;
    if (!strpbrk(one, SPECIAL) && !strpbrk(other, SPECIAL))
        return FALSE;

    g_autofree char *a = with_all_below(one, other), *b = with_all_below(other, one);
    return can_agree(&names, (struct line){a, strlen(a)}, (struct line){b, strlen(b)});
}

gboolean path_glob_covers(const char *pattern, const char *path)
{
    static const struct level names = {take_name, ANY_FOLDERS, name_matches};
    g_autofree char *glob = with_all_below(pattern, "");

    return matches(&names, (struct line){glob, strlen(glob)}, (struct line){path, strlen(path)});
}

gboolean path_glob_looks_whole(const char *word)
{
    const char *name = path_name(word), *dot = strrchr(name, '.');

    return *word && (!*name || strchr(name, '*') || (dot && g_ascii_isalpha(dot[1])));
}
