#!/usr/bin/env bats
# Which project and checkout a caller is in, and what follows from it.

load helpers

setup() {
    new_home
    batonfs mount
    make_repo ledger
}

# Clones ledger to FOLDER, as if from the remote URL.
clone() {
    git clone -q ledger "$1" && git -C "$1" remote set-url origin "$2"
}

# Checks that a handoff from the first folder is neither served nor listed in the second.
are_different_projects() {
    from "$1" hand_off a Task 'the body'
    lacks "$(from "$2" pick_up b)" 'the body'
    prints '' from "$2" session b 'ls "$HANDOFFS"'
    contains "$(from "$1" pick_up c)" 'the body'
}

@test "a handoff reaches any folder of its repository" {
    mkdir -p ledger/src/deep
    from ledger/src/deep hand_off a Task 'the body'
    contains "$(from ledger pick_up b)" 'the body'
}

@test "another project is told only how many are pending, and can read by name without consuming" {
    make_repo storefront
    from ledger session a 'echo "the body" >"$HANDOFFS/x.md"'
    text=$(from storefront pick_up b)
    contains "$text" ledger
    lacks "$text" 'the body'
    prints 'the body' from storefront session b 'cat "$HANDOFFS/x.md"'
    prints x.md pending
}

@test "a terminal lists every project's handoffs, and a named session only its own" {
    make_repo storefront
    from ledger session a 'echo body >"$HANDOFFS/x.md"'
    prints x.md from storefront terminal 'ls "$HANDOFFS"'
    prints '' from storefront session b \
        'shopt -s nullglob; ls "$HANDOFFS"; find "$HANDOFFS" -type f; echo "$HANDOFFS"/*'
}

@test "scope = all shows every project's handoffs to everyone" {
    configure handoffs scope=all
    remount
    make_repo storefront
    from ledger hand_off a Task 'the body'
    prints 1 count from storefront session b 'ls "$HANDOFFS"'
    contains "$(from storefront pick_up b)" 'the body'
}

@test "a handoff from no project is for any reader" {
    from "$HOME" hand_off a Home 'from home'
    from / hand_off b Root 'from the root'
    from "$HANDOFFS" hand_off c Inside 'from inside the mount'
    from ledger pick_up d
    prints 3 count consumed
}

@test "outside git, a project is a folder and what is below it" {
    mkdir -p notes/below elsewhere
    are_different_projects notes elsewhere
    from notes hand_off d Second 'the second body'
    contains "$(from notes/below pick_up e)" 'the second body'
}

@test "two repositories with one basename are different projects" {
    make_repo other/ledger
    are_different_projects ledger other/ledger
}

@test "a fork is a different project" {
    clone upstream https://example.org/acme/ledger.git
    clone fork https://example.org/someone/ledger.git
    are_different_projects upstream fork
}

@test "two repositories made from one template are different projects" {
    cp -a ledger twin
    are_different_projects ledger twin
}

@test "a moved repository still gets its handoffs" {
    from ledger hand_off a Task 'the body'
    mv ledger renamed
    contains "$(from renamed pick_up b)" 'the body'
}

@test "another worktree's handoff is an entry, and left pending" {
    git -C ledger worktree add -q -b feature ../feature
    from feature hand_off a Login 'the body'
    text=$(from ledger pick_up b)
    contains "$text" "$(pending)"
    lacks "$text" 'the body'
    contains "$(from feature pick_up c)" 'the body'
}

@test "a handoff follows its branch to another clone of the remote" {
    clone one https://example.org/acme/ledger.git
    clone two git@example.org:acme/ledger
    git -C one checkout -qb feature
    git -C two checkout -qb feature
    from one hand_off a Task 'the body'
    contains "$(from two pick_up b)" 'the body'
}

@test "the default branch carries a handoff only once the writer's checkout is gone" {
    clone one https://example.org/acme/ledger.git
    clone two https://example.org/acme/ledger.git
    from one hand_off a Login 'the body'
    lacks "$(from two pick_up b)" 'the body'
    rm -rf one
    eventually from two has_text "$LATEST" 'the body'
}

@test "a handoff is shown with the branch and commit that it was written on" {
    git -C ledger checkout -qb rounding
    commit=$(git -C ledger rev-parse --short=7 HEAD)
    from ledger hand_off a Task
    git -C ledger checkout -q main
    git -C ledger commit -q --allow-empty -m Later
    text=$(from ledger pick_up b)
    contains "$text" rounding
    contains "$text" "$commit"
}

@test "a repository that libgit2 cannot open is still a project" {
    git init -q --object-format=sha256 modern
    mkdir modern/src
    from modern/src hand_off a Task 'the body'
    lacks "$(from ledger pick_up b)" 'the body'
    contains "$(from modern pick_up c)" 'the body'
}

# What is known of a repository is kept while git's files are unchanged, unless they are brand new.
@test "a repository that was seen before is seen anew after each kind of change" {
    cd ledger
    for change in 'commit -q --allow-empty -m Later' 'checkout -qb rounding' 'pack-refs --all' \
        'commit -q --allow-empty -m Packed' 'reset -q --soft HEAD~' 'branch -m cents'; do
        sleep 0.1
        pick_up before >/dev/null
        # shellcheck disable=SC2086
        git $change
        hand_off "writer $change" "$change"
        contains "$(pick_up after | grep -B3 -x -e "# $change")" \
            "$(git branch --show-current)@$(git rev-parse --short=7 HEAD)"
    done
}

@test "a folder that was seen outside git is a project of its own once it is a repository" {
    mkdir -p plain/inner
    from plain/inner pick_up before >/dev/null
    make_repo plain
    from plain/inner hand_off a Task 'the body'
    contains "$(from plain pick_up b)" 'plain (main)'
}
