#include "fs/daemon/log.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

#include "store/text/utf8.h"

#define LOG_BYTES (1 << 20)

static void print_warning(G_GNUC_UNUSED const char *domain, GLogLevelFlags level,
                          const char *message, G_GNUC_UNUSED gpointer data)
{
    if (level & (G_LOG_LEVEL_MESSAGE | G_LOG_LEVEL_INFO | G_LOG_LEVEL_DEBUG))
        return;
    g_autofree char *safe = text_escape(message);
    fprintf(stderr, "batonfs: %s\n", safe);
}

static void print_dated(G_GNUC_UNUSED const char *domain, GLogLevelFlags level, const char *message,
                        G_GNUC_UNUSED gpointer data)
{
    if (level & G_LOG_LEVEL_DEBUG)
        return;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%F %T");
    g_autofree char *safe = text_escape(message);
    fprintf(stderr, "%s batonfs[%d]: %s\n", time, getpid(), safe);
}

static void print_for_journal(G_GNUC_UNUSED const char *domain, GLogLevelFlags level,
                              const char *message, G_GNUC_UNUSED gpointer data)
{
    if (level & G_LOG_LEVEL_DEBUG)
        return;
    g_autofree char *safe = text_escape(message);
    fprintf(stderr, "<%d>%s\n",
            level & (G_LOG_LEVEL_MESSAGE | G_LOG_LEVEL_INFO) ? LOG_INFO : LOG_WARNING, safe);
}

void log_warnings_only(void)
{
    g_log_set_default_handler(print_warning, NULL);
}

void log_everything(void)
{
    g_log_set_default_handler(
        g_log_writer_is_journald(STDERR_FILENO) ? print_for_journal : print_dated, NULL);
}

char *log_describe(const struct paths *paths)
{
    g_autofree char *file = paths_show(paths, paths->log);

    return g_strconcat(file, ", or under systemd `journalctl --user -u batonfs`", NULL);
}

int log_open(const struct paths *paths, GError **error)
{
    int fd = open(paths->log, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);

    if (fd < 0)
        error_set_errno(error, "cannot open %s", paths->log);
    return fd;
}

/* Copied and emptied, not renamed, because the server shares the descriptor. */
void log_trim(const struct paths *paths)
{
    struct stat output, file;

    if (fstat(STDERR_FILENO, &output) != 0 || output.st_size < LOG_BYTES ||
        stat(paths->log, &file) != 0 || file.st_dev != output.st_dev ||
        file.st_ino != output.st_ino)
        return;

    g_autofree char *old = g_strconcat(paths->log, ".old", NULL);
    g_autofree char *text = NULL;
    gsize size;

    if (g_file_get_contents(paths->log, &text, &size, NULL)) {
        gsize kept = MIN(size, LOG_BYTES);

        g_file_set_contents_full(old, text + size - kept, (gssize)kept,
                                 G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
    }
    if (ftruncate(STDERR_FILENO, 0) != 0)
        g_debug("cannot empty %s: %s", paths->log, g_strerror(errno));
}
