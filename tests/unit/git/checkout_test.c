#include "store/git/checkout.h"

#include <sys/resource.h>

#include "store/base/limits.h"
#include "support/scene.h"

/* Makes the repository "app", with one commit on main. */
static int setup(void **state)
{
    scene_setup(state);
    scene_run(*state,
              "printf '[user]\\nname=T\\nemail=t@example.org\\n[init]\\ndefaultBranch=main\\n"
              "[protocol]\\nallow=always\\n' > ~/.gitconfig");
    scene_run(*state, "git init -q app && git -C app commit -q --allow-empty -m one");
    return 0;
}

static struct checkout *find(struct scene *scene, const char *name)
{
    struct checkout *checkout = checkout_find(scene_path(scene, name), scene->home);

    assert_non_null(checkout);
    return checkout;
}

static void a_subfolder_belongs_to_its_repository(void **state)
{
    scene_run(*state, "mkdir -p app/src/.git && git -C app rev-parse HEAD > head");
    g_autoptr(Checkout) checkout = find(*state, "app/src");
    g_autofree char *head = NULL;

    assert_true(g_file_get_contents(scene_path(*state, "head"), &head, NULL, NULL));
    assert_true(checkout->is_git);
    assert_string_equal(checkout->root, scene_path(*state, "app"));
    assert_string_equal(checkout->main_root, checkout->root);
    assert_string_equal(checkout->name, "app");
    assert_string_equal(checkout->branch, "main");
    assert_string_equal(checkout->commit, g_strchomp(head));
    assert_true(checkout->on_default_branch);
}

static void worktrees_are_checkouts_of_one_project(void **state)
{
    scene_run(*state, "git -C app worktree add -q -b fix/login ../tree");
    g_autoptr(Checkout) app = find(*state, "app");
    g_autoptr(Checkout) tree = find(*state, "tree");

    assert_string_equal(tree->project, app->project);
    assert_string_not_equal(tree->key, app->key);
    assert_string_equal(tree->main_root, app->root);
    assert_string_equal(tree->name, "app");
    assert_string_equal(tree->branch, "fix/login");
    assert_string_equal(tree->commit, app->commit);
    assert_false(tree->on_default_branch);
}

static void clones_of_one_remote_are_one_project(void **state)
{
    scene_run(*state,
              "git -C app branch -m trunk && git clone -q app a && git clone -q app/.git b");
    g_autoptr(Checkout) a = find(*state, "a");
    g_autoptr(Checkout) b = find(*state, "b");

    assert_string_equal(a->project, b->project);
    assert_string_not_equal(a->key, b->key);
    assert_string_equal(b->name, "app");
    assert_true(a->on_default_branch);
}

