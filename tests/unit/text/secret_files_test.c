#include "store/text/secret_files.h"

#include "test.h"

static void assert_all(const char *paths, gboolean expected)
{
    g_auto(GStrv) each = g_strsplit(paths, " ", -1);

    for (char **path = each; *path; path++)
        if (secret_files_match(*path) != expected)
            fail_msg("%s is taken for %s", *path, expected ? "harmless" : "a secret");
}

static void files_of_secrets_are_known_by_name(void **state G_GNUC_UNUSED)
{
    assert_all(".env api/.env .ENV .env.local .env.production.local prod.env .envrc .netrc .npmrc "
               "keys/id_ed25519 id_rsa_work tls/server.key site.PEM credentials.json secrets.yaml "
               ".aws/credentials client_secret_1.json prod.tfvars terraform.tfstate .secrets",
               TRUE);
}

static void their_examples_and_code_about_secrets_are_not(void **state G_GNUC_UNUSED)
{
    assert_all(".env.example .env.local.sample example.env.dist id_rsa.pub env.ts secrets.c "
               "credentials.py docs/secrets.md .env/lib/site.py keyboard.c environment.yml",
               FALSE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_of_secrets_are_known_by_name),
        cmocka_unit_test(their_examples_and_code_about_secrets_are_not),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
