# For scenarios with several machines. Each has a home and a server of its own, and a clone of one
# project at a path of its own. They share the bare repository $REMOTE.

setup() {
    new_home
    FIRST_HOME=$HOME
    REMOTE=$WORK/remote.git
    git init -q --bare "$REMOTE"
}

teardown() {
    local home failed=0

    for home in "$FIRST_HOME"/machine.*; do
        [[ -d $home ]] || continue
        on "${home##*.}"
        cd /
        stop_server || failed=1
        tail -n 12 "$DATA/log" || true
    done
    HOME=$FIRST_HOME
    clean_up && return $failed
}

# on MACHINE: what follows happens there, in its clone.
on() {
    HOME=$FIRST_HOME/machine.$1
    APP=$HOME/$1-src/app
    DATA=$HOME/.local/share/batonfs
    HANDOFFS=$HOME/.claude/handoffs
    LATEST=$HANDOFFS/latest.md
    MEMORY=$HOME/.claude/projects/${APP//[^A-Za-z0-9]/-}/memory
    export APP DATA LATEST MEMORY
    [[ ! -d $APP ]] || cd "$APP" || return
}

# new_machine NAME [ORIGIN [SYNC-SETTING...]]: not yet mounted.
new_machine() {
    on "$1"
    mkdir -p "$HOME"
    cp "$FIRST_HOME/.gitconfig" "$HOME"
    make_repo "$APP"
    git -C "$APP" remote add origin "${2:-git@example.org:team/app.git}"
    configure sync "machine = $1" "${@:3}"
    on "$1"
}

# add_machine NAME [ORIGIN [SYNC-SETTING...]]: mounted, with its project known, and syncing.
add_machine() {
    new_machine "$@"
    mount_with_memory
    head -n 1 "$HANDOFFS/.baton/peek.md"
    batonfs sync "$REMOTE"
}

# sync_on MACHINE...
sync_on() {
    local machine

    for machine; do
        on "$machine"
        batonfs sync
    done
}

# The paths in every branch of the remote.
remote_files() {
    git -C "$REMOTE" for-each-ref --format='%(objectname)' |
        xargs -rn 1 git -C "$REMOTE" ls-tree -r --name-only | LC_ALL=C sort -u
}

# remote_has PATTERN
remote_has() {
    local files

    files=$(remote_files) || return 2
    grep "$1" <<<"$files"
}

remote_objects() {
    git -C "$REMOTE" cat-file --batch-all-objects --batch | tr -d '\0'
}

# Made up, and in two pieces so that no scanner takes this file for a leak.
token() {
    echo "ghp_""Zq81LmWv03XbTn5Kc7RdYe29FsHu64JaPo0G"
}
