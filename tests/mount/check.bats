#!/usr/bin/env bats
# The shapes of a handoff, and batonfs check.

load helpers
load repository

# sections TITLE...: a handoff with one item under each.
sections() {
    echo '# Fix login'
    for title in "$@"; do printf '\n## %s\n- About %s\n' "$title" "$title"; done
}

SEVEN=(Summary 'Work Completed' 'Work In Progress' 'Blocked Items' 'Next Steps' 'Key Decisions'
    'Open Questions')
FIVE=('What Was Done This Session' 'Current State' "What's Next" 'Key Decisions Made'
    'Files to Read First')
SIX=('Current task' 'Completed this session' 'In progress' 'Next steps' 'Blockers / open questions'
    'Key context')
AGENTS=(Context 'What We Accomplished' 'Key Files' 'Open Questions' 'Next Steps' 'Workflow Hooks')

# report JQ-FILTER <HANDOFF
report() {
    allowing 1 batonfs check --json - | jq -nr "input | $1"
}

# is_whole SHAPE TITLE...: it passes, and without any one section exactly one is named.
is_whole() {
    local titles=("${@:2}") i

    sections "${titles[@]}" >"$WORK/whole.md"
    prints '' batonfs check "$WORK/whole.md"
    prints "$1" report .shape <"$WORK/whole.md"
    for i in "${!titles[@]}"; do
        equal "$(sections "${titles[@]:0:i}" "${titles[@]:i+1}" | report '"\(.shape) \(.missing | length)"')" "$1 1"
    done
}

@test "each of the four shapes passes, and any section that it lacks is named" {
    is_whole seven-section "${SEVEN[@]}"
    is_whole five-section "${FIVE[@]}"
    is_whole six-section "${SIX[@]}"
    is_whole agent-to-agent "${AGENTS[@]}"
    sections "${SEVEN[@]:0:3}" "${SEVEN[@]:4}" >"$WORK/h.md"
    run batonfs check "$WORK/h.md"
    equal "$status $output" "1 $WORK/h.md: missing section: Blocked (seven-section shape)"
}

# write_and_draft SESSION <HANDOFF: adds the draft of the session that takes it to a file.
write_and_draft() {
    write_handoff "$1"
    pick_up "after-$1"
    view "after-$1" draft.md >>"$WORK/drafts"
}

@test "the views understand each shape" {
    sections "${SEVEN[@]}" | write_and_draft a
    sections "${FIVE[@]}" | write_and_draft b
    { printf '**Project:** app\n**Directory:** %s\n**Branch:** main\n**Label:** auth\n\n' "$APP" &&
        sections "${SIX[@]}"; } | write_and_draft c
    sections "${AGENTS[@]}" | write_and_draft d
    for title in 'Next Steps' "What's Next" 'Next steps' 'Blocked Items' 'Open Questions' \
        'Blockers / open questions'; do
        has_text "$WORK/drafts" "- About $title"
    done
    for title in 'Work Completed' "${FIVE[0]}" "${SIX[1]}" "${AGENTS[1]}" 'Key Decisions Made'; do
        contains "$(view e changelog.md)" "- About $title"
    done
    contains "$(view e list.md)" '| auth | closed | Fix login |'
}

@test "a section that says None is present, as a heading or a label, and not in a code block" {
    printf '%s\n' '## Summary' x '## Done' None. '- **In progress:** n/a' '' '**Blocked**: none' \
        '## Next' '## Decisions' nothing '```' '## Open questions' '```' >"$WORK/h.md"
    prints 'Open questions' report '.missing[]' <"$WORK/h.md"
}

@test "placeholders are named with their lines, and boxes, links, tags and code are none" {
    cat >"$WORK/h.md" <<'END'
# Handoff: [title]
**Date:** YYYY-MM-DD
- {{what is done}} so far
- [ ] <describe the next step>
1. TODO
- [x] Fixed [the bug](bug.md), see <https://example.org> and `{{name}}`
- [STUCK] on a TODO in a.c
[DECISION]
<details>

```
{{code}}
```
END
    prints '1 [title],2 YYYY-MM-DD,3 {{what is done}},4 <describe the next step>,5 TODO' \
        report '[.placeholders[] | "\(.line) \(.text)"] | join(",")' <"$WORK/h.md"
    fails_with "$WORK/h.md:3: unfilled placeholder: {{what is done}}" batonfs check "$WORK/h.md"
}

@test "a review date is named once it is over 30 days old, or is no date" {
    reviewed() { sections "${SEVEN[@]}" && echo "<!-- reviewed: $1 -->"; }
    reviewed "$(date -d '30 days ago' +%F)" | batonfs check -
    old=$(date -d '31 days ago' +%F)
    equal "$(reviewed "$old" | allowing 1 batonfs check -)" "-: reviewed $old, which is 31 days ago"
    equal "$(reviewed 2026-02-30 | report .review_due)" true
    contains "$(reviewed DATE | allowing 1 batonfs check -)" 'reviewed "DATE", which is no date'
}

@test "CRLF, a byte order mark and UTF-16 make no difference" {
    sections "${FIVE[@]}" >"$WORK/h.md"
    sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' "$WORK/h.md" | batonfs check -
    iconv -t UTF-16 "$WORK/h.md" | batonfs check -
}

@test "titles from the settings count in check and in the views" {
    sections "${SEVEN[@]:0:4}" '5. Hierna, graag' "${SEVEN[5]}" 'Vraagjes' >"$WORK/h.md"
    prints $'Next steps\nOpen questions' report '.missing[]' <"$WORK/h.md"
    configure sections 'next = Daarna; hierna, graag' 'questions = VRAAGJES'
    batonfs check "$WORK/h.md"
    remount
    write_handoff a <"$WORK/h.md"
    contains "$(view b questions.md)" '- Question: About Vraagjes'
    configure sections 'done = ???'
    fails_with 'config.ini:5: done takes titles with words' batonfs check "$WORK/h.md"
}

@test "checking consumes nothing, and no handoff is refused for its shape" {
    echo 'just a line {{x}}' | write_handoff a "$HANDOFFS/loose.md"
    fails_with 'unfilled placeholder' session b 'batonfs check "$HANDOFFS/loose.md"'
    fails_with 'unfilled placeholder' session b 'batonfs check "$LATEST"'
    prints loose.md pending
    contains "$(pick_up b)" 'just a line {{x}}'
}

@test "a file that cannot be checked is an error that says why" {
    fails_with 'cannot read nothing.md: No such file' batonfs check nothing.md
    fails_with 'Is a directory' batonfs check src
    fails_with 'is not text' batonfs check /bin/sh
    run batonfs check
    equal "$status" 2
}
