#!/usr/bin/env bats
# Removing and moving whole folders, and those above them.

load helpers
load memory

# Mounts $MEMORY with an index of several pages, topics and a subfolder.
mount_a_project() {
    sections 40 10 >"$INDEX"
    for n in {1..20}; do write_topic "$MEMORY/topic-$n.md" "subject $n"; done
    echo '- [First](topic-1.md) — the first' >>"$INDEX"
    mkdir "$MEMORY/old"
    echo 'kept' >"$MEMORY/old/notes.txt"
    mount_with_memory
    [[ -f $MEMORY/MEMORY-3.md ]]
}

@test "rm -rf removes a project at the first try, and restore brings its memory back" {
    mount_a_project
    before=$(facts)
    session a 'rm -rf "${MEMORY%/*}"'
    [[ ! -e ${MEMORY%/*} ]]
    contains "$(batonfs log "$MEMORY/topic-7.md")" deleted
    remount
    [[ ! -e ${MEMORY%/*} ]]

    batonfs restore "$MEMORY"
    eventually is_mounted "$MEMORY"
    has_facts "$before"
    contains "$(index_and_pages)" '(topic-1.md) — the first'
    has_text "$MEMORY/topic-7.md" 'subject 7'
    holds "$MEMORY/old/notes.txt" kept
}

@test "a program that walks a tree removes a project too, and its session can be undone" {
    mount_a_project
    before=$(facts)
    session a 'find "${MEMORY%/*}" -delete'
    [[ ! -e ${MEMORY%/*} ]]
    batonfs restore --session a
    has_facts "$before"
    holds "$MEMORY/old/notes.txt" kept
}

@test "rm -rf removes a mount that is empty already" {
    batonfs mount
    is_mounted "$MEMORY"
    rm -rf "${MEMORY%/*}"
    [[ ! -e ${MEMORY%/*} ]]
}

@test "rm -rf removes a folder that keeps only the line of a deleted topic" {
    write_topic "$MEMORY/deploy.md" releases
    echo '- [Deploy](deploy.md) — by hand' >"$INDEX"
    mount_with_memory
    rm "$MEMORY/deploy.md"
    eventually prints '' ls -A "$MEMORY"
    rm -rf "${MEMORY%/*}"
    [[ ! -e ${MEMORY%/*} ]]
}

@test "emptying a folder, or looking at an empty one, leaves it mounted" {
    mount_a_project
    cd "$MEMORY"
    find . -mindepth 1 -delete
    echo text >one.txt
    (cd / && rm "$MEMORY"/* && find "$HOME/.claude" && du "$HOME/.claude")
    is_mounted "$MEMORY"
    lacks "$(<"$HOME/.local/share/batonfs/log")" unmounted
}

@test "a folder that was emptied from outside but not removed is mounted again" {
    batonfs mount
    hand_off a Task
    find "$HANDOFFS" -type f -delete
    hand_off b Next
    eventually is_mounted "$HANDOFFS"
    matches "$(pending)" '????-??-??_??????_next.md'
}

@test "rm -rf ~/.claude succeeds, and leaves a new handoffs folder and the history" {
    mount_a_project
    hand_off a Task 'the body'
    session b 'rm -rf "$HOME/.claude"'
    [[ ! -e $HOME/.claude ]]
    eventually is_mounted "$HANDOFFS"
    prints '' ls -A "$HANDOFFS"
    [[ ! -e $MEMORY ]]
    batonfs restore "$HANDOFFS"
    contains "$(pick_up c)" 'the body'
}

@test "the handoffs folder is not made anew while its remover is still at work" {
    batonfs mount
    hand_off a Task
    # One process removes the folder, and then has more to do.
    session b 'find "$HANDOFFS" /dev/null -type c -exec sleep 3.5 \; \
        -exec test ! -e "$HANDOFFS" \; -fprint "$WORK/still-gone" -o ! -type c -delete'
    [[ -s $WORK/still-gone ]]
    eventually is_mounted "$HANDOFFS"
}

@test "after mv ~/.claude, the old folders are complete and plain, and a new one is served" {
    mount_a_project
    hand_off a Old
    mv "$HOME/.claude" "$HOME/.claude.bak"
    eventually is_mounted "$HANDOFFS"
    eventually prints 1 count findmnt -n -t fuse.batonfs
    hand_off a New
    matches "$(pending)" '????-??-??_??????_new.md'
    has_text "$HOME"/.claude.bak/handoffs/*_old.md '# Old'

    # Put back, they have their history again.
    batonfs unmount
    rm -r "$HOME/.claude"
    mv "$HOME/.claude.bak" "$HOME/.claude"
    batonfs mount
    matches "$(pending)" '????-??-??_??????_old.md'
    contains "$(batonfs log "$HANDOFFS"/*_old.md)" '(a)  wrote'
}

@test "a command that puts something else in the place of ~/.claude finds it free" {
    batonfs mount
    hand_off a Task 'the body'
    mv "$HOME/.claude" "$HOME/dotfiles"
    sleep 0.3
    ln -sT dotfiles "$HOME/.claude"
    eventually has_text "$LATEST" 'the body'
}

@test "folders removed while unmounted stay removed, and restore brings one back" {
    write_topic "$MEMORY/deploy.md" releases
    echo '- a note' >"$INDEX"
    mount_with_memory
    hand_off a Task
    batonfs unmount
    rm -r "$HOME/.claude"
    batonfs mount
    prints '' ls -A "$HANDOFFS"
    mkdir -p "$MEMORY"
    eventually is_mounted "$MEMORY"
    prints '' ls -A "$MEMORY"

    write_topic "$MEMORY/new.md" 'a new start'
    batonfs unmount
    rm -r "$MEMORY"
    batonfs restore "$MEMORY"
    has_text "$MEMORY/new.md" 'a new start'
}

@test "a folder that is moved while unmounted takes its history along" {
    batonfs mount
    session a 'echo first >"$HANDOFFS/x.txt"; echo second >"$HANDOFFS/x.txt"'
    batonfs unmount
    mv -T "$HANDOFFS" "$HOME/.handoffs"
    configure handoffs "folder=$HOME/.handoffs"
    batonfs mount
    batonfs restore "$HOME/.handoffs/x.txt"
    holds "$HOME/.handoffs/x.txt" first
}

@test "a new folder does not get the history of a removed one that had files of the same names" {
    write_topic "$MEMORY/deploy.md" 'of the first'
    mount_with_memory
    batonfs unmount
    rm -r "$MEMORY"
    other=$(memory_of /work/other)
    mkdir -p "$other"
    write_topic "$other/deploy.md" 'of the other'
    batonfs mount
    lacks "$(batonfs log -p "$other/deploy.md")" 'of the first'
}
