#include "store/text/regex.h"

static gpointer compile(gpointer data)
{
    const struct regex *regex = data;

    return g_regex_new(regex->pattern, regex->flags, 0, NULL);
}

const GRegex *regex_get(struct regex *regex)
{
    return g_once(&regex->once, compile, regex);
}
