/* Any remote URL and HEAD give a project, and a password is no part of it. Parts: URL, HEAD. */
#include "fuzz.h"
#include "store/git/checkout.h"

static struct checkout *find_with_remote(const char *url)
{
    g_autofree char *home = g_get_current_dir();
    g_autofree char *root = g_build_filename(home, "repository", NULL);
    g_autoptr(GString) quoted = g_string_new(url);

    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "\"", "\\\"", 0);
    g_string_replace(quoted, "\n", "\\n", 0);

    g_autofree char *text = g_strdup_printf("[remote \"origin\"]\nurl = \"%s\"\n", quoted->str);
    g_autoptr(GBytes) config = bytes_from_text(text);
    fuzz_write_file(root, ".git/config", config);
    return checkout_find(root, home);
}

/* What follows is taken for the host and path, so it cannot hold credentials of its own. */
static void check_credentials(char *rest)
{
    g_autofree char *bare = g_strconcat("https://host", g_strdelimit(rest, "@", '-'), NULL);
    g_autofree char *secret = g_strconcat("https://me:secret@host", rest, NULL);
    g_autoptr(Checkout) one = find_with_remote(bare);
    g_autoptr(Checkout) other = find_with_remote(secret);

    g_assert_cmpstr(one->project, ==, other->project);
    g_assert_cmpstr(one->name, ==, other->name);
}

void fuzz_one(GBytes *input)
{
    g_autofree char *url = fuzz_part_text(input, 0);
    g_autoptr(GBytes) ref = fuzz_part(input, 1);
    g_autoptr(GBytes) prefix = bytes_from_text("ref: refs/heads/");
    g_autoptr(GBytes) head = bytes_join(prefix, ref);

    fuzz_write_file("repository/.git", "HEAD", head);
    g_assert_no_errno(g_mkdir_with_parents("repository/.git/objects", 0700));
    g_assert_no_errno(g_mkdir_with_parents("repository/.git/refs", 0700));

    g_autoptr(Checkout) checkout = find_with_remote(url);
    g_assert_true(checkout->is_git);
    g_assert_cmpstr(checkout->project, !=, "");
    g_assert_cmpstr(checkout->name, !=, "");
    check_credentials(url);
}
