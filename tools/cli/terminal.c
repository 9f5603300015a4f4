#include "tools/cli/terminal.h"

#include <unistd.h>

#include "store/text/utf8.h"

#define ERASE_LINE "\r\033[K"
#define REFRESH_US (200 * G_TIME_SPAN_MILLISECOND)

struct progress {
    const char *label;
    char *(*describe)(gpointer data);
    gpointer data;
    GAsyncQueue *stop;
    GThread *thread;
};

static gboolean takes_escapes(int fd)
{
    const char *type = g_getenv("TERM");

    return isatty(fd) && type && *type && !g_str_equal(type, "dumb");
}

void terminal_paint(enum tone tone, const char *text)
{
    static const char *const codes[] = {
        [TONE_HEADING] = "1", [TONE_GOOD] = "32", [TONE_WARNING] = "33", [TONE_BAD] = "1;31"};
    const char *refusal = g_getenv("NO_COLOR");

    if (codes[tone] && takes_escapes(STDOUT_FILENO) && !(refusal && *refusal))
        printf("\033[%sm%s\033[0m", codes[tone], text);
    else
        fputs(text, stdout);
}

gboolean terminal_can_ask(void)
{
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
}

static gboolean ask(const char *question, gboolean usual)
{
    g_autofree char *safe = text_escape(question);
    g_autofree char *answer = NULL;
    size_t size = 0;

    printf("%s [%s] ", safe, usual ? "Y/n" : "y/N");
    fflush(stdout);
    if (getline(&answer, &size, stdin) < 0) {
        putchar('\n');
        return FALSE;
    }
    g_strstrip(answer);
    if (!*answer)
        return usual;
    return g_ascii_strcasecmp(answer, "y") == 0 || g_ascii_strcasecmp(answer, "yes") == 0;
}

gboolean terminal_ask(const char *question)
{
    return ask(question, FALSE);
}

gboolean terminal_suggest(const char *question)
{
    return ask(question, TRUE);
}

static gpointer refresh(gpointer data)
{
    struct progress *progress = data;

    while (!g_async_queue_timeout_pop(progress->stop, REFRESH_US)) {
        g_autofree char *news = progress->describe ? progress->describe(progress->data) : NULL;

        if (news)
            fprintf(stderr, ERASE_LINE "%s: %s", progress->label, news);
    }
    return NULL;
}

struct progress *progress_start(const char *label, char *(*describe)(gpointer data), gpointer data)
{
    if (!takes_escapes(STDERR_FILENO))
        return NULL;

    struct progress *progress = g_new(struct progress, 1);
    *progress = (struct progress){label, describe, data, g_async_queue_new(), NULL};
    fflush(stdout);
    fputs(label, stderr);
    progress->thread = g_thread_new("progress", refresh, progress);
    return progress;
}

void progress_stop(struct progress *progress)
{
    g_async_queue_push(progress->stop, progress);
    g_thread_join(progress->thread);
    fputs(ERASE_LINE, stderr);
    g_async_queue_unref(progress->stop);
    g_free(progress);
}
