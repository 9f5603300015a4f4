#include "test.h"

#include "store/base/bytes.h"
#include "store/text/secrets.h"

/* Each made-up secret is in two pieces, so that no scanner takes this file for a leak. */
#define MIXED "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA3bC5d"

static guint line_of_secret(const char *start, const char *end)
{
    g_autofree char *text = g_strconcat("first line\n", start, end, "\n", NULL);
    g_autoptr(GBytes) bytes = bytes_from_text(text);
    struct secret secret;

    return secrets_find(bytes, &secret) ? secret.line : 0;
}

static void common_forms_are_found_with_their_line(void **state G_GNUC_UNUSED)
{
    static const char *const samples[][2] = {
        {"-----BEGIN OPENSSH PRIV", "ATE KEY-----"},
        {"token: `ghp_", MIXED "`"},
        {"github_pat_", MIXED "_" MIXED},
        {"glpat-", MIXED},
        {"id=AKIA", "Q7ZP4M2XW9RT6KD3"},
        {"aws_secret_access_key = ", MIXED},
        {"KEY=sk-ant-", "api03-" MIXED},
        {"\"a\\nsk-", MIXED "\""},
        {"AIza", MIXED},
        {"xoxb-", "1234567890-" MIXED},
        {"sk_live_", MIXED},
        {"npm_", MIXED},
        {"t%3Dghp_", MIXED},
        {"\033[1mghp\\_", MIXED},
        {"HTTPS://me@example.org:", "%24ecret99@example.org"},
        {"eyJhbGciOiJIUzI1NiJ9.", "eyJzdWIiOiIxMjM0In0." MIXED},
        {"curl -H 'Authorization: Bearer ", MIXED "'"},
        {"postgres://app:", "hunter2@db.example.org/app"},
        {"https://", MIXED "@example.org/repo.git"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++)
        if (line_of_secret(samples[i][0], samples[i][1]) != 2)
            fail_msg("not found: %s", samples[i][0]);
}

static void ordinary_notes_and_placeholders_are_none(void **state G_GNUC_UNUSED)
{
    static const char *const samples[] = {
        "Tokens start with ghp_ or sk-ant-.",
        "The task-aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA3bC5d is done",
        "commit 4be91c0f3a7d5e2b8c6a9f1e0d3b7a5c2e8f4d6b",
        "git@example.org:team/app.git and ssh://git@example.org:2222/app",
        "postgres://app:${PASSWORD}@db/app, https://user:<token>@example.org",
        "http://localhost:3000/@scope/package",
        "http://localhost:3000?email=a@example.org",
        "-----BEGIN PUBLIC KEY-----",
        "Authorization: Bearer $TOKEN",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++)
        if (line_of_secret(samples[i], ""))
            fail_msg("a false alarm: %s", samples[i]);
}

static void a_marker_allows_only_its_own_line(void **state G_GNUC_UNUSED)
{
    assert_int_equal(line_of_secret("ghp_", MIXED " " SECRETS_MARKER), 0);
    assert_int_equal(line_of_secret(SECRETS_MARKER "\nghp_", MIXED), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(common_forms_are_found_with_their_line),
        cmocka_unit_test(ordinary_notes_and_placeholders_are_none),
        cmocka_unit_test(a_marker_allows_only_its_own_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
