/* Whenever the server dies, the next mount must tell the copy's own work from an outsider's. */
#include <fcntl.h>
#include <unistd.h>

#include "fs/mirror/copy_out.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "support/mirror_fixture.h"

#define ROUNDS 45

/* Stops the mirror, plans a batch, and applies only its first `applied` changes. */
static void crash_while_copying(struct fixture *f, guint applied)
{
    g_autoptr(GHashTable) failed = path_table_new(NULL);
    g_auto(Fd) fd = scratch_open(f->disk, "", O_RDONLY);
    struct mirror_state state = {
        .db = f->db, .folder = f->folder, .id = tree_folder_id(f->folder), .fd = fd};

    fixture_stop(f);
    struct copy *copy = copy_out_plan(&state, failed, FALSE, NULL);
    assert_non_null(copy);
    g_ptr_array_set_size(copy->batch.changes, (int)MIN(applied, copy->batch.changes->len));
    copy_out_run(copy);
    copy_out_free(copy);
}

static void a_copy_that_was_cut_short_never_undoes_a_later_write(void **state)
{
    struct fixture *f = *state;

    for (guint applied = 0; applied <= 5; applied++) {
        scratch_run(f->disk, "rm -rf ./*; printf 1 | tee changed > deleted");
        fixture_adopt(f);
        fixture_write(f, "changed", "2");
        fixture_mkdir(f, "d");
        fixture_write(f, "d/made", "2");
        fixture_remove(f, "deleted");
        crash_while_copying(f, applied);

        fixture_write(f, "changed", "3");
        fixture_remove(f, "d/made");
        fixture_remove(f, "d");
        fixture_write(f, "deleted", "1");
        fixture_adopt(f);
        assert_settles_on(f, "changed=3 deleted=1 ");
        fixture_stop(f);
    }
}

static void what_a_crash_left_in_a_read_only_folder_is_put_right(void **state)
{
    struct fixture *f = *state;

    scratch_run(f->disk, "mkdir d; printf 1 > d/a; touch -d @5 d; chmod 500 d");
    fixture_adopt(f);
    fixture_write(f, "d/a", "2");
    crash_while_copying(f, 0);
    scratch_run(f->disk, "chmod 700 d; touch d/" TEMPORARY_PREFIX "half");
    fixture_adopt(f);
    assert_settles_on(f, "d/ d/a=2 ");
    assert_prints(f->disk, "stat -c '%a %Y' d", "500 5\n");
}

static void an_outside_edit_of_an_index_that_was_just_paged_loses_no_note(void **state)
{
    struct fixture *f = *state;
    g_autofree char *notes = scratch_output(f->disk, "seq -f '- Note %g' 300");
    g_autofree char *expected = scratch_output(f->disk, "seq -f '- Note %g' 301 | sort");

    for (guint applied = 0; applied <= 3; applied++) {
        g_autofree char *name = g_strdup_printf("/memory-%u", applied);

        tree_detach(f->folder);
        f->folder = tree_attach(f->tree, name, FOLDER_MEMORY, NULL);
        scratch_run(f->disk, "rm -f ./*; seq -f '- Note %g' 190 > MEMORY.md");
        fixture_adopt(f);
        fixture_write(f, "MEMORY.md", notes);
        crash_while_copying(f, applied);
        scratch_run(f->disk, "echo '- Note 301' >> MEMORY.md");
        fixture_adopt(f);
        assert_prints(f->disk, "grep -h '^- Note' MEMORY*.md | sort", expected);
        fixture_stop(f);
    }
}

static void an_outside_write_after_a_crash_is_taken_in(void **state)
{
    struct fixture *f = *state;

    fixture_adopt(f);
    fixture_write(f, "a", "ours");
    crash_while_copying(f, G_MAXUINT);
    scratch_run(f->disk, "printf theirs > a");
    fixture_adopt(f);
    assert_settles_on(f, "a=theirs ");
}

static char *random_path(GRand *rand)
{
    GString *path = g_string_new(NULL);

    for (int depth = g_rand_int_range(rand, 1, 4); depth > 0; depth--)
        g_string_append_printf(path, "%c%s", g_rand_int_range(rand, 'a', 'c'),
                               depth > 1 ? "/" : "");
    return g_string_free(path, FALSE);
}

/* The kernel sees to this before it asks for a rename. */
static gboolean is_in_a_folder(const struct tree_call *call, const char *path)
{
    g_autofree char *parent = path_parent(path);
    struct tree_stat stat;

    return tree_stat(call, parent, &stat, NULL) && S_ISDIR(stat.mode);
}

/* Many of these fail, on a path that is missing or of the wrong type. */
static void change_inside(struct fixture *f, GRand *rand)
{
    struct tree_call call = fixture_call(f);
    g_autofree char *path = random_path(rand), *other = random_path(rand);
    g_autofree char *text = g_strdup_printf("%u", g_rand_int(rand));
    g_autoptr(GBytes) bytes = bytes_from_text(text);
    struct tree_change change = {.bytes = bytes, .attributes.mtime = TREE_KEEP_MTIME};

    switch (g_rand_int_range(rand, 0, 4)) {
    case 0:
        tree_write(&call, path, &change, NULL);
        break;
    case 1:
        tree_create(&call, path, S_IFDIR | 0755, NULL, NULL);
        break;
    case 2:
        if (is_in_a_folder(&call, other))
            tree_rename(&call, path, other, 0, NULL);
        break;
    default:
        tree_remove(&call, path, NULL);
    }
}

static void change_outside(struct fixture *f, GRand *rand)
{
    static const char *const commands[] = {"printf $n > $a", "mkdir -p $a", "mv -T $a $b",
                                           "rm -r $a"};
    g_autofree char *path = random_path(rand), *other = random_path(rand);
    guint number = g_rand_int(rand);
    g_autofree char *script = g_strdup_printf("a=%s b=%s n=%u; (%s) 2>&1 || true", path, other,
                                              number, commands[number % G_N_ELEMENTS(commands)]);

    scratch_run(f->disk, script);
}

static void both_ends_agree_after_any_changes_and_crashes(void **state)
{
    struct fixture *f = *state;
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);

    fixture_adopt(f);
    for (int round = 0; round < ROUNDS; round++) {
        gboolean inside = round % 3 != 0, outside = round % 3 != 1;

        for (int i = 0; inside && i < 12; i++)
            change_inside(f, rand);
        if (g_rand_boolean(rand))
            crash_while_copying(f, (guint)g_rand_int_range(rand, 0, 6));
        for (int i = 0; outside && i < 5; i++)
            change_outside(f, rand);

        /* Where only one end changed, that is the one that stands. */
        g_autofree char *expected = outside ? fixture_disk(f) : fixture_tree(f);
        if (!f->mirror)
            fixture_adopt(f);
        if (inside && outside) {
            fixture_reach(f, MIRROR_COMPLETE);
            g_free(expected);
            expected = fixture_tree(f);
        }
        assert_settles_on(f, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_copy_that_was_cut_short_never_undoes_a_later_write),
        fixture_test(what_a_crash_left_in_a_read_only_folder_is_put_right),
        fixture_test(an_outside_edit_of_an_index_that_was_just_paged_loses_no_note),
        fixture_test(an_outside_write_after_a_crash_is_taken_in),
        fixture_test(both_ends_agree_after_any_changes_and_crashes),
    };

    scratch_drop_root();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
