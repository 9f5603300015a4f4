#!/usr/bin/env bats
# One machine's accident stays on that machine, and a project's remote gets no notes.

load helpers
load machines

# topics PREFIX COUNT
topics() {
    local i

    for ((i = 1; i <= $2; i++)); do echo "$1 $i" >"$MEMORY/$1$i.md"; done
}

count_topics() {
    find "$MEMORY" -name '*.md' ! -name 'MEMORY*' | wc -l
}

# Two machines with 12 topics, a note, a pending and a consumed handoff. Ends on the laptop.
start_alike() {
    add_machine desktop
    add_machine laptop
    topics old 12
    echo '- An old note' >>"$MEMORY/MEMORY.md"
    hand_off a Finished
    pick_up b
    hand_off c Pending
    sync_on laptop desktop laptop
}

is_whole() {
    prints 12 count_topics
    has_text "$MEMORY/MEMORY.md" '- An old note'
    prints 1 count pending
    prints 1 count consumed
}

back_up() {
    batonfs unmount
    cp -a "$HOME/.claude" "$WORK/claude"
    cp -a "$DATA" "$WORK/data"
    batonfs mount
}

work_for_a_week() {
    topics new 2
    echo edited >"$MEMORY/old1.md"
    rm "$MEMORY/old2.md"
    echo '- A new note' >>"$MEMORY/MEMORY.md"
    pick_up d
    sync_on laptop desktop laptop
}

has_the_week() {
    prints 13 count_topics
    holds "$MEMORY/new2.md" 'new 2'
    holds "$MEMORY/old1.md" edited
    has_text "$MEMORY/MEMORY.md" '- A new note'
    prints 0 count pending
    prints 2 count consumed
}

both_have_the_week() {
    sync_on laptop
    has_the_week
    sync_on desktop
    has_the_week
}

put_back() {
    batonfs unmount
    rm -rf "$HOME/.claude"
    cp -a "$WORK/claude" "$HOME/.claude"
}

nothing_waits() {
    prints 0 status_of '.sync.waiting | length'
}

@test "rm -rf of a mounted home empties no other machine, and one command brings it back" {
    start_alike
    rm -rf "$HOME/.claude" || true
    sync_on laptop desktop
    is_whole
    on laptop
    matches "$(batonfs status)" '*Needs you*batonfs sync --bring-back ~/.claude/*'
    remount
    batonfs sync --bring-back
    is_whole
    nothing_waits
}

@test "deletions in bulk wait, with the edits that follow them, until they are confirmed" {
    start_alike
    seq -f '- Note %g' 10 >>"$MEMORY/MEMORY.md"
    batonfs sync
    rm "$MEMORY"/old?.md
    echo '- Another' >"$MEMORY/MEMORY.md"
    echo unrelated >"$MEMORY/other.md"
    contains "$(batonfs sync)" '10 files were deleted or set back here'
    sync_on desktop
    prints 13 count_topics
    has_text "$MEMORY/MEMORY.md" '- Note 10'
    on laptop
    fails_with 'no change waits there' batonfs sync --confirm "$HANDOFFS"
    batonfs sync --confirm "$MEMORY"
    nothing_waits
    sync_on desktop
    prints 4 count_topics
    prints '- Another' grep '^- [A-Z]' "$MEMORY/MEMORY.md"
}

@test "a slow removal is one accident, however many rounds it spans" {
    start_alike
    for i in 1 2 3 4 5 6; do
        rm "$MEMORY/old$i.md"
        sleep 1
    done
    sync_on laptop desktop
    is_whole
    on laptop
    batonfs sync --bring-back
    for i in 1 2 3 4 5 6 7 8; do
        rm "$MEMORY/old$i.md"
        batonfs sync
    done
    prints 3 status_of '.sync.waiting[].files'
}

@test "last week's files set nothing back elsewhere, and what is written on top of them is kept" {
    start_alike
    back_up
    work_for_a_week
    put_back
    batonfs mount
    echo '- A later note' >>"$MEMORY/MEMORY.md"
    sync_on laptop desktop
    has_the_week
    on laptop
    batonfs sync --bring-back
    for machine in laptop desktop; do
        sync_on $machine
        has_the_week
        has_text "$MEMORY/MEMORY.md" '- A later note'
        nothing_waits
    done
}

@test "a backup that is put back after a removal is brought up to date without conflict files" {
    start_alike
    back_up
    work_for_a_week
    rm "$MEMORY"/*.md
    batonfs sync
    put_back
    batonfs mount
    batonfs sync --bring-back
    both_have_the_week
}

@test "last week's files catch up by themselves with last week's store, or with a rebuilt one" {
    start_alike
    back_up
    work_for_a_week
    put_back
    rm -rf "$DATA"
    cp -a "$WORK/data" "$DATA"
    batonfs mount
    both_have_the_week
    on laptop
    put_back
    echo 'This is no store, and long enough to show it.' >"$DATA/store.db"
    batonfs mount
    head -n 1 "$HANDOFFS/.baton/peek.md"
    both_have_the_week
}

@test "a backup that only lacks the newest file, or that is copied over the mount, waits too" {
    start_alike
    back_up
    topics new 1
    batonfs sync
    put_back
    batonfs mount
    contains "$(batonfs sync)" '1 file was deleted or set back'
    batonfs sync --bring-back
    echo edited | tee "$MEMORY/old1.md" >"$MEMORY/old2.md"
    batonfs sync
    cp -a "$WORK/claude/${MEMORY#*/.claude/}"/old*.md "$MEMORY"
    contains "$(batonfs sync)" '2 files were deleted or set back'
}

