#!/usr/bin/env bats
# A disk that is really full, under the store, the plain copy or both.

load helpers
load faults

DISK=/run/sandbox/small-disk

teardown() {
    make_room
    clean_up || return
    find $DISK -mindepth 1 -delete
}

# on_small_disk FOLDER...: of the home.
on_small_disk() {
    local folder

    for folder in "$@"; do
        mkdir "$DISK/$folder"
        ln -s "$DISK/$folder" "$HOME/$folder"
    done
}

fill_disk() {
    is_refused dd if=/dev/zero of=$DISK/ballast bs=64K status=none
}

make_room() {
    rm -f $DISK/ballast
}

# is_refused COMMAND...: for lack of room.
is_refused() {
    fails_with 'No space left on device' "$@"
}

start_full() {
    on_small_disk .local .claude
    batonfs mount
    echo old >"$HANDOFFS/file.txt"
    hand_off a Task 'the body'
    seq 100000 >"$WORK/new"
    copy_is_complete
    fill_disk
}

@test "a full disk refuses a write, keeps the old version, and takes it once there is room" {
    start_full
    find_server
    is_refused cp "$WORK/new" "$HANDOFFS/file.txt"
    holds "$HANDOFFS/file.txt" old

    make_room
    cp "$WORK/new" "$HANDOFFS/file.txt"
    prints "$SERVER" status_of .server_pid
    batonfs unmount
    cmp "$WORK/new" "$HANDOFFS/file.txt"
    store_is_sound
}

# echo ignores what close returns, so the refusal has to come sooner.
@test "a full disk refuses the shell's echo at its write" {
    start_full
    for name in file.txt latest.md; do
        is_refused session a 'echo "# New" >"$1"' "$HANDOFFS/$name"
        is_refused session a 'echo more >>"$1"' "$HANDOFFS/$name"
    done
    make_room
    holds "$HANDOFFS/file.txt" old
    prints 1 count pending
}

@test "a write that outgrows the disk midway leaves the old version, and the disk usable" {
    on_small_disk .local .claude
    batonfs mount
    echo old >"$HANDOFFS/file.txt"
    is_refused dd if=/dev/urandom of="$HANDOFFS/file.txt" bs=64K count=400
    holds "$HANDOFFS/file.txt" old
    hand_off a Task 'the body'
    batonfs unmount
    holds "$HANDOFFS/file.txt" old
    prints 1 count pending
}

@test "on a full disk a handoff can be read, and is consumed at most once" {
    start_full
    contains "$(pick_up b)" 'the body'
    make_room
    pick_up c
    prints 1 count consumed
    prints '' pending
}

@test "a server killed on a full disk leaves the plain copy, and loses nothing" {
    start_full
    find_server
    kill -KILL "$SERVER"
    eventually holds "$HANDOFFS/file.txt" old

    make_room
    eventually batonfs mount
    holds "$HANDOFFS/file.txt" old
    contains "$(pick_up b)" 'the body'
    refute compgen -G "$(store_path).damaged*"
}

@test "a plain copy with no room keeps its old files whole, says so, and catches up" {
    on_small_disk .claude
    batonfs mount
    echo old | tee "$HANDOFFS/file.txt" >"$HANDOFFS/moved.txt"
    copy_is_complete
    fill_disk
    seq 100000 >"$WORK/new"
    cp "$WORK/new" "$HANDOFFS/file.txt"
    mv "$HANDOFFS"/{moved,renamed}.txt
    is_refused batonfs unmount
    holds "$HANDOFFS/file.txt" old
    holds "$HANDOFFS/moved.txt" old

    batonfs mount
    cmp "$WORK/new" "$HANDOFFS/file.txt"
    make_room
    copy_is_complete
    batonfs unmount
    cmp "$WORK/new" "$HANDOFFS/file.txt"
    prints $'file.txt\nrenamed.txt' ls -A "$HANDOFFS"
}

@test "a folder that the store has no room to adopt stays plain and untouched" {
    on_small_disk .local
    mkdir -p "$HANDOFFS"
    head -c 20M /dev/urandom >"$HANDOFFS/large.bin"
    echo '# Waiting' >"$HANDOFFS/waiting.md"
    before=$(describe_tree "$HANDOFFS")
    run batonfs mount
    equal "$status" 1
    contains "$output" 'disk is full'
    refute is_mounted "$HANDOFFS"
    prints "$before" describe_tree "$HANDOFFS"

    rm "$HANDOFFS/large.bin"
    batonfs mount
    contains "$(pick_up b)" Waiting
}
