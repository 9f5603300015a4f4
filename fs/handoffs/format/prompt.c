#include "fs/handoffs/format/prompt.h"

#include "fs/handoffs/format/file_names.h"
#include "fs/handoffs/format/title.h"
#include "store/base/bytes.h"
#include "store/text/utf8.h"

#define MIN_STEM 3

/* These could be in any title and any prompt. They are as stem() leaves them. */
static const char common_words[] =
    " the and for with from into that thi not all new add fix use mak get set run updat work task"
    " handoff session context note next step part wip done finish continu resum test cod fil bug"
    " issu chang after befor when about ";

static const char continuing_words[] = " continu resum finish pick carry ";

static gboolean has_word(const char *words, const char *word)
{
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);

    return strstr(words, spaced) != NULL;
}

/* Makes "refunds", "refunded" and "refunding" one word, in place. */
static void stem(char *word)
{
    static const char *const endings[] = {"ing", "ed", "es", "s", "e"};

    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        if (g_str_has_suffix(word, endings[i]) && strlen(word) >= strlen(endings[i]) + MIN_STEM) {
            word[strlen(word) - strlen(endings[i])] = '\0';
            return;
        }
    }
}

static char **stems_of(const char *text)
{
    g_autofree char *words = text_words(text, -1, ' ');
    char **stems = g_strsplit(words, " ", -1);

    for (char **word = stems; *word; word++)
        stem(*word);
    return stems;
}

static gboolean is_telling(const char *word)
{
    return strlen(word) >= MIN_STEM && !g_ascii_isdigit(*word) && !has_word(common_words, word);
}

/* Chinese and Japanese have no spaces between words. */
static gboolean is_typed(char **typed, const char *word)
{
    gboolean is_wide = g_unichar_iswide(g_utf8_get_char(word));

    for (; *typed; typed++)
        if (is_wide ? strstr(*typed, word) != NULL : g_str_equal(*typed, word))
            return TRUE;
    return FALSE;
}

static gboolean names_title(const char *prompt, const char *title)
{
    g_auto(GStrv) typed = stems_of(prompt);
    g_auto(GStrv) words = stems_of(title);
    guint telling = 0, found = 0;
    gboolean continues = FALSE;

    for (char **word = words; *word; word++) {
        if (!is_telling(*word) || g_strv_contains((const char *const *)word + 1, *word))
            continue;
        telling++;
        found += is_typed(typed, *word);
    }
    for (char **word = typed; *word; word++)
        continues |= has_word(continuing_words, *word);
    return found > 0 && (found == telling || found > 1 || continues);
}

static gboolean names_file(const char *prompt, GBytes *handoff)
{
    g_autoptr(GBytes) text = bytes_from_text(prompt);
    g_autoptr(GPtrArray) typed = file_names_in(text, NULL);
    g_autoptr(GPtrArray) files = typed->len ? file_names_in(handoff, NULL) : NULL;

    for (guint i = 0; i < typed->len; i++) {
        const char *name = typed->pdata[i];

        /* A client's way to attach a file is "@path". */
        if (file_names_is_certain(name) && file_names_include(files, name + (*name == '@')))
            return TRUE;
    }
    return FALSE;
}

gboolean prompt_names_handoff(const char *prompt, GBytes *handoff)
{
    g_autofree char *title = handoff_title(handoff);

    return names_title(prompt, title) || names_file(prompt, handoff);
}
