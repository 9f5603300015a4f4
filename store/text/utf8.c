#include "store/text/utf8.h"

#include "store/base/bytes.h"

enum {
    BYTE_ORDER_MARK = 0xfeff,
    REPLACEMENT = 0xfffd,
    UTF8_MAX_SIZE = 4,
    /* g_utf8_normalize() takes quadratic time, so it is given pieces of about this size. */
    NORMAL_PIECE_SIZE = 256,
};

/* Reads one character and returns its size. An invalid byte is U+FFFD with a size of 1. */
static gsize read_utf8(const char *text, gsize size, gunichar *c)
{
    *c = (guchar)text[0];
    if (*c < 0x80)
        return 1;
    *c = g_utf8_get_char_validated(text, (gssize)MIN(size, UTF8_MAX_SIZE));
    if (g_unichar_validate(*c))
        return (gsize)(g_utf8_next_char(text) - text);
    *c = REPLACEMENT;
    return 1;
}

/* NULL unless it is UTF-16 with its mark. `*whole` is FALSE if it ends within a character. */
static GBytes *from_utf16(GBytes *raw, gboolean *whole)
{
    gsize size, read, written;
    const char *data = bytes_data(raw, &size);

    if (size < 2 || (memcmp(data, "\xff\xfe", 2) != 0 && memcmp(data, "\xfe\xff", 2) != 0))
        return NULL;

    char *text = g_convert(data, (gssize)size, "UTF-8", "UTF-16", &read, &written, NULL);
    if (text && whole)
        *whole = read == size;
    return text ? g_bytes_new_take(text, written) : NULL;
}

static GBytes *decode_utf8(GBytes *raw, gboolean *faithful)
{
    gsize size;
    const char *text = bytes_data(raw, &size);
    gsize mark = text_mark_size(text, size);
    char *valid;

    *faithful = g_utf8_validate_len(text + mark, size - mark, NULL);
    if (*faithful)
        return g_bytes_new_from_bytes(raw, mark, size - mark);
    valid = g_utf8_make_valid(text + mark, (gssize)(size - mark));
    return g_bytes_new_take(valid, strlen(valid));
}

GBytes *text_convert(GBytes *raw)
{
    g_autoptr(GBytes) converted = from_utf16(raw, NULL);
    gboolean ignored;

    return converted ? decode_utf8(converted, &ignored) : g_bytes_ref(raw);
}

GBytes *text_decode(GBytes *raw, gboolean *faithful)
{
    gboolean whole = TRUE, valid;
    g_autoptr(GBytes) converted = from_utf16(raw, &whole);
    GBytes *text = decode_utf8(converted ? converted : raw, &valid);

    if (faithful)
        *faithful = whole && valid;
    return text;
}

GBytes *text_decode_start(GBytes *raw, guint max_lines)
{
    g_autoptr(GBytes) whole = text_convert(raw);
    g_autoptr(GBytes) start = NULL;
    gsize size, end = 0;
    const char *text = bytes_data(whole, &size);
    gboolean ignored;

    for (guint i = 0; i < max_lines && end < size; i++) {
        const char *newline = memchr(text + end, '\n', size - end);

        end = newline ? (gsize)(newline - text) + 1 : size;
    }
    start = g_bytes_new_from_bytes(whole, 0, end);
    return decode_utf8(start, &ignored);
}

gsize text_mark_size(const char *text, gsize size)
{
    const gsize one = strlen(TEXT_MARK);
    gsize marks = 0;

    while (size - marks >= one && memcmp(text + marks, TEXT_MARK, one) == 0)
        marks += one;
    return marks;
}

gsize text_cut(const char *text, gsize size, gsize limit)
{
    if (size <= limit)
        return size;
    for (gsize back = 0; back < UTF8_MAX_SIZE && back <= limit; back++)
        if (((guchar)text[limit - back] & 0xc0) != 0x80)
            return limit - back;
    return limit;
}

gboolean text_is_utf16(GBytes *raw)
{
    g_autoptr(GBytes) converted = from_utf16(raw, NULL);

    return converted != NULL;
}

gboolean text_is_binary(GBytes *bytes)
{
    gsize size;
    const char *data = bytes_data(bytes, &size);

    return memchr(data, '\0', size) && !text_is_utf16(bytes);
}

gsize text_utf16_length(const char *text, gsize size)
{
    gsize length = 0;

    for (gsize at = 0; at < size;) {
        gunichar c = (guchar)text[at];

        at += c < 0x80 ? 1 : read_utf8(text + at, size - at, &c);
        length += c > 0xffff ? 2 : 1;
    }
    return length;
}

