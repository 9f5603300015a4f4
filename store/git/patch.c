/*
 * git only compares files that are in an index, and the real one must not change. So each round
 * puts some paths into an index of its own, with no times, and git reads them from the disk.
 */
#include "store/git/patch.h"

#include <sys/stat.h>
#include <unistd.h>

#include "store/git/trees.h"

#define FILE_HEADER "diff --git "

struct making {
    struct repository *repository;
    const char *head; /* NULL before the first commit */
    const struct uncommitted_secrets *secrets;
    char *index;
    GString *patch, *notes;
    guint left_out;
    gboolean git_works;
};

/* A name is quoted, since git apply would take a line of it for the start of a patch. */
static void leave_out(struct making *m, const char *path, const char *reason)
{
    g_autofree char *name = g_strescape(path, NULL);

    if (m->left_out++ < WORK_MAX_FILES)
        g_string_append_printf(m->notes, "# Left out, as it %s: \"%s\"\n", reason, name);
}

static gsize room(const struct making *m)
{
    return WORK_MAX_PATCH_BYTES - m->patch->len;
}

/* FALSE unless it is a file or a link. */
static gboolean look_at(const struct making *m, const char *path, struct stat *status)
{
    g_autofree char *file = g_build_filename(m->repository->root, path, NULL);

    return lstat(file, status) == 0 && (S_ISREG(status->st_mode) || S_ISLNK(status->st_mode));
}

/* The blob is HEAD's, by which git decides about line endings. A deleted file has no entry. */
static GString *index_entries(const struct making *m, struct change **changes, guint count,
                              GHashTable *bases)
{
    g_autofree char *empty = repository_hash(m->repository, "blob", "");
    GString *entries = g_string_new(NULL);
    struct stat status;

    for (guint i = 0; i < count; i++) {
        const char *base = g_hash_table_lookup(bases, changes[i]->path);

        if (look_at(m, changes[i]->path, &status))
            g_string_append_printf(entries, "%o %s\t%s%c",
                                   changes[i]->mode ? changes[i]->mode : status.st_mode,
                                   base ? base : empty, changes[i]->path, '\0');
    }
    return entries;
}

static GString *compare(struct making *m, struct change **changes, const GPtrArray *paths)
{
    g_autoptr(GHashTable) bases = trees_blobs(m->repository, m->head, paths);
    g_autoptr(GString) entries = bases ? index_entries(m, changes, paths->len, bases) : NULL;
    g_autofree char *no_tree = repository_hash(m->repository, "tree", "");
    struct program_call fill = {
        .words = WORDS("update-index", "-z", "--index-info"), .input = entries, .index = m->index};
    struct program_call diff = {.words = WORDS("diff-index", "--binary", "--no-ext-diff",
                                               "--no-textconv", "--ignore-submodules=all",
                                               m->head ? m->head : no_tree),
                                .paths = paths,
                                .index = m->index,
                                .max_bytes = MAX(room(m), 1)};
    g_autoptr(GString) filled = entries ? program_run(m->repository->program, &fill) : NULL;
    GString *text = filled ? program_run(m->repository->program, &diff) : NULL;

    m->git_works |= filled != NULL;
    unlink(m->index);
    return text;
}

/* A header is "diff --git a/PATH b/PATH", with both halves in C's quotes if need be. */
static char *path_in_header(const char *header)
{
    const char *half = header + strlen(FILE_HEADER);
    gsize length = strcspn(half, "\n") / 2;

    if (*half != '"')
        return g_strndup(half + strlen("a/"), length - strlen("a/"));

    g_autofree char *quoted = g_strndup(half + strlen("\"a/"), length - strlen("\"a/\""));
    return g_strcompress(quoted);
}

/* A file that became a link has two parts under the same header, which count as one. */
static const char *end_of_file(const char *start, const char *end)
{
    gsize header = strcspn(start, "\n") + 1;

    for (const char *at = start;
         (at = memmem(at, (gsize)(end - at), "\n" FILE_HEADER, strlen("\n" FILE_HEADER)));)
        if (strncmp(++at, start, header) != 0)
            return at;
    return end;
}

