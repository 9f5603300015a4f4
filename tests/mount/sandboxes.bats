#!/usr/bin/env bats
# What the commands do for a caller inside bubblewrap, which can still reach the control socket.

load helpers
load command
load repository

DATA=.local/share/batonfs

# boxed [BWRAP-OPTION...] COMMAND...: with everything read-only but for what the options say.
# LeakSanitizer never finishes where /proc is that of another pid namespace.
boxed() {
    ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 bwrap --ro-bind / / --unshare-pid --unshare-net "$@"
}

# A topic of another project, with two versions.
furnish() {
    mount_with_memory
    echo old >"$MEMORY/topic.md"
    echo 'new needle' >"$MEMORY/topic.md"
    hand_off a Pending
}

# is_refused PATH COMMAND...
is_refused() {
    exits 1 "${@:2}"
    contains "$output" "this process cannot write ~/$1"
}

is_untouched() {
    holds "$MEMORY/topic.md" 'new needle'
    prints 2 count ls "$MEMORY/.baton/history/topic.md"
    is_mounted "$HANDOFFS"
    prints null status_of .sync
}

@test "a read-only sandbox changes nothing through the server, and can still look" {
    furnish
    git init -q --bare "$WORK/remote"
    is_refused "$DATA" boxed batonfs forget --all --yes "$MEMORY/topic.md"
    is_refused "$DATA" boxed batonfs restore "$MEMORY/topic.md"
    is_refused "$DATA" boxed batonfs restore --session a
    is_refused "$DATA" boxed batonfs sync "$WORK/remote"
    is_refused "$DATA" boxed batonfs unmount
    is_refused "$DATA" boxed batonfs unmount "$MEMORY"
    is_untouched
    contains "$(boxed batonfs status)" Mounted
    contains "$(boxed batonfs search --all needle)" topic.md
    contains "$(boxed batonfs log -p "$MEMORY/topic.md")" +old
}

@test "a sandbox that may write a folder may not destroy its history" {
    furnish
    is_refused "$DATA" boxed --bind "$MEMORY" "$MEMORY" batonfs forget --yes "$MEMORY/topic.md"
    is_untouched
}

@test "a sandbox that may write the store changes only the folders that it may write" {
    furnish
    open=(--bind "$HOME/$DATA" "$HOME/$DATA" --bind "$HANDOFFS" "$HANDOFFS")
    is_refused .claude/projects boxed "${open[@]}" batonfs forget --all --yes "$MEMORY/topic.md"
    is_refused .claude/projects boxed "${open[@]}" batonfs restore "$MEMORY/topic.md"
    is_refused .claude/projects boxed "${open[@]}" batonfs unmount
    batonfs unmount "$MEMORY"
    is_refused .claude/projects boxed "${open[@]}" --dev-bind /dev /dev batonfs mount
    refute is_mounted "$MEMORY"
    batonfs mount
    is_refused .claude/handoffs boxed "${open[@]:0:3}" batonfs import README.md
    is_refused .claude/handoffs boxed "${open[@]:0:3}" batonfs assign "$APP" "$(pending)"
    is_untouched
    boxed "${open[@]}" batonfs import README.md
    prints 2 count pending

    batonfs unmount
    is_refused .claude/projects boxed "${open[@]}" batonfs forget --all --yes "$MEMORY/topic.md"
    mv "$MEMORY" "$WORK"
    is_refused .claude/projects boxed "${open[@]}" batonfs forget --yes "$MEMORY"
}

@test "a hidden folder is neither searched, exported nor changed" {
    furnish
    hiding=(bwrap --dev-bind / / --tmpfs "$HOME/.claude/projects")
    exits 1 "${hiding[@]}" batonfs search --all needle
    lacks "$output" topic.md
    contains "$("${hiding[@]}" batonfs search --all Pending)" pending.md
    "${hiding[@]}" batonfs export "$WORK/copy"
    exits 1 grep -r needle "$WORK/copy"
    is_refused .claude/projects "${hiding[@]}" batonfs forget --all --yes "$MEMORY/topic.md"
    is_untouched
}

@test "a sandbox that has the socket but not the store is told nothing" {
    furnish
    exits 1 boxed --tmpfs "$HOME/$DATA" --ro-bind "$HOME/$DATA/control" "$HOME/$DATA/control" \
        --remount-ro "$HOME/$DATA" batonfs search --all needle
    contains "$output" "this process cannot read ~/$DATA"
}

@test "a hook is heard from a sandbox that may write handoffs, and claims are guarded in any" {
    failed=$(hook_json PostToolUseFailure '{tool_name: "Bash", tool_input: {command: "x"}, error: "boom"}')
    boxed batonfs-hook <<<"$failed"
    prints '' hook SessionStart '{source: "compact"}'
    boxed --bind "$HANDOFFS" "$HANDOFFS" batonfs-hook <<<"$failed"
    contains "$(hook SessionStart '{source: "compact"}')" boom

    add other claims.md README.md
    contains "$(hook_json PreToolUse "{tool_name: \"Edit\", tool_input: {file_path: \"$APP/README.md\"}}" |
        boxed batonfs-hook)" deny
}
