#!/usr/bin/env bats
# A view that stands in a fence is used like one that does not.

load helpers
load repository

@test "a fenced patch applies" {
    echo 'see @~/notes' >>README.md
    view a wip.patch >"$WORK/patch"
    prints '````quoted' head -n 1 "$WORK/patch"
    git diff >"$WORK/before"
    git checkout -q .
    git apply "$WORK/patch"
    cmp "$WORK/before" <(git diff)
}

@test "a fenced draft, filled in, is a handoff with sections under any name" {
    prints '# {{title}}' head -n 1 "$BATON/draft.md"
    touch 'a @b'
    view a draft.md | sed 's/{{title}}/Filled/; s/{{what only.*/Which one?/' >"$WORK/filled"
    prints '````quoted' head -n 1 "$WORK/filled"
    write_handoff a <"$WORK/filled"
    prints '# Filled' head -n 1 "$HANDOFFS"/*_filled.md
    rm "$HANDOFFS"/*_filled.md
    write_handoff a "$HANDOFFS/named.md" <"$WORK/filled"
    contains "$(view b questions.md)" '- Question: Which one?'
}

@test "fenced claims and questions can be edited" {
    add a claims.md $'src/a.c @one\nsrc/b.c @two'
    session a 'sed -i /@one/d "$BATON/claims.md"'
    matches "$(view a claims.md | grep '^- ')" '- src/b.c @two | held by a*'
    hand_off a Asking $'## Open questions\n- Ask @ann?\n- And then?'
    sed -i '/@ann/a Answer: yes' "$BATON/questions.md"
    echo 'Answer: stop' >>"$BATON/questions.md"
    prints $'  Answer: yes\n  Answer: stop' grep Answer: "$APP_MEMORY/answers.md"
    refute grep '`' "$APP_MEMORY/answers.md"
}
