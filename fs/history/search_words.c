#include "fs/history/search_words.h"

#include "store/text/utf8.h"

static gboolean is_unspaced(gunichar c)
{
    if (c < 0x80)
        return FALSE;
    switch (g_unichar_get_script(c)) {
    case G_UNICODE_SCRIPT_HAN:
    case G_UNICODE_SCRIPT_HIRAGANA:
    case G_UNICODE_SCRIPT_KATAKANA:
    case G_UNICODE_SCRIPT_HANGUL: /* spaced, but with its particles attached */
    case G_UNICODE_SCRIPT_THAI:
    case G_UNICODE_SCRIPT_LAO:
    case G_UNICODE_SCRIPT_KHMER:
    case G_UNICODE_SCRIPT_MYANMAR:
        return TRUE;
    default:
        return c == 0x30fc; /* the long vowel of both kana */
    }
}

static gboolean stands_alone(gunichar c)
{
    return is_unspaced(c) || (c >= 0x2600 && c < 0x2800) || (c >= 0x1f300 && c < 0x1fb00);
}

static gboolean is_letter(const char *at)
{
    gunichar c = g_utf8_get_char(at);

    return g_unichar_isalnum(c) && !is_unspaced(c);
}

/* Accents and vowel signs, but not the selectors that make an emoji of a digit. */
static gboolean is_accent(const char *at)
{
    gunichar c = g_utf8_get_char(at);

    return g_unichar_ismark(c) && c < 0x2000 && !is_unspaced(c);
}

/* The size of the terminal's colour code at `at`, which would run into the next word; or 0. */
static gsize colour_size(const char *at)
{
    gsize size = at[0] == '\033' && at[1] == '[' ? 2 + strspn(at + 2, "0123456789;:") : 0;

    return size > 0 && g_ascii_isalpha(at[size]) ? size + 1 : 0;
}

/* Of the word that starts with a letter or digit at `start`. */
static const char *word_end(const char *start)
{
    const char *at = start;

    for (;;) {
        const char *next = at + strspn(at, "_");

        if (!is_letter(next) && !is_accent(next))
            break;
        at = g_utf8_next_char(next);
    }
    if (at == start + 1 && g_ascii_isalpha(*start))
        at += *at == '#' ? 1 : at[0] == '+' && at[1] == '+' ? 2 : 0;
    return at;
}

static void append_word(GString *words, const char *start, const char *end)
{
    if (words->len > 0)
        g_string_append_c(words, ' ');
    g_string_append_len(words, start, end - start);
}

/* Calls `add` for each word of valid UTF-8. */
static GString *collect(const char *text, void (*add)(GString *, const char *, const char *))
{
    GString *words = g_string_new(NULL);

    for (const char *at = text, *end; *at; at = end) {
        end = g_utf8_next_char(at);
        if (is_letter(at))
            add(words, at, end = word_end(at));
        else if (stands_alone(g_utf8_get_char(at)))
            add(words, at, end);
        else if (colour_size(at) > 0)
            end = at + colour_size(at);
    }
    return words;
}

char *search_words(const char *text, gsize size)
{
    g_autofree char *folded = text_fold(text, (gssize)size);

    return g_string_free(collect(folded, append_word), FALSE);
}

/* Whether a piece of an identifier ends before `at`. */
static gboolean ends_piece(const char *word, const char *at)
{
    if (g_ascii_isupper(at[0]) && !g_ascii_isupper(at[-1]))
        return g_ascii_isalnum(at[-1]);
    /* "HTTPServer", but not "URLs". */
    if (g_ascii_isupper(at[0]))
        return g_ascii_islower(at[1]) && g_ascii_islower(at[2]);
    return at[0] == '_' || (g_ascii_isdigit(at[-1]) && g_ascii_isalpha(at[0]) &&
                            word + strspn(word, "0123456789") == at);
}

static void append_pieces(GString *pieces, const char *word, const char *end)
{
    const char *start = word;

    for (const char *at = word + 1; at < end; at++) {
        if (!ends_piece(word, at))
            continue;
        append_word(pieces, start, at);
        at += strspn(at, "_");
        start = at;
    }
    if (start > word)
        append_word(pieces, start, end);
}

char *search_pieces(const char *text, gsize size)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)size);
    g_autoptr(GString) pieces = collect(valid, append_pieces);

    return search_words(pieces->str, pieces->len);
}

char *search_words_with_pieces(const char *text, gsize size)
{
    g_autofree char *words = search_words(text, size);
    g_autofree char *pieces = search_pieces(text, size);

    return g_strconcat(words, *pieces ? " " : "", pieces, NULL);
}

gboolean search_word_is_unspaced(const char *word)
{
    return is_unspaced(g_utf8_get_char(word));
}

gboolean search_word_is_stop(const char *word)
{
    /* With what an apostrophe leaves of "isn't" and "we've". */
    static const char stop_words[] =
        " a about after again all also am an and any are aren as at be because been before being "
        "between both but by can could couldn d did didn do does doesn doing don during each for "
        "from had has hasn have haven having he her here hers herself him himself his how i if in "
        "into is isn it its itself just ll m me might more most must my myself no nor not of on "
        "once only or other our ours ourselves please re s shall she should shouldn so some such "
        "t than that the their theirs them themselves then there these they this those through to "
        "too until us ve very was wasn we were weren what when where whether which while who whom "
        "whose why will with would wouldn you your yours yourself ";

    return text_has_word(stop_words, word);
}

gboolean search_is_one_run(const char *text)
{
    g_autofree char *folded = text_fold(text, -1);

    return strpbrk(g_strstrip(folded), " \t\n\v\f\r") == NULL;
}
