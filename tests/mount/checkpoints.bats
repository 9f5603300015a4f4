#!/usr/bin/env bats
# .baton/wip-state.json, wip.md and wip.patch, and what becomes of a checkpoint.

load helpers
load repository

# checkpoint SESSION JSON
checkpoint() {
    session "$1" 'echo "$1" >"$BATON/wip-state.json"' "$2"
}

# state SESSION JQ-FILTER
state() {
    view "$1" wip-state.json | jq -rc "$2"
}

# An agent that takes a checkpoint of a changed file, and ends.
leave_work() {
    start_agent "$1"
    echo "$1" >>src/export.ts
    agent "$1" write "$BATON/wip-state.json" "{\"work_id\": \"$1\", \"last_error\": \"JPY fails\"}"
    end_agent "$1"
}

left() {
    pick_up reader | part 'Left uncommitted, with no handoff'
}

@test "the mount fills in the files and the time, and an agent writes the other fields" {
    echo x >>src/export.ts
    prints '["work_id","current_todo","current_todo_status","files_modified","last_error","last_action","checkpoint_time"]' \
        state a keys_unsorted
    checkpoint a '{"work_id": "LED-412", "current_todo": "Round", "current_todo_status": "in_progress",
        "last_error": "boom", "files_modified": ["lie"], "checkpoint_time": "never", "mine": [1]}'
    checkpoint a '{"last_action": "ran the tests", "last_error": null}'
    prints '["LED-412","Round",["src/export.ts"],null,"ran the tests",[1]]' \
        state a '[.work_id, .current_todo, .files_modified, .last_error, .last_action, .mine]'
    matches "$(state a .checkpoint_time)" "$(date +%F)T??:??:??*"
    matches "$(view a wip.md | grep -v '^````')" '# Checkpoint: LED-412
main@*

- Current todo: Round (in_progress)
- Uncommitted: src/export.ts
- Last action: ran the tests'
    remount
    prints LED-412 state a .work_id
}

@test "invalid JSON is refused, at the write where that can be told, and the old state stays" {
    checkpoint a '{"work_id": "kept"}'
    for text in '{bad' 'not json' '[1]' '{"work_id": "x"} more' $'{"work_id": "\xff\xfe bytes"}'; do
        fails_with 'Invalid argument' checkpoint a "$text"
    done
    fails_with 'Invalid argument' session a 'echo "{\"work_id\": " | tee "$BATON/wip-state.json"'
    fails_with 'File too large' session a 'head -c 70000 /dev/zero | tr "\0" " " >"$BATON/wip-state.json"'
    session a ': >"$BATON/wip-state.json"'
    prints kept state a .work_id
}

@test "JSON may arrive in pieces, with a byte order mark, or by a rename" {
    session a 'for piece in "\xef\xbb\xbf{\"a\": tr" "ue, \"work_id\": \"\xc3" "\xa9\"}"; do
        printf "$piece"; done >"$BATON/wip-state.json"'
    prints é state a .work_id
    session a 'jq ".work_id = 7" "$BATON/wip-state.json" >"$WORK/new"; mv "$WORK/new" "$BATON/wip-state.json"'
    prints 7 state a .work_id
}

@test "git apply restores the work at the checkpoint: new, binary and odd files, and no ignored one" {
    commit More 'with space.txt' becomes-link script.sh
    echo '*.o' >.gitignore
    echo unstaged >>src/export.ts
    echo staged >>README.md
    git add README.md
    git mv src/currency.ts src/money.ts
    printf 'no newline' >>'with space.txt'
    mkdir -p new/deep
    head -c 5000 /dev/urandom >new/deep/blob.bin
    printf 'a\r\nb\r\n' >$'new/caf\xc3\xa9 "q".txt'
    : >new/empty
    : >'new/empty too'
    chmod +x script.sh
    ln -sf README.md becomes-link
    ln -s nowhere new/link
    echo secret >build.o
    git init -q nested
    git config diff.noprefix true
    checkpoint a '{}'
    rm -rf build.o nested
    git add -A
    tree=$(git write-tree)
    git reset -q --hard
    view a wip.patch >"$WORK/patch"
    refute grep -q build.o "$WORK/patch"
    git apply "$WORK/patch"
    git add -A
    prints "$tree" git write-tree
}

@test "a file too large for the patch is left out, and the patch says so and still applies" {
    head -c 9M /dev/zero >huge.bin
    echo small >small.txt
    view a wip.patch >"$WORK/patch"
    matches "$(head -n 1 "$WORK/patch")" '# Incomplete.*: 1'
    rm huge.bin small.txt
    git apply "$WORK/patch"
    holds small.txt small
}

@test "a sparse checkout's absent files are not deleted, and an unborn head has its new files" {
    git update-index --skip-worktree README.md
    rm README.md
    prints '[]' state a .files_modified
    git init -q "$HOME/unborn"
    cd "$HOME/unborn"
    echo x >first.c
    prints '["first.c"]' state a .files_modified
}

