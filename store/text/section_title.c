#include "store/text/section_title.h"

#include "store/text/key_words.h"
#include "store/text/utf8.h"

#define MAX_TITLE_SIZE 120
#define HAS(sense) (1U << WORD_##sense)

/* A title such as "Blockers / questions (for Monday)" has three parts. */
struct part {
    guint senses; /* HAS() of each */
    guint strays;
};

/* The first rule counts whose sense is there, and also one of `with`, if it has any. */
static const struct rule {
    guint sense, with;
    enum section_kind kind;
} rules[] = {
    {HAS(ASIDE), 0, SECTION_OTHER},
    {HAS(HOOKS), 0, SECTION_HOOKS},
    {HAS(QUESTION), HAS(OPEN), SECTION_QUESTIONS},
    {HAS(QUESTION), HAS(SETTLED), SECTION_DECISIONS},
    {HAS(QUESTION), 0, SECTION_QUESTIONS},
    {HAS(DECISION), HAS(OPEN) | HAS(WANTED) | HAS(NEXT) | HAS(BLOCKED), SECTION_QUESTIONS},
    {HAS(DECISION), 0, SECTION_DECISIONS},
    {HAS(SETTLED), HAS(BLOCKED) | HAS(PROBLEM) | HAS(WORK), SECTION_DONE},
    {HAS(BLOCKED), 0, SECTION_BLOCKED},
    {HAS(FAILED), 0, SECTION_DEAD_ENDS},
    {HAS(FILES), 0, SECTION_FILES},
    {HAS(DONE), 0, SECTION_DONE},
    {HAS(NEXT), 0, SECTION_NEXT},
    {HAS(PROBLEM), HAS(OPEN) | HAS(KNOWN), SECTION_BLOCKED},
    {HAS(RULE), 0, SECTION_CONSTRAINTS},
    {HAS(OPEN), 0, SECTION_NEXT},
    {HAS(WANTED), HAS(WORK) | HAS(CHANGES), SECTION_NEXT},
    {HAS(STATE), 0, SECTION_IN_PROGRESS},
    {HAS(SUMMARY), 0, SECTION_SUMMARY},
    {HAS(TASK), 0, SECTION_TASK},
    {HAS(CHANGES), 0, SECTION_DONE},
};

gboolean section_kind_describes(enum section_kind kind)
{
    return kind == SECTION_OTHER || kind == SECTION_SUMMARY || kind == SECTION_TASK ||
           kind == SECTION_IN_PROGRESS || kind == SECTION_FILES;
}

static enum section_kind kind_of(guint senses)
{
    for (const struct rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++)
        if (senses & rule->sense && (!rule->with || senses & rule->with))
            return rule->kind;
    return SECTION_OTHER;
}

/* What a key word means after "not" or "to be". */
static enum word_sense turn(enum word_sense sense, enum word_sense by)
{
    if (sense == WORD_DONE || sense == WORD_SETTLED)
        return WORD_OPEN;
    if (sense == WORD_DECISION)
        return WORD_QUESTION;
    if (by != WORD_NOT)
        return sense;
    if (sense == WORD_WORKS || sense == WORD_WORK)
        return WORD_FAILED;
    if (sense == WORD_NEXT)
        return WORD_RULE;
    return sense == WORD_BLOCKED || sense == WORD_CHANGES ? WORD_FILLER : sense;
}

static gboolean qualifies(struct key_word word, const char *rest)
{
    return word.can_qualify && *rest && key_words_next(&rest).sense == WORD_UNKNOWN;
}

static struct part read_part(const char *words)
{
    struct part part = {0};
    enum word_sense turned_by = WORD_UNKNOWN;
    guint characters = 0;

    while (*words) {
        gboolean is_character = g_unichar_iswide(g_utf8_get_char(words));
        struct key_word word = key_words_next(&words);

        if (word.sense == WORD_FOR &&
            (kind_of(part.senses) != SECTION_OTHER || part.senses & HAS(WANTED))) {
            part.strays += read_part(words).strays;
            break;
        }
        if (word.sense == WORD_UNKNOWN || qualifies(word, words))
            *(is_character ? &characters : &part.strays) += 1;
        else if (word.sense == WORD_NOT || word.sense == WORD_TO_BE)
            turned_by = word.sense;
        else if (word.sense != WORD_FILLER && turned_by != WORD_UNKNOWN)
            part.senses |= 1U << turn(word.sense, turned_by);
        else
            part.senses |= 1U << word.sense;
    }
    part.strays += characters / 3;
    return part;
}

