#!/usr/bin/env bats
# Seeded random work in a memory folder, checked against a list of what should be there.

load helpers
load memory

# pick WORD...: sets $picked. A subshell would not advance $RANDOM.
pick() {
    picked=${*:RANDOM % $# + 1:1}
}

pick_topic() {
    local topics=("$MEMORY"/t*.md)

    pick "${topics[@]}"
}

pick_page() {
    local pages=("$MEMORY"/MEMORY*.md)

    pick "${pages[@]}"
}

# edit FILE SED-PROGRAM: as some session, in one of the ways that people do it.
edit() {
    pick 'sed -i "$2" "$1"' \
        'text=$(cat "$1"); sed "$2" <<<"$text" >"$1"' \
        'sed "$2" "$1" >"$WORK/new"; mv "$WORK/new" "$1"'
    session "s$((RANDOM % 3))" "$picked" "$@"
}

add_note() {
    pick_page
    echo "- fact $1." >>"$WORK/expected"
    edit "$picked" "$((RANDOM % $(grep -c '' "$picked") + 1))a- fact $1."
}

append_section() {
    seq -f "- fact $1.%g." $((1 + $1 % 9)) | tee -a "$WORK/expected" |
        session "s$(($1 % 3))" '{ printf "\n## Part %s\n" "$1"; cat; } >>"$INDEX"' "$1"
}

# Deletes a note or rewords it.
change_note() {
    local page notes program

    pick_page
    page=$picked
    mapfile -t notes < <(allowing 1 grep '^- fact' "$page")
    ((${#notes[@]} > 0)) || return 0
    pick "${notes[@]}"
    program="/^${picked//./\\.}\$/"
    pick d "s/\$/ and $1/"
    program+=$picked
    sed -i "$program" "$WORK/expected"
    edit "$page" "$program"
}

add_topic() {
    write_topic "$MEMORY/t$1.md" "subject $1"
    if ((RANDOM % 2)); then session s0 'echo "- [T](t$1.md) — hook $1" >>"$INDEX"' "$1"; fi
}

edit_topic() {
    pick_topic
    edit "$picked" "s/^description:.*/description: changed in $1/"
}

rename_topic() {
    pick_topic
    mv "$picked" "$MEMORY/t$1.md"
}

replace_topic() {
    pick_topic
    rm "$picked"
    add_topic "$1"
}

restart() {
    remount
}

# check FOLDER: within budget, with each note and a link to each topic exactly once.
check() {
    index_fits "$1/MEMORY.md" 30 2000
    index_and_pages "$1" >"$WORK/shown"
    diff <(grep '^- fact' "$WORK/shown" | sort) <(sort "$WORK/expected")
    diff <(grep -oP '\]\(\Kt\d+\.md' "$WORK/shown" | sort) <(cd "$1" && ls t*.md)
}

work_at_random() {
    local step

    configure memory index_lines=30 index_chars=2000
    sections 5 8 | tee "$INDEX" | grep '^- fact' >"$WORK/expected"
    write_topic "$MEMORY/t0.md" 'the first'
    mount_with_memory
    RANDOM=$1
    for ((step = 100; step < 140; step++)); do
        pick add_note{,,,} change_note{,,,} append_section{,} add_topic{,,} edit_topic \
            rename_topic{,} replace_topic{,} restart
        echo "step $step: $picked"
        "$picked" "$step"
        check "$MEMORY"
    done
}

# The same notes in the same order, whichever way the folder comes back.
survives_everything() {
    local notes copy=$HOME/.claude/projects/-work-copy/memory

    notes=$(whole_index)
    remount
    prints "$notes" whole_index

    mkdir -p "$copy"
    touch "$copy/.keep"
    eventually is_mounted "$copy"
    cp -a "$MEMORY/." "$copy"
    check "$copy"
    prints "$notes" whole_index
    holds "$WORK/export/work-copy.md" "$notes"

    batonfs unmount
    rm "$HOME"/.local/share/batonfs/store.db*
    batonfs mount
    check "$MEMORY"
    prints "$notes" whole_index
}

@test "random edits, renames, deletions and remounts keep every note once (seed 1)" {
    work_at_random 1
    survives_everything
}

@test "random edits, renames, deletions and remounts keep every note once (seed 2)" {
    work_at_random 2
    survives_everything
}
