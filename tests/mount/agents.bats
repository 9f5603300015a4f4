#!/usr/bin/env bats
# Agent sessions, played by the stand-in in the file `client`.

load helpers

setup() {
    new_home
    batonfs mount
    make_repo ledger
    cd ledger || return
}

@test "an agent's Write hands off to the next agent's import" {
    start_agent first
    agent first write "$LATEST" $'# Fix login\nthe body\n'
    end_agent first
    matches "$(ls -A "$HANDOFFS")" '????-??-??_??????_fix-login.md'

    start_agent second
    contains "$(agent second import "$LATEST")" 'the body'
    prints '' pending
    contains "$(agent second import "$LATEST")" 'the body'
}

@test "an agent's shell commands are one session, though each has a POSIX session of its own" {
    start_agent one
    agent one bash 'printf "# Login\nfirst\n" >"$LATEST"'
    agent one bash 'printf "# Login\nsecond\n" >"$LATEST"'
    holds "$HANDOFFS/$(pending)" $'# Login\nsecond'
}

@test "BATONFS_SESSION outranks the agent that started the command" {
    start_agent one
    agent one bash 'echo "# Task" >"$LATEST"'
    agent one bash 'BATONFS_SESSION=job cat "$LATEST"'
    prints '' pending
}

@test "an agent's project is its own directory, wherever its shell has gone" {
    make_repo ../storefront
    start_agent one
    agent one bash 'cd ../storefront; printf "# Task\nthe body\n" >"$LATEST"'
    lacks "$(cd ../storefront && pick_up b)" 'the body'
    contains "$(pick_up c)" 'the body'
}

@test "the Read tool consumes by name, and the template's mv then succeeds" {
    session a 'echo body >"$HANDOFFS/x.md"'
    start_agent one
    prints body agent one read "$HANDOFFS/x.md"
    prints x_done.md consumed
    agent one bash 'mv "$HANDOFFS/x.md" "$HANDOFFS/x_done.md"'
    prints x_done.md ls "$HANDOFFS"
}

@test "a handoff written after an agent began is shown to it and stays pending" {
    start_agent one
    hand_off a Task 'the body'
    contains "$(agent one read "$LATEST")" 'the body'
    agent one bash 'cat "$LATEST" "$HANDOFFS"/*.md'
    prints 1 count pending
}

@test "agents that finish together do not take each other's handoffs" {
    for name in one two three; do start_agent $name; done
    for name in one two three; do
        agent $name read "$LATEST"
        agent $name write "$LATEST" "# Work of $name"
    done
    prints 3 count pending
}

@test "the approval dialog's look and Write's read of its target consume nothing" {
    hand_off a Task 'the body'
    start_agent one
    agent one preview "$LATEST"
    agent one write "$LATEST" '# Mine'
    prints 2 count pending
}

@test "after writing latest.md an agent reads back its own bytes, and its children the aggregate" {
    start_agent one
    hand_off a Theirs 'their body'
    agent one write "$LATEST" $'# Mine\nmy body'
    prints $'# Mine\nmy body' agent one read "$LATEST"
    matches "$(agent one bash 'cat "$LATEST"')" '*my body*their body*'
}

@test "the mtime of latest.md stands still for an agent, and moves for a terminal" {
    session a 'echo old >"$HANDOFFS/old.md"; touch -d "1 hour ago" "$HANDOFFS/old.md"'
    start_agent one
    first=$(agent one bash 'stat -c %y "$LATEST"')
    session a 'echo new >"$HANDOFFS/new.md"'
    prints "$first" agent one bash 'stat -c %y "$LATEST"'
    prints "$(stat -c %y "$HANDOFFS/new.md")" stat -c %y "$LATEST"
}

@test "after /clear, the same process is given what it wrote before" {
    start_agent one
    agent one write "$LATEST" $'# Task\nthe body\n'
    agent one clear
    contains "$(agent one import "$LATEST")" 'the body'
    agent one write "$LATEST" $'# Task\nthe sequel\n'
    prints 1 count grep -l 'the body' "$HANDOFFS"/*.md
}

@test "a handoff comes back when its reader ends, unless that has committed to its files" {
    hand_off a Login 'the body, about auth.c'
    for file in README.md auth.c; do
        start_agent "$file"
        contains "$(agent "$file" import "$LATEST")" 'the body'
        lacks "$(pick_up b)" 'the body'
        agent "$file" bash "echo work >$file; git add $file; git commit -qm Work"
        end_agent "$file"
    done
    prints 'No pending handoffs for ledger (main).' pick_up c
}

@test "a Codex thread is one session across its commands" {
    cp /bin/bash "$WORK/codex"
    CODEX_THREAD_ID=thread-1 "$WORK/codex" -ec '
        for step in first second; do
            setsid --wait sh -c "printf \"# Login\n$step\n\" >$LATEST"
        done; exit'
    holds "$HANDOFFS/$(pending)" $'# Login\nsecond'
}

@test "the rest of a caller's environment is not stored" {
    SOME_TOKEN=do-not-keep-this hand_off a Task
    batonfs unmount
    refute grep -r do-not-keep-this "$HOME"
}
