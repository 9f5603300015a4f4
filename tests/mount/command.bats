#!/usr/bin/env bats
# The batonfs command: mount, unmount and status.

load helpers

# exits STATUS COMMAND...: leaves what it printed in $output.
exits() {
    run "${@:2}"
    equal "$status" "$1" || fail "$output"
}

@test "--help names the subcommands, --version a version, and neither touches the home" {
    exits 0 batonfs --help
    for subcommand in mount unmount status; do contains "$output" $subcommand; done
    exits 0 batonfs mount --help
    contains "$output" --dry-run
    matches "$(batonfs --version)" 'batonfs [0-9]*.[0-9]*.[0-9]*'
    prints .gitconfig ls -A "$HOME"
}

@test "a usage error exits 2 and names the mistake" {
    exits 2 batonfs frobnicate
    contains "$output" frobnicate
    exits 2 batonfs mount --frobnicate
    contains "$output" frobnicate
    refute is_mounted "$HANDOFFS"
}

@test "mount makes the handoffs folder, and lets go of its caller's output" {
    timeout 20 sh -c 'batonfs mount 2>&1 | cat'
    is_mounted "$HANDOFFS"
}

@test "mounting twice, or several times at once, is harmless" {
    at_once 4 'batonfs mount'
    server=$(status_of .server_pid)
    batonfs mount
    prints "$server" status_of .server_pid
    prints 1 count findmnt -n -t fuse.batonfs
}

@test "mount --dry-run says what it would adopt, and changes nothing" {
    mkdir -p "$HANDOFFS"
    echo '# Left behind' >"$LATEST"
    before=$(describe_tree "$HOME")
    exits 0 batonfs mount --dry-run
    contains "$output" .claude/handoffs
    refute is_mounted "$HANDOFFS"
    prints "$before" describe_tree "$HOME"
}

@test "mount --foreground serves until it is told to stop, then leaves the plain copy" {
    batonfs mount --foreground 3>&- &
    pid=$!
    eventually is_mounted "$HANDOFFS"
    hand_off a Task
    kill -TERM "$pid"
    wait "$pid"
    refute is_mounted "$HANDOFFS"
    matches "$(pending)" '*_task.md'
}

@test "without a usable /dev/fuse, mount fails and says so" {
    chmod 000 /dev/fuse
    run batonfs mount
    chmod 666 /dev/fuse
    equal "$status" 1
    contains "$output" /dev/fuse
}

@test "a bad setting is reported by name" {
    configure handoffs latest_bytes=plenty
    contains "$(batonfs mount 2>&1)" latest_bytes
}

@test "unmount FOLDER leaves that folder plain and the others mounted" {
    mount_with_memory
    write_topic "$MEMORY/deploy.md" releases
    batonfs unmount "$MEMORY"
    refute is_mounted "$MEMORY"
    has_text "$MEMORY/deploy.md" releases
    is_mounted "$HANDOFFS"

    batonfs mount
    is_mounted "$MEMORY"
}

@test "unmount of a folder that is not a mount fails and unmounts nothing" {
    batonfs mount
    exits 1 batonfs unmount "$WORK"
    is_mounted "$HANDOFFS"
}

@test "unmount works while a shell sits in the folder with a file open" {
    batonfs mount
    echo text >"$HANDOFFS/file.txt"
    cd "$HANDOFFS"
    exec 7<file.txt
    batonfs unmount 7<&-
    exec 7<&-
    refute is_mounted "$HANDOFFS"
    holds "$HANDOFFS/file.txt" text
}

@test "status exits 0 while the server runs and 3 otherwise" {
    exits 3 batonfs status
    prints false status_of .running
    batonfs mount
    exits 0 batonfs status
    contains "$output" .claude/handoffs
    prints true status_of .running
    prints "$HANDOFFS" status_of '.folders[] | select(.mounted) | .path'
    batonfs unmount
    exits 3 batonfs status
}

@test "status counts each project's pending handoffs, and consumes none" {
    batonfs mount
    make_repo ledger
    cd ledger
    hand_off a One
    hand_off b Two
    contains "$(batonfs status)" ledger
    prints 2 status_of '.projects[] | select(.name == "ledger") | .pending'
    prints 0 status_of '.needs_you | length'
    prints 2 count pending
}
