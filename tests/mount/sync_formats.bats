#!/usr/bin/env bats
# Sync with remotes of any format, and for projects whose remote is spelt through an alias.

load helpers
load machines
load newer_git

# Both machines write while apart, so that the history has merges.
exchanges_notes() {
    local round

    add_machine laptop
    add_machine desktop
    for round in 1 2; do
        on laptop
        write_topic "$MEMORY/laptop-$round.md" "laptop $round"
        hand_off a "Round $round"
        on desktop
        write_topic "$MEMORY/desktop-$round.md" "desktop $round"
        sync_on laptop desktop laptop
        has_text "$MEMORY/desktop-$round.md" "desktop $round"
        on desktop
        has_text "$MEMORY/laptop-$round.md" "laptop $round"
        contains "$(pick_up b)" "# Round $round"
    done
}

@test "machines sync through a SHA-256 remote, also after they lose their copies of it" {
    rm -rf "$REMOTE"
    git init -q --bare --object-format=sha256 "$REMOTE"
    exchanges_notes
    sync_on desktop laptop desktop
    tips=$(git -C "$REMOTE" for-each-ref)
    rm -r "$(find "$DATA" -name sha256.git)"
    sync_on desktop
    prints "$tips" git -C "$REMOTE" for-each-ref
    rm "$MEMORY/laptop-1.md"
    sync_on desktop laptop
    [[ ! -e $MEMORY/laptop-1.md ]]
    git -C "$REMOTE" fsck --strict
}

@test "machines sync where git's defaults are SHA-256 and reftable" {
    use_git_with_reftable
    git config --global init.defaultObjectFormat sha256
    git config --global init.defaultRefFormat reftable
    export GIT_DEFAULT_HASH=sha256 GIT_DEFAULT_REF_FORMAT=reftable
    rm -rf "$REMOTE"
    git init -q --bare "$REMOTE"
    prints $'sha256\nreftable' git -C "$REMOTE" rev-parse --show-object-format --show-ref-format
    exchanges_notes
}

@test "a remote that is made anew with the other hash is filled again" {
    add_machine laptop
    write_topic "$MEMORY/kept.md" kept
    for hash in sha256 sha1; do
        batonfs sync
        rm -rf "$REMOTE"
        git init -q --bare --object-format=$hash "$REMOTE"
        batonfs sync
        contains "$(remote_files)" memory/kept.md
    done
}

# A machine that cannot see through the alias has the key that version 0.1.0 gave it.
@test "what was synced under an alias is found, and stays in step, once that is seen through" {
    add_machine plain
    write_topic "$MEMORY/plain.md" plain
    add_machine old git@work:team/app.git
    write_topic "$MEMORY/old.md" old
    echo 'A line of the old one' >>"$MEMORY/MEMORY.md"
    hand_off a 'Under the old key'
    add_machine laptop git@work:team/app.git
    sync_on plain old laptop
    for machine in laptop fresh; do
        [[ $machine == laptop ]] || new_machine fresh git@work:team/app.git
        mkdir "$HOME/.ssh"
        printf 'Host work\n    HostName example.org\n' >"$HOME/.ssh/config"
        [[ $machine == laptop ]] || batonfs mount
        has_text "$HANDOFFS/.baton/list.md" app
        batonfs sync "$REMOTE"
        has_text "$HANDOFFS/.baton/peek.md" '# Under the old key'
        prints $'MEMORY.md\nold.md\nplain.md' ls "$MEMORY"
    done
    echo more >>"$MEMORY/old.md"
    rm "$MEMORY/plain.md"
    sync_on fresh laptop plain old fresh laptop
    for machine in plain old laptop fresh; do
        on $machine
        prints $'MEMORY.md\nold.md' ls "$MEMORY"
        prints 1 grep -c '^more' "$MEMORY/old.md"
        prints 1 grep -c 'A line of the old one' "$MEMORY/MEMORY.md"
    done
}

@test "edits made before a machine sees through an alias merge with those made since elsewhere" {
    add_machine first git@work:team/app.git
    seq 9 >"$MEMORY/topic.md"
    add_machine second git@work:team/app.git
    sync_on first second
    for machine in first second; do
        on $machine
        batonfs unmount
        sed -i "$([[ $machine == first ]] && echo 1 || echo 9)s/.*/$machine/" "$MEMORY/topic.md"
        mkdir "$HOME/.ssh"
        printf 'Host work\n    HostName example.org\n' >"$HOME/.ssh/config"
        batonfs mount
        has_text "$HANDOFFS/.baton/list.md" app
        batonfs sync
    done
    for machine in first second; do
        sync_on $machine
        prints $'MEMORY.md\ntopic.md' ls "$MEMORY"
        holds "$MEMORY/topic.md" "$(echo first && seq 2 8 && echo second)"
    done
}

@test "an alias starts no folder on the remote, and keeps a project local that is named by it" {
    for machine in shared private; do
        new_machine $machine "git@work:team/$machine.git" 'local = work/team/private'
        mkdir "$HOME/.ssh"
        printf 'Host work\n    HostName example.org\n' >"$HOME/.ssh/config"
        mount_with_memory
        write_topic "$MEMORY/topic.md" topic
        hand_off a Note
        batonfs sync "$REMOTE"
    done
    contains "$(remote_files)" projects/example.org+team+shared/memory/topic.md
    lacks "$(remote_files)" work+
    lacks "$(remote_files)" private
}

@test "a SHA-256 remote may have a README, and is refused if it holds code" {
    git init -q --object-format=sha256 "$WORK/other"
    for file in README.md main.c; do
        echo text >"$WORK/other/$file"
        git -C "$WORK/other" add -A
        git -C "$WORK/other" commit -qm "$file"
        git clone -q --bare "$WORK/other" "$WORK/$file.git"
    done
    new_machine laptop
    batonfs mount
    run batonfs sync "$WORK/main.c.git"
    equal "$status" 1
    contains "$output" "holds a project's files (main.c"
    batonfs sync "$WORK/README.md.git"
}
