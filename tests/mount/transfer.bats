#!/usr/bin/env bats
# batonfs export, import and assign.

load helpers
load command

pending_in() {
    status_of ".projects[] | select(.name == \"$1\") | .pending"
}

@test "an export has what unmounting leaves, whether it is mounted or not" {
    mount_with_memory
    hand_off a Task
    mkdir -p "$HANDOFFS"/{empty,locked}
    printf '\0\1' >"$HANDOFFS/locked/"$'caf\xe9'
    for number in {1..70}; do echo "$number" >"$HANDOFFS/locked/$number.log"; done
    chmod 500 "$HANDOFFS/locked"
    ln -s nowhere "$HANDOFFS/link"
    write_topic "$MEMORY/deploy.md" releases
    seq -f '- Fact %g.' 300 >"$MEMORY/MEMORY.md"

    session b 'batonfs export "$WORK/mounted"'
    prints 1 count pending
    batonfs unmount
    batonfs export "$WORK/plain"
    for copy in mounted plain; do
        prints "$(describe_tree "$HANDOFFS")" describe_tree "$WORK/$copy/handoffs"
        prints "$(describe_tree "$MEMORY")" describe_tree "$WORK/$copy/projects/-work-app/memory"
    done
    prints a getfattr --only-values -n user.batonfs.label "$WORK"/plain/handoffs/*_task.md
}

@test "an export before any mount has every folder, and makes no store" {
    mkdir -p "$HANDOFFS" "$HOME/notes"
    echo '# Task' >"$HANDOFFS/task.md"
    echo '- A fact.' >"$HOME/notes/MEMORY.md"
    configure memory 'add = ~/notes'
    batonfs export "$WORK/copy"
    holds "$WORK/copy/handoffs/task.md" '# Task'
    holds "$WORK/copy/elsewhere$HOME/notes/MEMORY.md" '- A fact.'
    refute test -e "$HOME/.local"
}

@test "an export is of one moment, while a file moves back and forth" {
    batonfs mount
    for number in {100..300}; do echo "$number" >"$HANDOFFS/$number.log"; done
    echo text >"$HANDOFFS/0.token"
    (cd "$HANDOFFS" && until [[ -e $WORK/stop ]]; do mv 0.token z.token && mv z.token 0.token; done) 3>&- &
    mover=$!
    for round in {1..5}; do
        batonfs export "$WORK/$round"
        prints 1 count find "$WORK/$round" -name '*.token'
    done
    touch "$WORK/stop"
    wait "$mover"
}

@test "export refuses a folder that is in use or in a mount, and takes an empty one" {
    batonfs mount
    hand_off a Task
    mkdir "$WORK"/{used,empty}
    echo mine >"$WORK/used/file"
    exits 1 batonfs export "$WORK/used"
    prints file ls "$WORK/used"
    exits 1 batonfs export "$WORK/used/file"
    exits 1 batonfs export "$HANDOFFS/copy"
    exits 2 batonfs export
    batonfs export "$WORK/empty"
    has_text "$WORK"/empty/handoffs/*_task.md Task
}

@test "an export that cannot be whole fails, and says what is missing" {
    batonfs mount
    head -c 20M /dev/zero >"$HANDOFFS/large.bin"
    exits 1 batonfs export /run/sandbox/small-disk/copy
    rm -r /run/sandbox/small-disk/copy.partial-*
    matches "$output" '*No space left*unfinished*'
    refute test -e /run/sandbox/small-disk/copy

    batonfs unmount
    mkfifo "$HANDOFFS/pipe"
    exits 1 batonfs export "$WORK/copy"
    matches "$output" '*may lack files of*pipe*'
    rm "$HANDOFFS/pipe"
}

@test "export --whole replaces no file, and goes on with the other indexes" {
    mkdir -p "$MEMORY" "$HOME/.claude/agent-memory/reviewer" "$WORK/indexes"
    echo '- A fact.' | tee "$MEMORY/MEMORY.md" >"$HOME/.claude/agent-memory/reviewer/MEMORY.md"
    echo 'My own notes.' >"$WORK/indexes/agent-reviewer.md"
    exits 1 batonfs export --whole "$WORK/indexes"
    contains "$output" 'agent-reviewer.md is in the way'
    holds "$WORK/indexes/agent-reviewer.md" 'My own notes.'
    holds "$WORK/indexes/work-app.md" '- A fact.'

    rm "$WORK/indexes/agent-reviewer.md"
    exits 0 batonfs export --whole "$WORK/indexes"
}

@test "export --whole too says that a memory folder was refused" {
    mkdir -p "$HANDOFFS/notes"
    echo '- A fact.' >"$HANDOFFS/notes/MEMORY.md"
    configure memory "add = $HANDOFFS/notes"
    exits 1 batonfs export --whole "$WORK/indexes"
    matches "$output" '*may lack files of*/notes*cannot be nested*'
}

