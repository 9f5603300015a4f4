#!/usr/bin/env bats
# The memory folder that a project's .claude/settings.local.json names.

load helpers
load memory

# name_memory PROJECT FOLDER [FILE]
name_memory() {
    mkdir -p "$1/.claude"
    printf '{"autoMemoryDirectory": "%s"}\n' "$2" >"$1/.claude/${3:-settings.local.json}"
}

# memory_for PROJECT: where .baton/memory leads from there.
memory_for() {
    from "$1" readlink "$HANDOFFS/.baton/memory"
}

start() {
    make_repo "$HOME/app"
    mkdir "$HOME/kept"
    write_topic "$HOME/kept/deploy.md" 'releases on Tuesdays'
    batonfs mount
}

@test "a named folder is the project's memory from the first request, and after a restart" {
    start
    git -C app worktree add -q ../side
    echo '{"autoMemoryDirectory": "~/shared"}' >.claude/settings.json
    name_memory app "$HOME/kept/"
    prints "$HOME/kept" memory_for side
    eventually is_mounted "$HOME/kept"
    contains "$(from app batonfs search Tuesdays)" kept/deploy.md
    lacks "$(from "$WORK" allowing 1 batonfs search Tuesdays)" kept/deploy.md

    remount
    is_mounted "$HOME/kept"
    batonfs export "$WORK/export"
    has_text "$WORK/export/elsewhere$HOME/kept/MEMORY.md" '(deploy.md)'

    rm app/.claude/settings.local.json
    prints "$HOME/shared" memory_for app
    eventually refute is_mounted "$HOME/kept"
    has_text kept/MEMORY.md '(deploy.md)'
}

@test "a starting agent has its named folder mounted, however the settings were saved" {
    start
    mkdir -p app/part/.claude
    # shellcheck disable=SC2088
    printf '{\r\n"autoMemoryDirectory": "%s"\r\n}\r\n' '~/kept' |
        iconv -t UTF-16 >app/part/.claude/settings.local.json
    from app/part start_agent one
    eventually is_mounted "$HOME/kept"
}

@test "a file that came with the repository names nothing" {
    start
    name_memory app "$HOME/kept" settings.json
    prints "$(memory_of "$HOME/app")" memory_for app

    name_memory app "$HOME/kept"
    git -C app add -f .claude/settings.local.json
    git -C app update-index --skip-worktree .claude/settings.local.json
    prints "$(memory_of "$HOME/app")" memory_for app

    # The user's link to a tracked file, and tracked links to the user's file and folder.
    name_memory "$WORK/own" "$HOME/kept"
    for repo in one two three; do make_repo $repo; done
    ln -s ../app/.claude one/.claude
    ln -s "$WORK/own/.claude" two/.claude
    mkdir three/.claude
    ln -s "$WORK/own/.claude/settings.local.json" three/.claude
    for repo in two three; do git -C $repo add -f .claude; done
    for repo in one two three; do prints "$(memory_of "$HOME/$repo")" memory_for $repo; done
    refute is_mounted "$HOME/kept"

    git -C two rm -q --cached .claude
    prints "$HOME/kept" memory_for two
    git -C two add -f .claude
    prints "$(memory_of "$HOME/two")" memory_for two
}

@test "a named folder of other files stays plain, and status says why" {
    start
    mkdir .ssh
    echo key >.ssh/id_ed25519
    name_memory app "$HOME/.ssh"
    contains "$(from app batonfs status)" '/.ssh: the settings of ~/app name it for memory, but'
    refute is_mounted "$HOME/.ssh"
    prints id_ed25519 ls -A .ssh
}

@test "the link, and so what setup --allow grants, never leads to a folder that is refused" {
    start
    mkdir .ssh
    echo key >.ssh/id_ed25519
    for folder in "$HOME/.ssh" "$HOME" "$HOME/app" "$HOME/.claude"; do
        name_memory app "$folder"
        prints "$(memory_of "$HOME/app")" from app sh -c 'cd -P "$HANDOFFS/.baton/memory" && pwd'
    done
}
