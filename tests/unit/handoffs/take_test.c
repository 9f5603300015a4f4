/* Which reads consume a handoff, and what its reader sees afterwards. */
#include "support/world.h"

#define LOGIN "# Login\n\nThe token expires early.\n"

/* Leaves login.md pending, and returns another session in its project. */
static struct caller *hand_off(struct world *w)
{
    put(w, world_named(w, "writer", w->ledger), "login.md", LOGIN);
    return world_named(w, "reader", w->ledger);
}

static void consumed_handoff_takes_a_free_name_and_keeps_its_mtime(void **state)
{
    struct world *w = *state;
    struct caller *reader = hand_off(w);
    gint64 mtime = stat_of(w, reader, "login.md").mtime;

    put(w, reader, "login_done.md", "older\n");
    world_wait(w, MINUTE);
    cat(w, reader, "latest.md");
    assert_stored(w, "login-2_done.md login_done.md");
    assert_int_equal(stat_of(w, reader, "login-2_done.md").mtime, mtime);
}

static void nothing_is_consumed_until_every_byte_is_served(void **state)
{
    struct world *w = *state;
    struct caller *reader = world_run(w, hand_off(w), "cat");
    const char *paths[] = {"latest.md", "login.md"};

    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        tree_close(open_as(w, reader, paths[i], O_RDONLY));

        struct tree_reading *reading = open_as(w, reader, paths[i], O_RDONLY);
        gsize size = g_bytes_get_size(tree_reading_bytes(reading, FALSE));
        tree_served(reading, NULL, 0, 10, w->now);
        tree_served(reading, NULL, 11, size - 11, w->now);
        tree_close(reading);
        assert_stored(w, "login.md");
    }
}

static void of_racing_readers_only_the_first_to_open_gets_the_handoff(void **state)
{
    struct world *w = *state;
    struct tree_reading *first = open_as(w, hand_off(w), "latest.md", O_RDONLY);
    struct caller *second = world_named(w, "second", w->ledger);

    assert_lacks(cat(w, second, "latest.md"), LOGIN);
    assert_stored(w, "login.md");
    assert_contains(drain(w, first), LOGIN);
    assert_stored(w, "login_done.md");
}

static void reader_that_gives_up_leaves_the_handoff_to_the_next(void **state)
{
    struct world *w = *state;

    tree_close(open_as(w, hand_off(w), "latest.md", O_RDONLY));
    assert_contains(cat(w, world_named(w, "second", w->ledger), "latest.md"), LOGIN);
}

static void handoff_that_changed_since_the_open_stays_pending(void **state)
{
    struct world *w = *state;
    struct tree_reading *reading = open_as(w, hand_off(w), "latest.md", O_RDONLY);

    append(w, world_named(w, "writer", w->ledger), "login.md", "One more thing.\n");
    assert_lacks(drain(w, reading), "One more thing.");
    assert_stored(w, "login.md");
}

static void programs_that_only_look_consume_nothing(void **state)
{
    struct world *w = *state;
    struct caller *reader = hand_off(w);
    const char *programs[] = {"head", "tail", "grep", "rg",   "wc",
                              "diff", "git",  "cp",   "less", "vim"};

    for (gsize i = 0; i < G_N_ELEMENTS(programs); i++)
        assert_contains(get(w, world_run(w, reader, programs[i]), "latest.md"), LOGIN);
    assert_contains(cat(w, reader, ".baton/peek.md"), LOGIN);
    assert_stored(w, "login.md");
}

static void program_that_reads_counts_and_not_the_shell_that_opened(void **state)
{
    struct world *w = *state;
    struct caller *shell = hand_off(w);
    struct tree_reading *reading = open_as(w, shell, "latest.md", O_RDONLY);

    tree_served(reading, world_run(w, shell, "head"), 0,
                g_bytes_get_size(tree_reading_bytes(reading, FALSE)), w->now);
    tree_close(reading);
    assert_stored(w, "login.md");
}

static void unknown_program_consumes_through_latest_but_not_by_name(void **state)
{
    struct world *w = *state;
    struct caller *script = world_run(w, hand_off(w), "python3");

    get(w, script, "login.md");
    assert_stored(w, "login.md");
    get(w, script, "latest.md");
    assert_stored(w, "login_done.md");
}

