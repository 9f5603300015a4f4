/*
 * scribble SEED STEPS FILE MODEL: does the same random writes, truncates and reads to two files,
 * and fails at the first answer that differs.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SIZE_BITS 19 /* so that some calls take the kernel several requests */
#define MAX_BYTES (1 << SIZE_BITS)

struct file {
    const char *path;
    int fd;
    char *buffer; /* what the last call read */
};

struct arguments {
    const char *bytes;
    size_t size;
    off_t offset;
    int flags;
};

static ssize_t call_write(struct file *file, const struct arguments *with)
{
    return write(file->fd, with->bytes, with->size);
}

static ssize_t call_pwrite(struct file *file, const struct arguments *with)
{
    return pwrite(file->fd, with->bytes, with->size, with->offset);
}

static ssize_t call_read(struct file *file, const struct arguments *with)
{
    return read(file->fd, file->buffer, with->size);
}

static ssize_t call_pread(struct file *file, const struct arguments *with)
{
    return pread(file->fd, file->buffer, with->size, with->offset);
}

static ssize_t call_lseek(struct file *file, const struct arguments *with)
{
    return lseek(file->fd, -with->offset, SEEK_END);
}

static ssize_t call_ftruncate(struct file *file, const struct arguments *with)
{
    return ftruncate(file->fd, with->offset);
}

static ssize_t call_fsync(struct file *file, G_GNUC_UNUSED const struct arguments *with)
{
    return fsync(file->fd);
}

static ssize_t call_fstat(struct file *file, G_GNUC_UNUSED const struct arguments *with)
{
    struct stat facts;

    return fstat(file->fd, &facts) == 0 ? facts.st_size : -1;
}

static ssize_t call_open(struct file *file, const struct arguments *with)
{
    if (close(file->fd) != 0)
        return -1;
    file->fd = open(file->path, with->flags);
    return call_fstat(file, with);
}

/* By name only while it is closed, since a write is its handle's own until then. */
static ssize_t call_truncate(struct file *file, const struct arguments *with)
{
    if (close(file->fd) != 0 || truncate(file->path, with->offset) != 0)
        return -1;
    file->fd = open(file->path, O_RDWR);
    return call_fstat(file, with);
}

/* Privately and through a new descriptor, as git does. */
static ssize_t call_mmap(struct file *file, const struct arguments *with)
{
    ssize_t length = call_open(file, &(struct arguments){.flags = O_RDONLY});
    if (length <= 0)
        return length;

    size_t size = MIN((size_t)length, with->size);
    char *map = mmap(NULL, (size_t)length, PROT_READ, MAP_PRIVATE, file->fd, 0);
    if (map == MAP_FAILED)
        return -1;
    memcpy(file->buffer, map + length - size, size);
    return munmap(map, (size_t)length);
}

static const struct call {
    const char *name;
    ssize_t (*run)(struct file *file, const struct arguments *with);
} calls[] = {
    {"write", call_write}, {"pwrite", call_pwrite},     {"read", call_read},
    {"pread", call_pread}, {"lseek", call_lseek},       {"ftruncate", call_ftruncate},
    {"fsync", call_fsync}, {"truncate", call_truncate}, {"fstat", call_fstat},
    {"open", call_open},   {"mmap", call_mmap},
};

/* Small numbers are as likely as large ones. */
static int random_size(GRand *random)
{
    return g_rand_int_range(random, 0, 1 << g_rand_int_range(random, 0, SIZE_BITS + 1));
}

static struct arguments random_arguments(GRand *random, const char *noise)
{
    static const int flags[] = {O_RDONLY,           O_WRONLY,          O_RDWR,          O_RDWR,
                                O_WRONLY | O_TRUNC, O_RDWR | O_APPEND, O_RDWR | O_TRUNC};
    struct arguments with;

    with.bytes = noise + g_rand_int_range(random, 0, MAX_BYTES);
    with.size = (size_t)random_size(random);
    with.offset = random_size(random);
    with.flags = flags[g_rand_int_range(random, 0, G_N_ELEMENTS(flags))];
    return with;
}

/* The result, or the negated errno. */
static ssize_t answer(const struct call *call, struct file *file, const struct arguments *with)
{
    ssize_t result = call->run(file, with);

    return result < 0 ? -errno : result;
}

static void compare(guint step, const struct call *call, const struct arguments *with,
                    struct file *file, struct file *model)
{
    ssize_t got = answer(call, file, with), expected = answer(call, model, with);

    if (got != expected || memcmp(file->buffer, model->buffer, with->size) != 0)
        errx(EXIT_FAILURE, "step %u: %s of %zu bytes at %lld, flags %#x, gave %zd and not %zd%s",
             step, call->name, with->size, (long long)with->offset, fcntl(model->fd, F_GETFL), got,
             expected, got == expected ? " of the same bytes" : "");
}

static struct file file_open(const char *path)
{
    struct file file = {path, open(path, O_RDWR | O_CREAT, 0644), g_malloc0(MAX_BYTES)};

    if (file.fd < 0)
        err(EXIT_FAILURE, "%s", path);
    return file;
}

static void file_close(struct file *file)
{
    if (close(file->fd) != 0)
        err(EXIT_FAILURE, "%s", file->path);
    g_free(file->buffer);
}

int main(int argc, char **argv)
{
    if (argc != 5)
        errx(2, "usage: scribble SEED STEPS FILE MODEL");

    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)g_ascii_strtoull(argv[1], NULL, 10));
    guint64 steps = g_ascii_strtoull(argv[2], NULL, 10);
    g_autofree char *noise = g_malloc_n(2, MAX_BYTES);
    struct file file = file_open(argv[3]), model = file_open(argv[4]);

    for (int i = 0; i < 2 * MAX_BYTES; i++)
        noise[i] = (char)g_rand_int(random);
    for (guint step = 1; step <= steps; step++) {
        struct arguments with = random_arguments(random, noise);

        compare(step, &calls[g_rand_int_range(random, 0, G_N_ELEMENTS(calls))], &with, &file,
                &model);
    }
    file_close(&file);
    file_close(&model);
    return EXIT_SUCCESS;
}
