# A stand-in client in the terminal $term, with the import and the hooks that setup gives it.
# shellcheck shell=bash disable=SC2034,SC2154

declare -A client_pid client_folder

# ask ACTION [ARG...]: `agent` of helpers.bash without its processes. Sets $answer.
ask() {
    local folder=$WORK/$term status

    printf '%s\0' "$@" >"$folder/request"
    read -r status <"$folder/reply" || true
    IFS= read -rd '' answer <"$folder/output" || true
    ((status == 0)) || fail "$term: $1: $answer"
}

# hook EVENT JSON-MEMBERS: adds to $shown what the model is given.
hook() {
    local context

    ask hook "$@"
    if [[ $answer =~ \"additionalContext\":\"(.*)\"\}\} ]]; then
        printf -v context %b "${BASH_REMATCH[1]}"
        shown+=$context
    elif [[ $answer != '{'* ]]; then
        shown+=$answer
    fi
}

import_latest() {
    ask import "$LATEST"
    shown+=$answer
}

# launch FOLDER [ARG...]
launch() {
    mkdir -p "$WORK/$term"
    rm -f "$WORK/$term"/{request,reply}
    mkfifo "$WORK/$term"/{request,reply}
    # A process's start time is known to a clock tick, so keep writes a few ticks from it.
    sleep 0.03
    env -C "$1" setsid --fork "$SOURCE_DIR/tests/mount/client" "$WORK/$term" "${@:2}" </dev/null
    ask pid
    client_pid[$term]=$answer client_folder[$term]=$1
}

await_exit() {
    until is_gone "${client_pid[$term]}"; do sleep 0.01; done
    client_pid[$term]='' client_folder[$term]=''
}

quit_client() {
    [[ -n ${client_pid[$term]-} ]] || return 0
    hook SessionEnd '"reason":"prompt_input_exit"'
    ask exit
    await_exit
}

kill_client() {
    kill -KILL "${client_pid[$term]}"
    await_exit
}

# begin_session FOLDER PROMPT: by /clear, if the client is still open there. Sets $shown.
begin_session() {
    if [[ ${client_folder[$term]-} == "$1" ]]; then
        hook SessionEnd '"reason":"clear"'
        ask clear
        shown=''
        hook SessionStart '"source":"clear"'
        hook UserPromptSubmit "\"prompt\":\"$2\""
        import_latest
    else
        quit_client
        if [[ $term == headless ]]; then launch "$1" -p "$2"; else launch "$1"; fi
        shown=''
        import_latest
        hook SessionStart '"source":"startup"'
        hook UserPromptSubmit "\"prompt\":\"$2\""
    fi
    note "terminal $term in ${1#"$HOME"/}: $2"$'\n'"${shown//What was learned on the way, at length.$'\n'/}"
    count_start
}

read_file() {
    ask read "$1"
    hook PostToolUse "\"tool_name\":\"Read\",\"tool_input\":{\"file_path\":\"$1\"}"
}

edit_file() {
    echo "edit $dice" >>"$1"
    hook PostToolUse "\"tool_name\":\"Edit\",\"tool_input\":{\"file_path\":\"$1\"}"
}
