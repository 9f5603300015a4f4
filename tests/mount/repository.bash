# For scenarios in which the repository matters. Each starts mounted, in the repository $APP.

setup() {
    new_home
    APP=$HOME/app
    BATON=$HANDOFFS/.baton
    APP_MEMORY=$HOME/.claude/projects/${APP//[^A-Za-z0-9]/-}/memory
    export APP BATON APP_MEMORY
    make_repo "$APP"
    cd "$APP" || return
    commit 'Add the first files' src/export.ts src/currency.ts README.md
    batonfs mount
}

# commit SUBJECT [FILE...]: adds a line to each file, and commits everything.
commit() {
    local file

    for file in "${@:2}"; do
        mkdir -p "$(dirname "$file")"
        echo "$1" >>"$file"
    done
    git add -A && git commit -q --allow-empty -m "$1"
}

# short [REVISION]
short() {
    git rev-parse --short=7 "${1:-HEAD}"
}

# write_handoff SESSION [FILE] <TEXT
write_handoff() {
    session "$1" 'cat >"$1"' "${2:-$LATEST}"
}

# view SESSION NAME: a file of .baton, as that session reads it.
view() {
    BATONFS_SESSION=$1 cat "$BATON/$2"
}

# add SESSION NAME LINE
add() {
    session "$1" 'echo "$2" >>"$BATON/$1"' "$2" "$3"
}

# part TITLE <LATEST: the lines under that separator.
part() {
    awk -v title="=== $1 #" '/^(=== |````)/ { on = index($0, title) == 1; next } on && NF'
}

# hook_json EVENT [JQ-OBJECT]: what the client would send for the session "one".
hook_json() {
    jq -nc --arg event "$1" --arg cwd "$PWD" \
        '{session_id: "one", cwd: $cwd, hook_event_name: $event} + '"${2:-{\}}"
}

# hook EVENT [JQ-OBJECT]
hook() {
    local json

    json=$(hook_json "$@") && batonfs-hook <<<"$json"
}

# Everything of git's own and every file, with times, to show that looking changed none.
describe_repository() {
    find . -printf '%p %m %s %T@\n' | LC_ALL=C sort
}
