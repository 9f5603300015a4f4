#!/usr/bin/env bats
# .baton/draft.md, list.md and changelog.md.

load helpers
load repository

# section TITLE <DRAFT: its lines, without the placeholders.
section() {
    awk -v title="## $1" '/^## / { on = $0 == title; next } on && NF && !/\{\{/'
}

@test "the draft has the place, the time, the session's commits and the uncommitted files" {
    commit 'Before the session'
    start_agent one
    agent one import "$LATEST"
    commit 'Stream the rows' src/export.ts
    commit 'Quote fields' src/export.ts
    echo '*.o' >.git/info/exclude
    touch build.o 'new file.c'
    echo x >>README.md
    rm src/currency.ts
    agent one read "$BATON/draft.md" >"$WORK/draft"
    has_text "$WORK/draft" "- **Project:** app
- **Directory:** $APP
- **Branch:** main@$(short)
- **Time:** $(date +%F) "
    prints "- $(short) Quote fields"$'\n'"- $(short HEAD~) Stream the rows" section Completed <"$WORK/draft"
    prints '- Uncommitted: README.md, src/currency.ts (deleted), new file.c (new)' \
        section 'In progress' <"$WORK/draft"
}

@test "a copy of the draft can be filled in, and then passes the check as the seven-section shape" {
    cp "$BATON/draft.md" "$WORK/h.md"
    fails_with 'unfilled placeholder' batonfs check "$WORK/h.md"
    [[ -w $WORK/h.md ]]
    sed -i 's/{{.*}}/Filled/' "$WORK/h.md"
    batonfs check "$WORK/h.md"
    equal "$(batonfs check --json "$WORK/h.md" | jq -r '.shape, .reviewed')" $'seven-section\n'"$(date +%F)"
}

@test "the draft carries the unfinished steps and questions of what this session consumed" {
    write_handoff a <<'END'
# Export
## Next steps
1. [x] Write the header
2. [ ] Stream the rows
3. Quote fields
   that hold commas
[DECISION] No BOM
## Blockers
None.
## Open questions
- Which delimiter?
END
    pick_up b
    hand_off c Later $'## Next\nNot consumed by b'
    view b draft.md >"$WORK/draft"
    prints $'- [ ] Stream the rows\n- Quote fields that hold commas' section 'Next steps' <"$WORK/draft"
    prints '- Which delimiter?' section 'Open questions' <"$WORK/draft"
    prints '' section Blocked <"$WORK/draft"
    lacks "$(view c draft.md)" 'Stream the rows'
}

@test "the list numbers this project's handoffs, newest first, and consumes nothing" {
    hand_off a 'First one'
    pick_up b
    printf '**Label:** auth\n\n# Second one\n' | write_handoff b
    printf 'No title here\n' | write_handoff c "$HANDOFFS/third.md"
    make_repo "$HOME/shop"
    (cd "$HOME/shop" && hand_off d 'Other project')
    equal "$(view e list.md | sed -E 's/[0-9-]{10}[ _][0-9:]{5,6}/TIME/g')" '# Handoffs of app
Files are in ~/.claude/handoffs. This list consumes nothing.

1. TIME | c | pending | No title here | third.md
2. TIME | auth | pending | Second one | TIME_second-one.md
3. TIME | a | closed | First one | TIME_first-one_done.md'
    prints 3 count pending
}

@test "the changelog has an entry for each handoff, with what it did, decided and committed" {
    pick_up a
    commit 'Add the header'
    first=$(short)
    hand_off a Header $'## Done\n- The header row\n## Decisions\n- No BOM\n## Next\n- Rows'
    commit 'By a person, between sessions'
    pick_up b
    commit 'Stream the rows'
    view b draft.md | sed 's/{{title}}/Rows/; s/{{what is finished.*/All rows/' | write_handoff b
    prints "# Changelog of app

## $(date +%F) Rows

### Done

- All rows

### Commits

- $(short) Stream the rows

## $(date +%F) Header

### Done

- The header row

### Decided

- No BOM

### Commits

- $first Add the header" view c changelog.md
}

@test "a script that read nothing has the commits since the handoff before, each in one entry" {
    hand_off a One
    commit 'Second work'
    hand_off b Two
    commit 'Third work'
    hand_off b Three
    equal "$(view c changelog.md | sed -nE 's/^(## [0-9-]+|- [0-9a-f]+) //p' | paste -sd,)" \
        'Three,Third work,Two,Second work,One'
}

@test "with no handoffs each says so in a line, in a memory mount too, and in no project" {
    prints 'No handoffs for app.' view a list.md
    prints 'No handoffs for app.' view a changelog.md
    prints 'No open questions for app.' view a questions.md
    hand_off a Seen
    mount_with_memory
    has_text "$MEMORY/.baton/list.md" '| Seen |'
    cd /
    cat "$BATON"/*.md "$BATON"/wip* >"$WORK/all"
    has_text "$WORK/all" 'No handoffs for this session (no project).'
}

@test "each view's size is that of its text" {
    hand_off a Sized $'## Questions\n- Why src/export.ts?'
    commit One src/export.ts
    echo x >>README.md
    for file in "$BATON"/*.md "$BATON"/wip-state.json "$BATON/wip.patch"; do
        equal "$(stat -c %s "$file") $file" "$(head -c 1M "$file" | wc -c) $file"
    done
}

@test "steps and decisions may be subheadings or the rows of a table" {
    write_handoff a <<'HANDOFF'
# Billing
## Next Steps
In priority order:
- Files: move to src/
### 2. Write the migration
Needs care.
### 3. Deploy
```sh
make deploy
```
### Later
- Tidy up
## Decisions
| Decision | Why |
|---|---|
| Use cents | No rounding |
HANDOFF
    pick_up b
    prints $'- Files: move to src/\n- Write the migration: Needs care.\n- Deploy\n- Tidy up' \
        section 'Next steps' < <(view b draft.md)
    has_text "$BATON/decisions.md" '- Use cents; No rounding (handoff'
}
