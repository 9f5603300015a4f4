#!/usr/bin/env bats
# .baton/claims.md, and the hook that enforces it.

load helpers
load repository

claim() {
    add "$1" claims.md "$2"
}

# busy SESSION CLAIM
busy() {
    fails_with 'Device or resource busy' claim "$@"
}

held() {
    view reader claims.md | sed -n 's/^- \(.*\) since .*/\1/p'
}

# guard SESSION FILE: why an edit of it is refused, if it is.
guard() {
    hook_json PreToolUse "{tool_name: \"Edit\", tool_input: {file_path: \"$2\"}}" |
        BATONFS_SESSION=$1 batonfs hook |
        jq -r '.hookSpecificOutput | select(.permissionDecision == "deny") | .permissionDecisionReason'
}

@test "16 sessions race for one claim, and one wins" {
    at_once 16 'if echo src/auth.c >>"$BATON/claims.md"; then touch "$WORK/won.s$1"; fi'
    winners=("$WORK"/won.*)
    equal "${#winners[@]}" 1
    prints "src/auth.c | held by ${winners[0]##*.}" held
}

@test "a path, a folder or a glob fails at the write where it overlaps another owner's" {
    claim a src/auth.c
    claim a docs/
    claim a 'tests/**/*_test.c'
    for overlap in ./src/auth.c "$APP/src/auth.c" src 'src/*.c' '**/auth.?' 'src/{db,auth}.[ch]' . \
        docs docs/a/b.md '*/index.md' tests/unit/x_test.c tests/unit/; do
        busy b "$overlap"
    done
    for apart in src/auth.h src/auth.cc 'src/*.h' docs2 tests/unit/x.c '*.md' 'a file.txt'; do
        claim b "$apart"
    done
    claim a src/auth.c
    prints 10 count held
}

@test "a write of several lines takes all or none, with or without a last line end" {
    claim a b.c
    fails_with 'Device or resource busy' session b 'cat >>"$BATON/claims.md"' <<<$'a.c\nb.c'
    fails_with 'Device or resource busy' session b 'printf b.c >>"$BATON/claims.md"'
    prints 'b.c | held by a' held
}

@test "names tell apart the subagents of one session, and each can release its own" {
    claim a 'src/auth.c @ann'
    busy a 'src/auth.c @bob'
    busy b 'src/auth.c @ann'
    claim a 'packages/@app/x.ts @bob'
    claim a 'src/ @ann'
    prints $'src/auth.c @ann | held by a\npackages/@app/x.ts @bob | held by a\nsrc/ @ann | held by a' held
    claim b 'release @ann'
    prints 3 count held
    claim a 'release @ann'
    prints 'packages/@app/x.ts @bob | held by a' held
}

@test "emptying the file releases the session's claims, and nobody else's" {
    claim a 'a.c @ann'
    claim a b.c
    claim b c.c
    session a ': >"$BATON/claims.md"'
    claim c a.c
    prints $'c.c | held by b\na.c | held by c' held
}

@test "a file tool can add and remove lines, and what it leaves of others' stays theirs" {
    start_agent one
    agent one bash 'printf "a.c\nb.c\n" >>"$BATON/claims.md"'
    claim b c.c
    agent one write "$BATON/claims.md" "$(agent one read "$BATON/claims.md" | grep -v 'a\.c')"$'\nd.c\n'
    equal "$(held | cut -d' ' -f1,5 | paste -sd,)" 'b.c claude,c.c b,d.c claude'
    fails_with 'Device or resource busy' agent one write "$BATON/claims.md" c.c
    prints 3 count held
}

@test "a session's end releases its claims: an agent's, a terminal's, and a named one's by the hook" {
    start_agent one
    agent one bash 'echo a.c >>"$BATON/claims.md"'
    busy b a.c
    agent one clear
    agent one bash 'echo b.c >>"$BATON/claims.md"'
    claim b a.c
    end_agent one
    claim b b.c
    terminal 'echo c.c >>"$BATON/claims.md"'
    claim b c.c
    hook_json SessionEnd | BATONFS_SESSION=b batonfs hook
    prints '' held
}

@test "two idle hours release them, and any request puts that off" {
    idle() {
        batonfs unmount
        sqlite3 "$HOME/.local/share/batonfs/store.db" "UPDATE claim SET active = active - $1 * 60e9"
        batonfs mount
    }
    claim a a.c
    claim b b.c
    idle 119
    prints 2 count held
    session a 'ls "$HANDOFFS"'
    idle 2
    session b 'ls "$HANDOFFS"'
    prints 'a.c | held by a' held
}

@test "claims survive a killed server, and are in no plain copy" {
    start_agent one
    agent one bash 'echo src/auth.c >>"$BATON/claims.md"'
    kill -KILL "$(status_of .server_pid)"
    eventually has_text "$BATON/claims.md" src/auth.c
    busy b src/auth.c
    batonfs unmount
    refute grep -r src/auth.c "$HOME/.claude"
}

@test "each checkout has its own, even a worktree that lies within another" {
    git worktree add -q -b feature .claude/worktrees/feature
    claim a '**/*.c'
    cd .claude/worktrees/feature
    claim b src/auth.c
    prints '' guard b "$PWD/src/auth.c"
    contains "$(guard b "$APP/src/auth.c")" 'held by a'
}

@test "the hook refuses an edit of another session's file, by any path to it, and names the owner" {
    claim a 'src/*.ts @ann'
    claim a 'app/[id]/page.tsx'
    ln -s src/export.ts link.ts
    matches "$(guard b "$APP/src/export.ts")" \
        $'src/export.ts is claimed by another session. Leave it to its owner:\n- src/\*.ts @ann | held by a since *'
    for file in "$APP/link.ts" "$APP/x/../src/new.ts" src/export.ts "$APP/app/[id]/page.tsx"; do
        contains "$(guard b "$file")" 'held by a'
    done
    prints '' guard a "$APP/src/export.ts"
    prints '' guard b "$APP/README.md"
    prints '' hook PreToolUse "{tool_name: \"Read\", tool_input: {file_path: \"$APP/src/export.ts\"}}"
}

@test "a path outside the checkout, or none, is refused" {
    for line in ../other/a.c /etc/passwd \~/a.c @ann; do
        fails_with 'Invalid argument' claim a "$line"
    done
    fails_with 'Argument list too long' claim a "$(printf '{a,b}%.0s' {1..30})"
    prints '' held
}

@test "a line may have several paths or a remark, and one that is unclear is refused" {
    claim a 'src/a.c src/b.c @x'
    claim a 'src/c.c, src/d.c'
    claim a 'src/e.c  # fixing'
    claim a 'docs/My Notes.md'
    for path in src/{a,b,c,d,e}.c 'docs/My Notes.md'; do busy b "$path"; done
    for unclear in 'src/f.c @auth refactoring' '@bob src/f.c' 'src/f.c for now' release; do
        fails_with 'Invalid argument' claim a "$unclear"
    done
    claim a 'release src/a.c'
    claim b src/a.c
    busy b src/b.c
}
