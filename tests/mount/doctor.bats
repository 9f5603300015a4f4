#!/usr/bin/env bats
# batonfs doctor: each fault is found, and the command that it gives mends it.

load helpers
load command
load setup

# finding CHECK FIELD
finding() {
    allowing 1 batonfs doctor --json | jq -nr "input | .findings[] | select(.check == \"$1\") | .$2"
}

# is_mended CHECK LEVEL: it is found at that level, and gone after its command.
is_mended() {
    prints "$2" finding "$1" level
    bash -c "$(finding "$1" mend)"
    prints ok finding "$1" level
}

store() {
    sqlite3 "$HOME/.local/share/batonfs/store.db" "$@"
}

@test "a sound installation passes every check, is warned of backups, and loses no handoff" {
    mount_with_memory
    batonfs setup
    hand_off a Task
    write_topic "$MEMORY/deploy.md" releases
    exits 0 session b 'batonfs doctor'
    prints 12 count grep '^ok' <<<"$output"
    matches "$output" '*note*backups*rsync -x*'
    prints 1 count pending
    bash -c "$(finding backups mend)"
    has_text "$HOME"/batonfs-*/handoffs/*_task.md Task
}

@test "in an empty home it creates nothing, and points to setup" {
    exits 0 batonfs doctor
    prints .gitconfig ls -A "$HOME"
    is_mended login warning
}

@test "an unusable /dev/fuse and a bad setting are problems" {
    chmod 000 /dev/fuse
    run finding fuse mend
    chmod 666 /dev/fuse
    equal "$output" 'sudo chmod 666 /dev/fuse'

    configure handoffs stale_days=soon
    exits 1 batonfs doctor
    matches "$output" '*stale_days*not checked*'
    EDITOR='sed -i s/soon/7/' is_mended settings problem
}

@test "an agent that is not connected, has lost a part, is out of date, or has a broken file" {
    have gemini
    settings=$HOME/.gemini/settings.json
    is_mended agents note
    rm "$settings"
    is_mended agents warning
    batonfs setup --allow
    rm "$HOME/.gemini/policies/batonfs.toml"
    is_mended agents warning
    configure handoffs 'folder = ~/notes'
    contains "$(finding agents message)" 'another folder'
    is_mended agents warning
    echo , >>"$settings"
    EDITOR='sed -i $d' is_mended agents warning
}

@test "Codex's hooks are of no use until the user has trusted them" {
    have codex
    batonfs setup --codex
    prints codex finding agents mend
}

@test "many findings of one kind are counted, and are all in the JSON" {
    batonfs mount
    for n in {1..12}; do ln -s nowhere "$HANDOFFS/link$n"; done
    exits 0 batonfs doctor
    prints 5 count grep 'link to nothing' <<<"$output"
    contains "$output" 'dead-links   and 7 more'
    prints 12 count finding dead-links mend
}

@test "a server with old settings" {
    batonfs mount
    configure handoffs stale_days=7
    is_mended server warning
}

@test "a dead mount of another store" {
    batonfs mount
    pids=$(status_of '.supervisor_pid, .server_pid')
    for signal in STOP KILL; do xargs kill -$signal <<<"$pids"; done
    for pid in $pids; do eventually is_gone "$pid"; done
    XDG_DATA_HOME=$WORK/another is_mended dead-mounts problem
}

@test "a damaged store" {
    batonfs mount
    hand_off a Task
    batonfs unmount
    page=$(store "SELECT rootpage FROM sqlite_master WHERE name = 'entry'")
    head -c 4096 /dev/zero | tr '\0' x |
        dd of="$HOME/.local/share/batonfs/store.db" bs=4096 seek=$((page - 1)) conv=notrunc
    is_mended store problem
    has_text "$HANDOFFS"/*_task.md Task
}

@test "an index that disagrees with its table, which a mount does not notice" {
    batonfs mount
    hand_off a Task
    batonfs unmount
    store "PRAGMA writable_schema = ON; UPDATE sqlite_master
        SET sql = replace(sql, 'role, mtime', 'role, size') WHERE name = 'entry_by_role'"
    is_mended store problem
    has_text "$HANDOFFS"/*_task.md Task
}

@test "a change beneath the mount that raised no event" {
    mkdir -p "$HANDOFFS"
    echo '# Task' >"$HANDOFFS/task.md"
    ln "$HANDOFFS/task.md" "$HOME/other-name"
    batonfs mount
    prints ok finding plain-copy level
    echo 'Written through a hard link.' >>"$HOME/other-name"
    contains "$(finding plain-copy message)" task.md
    is_mended plain-copy problem
    has_text "$HANDOFFS/task.md" 'hard link'
}

@test "bytes that differ although neither side was written" {
    mkdir -p "$HANDOFFS"
    echo '# Task' >"$HANDOFFS/task.md"
    # A file's signature counts only once it is older than the clock's resolution.
    until_settled() {
        remount &&
            prints 1 store "SELECT disk_ctime > 0 FROM plain WHERE path = 'task.md'"
    }
    eventually until_settled
    batonfs unmount
    store "UPDATE content SET data = CAST('# Tusk' || char(10) AS BLOB)"
    batonfs mount
    contains "$(finding plain-copy message)" damaged
    is_mended plain-copy problem
    holds "$HANDOFFS/task.md" '# Task'
    batonfs restore "$HANDOFFS/task.md"
    holds "$HANDOFFS/task.md" '# Tusk'
}

@test "a file that is being rewritten all the while is no problem" {
    batonfs mount
    until [[ -e $WORK/stop ]]; do echo "$RANDOM" >"$HANDOFFS/busy.txt"; done 3>&- &
    writer=$!
    for _ in 1 2 3; do batonfs doctor; done
    touch "$WORK/stop"
    wait "$writer"
}

@test "edits made while unmounted are only noted" {
    batonfs mount
    hand_off a Task
    batonfs unmount
    rm "$HANDOFFS"/*_task.md
    echo '# New' >"$HANDOFFS/new.md"
    exits 0 batonfs doctor
    contains "$output" 'and 1 more'
    is_mended plain-copy note
}

@test "a link named latest.md is passed over among handoffs, and is a file like any in memory" {
    mount_with_memory
    write_topic "$MEMORY/deploy.md" releases
    echo '# Task' >"$HANDOFFS/task.md"
    batonfs unmount
    ln -s task.md "$HANDOFFS/latest.md"
    prints ok finding plain-copy level
    ln -s deploy.md "$MEMORY/latest.md"
    contains "$(finding plain-copy message)" memory/latest.md
    is_mended plain-copy note
}

@test "dead links, in the index and on the disk" {
    mount_with_memory
    write_topic "$MEMORY/here.md" something
    printf '%s\n' '- [Gone](gone.md) — x' '- [Here](here.md) — y' '- `README.md` - in the repository' \
        '- [Web](https://example.org/a.md) — z' '- [Lost](sub/lost.md) — w' >"$MEMORY/MEMORY.md"
    eventually prints true status_of .copy_up_to_date
    contains "$(finding dead-links message)" ': gone.md, sub/lost.md'
    is_mended dead-links warning
    prints 3 count grep '^-' "$MEMORY/MEMORY.md"

    ln -s nowhere "$HANDOFFS/it's; a link"
    eventually prints true status_of .copy_up_to_date
    is_mended dead-links warning
}

@test "a conflict" {
    mount_with_memory
    write_topic "$MEMORY/deploy.md" first
    session b 'cat "$MEMORY/deploy.md" >"$WORK/read"'
    session a 'sed -i s/first/earlier/ "$MEMORY/deploy.md"'
    session b 'echo "$(sed s/first/later/ "$WORK/read")" >"$MEMORY/deploy.md"'
    EDITOR=true is_mended conflicts warning
    has_text "$MEMORY/deploy.md" later
}

@test "unassigned handoffs" {
    mkdir -p "$HANDOFFS"
    for number in {1..10}; do echo "# Old $number" >"$HANDOFFS/old $number.md"; done
    batonfs mount
    contains "$(batonfs doctor)" '5 pending handoffs of no known project'
    make_repo PROJECT
    is_mended unassigned warning
    prints 5 status_of '.projects[] | select(.name == "PROJECT") | .pending'
}

@test "memory that is over budget" {
    mount_with_memory
    seq -f '- Fact %g.' 300 >"$MEMORY/MEMORY.md"
    contains "$(finding memory message)" 'of 300 lines'
    EDITOR='sed -i /Fact...[0-9]/d' is_mended memory warning
}
