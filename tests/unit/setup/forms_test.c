/* Edits of JSON with comments and of TOML, in files as people write them. */
#include "test.h"
#include "tools/setup/edit_form.h"

#define OUR_JSON "{\"a\": {\"list\": [\"ours\"], \"key\": \"yes\"}}"
#define OUR_TOML "[t]\nroots = [\"~/x\"]\n"

/* Adds `text` to `before`, which must give `after` unless that is NULL, and takes it back. */
static void comes_back(const struct edit_form *form, const char *text, const char *before,
                       const char *after)
{
    g_autoptr(GString) content = g_string_new(before);
    g_autoptr(json_t) created = json_object();

    assert_int_equal(form->find(content, text, NULL), PRESENCE_NONE);
    assert_true(form->add(content, NULL, text, created, NULL));
    if (after)
        assert_string_equal(content->str, after);
    assert_int_equal(form->find(content, text, NULL), PRESENCE_EXACT);
    form->remove(content, text, created);
    assert_string_equal(content->str, before);
}

/* Takes `text` back from what the user has made of a file that was new. */
static void leaves(const struct edit_form *form, const char *text, const char *edited,
                   const char *left)
{
    g_autoptr(GString) content = g_string_new(NULL);
    g_autoptr(json_t) created = json_object();

    form->add(content, NULL, text, created, NULL);
    g_string_assign(content, edited);
    assert_int_equal(form->find(content, text, NULL), PRESENCE_EXACT);
    form->remove(content, text, created);
    assert_string_equal(content->str, left);
    assert_int_equal(form->find(content, text, NULL), PRESENCE_NONE);
}

static void refuses(const struct edit_form *form, const char *text, const char *file,
                    const char *reason)
{
    g_autoptr(GString) content = g_string_new(file);
    g_autoptr(GError) error = NULL;

    assert_int_equal(form->find(content, text, &error), PRESENCE_UNREADABLE);
    assert_contains(error->message, reason);
}

static void json_comes_back_with_its_comments(void **state G_GNUC_UNUSED)
{
    static const char *const files[] = {
        "",
        "// first\n{}\n// last",
        "{ // only\n}",
        "{/* } */}",
        "{\"b\": 1,}",
        "{\"b\": 1 /* , */ , // c\n}",
        "\xef\xbb\xbf{\r\n\t\"b\": \"http://x/*\", // \"c\r\n}\r\n",
        "{\r\n\t\"a\": {\"list\": [1, 2,],},\r\n}\r\n",
        "{\"a\": /* b */ {\"list\": [ // c\n], \"d\": \",]\\\"//\"}}",
        "{\"a\": {\"list\": [\"ours\"]}}",
        "{\n  // caf\xe9\n  \"b\": 1\n}",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
        comes_back(&jsonc_form, OUR_JSON, files[i], NULL);
    comes_back(&jsonc_form, "{\"a\": 2}", "{\n  \"b\": 1 // of b\n}",
               "{\n  \"b\": 1, // of b\n  \"a\": 2\n}");
}

static void a_comment_inside_our_json_stays(void **state G_GNUC_UNUSED)
{
    leaves(&jsonc_form, OUR_JSON, "{\"a\": {\"list\": [ // why\n\"ours\"], \"key\": \"yes\"}}",
           "{\n// why\n}");
    leaves(&jsonc_form, "{\"a\": 2}", "{\"b\": 1, // of b\n\"a\": 2}", "{\"b\": 1 // of b\n}");
}

static void a_json_value_of_the_users_is_theirs(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) content = g_string_new("{\"a\": {\"key\": \"no\"}}");

    assert_int_equal(jsonc_form.find(content, OUR_JSON, NULL), PRESENCE_OTHER);
}

