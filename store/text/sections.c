#include "store/text/sections.h"

#include "store/text/utf8.h"

enum {
    MAX_TITLE_SIZE = 120,
    MAX_NOTHING_SIZE = 64,
};

/*
 * Phrases as text_words() gives them, parted by '|'. The first kind that matches counts. One that
 * starts with '=' must be all of a part of the title, since "Skills to use next" has no next steps.
 */
static const struct {
    enum section_kind kind;
    const char *phrases;
} titles[] = {
    {SECTION_NEXT,
     "=next|next step|next steps|next action|next actions|next task|next tasks|next session|"
     "next up|up next|what s next|whats next|what is next|=to do|=todo|todos|=pending|pending work|"
     "pending tasks|pending items|=remaining|remaining work|remaining tasks|work remaining|"
     "what s left|what remains|open threads|open items|open tasks|action items|follow up|"
     "follow ups|not done|not yet done|resume instructions|"
     "próximos passos|proximos passos|próximo passo|pendências|próximos pasos|siguientes pasos|"
     "prochaines étapes|offene punkte|nächste schritte|следующие шаги|"
     "下一步|后续|後續|待办|待辦|未完成|次のステップ|次にやること|残タスク|未完了|"
     "다음 단계|다음 작업|남은 작업"},
    {SECTION_BLOCKED,
     "=blocked|=blocker|blockers|blocked items|blocked on|blocked by|blocking issues|waiting on|"
     "known issue|known issues|open issues|known problems|=unresolved|=bloqueios|=bloqueos|"
     "=blocages|bekannte probleme|"
     "阻塞|已知问题|已知問題|待解决|未解決|既知の問題|ブロッカー|미결|미해결|알려진 문제"},
    {SECTION_QUESTIONS, "=question|=questions|open question|open questions|questions for|"
                        "unresolved questions|offene fragen"},
    {SECTION_TASK, "current task|current focus"},
    {SECTION_IN_PROGRESS,
     "in progress|=wip|in flight|current state|current status|current work|"
     "where we left off|where i left off|where we are|where things stand|"
     "onde paramos|em andamento|estado atual|estado actual|en curso|en cours|aktueller stand|"
     "in arbeit|текущее состояние|"
     "当前状态|當前狀態|目前狀態|进行中|進行中|現在の状態|現在の状況|作業中|현재 상태|진행 중"},
    {SECTION_DEAD_ENDS,
     "dead end|dead ends|failed approaches|failed attempts|what failed|didn t work|did not work|"
     "doesn t work|what we tried|what i tried|what was tried|=tried|ruled out|do not retry|"
     "rejected approaches|não funcionou|no funcionó|=sackgassen|失败的尝试|失敗した|실패한"},
    {SECTION_CONSTRAINTS,
     "=constraint|constraints|gotchas|pitfalls|caveats|=warnings|guardrails|ground rules|"
     "do not touch|restrições|=restricciones|=contraintes|"
     "einschränkungen|约束|約束條件|注意事项|注意事項|制約|제약|주의 사항|주의사항"},
    {SECTION_DONE,
     "=done|=completed|=accomplished|work completed|completed work|work done|what was done|"
     "completed this session|what we accomplished|what we did|o que foi feito|=erledigt|"
     "已完成|完了|완료"},
    {SECTION_DECISIONS, "=decision|decisions|decision ledger|decision log|decisões|=entscheidungen|"
                        "决策|決策|決定事項|결정"},
    {SECTION_FILES,
     "=files|files to read|key files|relevant files|files changed|files modified|key context|"
     "关键文件|關鍵檔案|関連ファイル|관련 파일"},
    {SECTION_HOOKS, "workflow hooks"},
    {SECTION_SUMMARY,
     "=summary|session summary|executive summary|=context|=overview|=tl dr|=resumo|"
     "=resumen|=zusammenfassung|摘要|概要|요약"},
};

