#!/usr/bin/env bats
# .baton/search and batonfs search.

load helpers
load memory

# Mounts, and goes to the project ~/app, whose memory folder is $MEMORY.
enter_project() {
    make_repo "$HOME/app"
    cd "$HOME/app" || return
    MEMORY=$(memory_of "$PWD")
    mount_with_memory
}

# found WORDS: the names of the files that match, best first.
found() {
    cat "$HANDOFFS/.baton/search/$1" | sed -n 's|^~.*/\(.*\):[0-9]* (.*|\1|p'
}

is_indexed() {
    allowing 1 batonfs search --json anything | jq -e .complete >/dev/null
}

@test "a search gives passages with path and date from handoffs and memory, and consumes nothing" {
    enter_project
    session a 'echo "The token refresh is flaky." >"$HANDOFFS/old.md"'
    pick_up b
    session a 'echo "Fix the token refresh." >"$HANDOFFS/new.md"
               echo "- Token refresh needs the clock." >"$MEMORY/MEMORY.md"
               printf "# Auth\n\nA token refresh takes 2 s.\n" >"$MEMORY/auth.md"'
    touch -d '2024-05-06 12:00' "$MEMORY/auth.md"
    text=$(session c 'cat "$HANDOFFS/.baton/search/token refresh"')
    matches "$text" '*/memory/auth.md:? (2024-05-06)*A token refresh takes 2 s.*'
    prints $'MEMORY.md\nauth.md\nnew.md\nold_done.md' sort <(found 'token refresh')
    prints "$text" batonfs search token refresh
    prints "$text" cat "$MEMORY/.baton/search/token refresh"
    prints new.md pending
}

@test "a search keeps to its project unless it is given --all" {
    enter_project
    echo 'needle here' >"$MEMORY/here.md"
    session a 'echo "needle there" >"$HANDOFFS/there.md"'
    make_repo "$HOME/other"
    cd "$HOME/other"
    exits 1 batonfs search needle
    contains "$output" $'No matches for "needle".\nLooked in other;'
    matches "$(batonfs search needle --all)" '2 of 2 matches*'
    fails_with 'is in none; `batonfs search --all`' from "$HOME" batonfs search needle
    contains "$(from "$MEMORY" batonfs search needle)" /here.md:1
}

@test "--json gives a path that opens, whatever is in the name" {
    enter_project
    echo wombat >"$MEMORY/"$'a\tb:1 (2024-01-01).md'
    prints wombat cat "$(batonfs search --json wombat | jq -r '.matches[0].path')"
}

@test "batonfs search works while nothing is mounted" {
    enter_project
    echo wombat >"$MEMORY/a.md"
    batonfs unmount
    contains "$(batonfs search wombat)" /a.md:1
}

@test "a large file is searched to its end, and each match is shown once" {
    enter_project
    { echo 'The first Zebra.' && seq -f '- filler line %g' 60000 && echo '- The last ZEBRA crossing.'; } >"$MEMORY/log.md"
    eventually is_indexed
    text=$(batonfs search zebra)
    contains "$text" '2 of 2 matches'
    contains "$text" 'The first Zebra.'
    contains "$text" 'The last ZEBRA crossing.'
    (($(batonfs search --json crossing zebra | jq '.matches[0].line') > 59900))
    contains "$(batonfs search crossing absent)" 'some of the words'
}

@test "a whole question is a query, as a name and as an argument" {
    enter_project
    echo 'One refresh token is shared by all tabs.' >"$MEMORY/auth.md"
    echo 'Why is it that we do what we do?' >"$MEMORY/other.md"
    question='Why is it that people who have "more than one" tab open are logged out (AND NOT told) when their tokens are refreshed?'
    prints auth.md found "$question"
    prints "$MEMORY/auth.md" jq -r '.matches[].path' <(batonfs search --json "$(seq -f 'word%g' 200) $question")
}
