#!/usr/bin/env bats
# A disk whose syncs are slow, or fail. STALL=N sets for how many seconds it hangs.

load helpers
load faults

STALL=${STALL:-6} # longer than the supervisor lets a stopped server be silent

setup() {
    TIME_LIMIT=$((60 + STALL)) new_home
    mkdir -p "$MEMORY"
    write_topic "$MEMORY/deploy.md" releases
    LD_PRELOAD=$BUILD_DIR/tests/faults/libbad_disk.so BAD_DISK=$WORK \
        ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 batonfs mount
    find_server
    WRITERS=()
}

teardown() {
    rm -f "$WORK"/{slow,failing}
    clean_up
}

# start_writer SCRIPT: leaves a line in `acknowledged` when it has succeeded.
start_writer() {
    session "writer-${#WRITERS[@]}" "$1"'; echo >>"$WORK/acknowledged"' 3>&- &
    WRITERS+=($!)
}

let_writers_finish() {
    local pid

    refute test -e "$WORK/acknowledged"
    rm "$WORK/slow"
    for pid in "${WRITERS[@]}"; do wait "$pid"; done
}

@test "while the disk hangs, readers go on and writers wait" {
    hand_off a Earlier 'the old body'
    copy_is_complete
    touch "$WORK/slow"
    start_writer 'printf "# Later\nthe new body\n" >"$HANDOFFS/later.md"'
    start_writer 'head -c 9M /dev/urandom >"$HANDOFFS/enough-for-a-checkpoint.bin"'
    eventually has_text "$HANDOFFS/.baton/peek.md" 'the new body'
    sleep "$STALL"

    contains "$(pick_up b)" 'the old body'
    has_text "$MEMORY/MEMORY.md" deploy.md
    prints "$SERVER" status_of .server_pid
    let_writers_finish
    prints "$SERVER" status_of .server_pid
    batonfs unmount
    has_text "$HANDOFFS"/later*.md 'the new body'
}

@test "no change is acknowledged before its sync" {
    # Each has a folder of its own, which the kernel locks meanwhile.
    for name in append truncate remove rename mkdir link restore; do
        mkdir "$HANDOFFS/$name"
        echo old >"$HANDOFFS/$name/file"
    done
    echo new >"$HANDOFFS/restore/file"
    touch "$WORK/slow"
    start_writer 'echo more >>"$HANDOFFS/append/file"'
    start_writer 'perl -e "truncate shift, 1 or die" "$HANDOFFS/truncate/file"'
    start_writer 'rm "$HANDOFFS/remove/file"'
    start_writer 'mv "$HANDOFFS"/rename/{file,moved}'
    start_writer 'mkdir "$HANDOFFS/mkdir/new"'
    start_writer 'ln -s file "$HANDOFFS/link/new"'
    start_writer 'batonfs restore "$HANDOFFS/restore/file"'
    sleep 1
    let_writers_finish
}

@test "writers that wait together share a sync" {
    touch "$WORK/slow"
    for n in {1..12}; do start_writer "echo $n >\"\$HANDOFFS/$n.txt\""; done
    for n in {1..12}; do eventually holds "$HANDOFFS/$n.txt" "$n"; done
    touch "$WORK/syncs"
    let_writers_finish
    # The one that hung, theirs, and perhaps the plain copy's next.
    (($(grep -c fdatasync "$WORK/syncs") <= 4))
}

@test "a sync that fails is the writer's failure, and all goes on once the disk is well" {
    echo text >"$WORK/text"
    touch "$WORK/failing"
    fails_with 'Input/output error' cp "$WORK/text" "$HANDOFFS/during.txt"
    fails_with 'Input/output error' mkdir "$HANDOFFS/folder"
    has_text "$MEMORY/deploy.md" releases

    rm "$WORK/failing"
    cp "$WORK/text" "$HANDOFFS/after.txt"
    copy_is_complete
    prints "$SERVER" status_of .server_pid
    batonfs unmount
    holds "$HANDOFFS/after.txt" text
    store_is_sound
}