static enum section_kind own_kind(const char *words, const struct section_titles *own)
{
    const char *unnumbered = words + strspn(words, "0123456789 ");

    for (int kind = 0; own && kind < SECTION_KINDS; kind++)
        for (char **title = own->of[kind]; title && *title; title++)
            if (g_str_equal(*title, words) || g_str_equal(*title, unnumbered))
                return kind;
    return SECTION_OTHER;
}

/* "Pending", said of decisions, questions or blockers, is no list of steps. */
static enum section_kind kind_within(struct part part, enum section_kind outer)
{
    guint senses = part.senses & ~HAS(FILLER);
    gboolean is_only_open = senses && !(senses & ~(HAS(OPEN) | HAS(WANTED))) && !part.strays;

    if (is_only_open && (outer == SECTION_DECISIONS || outer == SECTION_QUESTIONS))
        return SECTION_QUESTIONS;
    if (is_only_open && outer == SECTION_BLOCKED)
        return SECTION_BLOCKED;
    if (senses == HAS(SETTLED) && !part.strays && outer != SECTION_OTHER)
        return outer == SECTION_BLOCKED ? SECTION_DONE : SECTION_DECISIONS;
    /* Among the next steps, "Task 3" is one of them, and "Changes" are those that it is to make. */
    return kind_of(section_kind_describes(outer) ? senses : senses & ~(HAS(TASK) | HAS(CHANGES)));
}

/* Whether a later part says better what the section holds: "Status: what is done". */
static gboolean displaces(const struct section_title *title, struct part part,
                          enum section_kind kind)
{
    if (title->kind == SECTION_DECISIONS || title->kind == SECTION_QUESTIONS)
        return kind != kind_of(part.senses);
    return (title->kind == SECTION_IN_PROGRESS || title->kind == SECTION_SUMMARY) && !part.strays &&
           part.senses & (HAS(NEXT) | HAS(DONE) | HAS(QUESTION));
}

static void add_part(struct section_title *title, const char *text, enum section_kind outer,
                     const struct section_titles *own)
{
    g_autofree char *words = text_words(text, -1, ' ');
    enum section_kind kind = own_kind(words, own);
    struct part part = kind == SECTION_OTHER ? read_part(words) : (struct part){0};
    gboolean is_first = title->kind == SECTION_OTHER;

    /* "Tools (for the next session)" says only whom they are for. */
    if (title->strays > 0 && g_str_has_prefix(words, "for "))
        return;
    if (kind == SECTION_OTHER)
        kind = kind_within(part, is_first ? outer : title->kind);
    if (is_first)
        title->strays += part.strays;
    /* Further on, a key word among others is part of a remark. */
    if (kind == SECTION_OTHER || (!is_first && part.strays > 1))
        return;
    if (is_first || displaces(title, part, kind))
        title->kind = kind;
    title->kinds |= SECTION_BIT(kind);
    title->is_firm |= kind == SECTION_NEXT && (!part.senses || part.senses & HAS(NEXT));
}

struct section_title section_title_read(struct line text, enum section_kind outer,
                                        const struct section_titles *own)
{
    static const char *const joiners[] = {" and ", " or ", " - ", "—", "–", "·", "・"};
    g_autofree char *folded =
        text_fold(text.text, (gssize)text_cut(text.text, text.size, MAX_TITLE_SIZE));
    g_autoptr(GString) joined = g_string_new(folded);
    struct section_title title = {0};

    for (gsize i = 0; i < G_N_ELEMENTS(joiners); i++)
        g_string_replace(joined, joiners[i], "/", 0);

    g_auto(GStrv) parts = g_strsplit_set(joined->str, "/&,:(+|", -1);
    /* A user's title can have such a mark in it. */
    if (own && parts[0] && parts[1]) {
        g_autofree char *whole = text_words(folded, -1, ' ');

        if (own_kind(whole, own) != SECTION_OTHER)
            add_part(&title, folded, outer, own);
    }
    for (char **part = parts; *part; part++)
        add_part(&title, *part, outer, own);
    return title;
}

gboolean section_title_is_bare(const char *text, const struct section_titles *own)
{
    g_autofree char *words = text_words(text, (gssize)strnlen(text, MAX_TITLE_SIZE), ' ');
    struct part whole = read_part(words);

    return own_kind(words, own) != SECTION_OTHER ||
           (!whole.strays && kind_of(whole.senses) != SECTION_OTHER);
}
