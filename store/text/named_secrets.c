/*
 * Notes about code mention passwords and tokens all the time, so the name alone proves nothing.
 * Where the syntax makes the value a literal, as in `DB_PASSWORD=word`, any value counts. Where it
 * may be prose or a variable, as in `password: word and so on`, it must look made up.
 */
#include "store/text/named_secrets.h"

#include "store/text/regex.h"

#define MIN_PASSWORD_BYTES 4
#define MIN_KEY_BYTES 8

#define STAGE "(?:[_.-]?(?:prod|production|staging|dev|test|live|base|old|new|value|\\d))?"
#define PASSWORD "(?i:(?:pass(?:word|wd|phrase)|(?<=[a-z][_.-])(?:pass|pwd?)|secret)" STAGE ")"
#define KEY                                                                                   \
    "(?i:(?:token|credentials?|(?<=_)(?:auth|pat)|(?:api|access|secret|private|signing|auth|" \
    "encryption|master|account|license|subscription|app|client|admin|service|role)[_. "       \
    "-]?key)" STAGE ")"
/* These are as often something harmless. */
#define MAYBE_KEY "(?:_KEY|(?<=[?&])(?:key|sig)|(?i:\\bauth|\\bpass|signature|session_?id|\\bsid))"

/* What may close a name: quotes, Markdown's emphasis, a subscript. */
#define CLOSE "[\\\\\"'`*\\]]{0,4}+"
#define IS CLOSE "[ \\t]*+(?::=|=>|=(?!=)|:(?!:)(?: ?str(?:ing)? =)?)(?:\\*\\*(?= ))?[ \\t]*+"
#define QUOTED "\\\\?[\"'`]"
#define VALUE "(?|" QUOTED "([^\"'`\\\\\\n]{1,500}+)|([^\\s\"'`;,&|\\\\]{1,500}+))"
#define COMMAND(name) "\\b(?:" name ")\\b[^|;\\n]{0,300}? "

enum syntax {
    LITERAL,   /* the value is the secret itself, if it is no placeholder */
    AMBIGUOUS, /* it must look made up */
};

/* Each pattern's one group is the value. */
#define FORM(text)                              \
    {                                           \
        .pattern = (text), .flags = G_REGEX_RAW \
    }
static struct form {
    const char *kind;
    enum syntax syntax;
    gsize shortest;
    struct regex regex;
} forms[] = {
    /* In quotes, in the environment, in a connection string or a URL, as an option, in XML. */
    {"a password", LITERAL, MIN_PASSWORD_BYTES,
     FORM("(?:" PASSWORD IS "(?=\\\\?[\"'])|(?:PASS(?:WORD|WD|PHRASE)|_PASS|_PWD?|SECRET)" STAGE
          " ?= ?|(?:\\bPassword|; ?(?i:pwd|password)|(?:[?&.]|--)(?:\\w{1,30}[_-])?" PASSWORD
          ")=|(?i:identified by|(?:with|encrypted|login) password) "
          "(?=')|<(?i:password)>(?=[^<]{1,500}+</))" VALUE)},
    /* As a whole line of a settings file. */
    {"a password", LITERAL, MIN_PASSWORD_BYTES,
     FORM("^[ \\t]*+(?:[a-z_.-]{0,60}password|[A-Z_]{0,60}PASSWORD) ?[:=] ?([\\w-]++)\\s*$")},
    {"a password", LITERAL, MIN_PASSWORD_BYTES,
     FORM("(?:" COMMAND("curl") "(?:-u|--user)[ =]?[\"']?[^\\s:]{1,100}+:|" COMMAND(
         "mysql\\w*|"
         "mariadb") "-p|\\bsshpass -p ?|" COMMAND("redis-cli") "-a |" COMMAND("docker login") "-p "
                                                                                              "|\\b"
                                                                                              "mach"
                                                                                              "ine "
                                                                                              "\\S+"
                                                                                              "+ "
                                                                                              "logi"
                                                                                              "n "
                                                                                              "\\S+"
                                                                                              "+ "
                                                                                              "pass"
                                                                                              "word"
                                                                                              " "
                                                                                              ")" VALUE)},
    {"a password", AMBIGUOUS, MIN_PASSWORD_BYTES + 2,
     FORM("(?:" PASSWORD "(?:" IS "|" CLOSE
          " (?:is:?|\\|) )|(?:--password|PASSWORD|requirepass) )" VALUE)},
    {"a key or a token", LITERAL, MIN_KEY_BYTES,
     FORM("(?:" KEY "(?:(?<=[A-Z])=|" IS "(?=\\\\?[\"']))|[?&]\\w{0,20}?" KEY
          "=|(?i:x-[a-z-]{0,30}?)" KEY ": )" VALUE)},
    {"a key or a token", AMBIGUOUS, MIN_KEY_BYTES,
     FORM("(?:" KEY "(?:" IS "|" CLOSE
          " (?:is:?|\\|) |>)|--(?:[a-z-]{0,20}token|api-key) |_(?:KEY|TOKEN) )" VALUE)},
    {"a key or a token", AMBIGUOUS, 2 * MIN_KEY_BYTES,
     FORM("(?:" MAYBE_KEY IS "|\\b(?:Bearer|Authorization: Basic) |(?i:cookie): \\w++=)" VALUE)},
};

