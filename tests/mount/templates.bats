#!/usr/bin/env bats
# The templates in packaging/templates do what they say.

load helpers
load repository

templates() {
    find "$SOURCE_DIR/packaging/templates" -name '*.md' | sort
}

# script TEMPLATE: all of its shell lines.
script() {
    sed -n '/^ *```sh$/,/^ *```$/{/```/d;p}' "$1"
}

@test "every shell line of every template runs, and none fails or complains" {
    for template in $(templates); do
        hand_off earlier "For ${template##*/}"
        session "${template##*/}" "$(script "$template")" >>"$WORK/printed" 2>"$WORK/errors"
        holds "$WORK/errors" ''
    done
    for text in '# For CLAUDE.large.md' '# {{title}}' 'This list consumes nothing' 'ready: Add the token store' \
        'Run migrations before tests' 'Store money as integer cents' 'No memory yet.'; do
        has_text "$WORK/printed" "$text"
    done
    has_text "$BATON/decisions.md" 'Tokens expire after 15 minutes'
    holds "$BATON/claims.md" '# No claims in app'
}

@test "the line that claims shows the owner when the file is taken" {
    add other claims.md src/
    for template in CLAUDE.large.md team-rules.md; do
        line=$(script "$SOURCE_DIR/packaging/templates/$template" | grep -F 'claims.md ||')
        contains "$(session a "$line")" 'src/ | held by other'
    done
}

@test "no shell line hides outside an sh block, and each template says what to do when the mount is down" {
    for template in $(templates); do
        refute grep -E '`(cat|echo|ls|find|mv|sed|grep|batonfs) |^ *```(bash|console|shell)' "$template"
        contains "$(tr '\n' ' ' <"$template")" 'the mount is down'
    done
}

@test "the lines for a mount that is down find the pending handoff" {
    hand_off a Taken
    pick_up b
    hand_off b Waiting
    batonfs unmount
    cd "$SOURCE_DIR/packaging/templates"
    matches "$(bash -ec "$(script CLAUDE.small.md | tail -n 1)")" "$HANDOFFS/20*_waiting.md"
    matches "$(bash -ec "$(script commands/handoff-resume.md | tail -n 1)" | sed -n 1p)" '*_waiting.md'
}

@test "each size of CLAUDE.md starts with the one below it" {
    cd "$SOURCE_DIR/packaging/templates"
    cmp -n "$(wc -c <CLAUDE.small.md)" CLAUDE.small.md CLAUDE.medium.md
    cmp -n "$(wc -c <CLAUDE.medium.md)" CLAUDE.medium.md CLAUDE.large.md
}

@test "the agent-to-agent handoff has its shape, once it is filled in" {
    sed '/<!--/,/-->/d; s/{{[^}]*}}/filled/g' "$SOURCE_DIR/packaging/templates/agent-handoff.md" >"$WORK/h.md"
    batonfs check --json "$WORK/h.md" >"$WORK/report"
    prints agent-to-agent jq -r .shape "$WORK/report"
}
