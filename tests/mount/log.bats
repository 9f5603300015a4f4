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

@test "log has one line for a consumption, and keeps to a count, a time and a project" {
    make_repo "$HOME/shop"
    make_repo "$HOME/app"
    mount_with_memory
    (cd "$HOME/shop" && hand_off a Cart)
    cd "$HOME/app"
    hand_off b Login
    pick_up c
    prints 3 count batonfs log "$HANDOFFS"
    matches "$(batonfs log -n 1 "$HANDOFFS")" '20* (c in app, *)  consumed ~/*_login.md (now *_login_done.md)'
    prints 'write write consume move-in' jq -r '[.versions[].action] | join(" ")' < <(batonfs log --json "$HANDOFFS")
    matches "$(batonfs log --project shop)" '20* (a in shop, *)  wrote ~/*_cart.md'
    prints 2 count batonfs log --project . "$HANDOFFS"

    for since in 1h '2 days ago' yesterday 2001-02-03 '2001-02-03 04:05' 2001-02-03T04:05:06Z 99999999999999999999w; do
        prints 3 count batonfs log --since "$since" "$HANDOFFS"
    done
    prints '' batonfs log --since "$(date -d '2 minutes' '+%F %R')"
    fails_with '"soon" is no time' batonfs log --since soon
    fails_with '"2026-02-30" is no time' batonfs log --since 2026-02-30
    fails_with 'a number from 1 up' batonfs log -n 0
}

@test "log tells two sessions of one client apart, by either id" {
    make_repo "$HOME/app"
    cd "$HOME/app"
    batonfs mount
    for name in one two; do
        start_agent $name
        agent $name write "$HANDOFFS/$name.md" "# $name"
    done
    line=$(batonfs log "$HANDOFFS/one.md" | sed -n 1p)
    matches "$line" '* (claude in app, main@*, id ????????)  wrote *'
    prints "$line" batonfs log --session "$(grep -oP '  session \K\d+' <<<"$line")"
    prints "$line" batonfs log --session "$(grep -oP ', id \K[^)]+' <<<"$line")"
}
