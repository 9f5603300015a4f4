#!/usr/bin/env bats
# Callers with mounts and pids of their own, and places from which mounting is refused.

load helpers

setup() {
    new_home
    make_repo "$HOME/app"
    make_repo "$HOME/unrelated"
    # What the lines of docs/containers.md ask of a container's engine.
    BINDS=(--bind "$HOME/.claude" /home/dev/.claude --bind "$HOME/app" /workspaces/app)
}

# contained COMMAND...: in /workspaces/app, with another home and nothing of ours but $BINDS.
contained() {
    ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 bwrap --unshare-pid --new-session --proc /proc \
        --dev /dev --ro-bind /usr /usr --ro-bind /etc /etc --symlink usr/bin /bin \
        --symlink usr/lib /lib --symlink usr/lib64 /lib64 --bind "$WORK" "$WORK" \
        --ro-bind "$SOURCE_DIR" "$SOURCE_DIR" --setenv HOME /home/dev \
        --setenv LATEST /home/dev/.claude/handoffs/latest.md \
        "${BINDS[@]}" --chdir /workspaces/app "$@"
}

# As start_agent. Every such agent has the same pid, as it knows it.
start_contained_agent() {
    mkdir -p "$WORK/agents/$1"
    mkfifo "$WORK/agents/$1"/{request,reply}
    contained "$SOURCE_DIR/tests/mount/client" "$WORK/agents/$1" </dev/null 3>&- &
    prints 2 agent "$1" pid
}

@test "an agent in a container is in the project that was bound into it" {
    batonfs mount
    from "$HOME/app" hand_off a 'Fix login' 'from the host'
    from "$HOME/unrelated" hand_off a 'Other work' 'not for the container'
    start_contained_agent one
    got=$(agent one bash 'cat "$LATEST"')
    contains "$got" 'from the host'
    lacks "$got" 'not for the container'
    prints 1 status_of '.projects[] | select(.name == "app") | .live'

    agent one bash 'cd /; printf "# Add search\nfrom the container\n" >"$LATEST"'
    contains "$(agent one bash 'cat "$LATEST"')" 'yours, waiting'
    lacks "$(from "$HOME/unrelated" pick_up b)" 'from the container'
    agent one clear
    got=$(agent one bash 'cat "$LATEST"')
    contains "$got" 'from the container'
    lacks "$got" 'yours, waiting'
    agent one exit
}

@test "the parts of a monorepo stay apart for an agent in a container" {
    mkdir "$HOME"/app/{api,web}
    batonfs mount
    from "$HOME/app/api" hand_off a 'Fix login' 'for the api'
    from "$HOME/app/web" hand_off b 'Add search' 'for the web'
    BINDS=("${BINDS[@]:0:3}" --bind "$HOME/app/api" /workspaces/app)
    start_contained_agent one
    got=$(agent one import /home/dev/.claude/handoffs/latest.md)
    contains "$got" 'for the api'
    lacks "$got" 'for the web'
    agent one exit
}

@test "a clone that only the container has is its remote's project, whatever is at its path here" {
    batonfs mount
    git -C "$HOME/app" remote add origin git@example.org:team/app.git
    BINDS=("${BINDS[@]:0:3}" --dir /workspaces/app)
    contained bash -ec 'git init -q "$1" && cd "$1"
        git remote add origin https://example.org/team/app
        printf "# Add search\nfrom the container\n" >"$LATEST"' - "$HOME/unrelated"
    lacks "$(from "$HOME/unrelated" pick_up a)" 'from the container'
    contains "$(from "$HOME/app" pick_up b)" 'from the container'
}

@test "a hook that is missing in the container is silent, and one that is there guards claims" {
    batonfs setup --hooks --login none
    line=$(jq -r '.hooks.PreToolUse[0].hooks[0].command' "$HOME/.claude/settings.json")
    from "$HOME/app" session other 'echo README.md >>"$HANDOFFS/.baton/claims.md"'
    edit='{"hook_event_name": "PreToolUse", "session_id": "s", "cwd": "/workspaces/app",
           "tool_name": "Edit", "tool_input": {"file_path": "/workspaces/app/README.md"}}'
    exits 0 contained sh -c "$line" <<<"$edit"
    same_text "$output" ''

    BINDS+=(--ro-bind /run/sandbox/bin /run/sandbox/bin
        --bind "$HOME/.local/share/batonfs" /home/dev/.local/share/batonfs)
    contains "$(contained sh -c "$line" <<<"$edit")" deny
}

# in_namespace COMMAND...: in the one that $HOLDER keeps, whose mounts are older than the server's.
in_namespace() {
    nsenter --target "$HOLDER" --user --mount --preserve-credentials --wd="$HOME" "$@"
}

# is_told_the_truth CAUSE SHELL...
is_told_the_truth() {
    exits 1 "${@:2}" 'batonfs mount'
    lacks "$output" 'Mounted ~'
    exits 0 "${@:2}" 'batonfs status'
    contains "$output" 'Mounted   nothing'
    contains "$output" "$1"
    exits 1 "${@:2}" 'batonfs doctor'
    contains "$output" "$1"
}

@test "a namespace that the mounts do not reach is told so, also if it has an earlier server's" {
    for _ in plain dead; do
        unshare --map-current-user --mount sleep 100 3>&- &
        HOLDER=$!
        eventually grep -x sleep "/proc/$HOLDER/comm"
        remount
        is_told_the_truth 'mount namespace' in_namespace sh -c
        kill "$HOLDER"
    done
    prints true status_of '.folders[0].mounted'
}

@test "after newgrp nothing is mounted, and mounts that refuse the shell are explained" {
    fails_with 'another primary group' sg second -c 'batonfs mount'
    exits 3 batonfs status
    batonfs mount
    is_told_the_truth 'primary group' sg second -c
}

@test "a refused mount names its cause and the remedy" {
    fails_with no-new-privileges setpriv --no-new-privs batonfs mount
    exits 3 batonfs status

    chmod 500 "$HANDOFFS"
    exits 1 batonfs mount
    matches "$output" '*no write access*Make the folder yours*'
}
