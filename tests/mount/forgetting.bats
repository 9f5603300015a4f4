#!/usr/bin/env bats
# batonfs forget, on folders and checkpoints. secrets.bats has single files.

load helpers
load command
load repository

SECRET=swordfish

is_in_no_byte() {
    exits 1 grep -rlF "$SECRET" "$HOME/.local/share/batonfs"
}

# A topic that the index quotes, a note, and a deleted file in a subfolder.
remember() {
    mkdir -p "$APP_MEMORY/sub"
    eventually is_mounted "$APP_MEMORY"
    write_topic "$APP_MEMORY/topic.md" "$SECRET"
    echo "- $SECRET" >>"$APP_MEMORY/MEMORY.md"
    echo "$SECRET" >"$APP_MEMORY/sub/gone.md"
    rm "$APP_MEMORY/sub/gone.md"
    grep -rqF "$SECRET" "$HOME/.local/share/batonfs"
}

take_checkpoint() {
    echo "$SECRET" >>README.md
    hook PostToolUseFailure "{tool_name: \"Bash\", tool_input: {command: \"x\"}, error: \"$SECRET\"}"
    hook PostToolUse "{tool_name: \"TodoWrite\", tool_input: {todos: [{content: \"$SECRET\", status: \"pending\"}]}}"
    hook PreCompact
    hook PostCompact "{compact_summary: \"$SECRET\"}"
    git checkout -q README.md
    has_text "$BATON/wip.patch" "$SECRET"
}

@test "forgetting a checkpoint's view takes its patch, state and summary, and no other project's" {
    make_repo "$HOME/other"
    (cd "$HOME/other" && add a wip-state.json '{"work_id": "theirs"}')
    take_checkpoint
    exits 1 batonfs forget "$BATON/wip.patch"
    contains "$output" 'would remove 1 checkpoint of ~/app for good'
    has_text "$BATON/wip.patch" "$SECRET"
    exits 0 batonfs forget --yes "$BATON/wip.patch"
    is_in_no_byte
    exits 1 batonfs forget --yes "$BATON/wip.md"
    contains "$output" 'no checkpoint of ~/app'
    cd "$HOME/other"
    contains "$(view a wip-state.json)" theirs
}

@test "forgetting takes the record of the words that sessions were given" {
    # That record has each letter of another script as its code, in two bytes.
    local spelt=(env LC_ALL=C grep -rlaP '\x3f\x04\x30\x04\x40\x04' "$HOME/.local/share/batonfs")

    add a lessons.md 'The word is пароль.'
    "${spelt[@]}"
    batonfs forget --all --yes "$APP_MEMORY"
    refute "${spelt[@]}"
}

@test "forgetting a folder takes the past of all its files, and leaves the files" {
    remember
    write_topic "$APP_MEMORY/topic.md" clean
    echo '- clean' >"$APP_MEMORY/MEMORY.md"
    sed -i "/$SECRET/d" "$APP_MEMORY/MEMORY.md"
    BATONFS_SESSION=tidy batonfs forget --yes "$APP_MEMORY/"
    is_in_no_byte
    batonfs restore --session tidy
    has_text "$APP_MEMORY/topic.md" clean
    has_text "$APP_MEMORY/MEMORY.md" '- clean'
}

@test "forgetting a subfolder leaves its neighbours' past" {
    remember
    echo one >"$APP_MEMORY/sub.txt"
    echo two >"$APP_MEMORY/sub.txt"
    echo here >"$APP_MEMORY/sub/here.md"
    prints '1 2' jq -r '"\(.files) \(.versions)"' <(batonfs forget --all --yes --json "$APP_MEMORY/sub")
    [[ ! -e $APP_MEMORY/sub ]]
    prints $'one\ntwo' cat "$APP_MEMORY"/.baton/history/sub.txt/*
}

@test "with --all a whole folder is emptied, and its project's checkpoints go" {
    remember
    take_checkpoint
    hand_off a Stays
    cd "$APP_MEMORY"
    exits 2 batonfs forget --all --yes ''
    cd "$APP"
    exits 0 batonfs forget --all --yes "$APP_MEMORY"
    matches "$output" 'Forgot everything in ~/*/memory (2 files, * versions, 1 checkpoint).*'
    is_in_no_byte
    prints 1 count pending
    batonfs unmount
    exits 1 grep -rlF "$SECRET" "$HOME/.claude"
}

@test "a project that has been removed is forgotten, mounted or not" {
    for next in mount unmount; do
        batonfs mount
        remember
        batonfs unmount
        rm -r "${APP_MEMORY%/*}"
        batonfs "$next"
        exits 0 batonfs forget --yes "${APP_MEMORY%/*}"
        is_in_no_byte
        [[ ! -e $APP_MEMORY ]]
        exits 1 batonfs forget --yes "$APP_MEMORY"
    done
}

@test "one file of a removed folder is forgotten, with the index's line on it" {
    mkdir -p "$APP_MEMORY"
    write_topic "$APP_MEMORY/topic.md" "$SECRET"
    echo harmless >"$APP_MEMORY/other.md"
    remount
    batonfs unmount
    rm -r "$APP_MEMORY"
    batonfs forget --yes "$APP_MEMORY/topic.md"
    is_in_no_byte
    contains "$(batonfs log -p "$APP_MEMORY/other.md")" harmless
}
