#!/usr/bin/env bats
# `batonfs log` gets its answers from the server. What it selects is in history.bats.

load helpers

@test "log shows a sandbox no folder that it hides" {
    mount_with_memory
    echo needle >"$MEMORY/topic.md"
    echo '# Pending' >"$HANDOFFS/open.md"
    hiding=(bwrap --dev-bind / / --tmpfs "$HOME/.claude/projects")

    exits 0 batonfs log -p
    contains "$output" +needle
    exits 0 "${hiding[@]}" batonfs log -p
    contains "$output" '+# Pending'
    lacks "$output" topic.md
    lacks "$output" needle
    exits 1 "${hiding[@]}" batonfs log "$MEMORY/topic.md"
    contains "$output" 'is not in a handoffs or memory folder'
}

@test "a log that takes several requests is whole, and the same without a server" {
    mount_with_memory
    for letter in a b c; do
        { seq 400000 && echo "$letter"; } >"$HANDOFFS/long.txt"
    done

    batonfs log -p --json "$HANDOFFS/long.txt" >"$WORK/served"
    prints '+a +b +c' jq -r '[.versions[].patch | select(. != "") | .[-3:-1]] | join(" ")' "$WORK/served"
    prints '' jq -r '.. | objects | keys[] | select(startswith("_"))' "$WORK/served"
    batonfs unmount
    batonfs log -p --json "$HANDOFFS/long.txt" >"$WORK/alone"
    cmp "$WORK/served" "$WORK/alone"
}
