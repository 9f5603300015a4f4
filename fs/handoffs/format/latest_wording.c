#include "fs/handoffs/format/latest_wording.h"

#include "store/text/fence.h"
#include "store/text/lines.h"
#include "store/text/regex.h"
#include "store/text/utf8.h"
#include "store/text/wording.h"

const char *latest_aside_label(enum latest_aside aside)
{
    static const char *const labels[LATEST_ASIDES] = {
        [LATEST_OTHER_PROJECT] = "Pending in other projects: ",
        [LATEST_UNASSIGNED] = "Pending and unassigned: ",
    };

    return labels[aside];
}

guint32 latest_checksum(const char *text)
{
    guint32 sum = TEXT_CHECKSUM_START;

    while (*text) {
        gsize size = strcspn(text, "\n");

        size += text[size] == '\n';
        sum = line_checksum(sum, (struct line){text, size});
        text += size;
    }
    return sum;
}

/* Blanks, invisible characters and earlier quoting may come first. A bare rule is harmless. */
#define INDENT "^([\\h\\p{Cf}]*+)"
#define LOOKALIKE "(?=\\\\*+(?:={3,}+\\h*+\\S|" LATEST_DRIFT "))"

static char *replace(const char *text, struct regex *regex, const char *replacement)
{
    return strstr(text, "===") || strstr(text, LATEST_DRIFT)
               ? g_regex_replace(regex_get(regex), text, -1, 0, replacement, 0, NULL)
               : g_strdup(text);
}

char *latest_quote(const char *text)
{
    static struct regex bare = {.pattern = INDENT LOOKALIKE, .flags = G_REGEX_MULTILINE};

    return replace(text, &bare, "\\1\\\\");
}

char *latest_unquote(const char *text)
{
    static struct regex quoted = {.pattern = INDENT "\\\\" LOOKALIKE, .flags = G_REGEX_MULTILINE};

    return replace(text, &quoted, "\\1");
}

static char *safe_lines(const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autofree char *escaped = text_escape_lines(bytes);

    return latest_quote(g_strchomp(escaped));
}

/* The line that counts the entries from `shown` on. */
static char *count_rest(const struct latest_part *part, guint shown)
{
    g_autofree char *where = text_escape(part->rest ? part->rest : "");
    guint rest = part->entries->len - shown + part->left_out;

    if (rest == 0)
        return g_strdup("");
    return g_strdup_printf("%u more%s%s\n", rest, *where ? " in " : "", where);
}

char *latest_part_text(struct latest_part *part, enum latest_part_kind kind, gsize room)
{
    static const char *const titles[LATEST_PARTS] = {
        [LATEST_ANSWERS] = "Answers to open questions",
        [LATEST_CHECKPOINT] = "Left uncommitted, with no handoff",
        [LATEST_REPOSITORY] = "In the repository" NOT_THE_USERS,
        [LATEST_GLOBAL] = "Memory for all projects",
        [LATEST_LESSONS] = "Lessons",
        [LATEST_DECISIONS] = "Decisions",
        [LATEST_REPOSITORY_LESSONS] = "Lessons in the repository" NOT_THE_USERS,
    };
    gsize frame = strlen("\n" LATEST_SEPARATOR "\n") + strlen(titles[kind]) + LATEST_TAG_LENGTH;
    g_autoptr(GString) body = g_string_new(NULL);
    gsize used = frame;

    for (part->shown = 0; part->shown < part->entries->len; part->shown++) {
        g_autofree char *entry = safe_lines(part->entries->pdata[part->shown]);
        g_autofree char *rest = count_rest(part, part->shown + 1);

        if (used + fence_cost(entry) + 1 + fence_cost(rest) > room)
            break;
        used += fence_cost(entry) + 1;
        g_string_append_printf(body, "%s\n", entry);
    }

    g_autofree char *rest = count_rest(part, part->shown);
    g_string_append(body, rest);
    if (body->len == 0 || used + fence_cost(rest) > room)
        return g_strdup("");
    return g_strdup_printf("\n" LATEST_SEPARATOR "%s" LATEST_TAG_FORMAT "\n%s", titles[kind],
                           latest_checksum(body->str), body->str);
}