static void every_spelling_of_a_remote_is_one_key(void **state)
{
    static const char *const cases[][2] = {
        {"git@example.org:team/app.git", "example.org/team/app"},
        {"example.org:/team/app/", "example.org/team/app"},
        {"example.org:~/team/app", "example.org/team/app"},
        {"ssh://git@ssh.example.org:443/team/app.git", "example.org/team/app"},
        {"https://me:p@ss@Example.org:8443/Team/app.git/", "example.org/team/app"},
        {"https://example.org/team/app?token=secret", "example.org/team/app"},
        {"git://example.org/team/app", "example.org/team/app"},
        {"ssh://git@[2001:db8::1]:22/app", "2001:db8::1/app"},
        {"git@[2001:db8::1]:app.git", "2001:db8::1/app"},
        {"/srv/a:b/app.git", "file:///srv/a:b/app"},
        {"file:///srv/a:b/app/.git", "file:///srv/a:b/app"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        scene_run(*state, "git -C app config remote.origin.url '%s'", cases[i][0]);
        g_autoptr(Checkout) checkout = find(*state, "app");

        assert_string_equal(checkout->project, cases[i][1]);
        assert_string_equal(checkout->name, "app");
    }
}

static void shorthands_give_way_and_detours_do_not(void **state)
{
    static const char *const cases[][3] = {
        {"ex:team/app", "example.org/team/app", "ex/team/app"},
        {"ex:mine/app", "example.org/me/app", "ex/mine/app"},
        {"git@work:team/app.git", "example.org/team/app", "work/team/app"},
        {"ssh://git@example.org-me:22/app", "example.org/app", "example.org-me/app"},
        {"both:app", "example.org/team/app", "both/app"},
        {"forge:app", "forge.example.org/app", "forge/app"},
        {"https://work/team/app", "work/team/app", NULL},
        {"example.org-not:app", "example.org-not/app", NULL},
        {"matched:app", "matched/app", NULL},
        {"git@example.org:team/app", "example.org/team/app", NULL},
        {"https://example.net/app", "example.net/app", "mirror.example.org/app"},
        {"git@inner.example.org:app", "inner.example.org/app", "192.0.2.1/app"},
    };

    scene_run(*state, "git config --global url.https://example.org/.insteadOf ex: && "
                      "git config --global url.https://example.org/me/.insteadOf ex:mine/ && "
                      "git config --global include.path more && git config -f ~/more "
                      "url.https://mirror.example.org/.insteadOf https://example.net/ && "
                      "git -C app config url.work:team/.insteadOf both:");
    scene_run(*state,
              "mkdir -p ~/.ssh/more && printf '%%s\\r\\n' 'Include more/* config' '# Host matched' "
              "'Host other work' ' User git' ' hostname = \"example.org\" # a note' "
              "'Host example.org-* !*-not' 'HostName example.org' "
              "'Host example.org' 'HostName ssh.example.org' 'Host inner.*' 'HostName 192.0.2.1' "
              "'Host matched' 'Match exec true' 'HostName example.org' > ~/.ssh/config && "
              "printf 'Host forge\\nHostName %%%%h.example.org' > ~/.ssh/more/forge");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        scene_run(*state, "git -C app config remote.origin.url '%s'", cases[i][0]);
        g_autoptr(Checkout) checkout = find(*state, "app");

        assert_string_equal(checkout->project, cases[i][1]);
        assert_string_equal(checkout->alias ? checkout->alias : "none",
                            cases[i][2] ? cases[i][2] : "none");
    }
}

static void a_remote_that_names_nothing_counts_as_none(void **state)
{
    g_autoptr(Checkout) before = find(*state, "app");
    scene_run(*state, "git -C app config remote.origin.url x://");
    g_autoptr(Checkout) after = find(*state, "app");

    assert_string_equal(after->project, before->project);
}

static void a_fork_is_known_by_origin_and_not_by_upstream(void **state)
{
    scene_run(*state, "git -C app remote add upstream example.org:team/app");
    g_autoptr(Checkout) before = find(*state, "app");
    scene_run(*state, "git -C app remote add origin example.org:me/app");
    g_autoptr(Checkout) fork = find(*state, "app");

    assert_string_equal(before->project, "example.org/team/app");
    assert_string_equal(fork->project, "example.org/me/app");
}

static void a_copy_with_the_same_name_and_history_is_another_project(void **state)
{
    scene_run(*state, "mkdir other && cp -a app other");
    g_autoptr(Checkout) app = find(*state, "app");
    g_autoptr(Checkout) copy = find(*state, "other/app");

    assert_string_not_equal(copy->project, app->project);
    assert_string_not_equal(copy->key, app->key);
    assert_string_equal(copy->reflog_hash, app->reflog_hash);
}

static void a_moved_repository_is_the_same_checkout(void **state)
{
    g_autoptr(Checkout) before = find(*state, "app");
    scene_run(*state, "mv app moved && git init -q app");
    g_autoptr(Checkout) moved = find(*state, "moved");
    g_autoptr(Checkout) successor = find(*state, "app");

    assert_string_equal(moved->project, before->project);
    assert_string_equal(moved->key, before->key);
    assert_string_not_equal(successor->key, before->key);
}

static void a_submodule_is_a_project_of_its_own(void **state)
{
    scene_run(*state, "git init -q top && git -C top submodule -q add \"$PWD/app\" lib");
    scene_run(*state, "git -C top/lib worktree add -q \"$PWD/tree\"");
    g_autoptr(Checkout) top = find(*state, "top");
    g_autoptr(Checkout) lib = find(*state, "top/lib");
    g_autoptr(Checkout) tree = find(*state, "tree");

    assert_string_not_equal(lib->project, top->project);
    assert_string_equal(lib->main_root, scene_path(*state, "top/lib"));
    assert_string_equal(tree->main_root, lib->root);
}

