#include "store/text/key_words.h"

/* Phrases are parted by '|'. After a stem comes '*', and after a word that can qualify, '?'. */
/* clang-format off */
static const char *const vocabulary[] = {
    [WORD_FILLER] =
        "a|an|the|this|that|these|of|in|on|at|by|to|up|so|far|is|are|was|were|be|been|has|have|s|"
        "what|whats|we|i|you|my|our|your|it|here|all|any|other|some|key|main|major|important|"
        "critical|top|high|current|currently|recent|recently|latest|last|just|already|now|today|"
        "tonight|morning|yet|fully|exact|concrete|recommended|suggested|proposed|possible|"
        "potential|optional|session|sessions|agent|user|human|owner|list|log|ledger|record|notes|"
        "made|taken|order|ordered|prioritized|technical|design|architecture|architectural|active|"
        "as|still|got|get|with|from|about|things|code|applied|priority|do|o|os|que|se|de|da|la|le|"
        "les|el|lo|los|es|e|foi|esta|nesta|sessão|sesión|die|der|wurde|что|的|本次|の|こと|事項|"
        "next session needs|next agent needs|事项|사항|것|된|주요|핵심",
    [WORD_FOR] = "for|para|pour|für|для",
    [WORD_NOT] =
        "not|non|no|never|isn t|wasn t|didn t|doesn t|don t|haven t|hasn t|can t|cannot|aren t|"
        "did not|não|nao|nicht|pas|не|未|没|沒|미",
    [WORD_TO_BE] = "to be|needs to|need to|yet to|must be|should be|will be|por|zu",
    [WORD_ASIDE] =
        "skill|skills|next js|definition of done|done when|done means|done criteria|acceptance|"
        "breaking changes|if blocked|out of scope|non goals|open source|how to do|"
        "to know|should know|готово когда",
    [WORD_NEXT] =
        "next|todo?|todos|to do|to dos|tomorrow|immediate action*|immediate priorit*|"
        "immediate task*|first step*|first task|first action*|first move|first thing*|do first|"
        "do these first|do this first|do now|action items|action plan|where to start|"
        "where to pick up|pick up here|pick up from|pick up with|resume point|resume instructions|"
        "way forward|path forward|going forward|próxim*|proximo*|proxima|proximas|siguiente*|"
        "a fazer|prochain*|à faire|a faire|nächste*|naechste*|prossim*|da fare|volgende|następn*|"
        "nästa|neste|næste|sıradaki|sonraki|selanjutnya|berikutnya|tiếp theo|следующ*|дальше|"
        "далее|первые шаги|наступн*|下一|下步|下次|接下来|接下來|后续|後續|待办|待辦|要做|次の|"
        "次に|次回|次は|やること|今後|다음|할 일|할 작업|향후",
    [WORD_OPEN] =
        "current priority|top priority|recommended fix*|"
        "recommended action*|suggested action*|suggested fix*|proposed fix*|proposed change*|"
        "open|pending|remaining|remains|remain|outstanding|unanswered|left|unfinished|incomplete|"
        "follow up|follow ups|followup*|upcoming|backlog|loose ends|future work|priorities|"
        "to finish|to fix|to build|to implement|to complete|to continue|to resume|how to proceed|"
        "when resuming|on resume|start here|resume here|continue here|continue with|"
        "what s missing|what is missing|still missing|pendente*|pendência*|pendencia*|pendiente*|"
        "falta*|aberto*|aberta*|abierto*|abierta*|restant*|reste|ouvert*|en suspens|offen|offene|"
        "ausstehend*|aperte|aperti|in sospeso|kalan|açık|осталось|остал*|открыт*|待|剩余|剩餘|"
        "遗留|遺留|残|남은|잔여",
    [WORD_WANTED] =
        "needed|needs|need|needing|required|requires|requiring|awaiting|awaited|to make|to take|"
        "to be made|to be taken|need to make|needs to make|for you|for the user|for user|"
        "for the owner|for a human|deferred|postponed|necesari*|necessári*|à prendre|нужн*|需要|"
        "필요",
    [WORD_SETTLED] =
        "resolved|answered|settled|closed|cleared|solved|fixed?|locked|resolvid*|resuelt*|résolu*|"
        "gelöst*|geklärt*|решен*|решён*|解决|解決|해결",
    [WORD_WORK] =
        "step|steps|tasks|action|actions|item|items|work|thread|threads|points|passo*|paso*|"
        "tarefa*|tarea*|étape*|schritt*|punkte|aufgabe*|шаг*|задач*|步|任务|任務|工作|ステップ|"
        "タスク|作業|단계|작업",
    [WORD_PROBLEM] =
        "issue|issues|problem*|bug|bugs|gaps|risks|problème*|проблем*|问题|問題|課題|문제|이슈",
    [WORD_KNOWN] = "known|conhecid*|conocid*|connu*|bekannt*|noti|известн*|已知|既知|알려진",
    [WORD_WORKS] = "work out|worked|works|working|funcion*|funktioniert|сработало",
    [WORD_CHANGES] =
        "changes|change?|changed|fixes|patch?|mudanças|alterações|cambios|änderungen|изменения|变更|"
        "變更|変更|변경",
    [WORD_DONE] =
        "done|completed|complete?|finished|accomplished|accomplishments|achieved|achievements|"
        "shipped|delivered|implemented|landed|built|did|last action|last step|what changed|"
        "was changed|i changed|we changed|summary of changes|what happened|progress so far|"
        "progress made|progress this session|session progress|work performed|work so far|"
        "been set up|was set up|been added|was added|commits this session|"
        "fixes applied|what s new|feito*|feita*|mudou|concluíd*|concluid*|realizad*|hecho*|hizo|"
        "completad*|fait|faits|réalisé*|terminé*|erledigt*|gemacht|abgeschlossen*|umgesetzt|fatto|"
        "completat*|gedaan|zrobion*|tamamlanan*|yapılan*|selesai|hoàn thành|đã làm|сделан*|"
        "livré*|доделан*|выполнен*|зроблен*|完成|改动|改動|做了|完了|やったこと|実施|완료|구현된|한 일|한 것",
    [WORD_BLOCKED] =
        "blocked|blocker?|blockers|blocking|unresolved|waiting on|waiting for|impediment*|bloque*|"
        "bloqué*|blocage*|blockiert|блокер*|阻塞|未解决|待解决|未解決|卡点|卡點|ブロッカー|블로커|"
        "미결|미해결|차단",
    [WORD_QUESTION] =
        "question?|questions|unknowns|undecided|tbd|to decide|to confirm|to clarify|to ask|"
        "to discuss|to resolve|to be confirmed|to be determined|to be discussed|decide?|"
        "ask the user|needs you|needs user|needs human|needs owner|need from you|needed from you|"
        "user input|human input|clarification*|input needed|needs input|your input|need input|"
        "uncertaint*|pergunta*|pregunta*|dúvida*|duda*|questões|cuestiones|a decidir|à décider|"
        "à trancher|frage|fragen|domande|vragen|pytania|sorular|câu hỏi|вопрос*|уточнить|питання|"
        "疑问|疑問|待确认|待確認|待定|待用户|待使用者|开放问题|開放問題|質問|要確認|確認事項|未決|"
        "질문|확인 필요",
    [WORD_DECISION] =
        "decision?|decisions|decided|decisão|decisões|decisión|decisiones|decisioni|décision*|"
        "entscheidung*|entschieden|decyzje|karar*|quyết định|решения|решение|решений|рішення|决策|"
        "決策|决定|決定|결정",
    [WORD_TASK] =
        "task?|focus?|goal?|objective?|mission?|working on|we re doing|we are doing|trying to do|"
        "trying to accomplish|trying to achieve|being done|we re building|在做什么|在做什麼|"
        "objetivo|objectif|obiettivo|ziel|цель|目标|目標|当前任务|當前任務|현재 작업|목표",
    [WORD_STATE] =
        "progress?|wip|in flight|ongoing|underway|state?|status?|current work|uncommitted changes|"
        "where things are|left off|leave off|where we are|where i am|stopped|stand|stands|"
        "half done|partially done|partially complete*|paramos|andamento|estado|en curso|"
        "en progreso|en cours|état|in arbeit|stato|durum|состояние|статус|в работе|状态|狀態|现状|"
        "現狀|进行中|進行中|进度|進度|状態|状況|作業中|상태|진행 중|현황",
    [WORD_FAILED] =
        "dead end*|failed|tried|attempted|ruled out|rejected|abandoned|do not retry|don t retry|"
        "do not repeat|don t repeat|sackgasse*|失败|失敗|실패",
    [WORD_RULE] =
        "constraint?|constraints|gotcha*|pitfall*|caveat*|warnings|guardrails|rules|traps|"
        "watch out|do not touch|don t touch|restrições|restricciones|contraintes|einschränkungen|"
        "ограничения|не трогать|约束|約束|注意|制約|제약|주의",
    [WORD_FILES] =
        "file?|files|key context|arquivos|archivos|fichiers|dateien|файлы|文件|檔案|ファイル|파일",
    [WORD_HOOKS] = "workflow hooks",
    [WORD_SUMMARY] =
        "summary?|context?|overview|tl dr|tldr|resumo|resumen|résumé|contexto|contexte|contesto|"
        "zusammenfassung|kontext|контекст|摘要|概要|概况|요약",
};
/* clang-format on */