/* Whether `c` could end a line, drive a terminal or reorder the text around it. */
static gboolean is_unsafe(gunichar c)
{
    return c < 0x20 || (c >= 0x7f && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

static char *escape(const char *text, gsize size, gboolean keep_lines)
{
    static const char digits[] = "0123456789abcdef";
    GString *out = g_string_sized_new(size);

    for (gsize at = 0, step; at < size; at += step) {
        gunichar c;
        gboolean invalid;

        step = read_utf8(text + at, size - at, &c);
        invalid = c == REPLACEMENT && step == 1;
        if (keep_lines && c == '\r' && at + 1 < size && text[at + 1] == '\n')
            continue;
        if ((keep_lines && (c == '\n' || c == '\t')) || !(invalid || is_unsafe(c))) {
            g_string_append_len(out, text + at, (gssize)step);
            continue;
        }
        for (gsize i = at; i < at + step; i++) {
            guchar byte = (guchar)text[i];
            char escaped[] = {'\\', 'x', digits[byte >> 4], digits[byte & 0xf]};

            g_string_append_len(out, escaped, sizeof escaped);
        }
    }
    return g_string_free(out, FALSE);
}

char *text_escape(const char *text)
{
    return escape(text, strlen(text), FALSE);
}

char *text_escape_lines(GBytes *text)
{
    gsize size;
    const char *data = bytes_data(text, &size);

    return escape(data, size, TRUE);
}

/* Marks, the later parts of a Hangul syllable, and the half-width voicing signs of katakana. */
static gboolean joins_previous(gunichar c)
{
    return g_unichar_ismark(c) || (c >= 0x1160 && c <= 0x11ff) || c == 0xff9e || c == 0xff9f;
}

/* The size of a first piece of valid UTF-8 that can be normalised apart from the rest. */
static gsize normal_piece_size(const char *text, gsize size)
{
    gsize end = text_cut(text, size, NORMAL_PIECE_SIZE);

    while (end < MIN(size, 2 * (gsize)NORMAL_PIECE_SIZE) &&
           joins_previous(g_utf8_get_char(text + end)))
        end = (gsize)(g_utf8_next_char(text + end) - text);
    return end;
}

static char *compose_piece(const char *piece)
{
    return g_str_is_ascii(piece) ? g_strdup(piece) : g_utf8_normalize(piece, -1, G_NORMALIZE_NFC);
}

static char *fold_piece(const char *piece)
{
    g_autofree char *decomposed = NULL;
    g_autofree char *folded = NULL;

    if (g_str_is_ascii(piece))
        return g_ascii_strdown(piece, -1);
    /* A compatibility form can hide a capital, as U+2121 does. */
    decomposed = g_utf8_normalize(piece, -1, G_NORMALIZE_NFKD);
    folded = g_utf8_casefold(decomposed, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC);
}

static char *normalize(const char *text, char *(*convert)(const char *piece))
{
    gsize size = strlen(text);
    GString *out = g_string_sized_new(size);

    for (gsize at = 0; at < size;) {
        gsize step = normal_piece_size(text + at, size - at);
        g_autofree char *piece = g_strndup(text + at, step);
        g_autofree char *converted = convert(piece);

        g_string_append(out, converted);
        at += step;
    }
    return g_string_free(out, FALSE);
}

/* The words of `text` with single spaces between them, up to about `limit` characters. */
static char *join_words(const char *text, gsize limit)
{
    GString *out = g_string_new(NULL);
    gboolean gap = FALSE;

    for (gsize count = 0; *text && count < limit;) {
        gunichar c;

        text += read_utf8(text, strnlen(text, UTF8_MAX_SIZE), &c);
        if (g_unichar_isspace(c) || is_unsafe(c) || c == BYTE_ORDER_MARK) {
            gap = out->len > 0;
            continue;
        }
        if (gap)
            g_string_append_c(out, ' ');
        g_string_append_unichar(out, c);
        gap = FALSE;
        count++;
    }
    return g_string_free(out, FALSE);
}

/* Whether it is printable ASCII that text_abridge() has nothing to change in, as most names are. */
static gboolean is_abridged(const char *text, gsize max_chars)
{
    for (gsize i = 0; text[i]; i++)
        if (i == max_chars ||
            (text[i] == ' ' ? i == 0 || !g_ascii_isgraph(text[i + 1]) : !g_ascii_isgraph(text[i])))
            return FALSE;
    return TRUE;
}

char *text_abridge(const char *text, gsize max_chars)
{
    if (is_abridged(text, max_chars))
        return g_strdup(text);

    /* Composing makes one character of at most four. */
    g_autofree char *words = join_words(text, 4 * (MIN(max_chars, G_MAXINT / 8) + 1));
    g_autofree char *line = normalize(words, compose_piece);
    char *cut, *space;

    if ((gsize)g_utf8_strlen(line, -1) <= max_chars)
        return g_steal_pointer(&line);
    if (max_chars == 0)
        return g_strdup("");
    cut = g_utf8_offset_to_pointer(line, (glong)max_chars - 1);
    space = memrchr(line, ' ', (gsize)(cut - line) + 1);
    if (space && space - line >= (cut - line) / 2)
        cut = space;
    *cut = '\0';
    return g_strconcat(line, "…", NULL);
}

char *text_fold(const char *text, gssize size)
{
    g_autofree char *valid = g_utf8_make_valid(size == 0 ? "" : text, size);

    return normalize(valid, fold_piece);
}

/* Vowel signs and accents, but not the selectors and frames that make an emoji of a digit. */
static gboolean is_letter_mark(gunichar c)
{
    return g_unichar_ismark(c) && g_unichar_type(c) != G_UNICODE_ENCLOSING_MARK &&
           (c & ~0xfU) != 0xfe00;
}

char *text_words(const char *text, gssize size, char separator)
{
    g_autofree char *folded = text_fold(text, size);
    GString *words = g_string_new(NULL);
    gboolean in_word = FALSE;

    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        gboolean belongs = g_unichar_isalnum(c) || (in_word && is_letter_mark(c));

        if (belongs && !in_word && words->len > 0)
            g_string_append_c(words, separator);
        if (belongs)
            g_string_append_unichar(words, c);
        in_word = belongs;
    }
    return g_string_free(words, FALSE);
}

/* FNV-1a. */
gboolean text_has_word(const char *list, const char *word)
{
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);

    return strstr(list, spaced) != NULL;
}

guint32 text_checksum(guint32 sum, const char *text, gsize size)
{
    for (gsize i = 0; i < size; i++)
        sum = (sum ^ (guchar)text[i]) * 0x01000193U;
    return sum;
}