static const char *const ways_to_say_nothing[] = {
    "", "n a", "nada", "nenhum", "keine", "无", "暂无", "無", "なし", "特になし", "없음", NULL,
};

/* So does any text that starts with a denial and has only such words. */
static const char *const denials[] = {"none", "nothing", "no", NULL};
static const char *const empty_words[] = {
    "at",   "blocker",     "blockers", "blocking",  "currently", "far",
    "for",  "identified",  "issues",   "known",     "moment",    "now",
    "open", "outstanding", "present",  "questions", "remaining", "right",
    "so",   "the",         "this",     "time",      "yet",       NULL,
};

/* What starts a line as a title would, whether or not it is a known one. */
struct title {
    guint line;
    enum section_kind kind;
    guint kinds;
    guint rank;       /* a section runs up to the next title of the same or a lower rank */
    struct line rest; /* what follows a label on its line */
};

enum {
    /* Headings have their level for a rank, and list items add their indentation. */
    RANK_LABEL = 7,
    RANK_ITEM = 8,
};

/* Scripts that put no spaces between words, or that attach particles to them. */
static gboolean is_unspaced(const char *phrase)
{
    return g_unichar_iswide(g_utf8_get_char(phrase));
}

static gboolean phrase_matches(struct line phrase, const char *words)
{
    const char *found;

    if (phrase.text[0] == '=')
        return line_equals(line_skip(phrase, 1), words);
    found = memmem(words, strlen(words), phrase.text, phrase.size);
    if (!found || is_unspaced(phrase.text))
        return found != NULL;
    return (found == words || found[-1] == ' ') &&
           (found[phrase.size] == ' ' || found[phrase.size] == '\0');
}

static const char *skip_numbering(const char *words)
{
    return words + strspn(words, "0123456789 ");
}

static enum section_kind classify_own(const char *words, const struct section_titles *own)
{
    for (int kind = 0; own && kind < SECTION_KINDS; kind++)
        for (char **title = own->of[kind]; title && *title; title++)
            if (g_str_equal(*title, words) || g_str_equal(*title, skip_numbering(words)))
                return kind;
    return SECTION_OTHER;
}

static enum section_kind classify_part(const char *part, const struct section_titles *own)
{
    g_autofree char *numbered = text_words(part, -1, ' ');
    const char *words = skip_numbering(numbered);
    enum section_kind kind = classify_own(numbered, own);

    if (kind != SECTION_OTHER)
        return kind;
    for (gsize i = 0; *words && i < G_N_ELEMENTS(titles); i++) {
        for (const char *at = titles[i].phrases; *at; at += strspn(at, "|")) {
            struct line phrase = {at, strcspn(at, "|")};

            if (phrase_matches(phrase, words))
                return titles[i].kind;
            at += phrase.size;
        }
    }
    return SECTION_OTHER;
}

static void add_kind(struct title *title, enum section_kind kind)
{
    if (title->kind == SECTION_OTHER)
        title->kind = kind;
    if (kind != SECTION_OTHER)
        title->kinds |= SECTION_BIT(kind);
}

static void classify(struct title *title, struct line words, const struct section_titles *own)
{
    static const char *const joiners[] = {" and ", " or ", " - ", "—", "–"};
    g_autofree char *folded =
        text_fold(words.text, (gssize)text_cut(words.text, words.size, MAX_TITLE_SIZE));
    g_autoptr(GString) joined = g_string_new(folded);
    g_auto(GStrv) parts = NULL;

    for (gsize i = 0; i < G_N_ELEMENTS(joiners); i++)
        g_string_replace(joined, joiners[i], "/", 0);
    parts = g_strsplit_set(joined->str, "/&,:(+|", -1);
    /* A user's title can have such a mark in it. */
    if (own && parts[0] && parts[1]) {
        g_autofree char *whole = text_words(folded, -1, ' ');

        add_kind(title, classify_own(whole, own));
    }
    for (char **part = parts; *part; part++)
        add_kind(title, classify_part(*part, own));
}