@test "an imported handoff reaches the next session of its repository, once, and the original stays" {
    batonfs mount
    make_repo ledger
    make_repo other
    printf '# Refunds\r\nHalf done.' >ledger/context-handoff.md
    touch -d '2 days ago' ledger/context-handoff.md
    (cd other && batonfs import ../ledger/context-handoff.md && lacks "$(pick_up a)" Refunds)
    cmp ledger/context-handoff.md "$HANDOFFS/context-handoff.md"
    prints "$(stat -c %y ledger/context-handoff.md)" stat -c %y "$HANDOFFS/context-handoff.md"

    cd ledger
    contains "$(pick_up b)" 'Half done.'
    contains "$(batonfs import context-handoff.md)" 'already there'
    prints 0 count pending
}

@test "the project is the one given, else the one in the text, else the working directory's" {
    for name in given labelled here; do make_repo $name; done
    printf '# One\n**Project:** ~/labelled\n' >"$WORK/one.md"
    printf '# Two\n**Project:** ~/labelled\n' >"$WORK/two.md"
    echo '# Three' >"$WORK/three.md"
    echo '# Four' >"$WORK/four.md"
    batonfs import "$WORK/four.md"
    cd here
    batonfs import --project ../given "$WORK/one.md"
    batonfs import "$WORK"/{two,three}.md
    holds "$HANDOFFS/three.md" '# Three'
    batonfs mount
    for name in given labelled here '(no project)'; do prints 1 pending_in "$name"; done
}

@test "a handoff from an export goes back to its own project" {
    batonfs mount
    make_repo ledger
    make_repo other
    (cd ledger && hand_off a Refunds)
    batonfs export "$WORK/copy"
    rm "$HANDOFFS"/*.md
    cd other
    batonfs import "$WORK"/copy/handoffs/*.md
    prints 1 pending_in ledger
}

@test "import overwrites nothing, keeps what was consumed so, and names what is no handoff's name" {
    mkdir -p one/archive two
    for file in {one,two}/{HANDOFF,old_done}.md one/archive/older.md one/{README.md,latest.md,a.txt}; do
        echo "# From ${file//[\/._]/ }" >"$file"
    done
    batonfs import one/*.* one/archive/* two/*
    prints $'old-2_done.md\nold_done.md\nolder_done.md' consumed
    matches "$(pending | xargs)" '2*_from-one-*.md 2*_from-one-*.md 2*_from-one-*.md HANDOFF-2.md HANDOFF.md'
}

@test "import takes many files and large ones, and leaves no copy behind" {
    batonfs mount
    for number in {1..40}; do echo "# Task $number" >"$WORK/$number.md"; done
    seq 500000 >"$WORK/large.md"
    batonfs import "$WORK"/*.md
    prints 41 count pending
    cmp "$WORK/large.md" "$HANDOFFS/large.md"
    prints 0 count find "$HOME/.local" -name 'import-*'
}

@test "import names each file that it refuses, and takes the others" {
    batonfs mount
    hand_off a Waiting
    cp "$LATEST" aggregate.md
    echo >empty.md
    head -c 4096 /bin/sh >binary.md
    truncate -s 65M huge.md
    mkfifo pipe.md
    echo '# Good' >good.md
    exits 1 batonfs import {missing,empty,binary,huge,pipe,aggregate}.md "$WORK" "$LATEST" good.md
    for part in 'missing.md: No such' 'empty.md: it is empty' 'binary.md: it is not text' '64 MiB' \
        'not a regular file' 'copy of latest.md' 'it is a folder' 'among the handoffs already'; do
        contains "$output" "$part"
    done
    matches "$(pending | xargs)" '*_waiting.md good.md'
}

@test "importing another mount's latest.md consumes nothing there" {
    configure handoffs 'add = ~/more'
    batonfs mount
    LATEST=$HOME/more/latest.md hand_off a Waiting
    exits 1 batonfs import more/latest.md
    matches "$(ls more)" '*_waiting.md'
}

@test "assign gives a handoff to one project, keeps its mtime, and outlasts a rebuild of the store" {
    make_repo ledger
    make_repo other
    batonfs mount
    (cd other && hand_off a Refunds)
    name=$(pending)
    before=$(describe_tree "$HANDOFFS")
    batonfs assign ledger "$name"
    prints "$before" describe_tree "$HANDOFFS"

    batonfs unmount
    rm "$HOME"/.local/share/batonfs/store.db*
    batonfs mount
    lacks "$(cd other && pick_up b)" '# Refunds'
    contains "$(cd ledger && pick_up c)" '# Refunds'
}

@test "assign knows a project by name, works unmounted, and refuses what is unclear" {
    mount_with_memory
    for folder in code/ledger code/app forks/app; do
        make_repo $folder
        (cd $folder && hand_off "$folder" "In $folder")
    done
    echo '# Loose' >"$HANDOFFS/loose.md"
    echo text >"$HANDOFFS/notes.txt"
    write_topic "$MEMORY/deploy.md" releases
    batonfs unmount

    batonfs assign ledger loose.md
    prints 2 pending_in ledger
    exits 1 batonfs assign app loose.md
    matches "$output" '*code/app and *forks/app*'
    exits 1 batonfs assign nowhere loose.md
    exits 1 batonfs assign "$HOME" loose.md
    contains "$output" 'no project'
    exits 1 batonfs assign code/app missing.md notes.txt "$MEMORY/deploy.md" /etc/passwd
    matches "$output" '*no such handoff*not a handoff*memory folder*not in a handoffs*'
    exits 2 batonfs assign ledger
    prints 2 pending_in ledger
}
