#include "fs/recall/everyday.h"

#define LONGEST_WORD 40

/* A pair of characters has a space in it, as search_words() makes it. */
static const char talk[] =
    "|actually|ahead|already|alright|always|another|answer|anything|anyway|around|ask|away|awesome"
    "|back|bad|best|better|big|bit|bye|came|carry|come|continue|cool|correct|current|currently|day"
    "|done|down|easy|either|else|enough|even|ever|every|everything|exactly|example|few|fine|first"
    "|good|got|great|guess|happen|hello|help|hey|hi|hmm|idea|instead|kind|know|last|later|left"
    "|less|let|lgtm|like|little|long|lot|made|many|maybe|mean|meant|mind|morning|much|need|never"
    "|new|next|nice|nope|nothing|now|off|ok|okay|old|one|out|over|part|perfect|point|possible"
    "|proceed|properly|question|quick|quickly|quite|really|reason|remember|remind|right|said|same"
    "|say|second|see|seem|short|shorter|simple|simpler|small|something|sorry|sound|still|stuff"
    "|suppose|sure|talk|tell|ten|thank|thing|think|three|today|tomorrow|tried|try|two|under"
    "|up|usually|wait|want|way|well|whole|without|wrong|yeah|yep|yes|yesterday|yet"
    /* The small words of some other languages. */
    "|auf|bitte|danke|das|dem|den|der|die|ein|eine|für|ich|ist|ja|mach|mit|nein|nicht|und|von"
    "|weiter|wie|wir|zu|con|cómo|de|del|el|en|es|gracias|la|las|los|para|por|que|qué|se|sí|sigue"
    "|un|una|avec|ce|dans|des|du|est|et|il|je|le|les|merci|non|oui|pas|pour|une|com|da|não|os|sim"
    "|um|uma|che|di|per|в|да|и|как|на|не|нет|с|спасибо|что|это"
    "|继 续|谢 谢|可 以|现 在|今 天|应 该|需 要|时 候|问 题|如 何|多 少|今 日|明 日|方 法|問 題|必 "
    "要|場 合|";

static const char work[] =
    /* What is asked for. */
    "|add|apply|break|broke|broken|call|change|check|clean|commit|convert|create|delete|edit|"
    "explain|fail"
    "|find|finish|fix|generate|get|getting|give|go|handle|implement|improve|keep|leave|list|look"
    "|make|move|open|pick|print|push|put|read|refactor|remove|rename|replace|return|review|run|"
    "running"
    "|set|show|split|start|stop|summarize|take|turn|undo|update|use|work|write"
    /* What it is asked of. */
    "|app|bug|case|class|code|command|comment|data|default|difference|directory|end|error|feature|"
    "file|folder"
    "|function|helper|issue|line|loop|main|message|method|module|name|note|number|object|option"
    "|output|page|problem|project|repo|result|script|setting|src|step|string|test|text|top|time|"
    "type|user|value"
    "|variable|week|year"
    "|函 数|文 件|代 码|修 改|添 加|使 用|运 行|测 试|错 误|関 数|名 前|修 正|追 加|変 更|確 認|実 "
    "行|";

/* The particles and pronouns of Chinese, which are seldom half of a word that matters. */
static const char small_characters[] =
    "的了是我你他她它们們这這那哪吗嗎呢吧啊么麼怎什请請把就也都很和在个個";

static gboolean is_listed(const char *list, const char *word, gsize size, const char *ending)
{
    char entry[LONGEST_WORD];

    g_snprintf(entry, sizeof entry, "|%.*s%s|", (int)size, word, ending);
    return size + strlen("|e|") < sizeof entry && strstr(list, entry);
}

static gboolean has_form_of(const char *list, const char *word)
{
    static const char *const endings[] = {"s", "es", "ed", "ing"};
    gsize size = strlen(word);

    if (is_listed(list, word, size, ""))
        return TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        gsize stem = size - strlen(endings[i]);

        /* "fixed" and "moved"; but "dns" is no plural. */
        if (g_str_has_suffix(word, endings[i]) && size > 3 &&
            (is_listed(list, word, stem, "") || is_listed(list, word, stem, "e")))
            return TRUE;
    }
    return FALSE;
}

enum everyday everyday_kind(const char *word)
{
    gsize size = strlen(word);

    if (has_form_of(talk, word))
        return EVERYDAY_TALK;
    if (size == 1 || (size == 2 && strspn(word, G_CSET_DIGITS) == size) || has_form_of(work, word))
        return EVERYDAY_WORK;
    return EVERYDAY_NOT;
}

static gboolean is_grammar(gunichar c)
{
    return g_unichar_get_script(c) == G_UNICODE_SCRIPT_HIRAGANA ||
           g_utf8_strchr(small_characters, -1, c);
}

double everyday_share_of_pair(gunichar first, gunichar second)
{
    if (is_grammar(first) || is_grammar(second))
        return 0;
    /* Most words of Chinese characters have two. The other scripts spell theirs with more. */
    return g_unichar_get_script(first) == G_UNICODE_SCRIPT_HAN &&
                   g_unichar_get_script(second) == G_UNICODE_SCRIPT_HAN
               ? 0.7
               : 0.35;
}
