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

@test "a write of several lines takes all or none, with or without a last line end" {
    claim a b.c
    fails_with 'Device or resource busy' session b 'cat >>"$BATON/claims.md"' <<<$'a.c\nb.c'
    fails_with 'Device or resource busy' session b 'printf b.c >>"$BATON/claims.md"'
    prints 'b.c | held by a' held
}

@test "emptying the file releases the session's claims, and nobody else's" {
    claim a 'a.c @ann'
    claim a b.c
    claim b c.c
    session a ': >"$BATON/claims.md"'
    claim c a.c
    prints $'c.c | held by b\na.c | held by c' held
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
