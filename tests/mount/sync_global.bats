#!/usr/bin/env bats
# Syncing the memory for all projects, and that of subagents.

load helpers
load machines

@test "the memory for all projects reaches a machine that has none, unless it is local there" {
    add_machine laptop
    write_topic "$HANDOFFS/.baton/global/tabs.md" 'indent with tabs' user
    eventually is_mounted "$HOME/.claude/agent-memory/batonfs-global"
    sync_on laptop
    remote_has agents/batonfs-global/memory/tabs.md

    add_machine desktop git@example.org:team/other.git
    has_text "$HOME/.claude/agent-memory/batonfs-global/MEMORY.md" 'indent with tabs'
    add_machine office git@example.org:team/other.git 'local = batonfs-global'
    refute test -e "$HOME/.claude/agent-memory"
}

@test "a project's own subagent shares no memory with the user's of the same name" {
    new_machine laptop
    own=$HOME/.claude/agent-memory/reviewer
    mkdir -p "$own" "$APP/.claude/agent-memory/reviewer"
    write_topic "$own/style.md" 'house style'
    write_topic "$APP/.claude/agent-memory/reviewer/client.md" 'of this client'
    configure memory "add = $APP/.claude/agent-memory/reviewer"
    batonfs mount
    batonfs sync "$REMOTE"
    batonfs sync
    prints $'README.md\nagents/reviewer/memory/style.md' remote_files
    refute test -e "$own/client.md"
}
