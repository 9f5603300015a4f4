#!/usr/bin/env bats
# Memory that git tracks: after any git command, git finds the folder as it would a plain one.

load helpers
load memory

# $MEMORY is a link into the clone $DOTS. $OTHER is a plain clone, as on another machine.
setup() {
    new_home
    DOTS=$HOME/dots OTHER=$WORK/other INDEX=$MEMORY/MEMORY.md
    mkdir -p "$OTHER/memory" "${MEMORY%/*}"
    make_repo "$OTHER"
    printf '# Memory\n- fact one\n' >"$OTHER/memory/MEMORY.md"
    write_topic "$OTHER/memory/unlinked.md" 'never listed'
    commit "$OTHER"
    git clone -q "$OTHER" "$DOTS"
    ln -s "$DOTS/memory" "$MEMORY"
    batonfs mount
    is_mounted "$DOTS/memory"
    cd "$DOTS" || return
}

commit() {
    git -C "$1" add -A && git -C "$1" commit -qm Remember
}

# Others' reads and the server's upkeep come first, since neither may change what git sees.
is_clean() {
    grep -r fact "$MEMORY/" >/dev/null
    batonfs status >/dev/null || (($? == 3))
    prints '' git status --porcelain
}

@test "pulled topics leave git clean, and are on the index for everyone else" {
    is_clean
    for name in deploy build; do
        write_topic "$OTHER/memory/$name.md" "how to $name"
        commit "$OTHER"
        git pull -q --ff-only
        has_text "$INDEX" "how to $name"
        is_clean
    done
    batonfs unmount
    is_clean
    write_topic "$OTHER/memory/test.md" 'how to test'
    echo '- fact two' >>"$OTHER/memory/MEMORY.md"
    commit "$OTHER"
    git pull -q --ff-only
    batonfs mount
    has_facts $'- fact one\n- fact two'
    has_text "$INDEX" 'how to test'
    is_clean
}

@test "a write by anything else shows in git, and checkout, stash and reset take it back" {
    for undo in 'checkout -q .' 'stash -q' 'reset -q --hard'; do
        session a 'echo "- fact mine" >>"$MEMORY/MEMORY.md"'
        prints ' M memory/MEMORY.md' git status --porcelain
        # shellcheck disable=SC2086
        git $undo
        has_facts '- fact one'
        is_clean
    done
    git stash pop -q
    has_facts $'- fact one\n- fact mine'
    prints ' M memory/MEMORY.md' git status --porcelain
}

@test "a long index that git brings is paged for agents, and whole for git" {
    sections 40 10 >"$OTHER/memory/MEMORY.md"
    commit "$OTHER"
    git pull -q --ff-only
    index_fits "$INDEX"
    has_facts "$(sections 40 10 | grep '^- fact')"
    contains "$(ls "$MEMORY/")" MEMORY-3.md
    is_clean

    session a 'sed -i "s/fact 39.1\./fact changed./" "$MEMORY/MEMORY-3.md"'
    has_facts "$(sections 40 10 | sed 's/fact 39.1\./fact changed./' | grep '^- fact')"
    contains "$(git status --porcelain)" '?? memory/MEMORY-3.md'
    commit .
    git checkout -q HEAD~
    has_facts "$(sections 40 10 | grep '^- fact')"
    is_clean
    git checkout -q main
    has_text "$MEMORY/MEMORY-3.md" 'fact changed.'
    is_clean
}

@test "pages that another machine committed are taken as they are, and keep their mark" {
    session a 'seq -f "- fact %g." 450 >"$MEMORY/MEMORY.md"'
    commit .
    git -C "$OTHER" pull -q --ff-only "$DOTS" main
    # Emphasis changes a note but not the words that the index names it by.
    sed -i -E 's/mark=[0-9a-f]{8}/mark=0c1d2e3f/; s/^- fact 300\./- fact *300*./' "$OTHER"/memory/MEMORY*.md
    commit "$OTHER"
    git pull -q --ff-only
    has_facts "$(seq -f '- fact %g.' 450 | sed 's/^- fact 300\./- fact *300*./')"
    is_clean
    session a 'sed -i "s/fact 449\./fact *449*./" "$MEMORY/MEMORY-3.md"'
    prints $'1\t1\tmemory/MEMORY-3.md' git diff --numstat
}

@test "git mv, git rm and a merge change just what they would on a plain folder" {
    session a 'echo "- [Mine](unlinked.md) — my hook" >>"$MEMORY/MEMORY.md"'
    commit .
    git mv memory/unlinked.md memory/moved.md
    has_text "$INDEX" '(moved.md)'
    prints 'R  memory/unlinked.md -> memory/moved.md' git status --porcelain
    git rm -qf memory/moved.md
    grep -q fact "$INDEX"
    prints 'D  memory/unlinked.md' git status --porcelain
    commit .
    sed -i '1i# Theirs' "$OTHER/memory/MEMORY.md"
    commit "$OTHER"
    git pull -q --no-rebase --no-edit
    has_text "$INDEX" '# Theirs'
    is_clean
}

@test "the line of an agent's topic that comes due after a commit leaves git clean" {
    start_agent one
    agent one write "$MEMORY/deploy.md" $'---\ndescription: releases\n---\n'
    commit .
    end_agent one
    eventually has_text "$INDEX" releases
    is_clean
}
