#!/usr/bin/env bats
# Recall where it needs git or a server. tests/unit/recall has its rules.

load helpers
load repository

# told EVENT JQ-OBJECT: what the model is given.
told() {
    hook "$@" | jq -r .hookSpecificOutput.additionalContext
}

on_prompt() {
    told UserPromptSubmit "{prompt: $1}"
}

on_read() {
    told PostToolUse "{tool_name: \"Read\", tool_input: {file_path: \"$PWD/$1\"}}"
}

remember() {
    printf -- '---\ndescription: A note\n---\n%s\n' "$2" >"$BATON/memory/$1"
}

@test "a last name alone names a file only if no other has it" {
    commit 'Add a namesake' test/export.ts
    remember rows.md 'export.ts streams its rows.'
    remember yen.md 'currency.ts knows that the yen has no cents.'
    prints '' on_read src/export.ts
    contains "$(on_read src/currency.ts)" 'the yen has no cents'
}

@test "a note comes with what became of its files, and once, also across a restart" {
    remember yen.md 'The yen has no cents: see the exponent in src/currency.ts.'
    git mv src/currency.ts src/money.ts
    commit 'Rename it'
    contains "$(on_prompt '"What is the exponent of the yen?"')" \
        'yen.md (under a day old; src/currency.ts is now src/money.ts):'
    remount
    prints '' on_prompt '"What is the exponent of the yen?"'
}

@test "a note on the file that is read tells of the others that it names" {
    remember rows.md 'src/export.ts streams the rows that src/currency.ts rounds.'
    git mv src/currency.ts src/money.ts
    commit 'Rename it'
    contains "$(on_read src/export.ts)" 'src/currency.ts is now src/money.ts'
}

@test "the request at the end of a huge paste is heard, unless recall is off" {
    local prompt='("a line of some log\n" * 5000 + "What is the exponent of the yen?")'

    remember yen.md 'The exponent of the yen is 0.'
    contains "$(on_prompt "$prompt")" 'yen is 0'
    prints '' hook SessionStart '{source: "compact"}'
    configure memory 'recall = off'
    remount
    prints '' on_prompt "$prompt"
}