/* The lines of a file's part as they are in the file. A binary part is packed, so then the file. */
static GBytes *plain_text(const struct making *m, const char *path, const char *at, const char *end)
{
    static const char packed[] = "\nGIT binary patch\n";
    g_autofree char *file = g_build_filename(m->repository->root, path, NULL);
    char *content;
    gsize size;

    if (memmem(at, (gsize)(end - at), packed, strlen(packed)) &&
        g_file_test(file, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(file, &content, &size, NULL))
        return g_bytes_new_take(content, size);

    GString *text = g_string_new(NULL);
    for (const char *next; at < end && (next = memchr(at, '\n', (gsize)(end - at))); at = next + 1)
        g_string_append_len(text, at + 1, next - at);
    return g_string_free_to_bytes(text);
}

/* A path that was a folder also brings the files that were below it, which have their own turn. */
static void take_files(struct making *m, const GString *text, GPtrArray *paths)
{
    const char *end = text->str + text->len;

    for (const char *at = text->str, *next; g_str_has_prefix(at, FILE_HEADER); at = next) {
        g_autofree char *path = path_in_header(at);

        next = end_of_file(at, end);
        if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
            continue;

        g_autoptr(GBytes) plain = plain_text(m, path, at, next);
        if (g_get_monotonic_time() >= m->repository->deadline)
            leave_out(m, path, "could not be read in time");
        else if (m->secrets->in_text(plain))
            leave_out(m, path, "may hold a secret");
        else
            g_string_append_len(m->patch, at, next - at);
    }
}

/* One file that is unreadable, too large or not in a partial clone fails all, so they are halved.
 */
static void add_files(struct making *m, struct change **changes, guint count)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    gboolean is_late = g_get_monotonic_time() >= m->repository->deadline;

    for (guint i = 0; i < count; i++)
        g_ptr_array_add(paths, changes[i]->path);

    g_autoptr(GString) text = is_late ? NULL : compare(m, changes, paths);
    if (text) {
        take_files(m, text, paths);
    } else if (count > 1 && !is_late && m->git_works) {
        add_files(m, changes, count / 2);
        add_files(m, changes + count / 2, count - count / 2);
    } else {
        for (guint i = 0; i < count; i++)
            leave_out(m, changes[i]->path,
                      is_late ? "could not be read in time" : "is too large or unreadable");
    }
}

/* Those that are worth asking git for, borrowed. */
static GPtrArray *choose(struct making *m, const GPtrArray *changes)
{
    GPtrArray *chosen = g_ptr_array_new();
    struct stat status;

    for (guint i = 0; i < changes->len; i++) {
        struct change *change = changes->pdata[i];

        if (m->secrets->in_name(change->path))
            leave_out(m, change->path, "may hold a secret");
        else if (look_at(m, change->path, &status) && (gsize)status.st_size > room(m))
            leave_out(m, change->path, "is too large");
        else
            g_ptr_array_add(chosen, change);
    }
    return chosen;
}

static gboolean add_all(struct making *m, const GPtrArray *chosen)
{
    g_autofree char *folder = g_dir_make_tmp("batonfs-XXXXXX", NULL);

    if (!folder)
        return FALSE;
    m->index = g_build_filename(folder, "index", NULL);
    for (guint i = 0; i < chosen->len; i += PROGRAM_MAX_PATHS)
        add_files(m, (struct change **)chosen->pdata + i, MIN(chosen->len - i, PROGRAM_MAX_PATHS));

    /* A git that was killed leaves its lock. */
    g_autofree char *lock = g_strconcat(m->index, ".lock", NULL);
    unlink(lock);
    rmdir(folder);
    g_free(m->index);
    return m->git_works;
}

GBytes *patch_make(struct repository *repository, const char *head, const GPtrArray *changes,
                   const struct uncommitted_secrets *secrets)
{
    g_autoptr(GString) patch = g_string_new(NULL);
    g_autoptr(GString) notes = g_string_new(NULL);
    struct making m = {repository, head, secrets, .patch = patch, .notes = notes};
    g_autoptr(GPtrArray) chosen = choose(&m, changes);

    if (chosen->len > 0 && !add_all(&m, chosen))
        return NULL;

    /* git apply passes over what precedes the first file. */
    g_autofree char *opening =
        g_strdup_printf("# Incomplete. Files left out: %u\n%s", m.left_out, notes->str);
    return g_string_free_to_bytes(
        g_string_prepend(g_steal_pointer(&patch), m.left_out ? opening : ""));
}
