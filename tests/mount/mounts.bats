#!/usr/bin/env bats
# Which folders are mounted, and how.

load helpers

# Makes a memory folder that holds a note.
memory_at() {
    mkdir -p "$1" && echo '- a note' >"$1/MEMORY.md"
}

# The memory folder of the project ~/$1.
memory_of() {
    echo "$HOME/.claude/projects/${HOME//[^[:alnum:]]/-}-$1/memory"
}

@test "one server mounts handoffs, project memory and subagent memory" {
    memory_at "$MEMORY"
    memory_at "$HOME/.claude/agent-memory/reviewer"
    batonfs mount
    for folder in "$HANDOFFS" "$MEMORY" "$HOME/.claude/agent-memory/reviewer"; do
        is_mounted "$folder"
        [[ -s $folder/.baton/README.md ]]
    done
    prints 'handoffs memory memory' status_of '[.folders[] | .kind] | sort | join(" ")'
}

@test "a memory folder that appears later is mounted, with what was written meanwhile" {
    batonfs mount
    mkdir -p "$MEMORY"
    write_topic "$MEMORY/first.md" 'the first fact'
    eventually is_mounted "$MEMORY"
    eventually has_text "$MEMORY/MEMORY.md" 'the first fact'
}

@test "the mounts and the store are the user's alone" {
    batonfs mount
    options=,$(findmnt -no OPTIONS "$HANDOFFS"),
    contains "$options" ,nosuid,
    contains "$options" ,nodev,
    lacks "$options" allow_other
    prints 700 stat -c %a "$HOME/.local/share/batonfs"
}

@test "df leaves the mounts out" {
    batonfs mount
    lacks "$(df)" "$HANDOFFS"
}

@test "CLAUDE_CONFIG_DIR and the XDG variables are honoured" {
    export CLAUDE_CONFIG_DIR=$HOME/claude XDG_DATA_HOME=$HOME/data XDG_CONFIG_HOME=$HOME/settings
    memory_at "$CLAUDE_CONFIG_DIR/projects/-app/memory"
    mkdir -p "$XDG_CONFIG_HOME/batonfs"
    printf '[handoffs]\nadd = %s\n' "$HOME/more" >"$XDG_CONFIG_HOME/batonfs/config.ini"
    mkdir "$HOME/more"
    batonfs mount
    is_mounted "$CLAUDE_CONFIG_DIR/handoffs"
    is_mounted "$CLAUDE_CONFIG_DIR/projects/-app/memory"
    is_mounted "$HOME/more"
    [[ -f $XDG_DATA_HOME/batonfs/store.db && ! -e $HOME/.claude ]]
}

@test "a folder that is symlinked, even twice, is mounted once at its target" {
    memory_at "$HOME/dotfiles/memory"
    git init -q "$HOME/dotfiles"
    mkdir -p "$HOME"/.claude/projects/{-one,-two}
    ln -s "$HOME/dotfiles/memory" "$HOME/.claude/projects/-one/memory"
    ln -s ../../../dotfiles/memory "$HOME/.claude/projects/-two/memory"
    batonfs mount
    is_mounted "$HOME/dotfiles/memory"
    prints 2 count findmnt -n -t fuse.batonfs

    echo '- another note' >>"$HOME/.claude/projects/-one/memory/MEMORY.md"
    git -C "$HOME/dotfiles" add .
    contains "$(git -C "$HOME/dotfiles" show :memory/MEMORY.md)" '- another note'
}

@test "the settings move, add and exclude folders" {
    memory_at "$MEMORY"
    memory_at "$HOME/notes one"
    memory_at "$HOME/notes, two"
    configure handoffs "folder=$HOME/.handoffs"
    configure memory "add=$HOME/notes one;$HOME/notes, two"
    configure mounts "exclude=$MEMORY"
    batonfs mount
    is_mounted "$HOME/.handoffs"
    is_mounted "$HOME/notes one"
    is_mounted "$HOME/notes, two"
    prints 3 count findmnt -n -t fuse.batonfs
    batonfs unmount
    prints 0 count findmnt -n -t fuse.batonfs
}

@test "past max_mounts further folders stay plain, with a message" {
    for n in 1 2 3 4; do memory_at "$HOME/.claude/projects/-p$n/memory"; done
    configure mounts max_mounts=3
    contains "$(batonfs mount 2>&1)" max_mounts
    is_mounted "$HANDOFFS"
    (($(count findmnt -n -t fuse.batonfs) < 5))
    for n in 1 2 3 4; do holds "$HOME/.claude/projects/-p$n/memory/MEMORY.md" '- a note'; done
}

@test "past max_mounts a project that is used takes the mount of a dormant one" {
    for name in agent dormant1 dormant2 script; do
        mkdir "$HOME/$name"
        memory_at "$(memory_of $name)"
    done
    touch -d '1 year ago' "$(memory_of agent)"{,/*} "$(memory_of script)"{,/*}
    configure mounts max_mounts=3
    batonfs mount
    is_mounted "$(memory_of dormant1)"
    is_mounted "$(memory_of dormant2)"

    from "$HOME/agent" start_agent one
    eventually is_mounted "$(memory_of agent)"
    from "$HOME/script" hand_off a Task
    eventually is_mounted "$(memory_of script)"
    eventually prints 3 count findmnt -n -t fuse.batonfs
    is_mounted "$(memory_of agent)"
    is_mounted "$HANDOFFS"
}

@test "status fits a screen, however many folders are plain or have failed" {
    mkdir -p "$HOME"/.claude/projects/{-failed{1..20},-plain{1..100}}/memory
    mkfifo "$HOME"/.claude/projects/-failed{1..20}/memory/pipe
    touch "$HOME"/.claude/projects/-plain{1..100}/memory/topic.md
    touch -d '1 year ago' "$HOME"/.claude/projects/-plain*/memory{,/*}
    configure mounts max_mounts=3
    exits 1 batonfs mount
    ((${#lines[@]} < 20))
    exits 0 batonfs status
    ((${#lines[@]} < 20))
    contains "$output" 'max_mounts is 3'
    contains "$output" 'and 9 more'
    prints 21 status_of '.needs_you | length'
}

@test "a mount whose parent was renamed is still unmounted, with its copy complete" {
    memory_at "$MEMORY"
    batonfs mount
    moved=$HOME/.claude/projects/-renamed
    mv "${MEMORY%/*}" "$moved"
    echo '- after the move' >>"$moved/memory/MEMORY.md"
    batonfs unmount
    prints 0 count findmnt -n -t fuse.batonfs
    holds "$moved/memory/MEMORY.md" $'- a note\n- after the move'
}