static void unborn_has_no_commit_and_detached_no_branch(void **state)
{
    scene_run(*state, "git init -q new && git -C app checkout -q --detach");
    g_autoptr(Checkout) unborn = find(*state, "new");
    g_autoptr(Checkout) detached = find(*state, "app");

    assert_string_equal(unborn->branch, "main");
    assert_null(unborn->commit);
    assert_null(unborn->reflog_hash);
    assert_null(detached->branch);
    assert_non_null(detached->commit);
    assert_false(detached->on_default_branch);
}

static void repositories_that_libgit2_refuses_keep_their_project(void **state)
{
    scene_run(*state, "git init -q --object-format=sha256 new && cd new && "
                      "git commit -q --allow-empty -m one && "
                      "git remote add origin example.org:new && cd ..");
    scene_run(*state, "printf '[broken' > app/.git/config");
    g_autoptr(Checkout) sha256 = find(*state, "new");
    g_autoptr(Checkout) damaged = find(*state, "app");

    assert_string_equal(sha256->project, "example.org/new");
    assert_true(damaged->is_git);
    assert_string_equal(damaged->name, "app");
}

static void home_is_no_project_and_its_repository_claims_nothing(void **state)
{
    struct scene *scene = *state;

    scene_run(scene, "git init -q ~ && mkdir ~/notes");
    g_autoptr(Checkout) notes = find(scene, "home/notes");

    assert_false(notes->is_git);
    assert_string_equal(notes->project, scene_path(scene, "home/notes"));
    assert_null(checkout_find(scene->home, scene->home));
    assert_null(checkout_find("/", scene->home));
    assert_null(checkout_find(scene_path(scene, "app/gone"), scene->home));
}

static void a_folder_is_tracked_only_if_a_file_below_it_is(void **state)
{
    scene_run(*state, "mkdir app/memory app/mem && touch app/{memory,mem}/a.md");
    assert_false(checkout_is_tracked(scene_path(*state, "app")));

    scene_run(*state, "git -C app add memory");
    assert_true(checkout_is_tracked(scene_path(*state, "app")));
    assert_true(checkout_is_tracked(scene_path(*state, "app/memory")));
    assert_false(checkout_is_tracked(scene_path(*state, "app/mem")));
    assert_false(checkout_is_tracked(scene_path(*state, "home")));
}

static void an_answer_holds_unless_a_file_could_not_be_read(void **state)
{
    struct scene *scene = *state;
    struct file_stamps *sound = file_stamps_new(), *starved = file_stamps_new();
    struct rlimit usual;

    /* Files that are this new would be doubted anyway. */
    g_usleep(50 * G_TIME_SPAN_MILLISECOND);
    checkout_free(checkout_find_stamped(scene_path(scene, "app"), scene->home, sound));
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max});
    checkout_free(checkout_find_stamped(scene_path(scene, "app"), scene->home, starved));
    setrlimit(RLIMIT_NOFILE, &usual);

    assert_true(file_stamps_holds(sound));
    assert_false(file_stamps_holds(starved));
    file_stamps_free(sound);
    file_stamps_free(starved);
}

static void a_stamp_with_no_fraction_may_be_two_seconds_behind(G_GNUC_UNUSED void **state)
{
    assert_false(time_stamp_precedes(100 * SECOND, 101 * SECOND));
    assert_true(time_stamp_precedes(100 * SECOND, 103 * SECOND));
    assert_true(time_stamp_precedes(100 * SECOND + 1, 101 * SECOND));
}

#define place_test(test) cmocka_unit_test_setup_teardown(test, setup, scene_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        place_test(a_subfolder_belongs_to_its_repository),
        place_test(worktrees_are_checkouts_of_one_project),
        place_test(clones_of_one_remote_are_one_project),
        place_test(every_spelling_of_a_remote_is_one_key),
        place_test(shorthands_give_way_and_detours_do_not),
        place_test(a_remote_that_names_nothing_counts_as_none),
        place_test(a_fork_is_known_by_origin_and_not_by_upstream),
        place_test(a_copy_with_the_same_name_and_history_is_another_project),
        place_test(a_moved_repository_is_the_same_checkout),
        place_test(a_submodule_is_a_project_of_its_own),
        place_test(unborn_has_no_commit_and_detached_no_branch),
        place_test(repositories_that_libgit2_refuses_keep_their_project),
        place_test(home_is_no_project_and_its_repository_claims_nothing),
        place_test(a_folder_is_tracked_only_if_a_file_below_it_is),
        place_test(an_answer_holds_unless_a_file_could_not_be_read),
        cmocka_unit_test(a_stamp_with_no_fraction_may_be_two_seconds_behind),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
