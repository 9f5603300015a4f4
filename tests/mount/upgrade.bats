#!/usr/bin/env bats
# A store that a released batonfs wrote opens whole. tests/stores has one home for each schema.

load helpers

# The store has this path in it.
setup() {
    new_home
    mv "$HOME" /home/tester/released
    HOME=/home/tester/released
    HANDOFFS=$HOME/.claude/handoffs
    export LATEST=$HANDOFFS/latest.md
    MEMORY=$HOME/.claude/projects/-home-tester-released-app/memory
    configure handoffs 'stale_days = 36500'
    configure memory 'history_days = 36500'
    tar -C "$HOME" -xzf "$SOURCE_DIR/tests/stores/schema-1.tar.gz"
    make_repo "$HOME/app"
    cd "$HOME/app" || return
    git remote add origin https://example.org/team/app.git
    git checkout -qb export
}

schema() {
    sqlite3 "$HOME/.local/share/batonfs/store.db" 'PRAGMA user_version'
}

@test "the first schema keeps its files, authors, history and search, and gains the views" {
    prints 1 schema
    before=$(describe_tree "$HOME/.claude")
    batonfs mount
    prints "$before" describe_tree "$HOME/.claude"
    prints 2 count ls "$MEMORY/.baton/history/terse.md"
    contains "$(batonfs search tersely)" terse.md
    has_text "$HANDOFFS/.baton/questions.md" 'Which delimiter?'
    matches "$(pick_up c)" '*waiting_done.md | b, export@*
Git since: its commit is not in this clone.
# Waiting*- Answer tersely (memory: terse.md)*- No BOM (handoff, *'
    session c 'echo a.c >>"$HANDOFFS/.baton/claims.md"; echo {} >"$HANDOFFS/.baton/wip-state.json"'
    batonfs restore "$MEMORY/gone.md"
    holds "$MEMORY/gone.md" gone
    batonfs unmount
    prints ok sqlite3 "$HOME/.local/share/batonfs/store.db" 'PRAGMA integrity_check'
}

parts_indexed() {
    (($(sqlite3 -readonly "$HOME/.local/share/batonfs/store.db" 'SELECT count(*) FROM part') > 0))
}

@test "the search index is built anew without a search or a write" {
    batonfs mount
    eventually parts_indexed
}

@test "commands that only read work on it before any mount, and leave it as it is" {
    contains "$(batonfs log)" 'consumed ~/.claude/handoffs/taken.md'
    contains "$(batonfs search tersely)" terse.md
    prints 1 status_of '.projects[0].pending'
    prints 1 schema
}

@test "a kill at any moment of the upgrade leaves a store that opens" {
    for delay in 0.001 0.002 0.004 0.006 0.008 0.012 0.016 0.024; do
        rm -r "$HOME/.claude" "$HOME/.local"
        tar -C "$HOME" -xzf "$SOURCE_DIR/tests/stores/schema-1.tar.gz"
        timeout -s KILL "$delay" batonfs unmount || true
        batonfs mount
        prints 2 count ls "$MEMORY/.baton/history/terse.md"
        batonfs unmount
    done
}

@test "a handoff that was consumed under the first schema is restored for its own project" {
    batonfs mount
    make_repo "$HOME/other"
    batonfs restore "$HANDOFFS/taken.md"
    contains "$(session a 'ls "$HANDOFFS"')" taken.md
    prints '' session b 'cd "$HOME/other" && find "$HANDOFFS" -name taken.md'
}

use_fourth_schema() {
    rm -r "$HOME/.claude" "$HOME/.local"
    tar --xattrs -C "$HOME" -xzf "$SOURCE_DIR/tests/stores/schema-4.tar.gz"
    prints 4 schema
    git checkout -q main
}

# The pages are laid out anew, so of them only the notes and the topics' lines are compared.
describe_upgraded() {
    describe_tree "$HOME/.claude" | grep -v '/MEMORY[-0-9]*\.md' &&
        grep -h '^- ' "$MEMORY"/MEMORY*.md | grep -v '(MEMORY[-0-9]*\.md)' | sort
}

@test "the fourth schema keeps its notes, conflict and hidden line, and what was read" {
    use_fourth_schema
    before=$(describe_upgraded)
    batonfs mount
    prints "$before" describe_upgraded
    contains "$(status_of '.needs_you[]')" deploy.conflict-a.md
    matches "$(pick_up c)" '*a semicolon*waiting_done.md | b, main@*Run migrations first*'
    has_text "$HANDOFFS/.baton/decisions.md" 'Store mills'
    contains "$(grep taken_done.md "$HANDOFFS/.baton/list.md")" '| closed |'

    # This session read the index before the last note was added.
    session reader 'echo "- fact mine." >"$MEMORY/MEMORY.md"'
    has_text "$MEMORY/MEMORY.md" '- fact added since.'
    echo back >"$MEMORY/gone.md"
    grep -q 'the hook of a deleted topic' "$MEMORY"/MEMORY*.md
    batonfs unmount
    prints ok sqlite3 "$HOME/.local/share/batonfs/store.db" 'PRAGMA integrity_check'
}

@test "a released paged index gives all its notes without its store" {
    use_fourth_schema
    rm "$HOME/.local/share/batonfs/store.db"
    batonfs export --whole "$WORK/export"
    expected=$(for n in {1..30}; do seq -f "- fact $n.%g." 13; done && echo '- fact added since.')
    prints "$expected" grep -h '^- fact' "$WORK"/export/*.md
}

@test "a released setup is brought up to date, and taken back" {
    use_fourth_schema
    prints false jq '[.edits[].outcome] | any(. == "failed" or . == "yours" or . == "added")' \
        <(batonfs setup --no-input --json)
    batonfs setup --undo
    holds "$HOME/.claude/CLAUDE.md" '# Mine'
    holds "$HOME/.claude/settings.json" $'{\n  "model": "opus"\n}'
    holds "$HOME/.profile" '# my profile'
    test ! -e "$HOME/.claude/commands"
    test ! -e "$HOME/.codex"
}
