/*
 * churn SEED SUFFIX FOLDER TRIED DONE: changes files in FOLDER until its server dies.
 *
 * The three folders start alike. Each change is made in TRIED, then in FOLDER, and in DONE once
 * FOLDER has acknowledged it. So after a crash FOLDER must equal one of the other two. Give it as
 * ".", so that it never leads to the plain copy or to the next server.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#define NAMES 12

enum {
    FOLDER,
    TRIED,
    DONE,
    PLACES
};

struct change {
    char name[32], other[32];
    GString *text;
};

typedef gboolean (*change_func)(int folder, const struct change *change);

static gboolean put(int fd, const GString *text)
{
    return fd >= 0 && write(fd, text->str, text->len) == (ssize_t)text->len && close(fd) == 0;
}

static gboolean create(int folder, const struct change *change)
{
    int fd = openat(folder, change->name, O_WRONLY | O_CREAT, 0644);

    return fd >= 0 && close(fd) == 0;
}

static gboolean replace(int folder, const struct change *change)
{
    return put(openat(folder, change->name, O_WRONLY | O_TRUNC), change->text);
}

static gboolean append(int folder, const struct change *change)
{
    return put(openat(folder, change->name, O_WRONLY | O_APPEND), change->text);
}

static gboolean move(int folder, const struct change *change)
{
    return renameat(folder, change->name, folder, change->other) == 0;
}

static gboolean discard(int folder, const struct change *change)
{
    return unlinkat(folder, change->name, 0) == 0;
}

static void apply_to_model(int folder, change_func apply, const struct change *change)
{
    if (!apply(folder, change))
        err(EXIT_FAILURE, "the model's %s", change->name);
}

static gboolean apply_everywhere(const int *places, change_func apply, const struct change *change)
{
    apply_to_model(places[TRIED], apply, change);
    if (!apply(places[FOLDER], change))
        return FALSE;
    apply_to_model(places[DONE], apply, change);
    return TRUE;
}

/* Two changes, since a new name is taken at once and its content follows at the close. */
static gboolean write_new(const int *places, const struct change *change)
{
    apply_to_model(places[TRIED], create, change);
    int fd = openat(places[FOLDER], change->name, O_WRONLY | O_CREAT | O_EXCL, 0644);
    if (fd < 0)
        return FALSE;
    apply_to_model(places[DONE], create, change);

    apply_to_model(places[TRIED], replace, change);
    if (!put(fd, change->text))
        return FALSE;
    apply_to_model(places[DONE], replace, change);
    return TRUE;
}

static gboolean step(const int *places, const char *suffix, GRand *random)
{
    static const change_func changes[] = {replace, replace, append, move, discard};
    g_autoptr(GString) text = g_string_new(NULL);
    struct change change = {.text = text};
    int name = g_rand_int_range(random, 0, NAMES);
    int other = (name + g_rand_int_range(random, 1, NAMES)) % NAMES;
    change_func apply = changes[g_rand_int_range(random, 0, G_N_ELEMENTS(changes))];

    g_snprintf(change.name, sizeof change.name, "%d%s", name, suffix);
    g_snprintf(change.other, sizeof change.other, "%d%s", other, suffix);
    /* An append stays within a page, which the kernel never splits into two requests. */
    for (int lines = apply == append ? 1 : 1 << g_rand_int_range(random, 0, 12); lines > 0; lines--)
        g_string_append_printf(text, "Line %08x.\n", g_rand_int(random));

    if (faccessat(places[DONE], change.name, F_OK, 0) != 0)
        return write_new(places, &change);
    return apply_everywhere(places, apply, &change);
}

int main(int argc, char **argv)
{
    int places[PLACES];
    guint steps = 0;

    if (argc != 3 + PLACES)
        errx(2, "usage: churn SEED SUFFIX FOLDER TRIED DONE");
    for (int i = 0; i < PLACES; i++) {
        places[i] = open(argv[3 + i], O_PATH | O_DIRECTORY);
        if (places[i] < 0)
            err(EXIT_FAILURE, "%s", argv[3 + i]);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)g_ascii_strtoull(argv[1], NULL, 10));

    while (step(places, argv[2], random))
        steps++;
    if (errno != ENOTCONN && errno != ECONNABORTED)
        err(EXIT_FAILURE, "change %u", steps + 1);
    return EXIT_SUCCESS;
}
