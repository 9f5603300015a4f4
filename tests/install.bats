#!/usr/bin/env bats
# The first command in the README, from a copy of the checkout. `.ci/run install` runs this.

load mount/helpers

setup() {
    TIME_LIMIT=900 new_home
    PATH=$HOME/.local/bin:/usr/bin:/bin
}

@test "packaging/install builds, installs and mounts, and a second run upgrades the server" {
    "$SOURCE_DIR/packaging/install" >"$WORK/said"
    is_mounted "$HANDOFFS"

    # What it suggests trying must work as printed.
    grep -E '^  (BATONFS_SESSION|batonfs)' "$WORK/said" >"$WORK/suggested"
    contains "$(sh -e "$WORK/suggested")" '# Fix login'
    matches "$(consumed)" '*_fix-login_done.md'

    old_server=$(status_of .server_pid)
    "$SOURCE_DIR/packaging/install"
    eventually is_gone "$old_server"
    is_mounted "$HANDOFFS"
    matches "$(consumed)" '*_fix-login_done.md'
}