static void cat_by_name_consumes_within_the_project_whatever_the_size_or_age(void **state)
{
    struct world *w = *state;
    struct caller *writer = world_named(w, "writer", w->ledger);
    struct checkout *worktree = world_clone(w, "ledger", "/src/ledger-fix", "fix");

    put(w, writer, "big.md", long_text(w, "Big", 50000));
    world_wait(w, 30 * DAY);
    cat(w, writer, "big.md");
    cat(w, world_named(w, "stranger", w->shop), "big.md");
    assert_stored(w, "big.md");
    cat(w, world_named(w, "reader", worktree), "big.md");
    assert_stored(w, "big_done.md");
}

static void one_cat_of_more_than_the_budget_leaves_them_all_pending(void **state)
{
    struct world *w = *state;
    struct caller *reader = world_run(w, hand_off(w), "cat");

    put(w, world_named(w, "writer", w->ledger), "big.md", long_text(w, "Big", 24000));
    get(w, reader, "login.md");
    get(w, reader, "big.md");
    assert_stored(w, "big.md login.md");
}

static void agents_read_tool_consumes_but_its_own_look_does_not(void **state)
{
    struct world *w = *state;

    hand_off(w);
    struct caller *agent = world_agent(w, "one", w->ledger);
    drain(w, open_as(w, agent, "latest.md", O_RDONLY | O_NONBLOCK));
    drain(w, open_as(w, agent, "login.md", O_RDONLY | O_NONBLOCK));
    assert_stored(w, "login.md");
    get(w, agent, "login.md");
    assert_stored(w, "login_done.md");
}

static void agent_is_shown_later_arrivals_and_leaves_them_pending(void **state)
{
    struct world *w = *state;
    struct caller *agent = world_agent(w, "one", w->ledger);

    hand_off(w);
    assert_contains(get(w, agent, "latest.md"), "1 open task");
    cat(w, agent, "login.md");
    world_restart(w);
    assert_contains(cat(w, agent, "latest.md"), LOGIN);
    assert_stored(w, "login.md");
}

static void old_name_resolves_unlisted_for_its_consumer_alone(void **state)
{
    struct world *w = *state;
    struct caller *reader = hand_off(w);

    cat(w, reader, "login.md");
    assert_string_equal(cat(w, reader, "login.md"), LOGIN);
    assert_string_equal(list(w, reader, ""), "login_done.md");
    assert_int_not_equal(stat_of(w, reader, "login.md").inode,
                         stat_of(w, reader, "login_done.md").inode);
    assert_false(exists(w, world_named(w, "other", w->ledger), "login.md"));
}

static void marking_done_after_reading_succeeds(void **state)
{
    struct world *w = *state;
    struct caller *reader = hand_off(w);

    cat(w, reader, "login.md");
    move(w, reader, "login.md", "login_done.md");
    assert_string_equal(stored_text(w, "login_done.md"), LOGIN);
    assert_false(exists(w, reader, "login.md"));
}

static void renaming_or_removing_the_old_name_acts_on_the_handoff(void **state)
{
    struct world *w = *state;
    struct caller *reader = hand_off(w);

    put(w, world_named(w, "writer", w->ledger), "taxes.md", "# Taxes\n");
    cat(w, reader, "latest.md");
    move(w, reader, "login.md", "login.used.md");
    erase(w, reader, "taxes.md");
    assert_stored(w, "login.used.md");
}

static void renaming_changes_the_state_either_way(void **state)
{
    struct world *w = *state;
    struct caller *reader = hand_off(w);
    struct caller *other = world_named(w, "other", w->ledger);

    move(w, reader, "login.md", "login_done.md");
    assert_lacks(cat(w, other, "latest.md"), LOGIN);
    move(w, reader, "login_done.md", "login.md");
    assert_contains(cat(w, other, "latest.md"), LOGIN);
}

static void manual_consuming_is_left_to_renames(void **state)
{
    struct world *w = *state;
    struct caller *job = hand_off(w);

    job->manual = TRUE;
    assert_contains(cat(w, job, "latest.md"), LOGIN);
    cat(w, job, "login.md");
    w->settings.consume_manual = TRUE;
    world_restart(w);
    assert_contains(cat(w, world_named(w, "other", w->ledger), "latest.md"), LOGIN);
    assert_stored(w, "login.md");
}

