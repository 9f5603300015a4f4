#!/usr/bin/env bats
# A memory folder that a deletion leaves empty makes way for its removal.

load helpers
load memory

mount_a_project() {
    sections 40 10 >"$INDEX"
    write_topic "$MEMORY/topic-7.md" 'subject 7'
    mount_with_memory
}

@test "an emptied folder stays mounted while a process is in it, and no longer" {
    mount_a_project
    cd "$MEMORY"
    find . -mindepth 1 -delete
    echo text >two.txt
    rm two.txt
    is_mounted "$MEMORY"
    lacks "$(<"$HOME/.local/share/batonfs/log")" unmounted
    cd /
    eventually rmdir "$MEMORY"
}

@test "rmdir removes a memory folder as soon as its files are deleted" {
    mount_a_project
    rm "$MEMORY"/*
    rmdir "$MEMORY"
    batonfs restore "$MEMORY"
    has_text "$MEMORY/topic-7.md" 'subject 7'
}

@test "a folder that loses only its index waits a moment for a new one" {
    echo '- a note' >"$INDEX"
    mount_with_memory
    rm "$INDEX"
    is_mounted "$MEMORY"
    eventually rmdir "$MEMORY"
}

@test "an emptied memory folder is mounted again when it is written, and loses nothing" {
    mount_a_project
    rm "$MEMORY"/*
    for n in {1..50}; do echo "- note $n" >>"$INDEX"; done
    eventually is_mounted "$MEMORY"
    eventually prints 50 grep -c '^- note' "$INDEX"
    prints MEMORY.md ls -A "$MEMORY"
}

@test "a folder that is emptied stays mounted for a file that is open in it" {
    write_topic "$MEMORY/deploy.md" releases
    mount_with_memory
    exec {file}<"$MEMORY/deploy.md"
    rm "$MEMORY"/*
    is_mounted "$MEMORY"
    contains "$(cat <&"$file")" releases
    exec {file}<&-
    eventually rmdir "$MEMORY"
}