@test "the next session in that checkout is shown an ended session's checkpoint, and no other" {
    git worktree add -q -b feature "$HOME/feature"
    start_agent one
    agent one write "$BATON/wip-state.json" '{"work_id": "LED-412", "last_error": "JPY fails"}'
    echo 'after the checkpoint' >>src/export.ts
    prints '' left
    kill -KILL "$(<"$WORK/agents/one/pid")"
    eventually is_gone "$(<"$WORK/agents/one/pid")"
    matches "$(left)" 'work_id: LED-412 | claude session *, main@*
- Uncommitted: src/export.ts
- Last error: JPY fails'
    contains "$(view reader wip.patch)" '+after the checkpoint'
    prints '' from "$HOME/feature" left
}

@test "a checkpoint retires when all of its work is committed, whatever is changed afterwards" {
    echo x >>README.md
    leave_work one
    git commit -qm Part README.md
    contains "$(left)" 'work_id: one'
    git commit -qam Rest
    echo again >>src/export.ts
    prints '' left
    matches "$(state reader .work_id)" 'main-*'
}

@test "a checkpoint outlasts a move of its repository" {
    leave_work fresh
    git checkout -q .
    cd
    mv "$APP" moved
    remount
    cd moved
    prints 'work_id: fresh' grep -o '^work_id: [a-z]*' <(left)
    contains "$(view reader wip.patch)" '+fresh'
}

@test "work that was thrown away is said to be in the patch, which stays within reach" {
    leave_work one
    git checkout -q .
    contains "$(left)" 'no longer has these changes. They are in ~/.claude/handoffs/.baton/wip.patch'
    hook_json PostToolUseFailure '{tool_name: "Bash", error: "x"}' | BATONFS_SESSION=reader batonfs hook
    session reader 'git apply "$BATON/wip.patch"'
    prints one tail -n 1 src/export.ts
}

@test "a repository that holds a mount does not take the mounted files for deleted" {
    batonfs unmount
    commit Notes notes/topic.md
    configure memory "add = $APP/notes"
    batonfs mount
    is_mounted "$APP/notes"
    echo x >>README.md
    prints '["README.md"]' state a .files_modified
}

@test "work that a reset, another branch or an unrelated commit passes over keeps its patch" {
    commit Second src/export.ts
    leave_work one
    left
    git stash -q
    git checkout -qb other
    commit Other src/export.ts
    contains "$(left)" 'no longer has these changes'
    git checkout -q main
    commit Unrelated README.md
    contains "$(left)" 'no longer has these changes'
    git reset -q --hard HEAD~2
    contains "$(left)" 'no longer has these changes'
    contains "$(view reader wip.patch)" '+one'
}

@test "a file that is in conflict, or is no longer in the index, is in the patch as it is on disk" {
    git checkout -qb other
    commit Theirs src/export.ts
    git checkout -q main
    commit Ours src/export.ts
    fails_with CONFLICT git merge -q other
    echo resolved >src/export.ts
    git rm -q --cached README.md
    echo more >>README.md
    view a wip.patch >"$WORK/patch"
    git reset -q --hard
    git apply "$WORK/patch"
    holds src/export.ts resolved
    holds README.md $'Add the first files\nmore'
}

@test "files with secrets are left out of the patch and of the store, and the patch names them" {
    token="ghp_""Zq81LmWv03XbTn5Kc7RdYe29FsHu64JaPo0G"
    echo 'PORT=words-of-the-env-file' >.env
    echo 'PORT=' >.env.example
    echo "const key = '$token'" >>src/export.ts
    echo "$token" | iconv -t UTF-16 >$'odd\n--- a\nname.txt'
    echo harmless >>README.md
    checkpoint a '{}'
    view a wip.patch >"$WORK/patch"
    prints '# Incomplete. Files left out: 3
# Left out, as it may hold a secret: ".env"
# Left out, as it may hold a secret: "odd\n--- a\nname.txt"
# Left out, as it may hold a secret: "src/export.ts"' grep '^#' "$WORK/patch"
    cat "$HOME"/.local/share/batonfs/store.db* | tr -d '\0' >"$WORK/stored"
    grep -qa +harmless "$WORK/stored"
    refute grep -qaE "$token|words-of" "$WORK/stored"
    git reset -q --hard
    git clean -qf
    git apply "$WORK/patch"
    prints $' M README.md\n?? .env.example' git status --porcelain
}

@test "a folder that became a file, and more files than one git command takes, are in the patch" {
    rm -r src
    echo file >src
    mkdir many
    for i in {1..600}; do echo "$i" >"many/$i"; done
    echo unreadable >many/locked
    chmod 0 many/locked
    view a wip.patch >"$WORK/patch"
    has_text "$WORK/patch" 'unreadable: "many/locked"'
    rm -f many/locked
    git add -A
    tree=$(git write-tree)
    git reset -q --hard
    git apply --index "$WORK/patch"
    prints "$tree" git write-tree
}