@test "a few deletions, an undone edit, a restore and clearing out consumed handoffs travel" {
    start_alike
    for i in 1 2 3 4 5 6 7; do hand_off "w$i" "Task $i"; pick_up "r$i"; done
    echo edited >"$MEMORY/old1.md"
    session bulk 'for i in 1 2 3 4 5 6 7 8; do echo "$i" >"$MEMORY/bulk$i.md"; done'
    sync_on laptop desktop laptop
    echo 'old 1' >"$MEMORY/old1.md"
    rm "$MEMORY/old2.md" "$MEMORY/old3.md" "$HANDOFFS"/*_done.md
    batonfs restore --session bulk
    batonfs unmount
    rm "$MEMORY/old4.md"
    batonfs sync
    nothing_waits
    sync_on desktop
    prints 9 count_topics
    holds "$MEMORY/old1.md" 'old 1'
    prints 0 count consumed
}

@test "a project that was removed here stays removed, and stays elsewhere until that is confirmed" {
    start_alike
    batonfs unmount
    rm -rf "${MEMORY%/memory}"
    batonfs mount
    contains "$(batonfs sync)" '13 files were deleted'
    [[ ! -e $MEMORY ]]
    batonfs sync --bring-back
    is_whole
    rm -rf "${MEMORY%/memory}" || eventually rm -rf "${MEMORY%/memory}"
    sync_on laptop desktop
    is_whole
    on laptop
    [[ ! -e $MEMORY ]]
    batonfs sync --confirm
    [[ ! -e $MEMORY ]]
    nothing_waits
    sync_on desktop
    prints 0 count_topics
}

@test "after the home is moved away, the project's next session gets its handoff on any branch" {
    start_alike
    mv "$HOME/.claude" "$HOME/.claude.bak"
    eventually test -d "$HANDOFFS/.baton"
    batonfs sync
    git checkout -qb other
    contains "$(pick_up d)" Pending
    prints 0 count pending
}

@test "a project's remote is refused, known or only the working directory's, and the former stays" {
    git init -q --bare "$WORK/origin.git"
    git init -q --bare "$WORK/upstream.git"
    add_machine laptop "$WORK/origin.git"
    cd "$HOME"
    fails_with "belongs to the project in $APP" batonfs sync "file://$WORK/origin"
    make_repo "$HOME/unseen"
    cd "$HOME/unseen"
    git remote add upstream "$WORK/upstream.git"
    fails_with 'belongs to the project in' batonfs sync "$WORK/upstream.git"
    git config --global "url.$WORK/.insteadOf" short:
    fails_with 'belongs to the project in' batonfs sync short:upstream.git
    prints '' git ls-remote "$WORK/origin.git"
    prints '' git ls-remote "$WORK/upstream.git"
    prints "$REMOTE" status_of .sync.url
    batonfs sync
}

@test "a remote with code is refused, and one with only a README and a licence is not" {
    make_repo "$WORK/seed"
    (cd "$WORK/seed" && touch README.md LICENSE .gitignore && git add . && git commit -qm Start)
    git -C "$WORK/seed" push -q "$REMOTE" main
    add_machine laptop
    (cd "$WORK/seed" && touch main.c && git add . && git commit -qm Code)
    git clone -q --bare "$WORK/seed" "$WORK/code.git"
    fails_with "holds a project's files (main.c on main)" batonfs sync "$WORK/code.git"
    lacks "$(git ls-remote "$WORK/code.git")" machines/
}

@test "a sync that runs stops when its remote turns out to be a project's, but not for a clone of it" {
    add_machine laptop
    git clone -q -b "$(git -C "$REMOTE" branch --format='%(refname:short)')" "$REMOTE" "$HOME/notes"
    (cd "$HOME/notes" && hand_off a Looking)
    batonfs sync
    git remote add mirror "$REMOTE"
    echo private >"$MEMORY/topic.md"
    fails_with 'belongs to the project in' batonfs sync
    matches "$(batonfs status)" '*Needs you*Sync has stopped*'
    lacks "$(remote_files)" topic.md
}

@test "a file that is open for writing stays here until it is closed" {
    add_machine laptop
    exec 7>>"$MEMORY/log.md"
    echo 'first half' >&7
    eventually has_text "$MEMORY/log.md" 'first half'
    echo closed >"$MEMORY/other.md"
    batonfs sync
    contains "$(remote_files)" other.md
    lacks "$(remote_files)" log.md
    exec 7>&-
    eventually remote_has log.md
}
