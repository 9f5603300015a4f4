#include "test.h"

#include "fs/control/permission.h"
#include "store/os/mountinfo.h"

#define FOLDER "/home/u/.claude/handoffs"
#define DISKS(mode)                                  \
    "11 10 8:2 /@home /home " mode " - btrfs d rw\n" \
    "10 1 8:1 / / " mode " - ext4 d rw\n"
#define SERVED(mode) "12 11 0:50 / " FOLDER " " mode ",nosuid - fuse.batonfs store rw\n"

static enum permission allowed(const char *theirs)
{
    struct peer_mounts *mounts =
        peer_mounts_new(mountinfo_parse(theirs), mountinfo_parse(DISKS("rw") SERVED("rw")));
    enum permission permission = peer_mounts_allow(mounts, FOLDER);

    peer_mounts_free(mounts);
    return permission;
}

static void the_topmost_mount_decides(void **state G_GNUC_UNUSED)
{
    assert_int_equal(allowed(DISKS("ro") SERVED("rw")), PERMISSION_WRITE);
    assert_int_equal(allowed(DISKS("rw") SERVED("ro")), PERMISSION_READ);
    assert_int_equal(allowed(DISKS("rw") SERVED("rw") "13 12 0:50 / " FOLDER " ro - fuse s rw\n"),
                     PERMISSION_READ);
}

static void the_plain_copy_counts_as_the_folder(void **state G_GNUC_UNUSED)
{
    assert_int_equal(allowed(DISKS("rw")), PERMISSION_WRITE);
    assert_int_equal(allowed(DISKS("ro")), PERMISSION_READ);
    assert_int_equal(allowed(DISKS("ro") "13 11 8:2 /@home/u /home/u rw - btrfs d rw\n"),
                     PERMISSION_WRITE);
}

static void a_mount_of_something_else_hides_it(void **state G_GNUC_UNUSED)
{
    assert_int_equal(allowed(DISKS("rw") SERVED("rw") "13 11 0:60 / /home/u rw - tmpfs t rw\n"),
                     PERMISSION_NONE);
    assert_int_equal(allowed(DISKS("rw") "13 11 8:2 /@home/empty /home/u rw - btrfs d rw\n"),
                     PERMISSION_NONE);
    assert_int_equal(allowed(""), PERMISSION_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_topmost_mount_decides),
        cmocka_unit_test(the_plain_copy_counts_as_the_folder),
        cmocka_unit_test(a_mount_of_something_else_hides_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
