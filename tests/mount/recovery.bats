#!/usr/bin/env bats
# The supervisor: a server that dies, hangs, or keeps dying.

load helpers

setup() {
    new_home
    batonfs mount
    SERVER=$(status_of .server_pid)
}

has_new_server() {
    local pid

    pid=$(status_of '.server_pid // 0')
    ((pid > 0 && pid != SERVER)) && is_mounted "$HANDOFFS" && SERVER=$pid
}

@test "after kill -9 the folder is usable within a second, with every write that had returned" {
    hand_off a Task 'the body'
    for n in {1..50}; do echo "text $n" >"$HANDOFFS/$n.txt"; done
    kill -KILL "$SERVER"
    within 1 holds "$HANDOFFS/50.txt" 'text 50'

    eventually has_new_server
    for n in {1..50}; do holds "$HANDOFFS/$n.txt" "text $n"; done
    contains "$(pick_up b)" 'the body'
}

@test "a kill in the middle of a stream of writes loses none that had returned" {
    session a 'for ((n = 1; ; n++)); do
                   echo "text $n" | dd of="$HANDOFFS/$n.txt" status=none &&
                       echo $n >>"$WORK/returned"
                   [[ ! -e $WORK/stop ]] || exit 0
               done' 3>&- &
    writer=$!
    eventually grep -x 20 "$WORK/returned"
    kill -KILL "$SERVER"
    eventually has_new_server
    touch "$WORK/stop"
    wait "$writer"
    while read -r n; do eventually holds "$HANDOFFS/$n.txt" "text $n"; done <"$WORK/returned"
}

@test "a consumed handoff stays consumed after a crash" {
    hand_off a Task 'the body'
    pick_up b
    kill -KILL "$SERVER"
    eventually has_new_server
    prints '' pending
    lacks "$(pick_up c)" 'the body'
}

@test "a reader does not hang on a server that has stopped answering" {
    echo kept >"$HANDOFFS/file.txt"
    kill -STOP "$SERVER"
    run timeout -s KILL 15 cat "$HANDOFFS/file.txt"
    differs "$status" 137
    eventually has_new_server
    holds "$HANDOFFS/file.txt" kept
}

@test "after three failures in a minute the folders stay plain, until mounted again" {
    echo kept >"$HANDOFFS/file.txt"
    eventually prints true status_of .copy_up_to_date
    supervisor=$(status_of .supervisor_pid)
    for _ in first second; do
        kill -KILL "$SERVER"
        eventually has_new_server
    done
    kill -KILL "$SERVER"
    eventually is_gone "$supervisor"
    refute is_mounted "$HANDOFFS"
    holds "$HANDOFFS/file.txt" kept

    batonfs mount
    is_mounted "$HANDOFFS"
}

@test "mount clears the dead mounts left when the supervisor was killed too" {
    echo kept >"$HANDOFFS/file.txt"
    supervisor=$(status_of .supervisor_pid)
    kill -STOP "$supervisor"
    kill -KILL "$SERVER" "$supervisor"
    eventually is_gone "$SERVER"
    eventually is_gone "$supervisor"

    batonfs mount
    prints 1 count findmnt -n -t fuse.batonfs
    holds "$HANDOFFS/file.txt" kept
}
