#include "store/git/departures.h"

void departure_free(struct departure *departure)
{
    g_free(departure->path);
    g_free(departure->successor);
    g_free(departure->commit);
    g_free(departure);
}

/* The fields are a commit's id, "D" and a path, or "R" with a score and two paths. */
static GPtrArray *parse(const GPtrArray *fields, gboolean is_unsure)
{
    GPtrArray *departures = g_ptr_array_new_with_free_func((GDestroyNotify)departure_free);
    const char *commit = STAGED;

    for (guint i = 0; i < fields->len; i++) {
        const char *field = fields->pdata[i];
        guint paths = *field == 'R' ? 2 : *field == 'D';

        if (paths == 0) {
            commit = field;
        } else if (i + paths < fields->len) {
            struct departure departure = {
                .path = g_strdup(fields->pdata[i + 1]),
                .successor = paths == 2 ? g_strdup(fields->pdata[i + 2]) : NULL,
                .is_unsure = is_unsure,
                .commit = g_strdup(commit),
            };

            g_ptr_array_add(departures, g_memdup2(&departure, sizeof departure));
        }
        i += paths;
    }
    return departures;
}

/* A partial clone lacks the old contents, and then only renames that change nothing show. */
static GPtrArray *compare(struct program *program, const char *command, const char *source,
                          const char *head, const GString *input)
{
    static const char *const likeness[] = {"-M", "-M100%"};

    for (gsize i = 0; i < G_N_ELEMENTS(likeness); i++) {
        struct program_call call = {.words = WORDS(command, source, "-r", "-z", "--name-status",
                                                   "--diff-filter=DR", "--ignore-submodules=all",
                                                   likeness[i], head, "--"),
                                    .input = input};
        g_autoptr(GPtrArray) fields = program_list(program, &call, '\0');

        if (fields)
            return parse(fields, i > 0);
    }
    return NULL;
}

GPtrArray *departures_in_commits(struct program *program, const GString *commits)
{
    return compare(program, "diff-tree", "--stdin", NULL, commits);
}

GPtrArray *departures_staged(struct program *program, const char *head)
{
    return compare(program, "diff-index", "--cached", head, NULL);
}
