/* No text before a token hides it. */
#include "fuzz.h"
#include "store/text/secrets.h"

void fuzz_one(GBytes *input)
{
    g_autofree char *line = g_strconcat("\nghp", "_aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA3\n", NULL);
    g_autoptr(GBytes) token = bytes_from_text(line);
    g_autoptr(GBytes) both = bytes_join(input, token);
    struct secret secret;

    g_assert_true(secrets_find(both, &secret));
    g_assert_nonnull(secret.kind);
}
