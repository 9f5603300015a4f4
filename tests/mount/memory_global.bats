#!/usr/bin/env bats
# The memory for all projects, on a real mount. What latest.md says of it has unit tests.

load helpers
load memory

@test "mv promotes a topic to a folder that is mounted, versioned, exported and left plain" {
    global=$HOME/.claude/agent-memory/batonfs-global
    write_topic "$MEMORY/tabs.md" 'indent with tabs' user
    printf '%s\n' '- [Tabs](tabs.md) — how to indent' '- fact one' >"$INDEX"
    mount_with_memory
    make_repo shop
    refute test -e "$global"

    mv "$MEMORY/tabs.md" "$MEMORY/.baton/global/"
    holds "$INDEX" '- fact one'
    eventually is_mounted "$global"
    eventually has_text "$global/MEMORY.md" '- [tabs](tabs.md) — indent with tabs'
    contains "$(from shop pick_up a)" "- [tabs]($global/tabs.md) — indent with tabs"
    contains "$(from shop batonfs search indent)" batonfs-global/tabs.md
    contains "$(ls "$HANDOFFS/.baton")" global

    rm "$global/tabs.md"
    batonfs restore "$HANDOFFS/.baton/global/tabs.md"
    batonfs export "$WORK/export"
    batonfs unmount
    diff -r "$global" "$WORK/export/agent-memory/batonfs-global"
    has_text "$global/tabs.md" 'About indent with tabs'
    holds "$INDEX" '- fact one'

    rm -r .claude .local
    cp -a "$WORK/export" .claude
    batonfs mount
    contains "$(from shop pick_up b)" 'indent with tabs'
}

@test "cp makes the folder that a link in .baton leads to, and grep does not" {
    batonfs mount
    make_repo shop
    echo 'Tabs.' >"$WORK/tabs.md"
    for link in global memory; do
        from shop exits 2 grep -rs Tabs "$HANDOFFS/.baton/$link/"
        from shop cp "$WORK/tabs.md" "$HANDOFFS/.baton/$link/"
    done
    holds .claude/agent-memory/batonfs-global/tabs.md Tabs.
    holds "$(memory_of "$HOME/shop")/tabs.md" Tabs.
}
