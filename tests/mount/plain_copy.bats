#!/usr/bin/env bats
# Adoption, and the plain files under the mount.

load helpers

setup() {
    new_home
    mkdir -p "$HANDOFFS"
    # A descriptor opened before mounting still leads to the folder under the mount.
    exec 9<"$HANDOFFS"
    COVERED=/proc/$BASHPID/fd/9
    STORE=$HOME/.local/share/batonfs/store.db
}

fill_with_oddities() (
    cd "$1" || exit
    mkdir -p app/consumed .locks empty private
    echo '# Pending' >2026-03-14_093022_pending.md
    echo '# Done' >app/consumed/old.md
    printf '\x93\xfa\x96\x7b\r\n' >引き継ぎ.md
    head -c 300000 /dev/urandom >app/trace.bin
    touch .locks/held ._resource
    ln -s app/trace.bin near
    ln -s /no/such/place dangling
    chmod 700 private
    chmod 444 app/trace.bin
    touch -d @1100000000.987654321 app/trace.bin app/consumed/old.md 引き継ぎ.md
)

@test "an existing tree comes through mount and unmount identical" {
    fill_with_oddities "$HANDOFFS"
    mkdir -p "$MEMORY/sub"
    printf -- '- [Build](build.md) — hook\n' >"$MEMORY/MEMORY.md"
    write_topic "$MEMORY/build.md" building
    touch -d @1200000000.5 "$MEMORY"/*.md
    before=$(describe_tree "$HOME/.claude")

    mount_with_memory
    is_mounted "$HANDOFFS"
    prints "$before" describe_tree "$HOME/.claude"
    batonfs unmount
    prints "$before" describe_tree "$HOME/.claude"
}

@test "changes made while unmounted show at the next mount" {
    fill_with_oddities "$HANDOFFS"
    batonfs mount
    batonfs unmount
    echo '# Edited' >"$HANDOFFS/2026-03-14_093022_pending.md"
    echo '# New' >"$HANDOFFS/new.md"
    mv "$HANDOFFS/app" "$HANDOFFS/renamed"
    rm "$HANDOFFS/near"
    chmod 600 "$HANDOFFS/._resource"
    changed=$(describe_tree "$HANDOFFS")

    batonfs mount
    prints "$changed" describe_tree "$HANDOFFS"
    contains "$(pick_up a)" '# New'
}

@test "writes, consumption and deletions reach the plain copy while it is covered" {
    batonfs mount
    session a 'echo body >"$HANDOFFS/x.md"'
    eventually holds "$COVERED/x.md" body
    pick_up b
    eventually holds "$COVERED/x_done.md" body
    eventually test ! -e "$COVERED/x.md"
    rm "$HANDOFFS/x_done.md"
    eventually test ! -e "$COVERED/x_done.md"
    eventually prints true status_of .copy_up_to_date
}

@test "unmounting completes the copy, without latest.md, .baton or temporaries" {
    batonfs mount
    for n in {1..200}; do echo "text $n" >"$HANDOFFS/$n.txt"; done
    hand_off a Task
    served=$(describe_tree "$HANDOFFS")
    batonfs unmount
    refute is_mounted "$HANDOFFS"
    prints "$served" describe_tree "$HANDOFFS"
    prints 201 count ls -A "$HANDOFFS"
}

@test "what a shell that predates the mount writes or deletes enters the tree" {
    echo doomed >"$HANDOFFS/doomed.txt"
    batonfs mount
    echo '# From underneath' >"$COVERED/under.md"
    mkdir "$COVERED/sub"
    echo deeper >"$COVERED/sub/file.txt"
    rm "$COVERED/doomed.txt"
    eventually has_text "$LATEST" '# From underneath'
    eventually holds "$HANDOFFS/sub/file.txt" deeper
    eventually test ! -e "$HANDOFFS/doomed.txt"
}

@test "a plain latest.md is adopted as a handoff" {
    echo '# Left behind' >"$LATEST"
    batonfs mount
    matches "$(pending)" '*_left-behind.md'
    batonfs unmount
    matches "$(ls -A "$HANDOFFS")" '????-??-??_??????_left-behind.md'
}

@test "an adopted handoff belongs to the project that its text names" {
    make_repo ledger
    make_repo storefront
    printf '# Task\n**Project:** %s\nthe body\n' "$HOME/ledger" >"$HANDOFFS/x.md"
    batonfs mount
    lacks "$(cd storefront && pick_up a)" 'the body'
    contains "$(cd ledger && pick_up b)" 'the body'
}

@test "of adopted handoffs that name no project, only the newest five are delivered" {
    for n in {1..8}; do
        echo "body $n" >"$HANDOFFS/$n.md"
        touch -d "$n hours ago" "$HANDOFFS/$n.md"
    done
    batonfs mount
    pick_up a
    pick_up b
    prints $'6.md\n7.md\n8.md' pending
    session c 'cat "$HANDOFFS/7.md"'
    prints $'6.md\n8.md' pending
}

@test "a damaged store is set aside and rebuilt from the plain copy" {
    fill_with_oddities "$HANDOFFS"
    before=$(describe_tree "$HANDOFFS")
    batonfs mount
    batonfs unmount
    rm -f "$STORE"-{wal,shm}
    seq -f 'not a database %g' 1000 >"$STORE"

    batonfs mount
    is_mounted "$HANDOFFS"
    prints "$before" describe_tree "$HANDOFFS"
    grep -rl 'not a database' "${STORE%/*}"
}

@test "a handoff keeps its project when the store is lost" {
    make_repo ledger
    make_repo storefront
    batonfs mount
    (cd ledger && hand_off a Task 'the body')
    batonfs unmount
    contains "$(getfattr "$HANDOFFS"/*.md)" user.batonfs.
    rm -r "${STORE%/*}"

    batonfs mount
    lacks "$(cd storefront && pick_up b)" 'the body'
    contains "$(cd ledger && pick_up c)" 'the body'
}

@test "a folder that cannot be adopted whole stays plain, and the file is named" {
    mkdir -p "$MEMORY"
    truncate -s 65M "$MEMORY/huge.bin"
    fails_with huge.bin batonfs mount
    refute is_mounted "$MEMORY"
    is_mounted "$HANDOFFS"
    contains "$(status_of '.folders[] | select(.mounted | not) | .problem')" huge.bin
}

@test "the plain copy never follows a symlink" {
    mkdir "$WORK/outside"
    echo untouched >"$WORK/outside/file"
    ln -s "$WORK/outside" "$HANDOFFS/folder"
    ln -s "$WORK/outside/file" "$HANDOFFS/file"
    before=$(describe_tree "$WORK/outside")
    batonfs mount
    rm "$HANDOFFS"/{file,folder}
    mkdir "$HANDOFFS/folder"
    echo replaced | tee "$HANDOFFS"/{file,folder/file}
    batonfs unmount
    prints "$before" describe_tree "$WORK/outside"
    holds "$HANDOFFS/folder/file" replaced
}
