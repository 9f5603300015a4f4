#!/usr/bin/env bats
# The memory that subagents keep inside a project, in .claude/agent-memory.

load helpers
load memory

# in_project PROJECT AGENT LINES: sets $FOLDER to a folder whose index has so many.
in_project() {
    FOLDER=$HOME/$1/.claude/agent-memory/$2
    [[ -d $HOME/$1 ]] || make_repo "$HOME/$1"
    mkdir -p "$FOLDER"
    seq -f '- fact %g' "$3" >"$FOLDER/MEMORY.md"
}

@test "status and doctor name a folder that is over budget, and their advice mounts it" {
    in_project 'my app' fits 200
    in_project 'my app' wide 0
    printf -- '- %026000d\n' 0 >"$FOLDER/MEMORY.md"
    in_project 'my app' reviewer 260
    ln -s reviewer "$FOLDER-link"
    configure memory 'add = ~/notes'
    batonfs mount
    from 'my app' pick_up a
    refute is_mounted "$FOLDER"

    said=$(batonfs status)
    contains "$said" '/my app/.claude/agent-memory/reviewer is over budget, and not mounted: 200 of 260 lines'
    contains "$said" '/wide is over budget, and not mounted: 25,000 of 26,003 characters'
    prints 2 status_of '.needs_you | length'
    contains "$(batonfs doctor)" "$(status_of '.needs_you[0]')"

    setting=$(status_of '.needs_you[0]' | cut -d '`' -f 2)
    contains "$setting" '= ~/notes; ~/my app/'
    printf '[memory]\n%s\n' "$setting" >.config/batonfs/config.ini
    remount
    is_mounted "$FOLDER"
    index_fits "$FOLDER/MEMORY.md"
    lacks "$(status_of '.needs_you[]')" 'reviewer is over budget'
}