static gboolean is_match(struct regex *regex, struct line text)
{
    return g_regex_match_full(regex_get(regex), text.text, (gssize)text.size, 0, 0, NULL, NULL);
}

/* Something that stands for a secret, says where it is kept, or describes it. */
static gboolean is_placeholder(struct line value)
{
    static struct regex placeholder = FORM(
        /* A variable, a template, a path, a reference or another option. */
        "^(?:\\$[({A-Z_]|\\$[a-z_]+$|[<{\\[(=]|[.~]*/[a-z.][\\w.-]*(?:/"
        "|$)|--?[a-z]|[%#][({]|%\\w+%|%s|[@:!]\\w+$|!(?:Ref|Sub)|"
        "[a-z]+://|arn:|(?:env|file|vault):)|\\$\\{|\\{\\{|"
        /* Code: a call, a subscript, a member, the name of a constant, a place in a file. */
        "^[\\w.:>?-]+[(\\[]|^[A-Z]\\w+<|^[A-Za-z_]\\w*(?:(?:\\??\\.|->|::)[A-Za-z_]+)+\\W*$|"
        "^[A-Z][A-Z0-9]*(?:_[A-Z]+[0-9]?)+\\W*$|^[\\w/.-]+\\.[a-z]{1,4}(?::\\d+)?$|"
        /* Left out. */
        "\\.\\.\\.|\\xe2\\x80[\\xa6\\xa2]|\\*\\*\\*|(?i:xxxx|^(.)\\1+$|^(?:your|insert|replace)|"
        "(?<![a-z0-9])(?:your|here|example|sample|placeholder|redacted|dummy|fake|mock|todo|"
        "change[_-]?(?:me|this|it))(?![a-z0-9])|"
        /* Nothing but words about secrets. */
        "^(?:[\\W_]*+(?:my|the|an?|some|new|old|user|db|api|access|auth|refresh|client|bearer|test|"
        "pass(?:word|wd|phrase)?|pwd|secret|token|key|value|hash(?:ed)?|plain|string|str|text|"
        "true|false|yes|no|none|null|nil|undefined|empty|unset|required|optional|hidden|masked|"
        "bcrypt|argon2(?:id)?|pbkdf2|(?:sha|[hre]s|aes|base|u?int|erc)-?\\d+|oauth2|ed25519))+\\W*$"
        ")");

    return is_match(&placeholder, value);
}

/* Unlike a word, a name in code, a number with its unit, a version or a date. */
static gboolean looks_made_up(struct line value)
{
    static struct regex mixed =
        FORM("^(?=.*[A-Za-z])(?=.*(?:\\d|\\w[!@#$%^*+]\\w))[!-~]+$|^\\d{6,}$|"
             "^(?=(?:.*?[A-Z]{2}){2})(?=(?:.*?[a-z][A-Z]){3})[A-Za-z]{16,}$");
    static struct regex ordinary =
        FORM("^\\W*[\\d.]+-?[A-Za-z]{1,7}(?:[/-][a-z]+)*\\W*$|^v?\\d+[.-]\\d+[.-]\\d|"
             "^[A-Za-z]+\\d{0,3}(?:[/-][a-z]+)+\\W*$");

    return is_match(&mixed, value) && !is_match(&ordinary, value);
}

static gboolean is_secret(const struct form *form, struct line value)
{
    static struct regex sentence = FORM("^\\s|\\s$|^[A-Z][a-z]*+ [A-Za-z]|[^\\0-\\x7f].* |:$");
    static struct regex words = FORM("^[a-z]{1,12}+(?:[_ .:-][a-z]{1,12}+)*+$");

    if (value.size < form->shortest || is_placeholder(value) || is_match(&sentence, value))
        return FALSE;
    if (form->syntax != LITERAL)
        return looks_made_up(value);
    /* People choose words for a password, but nobody is issued them as a key. */
    return form->shortest < MIN_KEY_BYTES || !is_match(&words, value);
}

static gboolean has_secret(struct form *form, struct line line)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) error = NULL;
    int start, end;

    g_regex_match_full(regex_get(&form->regex), line.text, (gssize)line.size, 0, 0, &match, &error);
    while (g_match_info_matches(match) && g_match_info_fetch_pos(match, 1, &start, &end)) {
        if (is_secret(form, (struct line){line.text + start, (gsize)(end - start)}))
            return TRUE;
        g_match_info_next(match, &error);
    }
    return error != NULL;
}

const char *named_secrets_find(struct line line)
{
    /* Every form has one of these, and most lines have none. */
    static struct regex hint =
        FORM("(?i)pass|pw|secret|token|credential|auth|_pat|key|sig|sid|session|"
             "bearer|cookie|identified|curl|mysql|mariadb|redis|docker");

    if (!is_match(&hint, line))
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        if (has_secret(&forms[i], line))
            return forms[i].kind;
    return NULL;
}
