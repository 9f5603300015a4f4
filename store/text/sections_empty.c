/* The ways in which people say that a section or a field is empty. */
#include "store/text/sections.h"

#include "store/text/key_words.h"
#include "store/text/lines.h"
#include "store/text/utf8.h"

#define MAX_CLAUSE_SIZE 80

static const char *const denials[] = {
    "none",  "nothing", "no",   "nil",   "nada",     "nenhum",  "nenhuma", "ninguno", "ninguna",
    "aucun", "aucune",  "rien", "keine", "nichts",   "nessuno", "nessuna", "нет",     "无",
    "暂无",  "無",      "暫無", "なし",  "特になし", "없음",    NULL,
};

/* What may follow a denial, beside the key words of titles: "No open questions right now". */
static const char *const empty_words[] = {
    "identified", "moment",  "present", "right", "time", "new", "really", "point",
    "stage",      "further", "more",    "else",  "hard", "or",  NULL,
};

/* The text before the first mark that sets a remark apart. "none.c" and "no-op" have none. */
static struct line first_clause(struct line text)
{
    static const char *const marks[] = {". ", ", ", "; ", ": ", "! ", " (", " - ", " -- ", "—",
                                        "–",  ".*", "._", "。", "，", "、", "（",  "\n",   NULL};

    text.size = text_cut(text.text, text.size, MAX_CLAUSE_SIZE);
    for (gsize at = 1; at < text.size; at++)
        for (gsize i = 0; !g_ascii_isalnum(text.text[at]) && marks[i]; i++)
            if (text.text[at] == marks[i][0] && line_starts(line_skip(text, at), marks[i]))
                return (struct line){text.text, at};
    return text;
}

/* Moves past one word or phrase, and returns whether it adds nothing to a denial. */
static gboolean skip_empty_word(const char **words)
{
    g_autofree char *word = g_strndup(*words, strcspn(*words, " "));
    enum word_sense sense = key_words_next(words).sense;

    /* "Nothing works" and "No files changed" are news. */
    return (sense != WORD_UNKNOWN && sense != WORD_WORKS && sense != WORD_FILES &&
            sense != WORD_RULE && sense != WORD_DONE && sense != WORD_CHANGES &&
            sense != WORD_ASIDE) ||
           g_strv_contains(empty_words, word);
}

/* "None for the app" denies, and "None of the builds pass" and "None values crash it" do not. */
static gboolean denies(const char *denial, const char *rest)
{
    if (!g_strv_contains(denials, denial) || g_str_has_prefix(rest, "of "))
        return FALSE;
    if (!*rest)
        return !g_str_equal(denial, "no");
    if (g_str_equal(denial, "none") && !g_str_has_prefix(rest, "is "))
        return skip_empty_word(&rest);
    while (*rest)
        if (!skip_empty_word(&rest))
            return FALSE;
    return TRUE;
}

gboolean sections_says_none(const char *text, gsize size)
{
    struct line all = line_strip((struct line){text, size}), clause = first_clause(all);
    g_autofree char *words = text_words(clause.text, (gssize)clause.size, ' ');
    g_autofree char *denial = g_strndup(words, strcspn(words, " "));
    const char *rest = words + strlen(denial);

    /* A question is no remark. */
    if (line_take_suffix(&all, "?") || line_take_suffix(&all, "？"))
        return FALSE;
    return g_str_equal(words, "n a") || denies(denial, rest + (*rest == ' '));
}

gboolean sections_says_nothing(const char *text, gsize size)
{
    struct line all = line_strip((struct line){text, size});
    g_autofree char *words =
        all.size <= MAX_CLAUSE_SIZE ? text_words(all.text, (gssize)all.size, ' ') : NULL;

    return (words && !*words) || sections_says_none(text, size);
}