enum section_kind sections_classify(const char *words, const struct section_titles *own)
{
    struct title title = {0};

    classify(&title, (struct line){words, strlen(words)}, own);
    return title.kind;
}

gboolean sections_says_nothing(const char *text, gsize size)
{
    struct line stripped = line_strip((struct line){text, size});
    g_autofree char *words = NULL;

    if (stripped.size > MAX_NOTHING_SIZE)
        return FALSE;
    words = text_words(stripped.text, (gssize)stripped.size, ' ');
    if (g_strv_contains(ways_to_say_nothing, words))
        return TRUE;

    g_auto(GStrv) each = g_strsplit(words, " ", -1);
    for (char **word = each; *word; word++)
        if (!g_strv_contains(word == each ? denials : empty_words, *word))
            return FALSE;
    return !g_str_equal(words, "no");
}

/* Parts `line` at the first `mark` that is near its start. */
static gboolean part_at(struct line line, const char *mark, struct line *before, struct line *after)
{
    const char *found = memmem(line.text, MIN(line.size, MAX_TITLE_SIZE), mark, strlen(mark));

    if (!found)
        return FALSE;
    *before = (struct line){line.text, (gsize)(found - line.text)};
    *after = line_strip(line_skip(line, before->size + strlen(mark)));
    return TRUE;
}

static gboolean part_at_colon(struct line line, struct line *before, struct line *after)
{
    return part_at(line, ":", before, after) || part_at(line, "：", before, after);
}

/* Reads "**Label:** rest", "**Label**: rest" or "**Label**", perhaps after an emoji. */
static gboolean read_bold_label(struct line line, const char *stars, struct line *label,
                                struct line *rest)
{
    struct line lead, inner, after, between;

    if (!part_at(line, stars, &lead, &inner) || !sections_says_nothing(lead.text, lead.size) ||
        !part_at(inner, stars, label, &after))
        return FALSE;
    if (part_at_colon(after, &between, rest) && (between.size == 0 || between.text[0] == '('))
        return TRUE;
    *rest = after;
    return after.size == 0 || part_at_colon(*label, &lead, &between);
}

/* Prose has colons and brackets too, so these are labels only if they are short and known. */
static void read_plain_label(struct line line, struct title *title,
                             const struct section_titles *own)
{
    struct line label, *rest = &title->rest;
    guint spaces = 0;

    if (!(line_span(line, "[") == 1 && part_at(line, "]", &label, rest) &&
          !line_span(*rest, "(")) &&
        !part_at_colon(line, &label, rest))
        return;
    for (gsize i = 0; i < label.size; i++)
        spaces += label.text[i] == ' ';
    if (spaces < 4)
        classify(title, label, own);
}

static gboolean is_rule(struct line line)
{
    return line.size >= 3 && line_span(line, "-*_ ") == line.size;
}

/* Rules and plain list items count as titles of no kind, because they end a label's section. */
static gboolean read_title(const struct markdown *markdown, guint index, struct title *title,
                           const struct section_titles *own)
{
    struct markdown_line shape = markdown_shape(markdown, index);
    struct line line = line_strip(*lines_at(markdown->lines, index)), label;
    gboolean is_item = shape.flags & MARKDOWN_ITEM;
    guint indent = (guint)line_indent(*lines_at(markdown->lines, index));

    *title = (struct title){.line = index, .rank = RANK_LABEL, .rest = {line.text, 0}};
    if (line.size == 0 || (shape.flags & (MARKDOWN_CODE | MARKDOWN_SOLID | MARKDOWN_FRONTMATTER)))
        return FALSE;
    if (shape.heading) {
        g_autofree char *words = markdown_heading_text(markdown, index);

        title->rank = shape.heading;
        classify(title, (struct line){words, strlen(words)}, own);
        return TRUE;
    }
    if (is_item || indent > 0)
        title->rank = RANK_ITEM + indent;
    if (is_item) {
        line = line_skip(line, line_span(line, "0123456789"));
        line = line_strip(line_skip(line, MIN(line.size, 1)));
    }
    if (read_bold_label(line, "**", &label, &title->rest) ||
        read_bold_label(line, "__", &label, &title->rest)) {
        classify(title, label, own);
        return TRUE;
    }
    read_plain_label(line, title, own);
    return title->kind != SECTION_OTHER || is_item || is_rule(line);
}

