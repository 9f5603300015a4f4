#!/usr/bin/env bats
# Decisions that machines record while they are apart.

load helpers
load machines

decide() {
    on "$1"
    echo "$2" >>"$HANDOFFS/.baton/decisions.md"
}

standing() {
    sed -n '/^## Superseded/q; s/^- #.*): //p' "$HANDOFFS/.baton/decisions.md" |
        cut -d';' -f1 | LC_ALL=C sort | paste -sd,
}

@test "two machines each record #2, and supersedes retires only the one that was meant" {
    add_machine one
    add_machine two
    decide one C
    sync_on one two
    decide one Tabs
    decide two UTC
    sync_on one two
    decide one 'Spaces; supersedes #2'
    sync_on one two one
    prints C,Spaces,UTC standing
    on two
    prints C,Spaces,UTC standing
    decide two "Local; supersedes $(awk '/UTC/ { print $2 }' "$HANDOFFS/.baton/decisions.md")"
    sync_on two one
    prints C,Local,Spaces standing
}
