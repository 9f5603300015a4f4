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

@test "text that answers nothing is refused, and a whole draft of it is kept in the history" {
    fails_with 'Invalid argument' session p 'echo "Answer: to what" >>"$BATON/questions.md"'
    ask
    fails_with 'Invalid argument' session p 'echo "a semicolon" >>"$BATON/questions.md"'
    sed '/delimiter/a a semicolon' "$BATON/questions.md" >"$WORK/q"
    fails_with 'Invalid argument' cp "$WORK/q" "$BATON/questions.md"
    eventually grep -r '^a semicolon' "$APP_MEMORY/.baton/history/answers.md"
    prints '' answers b
}