static GArray *read_titles(const struct markdown *markdown, const struct section_titles *own)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(struct title));
    struct title title;

    for (guint i = 0; i < markdown->lines->len; i++)
        if (read_title(markdown, i, &title, own))
            g_array_append_val(found, title);
    return found;
}

static guint section_end(const struct markdown *markdown, GArray *found, guint index)
{
    const struct title *title = &g_array_index(found, struct title, index);
    guint end = markdown->lines->len;

    for (guint i = index + 1; i < found->len && end == markdown->lines->len; i++)
        if (g_array_index(found, struct title, i).rank <= title->rank)
            end = g_array_index(found, struct title, i).line;
    for (guint i = title->line + 1; title->rank >= RANK_ITEM && i < end; i++)
        if (markdown_shape(markdown, i).flags & MARKDOWN_BLOCK)
            end = i;
    while (end > markdown_solid_end(markdown, title->line)) {
        struct line last = line_strip(*lines_at(markdown->lines, end - 1));

        if (last.size > 0 &&
            (!is_rule(last) || markdown_shape(markdown, end - 1).flags & MARKDOWN_SOLID))
            break;
        end--;
    }
    return end;
}

/* Sets the section's `body`, and returns whether it says anything. */
static gboolean find_body(const struct markdown *markdown, const struct title *title,
                          struct section *section)
{
    struct line body;

    section->body = section->first;
    if (!sections_says_nothing(title->rest.text, title->rest.size))
        return TRUE;
    section->body = markdown_solid_end(markdown, section->first);
    while (section->body < section->end && line_is_blank(*lines_at(markdown->lines, section->body)))
        section->body++;
    if (section->body >= section->end)
        return FALSE;
    body = lines_range(markdown->lines, section->body, section->end);
    return !sections_says_nothing(body.text, body.size);
}

/* "# Next steps for billing", over everything else, is the name of the handoff and no section. */
static gboolean names_the_whole(GArray *found, guint index)
{
    gboolean has_parts = FALSE;

    if (g_array_index(found, struct title, index).rank != 1)
        return FALSE;
    for (guint i = 0; i < found->len; i++) {
        const struct title *other = &g_array_index(found, struct title, i);

        if (i != index && other->rank == 1)
            return FALSE;
        has_parts |= i > index && other->kind != SECTION_OTHER;
    }
    return has_parts;
}

GArray *sections_find(const struct markdown *markdown, const struct section_titles *own)
{
    g_autoptr(GArray) found = read_titles(markdown, own);
    GArray *sections = g_array_new(FALSE, FALSE, sizeof(struct section));

    for (guint i = 0; i < found->len; i++) {
        const struct title *title = &g_array_index(found, struct title, i);
        struct section section = {title->kind, title->line, .rest = title->rest};

        if (title->kind == SECTION_OTHER || names_the_whole(found, i))
            continue;
        section.end = section_end(markdown, found, i);
        if (find_body(markdown, title, &section))
            g_array_append_val(sections, section);
    }
    return sections;
}

guint sections_present(const struct markdown *markdown, const struct section_titles *own)
{
    g_autoptr(GArray) found = read_titles(markdown, own);
    guint kinds = 0;

    for (guint i = 0; i < found->len; i++) {
        const struct title *title = &g_array_index(found, struct title, i);

        if (title->kinds && !names_the_whole(found, i))
            kinds |= title->kinds;
    }
    return kinds;
}
