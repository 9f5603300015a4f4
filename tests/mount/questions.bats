#!/usr/bin/env bats
# .baton/questions.md, and an answer's way to the next session.

load helpers
load repository

ask() {
    hand_off a Export $'## Blockers\n- CI is down\n## Open questions\n- Which delimiter?\n- Quote always?'
}

answers() {
    pick_up "$1" | part 'Answers to open questions'
}

@test "it has the questions and blockers of this project's current handoffs" {
    ask
    hand_off b Settled $'## Open questions\nNone.\n## Blockers\n- [x] Was down\n- Port? Answer: 80'
    make_repo "$HOME/shop"
    (cd "$HOME/shop" && hand_off c Shop $'## Questions\n- Elsewhere?')
    prints $'- Blocker: CI is down\n- Question: Which delimiter?\n- Question: Quote always?' \
        grep '^- ' "$BATON/questions.md"
}

@test "a handoff stays current until the session that took it hands off" {
    ask
    pick_up b
    has_text "$BATON/questions.md" 'Which delimiter?'
    hand_off b 'Export again'
    holds "$BATON/questions.md" 'No open questions for app.'
}

@test "the next session's latest.md opens with the answer, and the one after is not told again" {
    ask
    sed -i '/delimiter/a Answer: a semicolon' "$BATON/questions.md"
    has_text "$BATON/peek.md" 'Answer: a semicolon'
    matches "$(pick_up b)" '````quoted
# Handoffs: *
Files are in ~/.claude/handoffs.

=== Answers to open questions #????????
- Question: Which delimiter?
  Answer: a semicolon

=== 1/1 *'
    contains "$(answers b)" 'a semicolon'
    prints '' answers c
    prints '' find "$HANDOFFS" -name '.baton-*'
}

@test "an answer can be given with vim, a file tool, mv from elsewhere or an append" {
    hand_off a Export $'## Questions\n- One?\n- Two?\n- Three?\n- Four?'
    vim -es -c '/One/' -c $'normal oAnswer: first\nand more' -c wq "$BATON/questions.md"
    start_agent one
    agent one write "$BATON/questions.md" "$(agent one read "$BATON/questions.md" | sed '/Two/a \  **Answer:** second')"
    sed '/Three/s/$/ Answer: third/; s/$/\r/' "$BATON/questions.md" >"$WORK/q"
    mv "$WORK/q" "$BATON/questions.md"
    echo 'Answer: fourth' >>"$BATON/questions.md"
    equal "$(answers b | tr -s ' \n' ' ')" '- Question: Four? Answer: fourth - Question: Three? Answer: third - Question: Two? Answer: second - Question: One? Answer: first and more '
}

@test "answers are plain Markdown in the memory folder, and go into the taker's draft" {
    ask
    echo 'Answer: only if needed' >>"$BATON/questions.md"
    pick_up b
    contains "$(view b draft.md)" $'## Decisions\n- Quote always? Answer: only if needed\n'
    contains "$(view b draft.md)" $'## Open questions\n- Which delimiter?\n- {{'
    batonfs unmount
    has_text "$APP_MEMORY/answers.md" $'- Question: Quote always?\n  Answer: only if needed'
}

@test "neither its giver's own read nor an agent that does nothing uses an answer up" {
    ask
    echo 'Answer: never' >>"$BATON/questions.md"
    contains "$(cat "$LATEST")" 'Answer: never'
    start_agent idle
    contains "$(agent idle import "$LATEST")" 'Answer: never'
    prints '' answers b
    end_agent idle
    contains "$(answers c)" 'Answer: never'
}

@test "an answer waits for the checkout that its question came from" {
    git worktree add -q -b feature "$HOME/feature"
    (cd "$HOME/feature" && ask)
    echo 'Answer: never' >>"$BATON/questions.md"
    prints '' answers b
    contains "$(cd "$HOME/feature" && answers c)" 'Answer: never'
}

@test "text that answers nothing is refused, and a whole draft of it is kept in the history" {
    fails_with 'Invalid argument' session p 'echo "Answer: to what" >>"$BATON/questions.md"'
    ask
    fails_with 'Invalid argument' session p 'echo "a semicolon" >>"$BATON/questions.md"'
    sed '/delimiter/a a semicolon' "$BATON/questions.md" >"$WORK/q"
    fails_with 'Invalid argument' cp "$WORK/q" "$BATON/questions.md"
    eventually grep -r '^a semicolon' "$APP_MEMORY/.baton/history/answers.md"
    prints '' answers b
}

@test "a question that is asked again after its answer was told is open again" {
    hand_off a First $'## Questions\n- OK to deploy?'
    add person questions.md 'Answer: yes'
    contains "$(answers b)" 'Answer: yes'
    hand_off b Risky $'## Questions\n- OK to deploy?'
    lacks "$(<"$BATON/questions.md")" Answered
    add person questions.md 'Answer: yes'
    prints $'- Question: OK to deploy?\n  Answer: yes' answers c
}

@test "only the answer that stands is told" {
    ask
    sed -i '/delimiter/a Answer: comma' "$BATON/questions.md"
    sed -i s/comma/semicolon/ "$BATON/questions.md"
    prints $'- Question: Which delimiter?\n  Answer: semicolon' answers b
}

@test "other ways to say none are no questions, and a denial that says something is one" {
    hand_off a Quiet $'## Blockers\nNone currently.\n## Questions\n- No open questions.\n- None at this time\n- None of the tests pass: why?'
    prints '- Question: None of the tests pass: why?' grep '^- ' "$BATON/questions.md"
}

@test "a deleted answer is taken back, and a stale copy undoes no newer one" {
    hand_off a Asking $'## Open questions\n- Which port?\n- Which host?'
    sed -i -e '/port/a Answer: 80' -e '/host/a Answer: this' "$BATON/questions.md"
    sed -i s/80/81/ "$BATON/questions.md"
    view b questions.md | sed '/Answer: 81/d' >"$WORK/edited"
    sed -i 's/Answer: this/Answer: that/' "$BATON/questions.md"
    session b 'cp "$WORK/edited" "$BATON/questions.md"'
    prints '  Answer: that' grep '^ *Answer:' "$BATON/questions.md"
    has_text "$BATON/questions.md" 'Which port?'
}
