#include "store/git/ssh_config.h"

#include <glob.h>

#define MAX_INCLUDED_FILES 256

struct search {
    const char *host, *home;
    struct file_stamps *file_stamps;
    guint files;
    char *found; /* the first wins */
};

static void read_file(struct search *s, const char *path);

static gboolean matches(char **patterns, const char *host)
{
    gboolean matched = FALSE;

    for (; *patterns; patterns++) {
        if (**patterns == '!' && g_pattern_match_simple(*patterns + 1, host))
            return FALSE;
        matched |= g_pattern_match_simple(*patterns, host);
    }
    return matched;
}

static void include(struct search *s, const char *pattern)
{
    g_autofree char *whole = *pattern == '/'   ? g_strdup(pattern)
                             : *pattern == '~' ? g_strconcat(s->home, pattern + 1, NULL)
                                               : g_build_filename(s->home, ".ssh", pattern, NULL);
    glob_t found;

    if (glob(whole, 0, NULL, &found) == 0)
        for (gsize i = 0; i < found.gl_pathc; i++)
            read_file(s, found.gl_pathv[i]);
    globfree(&found);
}

/* A keyword and at least one value, or NULL. "=" may follow the keyword. */
static char **words_of(char *line)
{
    char *end = g_strstrip(line) + strcspn(line, " \t=");
    g_auto(GStrv) words = NULL;
    int count;

    memset(end, ' ', strspn(end, " \t="));
    return g_shell_parse_argv(line, &count, &words, NULL) && count > 1 ? g_steal_pointer(&words)
                                                                       : NULL;
}

static void read_file(struct search *s, const char *path)
{
    g_autofree char *text = NULL;
    gboolean applies = TRUE;

    if (s->files++ >= MAX_INCLUDED_FILES)
        return;
    file_stamps_note(s->file_stamps, path, NULL);
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && !s->found; line++) {
        g_auto(GStrv) words = words_of(*line);

        if (!words)
            continue;
        if (g_ascii_strcasecmp(words[0], "Host") == 0)
            applies = matches(words + 1, s->host);
        else if (g_ascii_strcasecmp(words[0], "Match") == 0)
            applies = FALSE;
        else if (applies && g_ascii_strcasecmp(words[0], "HostName") == 0)
            s->found = g_strdup(words[1]);
        else if (applies && g_ascii_strcasecmp(words[0], "Include") == 0)
            for (char **pattern = words + 1; *pattern; pattern++)
                include(s, *pattern);
    }
}

char *ssh_config_host_name(const char *host, const char *home, struct file_stamps *file_stamps)
{
    g_autofree char *path = g_build_filename(home, ".ssh", "config", NULL);
    struct search s = {host, home, file_stamps, 0, NULL};

    read_file(&s, path);
    if (!s.found)
        return NULL;

    GString *name = g_string_new(s.found);
    g_free(s.found);
    g_string_replace(name, "%h", host, 0);
    return g_string_free(name, FALSE);
}
