/* What kind of read an open is. */
#include <fcntl.h>

#include "fs/agents/habits.h"
#include "fs/agents/programs.h"
#include "test.h"

static enum read_kind read_by(const char *program, int flags)
{
    return habits_read_kind(program_traits((const char *const[]){program, NULL}), FALSE, flags);
}

static void a_programs_read_goes_by_its_name_alone(void **state G_GNUC_UNUSED)
{
    const int flags[] = {O_RDONLY, O_NONBLOCK, O_NOFOLLOW};

    for (gsize i = 0; i < G_N_ELEMENTS(flags); i++) {
        assert_int_equal(read_by("cat", flags[i]), READ_SHOWN);
        assert_int_equal(read_by("head", flags[i]), READ_PROBE);
        assert_int_equal(read_by("cp", flags[i]), READ_PROBE);
        assert_int_equal(read_by("vim", flags[i]), READ_FOR_EDIT);
        assert_int_equal(read_by("sed", flags[i]), READ_UNKNOWN);
    }
}

static void a_clients_read_goes_by_its_flags(void **state G_GNUC_UNUSED)
{
    assert_int_equal(habits_read_kind(PROGRAM_LISTS, TRUE, O_RDONLY), READ_AUTOMATIC);
    assert_int_equal(habits_read_kind(PROGRAM_LISTS, TRUE, O_NOFOLLOW), READ_SHOWN);
    assert_int_equal(habits_read_kind(PROGRAM_LISTS, TRUE, O_NONBLOCK), READ_PROBE);
    assert_int_equal(habits_read_kind(PROGRAM_LISTS, TRUE, O_NONBLOCK | O_NOFOLLOW), READ_PROBE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_programs_read_goes_by_its_name_alone),
        cmocka_unit_test(a_clients_read_goes_by_its_flags),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