static void templates_are_not_shown_the_pending_handoffs_of_other_projects(void **state)
{
    struct world *w = *state;
    struct caller *stranger = world_named(w, "stranger", w->shop);
    struct caller *agent = world_agent(w, "one", w->shop);

    put(w, hand_off(w), "old_done.md", "# Old\n");
    assert_string_equal(list(w, stranger, ""), "old_done.md");
    assert_string_equal(list(w, world_run(w, agent, "ls"), ""), "old_done.md");
    assert_string_equal(list(w, world_run(w, agent, "find"), ""), "old_done.md");
    assert_true(exists(w, stranger, "login.md"));
}

static void terminals_and_backups_are_shown_everything(void **state)
{
    struct world *w = *state;
    struct caller *agent = world_agent(w, "one", w->shop);
    const char *programs[] = {"tar", "rsync", "rm"};

    hand_off(w);
    assert_string_equal(list(w, world_terminal(w, w->shop), ""), "login.md");
    for (gsize i = 0; i < G_N_ELEMENTS(programs); i++)
        assert_string_equal(list(w, world_run(w, agent, programs[i]), ""), "login.md");
}

/* As under `BATONFS_SESSION=x claude`. */
static struct caller *named_client(struct world *w)
{
    struct caller *client = world_named(w, "x", w->ledger);

    client->is_client = TRUE;
    client->client = &claude_client;
    client->named_client = g_strdup(client->process);
    return client;
}

static void read_whole(struct world *w, struct caller *reader, const char *path, int flags)
{
    struct tree_reading *reading = open_as(w, reader, path, flags);

    tree_served(reading, reader, 0, g_bytes_get_size(tree_reading_bytes(reading, FALSE)), w->now);
    tree_close(reading);
}

static void head_under_a_named_client_consumes_nothing(void **state)
{
    struct world *w = *state;
    struct caller *client = named_client(w);
    struct caller *head = world_run(w, client, "head");
    const char *paths[] = {"latest.md", "login.md"};

    head->named_client = g_strdup(client->process);
    hand_off(w);
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        read_whole(w, head, paths[i], O_RDONLY);
        world_wait(w, 5 * MINUTE);
        read_whole(w, client, paths[i], O_RDONLY);
        assert_stored(w, "login.md");
    }

    /* The import of another client with that name does not follow this one's command. */
    read_whole(w, named_client(w), "latest.md", O_RDONLY);
    assert_stored(w, "login_done.md");
}

static void mtime_is_fixed_for_a_named_client(void **state)
{
    struct world *w = *state;
    struct caller *client = named_client(w);
    gint64 first = stat_of(w, client, "latest.md").mtime;

    hand_off(w);
    world_wait(w, 5 * MINUTE);
    assert_int_equal(stat_of(w, client, "latest.md").mtime, first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        handoffs_test(consumed_handoff_takes_a_free_name_and_keeps_its_mtime),
        handoffs_test(nothing_is_consumed_until_every_byte_is_served),
        handoffs_test(of_racing_readers_only_the_first_to_open_gets_the_handoff),
        handoffs_test(reader_that_gives_up_leaves_the_handoff_to_the_next),
        handoffs_test(handoff_that_changed_since_the_open_stays_pending),
        handoffs_test(programs_that_only_look_consume_nothing),
        handoffs_test(program_that_reads_counts_and_not_the_shell_that_opened),
        handoffs_test(unknown_program_consumes_through_latest_but_not_by_name),
        handoffs_test(cat_by_name_consumes_within_the_project_whatever_the_size_or_age),
        handoffs_test(one_cat_of_more_than_the_budget_leaves_them_all_pending),
        handoffs_test(agents_read_tool_consumes_but_its_own_look_does_not),
        handoffs_test(agent_is_shown_later_arrivals_and_leaves_them_pending),
        handoffs_test(old_name_resolves_unlisted_for_its_consumer_alone),
        handoffs_test(marking_done_after_reading_succeeds),
        handoffs_test(renaming_or_removing_the_old_name_acts_on_the_handoff),
        handoffs_test(renaming_changes_the_state_either_way),
        handoffs_test(manual_consuming_is_left_to_renames),
        handoffs_test(templates_are_not_shown_the_pending_handoffs_of_other_projects),
        handoffs_test(terminals_and_backups_are_shown_everything),
        handoffs_test(head_under_a_named_client_consumes_nothing),
        handoffs_test(mtime_is_fixed_for_a_named_client),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
