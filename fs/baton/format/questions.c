#include "fs/baton/format/questions.h"

#include "fs/baton/format/journal.h"
#include "store/base/bytes.h"
#include "store/base/limits.h"
#include "store/text/time_text.h"
#include "store/text/utf8.h"
#include "store/text/wording.h"

#define INLINE_ANSWER " Answer:"
#define MAX_QUESTIONS 200
#define MAX_QUESTION_CHARS 8000
#define INSTRUCTION "To answer one, write a line that starts with `Answer:` under it."
#define NOTHING "No open questions for "

struct parser {
    GPtrArray *answers;
    char *question;
    gint64 time;
    GString *text; /* of the answer that is being read, or NULL */
    gboolean stray;
    guint at, first; /* the line that is being read, and where its answer would begin */
    gboolean after_heading;
};

static void answer_free(gpointer data)
{
    struct answer *answer = data;

    g_free(answer->question);
    g_free(answer->text);
    g_free(answer);
}

static void end_answer(struct parser *p)
{
    g_autofree char *text = p->text ? g_string_free(g_steal_pointer(&p->text), FALSE) : NULL;

    if (!text || !*g_strstrip(text))
        return;

    struct answer answer = {g_strdup(p->question), g_steal_pointer(&text), p->time, p->first,
                            p->at};
    g_ptr_array_insert(p->answers, 0, g_memdup2(&answer, sizeof answer));
}

static void start_answer(struct parser *p, struct line first)
{
    end_answer(p);
    p->text = g_string_new_len(first.text, (gssize)first.size);
}

static void start_question(struct parser *p, struct line line)
{
    const char *answer = memmem(line.text, line.size, INLINE_ANSWER, strlen(INLINE_ANSWER));
    g_autofree char *question =
        g_strndup(line.text, answer ? (gsize)(answer - line.text) : line.size);

    end_answer(p);
    p->first = p->at - p->after_heading;
    text_replace(&p->question, text_abridge(question, MAX_QUESTION_CHARS));
    if (answer)
        start_answer(p, line_skip(line, strlen(question) + strlen(INLINE_ANSWER)));
}

static void start_heading(struct parser *p, struct line line)
{
    g_autofree char *heading = g_strndup(line.text, line.size);

    end_answer(p);
    g_clear_pointer(&p->question, g_free);
    p->time = time_from_text(heading + strspn(heading, "# "));
}

/* An answer goes on to the next question or heading, and an answer that is kept is indented. */
static void read_line(struct parser *p, struct line line)
{
    struct line value;

    if (line_heading_marks(line) > 0)
        start_heading(p, line);
    else if (line_starts(line, "- ") && (items_read_field(line, "question", &value) ||
                                         items_read_field(line, "blocker", &value)))
        start_question(p, value);
    else if (items_read_field(line_skip(line, line_span(line, " \t>")), "answer", &value))
        start_answer(p, value);
    else if (p->text)
        line_append(g_string_append_c(p->text, '\n'),
                    line_skip(line, MIN(line_span(line, " "), 2)));
    else
        p->stray |= !line_is_blank(line) && !line_equals(line_strip(line), INSTRUCTION) &&
                    !line_starts(line, NOTHING);
}

GPtrArray *answers_parse(GBytes *content, gboolean *stray)
{
    g_autoptr(GBytes) text = text_decode(content, NULL);
    g_autoptr(GArray) lines = lines_split(text);
    struct parser parser = {.answers = g_ptr_array_new_with_free_func(answer_free)};

    for (; parser.at < lines->len; parser.at++) {
        struct line line = line_chomp(*lines_at(lines, parser.at));

        read_line(&parser, line);
        parser.after_heading = line_heading_marks(line) > 0;
    }
    end_answer(&parser);
    g_free(parser.question);
    if (stray)
        *stray = parser.stray;
    return parser.answers;
}

/* A question is shown escaped, and comes back so. */
gboolean answers_match(const struct answer *answer, const char *question)
{
    g_autofree char *shown = text_escape(question);

    return g_strcmp0(answer->question, shown) == 0;
}

const struct answer *answers_find(const GPtrArray *answers, const char *question)
{
    for (guint i = 0; i < answers->len; i++)
        if (answers_match(answers->pdata[i], question))
            return answers->pdata[i];
    return NULL;
}

static gboolean is_taken_back(const char *question, const GPtrArray *given, GHashTable *written)
{
    g_autofree char *line = g_strconcat("Question: ", question, NULL);

    return question && g_hash_table_contains(written, line) && !answers_find(given, question);
}

