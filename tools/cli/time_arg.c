#include "tools/cli/time_arg.h"

#include "store/base/limits.h"
#include "store/text/time_text.h"

static gboolean parse_age(const char *text, gint64 now, gint64 *time)
{
    /* Any start of a name will do, and the first that has it counts. */
    static const struct {
        const char *name;
        gint64 length;
    } units[] = {{"seconds", SECOND}, {"secs", SECOND},       {"minutes", MINUTE},
                 {"mins", MINUTE},    {"hours", 60 * MINUTE}, {"days", DAY},
                 {"weeks", 7 * DAY},  {"months", 30 * DAY},   {"years", 365 * DAY}};
    g_auto(GStrv) parts =
        g_regex_split_simple("^([0-9]+)[ .]*([a-z]+)(?:[ .]+ago)?$", text, G_REGEX_RAW, 0);

    for (gsize i = 0; g_strv_length(parts) > 2 && i < G_N_ELEMENTS(units); i++) {
        if (g_str_has_prefix(units[i].name, parts[2])) {
            gint64 count = g_ascii_strtoll(parts[1], NULL, 10);

            *time = count > now / units[i].length ? 0 : now - count * units[i].length;
            return TRUE;
        }
    }
    return FALSE;
}

/* Fills in what ISO 8601 wants and people leave out. */
static char *complete_date(const char *text, gint64 now)
{
    g_autofree char *today = time_text(now, TIME_FOR_DATES);

    if (g_str_equal(text, "today"))
        return time_text(now, "%FT00:00:00");
    if (g_str_equal(text, "yesterday")) /* a day need not have 24 hours */
        return time_text(time_from_text(today) - DAY / 2, "%FT00:00:00");

    g_autofree char *upper = g_ascii_strup(text, -1);
    const char *colon = strchr(upper, ':');
    GString *iso = g_string_new(upper);
    if (!colon)
        g_string_append(iso, "T00:00:00");
    else if (strlen(colon) >= 3 && colon[3] != ':')
        g_string_insert(iso, colon + 3 - upper, ":00");
    if (colon && colon - upper == 2)
        g_string_prepend(g_string_prepend_c(iso, 'T'), today);
    return g_string_free(iso, FALSE);
}

gboolean time_arg_parse(const char *word, gint64 now, gint64 *time, GError **error)
{
    g_autofree char *text = g_strstrip(g_ascii_strdown(word, -1));

    if (parse_age(text, now, time))
        return TRUE;

    g_autofree char *iso = complete_date(text, now);
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(iso, zone);
    if (!date)
        return failure(error, EINVAL,
                       "\"%s\" is no time; give one such as 2h, 3d, yesterday, 2026-03-16 or "
                       "\"2026-03-16 08:41\"",
                       word);
    *time = CLAMP(g_date_time_to_unix(date), 0, G_MAXINT64 / SECOND) * SECOND;
    return TRUE;
}
