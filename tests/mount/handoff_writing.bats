#!/usr/bin/env bats
# What a write to latest.md, or to a handoff's own name, does.

load helpers

setup() {
    new_home
    batonfs mount
}

@test "a write to latest.md is stored byte for byte" {
    printf '# Odd bytes\r\n\xff\xfe\n---\nno final newline' >"$WORK/text"
    session a 'cat "$WORK/text" >"$LATEST"'
    cmp "$WORK/text" "$HANDOFFS/$(pending)"
}

@test "the same title replaces the session's handoff, dates aside, and a new title starts one" {
    hand_off a 'Login 2026-03-14 09:30' first
    hand_off a 'Login 2026-03-15 17:45' second
    prints 1 count pending
    has_text "$HANDOFFS/$(pending)" second
    hand_off a Billing third
    prints 2 count pending
}

@test "one session's write never replaces another's" {
    hand_off a Login 'from a'
    hand_off b Login 'from b'
    matches "$(pick_up c)" '*from b*from a*'
}

@test "a write after the handoff was consumed starts a new one" {
    hand_off a Login first
    pick_up b
    hand_off a Login second
    has_text "$HANDOFFS/$(consumed)" first
    has_text "$HANDOFFS/$(pending)" second
}

@test ">> extends the session's newest handoff" {
    hand_off a Login first
    hand_off b Other theirs
    session a 'echo second >>"$LATEST"'
    holds "$HANDOFFS"/*_login.md $'# Login\nfirst\nsecond'
    holds "$HANDOFFS"/*_other.md $'# Other\ntheirs'
}

@test "a title cannot name a file outside the folder" {
    hand_off a '../../escape/x'
    prints 1 count pending
    lacks "$(pending)" /
}

@test "latest.md in a subfolder writes the handoff there" {
    session a 'mkdir "$HANDOFFS/app"; echo "# Task" >"$HANDOFFS/app/latest.md"'
    matches "$(pending)" 'app/*_task.md'
}

@test "writing back what was read keeps only what the writer added" {
    hand_off a Theirs 'their body'
    session b 'cat "$LATEST" >"$WORK/read"
               { printf "# Mine\nmy body\n\n"; cat "$WORK/read"; } >"$LATEST"'
    holds "$HANDOFFS/$(pending)" $'# Mine\nmy body'
}

@test "an empty write, a symlink to a handoff and rm all succeed and change nothing" {
    session a 'echo "# Task" >"$HANDOFFS/task.md"'
    before=$(describe_tree "$HANDOFFS")
    session a 'cd "$HANDOFFS"; : >latest.md; ln -sf task.md latest.md; rm latest.md'
    prints "$before" describe_tree "$HANDOFFS"
    contains "$(pick_up b)" '# Task'
}

@test "a removed latest.md is absent only for that session, and only for a moment" {
    session a 'rm "$LATEST"; test ! -e "$LATEST"'
    session b 'test -f "$LATEST"'
    eventually session a 'test -f "$LATEST"'
}

@test "a handoff renamed onto latest.md stays pending under a generated name" {
    session a 'cd "$HANDOFFS"; echo "# Draft" >x.md; mv x.md latest.md'
    matches "$(pending)" '????-??-??_??????_draft.md'
}

@test "a copy of the aggregate under another name is not a handoff" {
    hand_off a Task 'the body'
    session b 'cp "$LATEST" "$HANDOFFS/backup.md"'
    prints 1 grep -c 'the body' <(pick_up c)
    [[ -f $HANDOFFS/backup.md ]]
}

@test "another session's pending text that a write displaces stays pending" {
    session a 'echo "from a" >"$HANDOFFS/HANDOFF.md"'
    session b 'echo "from b" >"$HANDOFFS/HANDOFF.md"'
    holds "$HANDOFFS/HANDOFF.md" 'from b'
    holds "$HANDOFFS/HANDOFF-2.md" 'from a'
}

@test "the author's rewrite, an append, and a write to a consumed name all happen in place" {
    session a 'cd "$HANDOFFS"; echo draft >x.md; echo final >x.md; echo old >y_done.md'
    session b 'cd "$HANDOFFS"; echo more >>x.md; echo new >y_done.md'
    holds "$HANDOFFS/x.md" $'final\nmore'
    holds "$HANDOFFS/y_done.md" new
    prints 2 count ls "$HANDOFFS"
}

@test "a person's edit of another session's handoff changes it in place" {
    session a 'echo "fix teh bug" >"$HANDOFFS/x.md"'
    terminal 'sed -i s/teh/the/ "$HANDOFFS/x.md"'
    prints x.md ls -A "$HANDOFFS"
    holds "$HANDOFFS/x.md" 'fix the bug'
}