static void bad_json_is_refused_with_the_reason(void **state G_GNUC_UNUSED)
{
    refuses(&jsonc_form, OUR_JSON, "/*\n*/ {\n\"b\" 1}", "line 3");
    refuses(&jsonc_form, OUR_JSON, "{,}", "line 1");
    refuses(&jsonc_form, OUR_JSON, "{} /* open", "line 1");
    refuses(&jsonc_form, OUR_JSON, "// nothing else", "line 1");
    refuses(&jsonc_form, OUR_JSON, "{\"a\": {\"list\": {}}}", "\"list\" is not an array");
    refuses(&json_form, OUR_JSON, "{} // c", "line 1");
}

static void toml_gets_the_element_wherever_its_table_is(void **state G_GNUC_UNUSED)
{
    static const char *const files[][2] = {
        {"", OUR_TOML},
        {"a = 1", "a = 1\n\n[t]\nroots = [\"~/x\"]"},
        {"\xef\xbb\xbf# c\r\n", "\xef\xbb\xbf# c\r\n\r\n[t]\r\nroots = [\"~/x\"]\r\n"},
        {"[ t ] # c\nnet = true\n", "[ t ] # c\nroots = [\"~/x\"]\nnet = true\n"},
        {"t.net = true\n[u]\n", "t.net = true\nt.roots = [\"~/x\"]\n[u]\n"},
        {"['t']\n\"roots\" = []", "['t']\n\"roots\" = [\"~/x\"]"},
        {"t.roots = [ # \"~/x\"\n 'a]',\n]", "t.roots = [\"~/x\",  # \"~/x\"\n 'a]',\n]"},
        {"[u.t]\nroots = ['~/x']\n", "[u.t]\nroots = ['~/x']\n\n" OUR_TOML},
        {"s = \"\"\"\n[t]\n\\\"\"\"\"\"\n", "s = \"\"\"\n[t]\n\\\"\"\"\"\"\n\n" OUR_TOML},
        {"'t.roots' = []\n", "'t.roots' = []\n\n" OUR_TOML},
        {"\n", NULL},
        {"\xef\xbb\xbf", NULL},
        {"d = 1979-05-27 07:32:00Z\n[[a.\"b c\"]]\ni = { x = [1, {y = '''\n'''}], z = -inf }\n",
         NULL},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
        comes_back(&toml_form, OUR_TOML, files[i][0], files[i][1]);
}

static void what_the_user_adds_to_our_toml_stays(void **state G_GNUC_UNUSED)
{
    leaves(&toml_form, OUR_TOML, "[t]\nroots = ['a', '~/x']\n", "[t]\nroots = ['a', ]\n");
    leaves(&toml_form, OUR_TOML, OUR_TOML "net = true\n", "[t]\nnet = true\n");
    leaves(&toml_form, OUR_TOML, "[t] # a\nroots = ['~/x'] # b\n", " # a\n # b\n");
    leaves(&toml_form, OUR_TOML, "a = 1\n" OUR_TOML "\n[u]\n", "a = 1\n\n[u]\n");
}

static void bad_toml_is_refused_with_the_reason(void **state G_GNUC_UNUSED)
{
    refuses(&toml_form, OUR_TOML, "a = 1\n\nb = [1 2]", "line 3");
    refuses(&toml_form, OUR_TOML, "# mine\ra = 1\rb = 2\r", "line 1");
    refuses(&toml_form, OUR_TOML, "a = '''\nopen", "line 1");
    refuses(&toml_form, OUR_TOML, "t = { net = true }", "write it as a table");
    refuses(&toml_form, OUR_TOML, "[t]\nroots = '~/x'", "roots is not an array");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_comes_back_with_its_comments),
        cmocka_unit_test(a_comment_inside_our_json_stays),
        cmocka_unit_test(a_json_value_of_the_users_is_theirs),
        cmocka_unit_test(bad_json_is_refused_with_the_reason),
        cmocka_unit_test(toml_gets_the_element_wherever_its_table_is),
        cmocka_unit_test(what_the_user_adds_to_our_toml_stays),
        cmocka_unit_test(bad_toml_is_refused_with_the_reason),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