GBytes *answers_take_back(GBytes *kept, const GPtrArray *served, GBytes *written)
{
    g_autoptr(GPtrArray) answers = answers_parse(kept, NULL);
    g_autoptr(GPtrArray) given = answers_parse(written, NULL);
    g_autoptr(GHashTable) written_lines = journal_lines(written);
    g_autoptr(GArray) lines = lines_split(kept);

    for (guint i = 0; i < served->len; i++) {
        const struct answer *seen = served->pdata[i];

        /* Someone may have given another answer meanwhile. */
        if (!is_taken_back(seen->question, given, written_lines) || !answers_have(answers, seen))
            continue;
        /* An earlier answer would stand in its place. */
        for (guint j = 0; j < answers->len; j++) {
            const struct answer *answer = answers->pdata[j];

            if (!answers_match(answer, seen->question))
                continue;
            for (guint line = answer->first; line < answer->end; line++)
                lines_at(lines, line)->size = 0;
        }
    }
    return journal_join(lines);
}

gboolean answers_have(const GPtrArray *answers, const struct answer *answer)
{
    const struct answer *standing = answers_find(answers, answer->question);
    g_autofree char *old = standing ? answers_format(standing, G_MAXSIZE) : NULL;
    g_autofree char *new = answers_format(answer, G_MAXSIZE);

    return g_strcmp0(old, new) == 0;
}

char *answers_format(const struct answer *answer, gsize max_bytes)
{
    GString *out = g_string_new("- Question: ");

    wording_block(out, answer->question, max_bytes, "");
    wording_block(g_string_append(out, "\n  Answer: "), answer->text, max_bytes, "  ");
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}

char *answers_key(const struct answer *answer)
{
    g_autofree char *lines = answers_format(answer, G_MAXSIZE);
    g_autofree char *all = g_strdup_printf("%" G_GINT64_FORMAT "%s", answer->time / MINUTE, lines);

    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

static gboolean has_question(GArray *questions, const char *text)
{
    for (guint i = 0; i < questions->len; i++)
        if (g_str_equal(g_array_index(questions, struct question, i).text, text))
            return TRUE;
    return FALSE;
}

void questions_collect(GArray *questions, const struct outline *outline, const char *handoff)
{
    static const enum section_kind kinds[] = {SECTION_BLOCKED, SECTION_QUESTIONS};

    for (gsize k = 0; k < G_N_ELEMENTS(kinds); k++) {
        const GPtrArray *items = outline->items[kinds[k]];

        for (guint i = 0; i < items->len && questions->len < MAX_QUESTIONS; i++) {
            const struct text_item *item = items_at(items, i);
            struct question question = {item->text, handoff,
                                        kinds[k] == SECTION_BLOCKED && !strchr(item->text, '?')};

            /* It can be answered in the handoff itself. */
            if (item->box != BOX_TICKED && !strstr(item->text, INLINE_ANSWER) &&
                !has_question(questions, item->text))
                g_array_append_val(questions, question);
        }
    }
}

static void append_answered(GString *out, GArray *questions, const GPtrArray *answers)
{
    const char *heading = "\n## Answered\n";

    for (guint i = 0; i < questions->len; i++) {
        const struct answer *answer =
            answers_find(answers, g_array_index(questions, struct question, i).text);
        g_autofree char *lines = answer ? answers_format(answer, G_MAXSIZE) : NULL;

        if (!lines)
            continue;
        g_string_append(g_string_append(out, heading), lines);
        heading = "";
    }
}

GBytes *questions_render(const char *project, GArray *questions, const GPtrArray *answers)
{
    GString *out = g_string_new(questions->len ? "# Questions for " : NOTHING);
    const char *handoff = NULL;

    wording_name(out, project);
    g_string_append(out, questions->len ? "\n" INSTRUCTION "\n" : ".\n");
    append_answered(out, questions, answers);
    for (guint i = 0; i < questions->len; i++) {
        const struct question *question = &g_array_index(questions, struct question, i);

        if (answers_find(answers, question->text))
            continue;
        if (question->handoff != handoff) {
            wording_name(g_string_append(out, "\n## From "), question->handoff);
            g_string_append_c(out, '\n');
        }
        handoff = question->handoff;
        g_string_append(out, question->is_blocker ? "- Blocker: " : "- Question: ");
        wording_name(out, question->text);
        g_string_append_c(out, '\n');
    }
    return g_string_free_to_bytes(out);
}
