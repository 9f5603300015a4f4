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
    prints 1 count grep 'reviewer/MEMORY' <<<"$(from 'my app' batonfs search 259)"
}

@test "search reads them where they lie, for their own project, and follows no link" {
    mkdir -p "$WORK/outside/other"
    echo 'A quokka, outside.' | tee "$WORK/outside/private.md" >"$WORK/outside/other/private.md"
    in_project app reviewer 0
    echo '- [Style](style.md) — names' >"$FOLDER/MEMORY.md"
    printf 'Name tests after a quokka.\r\n' | iconv -t UTF-16 >"$FOLDER/style.md"
    ln -s "$WORK/outside/private.md" "$WORK/outside/other" "$FOLDER"
    ln -s "$WORK/outside" "$FOLDER-link"
    mkfifo "$FOLDER/pipe.md"
    make_repo shop
    mkdir shop/.claude
    ln -s "$WORK/outside" shop/.claude/agent-memory
    batonfs mount

    for said in "$(from app cat "$HANDOFFS/.baton/search/quokka")" "$(from app batonfs search quokka)" \
        "$(from shop batonfs search --all quokka)"; do
        contains "$said" '1 of 1 matches'
        contains "$said" '/app/.claude/agent-memory/reviewer/style.md:1'
    done
    contains "$(from shop cat "$HANDOFFS/.baton/search/quokka")" 'No matches'
    refute is_mounted "$FOLDER"

    rm "$FOLDER/MEMORY.md"
    echo 'Name tests after a wombat.' >"$FOLDER/style.md"
    contains "$(from app cat "$HANDOFFS/.baton/search/quokka")" 'No matches'
    lacks "$(batonfs doctor)" problem
    batonfs unmount
    contains "$(from app batonfs search wombat)" reviewer/style.md
}
