#!/usr/bin/env bats
# The examples in the README, in docs/ and in the man pages do what their text says.

load helpers

setup() {
    new_home
    make_repo src/ledger
    cd src/ledger || return
}

# blocks FILE [LANGUAGE]: the lines of its code blocks in that language.
blocks() {
    awk -v language="${2-}" '
        inside && $0 == fence { inside = 0; next }
        inside && wanted { print }
        !inside && match($0, /^```+/) {
            inside = 1
            fence = substr($0, 1, RLENGTH)
            wanted = $0 == fence language
        }' "$SOURCE_DIR/$1"
}

# Without the times and the commit, which differ from run to run.
timeless() {
    sed -E 's/[0-9]{4}-[0-9]{2}-[0-9]{2}[_ ][0-9:]{5,6}/TIME/g; s/@[0-9a-f]{7}/@COMMIT/'
}

@test "the README's handoff prints what the README shows" {
    batonfs setup
    blocks README.md console | sed -n 's/^\$ //p' >"$WORK/typed"
    bash -e "$WORK/typed" >"$WORK/printed"
    contains "$(<"$WORK/printed")" '# Fix login'
    equal "$(timeless <"$WORK/printed")" "$(blocks README.md console | grep -v '^\$ ' | timeless)"
}

@test "the examples of batonfs(1) set up, hand off and export" {
    contains "$(bash -ec "$(blocks packaging/batonfs.1.scd)")" '1 delivered'
    has_text "$HOME"/backup/agents-*/handoffs/*_fix-login_done.md '# Fix login'
}

@test "the examples of settings are valid, and move the handoffs" {
    mkdir -p "$HOME/.config/batonfs"
    for example in "$(blocks docs/settings.md ini)" "$(blocks packaging/batonfs.conf.5.scd)"; do
        echo "$example" >"$HOME/.config/batonfs/config.ini"
        batonfs mount
        is_mounted "$HOME/.handoffs"
        batonfs unmount
    done
}

@test "the examples of history and search find what was written" {
    batonfs mount
    echo 'On token refresh.' >>"$HANDOFFS/.baton/lessons.md"
    echo '- A note.' >>"$HANDOFFS/.baton/memory/MEMORY.md"
    echo 'Tag first.' >"$HANDOFFS/.baton/memory/deploy.md"
    cd "$HOME"
    bash -ec "$(blocks docs/history.md sh)" >"$WORK/printed"
    has_text "$WORK/printed" '+- A note.'
    grep -E '^[0-9]{8}_.*\.md$' "$WORK/printed"
    prints 2 grep -c '^    .*On token refresh\.$' "$WORK/printed"
}

@test "the examples for teams and questions are taken" {
    batonfs mount
    hand_off a Export $'## Open questions\n- Which separator?'
    bash -ec "$(blocks docs/teams.md sh && blocks docs/repository.md sh)"
    blocks docs/teams.md markdown >"$HANDOFFS/.baton/plan.md"
    matches "$(pick_up b)" '*Answer: a semicolon*Run migrations*Store money*'
    has_text "$HANDOFFS/.baton/claims.md" 'src/auth.c @auth'
    has_text "$HANDOFFS/.baton/waves.md" 'ready: Add the token store'
}
