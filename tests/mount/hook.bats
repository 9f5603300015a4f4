#!/usr/bin/env bats
# The hook, with payloads of the forms that tests/client/hooks.test.mjs sees from the client.

load helpers
load repository

edit() {
    echo edited >>"$1"
    hook PostToolUse "{tool_name: \"Edit\", tool_input: {file_path: \"$PWD/$1\"}}"
}

restarted() {
    hook SessionStart "{source: \"${1:-compact}\"}"
}

# is_silent COMMAND...: it succeeds, and prints nothing, not even an error.
is_silent() {
    exits 0 "$@"
    same_text "$output" ''
}

todo_write() {
    hook PostToolUse "{tool_name: \"TodoWrite\", tool_input: {todos: [$1]}}"
}

@test "after a compaction it prints the todos, the files, the last edit and the last error" {
    prints '' todo_write '{content: "Read", status: "completed"}, {content: "Parse", status: "in_progress"},
        {content: "Ship", status: "pending"}, {content: "Test", status: "in_progress"}'
    prints '' edit src/export.ts
    prints '' edit new.c
    prints '' hook PostToolUse "{tool_name: \"Write\", tool_input: {file_path: \"$WORK/scratch\"}}"
    prints '' hook PostToolUseFailure '{tool_name: "Bash", tool_input: {command: "make test"},
        error: "Exit code 2\nJPY: 100, expected 101"}'
    prints '' hook PostToolUseFailure '{tool_name: "Bash", error: "Interrupted", is_interrupt: true}'
    prints '' hook PreCompact '{trigger: "auto"}'
    equal "$(restarted | tail -n +4)" '- Current todo: Parse; Test (in_progress)
- Uncommitted: src/export.ts, new.c (new)
- Last action: Edit new.c
- Last error: make test: Exit code 2
    JPY: 100, expected 101

## Todos
- [ ] (in progress) Parse
- [ ] (in progress) Test
- [ ] Ship
- [x] Read'
}

@test "tasks are followed one change at a time, and outlast a commit and a handoff" {
    for task in 1 2 3; do
        hook PostToolUse "{tool_name: \"TaskCreate\", tool_input: {subject: \"Task $task\"},
            tool_response: {task: {id: \"$task\"}}}"
    done
    edit README.md
    hook PreCompact
    commit Done
    restarted
    for change in '"1", status: "deleted"' '"3", status: "in_progress", subject: "Renamed"' '"9"'; do
        hook PostToolUse "{tool_name: \"TaskUpdate\", tool_input: {taskId: $change}}"
    done
    equal "$(restarted | tail -n +4)" '- Current todo: Renamed (in_progress)

## Todos
- [ ] (in progress) Renamed
- [ ] Task 2'
}

@test "it prints for the same session by compact or resume, and for no other start" {
    prints '' restarted
    edit README.md
    contains "$(restarted resume)" README.md
    for source in startup clear fork; do prints '' restarted $source; done
    prints '' hook SessionStart '{source: "resume", session_id: "two"}'
}

@test "the checkpoint is of the worktree before the compaction, and wip.md keeps the summary" {
    edit README.md
    hook PreCompact
    prints '' hook PostCompact '{compact_summary: "We chose semicolons."}'
    echo later >later.c
    has_text "$BATON/wip.md" $'## Summary at the last compaction\nWe chose semicolons.'
    has_text "$BATON/wip.patch" +edited
    refute grep later.c "$BATON/wip.patch" "$BATON/wip.md"
}

@test "what it prints stays under 10,000 characters, with both ends of a long error" {
    mkdir many
    (cd many && touch "$(printf 'x%.0s' {1..200})"{1..300})
    hook PostToolUse '{tool_name: "TodoWrite", tool_input: {todos:
        [range(500) | {content: ("語" * 1000), status: "in_progress"}]}}'
    hook PostToolUseFailure '{tool_name: "Bash", tool_input: {command: ("c" * 9000)},
        error: ("first\n" + ("noise\n" * 400000) + "last")}'
    hook PreCompact
    hook PostCompact '{compact_summary: ("s" * 2000000)}'
    restarted resume >"$WORK/printed"
    (($(wc -c <"$WORK/printed") < 10000))
    iconv -f UTF-8 <"$WORK/printed" >/dev/null
    grep -E ': first$' "$WORK/printed"
    grep -E '^ +last$' "$WORK/printed"
    grep -E ' and 29[0-9] more$' "$WORK/printed"
}

@test "an event with half a character is ignored, and an error with escapes is kept" {
    fail_with() {
        printf '{"session_id": "one", "hook_event_name": "PostToolUseFailure", "tool_name": "Bash",
            "error": "%s"}\n' "$1" | batonfs hook
    }
    fail_with '\ud83d\ude00 C:\\ud83d \u001b[31m red \u0000'
    fail_with 'cut \ud83d'
    contains "$(restarted)" 'Bash: 😀 C:\ud83d \x1b[31m red'
}

@test "a session's end leaves its work to the next, unless it only looked or has handed off" {
    left() { pick_up reader | part 'Left uncommitted, with no handoff'; }
    # finish AGENT: the hook runs as the client's child, with the client's id.
    finish() {
        agent "$1" bash "echo '$(hook_json SessionEnd)' | sed s/one/\$CLAUDE_CODE_SESSION_ID/ | batonfs hook"
    }
    echo before >>README.md
    start_agent looker
    finish looker
    start_agent tidy
    echo handed >>README.md
    agent tidy write "$LATEST" '# Handed off'
    finish tidy
    prints '' left
    start_agent worker
    agent worker bash 'echo by sed >>src/export.ts'
    finish worker
    contains "$(left)" 'Uncommitted: README.md, src/export.ts'
}

@test "it exits 0 in silence on what it does not understand" {
    for input in '' 'not json' '[]' '{}' '{"hook_event_name": 7}' '{"hook_event_name": "Stop"}' \
        '{"hook_event_name": "PostToolUse", "tool_name": "TodoWrite", "tool_input": {"todos": [1, null]}}' \
        '{"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": [], "cwd": "/none"}'; do
        is_silent batonfs hook <<<"$input"
        is_silent batonfs-hook <<<"$input"
    done
    head -c 1M /dev/urandom >"$WORK/noise"
    is_silent batonfs hook <"$WORK/noise"
    equal "$(batonfs hook 2>&1 <&-; echo $?)" 0
    equal "$(batonfs-hook 2>&1 <&-; echo $?)" 0
}

@test "batonfs-hook says what batonfs hook does, without the libraries that are slow to load" {
    edit README.md
    said=$(hook_json SessionStart '{source: "resume"}' | batonfs hook)
    contains "$said" README.md
    prints "$said" restarted resume
    refute grep -E 'git2|sqlite|fuse' <<<"$(ldd "$(command -v batonfs-hook)")"
}

@test "it exits 0 in silence when the mount is down or stopped, and makes nothing" {
    edit README.md
    server=$(status_of .server_pid)
    kill -STOP "$server"
    is_silent restarted
    kill -CONT "$server"
    batonfs unmount
    is_silent restarted
    HOME=$WORK/nobody is_silent restarted
    [[ ! -e $WORK/nobody ]]
    is_silent env -u HOME batonfs hook <<<"$(hook_json PreCompact)"
    is_silent env -u HOME batonfs-hook <<<"$(hook_json PreCompact)"
}