struct phrase {
    const char *text;
    gsize size;
    gboolean is_stem;
    struct key_word meaning;
};

enum {
    BUCKETS = 1024
};

/* Of the first two bytes. A word of one letter is followed by a space, by '|' or by nothing. */
static guint bucket_of(const char *text)
{
    guchar second = strchr(" |", text[1]) ? 0 : (guchar)text[1];

    return ((guchar)text[0] * 31U + second) % BUCKETS;
}

/* A view reads thousands of titles, so each word is compared with a few phrases only. */
static gpointer sort_phrases(gpointer buckets)
{
    for (guint sense = WORD_FILLER; sense < G_N_ELEMENTS(vocabulary); sense++) {
        for (const char *at = vocabulary[sense]; *at; at += strspn(at, "*?|")) {
            gsize size = strcspn(at, "*?|");
            struct phrase phrase = {at, size, at[size] == '*', {sense, at[size] == '?'}};
            GSList **bucket = (GSList **)buckets + bucket_of(at);

            *bucket = g_slist_prepend(*bucket, g_memdup2(&phrase, sizeof phrase));
            at += size;
        }
    }
    return buckets;
}

/* Scripts that put no spaces between words, or that attach particles to them. */
static gboolean is_unspaced(const char *text)
{
    return *text & 0x80 && g_unichar_iswide(g_utf8_get_char(text));
}

static gboolean ends_word(const char *at)
{
    return *at == '\0' || *at == ' ' || is_unspaced(at);
}

static const struct phrase *find_longest(const char *words)
{
    static GSList *buckets[BUCKETS];
    static GOnce once = G_ONCE_INIT;
    const struct phrase *longest = NULL;

    g_once(&once, sort_phrases, (gpointer)buckets);
    for (GSList *link = buckets[bucket_of(words)]; link; link = link->next) {
        const struct phrase *phrase = link->data;

        if ((!longest || phrase->size > longest->size) &&
            strncmp(words, phrase->text, phrase->size) == 0 &&
            (phrase->is_stem || is_unspaced(words) || ends_word(words + phrase->size)))
            longest = phrase;
    }
    return longest;
}

struct key_word key_words_next(const char **words)
{
    const struct phrase *phrase = find_longest(*words);
    const char *end = phrase ? *words + phrase->size : g_utf8_next_char(*words);
    struct key_word unknown = {.sense = g_ascii_isdigit(**words) ? WORD_FILLER : WORD_UNKNOWN};

    while (!is_unspaced(*words) && !ends_word(end))
        end = g_utf8_next_char(end);
    *words = end + (*end == ' ');
    return phrase ? phrase->meaning : unknown;
}
