#include "tools/cli/say.h"

#include "store/base/limits.h"
#include "store/text/wording.h"

char *say_number(gint64 number)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%" G_GINT64_FORMAT, number);
    for (gssize at = (gssize)text->len - 3; at > (number < 0); at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

char *say_count(gint64 count, const char *noun)
{
    g_autofree char *number = say_number(count);

    return g_strdup_printf("%s %s%s", number, noun, count == 1 ? "" : "s");
}

char *say_age(gint64 since)
{
    static const struct {
        gint64 length;
        char letter;
    } units[] = {{7 * DAY, 'w'}, {DAY, 'd'}, {60 * MINUTE, 'h'}, {MINUTE, 'm'}, {SECOND, 's'}};
    gint64 now = time_now();
    gint64 age = now - CLAMP(since, 0, now);
    gsize i = 0;

    while (i + 1 < G_N_ELEMENTS(units) && age < 2 * units[i].length)
        i++;
    return g_strdup_printf("%" G_GINT64_FORMAT "%c", age / units[i].length, units[i].letter);
}

char *say_shell_path(const struct paths *paths, const char *path)
{
    GString *word = g_string_new(NULL);

    wording_shell_path(word, path, paths->home);
    return g_string_free(word, FALSE);
}
